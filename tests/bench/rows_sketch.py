"""Rows that read sketches, and those beside Redis."""

from collections.abc import Iterator
from dataclasses import replace

from inputs import DAYS, ELEMENTS_IN, Sizes
from row import COUNT_EXACTLY, Contender, Row, adding, pfcli

REDIS = "redis-cli -e -s redis.sock"

# Loaded once; the last key tells whether that has happened.
LOAD_DAYS = f"""test "$({REDIS} EXISTS k{DAYS - 1})" = 1 || for day in $(seq 0 {DAYS - 1}); do
    redis-load k$day -s redis.sock <in/days/k$day.hyll; done"""


def day_files(days: int) -> str:
    return " ".join(f"in/days/k{day}.hyll" for day in range(days))


def union_rows(sizes: Sizes) -> Iterator[Row]:
    for days, repeats, in_memory, whole_process in ((3, 5000, 5.3, 1.5), (DAYS, 300, 2, 1)):
        exact = f"echo {days * sizes.day_elements}"
        pfcount = "PFCOUNT " + " ".join(f"k{day}" for day in range(days))

        ours = Contender("pfcli's library", f"union {repeats} {day_files(days)}", self_timed=True)
        usec_per_call = rf"""!{REDIS} CONFIG RESETSTAT && {REDIS} -r {repeats} {pfcount} &&
            {REDIS} INFO commandstats | sed -n 's/.*pfcount.*usec_per_call=\([0-9.]*\).*/\1/p'"""
        redis = Contender("Redis", usec_per_call, LOAD_DAYS, True, speedup_at_least=in_memory)
        yield Row(f"union/{days}", ours, exact, [redis], "head -n 1 stdout")

        redis = Contender("redis-cli", f"{REDIS} {pfcount}", LOAD_DAYS)
        peers = [replace(redis, speedup_at_least=whole_process)]
        yield Row(f"count/{days}", pfcli(f"count {day_files(days)}"), exact, peers)


def many_sketch_rows(sizes: Sizes) -> Iterator[Row]:
    for encoding, each in ELEMENTS_IN.items():
        exact = f"echo {sizes.sketches * each}"
        names, stream = f"in/{encoding}.names", f"in/{encoding}.stream"
        for source, operand, cat in (
            ("files", f"--files0-from={names}", f"xargs -0 -a {names} cat"),
            ("stream", stream, f"cat {stream}"),
        ):
            peers = [Contender("cat", cat, time_at_most=1.3)]
            for command, result in (("count", "cat stdout"), ("merge", "pfcli count stdout")):
                name = f"many/{encoding}-{source}/{command}"
                yield Row(name, pfcli(f"{command} {operand}"), exact, peers, result, mib_under=16)


def report_rows(sizes: Sizes) -> Iterator[Row]:
    def cat(days: int) -> list[Contender]:
        return [Contender("cat", f"cat {day_files(days)}")]

    one_day, two_days = (f"echo {days * sizes.day_elements}" for days in (1, 2))
    yield Row("tiny/count", pfcli(f"count {day_files(1)}"), one_day, cat(1))
    estimate = r"""sed 's/.*"estimate": *\([0-9]*\).*/\1/' stdout"""
    yield Row(
        "tiny/inspect", pfcli(f"inspect --report=json {day_files(1)}"), one_day, cat(1), estimate
    )
    yield adding("tiny/merge", f"pfcli merge -o out.hyll {day_files(2)}", two_days, cat(2))
    union = "grep -w ^union stdout | cut -f 2"
    yield Row(
        "compare", pfcli(f"compare {day_files(2)}"), two_days, cat(2), union, seconds_under=0.01
    )
    for name, option, days in (("each", "--each", 1), ("window", "--window 30", 30)):
        ours, exact = (
            pfcli(f"count {option} {day_files(DAYS)}"),
            f"echo {days * sizes.day_elements}",
        )
        yield Row(f"count/{name}", ours, exact, cat(DAYS), "tail -n 1 stdout | cut -f 2")
    ours = pfcli(f"count --new {day_files(DAYS)}")
    yield Row("count/new", ours, one_day, cat(DAYS), "sed -n 2p stdout | cut -f 3", seconds_under=1)


def bulk_load_row() -> Row:
    empty = f"{REDIS} DEL bulk"
    ours = Contender("pfcli", "!pfcli add - in/ipv4.tenth | redis-load bulk -s redis.sock", empty)
    peers = [
        Contender(
            f"--pipe, {n} a PFADD", f"!{REDIS} --pipe <in/pfadd.{n}", empty, speedup_at_least=10
        )
        for n in (1, 1000)
    ]
    return Row(
        "redis-load", ours, f"{COUNT_EXACTLY} <in/ipv4.tenth", peers, f"{REDIS} PFCOUNT bulk"
    )


def rows(sizes: Sizes) -> list[Row]:
    return [*union_rows(sizes), *many_sketch_rows(sizes), *report_rows(sizes), bulk_load_row()]

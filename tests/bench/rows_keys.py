"""Rows that count by key, on one thread and on two, and that ask files with many keys."""

import shlex
import sys
from collections.abc import Iterator
from dataclasses import replace

from inputs import Sizes
from row import COUNT_BY_KEY, COUNT_EXACTLY, Contender, Row, pfcli
from rows_input import exact_lines, wc

TIME_FORMAT = "%d/%m/%Y %H:%M:%S"
# The columns of in/orders that serve as keys, with 2, 190 and 20,000 values.
KEY_COLUMNS = {"plan": 4, "country": 5, "page": 6}


def recipes(sizes: Sizes) -> dict[str, str]:
    addresses = f"""BEGIN {{ for (i = 0; i < {sizes.file_bytes // 14}; i++) {{
        n = int(rand() * {sizes.file_bytes // 100})
        print 100 + n % 100 "." 100 + int(n / 100) % 100 "." int(n / 10000) ".1" }} }}"""
    return {
        "orders": f"generate orders {sizes.file_bytes} >$new",
        "addresses": f"mawk '{addresses}' | dd of=$new bs=2M iflag=fullblock status=none",
        "paths.days": 'pfcli add --log --by day,path "$new/{}.hyll" in/log',
        "log.blocks.xz": "xz -2 -T2 --block-size=8MiB <in/log.tenth >$new",
    }


def polars(query: str, speedup: float) -> Contender:
    program = f"""import polars, time
start = time.perf_counter()
polars.scan_csv("in/orders").{query}.collect(engine="streaming")
print((time.perf_counter() - start) * 1e6)"""
    command = shlex.join([sys.executable, "-c", program])
    return Contender("Polars", command, self_timed=True, speedup_at_least=speedup)


def threaded(name: str, ours: Contender, exact: str, peers: list[Contender]) -> Row:
    alone = replace(ours, label="one thread", command=f"{ours.command} -j 1", speedup_at_least=1.7)
    return Row(f"by-key/{name}", ours, exact, [alone, *peers], kernel="avx2")


def orders(program: str) -> str:
    return f"""mawk -F , -v OFS='\\t' 'NR > 1 {{ {program} }}' in/orders"""


def table_rows() -> Iterator[Row]:
    users = "distinct --csv -f user in/orders"
    for name, number in KEY_COLUMNS.items():
        exact = f"{orders(f'print ${number}, $3')} | {COUNT_BY_KEY}"
        grouped = f"group_by({name!r}).agg(polars.col('user')"
        coarse = pfcli(f"{users} --by {name} --precision=14")
        yield threaded(f"{name}/14", coarse, exact, [polars(f"{grouped}.approx_n_unique())", 3)])
        fine = pfcli(f"{users} --by {name}")
        yield threaded(name, fine, exact, [polars(f"{grouped}.n_unique())", 5)])
        every = pfcli(f"columns -q --csv in/orders --by {name} --precision=14")
        peer = polars(f"group_by({name!r}).agg(polars.all().approx_n_unique())", 3)
        row = threaded(f"{name}/columns", every, exact, [peer])
        yield replace(row, result="grep '\tuser\t' stdout | cut -f 1,3 | tr -d '~' | sort")

    exact = f"{orders('print $3')} | {COUNT_EXACTLY}"
    peer = polars("select(polars.col('user').approx_n_unique())", 3.5)
    yield threaded("one-column", pfcli(users), exact, [peer])
    peer = polars("select(polars.col('user').n_unique())", 4)
    yield threaded("one-column/exact", pfcli(f"{users} --exact"), exact, [peer])

    cells = "NR == 1 { split($0, name) } NR > 1 { for (i = 1; i <= 12; i++) print name[i], $i }"
    exact = f"""mawk -F , -v OFS='\\t' '{cells}' in/orders | {COUNT_BY_KEY}"""
    peer = polars("select(polars.all().approx_n_unique())", 3.5)
    row = threaded("every-column", pfcli("columns -q --csv in/orders"), exact, [peer])
    yield replace(row, result="cut -f 1,2 stdout | tr -d '~' | sort")

    exact = orders('print "2026-11-" substr($2, 1, 2), $3') + f" | {COUNT_BY_KEY}"
    day = f"polars.col('created').str.to_datetime({TIME_FORMAT!r}).dt.date()"
    peer = polars(f"group_by({day}).agg(polars.col('user').approx_n_unique())", 2.5)
    ours = pfcli(f"{users} --by created:day --precision=14 --time-format '{TIME_FORMAT}'")
    yield threaded("time-format", ours, exact, [peer])


def log_rows() -> Iterator[Row]:
    paths = """mawk -v OFS='\\t' '{ sub(/[?].*/, "", $7); print $7, $1 }' in/log"""
    add = Contender("pfcli", "pfcli add --log --by path out.hyll in/log", "rm -f out.hyll")
    row = threaded("add-paths", add, f"{paths} | {COUNT_BY_KEY}", [wc("log", 3)])
    yield replace(row, result="pfcli count --each out.hyll")
    yield threaded("exact", pfcli("distinct --exact in/addresses"), exact_lines("addresses"), [])

    days = "'in/paths.days/{}.hyll'"
    plain = Contender("a plain count", f"pfcli count {days}")
    largest = f"{paths} | {COUNT_BY_KEY} | sort -k 2,2nr | sed -n 1p"
    top = pfcli(f"count --by path --top 10 {days}")
    yield Row("by-key/top", top, largest, [replace(plain, time_at_most=1.5)], "sed -n 1p stdout")
    # On its first day, a page's window and its new readers are that day's readers.
    first_day = paths.replace("'{", "'$4 ~ /^.01/ {") + f" | {COUNT_BY_KEY}"
    result = "grep ^2026-11-01 stdout | cut -f 2,3 | sort"
    for name, option, most in (("window", "--window 7", 5), ("new", "--new", 15)):
        peers = [replace(plain, time_at_most=most)]
        yield Row(f"by-key/{name}", pfcli(f"count {option} {days}"), first_day, peers, result)

    add_again = "pfcli add --log --by day,path out/{}.hyll in/log"
    again = Contender("pfcli", add_again, "[ -d out ] || cp -R in/paths.days/. out")
    stream = Contender("add -", "pfcli add --log --by day,path - in/log", time_at_most=1.4)
    exact = f"cut -d ' ' -f 1 in/log | {COUNT_EXACTLY}"
    yield Row("by-key/again", again, exact, [stream], "pfcli count out/*.hyll")

    xz = Contender("xz -T2 -dc", "xz -T2 -dc in/log.blocks.xz", time_at_most=1.1)
    ours = pfcli("distinct in/log.blocks.xz")
    yield Row("decode/xz-blocks", ours, exact_lines("log.tenth"), [xz])


def rows() -> Iterator[Row]:
    yield from table_rows()
    yield from log_rows()

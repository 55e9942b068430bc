"""Times pfcli beside its peers. Run it through `make bench`; the README here has the method."""

import argparse
import os
import re
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

import inputs
import rows_input
import rows_sketch
from row import Contender, Row
from workspace import Missing, Workspace

ACCURACY = "accuracy"
FEWEST_RUNS = 3
MOST_RUNS = 101


class WrongResult(Exception):
    """An estimate is further from the truth than chance allows."""


@dataclass
class Timing:
    contender: Contender
    seconds: list[float] = field(default_factory=list)
    spent: float = 0
    mib: float = 0

    def wants_more(self, budget: float) -> bool:
        runs = len(self.seconds)
        return runs < FEWEST_RUNS or (self.spent < budget and runs < MOST_RUNS)

    def run(self, space: Workspace, output: str = os.devnull) -> None:
        if self.contender.before:
            space.shell(self.contender.before)
        if self.contender.self_timed:
            output = "stdout"
        seconds, mib = space.measure(self.contender.command, output)
        self.spent += seconds
        self.mib = max(self.mib, mib)
        if self.contender.self_timed:
            seconds = float((space.scratch / output).read_text().split()[-1]) / 1e6
        self.seconds.append(seconds)

    def median(self) -> float:
        return statistics.median(self.seconds)

    def describe(self) -> str:
        time, unit = self.median() * 1e3, "ms"
        if self.contender.self_timed:
            time, unit = time * 1e3, "us"
        memory = "" if self.contender.self_timed else f"{self.mib:.1f} MiB"
        return f"  {self.contender.label:<22}{time:9.2f} {unit} {memory:>11}"


def read_counts(text: str) -> dict[str, int]:
    rows = (line.rpartition("\t") for line in text.splitlines())
    return {key: int(count) for key, _, count in rows}


def check_result(space: Workspace, row: Row) -> None:
    """Also the warm-up: after it, the inputs are in the page cache."""
    exact = read_counts(space.remembered(row.exact))
    Timing(row.ours).run(space, "stdout")
    estimates = read_counts(space.shell(row.result))
    if not exact or estimates.keys() != exact.keys():
        raise WrongResult(f"{len(estimates)} keys are not the {len(exact)} true ones")
    for key, count in exact.items():
        # Five standard errors; in a small set, a few elements may share registers.
        if abs(estimates[key] - count) > max(5 * 0.0081 * count, 3):
            raise WrongResult(f"{key or 'the estimate'} is {estimates[key]}, not about {count}")


def judge(tally: Counter[str], figure: str, target: str, met: bool) -> str:
    verdict = "met" if met else "MISSED"
    tally[verdict.lower()] += 1
    return f"  {figure} ({target}: {verdict})"


def report_ours(tally: Counter[str], row: Row, ours: Timing) -> None:
    line = ours.describe()
    if row.mib_under:
        line += judge(tally, "memory", f"under {row.mib_under} MiB", ours.mib < row.mib_under)
    if row.seconds_under:
        met = ours.median() < row.seconds_under
        line += judge(tally, "time", f"under {row.seconds_under * 1e3:g} ms", met)
    print(line)


def report_peer(tally: Counter[str], ours: Timing, peer: Timing) -> None:
    ratio = ours.median() / peer.median()
    figure = f"{ratio:.2f}x its time"
    if least := peer.contender.speedup_at_least:
        figure = judge(tally, f"{1 / ratio:.2f}x as fast", f"at least {least}", 1 / ratio >= least)
    elif most := peer.contender.time_at_most:
        figure = judge(tally, figure, f"at most {most}", ratio <= most)
    print(f"{peer.describe()}  {figure.strip()}")


def run_row(space: Workspace, row: Row, options: argparse.Namespace, tally: Counter[str]) -> None:
    space.provide(row.ours.command)
    timings = [Timing(row.ours)]
    for peer in row.peers:
        if options.without and re.search(options.without, peer.label, re.IGNORECASE):
            continue
        try:
            space.provide(peer.command)
            timings.append(Timing(peer))
        except Missing as missing:
            tally["missing"] += 1
            print(f"  {peer.label:<22}{missing}")
    check_result(space, row)

    while waiting := [timing for timing in timings if timing.wants_more(options.seconds)]:
        for timing in waiting:
            timing.run(space)
    report_ours(tally, row, timings[0])
    for timing in timings[1:]:
        report_peer(tally, timings[0], timing)


def lacks_avx2(space: Workspace) -> bool:
    return "avx2" not in space.shell("PFCLI_KERNEL=avx2 pfcli --version 2>/dev/null || true")


def run_rows(space: Workspace, rows: list[Row], options: argparse.Namespace) -> Counter[str]:
    tally: Counter[str] = Counter()
    for row in rows:
        print(row.name, flush=True)
        try:
            if "PFCLI_KERNEL=avx2" in row.ours.command and lacks_avx2(space):
                raise Missing("AVX2 is missing")
            run_row(space, row, options, tally)
        except Missing as missing:
            tally["missing"] += 1
            print(f"  {missing}")
        except (WrongResult, subprocess.CalledProcessError) as failure:
            tally["failed"] += 1
            print(f"  FAILED: {str(failure)[-300:]}")
    return tally


def print_setting(space: Workspace) -> None:
    print(f"{len(os.sched_getaffinity(0))} CPUs:", end="")
    print(space.shell("lscpu | sed -n 's/^Model name: */ /p'; pfcli --version"), end="")
    for peer in ("wc", "duckdb", "igzip", "redis-server"):
        try:
            print(f"{peer}: {space.shell(f'{peer} --version').splitlines()[0]}")
        except Missing as missing:
            print(missing)
    print()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="regular expressions that select rows")
    parser.add_argument("--list", action="store_true", help="print the rows and their commands")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the inputs' sizes")
    parser.add_argument("--seconds", type=float, default=0.6, help="time given to each command")
    parser.add_argument("--without", metavar="PATTERN", help="leave out these peers")
    return parser.parse_intermixed_args()


def main() -> int:
    options = parse_options()
    wanted = re.compile("|".join(options.patterns))
    sizes = inputs.Sizes.scaled(options.scale)
    rows = [row for row in rows_input.rows() + rows_sketch.rows(sizes) if wanted.search(row.name)]
    accuracy = f"accuracy {sizes.largest_count}" if wanted.search(ACCURACY) else ""
    if not rows and not accuracy:
        sys.exit("bench: no row matches; --list shows them")
    if options.list:
        for row in rows:
            print(f"{row.name:<28}{row.ours.command.lstrip('!')[:100]}")
        if accuracy:
            print(f"{ACCURACY:<28}{accuracy}")
        return 0

    os.environ["LC_ALL"] = "C"
    cache = Path(os.environ.get("BENCH_DIR", "build/bench")).resolve() / f"scale-{options.scale:g}"
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache.parent) as scratch:
        with closing(Workspace(Path(scratch), cache, inputs.recipes(sizes))) as space:
            print_setting(space)
            tally = run_rows(space, rows, options)
    if accuracy:
        print(ACCURACY, flush=True)
        tally["missed" if subprocess.call(accuracy.split()) else "met"] += 1

    print(f"\n{tally['met']} targets met, {tally['missed']} missed;", end=" ")
    print(f"{tally['missing']} comparisons missing; {tally['failed']} rows failed")
    return 1 if tally["failed"] else 0


if __name__ == "__main__":
    sys.exit(main())

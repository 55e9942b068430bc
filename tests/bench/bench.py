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
import rows_asking
import rows_container
import rows_headline
import rows_input
import rows_keys
import rows_names
import rows_patterns
import rows_precision
import rows_resume
import rows_sketch
import rows_text_logs
from figures import Figure, table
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
        if time < 1:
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


def own_figures(row: Row, ours: Timing) -> list[Figure]:
    memory = Figure(row.name, ours.mib, "MiB", row.mib_under)
    time = Figure(row.name, ours.median() * 1e3, "ms", (row.seconds_under or 0) * 1e3)
    return [figure for figure in (memory, time) if figure.target()]


def peer_figure(row: Row, ours: Timing, peer: Timing) -> Figure:
    ratio, label = ours.median() / peer.median(), peer.contender.label
    if least := peer.contender.speedup_at_least:
        return Figure(row.name, 1 / ratio, f"x as fast as {label}", at_least=least)
    return Figure(row.name, ratio, f"x time of {label}", peer.contender.time_at_most)


def report(timing: Timing, figures: list[Figure]) -> list[Figure]:
    print(timing.describe(), *(figure.describe() for figure in figures), sep="  ")
    return figures


def run_row(
    space: Workspace, row: Row, options: argparse.Namespace, tally: Counter[str]
) -> list[Figure]:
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
    if options.prepare:
        space.remembered(row.exact)
        return []
    check_result(space, row)

    while waiting := [timing for timing in timings if timing.wants_more(options.seconds)]:
        for timing in waiting:
            timing.run(space)
    ours, *peers = timings
    figures = report(ours, own_figures(row, ours))
    for timing in peers:
        figures += report(timing, [peer_figure(row, ours, timing)])
    return figures


def use_kernel(space: Workspace, kernel: str) -> None:
    """Sets the kernel of the commands that follow."""
    os.environ.pop("PFCLI_KERNEL", None)
    if kernel:
        if kernel not in space.shell(f"PFCLI_KERNEL={kernel} pfcli --version 2>/dev/null || true"):
            raise Missing(f"{kernel} is missing")
        os.environ["PFCLI_KERNEL"] = kernel


def run_rows(space: Workspace, rows: list[Row], options: argparse.Namespace) -> Counter[str]:
    tally: Counter[str] = Counter()
    figures: list[Figure] = []
    for row in rows:
        print(row.name, flush=True)
        space.clear()
        try:
            use_kernel(space, row.kernel)
            figures += run_row(space, row, options, tally)
        except Missing as missing:
            tally["missing"] += 1
            print(f"  {missing}")
        except (WrongResult, subprocess.CalledProcessError) as failure:
            tally["failed"] += 1
            print(f"  FAILED: {str(failure)[-300:]}")
    tally.update("missed" if f.is_missed() else "met" for f in figures if f.target())
    if options.table:
        print(f"\n{table(figures)}")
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
    parser.add_argument("--table", action="store_true", help="end with a table of the figures")
    parser.add_argument("--prepare", action="store_true", help="make the inputs, and time nothing")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the inputs' sizes")
    parser.add_argument("--seconds", type=float, default=0.6, help="time given to each command")
    parser.add_argument("--without", metavar="PATTERN", help="leave out these peers")
    return parser.parse_intermixed_args()


def main() -> int:
    options = parse_options()
    wanted = re.compile("|".join(options.patterns))
    sizes = inputs.Sizes.scaled(options.scale)
    every_row = [*rows_headline.rows(), *rows_input.rows(), *rows_precision.rows()]
    every_row += rows_sketch.rows(sizes)
    every_row += rows_text_logs.rows()
    every_row += rows_resume.rows()
    every_row += rows_names.rows()
    every_row += rows_container.rows()
    every_row += rows_patterns.rows()
    every_row += rows_asking.rows()
    every_row += rows_keys.rows()
    rows = [row for row in every_row if wanted.search(row.name)]
    accuracy = (
        f"accuracy {sizes.largest_count}" if wanted.search(ACCURACY) and not options.prepare else ""
    )
    if not rows and not accuracy:
        sys.exit("bench: no row matches; --list shows them")
    if options.list:
        for row in rows:
            print(f"{row.name:<46}{row.ours.command.lstrip('!')[:100]}")
        if accuracy:
            print(f"{ACCURACY:<46}{accuracy}")
        return 0

    os.environ["LC_ALL"] = "C"
    cache = Path(os.environ.get("BENCH_DIR", "build/bench")).resolve() / f"scale-{options.scale:g}"
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache.parent) as scratch:
        with closing(
            Workspace(Path(scratch), cache, inputs.recipes(sizes) | rows_keys.recipes(sizes))
        ) as space:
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

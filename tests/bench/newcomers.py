"""The error of `count --new` on simulated years, beside that of differencing `--cumulative`.

Each day has NEW readers that nobody has seen, and RETURNING ones from a pool that the first day
brings. The errors are those of the last quarter. It runs the pfcli on PATH.
"""

import argparse
import datetime
import math
import random
import subprocess
import sys

FIRST_DAY = datetime.date(2026, 1, 1)
DAYS = 365
LATE_DAYS = 91
TARGET = 0.5


def make_year(year: int, new: int, returning: int) -> bytes:
    """A stream of sketches with the days as keys."""
    pool = [f"{year}:{reader}" for reader in range(2 * returning)]
    chance = random.Random(year)
    lines = []
    for day in range(DAYS):
        readers = chance.sample(pool, returning) if day else pool
        readers = readers + [f"{year}:{day}:{reader}" for reader in range(new)]
        date = FIRST_DAY + datetime.timedelta(days=day)
        lines.append(f"{date}\t" + f"\n{date}\t".join(readers) + "\n")
    command = ["pfcli", "add", "--by", "1", "-f", "2", "-"]
    return subprocess.check_output(command, input="".join(lines).encode())


def count(option: str, column: int, sketches: bytes) -> list[int]:
    rows = subprocess.check_output(["pfcli", "count", option], input=sketches).splitlines()
    return [int(row.split(b"\t")[column]) for row in rows]


def describe(label: str, errors: list[float]) -> float:
    rms = math.sqrt(sum(error * error for error in errors) / len(errors))
    print(f"{label:<14}bias {sum(errors) / len(errors):+6.1%}  RMS {rms:6.1%}")
    return rms


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--new", type=int, default=2000)
    parser.add_argument("--returning", type=int, default=3000)
    parser.add_argument("--years", type=int, default=8)
    options = parser.parse_args()

    joint: list[float] = []
    differenced: list[float] = []
    for year in range(options.years):
        sketches = make_year(year, options.new, options.returning)
        new, totals = count("--new", 2, sketches), count("--cumulative", 1, sketches)
        for day in range(DAYS - LATE_DAYS, DAYS):
            joint.append(new[day] / options.new - 1)
            differenced.append((totals[day] - totals[day - 1]) / options.new - 1)
    ratio = describe("--new", joint) / describe("differences", differenced)
    print(f"ratio {ratio:.2f} (<= {TARGET}: {'met' if ratio <= TARGET else 'MISSED'})")
    return 0


if __name__ == "__main__":
    sys.exit(main())

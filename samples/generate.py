"""Writes the sample files into a folder: python3 samples/generate.py samples

Everything is invented. Addresses and host names come from the ranges kept for documentation.
"""

import csv
import json
import random
import sys
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import TextIO, TypeVar

T = TypeVar("T")

MONDAY = datetime(2026, 11, 2, tzinfo=timezone.utc)
REQUESTS_EACH_DAY = [230, 270, 410, 300, 220, 110, 130]
NETWORKS = ["192.0.2", "198.51.100", "203.0.113"]
PATHS = ["/", "/posts/counting", "/posts/log-rotation", "/feed.xml", "/about", "/search?q=sketch"]
REFERERS = ["-", "https://example.com/", "https://news.example.org/"]
BROWSERS = [
    "Mozilla/5.0 (Windows NT 10.0; Win64; x64) Chrome/141.0",
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_6 like Mac OS X) Safari/604.1",
    "Mozilla/5.0 (X11; Linux x86_64; rv:144.0) Firefox/144.0",
]
BOTS = [
    ("203.0.113.251", "ExampleBot/2.1 (+https://example.net/bot)"),
    ("203.0.113.252", "example-spider/0.9"),
]
NOTES = ["", "renewed", "moved to Málaga, Spain", 'asked about "teams"', "called twice\nno answer"]


class Dice:
    """Uses only random(), whose sequence is the same in every version of Python."""

    def __init__(self, seed: int) -> None:
        self.fraction = random.Random(seed).random

    def below(self, limit: int) -> int:
        return int(self.fraction() * limit)

    def skewed(self, limit: int) -> int:
        return int(self.fraction() * self.fraction() * limit)

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.skewed(len(choices))]

    def times(self, start: datetime, days: int, count: int) -> Iterator[datetime]:
        for second in sorted(self.below(days * 86400) for _ in range(count)):
            yield start + timedelta(seconds=second)


def address(reader: int) -> str:
    if reader % 5 == 4:
        return f"2001:db8::{reader:x}"
    return f"{NETWORKS[reader % 3]}.{reader // 3 + 1}"


def write_log(out: TextIO, dice: Dice) -> None:
    for day, requests in enumerate(REQUESTS_EACH_DAY):
        for time in dice.times(MONDAY + timedelta(days=day), 1, requests):
            reader = dice.skewed(750)
            ip, agent = address(reader), BROWSERS[reader % 7 % 3]
            if dice.below(10) == 0:
                ip, agent = dice.pick(BOTS)
            path, status = (dice.pick(PATHS), 200) if dice.below(20) else ("/old-page", 404)
            out.write(
                f'{ip} - - [{time:%d/%b/%Y:%H:%M:%S %z}] "GET {path} HTTP/1.1" {status} '
                f'{500 + dice.below(9000)} "{dice.pick(REFERERS)}" "{agent}"\n'
            )


def write_csv(out: TextIO, dice: Dice) -> None:
    rows = csv.writer(out)
    rows.writerow(["Order", "User ID", "created", "plan", "note"])
    for order, time in enumerate(dice.times(datetime(2026, 9, 1), 91, 400), 1001):
        plan = dice.pick(["free", "plus", "team"])
        rows.writerow([order, f"u{dice.skewed(300):04}", time, plan, dice.pick(NOTES)])


def write_signups(out: TextIO, dice: Dice) -> None:
    rows = csv.writer(out)
    rows.writerow(["Number", "Email", "Date"])
    for number, time in enumerate(dice.times(datetime(2026, 10, 1), 61, 60), 1):
        email = f"{dice.pick(['user', 'User'])}{dice.skewed(40)}@example.org"
        rows.writerow([number, email, f"{time:%d/%m/%Y}"])


def write_json(out: TextIO, dice: Dice) -> None:
    for time in dice.times(MONDAY, 1, 400):
        event = {
            "ts": f"{time:%Y-%m-%dT%H:%M:%SZ}",
            "event": dice.pick(["view", "click", "signup"]),
            "path": dice.pick(PATHS),
            "client": {"ip": address(dice.skewed(300)), "mobile": dice.below(3) == 0},
        }
        out.write(json.dumps(event, separators=(",", ":")) + "\n")


def write_samples(*samples: tuple[str, Callable[[TextIO, Dice], None], int]) -> None:
    """Writes each (file name, writer, seed) into the folder that the command line names."""
    if len(sys.argv) != 2:
        sys.exit(f"usage: python3 {Path(sys.argv[0]).name} FOLDER")
    for name, write, seed in samples:
        with open(Path(sys.argv[1]) / name, "w", encoding="utf-8", newline="") as out:
            write(out, Dice(seed))


if __name__ == "__main__":
    write_samples(
        ("access.log", write_log, 0),
        ("export.csv", write_csv, 1),
        ("events.jsonl", write_json, 2),
        ("signups.csv", write_signups, 3),
    )

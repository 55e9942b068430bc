"""Writes `input`, with a number and a time on each line, and as `expected` the stream of the
numbers by hour, day, week and month."""

import random
from datetime import datetime, timedelta
from pathlib import Path

import model

EPOCH = datetime(1970, 1, 1)
SPELLINGS = [
    "%d/%b/%Y:%H:%M:%S +0000",
    "%d/%b/%Y %H:%M:%S",
    "[%d/%b/%Y:%H:%M:%S -1130]",
    "%Y-%m-%dT%H:%M:%SZ",
    "%Y-%m-%dT%H:%M:%S.%f+14:00",
    "%Y-%m-%dT%H:%M:%S,%f-0800",
    "%Y-%m-%d %H:%M",
    "%Y-%m-%d %H:%M:%S UTC",
    "%Y-%m-%d %H:%M:%S.%f+01",
    "%Y/%m/%d %H:%M:%S",
    "%Y%m%dT%H%M%SZ",
    "{seconds}",
    "{seconds}.%f",
    "{seconds}999",
    "{seconds}000.5",
]


def random_time() -> datetime:
    """Half are near a new year, where weeks are hard."""
    days = random.choice([7, 366])
    return datetime(random.randrange(2003, 2285), 1, 1) + timedelta(
        seconds=random.randrange(-days * 86400, days * 86400)
    )


random.seed(1)
times = [random_time() for _ in range(3000)]
with open("input", "w") as out:
    for number, time in enumerate(times):
        spelling = random.choice(SPELLINGS).format(seconds=(time - EPOCH) // timedelta(seconds=1))
        print(number, time.strftime(spelling), sep="\t", file=out)
Path("expected").write_bytes(
    model.stream(
        (tuple(time.strftime("%Y-%m-%dT%H %Y-%m-%d %G-W%V %Y-%m").encode().split()), [b"%d" % n])
        for n, time in enumerate(times)
    )
)

"""Writes `input`, and as `expected` the stream that Python's csv module makes of it.

random_csv.py SEPARATOR BY FIELD...
"""

import csv
import io
import random
import sys
from pathlib import Path

import model
from values import random_value, trouble_without

NAMES = ["first", "a, b", 'say "x"', "two\nlines", "Fifth", "last"]


def spell(value: str, separator: str) -> str:
    """Leaves quotes bare wherever a reader must take them for text."""
    if (
        value.lstrip(" \t")[:1] == '"'
        or set(value) & set(separator + "\r\n")
        or random.random() < 0.2
    ):
        return '"' + value.replace('"', '""') + '"'
    return value


def make_table(separator: str) -> str:
    troubles = [trouble_without(""), trouble_without(separator + "\r\n"), ['"']]
    rows = [NAMES] + [
        [random_value(random.choice(troubles)) for _ in range(random.choice([0, 2, 6, 6, 6, 6]))]
        for _ in range(1000)
    ]
    return "".join(
        separator.join(spell(value, separator) for value in row) + random.choice(["\n", "\r\n"])
        for row in rows
    )


def main(separator: str, by: str, *fields: str) -> None:
    random.seed(separator)
    table = make_table(separator)
    rows = csv.DictReader(io.StringIO(table, newline=""), delimiter=separator, strict=True)
    Path("input").write_bytes(table.encode())
    Path("expected").write_bytes(
        model.stream(
            (((row[by] or "").encode(),), [row[name].encode() for name in fields])
            for row in rows
            if all(row[name] is not None for name in fields)
        )
    )


main(*sys.argv[1:])

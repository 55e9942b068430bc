"""Writes small tables that invite a wrong header or separator, as table-N.csv, and the sketch
of what Python's csv module finds in the column `user` of each as table-N.hyll.

random_tables.py COUNT
"""

import csv
import io
import random
import sys
from collections.abc import Callable
from pathlib import Path

from model import murmur, sketch

SEPARATORS = ",;\t|"
WORDS = ["user", "admin", "dev", "ops", "guest"]


def make_column(kind: str, size: int) -> list[str]:
    joint = random.choice(SEPARATORS)
    length = random.randint(2, 7)
    makers: dict[str, Callable[[], str]] = {
        "count": lambda: str(random.randrange(1000)),
        "amount": lambda: f"{random.randrange(100)},{random.randrange(100)}",
        "role": lambda: random.choice(WORDS),
        "roles": lambda: joint.join(random.choices(WORDS, k=length)),
        "note": lambda: random.choice(["", "Lee, Ann", 'a 5" disk', "two\nlines"]),
        "user": lambda: f"u{random.randrange(50)}",
    }
    return [kind] + [makers[kind]() for _ in range(size)]


def make_table(separator: str) -> tuple[str, str]:
    """Returns the preamble and the table."""
    kinds = random.sample(["count", "amount", "role", "roles", "note"], random.randint(1, 4))
    kinds.insert(random.randint(0, len(kinds)), "user")
    size = random.choice([1, 2, 5, 30, 150])
    columns = [make_column(kind, size) for kind in kinds]
    if random.random() < 0.2:
        columns.insert(0, ["", *map(str, range(size))])
    rows = [list(row) for row in zip(*columns)]
    if random.random() < 0.2:
        rows[1:] = [[*row, ""] for row in rows[1:]]

    table = io.StringIO()
    quoting = random.choice([csv.QUOTE_MINIMAL, csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    csv.writer(table, delimiter=separator, quoting=quoting).writerows(rows)
    preambles = [
        f"sep={separator}\n",
        "Export\n",
        "Logins by user, May 2026\n",
        "Export" + separator * (len(columns) - 1) + "\n",
        f"Account{separator}12345\nCurrency{separator}EUR\n\n",
    ]
    return random.choice(preambles + [""] * 3), table.getvalue()


def main(count: int) -> None:
    for number in range(count):
        random.seed(number)
        separator = random.choice(SEPARATORS)
        preamble, table = make_table(separator)
        rows = csv.DictReader(io.StringIO(table, newline=""), delimiter=separator)
        Path(f"table-{number}.csv").write_bytes((preamble + table).encode())
        users = sketch(murmur(row["user"].encode()) for row in rows)
        Path(f"table-{number}.hyll").write_bytes(users + b"\n")


main(int(sys.argv[1]))

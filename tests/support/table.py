"""Writes a table to the file `input`, and prints the rows that `pfcli columns` must give for it.

usage: table.py csv|tsv ROWS COLUMNS
"""

import csv
import random
import sys
from typing import Any

DIALECTS: dict[str, dict[str, Any]] = {
    "csv": {},
    "tsv": {"delimiter": "\t", "quoting": csv.QUOTE_NONE, "quotechar": None},
}
SHAPES = {
    "csv": ["{}", " {} ", "a,{}", 'a "{}"', "a\n{}", ""],
    "tsv": ["{}", " {} ", "a,{}", '"{}"', '"{}', ""],
}


def main() -> None:
    kind, rows, width = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    chance = random.Random(1)
    with open("input", "w", newline="", encoding="ascii") as file:
        writer = csv.writer(file, **DIALECTS[kind])
        writer.writerow(f"name{width - column}" for column in range(width))
        for row in range(rows):
            numbers = (chance.randrange(4 ** (column % 9)) for column in range(1, width))
            writer.writerow([row, *(chance.choice(SHAPES[kind]).format(n) for n in numbers)])
    with open("input", newline="", encoding="ascii") as file:
        for name, *cells in zip(*csv.reader(file, **DIALECTS[kind])):
            values = [cell.strip() for cell in cells if cell.strip()]
            print(name, len(set(values)), len(values), sep="\t")


main()

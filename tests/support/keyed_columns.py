"""keyed_columns.py SEED ROWS: writes `input`, a CSV file, and prints what
`columns --by at:day,team` should say of it."""

import collections
import csv
import random
import sys

chance = random.Random(int(sys.argv[1]))
names = ["at", "team", "user", "note", "rare"]
teams = ["", "a", "a b", 'say "hi"', "x,y", "é"] + [f"t{i}" for i in range(chance.randrange(90))]
values: dict[bytes, dict[str, list[str]]]
values = collections.defaultdict(lambda: {name: [] for name in names})
with open("input", "w", newline="", encoding="utf-8") as file:
    writer = csv.writer(file)
    writer.writerow(names)
    team = "a"
    for number in range(int(sys.argv[2])):
        if chance.random() < 0.4:
            team = chance.choice(teams)
        day = f"2026-11-0{chance.randrange(1, 5)}"
        is_readable = chance.random() > 0.01
        row = [
            f"{day}T{chance.randrange(10, 24)}:00:00" if is_readable else "2026-99-99",
            team,
            f"u{chance.randrange(500)}",
            chance.choice(["", "plain", f'"{number % 70}"', "two\nlines"]),
            "r" if chance.random() < 0.002 else "",
        ]
        writer.writerow(row)
        for name, cell in zip(names, row):
            if is_readable and cell:
                values[f"{day}\t{team or '-'}".encode()][name].append(cell)

for key, columns in sorted(values.items()):
    for name, cells in columns.items():
        sys.stdout.buffer.write(key + f"\t{name}\t{len(set(cells))}\t{len(cells)}\n".encode())

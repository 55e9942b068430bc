"""Writes `input`, and for each pattern that it prints, `expected.N`: the stream of the lines that
Python's fnmatch accepts."""

import random
from fnmatch import fnmatchcase
from pathlib import Path

import model

ATOMS = [*"aabBc.?**", "[ab]", "[!a]", "[A-B]", "[!b-c.]", "[]a]", "[*]"]


def random_text(size: int) -> str:
    return "".join(random.choices("aAbBc.]*", k=size))


def random_pattern() -> str:
    core = "".join(random.choices(ATOMS, k=random.randrange(1, 6)))
    return random.choice(["{}", "*{}", "{}*", "*{}*"]).format(core)


random.seed(1)
# The x's move what matches to every place in a block, and beyond it.
values = [random_text(random.randrange(1, 7)) for _ in range(200)] + [
    random_text(random.randrange(3)) + "x" * size + random_text(6) for size in range(200)
]
Path("input").write_text("\n".join(values))
for number in range(40):
    alternatives = [random_pattern() for _ in range(random.choice([1, 1, 2, 3]))]
    print("|".join(alternatives))
    kept = (v for v in values if any(fnmatchcase(v.lower(), a.lower()) for a in alternatives))
    Path(f"expected.{number}").write_bytes(
        model.sketch(model.murmur(value.encode()) for value in kept) + b"\n"
    )

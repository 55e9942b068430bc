"""Prints random objects, in which the keys id, user and name also turn up as decoys."""

import json
import random
import sys

from values import random_value

KEYS = ["id", "user", "name", "ID", "uid", "id ", "", '"id"', "id\\", "é"]


def random_member(depth: int) -> object:
    kind = random.randrange(10 if depth < 3 else 7)
    if kind < 4:
        return random_value()
    if kind == 4:
        return random.randrange(-(10**9), 10**9)
    if kind == 5:
        return random.choice([True, False, None, 0.25, *KEYS])
    if kind == 6:
        return '{"id":"decoy"}'
    if kind == 7:
        return [random_member(depth + 1) for _ in range(random.randrange(4))]
    return random_object(depth + 1)


def random_object(depth: int) -> dict[str, object]:
    keys = random.sample(KEYS, random.randrange(len(KEYS) - 2 * depth))
    return {
        key: random_object(1) if key == "user" and depth == 0 else random_member(depth)
        for key in keys
    }


random.seed(1)
for _ in range(1500):
    line = json.dumps(
        random_object(0),
        ensure_ascii=random.random() < 0.5,
        separators=random.choice([(",", ":"), (", ", ": "), (" ,\t", "\t:  ")]),
    )
    if random.random() < 0.1:
        line = line.replace('"id"', '"i\\u0064"')
    sys.stdout.buffer.write(line.encode() + b"\n")

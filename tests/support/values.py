"""Seeded random values, made of the characters that trouble scanners."""

import random
from typing import Sequence

TROUBLE = [*" \t\"\\,;|:{}[]'\r\n", "\r\n", '""', "é", "語", "😀", "\x01"]


def random_value(trouble: Sequence[str] = TROUBLE) -> str:
    """Mostly short, but some span several of a kernel's 64-byte blocks."""
    size = random.randrange(random.choice([3, 10, 10, 40, 150]))
    share = random.choice([0, 0.1, 0.6])
    return "".join(
        random.choice(trouble if random.random() < share else "abcXYZ0189-") for _ in range(size)
    )


def trouble_without(characters: str) -> list[str]:
    return [piece for piece in TROUBLE if not set(piece) & set(characters)]

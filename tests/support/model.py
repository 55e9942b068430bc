"""What the manual says that sketches and keys are, written without regard for speed."""

import re
import struct
from typing import Iterable

MULTIPLIER = 0xC6A4A7935BD1E995
WORD = 2**64 - 1
REGISTERS = 2**14
SPARSE_MAX = 750
DIGITS = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

Key = tuple[bytes, ...]


def mix(word: int) -> int:
    word = word * MULTIPLIER & WORD
    return (word ^ word >> 47) * MULTIPLIER & WORD


def murmur(data: bytes) -> int:
    state = 0xADC83B19 ^ len(data) * MULTIPLIER & WORD
    count = len(data) // 8
    for word in struct.unpack_from(f"<{count}Q", data):
        state = (state ^ mix(word)) * MULTIPLIER & WORD
    if len(data) % 8:
        state = (state ^ int.from_bytes(data[count * 8 :], "little")) * MULTIPLIER & WORD
    state = (state ^ state >> 47) * MULTIPLIER & WORD
    return state ^ state >> 47


def sketch(hashes: Iterable[int]) -> bytes:
    ranks: dict[int, int] = {}
    for value in hashes:
        rest, index = divmod(value, REGISTERS)
        rest |= 2**50
        ranks[index] = max(ranks.get(index, 0), (rest & -rest).bit_length())
    if len(ranks) > SPARSE_MAX:
        return b"HYLLd" + bytes(ord("0") + ranks.get(index, 0) for index in range(REGISTERS))
    entries = (index << 6 | ranks[index] for index in sorted(ranks))
    return b"HYLLs" + bytes(DIGITS[e >> shift & 63] for e in entries for shift in (18, 12, 6, 0))


def escape(value: bytes) -> bytes:
    named = {"\\": r"\\", "\t": r"\t", "\n": r"\n", "\r": r"\r"}

    def spell(match: re.Match[str]) -> str:
        raw = match[0].encode(errors="surrogateescape")
        return named.get(match[0], "".join(f"\\x{byte:02x}" for byte in raw))

    text = value.decode(errors="surrogateescape")
    return re.sub("[\\\\\0-\x1f\x7f-\x9f\udc80-\udcff]", spell, text).encode()


def trim(value: bytes) -> bytes:
    return value.strip(b" \t")


def stream(records: Iterable[tuple[Key, list[bytes]]]) -> bytes:
    """What `add -` prints, given each record's --by fields and -f fields."""
    groups: dict[bytes, list[int]] = {}
    for key, fields in records:
        if any(map(trim, fields)):
            name = b"\t".join(escape(trim(column)) or b"-" for column in key)
            groups.setdefault(name, []).append(murmur(b"\t".join(map(trim, fields))))
    lines = (name + b"\t" * bool(name) + sketch(groups[name]) for name in sorted(groups))
    return b"\n".join(lines) + b"\n"

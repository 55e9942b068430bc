"""Writes `input`, of a few MB, and the streams `expected` and `expected.by` that it must give.

Each element has a register to itself, so one that is lost or split changes the sketch. Formats
with fields have two records to be skipped; the line of the first goes into `skipped`.

large_input.py lines|raw|zero|blanks|tabs|log|csv|json
"""

import json
import random
import sys
from pathlib import Path
from typing import Callable

import model

CHUNK = 256 * 1024
COUNT = 9000
# Around the room in front of a chunk, a chunk, and more than two.
HUGE = {700: 32767, 1500: 32769, 2500: CHUNK - 1, 4000: CHUNK + 1, 6000: 2 * CHUNK + 99}
FIRST_SKIPPED = 7000

taken: set[int] = set()


def letters(size: int) -> bytes:
    return random.randbytes(size // 2 + 1).hex().encode()[:size]


def owner(size: int) -> tuple[bytes, int]:
    while True:
        element = letters(size)
        hashed = model.murmur(element)
        if hashed % model.REGISTERS not in taken:
            taken.add(hashed % model.REGISTERS)
            return element, hashed
        size += size < 4


def csv_record(element: bytes, key: bytes, filler: bytes) -> bytes:
    """Some fillers hold what looks like whole rows; a stray quote upsets any count of quotes."""
    pieces = [filler[at : at + 40] for at in range(0, len(filler), 40)]
    quoted = b'"%s"' % random.choice([b'\n,x,y,""\r\n', b'""', b'\n""\n', b","]).join(pieces)
    note = random.choice([quoted, quoted, b'5" ' + filler, b'a""' + filler + b'"'])
    return b",".join([note, key, random.choice([b"%s", b'"%s"']) % element, b'7" disk'])


def json_record(element: bytes, key: bytes, filler: bytes) -> bytes:
    members = [("x", [filler.decode(), {"id": '\\"'}]), ("k", key.decode())]
    members.insert(random.randrange(3), ("id", element.decode()))
    return json.dumps(dict(members)).encode()


def log_record(element: bytes, key: bytes, filler: bytes) -> bytes:
    line = b'%s - - [03/Nov/2026:14:05:09 +0000] "GET /%s HTTP/1.1" 200 1 "-" "%s"'
    return line % (element, filler, key)


RECORDS: dict[str, Callable[[bytes, bytes, bytes], bytes]] = {
    "blanks": lambda element, key, filler: b" x%s \t%s  %s" % (filler, key, element),
    "tabs": lambda element, key, filler: b"%s\t%s\t %s" % (filler, key, element),
    "log": log_record,
    "csv": csv_record,
    "json": json_record,
}


def end_line(data: bytearray, kind: str) -> None:
    if kind in ("raw", "zero"):
        data += b"\n" if kind == "raw" else b"\0"
        return
    # Where a chunk's edge is near, a CRLF is put across it.
    gap = -(len(data) + 1) % CHUNK
    data += b" " * gap + b"\r\n" if gap < 200 else random.choice([b"\n", b"\r\n", b"\r", b"\n\n"])


def main(kind: str) -> None:
    random.seed(kind)
    data = bytearray(b"note,k,id,size\n" if kind == "csv" else b"")
    groups: dict[bytes, list[int]] = {}
    for number in range(COUNT):
        size = HUGE.get(number, random.randrange(1, 301))
        element, hashed = owner(random.randrange(1, 40) if kind in RECORDS else size)
        key = b"key%d" % int(random.paretovariate(0.5))
        groups.setdefault(key, []).append(hashed)
        data += RECORDS[kind](element, key, letters(size)) if kind in RECORDS else element
        end_line(data, kind)
        if number % 1500 == 0 and kind not in ("raw", "zero"):
            data += b" " * (CHUNK + number) + b"\n"
        if kind in RECORDS and number in (FIRST_SKIPPED, COUNT - 1):
            if number == FIRST_SKIPPED:
                Path("skipped").write_text(f"{len(data.splitlines()) + 1}\n")
            data += b"short\n"

    Path("input").write_bytes(data[:-1])
    Path("expected").write_bytes(model.sketch(sum(groups.values(), [])) + b"\n")
    Path("expected.by").write_bytes(
        b"".join(b"%s\t%s\n" % (key, model.sketch(groups[key])) for key in sorted(groups))
    )


main(sys.argv[1])

"""How the files in tagged/ were made: from hyll(5) alone, without pfcli.

Each is named PRECISION-COUNT.hyll, and holds the lines user:1 to user:COUNT.

    write_tagged.py FOLDER
"""

import string
import sys
import zlib
from pathlib import Path

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "-_"
COUNTS = {"14": (0, 3, 1000), "15": (4096, 4097), "20": (0, 3), "22": (3,), "exact": (0, 3)}


def murmur(data: bytes) -> int:
    def times(number: int) -> int:
        return number * 0xC6A4A7935BD1E995 % 2**64

    def stir(number: int) -> int:
        return number ^ number >> 47

    state = 0xADC83B19 ^ times(len(data))
    for at in range(0, len(data), 8):
        word = int.from_bytes(data[at : at + 8], "little")
        state = times(state ^ (times(stir(times(word))) if at + 8 <= len(data) else word))
    return stir(times(stir(state)))


def spell(numbers: list[int], size: int) -> str:
    return "".join(DIGITS[n >> 6 * at & 63] for n in numbers for at in reversed(range(size)))


def encode(precision: str, hashes: list[int]) -> str:
    if precision == "exact":
        return "x" + spell(hashes, 11)
    bits = int(precision)
    if bits > 14 and len(hashes) <= 2 ** (bits - 3):
        return f"h{bits}" + spell(hashes, 11)
    ranks = [0] * 2**bits
    for number in hashes:
        rest, index = divmod(number + 2**64, 2**bits)
        ranks[index] = max(ranks[index], (rest & -rest).bit_length())
    entries = [index * 64 + rank for index, rank in enumerate(ranks) if rank]
    if bits == 14 and len(entries) <= 750:
        return "s" + spell(entries, 4)
    return ("d" if bits == 14 else f"r{bits}") + "".join(chr(48 + rank) for rank in ranks)


def main(folder: Path) -> None:
    folder.mkdir()
    for precision, counts in COUNTS.items():
        for count in counts:
            hashes = sorted(murmur(b"user:%d" % n) for n in range(1, count + 1))
            text = f"HYLL{encode(precision, hashes)}#1|{'lines' if count else ''}|".encode()
            (folder / f"{precision}-{count}.hyll").write_bytes(text + b"%08x\n" % zlib.crc32(text))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

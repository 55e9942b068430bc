"""How the files in named/ were made: from hyll(5) alone, without pfcli. Their tags have version 2.

Most hold the addresses 10.0.0.FIRST to 10.0.0.LAST of each of VISITS.

    write_named.py FOLDER
"""

import sys
import zlib
from collections.abc import Iterable
from pathlib import Path

from write_tagged import encode, murmur

VISITS = [("2026-11-02", "/", 1, 10), ("2026-11-02", "/a", 11, 30), ("2026-11-03", "/", 21, 60)]


def line(key: list[str], elements: Iterable[str], tag: str, precision: str = "14") -> bytes:
    hashes = sorted({murmur(element.encode()) for element in elements})
    text = "\t".join([*key, f"HYLL{encode(precision, hashes)}#2|{tag}|"]).encode()
    return text + b"%08x\n" % zlib.crc32(text)


def main(folder: Path) -> None:
    def append(name: str, text: bytes) -> None:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with (folder / name).open("ab") as file:
            file.write(text)

    days: dict[str, list[str]] = {}
    for day, path, first, last in VISITS:
        addresses = [f"10.0.0.{n}" for n in range(first, last + 1)]
        days.setdefault(day, []).extend(addresses)
        tag = "1=ip|@day,path"
        append("pages.hyll", line([day, path], addresses, tag))
        append(f"pages-by-day/{day}.hyll", line([path], addresses, tag))
        append(f"pages/{day}/{path.replace('/', '%2F')}.hyll", line([], addresses, tag))
    for day, addresses in days.items():
        append("days.hyll", line([day], addresses, "1=ip|@day"))
        append("days-fine.hyll", line([day], addresses, "1=ip|@day", "16"))
        append("days-exact.hyll", line([day], addresses, "1=ip|@day", "exact"))
        append(f"days/{day}.hyll", line([], addresses, "1=ip|@day"))

    append("unnamed.hyll", line(["a"], ["u"], "1=2|"))
    names = "Paid@month,a%2cb%7cc%23d%40day%20%25%c3%b1,URL:path,a:day,day"
    append("odd.hyll", line(["2026-11", r"x\ty", "/p", "q", "Mon"], ["u"], f"1=user|{names}"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))

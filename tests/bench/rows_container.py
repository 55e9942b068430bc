"""Rows that read an access log inside a container's log file."""

from collections.abc import Iterator
from dataclasses import replace

from row import Contender, Row, adding
from rows_input import ADD, exact_field


def rows() -> Iterator[Row]:
    for kind, factor in (("cri", 1.5), ("docker", 3)):
        command = f"{ADD} --container --log in/log.{kind}"
        bare = Contender("bare lines", f"{ADD} --log in/log", "rm -f out.hyll", time_at_most=factor)
        row = adding(f"container/{kind}", command, exact_field("log", " ", "1"), [bare])
        yield replace(row, kernel="avx2")

"""Rows that ask a year of daily files with keys."""

from collections.abc import Iterator

from inputs import DAYS
from row import Contender, Row, pfcli


def rows() -> Iterator[Row]:
    ours = pfcli("count --by 2 --top 10 'in/pages.year/{}.hyll'")
    exact = rf"""seq 10 | awk '{{ print "/posts/" $1 "\t" int(5000 / $1) * {DAYS} }}'"""
    plain = Contender("count", "pfcli count 'in/pages.year/{}.hyll'", time_at_most=2)
    yield Row("asking/top-pages", ours, exact, [plain])

"""The row for many small inputs whose names are a field."""

from collections.abc import Iterator

from row import COUNT_EXACTLY, Contender, Row, pfcli


def rows() -> Iterator[Row]:
    ours = pfcli("distinct --log --exact --where 'site=s*' in/log.sites/'{site}.log'")
    named = Contender(
        "naming them", "!pfcli distinct --log --exact in/log.sites/*", time_at_most=1.3
    )
    exact = f"cat in/log.sites/* | cut -d ' ' -f 1 | {COUNT_EXACTLY}"
    yield Row("names/small-files", ours, exact, [named], kernel="avx2")

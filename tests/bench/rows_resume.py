"""The row for an hourly job over two weeks of rotated logs."""

from collections.abc import Iterator

from row import Contender, Row
from rows_input import exact_field

# Each rotated log is in/log.gz behind a line of its own. The first run is not timed.
PREPARE = """
if [ ! -d rotated ]; then
    mkdir rotated
    for n in $(seq 14); do
        sed -n "${n}{p;q}" in/log | gzip | cat - in/log.gz >rotated/log.$n.gz
    done
    head -n 5000 in/log >rotated/log
    pfcli add --log --resume=rotated.state resumed.hyll rotated/*
    sync rotated/*
fi
head -c 1000000 in/log | sed '$d' >>rotated/log
"""
LOGS = " ".join(["rotated/log", *(f"rotated/log.{n}.gz" for n in range(1, 15))])


def rows() -> Iterator[Row]:
    ours = Contender(
        "pfcli", f"pfcli add --log --resume=rotated.state resumed.hyll {LOGS}", PREPARE
    )
    full = Contender("a full run", f"pfcli add --log full.hyll {LOGS}", speedup_at_least=100)
    exact = exact_field("log", " ", "1")
    yield Row("resume/rotated", ours, exact, [full], "pfcli count resumed.hyll")

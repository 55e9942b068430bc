"""Rows for exact counts and fine sketches, beside precision 14."""

from collections.abc import Iterator

from row import Contender, Row, pfcli
from rows_input import csv_table, duckdb, exact_lines, polars
from rows_input import rows as input_rows


def rows() -> Iterator[Row]:
    for name in ("few", "many"):
        file = f"ipv4.{name}"
        add = Contender("add", f"pfcli add out.hyll in/{file}", "rm -f out.hyll", time_at_most=1.3)
        ours = pfcli(f"distinct in/{file}")
        yield Row(f"precision/{name}", ours, exact_lines(file), [add], mib_under=16)

    jobs = {row.name: row for row in input_rows()}
    for key in ("day", "path"):
        job = jobs[f"groups/{key}"]
        coarse = Contender("precision 14", f"{job.ours.command} --precision=14", time_at_most=1.5)
        yield Row(f"precision/{key}", job.ours, job.exact, [coarse])

    table = csv_table("ipv4.many", ["line"], r"delim='\t', quote='', escape=''")
    scan = 'scan_csv("in/ipv4.many", has_header=False, schema={"line": polars.String})'
    peers = [
        duckdb(f"SELECT count(DISTINCT line) FROM {table}", 10),
        polars(scan, "line", "n_unique", 10),
    ]
    ours = pfcli("distinct --exact in/ipv4.many")
    yield Row("precision/exact", ours, exact_lines("ipv4.many"), peers, mib_under=200)

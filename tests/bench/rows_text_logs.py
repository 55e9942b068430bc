"""Rows that read system logs, key=value pairs and W3C extended logs."""

from collections.abc import Iterator
from dataclasses import replace

from row import COUNT_EXACTLY, Contender, Row, adding
from rows_input import ADD, exact_field, wc


def rows() -> Iterator[Row]:
    for name, field, exact in (
        ("syslog", "message", exact_field("syslog", " ", "4-")),
        ("logfmt", "ip", exact_field("logfmt", " ", "6")),
        ("w3c", "ip", f"tail -n +2 in/w3c | cut -d ' ' -f 7 | {COUNT_EXACTLY}"),
    ):
        command = f"{ADD} --{name} -f {field} in/{name}"
        yield adding(f"fields/{name}", command, exact, [wc(name, 1.5)])

    command = f"{ADD} --syslog --logfmt -f ip in/logfmt.syslog"
    bare = Contender("--logfmt", "pfcli distinct --logfmt -f ip in/logfmt", time_at_most=1.5)
    row = adding("fields/syslog-logfmt", command, exact_field("logfmt", " ", "6"), [bare])
    yield replace(row, kernel="avx2")

    combined = '%h %l %u %t "%r" %>s %b "%{Referer}i" "%{User-agent}i"'
    command = f"{ADD} --log-format '{combined}' in/log"
    yield adding("fields/log-format", command, exact_field("log", " ", "1"), [wc("log", 1.5)])

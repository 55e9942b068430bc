"""The headline rows: each job beside the tool that only reads its input, for each x86 kernel."""

from collections.abc import Iterator
from dataclasses import replace

import rows_input
from row import Contender, Row

# A job is a row of rows_input.py. Its targets are for AVX2 and for AVX-512, as multiples of the
# time of the row's first peer.
TARGETS = {
    **{f"lines/{shape}": (1.1, 0.7) for shape in ("ipv4", "uuid", "log")},
    **{f"lines/{s}": (1.3, 0.9) for s in ("mixed", "crlf", "number", "utf8", "indented", "url")},
    "fields/log-ip": (0.6, 0.6),
    "fields/f1": (0.6, 0.6),
    "fields/log-ip-agent": (1.2, 1.2),
    "groups/daily-readers": (1.8, 1.8),
    "fields/csv": (0.9, 0.9),
    "fields/json": (1.3, 1.3),
    "groups/path": (2.2, 2.2),
    "groups/ip": (12, 12),
    "salt/ipv4": (6, 6),
    "pipe/ipv4": (0.75, 0.75),
    "pipe/log": (0.75, 0.75),
    "gzip/ipv4": (0.9, 0.9),
    "gzip/log": (0.9, 0.9),
}
APPENDED_TOO = ["lines/ipv4", "lines/log", "fields/log-ip", "fields/log-ip-agent"]


def on_appended(contender: Contender) -> Contender:
    return replace(contender, command=contender.command.replace(" in/", " appended/"))


def rows() -> Iterator[Row]:
    jobs = {row.name: row for row in rows_input.rows()}
    for name, targets in TARGETS.items():
        job = jobs[name]
        for kernel, target in zip(("avx2", "avx512"), targets):
            peer = replace(job.peers[0], time_at_most=target)
            title = f"headline/{name}/{kernel}"
            row = replace(job, name=title, peers=[peer], kernel=kernel, mib_under=None)
            yield row
            if name in APPENDED_TOO:
                ours, peers = on_appended(row.ours), [on_appended(peer)]
                yield replace(row, name=f"{row.name}/appended", ours=ours, peers=peers)

"""Rows for --regex and for modifiers."""

from collections.abc import Iterator

from row import COUNT_EXACTLY, Contender, Row, adding
from rows_input import ADD, csv_table, duckdb, wc

PATTERN = r"Failed password .* from (\S+)"

# The field, and an awk program that prints what the modifier makes of it.
MODIFIED = {
    "ip:ip": "print $1",
    "ip:net": 'sub(/[0-9]+$/, "", $1); print $1',
    "url:lower": "print tolower($7)",
    "url:path": 'sub(/[?].*/, "", $7); print $7',
    "referer:host": 'if (split($11, parts, "/") > 2) print parts[3]',
}


def rows() -> Iterator[Row]:
    table = csv_table("sshd", ["line"], r"delim='\t', quote='', escape=''")
    query = f"SELECT approx_count_distinct(regexp_extract(line, '{PATTERN}', 1)) FROM {table}"
    yield adding(
        "patterns/regex",
        f"{ADD} --regex '{PATTERN}' in/sshd",
        f"grep 'Failed password' in/sshd | cut -d ' ' -f 9 | {COUNT_EXACTLY}",
        [duckdb(query, 8), wc("sshd")],
    )
    for term, program in MODIFIED.items():
        command = f"{ADD} -q --log in/log -f"
        field = term.partition(":")[0]
        plain = Contender("unmodified", f"{command} {field}", "rm -f out.hyll", time_at_most=1.5)
        exact = f"awk '{{ {program} }}' in/log | {COUNT_EXACTLY}"
        yield adding(f"patterns/{term}", f"{command} {term}", exact, [plain])

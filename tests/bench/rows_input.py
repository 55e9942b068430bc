"""Rows that read elements: lines, compressed files, fields and groups."""

import shlex
import sys
from collections.abc import Iterator
from dataclasses import replace

from inputs import GZIP_PARTS, LINE_SHAPES
from row import COUNT_BY_KEY, COUNT_EXACTLY, Contender, Row, adding, pfcli

ADD = "pfcli add out.hyll"
COUNT_EACH_FILE = r"cd out; pfcli count --each *.hyll | sed 's/[.]hyll\t/\t/'"
LOG_COLUMNS = "ip ident name time zone request status size referer agent".split()


def wc(name: str, time_at_most: float | None = None) -> Contender:
    return Contender("wc -l", f"wc -l in/{name}", time_at_most=time_at_most)


def piped_wc(name: str) -> Contender:
    return Contender("cat | wc -l", f"!cat in/{name} | wc -l")


def columns_row() -> Row:
    program = """import csv
rows = csv.reader(open("in/csv.wide"))
columns = {name: set() for name in next(rows)}
for row in rows:
    for values, cell in zip(columns.values(), row):
        values.add(cell)
for name, values in columns.items():
    print(name, len(values), sep="\\t")"""
    peers = [wc("csv.wide"), polars('scan_csv("in/csv.wide")', "*", speedup=3)]
    exact = shlex.join(["python3", "-c", program])
    ours = pfcli("columns --csv in/csv.wide")
    return Row("columns/csv", ours, exact, peers, "cut -f 1,2 stdout | tr -d '~'")


def duckdb(query: str, speedup: float) -> Contender:
    command = f"duckdb -init /dev/null -csv -c {shlex.quote(query)}"
    return Contender("DuckDB", command, speedup_at_least=speedup)


def polars(
    scan: str, column: str, count: str = "approx_n_unique", speedup: float | None = None
) -> Contender:
    program = f"""import polars, time
start = time.perf_counter()
polars.{scan}.select(polars.col({column!r}).{count}()).collect(engine="streaming")
print((time.perf_counter() - start) * 1e6)"""
    command = shlex.join([sys.executable, "-c", program])
    return Contender("Polars", command, self_timed=True, speedup_at_least=speedup)


def polars_lines(name: str) -> Contender:
    dialect = r'has_header=False, separator="\t", quote_char=None'
    return polars(f'scan_csv("in/{name}", {dialect}, schema={{"line": polars.String}})', "line")


def csv_table(name: str, columns: list[str], dialect: str) -> str:
    types = ", ".join(f"'{column}': 'VARCHAR'" for column in columns)
    return f"read_csv('in/{name}', auto_detect=false, header=false, columns={{{types}}}, {dialect})"


def duckdb_lines(name: str, speedup: float) -> Contender:
    table = csv_table(name, ["line"], r"delim='\t', quote='', escape=''")
    return duckdb(f"SELECT approx_count_distinct(line) FROM {table}", speedup)


def duckdb_log(element: str, speedup: float, key: str = "", where: str = "true") -> Contender:
    table = csv_table("log", LOG_COLUMNS, """delim=' ', quote='"'""")
    columns = f"{key + ', ' if key else ''}approx_count_distinct({element})"
    return duckdb(f"SELECT {columns} FROM {table} WHERE {where} GROUP BY ALL", speedup)


def exact_lines(name: str) -> str:
    if name == "indented":
        return f"tr -d ' ' <in/{name} | {COUNT_EXACTLY}"
    return f"{COUNT_EXACTLY} <in/{name}"


def exact_field(name: str, separator: str, fields: str) -> str:
    return f"cut -d '{separator}' -f {fields} in/{name} | {COUNT_EXACTLY}"


def line_rows() -> Iterator[Row]:
    for shape in LINE_SHAPES:
        add, exact = f"{ADD} in/{shape}", exact_lines(shape)
        peers = [wc(shape), duckdb_lines(shape, 5), polars_lines(shape)]
        yield adding(f"lines/{shape}", add, exact, peers)
        yield adding(f"lines/{shape}/j1", f"{add} -j 1", exact, [wc(shape, 1.6)])
        yield adding(f"pipe/{shape}", f"!cat in/{shape} | {ADD}", exact, [piped_wc(shape)])

    tenth = Contender("a tenth of it", "pfcli add tenth.hyll in/ipv4.tenth", "rm -f tenth.hyll")
    yield adding(
        "tenfold", f"{ADD} in/ipv4", exact_lines("ipv4"), [replace(tenth, time_at_most=11)]
    )
    for name, size in (("distinct", "tenth"), ("tiny/distinct", "tiny")):
        peers = [Contender("sort -u", f"sort -u in/ipv4.{size}"), wc(f"ipv4.{size}")]
        yield Row(name, pfcli(f"distinct in/ipv4.{size}"), exact_lines(f"ipv4.{size}"), peers)

    exact = exact_lines("uuid")
    yield adding("raw/lines", f"{ADD} --raw in/uuid", exact, [wc("uuid")])
    yield adding("raw/zero", f"{ADD} -z in/uuid.zero", exact, [wc("uuid")])
    unsalted = replace(pfcli("distinct in/log --log"), label="unsalted")
    salted = f"{ADD} --log --salt-file in/salt in/log"
    yield adding("salt/log", salted, exact_field("log", " ", "1"), [unsalted, wc("log")])
    salted = f"{ADD} --salt-file in/salt in/ipv4"
    yield adding("salt/ipv4", salted, exact_lines("ipv4"), [wc("ipv4")])
    yield adding(
        "tiny/add",
        f"{ADD} in/ipv4.tiny",
        exact_lines("ipv4.tiny"),
        [
            Contender(
                "dd conv=fsync", "dd if=in/ipv4.tiny of=copy conv=fsync status=none", "rm -f copy"
            )
        ],
    )


def decoder_rows() -> Iterator[Row]:
    for shape in ("log", "ipv4"):
        igzip = Contender("igzip -dc", f"igzip -dc in/{shape}.gz")
        peers = [igzip, duckdb_lines(f"{shape}.gz", 3)]
        yield adding(f"gzip/{shape}", f"{ADD} in/{shape}.gz", exact_lines(shape), peers)

    parts = " ".join(f"in/log.parts/{part}.gz" for part in range(GZIP_PARTS))
    igzip = Contender("igzip -dc", f"igzip -dc {parts}", speedup_at_least=1.7)
    yield adding("gzip/8-files", f"{ADD} {parts}", exact_lines("log"), [igzip])

    for name, plain, suffix, decoder in (
        ("decode/zstd", "log", "zst", "zstd -dc"),
        ("decode/xz", "log.tenth", "xz", "xz -dc"),
        ("decode/bzip2", "log.tenth", "bz2", "bzip2 -dc"),
        ("decode/utf16", "log.tenth", "utf16", "iconv -f UTF-16 -t UTF-8"),
        ("tiny/gzip", "log.tiny", "gz", "gzip -dc"),
    ):
        file = f"in/{plain}.{suffix}"
        peer = Contender(decoder.split()[0], f"{decoder} {file}")
        yield Row(name, pfcli(f"distinct {file}"), exact_lines(plain), [peer])


def field_rows() -> Iterator[Row]:
    ips = exact_field("log", " ", "1")
    peers = [wc("log"), duckdb_log("ip", 8)]
    yield adding("fields/f1", f"{ADD} -f 1 in/log", ips, peers)
    yield adding("fields/log-ip", f"{ADD} --log -f ip in/log", ips, peers)
    mawk = Contender("mawk", "mawk '!seen[$1]++ { n++ } END { print n }' in/log")
    yield adding("fields/pipe", f"!cat in/log | {ADD} --log", ips, [piped_wc("log"), mawk])
    igzip = Contender("igzip -dc", "igzip -dc in/log.gz")
    yield adding("fields/gzip", f"{ADD} --log in/log.gz", ips, [igzip])
    tiny = [Contender("cut | sort -u", "!cut -d ' ' -f 1 in/log.tiny | sort -u"), wc("log.tiny")]
    yield Row(
        "tiny/log", pfcli("distinct --log in/log.tiny"), exact_field("log.tiny", " ", "1"), tiny
    )

    pair = """'{ split($1, word, " "); print word[1], $6 }'"""
    exact = f"awk -F '\"' {pair} in/log | {COUNT_EXACTLY}"
    peers = [wc("log"), duckdb_log("hash(ip, agent)", 5)]
    yield adding("fields/log-ip-agent", f"{ADD} --log -f ip,agent in/log", exact, peers)

    users = f"tail -n +2 in/csv | cut -d , -f 3 | {COUNT_EXACTLY}"
    query = """SELECT approx_count_distinct("User ID") FROM read_csv('in/csv')"""
    peers = [wc("csv"), duckdb(query, 4), polars('scan_csv("in/csv")', "User ID")]
    yield adding("fields/csv", f"{ADD} --csv -f 'User ID' in/csv", users, peers)
    yield adding(
        "fields/csv-pipe", f"!cat in/csv | {ADD} --csv -f 'User ID'", users, [piped_wc("csv")]
    )
    yield adding("fields/delimited", f"{ADD} -d , -f 3 in/csv", users, [wc("csv")])
    yield columns_row()

    users = exact_field("json", '"', "22")
    query = (
        "SELECT approx_count_distinct(user) FROM read_ndjson('in/json', columns={user: 'VARCHAR'})"
    )
    scan = 'scan_ndjson("in/json", schema={"user": polars.String})'
    peers = [wc("json"), duckdb(query, 4), polars(scan, "user")]
    yield adding("fields/json", f"{ADD} --json -f user in/json", users, peers)
    yield adding(
        "fields/json-pipe", f"!cat in/json | {ADD} --json -f user", users, [piped_wc("json")]
    )
    lines = replace(
        pfcli("add lines.hyll --json -f user in/json"), label="as lines", time_at_most=3
    )
    for layout in ("array", "pretty"):
        add = f"{ADD} --json -f user in/json.{layout}"
        yield adding(f"fields/json-{layout}", add, users, [lines, wc(f"json.{layout}")])
    ips = exact_field("json", '"', "16")
    yield adding("fields/json-nested", f"{ADD} --json -f client.ip in/json", ips, [wc("json")])
    add = f"{ADD} --json -f 'Records.*.user' in/json.batches"
    yield adding("fields/json-batches", add, users, [lines, wc("json.batches")], mib_under=None)
    tags = f"jq -r '.tags[]' in/json.tags | {COUNT_EXACTLY}"
    table = "read_ndjson('in/json.tags', columns={tags: 'VARCHAR[]'})"
    query = f"SELECT approx_count_distinct(tag) FROM (SELECT unnest(tags) AS tag FROM {table})"
    peers = [wc("json.tags"), duckdb(query, 3)]
    yield adding("fields/json-tags", f"{ADD} --json -f 'tags.*' in/json.tags", tags, peers)


def log_group_rows() -> Iterator[Row]:
    def exact(program: str, name: str = "log") -> str:
        return rf"awk -v OFS='\t' '{program}' in/{name} | {COUNT_BY_KEY}"

    by_day, day = "distinct --log --by day in/log", "substr(time, 2, 11)"
    print_day = '{ print "2026-11-" substr($4, 2, 2), $1 }'
    peers = [wc("log", 2), duckdb_log("ip", 5, day)]
    yield Row("groups/day", pfcli(by_day), exact(print_day), peers)

    # The log is in UTC, so India's day starts at 18:30.
    moved = pfcli(f"{by_day} --time-zone Asia/Kolkata")
    print_moved = """{ day = substr($4, 2, 2) + (substr($4, 14, 5) >= "18:30")
        print (day > 30 ? "2026-12-01" : sprintf("2026-11-%02d", day)), $1 }"""
    unmoved = Contender("as written", pfcli(by_day).command, time_at_most=1.5)
    yield Row("groups/day-zone", moved, exact(print_moved), [unmoved])

    globs = "--where 'status=2*' --where 'agent!=*bot*|*spider*'"
    ilike = "status ILIKE '2%' AND agent NOT ILIKE '%bot%' AND agent NOT ILIKE '%spider%'"
    kept = exact(f"$9 ~ /^2/ && !/ExampleBot|Spider/ {print_day}")
    yield Row(
        "groups/day-where", pfcli(f"{by_day} {globs}"), kept, [duckdb_log("ip", 3, day, ilike)]
    )

    path = "split_part(split_part(request, ' ', 2), '?', 1)"
    paths = exact('{ sub(/[?].*/, "", $7); print $7, $1 }')
    peers = [wc("log"), duckdb_log("ip", 3, path)]
    yield Row("groups/path", pfcli("distinct --log --by path in/log"), paths, peers)

    by_ip = pfcli("distinct --log --by ip -f path in/log.visitors")
    paths = exact('{ sub(/[?].*/, "", $7); print $1, $7 }', "log.visitors")
    yield Row("groups/ip", by_ip, paths, [wc("log.visitors")])

    top = pfcli("distinct --log --by ip -f path --top 10 in/log.visitors")
    largest = f"{paths} | LC_ALL=C sort -k 2,2nr -k 1,1 | sed -n 1,10p"
    yield Row("groups/top", top, largest, [wc("log.visitors", 8)])

    sample = Contender("pfcli", "daily-readers out in/log", "rm -rf out")
    reader = r'split($0, quoted, "\""); print "2026-11-" substr($4, 2, 2), $1 " " quoted[6]'
    readers = exact(f"$9 ~ /^(2|304)/ && !/ExampleBot|Spider/ {{ {reader} }}")
    yield Row("groups/daily-readers", sample, readers, [wc("log")], COUNT_EACH_FILE)


def many_group_rows() -> Iterator[Row]:
    def exact(name: str) -> str:
        return rf"tr ' ' '\t' <in/{name} | {COUNT_BY_KEY}"

    distinct = "distinct -f 2 --by 1 in/groups"
    tenth = Contender("a tenth of the keys", f"pfcli {distinct}.tenth", time_at_most=11)
    yield Row("groups/million", pfcli(distinct), exact("groups"), [tenth], mib_under=256)

    add = "pfcli add -f 2 --by 1 'out/{}.hyll' in/members"
    copy = "!cp -r in/members.files copies && sync"
    peers = [Contender("cp -r; sync", copy, "rm -rf copies; sync", time_at_most=2)]
    ours = Contender("pfcli", add, "rm -rf out; sync")
    yield Row("groups/files-new", ours, exact("members"), peers, COUNT_EACH_FILE)
    ours = Contender("pfcli", add, f"test -d out || {add}; touch stamp")
    untouched = 'test -z "$(find out -newer stamp)"'
    yield Row(
        "groups/files-unchanged", ours, exact("members"), peers, f"{untouched}; {COUNT_EACH_FILE}"
    )


def rows() -> list[Row]:
    return [*line_rows(), *decoder_rows(), *field_rows(), *log_group_rows(), *many_group_rows()]

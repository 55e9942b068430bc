"""How each input is made: shell commands that create the file or folder $new."""

from dataclasses import dataclass

LINE_SHAPES = ["ipv4", "uuid", "log", "mixed", "crlf", "number", "utf8", "indented", "url"]
GZIP_PARTS = 8
DAYS = 365
ELEMENTS_IN = {"sparse": 200, "dense": 1000}


@dataclass(frozen=True)
class Sizes:
    file_bytes: int
    day_elements: int
    groups: int
    visitors: int
    files: int
    sketches: int
    largest_count: int

    @staticmethod
    def scaled(scale: float) -> "Sizes":
        def of(full: int, least: int = 10) -> int:
            return max(least, round(full * scale))

        return Sizes(
            file_bytes=of(500_000_000, 100_000),
            day_elements=of(100_000, 5000),
            groups=of(1_000_000),
            visitors=of(2_000_000),
            files=of(10_000),
            sketches=of(100_000),
            largest_count=of(100_000_000),
        )


def keyed_sketches(keys: int, each: int) -> str:
    return f"generate members {keys} {each} | pfcli add --format=ascii -f 2 --by 1 -"


def into_files(keyed_stream: str) -> str:
    """Through awk, which does not wait for the disk as pfcli would."""
    split = """'{ file = folder "/" $1 ".hyll"; print $2 >file; close(file) }'"""
    return f"mkdir $new; {keyed_stream} | awk -v folder=$new {split}"


def daily_pages() -> str:
    """A file for each day, with a key for each page. Page N has 5,000 / N readers a day."""
    visits = f"""BEGIN {{ for (day = 0; day < {DAYS}; day++) for (page = 1; page <= 1000; page++)
        for (n = 0; n < int(5000 / page); n++)
            print 1767225600 + day * 86400, "/posts/" page, day "." page "." n }}"""
    return f"""awk '{visits}' | pfcli add -f 3 --by 1:day,2 "$new/{{}}.hyll" """


def from_access_log(line: str, header: str = "") -> str:
    """The requests of in/log in another format. `line` is an awk expression."""
    times = 'date = "2026-11-" substr($4, 2, 2); clock = substr($4, 14)'
    program = f'BEGIN {{ printf "{header}" }} {{ {times}; print {line} }}'
    return f"awk '{program}' in/log | dd of=$new bs=2M iflag=fullblock status=none"


def recipes(sizes: Sizes) -> dict[str, str]:
    table = {
        "ipv4.tenth": f"generate ipv4 {sizes.file_bytes // 10} >$new",
        "log.tenth": f"generate log {sizes.file_bytes // 10} >$new",
        "ipv4.tiny": "generate ipv4 1500 >$new",
        "log.tiny": "generate log 20000 >$new",
        "log.tiny.gz": "gzip <in/log.tiny >$new",
        "log.gz": "gzip <in/log >$new",
        "ipv4.gz": "gzip <in/ipv4 >$new",
        "log.parts": f"mkdir $new; split -d -a 1 -n l/{GZIP_PARTS} in/log $new/; gzip $new/*",
        "log.sites": f"""mkdir $new; head -n {sizes.files * 20} in/log | awk -v folder=$new '{{
            file = folder "/s" int((NR - 1) / 20) ".log"; print >file; if (NR % 20 == 0) close(file)
            }}'""",
        "log.cri": "sed 's/^/2026-11-03T14:05:09.123456789Z stdout F /' in/log >$new",
        "log.docker": r"""sed 's/["\]/\\&/g; s/^/{"log":"/
            s/$/\\n","stream":"stdout","time":"2026-11-03T14:05:09.123456789Z"}/' in/log >$new""",
        "log.zst": "zstd <in/log >$new",
        "log.tenth.xz": "xz -2 -T1 <in/log.tenth >$new",
        "log.tenth.bz2": "bzip2 <in/log.tenth >$new",
        "log.tenth.utf16": "iconv -f UTF-8 -t UTF-16 <in/log.tenth >$new",
        "log.visitors": f"""awk -v OFS=' ' '{{ n = NR * 7919 % {sizes.visitors}
            $1 = "10." int(n / 65536) "." int(n / 256) % 256 "." n % 256; print }}' in/log |
            dd of=$new bs=2M iflag=fullblock status=none""",
        "syslog": from_access_log(
            'date "T" clock ".000000+00:00 gate sshd[" NR % 99999 "]: Failed password for '
            'invalid user admin from " $1 " port " $10 " ssh2"'
        ),
        "sshd": from_access_log(
            'date "T" clock ".000000+00:00 gate sshd[" NR % 99999 "]: " (NR % 4 ? "Connection '
            'closed by" : "Failed password for root from") " " $1 " port " $10 " ssh2"'
        ),
        "logfmt": from_access_log(
            r'"time=" date "T" clock "Z level=info msg=\"request served\" method=GET ip=" $1 '
            '" path=" $7 " status=" $9 " bytes=" $10 " referer=" $11'
        ),
        "logfmt.syslog": "sed 's/^/Nov  3 14:05:09 gate app[812]: /' in/logfmt >$new",
        "w3c": from_access_log(
            'date, clock, "192.0.2.250 GET", $7, 443, $1, '
            'substr($12, 2) "+" $13 "+" $14, substr($11, 2, length($11) - 2), $9, $10',
            "#Fields: date time s-ip cs-method cs-uri s-port c-ip cs(User-Agent) cs(Referer) "
            r"sc-status sc-bytes\n",
        ),
        "json.array": r"""{ printf '['; paste -s -d , in/json; echo ']'; } >$new""",
        "json.tags": from_access_log(
            r'"{\"user\":\"" $1 "\",\"tags\":[" (NR % 3 ? "\"" $7 "\",\"s" $9 "\"," : "") '
            r'"\"t" $10 "\"]}"'
        ),
        "json.batches": r"""awk '{ printf "%s%s", NR % 2000 == 1 ? "{\"Records\":[" : ",", $0 }
            NR % 2000 == 0 { print "]}" } END { if (NR % 2000) print "]}" }' in/json >$new""",
        "json.pretty": "jq . in/json >$new",
        "uuid.zero": r"tr '\n' '\0' <in/uuid >$new",
        "salt": "echo not a secret >$new",
        "groups": f"generate members {sizes.groups} 5 >$new",
        "groups.tenth": f"generate members {sizes.groups // 10} 5 >$new",
        "members": f"generate members {sizes.files} 50 >$new",
        "members.files": into_files("pfcli add --format=ascii -f 2 --by 1 - in/members"),
        "pages.year": daily_pages(),
        "days": into_files(keyed_sketches(DAYS, sizes.day_elements)),
    }
    for shape in [*LINE_SHAPES, "ipv4.few", "ipv4.many", "csv", "csv.wide", "json"]:
        table[shape] = f"generate {shape} {sizes.file_bytes} >$new"
    for encoding, each in ELEMENTS_IN.items():
        stream = f"in/{encoding}.stream"
        table[f"{encoding}.stream"] = f"{keyed_sketches(sizes.sketches, each)} | cut -f 2 >$new"
        table[f"{encoding}.files"] = into_files(f"cat -n {stream}")
        table[f"{encoding}.names"] = f"find in/{encoding}.files/ -type f -print0 | sort -z >$new"
    for batch in (1, 1000):
        table[
            f"pfadd.{batch}"
        ] = rf"""awk -v batch={batch} '
            function flush() {{
                printf "*%d\r\n$5\r\nPFADD\r\n$4\r\nbulk\r\n%s", count + 2, elements
                count = 0; elements = ""
            }}
            {{ elements = elements "$" length($0) "\r\n" $0 "\r\n" }}
            ++count == batch {{ flush() }}
            END {{ if (count) flush() }}' in/ipv4.tenth >$new"""
    return table

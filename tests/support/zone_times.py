"""zone_times.py YEAR STEP DAY...: writes `epochs`, a time every STEP seconds for two days from
each DAY (as 03-28) in UTC, and `input`, each of those times in several spellings."""

import sys
from datetime import datetime, timedelta, timezone

SPELLINGS = [
    (0, "{seconds}"),
    (0, "{seconds}123456"),
    (0, "%Y-%m-%dT%H:%M:%S.250Z"),
    (-480, "%d/%b/%Y:%H:%M:%S %z"),
    (345, "%a, %d %b %Y %I:%M:%S %p %z"),
]

year, step, *days = sys.argv[1:]
with open("epochs", "w") as epochs, open("input", "w") as out:
    for day in days:
        start = int(datetime.fromisoformat(f"{year}-{day}T00:00+00:00").timestamp())
        for seconds in range(start, start + 2 * 86400, int(step)):
            print(f"@{seconds}", file=epochs)
            times = [
                datetime.fromtimestamp(seconds, timezone(timedelta(minutes=offset))).strftime(
                    spelling.format(seconds=seconds)
                )
                for offset, spelling in SPELLINGS
            ]
            print(*times, sep="|", file=out)

"""Stores random visits in every layout, and holds pfcli's answers against the true sets.

    random_layouts.py TOPIC FIRST-SEED ROUNDS

TOPIC is a name in TOPICS. Each round works in a folder named after its seed. A round of exact
sketches checks every number. One of estimates checks the keys, and that all layouts agree.
"""

import csv
import fnmatch
import functools
import json
import operator
import os
import random
import re
import shlex
import shutil
import subprocess
import sys
import zlib
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Callable, Iterable, NamedTuple, Optional

import model

SPELLINGS = {
    "minute": "%Y-%m-%dT%H:%M",
    "hour": "%Y-%m-%dT%H",
    "day": "%Y-%m-%d",
    "week": "%G-W%V",
    "month": "%Y-%m",
    "year": "%Y",
}
MINUTES = {"minute": 1, "hour": 60, "day": 1440, "week": 10080, "month": 43830, "year": 525960}
# The periods that each one adds up to.
MAKES = {
    "minute": ["minute", "hour", "day"],
    "hour": ["hour", "day", "week", "month"],
    "day": ["day", "week", "month", "year"],
    "week": ["week"],
    "month": ["month", "year"],
    "year": ["year"],
}
# The visits lie around one of these: a 53rd week, a leap day, and a week that starts a year early.
TURNS = [datetime(2021, 1, 1), datetime(2024, 3, 1), datetime(2024, 12, 30)]
# Some need escapes in a file's name, and some look like years.
VALUES = {
    "site": ["example.org", "example.org.uk", "b.example", "-"],
    "page": ["/", "/a b", "/é%41", ".git", "a~b"],
    "port": ["2049", "2020", "1999", "8080"],
}
ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
LOCAL_TZ, LOCAL_ZONE = "IST-5:30", timezone(timedelta(hours=5, minutes=30))
QUESTIONS = 10

Key = tuple[str, ...]
Row = tuple[Key, tuple[str, ...]]


class Visit(NamedTuple):
    time: Optional[datetime]
    values: dict[str, str]
    user: str

    def column(self, name: str) -> str:
        if name not in SPELLINGS:
            return self.values[name]
        return period(self.time, name) if self.time else "-"


@functools.cache
def period(time: datetime, length: str) -> str:
    return time.strftime(SPELLINGS[length])


def ordinal(time: datetime, length: str) -> int:
    """Periods that follow each other get numbers that do."""
    if length == "year":
        return time.year
    if length == "month":
        return time.year * 12 + time.month
    return (time - datetime(2001, 1, 1)) // timedelta(minutes=MINUTES[length])  # a Monday


def group(visits: Iterable[Visit], columns: list[str]) -> dict[Key, list[Visit]]:
    groups = defaultdict(list)
    for visit in visits:
        groups[tuple(map(visit.column, columns))].append(visit)
    return groups


def users(visits: Iterable[Visit]) -> set[str]:
    return {visit.user for visit in visits}


class Wrong(Exception):
    pass


def pfcli(*arguments: str, given: bytes = b"") -> bytes:
    done = subprocess.run(["pfcli", *arguments], input=given, capture_output=True)
    if done.returncode != 0:
        raise Wrong(f"pfcli {shlex.join(arguments)}\n{done.returncode}: {done.stderr.decode()}")
    return done.stdout


def expect(got: object, wanted: object, arguments: list[str], why: str = "") -> None:
    if got != wanted:
        raise Wrong(f"pfcli {shlex.join(arguments)}\n{why}\nexpected: {wanted}\n     got: {got}")


def make_old(path: Path) -> None:
    """Gives each sketch version 1 of the tag, which has no names, as pfcli 2.0 wrote it."""
    lines = []
    for line in path.read_bytes().splitlines():
        key, tab, sketch = line.rpartition(b"\t")
        checked = sketch.partition(b"#")[0] + b"#1|1=user|"
        lines.append(b"%s%s%s%08x\n" % (key, tab, checked, zlib.crc32(checked)))
    path.write_bytes(b"".join(lines))


def files_in(folder: str) -> list[Path]:
    return sorted(Path(folder).rglob("*.hyll"))


class Layout(NamedTuple):
    operands: list[str]
    stream: bytes = b""
    has_whole_keys: bool = True


class Condition(NamedTuple):
    column: str
    relation: str
    value: str
    spelling: str

    def passes(self, visit: Visit) -> bool:
        value = visit.column(self.column)
        if self.relation in ORDERS:
            return value != "-" and bool(ORDERS[self.relation](value, self.value))
        return fnmatch.fnmatchcase(value, self.value) == (self.relation == "=")


def passing(visits: Iterable[Visit], conditions: list[Condition]) -> list[Visit]:
    return [visit for visit in visits if all(each.passes(visit) for each in conditions)]


@dataclass
class Question:
    columns: list[str]
    options: list[str] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    length: str = ""  # of the rows' periods
    widths: list[int] = field(default_factory=list)
    at: Optional[datetime] = None
    top: int = 0

    def labels(self) -> list[str]:
        return [name for name in self.columns if not (self.at and name in SPELLINGS)]

    def is_about_rows(self, condition: Condition) -> bool:
        return MINUTES.get(condition.column, 0) >= MINUTES[self.length]

    def numbers(self, series: list[Visit], end: Optional[datetime]) -> list[int]:
        """Those of the row whose period holds `end`, or of the row of visits with no time."""
        ages = [
            (ordinal(end, self.length) - ordinal(v.time, self.length) if end and v.time else 0, v)
            for v in series
            if bool(v.time) == bool(end)
        ]
        if "--cumulative" in self.options:
            return [len(users(passing((v for age, v in ages if age >= 0), self.conditions)))]
        if "--new" in self.options:
            present = users(v for age, v in ages if age == 0)
            earlier = users(v for age, v in ages if age > 0)
            return [len(present), len(present - earlier), len(present & earlier)]
        return [len(users(v for age, v in ages if 0 <= age < n)) for n in self.widths or [1]]

    def rows_in_time(self, visits: list[Visit]) -> list[Row]:
        filters = [each for each in self.conditions if not self.is_about_rows(each)]
        others = [name for name in self.columns if name not in SPELLINGS]
        rows = []
        for key, series in group(passing(visits, filters), others).items():
            if self.at:
                rows.append(row(key, self.numbers(series, self.at)))
                continue
            for key, printed in group(passing(series, self.conditions), self.columns).items():
                rows.append(row(key, self.numbers(series, printed[0].time)))
        return rows


def row(key: Iterable[str], numbers: Iterable[object]) -> Row:
    return tuple(key), tuple(map(str, numbers))


def read_report(arguments: list[str], text: str, question: Question, key_size: int) -> list[Row]:
    """The rows as the text report has them."""
    if not {"--report=csv", "--report=json"} & set(arguments):
        lines = [line.split("\t") for line in text.splitlines()]
        return [row(cells[:key_size], cells[key_size:]) for cells in lines]
    if "--report=json" in arguments:
        found = [(line.get("keys", []), line) for line in map(json.loads, text.splitlines())]
    else:
        table = csv.DictReader(text.splitlines())
        expect(list(table.fieldnames or [])[:key_size], question.labels(), arguments, "the header")
        found = [([line[name].lstrip("'") for name in question.labels()], line) for line in table]
    if len(question.widths) > 1:
        windows: dict[Key, dict[int, str]] = defaultdict(dict)
        for key, line in found:
            windows[tuple(key)][int(line["window"])] = line["estimate"]
        return [row(key, map(sizes.get, question.widths)) for key, sizes in windows.items()]
    parts = ["estimate", "new", "returning"] if "--new" in question.options else ["estimate"]
    return [row(key, map(line.get, parts)) for key, line in found]


class Round:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.is_exact = seed % 4 != 3
        self.length = ["day", "hour", "day", "day", "month", "minute", "week", "year"][seed % 8]
        others = self.random.sample(sorted(VALUES), self.random.choice([0, 1, 1, 2, 2]))
        self.columns = list(others)
        self.columns.insert(self.random.choice([0, 0, len(others), len(others) // 2]), self.length)
        self.values = {name: self.random.sample(VALUES[name], 3) for name in others}
        self.turn = self.random.choice(TURNS)
        self.visits = self.random_visits()
        self.layouts = self.store_in_every_layout()

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def random_time(self) -> datetime:
        reach = MINUTES[self.length] * 9
        return self.turn + timedelta(minutes=self.random.randint(-reach, reach))

    def random_visits(self) -> list[Visit]:
        times = [self.random_time() for _ in range(9)]
        crowd = 40 if self.is_exact else 3000
        visits = []
        for _ in range(16):
            time = self.random.choice(times)
            values = {name: self.random.choice(some) for name, some in self.values.items()}
            for user in self.random.sample(range(crowd), self.random.randint(1, crowd // 3)):
                visits.append(Visit(time, values, f"user:{user}"))
        if self.chance(0.3):
            visits += [visit._replace(time=None) for visit in self.random.sample(visits, 3)]
        self.random.shuffle(visits)
        return visits

    def add(self, dest: str, visits: list[Visit], *options: str, time: str = "seen") -> bytes:
        lines = [",".join([time, "user", *self.values])]
        for visit in visits:
            when = period(visit.time, "minute") if visit.time else ""
            lines.append(",".join([when, visit.user, *visit.values.values()]))
        by = ",".join(f"{time}:{name}" if name in SPELLINGS else name for name in self.columns)
        options += ("--csv", "-f", "user", "--by", by, *["--exact"] * self.is_exact)
        return pfcli("add", *options, dest, given="\n".join(lines).encode() + b"\n")

    def template(self, folder: str, depth: int, named: bool = False) -> str:
        holes = ["{" + name * named + "}" for name in self.columns[:depth]]
        return f"{folder}/{'/'.join(holes)}.hyll"

    def store_in_every_layout(self) -> list[Layout]:
        visits, width = self.visits, len(self.columns)
        some, rest = visits[: len(visits) * 2 // 3], visits[len(visits) // 2 :]
        depth = self.random.randint(1, width)

        self.add("one.hyll", visits)
        streams = self.add("-", some) + self.add("-", rest, time="Created")
        layouts = [Layout(["one.hyll"]), Layout(["-"], streams)]

        for holes in range(1, width + 1):
            self.add(self.template(f"new-{holes}", holes, self.chance(0.5)), visits)
            layouts.append(Layout([self.template(f"new-{holes}", holes, self.chance(0.5))]))
        if self.columns[0] == self.length != "year" and all(visit.time for visit in visits):
            layouts.append(Layout(list(map(str, files_in("new-1"))), has_whole_keys=False))

        shutil.copytree(f"new-{width}", "old")
        for path in files_in("old"):
            make_old(path)
        layouts.append(Layout([self.template("old", width, named=True)]))

        shutil.copytree(f"new-{depth}", "mixed")
        paths = files_in("mixed")
        for path in self.random.sample(
            paths, len(paths) - self.random.choice([1, 1, 2][: len(paths)])
        ):
            make_old(path)
        layouts.append(Layout([self.template("mixed", depth)]))

        for name in "old.hyll", "upgraded.hyll":
            self.add(name, some)
            make_old(Path(name))
        self.add("upgraded.hyll", rest)
        self.add(self.template("rest", depth), rest)
        layouts += [Layout(["upgraded.hyll"]), Layout(["old.hyll", self.template("rest", depth)])]

        if not self.is_exact:
            for form in "ascii", "redis":
                self.add(self.template(form, width), visits, f"--format={form}")
                layouts.append(Layout([self.template(form, width, named=True)]))
        return layouts

    def any_case(self, name: str) -> str:
        return name if name in SPELLINGS or self.chance(0.8) else name.upper()

    def instant(self, time: datetime) -> str:
        local = time.replace(tzinfo=LOCAL_ZONE, second=self.random.choice([0, 59]))
        west = local.astimezone(timezone(timedelta(hours=-8)))
        utc = local.astimezone(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")
        return self.random.choice([f"@{local.timestamp():.0f}", west.isoformat(), utc])

    def telling_time(self) -> datetime:
        """Mostly one that has a sketch."""
        time = self.random.choice(self.visits).time
        return time if time and self.chance(0.7) else self.random_time()

    def add_condition(self, question: Question, column: str, relations: list[str]) -> None:
        relation = self.random.choice(relations)
        if column in SPELLINGS:
            time = self.telling_time()
            value = period(time, column)
            spelling = self.instant(time) if self.chance(0.3) else value
        else:
            value = self.random.choice(self.visits).values[column]
            spelling = value = value[:2] + "*" if self.chance(0.3) and value != "-" else value
        question.conditions.append(Condition(column, relation, value, spelling))
        question.options += ["--where", self.any_case(column) + relation + spelling]

    def question(self, by_period: bool) -> Question:
        """With --by or without, and perhaps with a condition that is not about time."""
        question = Question(self.columns, length=self.length)
        if self.chance(0.75):
            columns = self.random.sample(
                list(self.values), self.random.randint(0, len(self.values))
            )
            if by_period or not columns:
                question.length = self.random.choice([self.length, *MAKES[self.length]])
                columns.insert(self.random.randint(0, len(columns)), question.length)
            question.columns = columns
            question.options += ["--by", ",".join(map(self.any_case, columns))]
        if self.values and self.chance(0.4):
            self.add_condition(question, self.random.choice(list(self.values)), ["=", "!="])
        return question

    def limit_periods(self, question: Question) -> None:
        nested = [
            length
            for length in MAKES[self.length]
            if length in MAKES[question.length] or question.length in MAKES[length]
        ]
        relations = [*ORDERS, "="] + ["!="] * ("--cumulative" not in question.options)
        for _ in range(self.random.choice([0, 1, 1, 2])):
            self.add_condition(question, self.random.choice([self.length, *nested]), relations)

    def look_back(self, question: Question, ways: list[str]) -> None:
        way = self.random.choice(ways)
        question.options += [way] if way else []
        if way == "--window":
            question.widths = self.random.sample([1, 2, 3, 7, 30], self.random.randint(1, 3))
            question.options.append(",".join(map(str, question.widths)))

    def perhaps_top(self, question: Question) -> None:
        if self.chance(0.25):
            question.top = self.random.randint(1, 4)
            question.options += ["--top", str(question.top)]

    def layouts_for(self, question: Question) -> list[Layout]:
        return [each for each in self.layouts if each.has_whole_keys or "--by" in question.options]

    def check(
        self, question: Question, truth: list[Row], answers: list[tuple[list[str], list[Row]]]
    ) -> None:
        arguments, rows = answers[0]
        if question.top:
            sizes = [int(numbers[0]) for _, numbers in rows]
            largest = sorted((int(numbers[0]) for _, numbers in truth), reverse=True)
            expect(len(rows), min(question.top, len(truth)), arguments, "the number of rows")
            expect(
                sizes,
                (largest if self.is_exact else sorted(sizes, reverse=True))[: question.top],
                arguments,
            )
            truth = [each for each in truth if each[0] in dict(rows)]
        if self.is_exact:
            expect(sorted(rows), sorted(truth), arguments)
        else:
            expect(sorted(key for key, _ in rows), sorted(key for key, _ in truth), arguments)
        for arguments, other in answers[1:]:
            expect(other, rows, arguments, "differs from the single file")

    def count(self, question: Question, truth: list[Row]) -> None:
        report = self.random.choice(["text", "text", "csv", "json"])
        answers = []
        for layout in self.layouts_for(question):
            arguments = ["count", *question.options, f"--report={report}", *layout.operands]
            text = pfcli(*arguments, given=layout.stream).decode()
            answers.append(
                (arguments, read_report(arguments, text, question, len(question.labels())))
            )
        self.check(question, truth, answers)

    def ask_for_groups(self) -> None:
        question = self.question(by_period=self.chance(0.5))
        self.limit_periods(question)
        if "--by" not in question.options and self.chance(0.3):
            question.columns = []
        else:
            question.options += ["--each"] * ("--by" not in question.options or self.chance(0.2))
            self.perhaps_top(question)
        groups = group(passing(self.visits, question.conditions), question.columns)
        if not question.columns:
            groups.setdefault((), [])
        self.count(question, [row(key, [len(users(some))]) for key, some in groups.items()])

    def ask_for_series(self) -> None:
        question = self.question(by_period=True)
        self.look_back(question, ["--window", "--window", "--cumulative", "--new"])
        self.limit_periods(question)
        self.perhaps_top(question)
        self.count(question, question.rows_in_time(self.visits))

    def ask_at_a_period(self) -> None:
        question = self.question(by_period=self.chance(0.5))
        self.look_back(question, ["", "--window", "--window", "--cumulative", "--new"])
        question.at = self.telling_time()
        when = (
            self.instant(question.at) if self.chance(0.4) else period(question.at, question.length)
        )
        question.options += ["--at", when]
        if "--cumulative" in question.options and self.chance(0.5):
            start = period(min(question.at, self.telling_time()), question.length)
            question.conditions.append(Condition(question.length, ">=", start, start))
            question.options += ["--where", f"{question.length}>={start}"]
        self.perhaps_top(question)
        self.count(question, question.rows_in_time(self.visits))

    def sketch(self, visits: list[Visit]) -> str:
        hashes = sorted(map(hash_of, users(visits)))
        if not self.is_exact:
            return model.sketch(hashes).decode()
        digits = (
            model.DIGITS[each >> shift & 63] for each in hashes for shift in range(60, -1, -6)
        )
        return "HYLLx" + bytes(digits).decode()

    def merge(self) -> None:
        question = self.question(by_period=self.chance(0.5))
        self.limit_periods(question)
        if "--by" not in question.options and self.chance(0.3):
            question.columns = []
            question.options.append("--flatten")
        groups = group(passing(self.visits, question.conditions), question.columns)
        if not groups:
            return
        truth = sorted("\t".join([*key, self.sketch(some)]) for key, some in groups.items())
        for layout in self.layouts_for(question):
            arguments = ["merge", *question.options, *layout.operands]
            result = Path("merged.hyll")
            result.unlink(missing_ok=True)
            if layout is self.layouts[0]:
                shutil.copy(arguments.pop(), result)
                arguments += ["--replace", "-o", str(result), str(result)]
            elif self.chance(0.3):
                arguments += ["-o", str(result)]
            printed = pfcli(*arguments, given=layout.stream)
            merged = result.read_bytes() if "-o" in arguments else printed
            expect(re.sub("#.*", "", merged.decode()).splitlines(), truth, arguments)
            if question.columns:
                header = (
                    pfcli("count", "--each", "--report=csv", given=merged).decode().split("\n")[0]
                )
                expect(header.split(","), [*question.columns, "estimate"], arguments, "the names")

    def compare(self) -> None:
        question = self.question(by_period=self.chance(0.7))
        if "--by" not in question.options:
            question.options += ["--by", ",".join(question.columns)]
        self.limit_periods(question)
        self.perhaps_top(question)
        cohort = self.random.sample(self.visits, 12)
        shutil.rmtree("cohort", ignore_errors=True)
        first = self.template("cohort", self.random.randint(1, len(self.columns)))
        self.add(first, cohort, time="joined")
        truth = []
        for key, some in group(passing(cohort, question.conditions), question.columns).items():
            for other, rest in group(
                passing(self.visits, question.conditions), question.columns
            ).items():
                both = len(users(some) & users(rest))
                truth.append(row(key + other, [both] * 3 + [f"{both / len(users(some)):.6f}"]))
        answers = []
        for layout in self.layouts:
            arguments = ["compare", "--each", *question.options, first, *layout.operands]
            text = pfcli(*arguments, given=layout.stream).decode()
            answers.append(
                (arguments, read_report(arguments, text, question, 2 * len(question.columns)))
            )
        self.check(question, truth, answers)


@functools.cache
def hash_of(user: str) -> int:
    return model.murmur(user.encode())


TOPICS: dict[str, Callable[[Round], None]] = {
    "groups": Round.ask_for_groups,
    "series": Round.ask_for_series,
    "at": Round.ask_at_a_period,
    "merge": Round.merge,
    "compare": Round.compare,
}


def main() -> None:
    ask, first, rounds = TOPICS[sys.argv[1]], int(sys.argv[2]), int(sys.argv[3])
    os.environ["TZ"] = LOCAL_TZ
    home = Path.cwd()
    for seed in range(first, first + rounds):
        folder = home / f"seed-{seed}"
        folder.mkdir()
        os.chdir(folder)
        try:
            stored = Round(seed)
            for _ in range(QUESTIONS):
                ask(stored)
        except Wrong as wrong:
            sys.exit(f"in {folder}:\nTZ={LOCAL_TZ} {wrong}")
        shutil.rmtree(folder)


if __name__ == "__main__":
    main()

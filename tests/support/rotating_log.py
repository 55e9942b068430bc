"""Rotates a log under a buffered writer, and runs `pfcli add` with and without --resume.

Usage: rotating-log.py FORMAT ROTATION SEED STEPS, in an empty folder. After each pair of runs the
sketches must be equal. Between them, runs with --resume are killed at random moments.
"""

import random
import subprocess
import sys
import time
from pathlib import Path

ROTATIONS = {
    "rename": "create\ncompress",
    "delaycompress": "create\ncompress\ndelaycompress",
    "copytruncate": "copytruncate",
    "holes": "copytruncate\ncompress",  # the writer does not append, and so keeps its offset
}
COLUMNS = ["id", "shard", "note"]


class Writer:
    """Writes blocks that end anywhere in a record, as stdio does."""

    def __init__(self, kind: str, rotation: str, chance: random.Random) -> None:
        self.kind, self.rotation, self.chance = kind, rotation, chance
        self.columns = COLUMNS
        self.serial = 0
        self.pending = ""
        self.file = open("log", "wb" if rotation == "holes" else "ab", buffering=0)
        self.start()

    def start(self) -> None:
        if self.kind == "csv":
            self.pending += ",".join(self.columns) + "\r\n"
        if self.kind == "w3c":
            self.columns = self.chance.sample(COLUMNS, len(COLUMNS))
            self.pending += "#Fields: " + " ".join(self.columns) + "\r\n"

    def record(self) -> str:
        self.serial += 1
        values = {"id": f"user{self.serial}", "shard": f"s{self.serial % 2}", "note": "n" * 150}
        if self.kind == "csv":
            return '{id},{shard},"{note}\nand ""more"""\r\n'.format(**values)
        if self.kind == "json":
            return '{{"id":"{id}","shard":"{shard}","note":"{note}"}}\n'.format(**values)
        return " ".join(values[name] for name in self.columns) + "\r\n"

    def flush(self, size: int) -> None:
        self.file.write(self.pending[:size].encode())
        self.pending = self.pending[size:]

    def write(self) -> None:
        if self.kind == "w3c" and self.chance.random() < 0.3:
            self.start()
        count = self.chance.choice([1, 5, 100, 4000])
        self.pending += "".join(self.record() for _ in range(count))
        self.flush(max(0, len(self.pending) - self.chance.choice([0, 1, 2, 12, 170])))

    def rotate(self) -> None:
        self.flush(len(self.pending))
        subprocess.run(["logrotate", "-f", "-s", "rotate.state", "rotate.conf"], check=True)
        if "create" in ROTATIONS[self.rotation]:
            self.file.close()
            self.file = open("log", "ab", buffering=0)
        self.start()


def command(kind: str, folder: str, *options: str) -> list[str]:
    logs = sorted(str(path) for path in Path().glob("log*"))
    query = [f"--{kind}", "-f", "id", "--by", "shard", "--exact", "-v"]
    return ["pfcli", "add", *query, *options, folder + "/{}.hyll", *logs]


def records_read(arguments: list[str]) -> int:
    run = subprocess.run(arguments, stderr=subprocess.PIPE, text=True, check=False)
    assert run.returncode == 0 and "warning" not in run.stderr, run.stderr
    return int(run.stderr.split(" records read")[0].split()[-1])


def sketches(folder: str) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in Path(folder).glob("*.hyll")}


def main(kind: str, rotation: str, seed: str, steps: str) -> None:
    chance = random.Random(seed)
    Path("rotate.conf").write_text(f'"{Path.cwd()}/log" {{\nrotate 3\n{ROTATIONS[rotation]}\n}}\n')
    Path("rotate.conf").chmod(0o644)
    writer = Writer(kind, rotation, chance)
    spared = 0
    for step in range(int(steps)):
        if step and chance.random() < 0.3:
            writer.rotate()
        writer.write()
        resuming = command(kind, "resumed", "--resume=state")
        if chance.random() < 0.4:
            with subprocess.Popen(resuming, stderr=subprocess.DEVNULL) as victim:
                time.sleep(chance.random() * 0.01)
                victim.kill()
        spared += records_read(command(kind, "full")) - records_read(resuming)
        assert sketches("resumed") == sketches("full"), f"the sketches differ at step {step}"
    assert spared > 0, "everything was read each time"


if __name__ == "__main__":
    main(*sys.argv[1:])

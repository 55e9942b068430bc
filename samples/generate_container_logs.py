"""Writes the sample logs of containers: python3 samples/generate_container_logs.py samples

They hold the first requests of access.log, after a server's start-up notices.
"""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import TextIO

from generate import Dice, write_samples

NOTICES = ["[notice] 1#1: using the epoll event method", "[notice] 1#1: start worker processes"]
REQUESTS = 200
# Runtimes split at 16 KiB. A smaller size shows parts in a small file.
PART_SIZE = 160


def parts(dice: Dice) -> Iterator[tuple[str, str, str, bool]]:
    """The time, stream and content of each part, and whether it is its message's last."""
    for notice in NOTICES:
        yield "2026-11-02T00:00:00.104729331Z", "stderr", notice, True
    for line in Path(__file__).with_name("access.log").read_text().splitlines()[:REQUESTS]:
        second = datetime.strptime(line.split()[3], "[%d/%b/%Y:%H:%M:%S")
        time = f"{second.isoformat()}.{dice.below(10**8):08}{1 + dice.below(9)}Z"
        for start in range(0, len(line), PART_SIZE):
            end = start + PART_SIZE
            yield time, "stdout", line[start:end], end >= len(line)


def write_cri(out: TextIO, dice: Dice) -> None:
    for time, stream, content, is_last in parts(dice):
        out.write(f"{time} {stream} {'F' if is_last else 'P'} {content}\n")


def write_docker(out: TextIO, dice: Dice) -> None:
    for time, stream, content, is_last in parts(dice):
        entry = {"log": content + "\n" * is_last, "stream": stream, "time": time}
        out.write(json.dumps(entry, separators=(",", ":")).replace("&", "\\u0026") + "\n")


if __name__ == "__main__":
    write_samples(("cri.log", write_cri, 0), ("docker.log", write_docker, 0))

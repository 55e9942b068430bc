"""Cuts a compressed file at each length, and spoils each byte in turn, but for the first few that
say what it is. Prints the cases that pfcli neither refuses nor reads as it reads the whole file.

each_damage.py FILE MAGIC-SIZE
"""

import subprocess
import sys
from pathlib import Path
from typing import Optional


def add(data: bytes) -> Optional[bytes]:
    """Returns None for a proper refusal."""
    result = subprocess.run(["pfcli", "add", "-", "--raw"], input=data, capture_output=True)
    if result.returncode == 1 and not result.stdout and b": bad " in result.stderr:
        return None
    return result.stdout + result.stderr


whole = Path(sys.argv[1]).read_bytes()
expected = add(whole)
for at in range(int(sys.argv[2]), len(whole)):
    if add(whole[:at]) is not None:
        print("cut at", at)
    if add(whole[:at] + b"%c" % (whole[at] ^ 1 << at % 8) + whole[at + 1 :]) not in (
        None,
        expected,
    ):
        print("spoiled at", at)

"""Pipes a file to a command in two pieces, once for each place to split it, and then a byte at a
time. Prints each different result, after the exit status unless that is 0.

each_split.py FILE COMMAND...
"""

import fcntl
import os
import subprocess
import sys
import termios
from pathlib import Path


def is_drained(pipe: int) -> bool:
    return not any(fcntl.ioctl(pipe, termios.FIONREAD, bytes(4)))


def feed(command: list[str], pieces: list[bytes]) -> bytes:
    source, sink = os.pipe()
    with subprocess.Popen(
        command, stdin=source, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    ) as process:
        for piece in pieces:
            os.write(sink, piece)
            while not is_drained(source) and process.poll() is None:
                os.sched_yield()
        os.close(sink)
        os.close(source)
        output = process.communicate()[0]
        return b"status %d: %s" % (process.returncode, output) if process.returncode else output


data = Path(sys.argv[1]).read_bytes()
splits = [[data[:at], data[at:]] for at in range(len(data))] + [[b"%c" % byte for byte in data]]
sys.stdout.buffer.writelines({feed(sys.argv[2:], pieces) for pieces in splits})

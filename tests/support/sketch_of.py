"""Prints the sketch of the lines on standard input, or with -z of the records that end in NUL."""

import sys

from model import murmur, sketch

end = b"\0" if sys.argv[1:] == ["-z"] else b"\n"
elements = sys.stdin.buffer.read().split(end)
if not elements[-1]:
    elements.pop()
sys.stdout.buffer.write(sketch(map(murmur, elements)) + b"\n")

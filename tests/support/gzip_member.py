"""Compresses standard input into a gzip member with these header flags: gzip_member.py FLAGS"""

import struct
import sys
import zlib

HEADER_CRC, EXTRA, NAME, COMMENT = 2, 4, 8, 16

flags = int(sys.argv[1], 0)
text = sys.stdin.buffer.read()
header = struct.pack("<3sBIBB", b"\x1f\x8b\x08", flags, 1793714709, 0, 3)
if flags & EXTRA:
    header += struct.pack("<H2sH3s", 7, b"pf", 3, b"\0\1\0")
if flags & NAME:
    header += b"name\0"
if flags & COMMENT:
    header += b"comment\0"
if flags & HEADER_CRC:
    header += struct.pack("<H", zlib.crc32(header) & 0xFFFF)
deflated = zlib.compress(text)[2:-4]
sys.stdout.buffer.write(header + deflated + struct.pack("<II", zlib.crc32(text), len(text)))

"""Prints the line "a" as xz that asks for a window, which xz itself would have to allocate.

xz_window.py CODE, where 30 is 128 MiB, 31 is 192 MiB and 40 is 4 GiB
"""

import lzma
import struct
import sys
import zlib

# The block header follows the stream header, and ends with its CRC.
BLOCK_HEADER = slice(12, 20)
WINDOW_CODE = 16

data = bytearray(lzma.compress(b"a\n", preset=0))
data[WINDOW_CODE] = int(sys.argv[1])
struct.pack_into("<I", data, BLOCK_HEADER.stop, zlib.crc32(data[BLOCK_HEADER]))
sys.stdout.buffer.write(data)

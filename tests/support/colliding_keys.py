"""Prints 2^N printable keys that all have one MurmurHash64A, for any seed: colliding_keys.py N

The two words below differ, once mixed, in the top bit alone. Swapping them flips only that bit of
the state, and a second swap undoes it. So each pair of words in a key has two spellings.
"""

import itertools
import sys

from model import murmur

TWINS = ["Nns5\u0486\u03f8".encode(), b"Nn0OmlwG"]

pairs = [2 * word for word in TWINS]
keys = [b"".join(key) for key in itertools.product(pairs, repeat=int(sys.argv[1]))]
assert murmur(keys[0]) == murmur(keys[1]) == murmur(keys[-1])
sys.stdout.buffer.writelines(key + b"\n" for key in keys)

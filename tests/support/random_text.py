"""Prints lines of random fields: random_text.py SEPARATOR..."""

import random
import sys

from values import random_value, trouble_without

random.seed(1)
trouble = trouble_without("\r\n")
for _ in range(1000):
    line = "".join(
        random_value(trouble) + random.choice(sys.argv[1:])
        for _ in range(random.choice([0, 1, 2, 3, 5, 8, 8, 80]))
    )
    sys.stdout.buffer.write((line + random_value(trouble) + "\n").encode())

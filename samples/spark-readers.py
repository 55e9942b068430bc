"""Keeps a sketch of each day's addresses in FOLDER, from access logs that Apache Spark reads.

    spark-submit spark-readers.py FOLDER LOGS...

LOGS are what Spark's textFile takes: files, folders, patterns or URLs. The driver's PATH must lead
to pfcli on the driver and on each executor.
"""

import os
import subprocess
import sys

from pyspark import SparkContext


def main(folder: str, logs: list[str]) -> int:
    with SparkContext(appName="pfcli daily readers") as spark:
        lines = spark.union([spark.textFile(log) for log in logs])
        sketches = lines.pipe(
            "pfcli add --log --by day -",
            env={"PATH": os.environ["PATH"]},  # pipe() passes on no environment of its own
            checkCode=True,  # or Spark takes a failed mapper for one that had nothing to say
        ).collect()
    stream = "".join(f"{sketch}\n" for sketch in sketches)
    reducer = ["pfcli", "merge", "-o", f"{folder}/{{}}.hyll"]
    return subprocess.run(reducer, input=stream.encode(), check=False).returncode


if __name__ == "__main__":
    if len(sys.argv) < 3:
        print("usage: spark-submit spark-readers.py FOLDER LOGS...", file=sys.stderr)
        sys.exit(2)
    sys.exit(main(sys.argv[1], sys.argv[2:]))

"""Where commands run: a scratch folder whose `in/` leads to the cached inputs."""

import hashlib
import importlib.util
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

PEERS = "bzip2 duckdb gzip iconv igzip jq mawk redis-cli redis-server xz zstd".split()


class Missing(Exception):
    """A program is not on PATH."""


def locate(program: str) -> str:
    path = shutil.which(program)
    if path is None:
        raise Missing(f"{program} is missing")
    return os.path.abspath(path)


class Workspace:
    """Commands are shell text.

    Naming in/NAME, appended/NAME or redis.sock is enough to have it provided.
    """

    def __init__(self, scratch: Path, cache: Path, recipes: dict[str, str]) -> None:
        self.scratch = scratch
        self.cache = cache
        self.recipes = recipes
        self.redis: subprocess.Popen[bytes] | None = None
        (scratch / "in").symlink_to(cache)

    def close(self) -> None:
        if self.redis:
            self.redis.terminate()
            self.redis.wait()

    def clear(self) -> None:
        """Removes what commands have left, so that no row depends on those before it."""
        for path in self.scratch.iterdir():
            if path.name in ("in", "appended", "redis.sock"):
                continue
            if path.is_dir():
                shutil.rmtree(path)
            else:
                path.unlink()

    def provide(self, command: str) -> None:
        for word in re.findall(r"[\w-]+", command):
            if word in PEERS:
                locate(word)
        for name in re.findall(r"\bin/([\w.-]+)", command):
            self.make_input(name, self.recipes[name])
        for name in re.findall(r"\bappended/([\w.-]+)", command):
            self.make_appended(name)
        if "import polars" in command and not importlib.util.find_spec("polars"):
            raise Missing("Polars is missing")
        if "redis.sock" in command and not self.redis:
            self.start_redis()

    def run(self, arguments: list[str]) -> str:
        return subprocess.check_output(
            arguments, cwd=self.scratch, stdin=subprocess.DEVNULL, text=True
        )

    def shell(self, command: str) -> str:
        self.provide(command)
        return self.run(["bash", "-e", "-o", "pipefail", "-c", command])

    def remembered(self, command: str) -> str:
        """The output of a command that depends on the inputs alone."""
        name = "exact-" + hashlib.sha256(command.encode()).hexdigest()[:16]
        self.make_input(name, f"({command}) >$new")
        return (self.cache / name).read_text()

    def make_input(self, name: str, recipe: str) -> None:
        if not (self.cache / name).exists():
            self.provide(recipe)
            print(f"  (making {name})", file=sys.stderr)
            self.shell(f"new=new-input; rm -rf $new; {recipe}")
            (self.scratch / "new-input").rename(self.cache / name)

    def make_appended(self, name: str) -> None:
        """A copy that was written as a log is. It is never kept, because it would be cached like
        any other file once it had been read from disk."""
        if not (self.scratch / "appended" / name).exists():
            copy = f"dd if=in/{name} of=$folder/{name} ibs=2M obs=300 conv=fsync status=none"
            self.shell(f"folder=appended; mkdir -p $folder; {copy}")

    def measure(self, command: str, output: str) -> tuple[float, float]:
        """Seconds and peak MiB. A shell would blur short runs, so only `!COMMAND` gets one."""
        program, *rest = ["sh", "-c", command[1:]] if command[0] == "!" else shlex.split(command)
        seconds, kib = self.run(["measure", output, locate(program), *rest]).split()
        return float(seconds), int(kib) / 1024

    def start_redis(self) -> None:
        options = ["--port", "0", "--unixsocket", "redis.sock", "--save", ""]
        self.redis = subprocess.Popen(
            [locate("redis-server"), *options], cwd=self.scratch, stdout=subprocess.DEVNULL
        )
        while not (self.scratch / "redis.sock").exists():
            if self.redis.poll() is not None:
                raise subprocess.CalledProcessError(self.redis.returncode, "redis-server")
            time.sleep(0.01)

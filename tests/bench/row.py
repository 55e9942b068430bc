"""What a row of the benchmark is, and the pieces that rows share."""

from dataclasses import dataclass, field

# These take elements, or KEY<TAB>ELEMENT lines, and print what pfcli estimates.
COUNT_EXACTLY = "python3 -c 'import sys; print(len(set(sys.stdin.buffer)))'"
COUNT_BY_KEY = r"""sort -u | cut -f 1 | uniq -c | awk '{ print $2 "\t" $1 }'"""


@dataclass(frozen=True)
class Contender:
    """A command to time. A peer may carry a target for pfcli, stated either way round."""

    label: str
    command: str
    before: str = ""  # runs before each timing
    self_timed: bool = False  # its last line of output is its time in microseconds
    time_at_most: float | None = None
    speedup_at_least: float | None = None


@dataclass(frozen=True)
class Row:
    name: str
    ours: Contender
    exact: str  # prints the true counts
    peers: list[Contender] = field(default_factory=list)
    result: str = "cat stdout"  # prints our counts, after a run
    mib_under: float | None = None
    seconds_under: float | None = None
    kernel: str = ""  # by default, the best that the processor has


def pfcli(arguments: str) -> Contender:
    return Contender("pfcli", f"pfcli {arguments}")


def adding(
    name: str, command: str, exact: str, peers: list[Contender], mib_under: float | None = 16
) -> Row:
    """A row whose command stores a new out.hyll each time."""
    ours = Contender("pfcli", command, before="rm -f out.hyll")
    return Row(name, ours, exact, peers, "pfcli count out.hyll", mib_under)

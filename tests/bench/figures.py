"""Measured figures with their targets, and the table that lists them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    row: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None

    def target(self) -> str:
        if self.at_most:
            return f"<= {self.at_most:g}"
        return f">= {self.at_least:g}" if self.at_least else ""

    def is_missed(self) -> bool:
        return self.value > self.at_most if self.at_most else self.value < (self.at_least or 0)

    def describe(self) -> str:
        verdict = f" ({self.target()}: {'MISSED' if self.is_missed() else 'met'})"
        return f"{self.value:.2f} {self.unit}{verdict if self.target() else ''}"


def table(figures: list[Figure]) -> str:
    """Indented as the README's tables are."""
    cells = [("row", "figure", "unit", "target")] + [
        (f.row, f"{f.value:.2f}", f.unit, f.target() + (" missed" if f.is_missed() else ""))
        for f in figures
    ]
    rows, values, units = (max(len(line[column]) for line in cells) for column in range(3))
    return "\n".join(
        f"    {row:<{rows}}  {value:>{values}}  {unit:<{units}}  {target}".rstrip()
        for row, value, unit, target in cells
    )

"""A measured figure, and the line that shows it beside its spread and its target."""

import statistics
from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    """One value a round. Their median is what is quoted and held against the target."""

    label: str
    values: list[float]
    unit: str = ""
    at_most: float | None = None
    at_least: float | None = None

    def line(self) -> str:
        median = statistics.median(self.values)
        quoted = f"{median:.2f} {self.unit}"
        spread = f"{min(self.values):.2f} to {max(self.values):.2f}"
        return f"  {self.label:<54}{quoted:>13}  {spread:<18}{self._verdict(median)}".rstrip()

    def _verdict(self, median: float) -> str:
        if self.at_most is not None:
            return f"at most {self.at_most:g}: {'met' if median <= self.at_most else 'MISSED'}"
        if self.at_least is not None:
            return f"at least {self.at_least:g}: {'met' if median >= self.at_least else 'MISSED'}"
        return ""


def ratios(values: Iterable[float], references: Iterable[float]) -> list[float]:
    """Divides each value by the reference from the same round."""
    return [value / reference for value, reference in zip(values, references, strict=True)]


def differences(values: Iterable[float], references: Iterable[float]) -> list[float]:
    """Subtracts from each value the reference from the same round."""
    return [value - reference for value, reference in zip(values, references, strict=True)]

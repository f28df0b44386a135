"""Limits on a monthly bill and on its rise."""

import math
from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    INCREASE = auto()  # a share of the bill before
    MONTHLY = auto()  # dollars


class Limit(NamedTuple):
    kind: Kind
    most: float
    found: float  # infinite where the bill rises from nothing

    @property
    def is_exceeded(self) -> bool:
        """A bill that meets the limit, but for rounding in its last digits, is within it."""
        return self.found > self.most and not math.isclose(self.found, self.most, abs_tol=1e-12)


def increase(before: float, after: float) -> float:
    if before:
        return after / before - 1
    return math.inf if after else 0


def limits(before: float | None, after: float, max_increase: float | None, max_monthly: float | None) -> list[Limit]:
    found = []
    if max_increase is not None and before is not None:
        found.append(Limit(Kind.INCREASE, max_increase, increase(before, after)))
    if max_monthly is not None:
        found.append(Limit(Kind.MONTHLY, max_monthly, after))
    return found

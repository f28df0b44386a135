"""A number that is not known exactly, such as `20k..80k`: eight times in ten it lies inside."""

import math
import re
from typing import NamedTuple

_SEPARATOR = re.compile(r"\s*(?:\.{2,3}|…|–|—|\bto\b|(?<=[^e\s])\s*-)\s*")
_BARE_NUMBER = re.compile(r"[\d.]+")
NINTH_DECILE = 1.2815515655446004  # of the standard normal


class Range(NamedTuple):
    """Lognormal on either side of its middle. A share is lognormal on its odds."""

    low: float
    middle: float
    high: float
    is_share: bool = False

    @classmethod
    def between(cls, low: float, high: float, is_share: bool) -> "Range":
        if low > high:
            raise ValueError("must have its lower end first")
        if low <= 0 or (is_share and high >= 1):
            raise ValueError("must lie above 0% and below 100%" if is_share else "must start above 0")
        middle = _unscaled((_scaled(low, is_share) + _scaled(high, is_share)) / 2, is_share)
        return cls(low, min(high, max(low, float(f"{middle:.6g}"))), high, is_share)

    def at(self, deviations: float) -> float:
        """The value this many standard deviations from the middle."""
        middle, end = (
            _scaled(value, self.is_share) for value in (self.middle, self.high if deviations > 0 else self.low)
        )
        return _unscaled(middle + (end - middle) * abs(deviations) / NINTH_DECILE, self.is_share)


def range_ends(text: str) -> tuple[str, str] | None:
    """Its two ends as they were typed, or None if the text is no range."""
    ends = _SEPARATOR.split(text[:1000])
    return (ends[0], ends[1]) if len(ends) == 2 and all(ends) else None


def could_share_a_unit(low: str, high: str) -> bool:
    """As in 20-80k, which could start at twenty or at twenty thousand."""
    number = _BARE_NUMBER.match(high)
    has_unit = number and re.match(r"\s*(?!s|e[+-]?\d)[a-z%]", high[number.end() :])
    return bool(number and has_unit and _BARE_NUMBER.fullmatch(low) and 0 < float(low) < float(number[0]))


def _scaled(value: float, is_share: bool) -> float:
    return math.log(value / (1 - value) if is_share else value)


def _unscaled(value: float, is_share: bool) -> float:
    size = math.exp(min(value, 700))
    return size / (1 + size) if is_share else size

"""When calls happen, and the gaps between the calls of one task."""

import math
from typing import NamedTuple

from ..scenario.scenario import Scenario
from ..scenario.units import HOUR


class Lifetime(NamedTuple):
    seconds: float
    renews: bool = True
    linger: float = 0
    stray_rate: float = 0  # matters only without renewal, where a stray miss restarts the clock


class Cold(NamedTuple):
    """The chance that a task's first call, and each later call, finds no live entry."""

    first: float
    later: float
    restarts: float  # times per task that an idle stretch outlasts the entry; calls that race share one


class Traffic(NamedTuple):
    calls: int
    tasks_per_day: float
    window: float
    prefixes: float  # infinite for an entry that only its own task can read
    call_gap: float
    pause_share: float
    pause_median: float
    pause_spread: float
    burst_every: float
    burst_length: float
    fan_out: int
    rotates_every: tuple[float, ...] = ()  # periods at which the text itself changes, as a date does

    @classmethod
    def of(cls, scenario: Scenario, calls: int) -> "Traffic":
        return cls(
            calls,
            scenario.tasks_per_day,
            scenario.active_hours * HOUR,
            scenario.prefixes,
            scenario.call_gap if calls > 1 else 0,
            scenario.pause_share if calls > 1 else 0,
            scenario.pause_median,
            scenario.pause_spread,
            scenario.burst_every,
            min(scenario.burst_length, scenario.burst_every),
            scenario.fan_out,
        )

    @property
    def groups_per_day(self) -> float:
        return self.tasks_per_day / self.fan_out

    @property
    def starts_per_second(self) -> float:
        """On one prefix, inside the daily window. A fan-out counts once."""
        return self.groups_per_day / self.prefixes / self.window

    def gap_outlasts(self, seconds: float) -> float:
        """P(G ≥ seconds) for the gap G between two calls of a task."""
        step = float(self.call_gap >= seconds)
        if not self.pause_share:
            return step
        return (1 - self.pause_share) * step + self.pause_share * _upper_tail(self._z(seconds))

    def gap_covered(self, seconds: float) -> float:
        """E[min(G, seconds)]."""
        step = min(self.call_gap, seconds)
        if not self.pause_share:
            return step
        z, sigma = self._z(seconds), self.pause_spread
        pause = self.pause_median * math.exp(sigma**2 / 2) * _upper_tail(sigma - z) + seconds * _upper_tail(z)
        return (1 - self.pause_share) * step + self.pause_share * pause

    def cover(self, seconds: float) -> float:
        """How long one task keeps an entry with this lifetime warm."""
        return seconds + (self.calls - 1) * self.gap_covered(seconds)

    def _z(self, seconds: float) -> float:
        if not self.pause_spread:
            return -math.inf if self.pause_median >= seconds else math.inf
        return math.log(seconds / self.pause_median) / self.pause_spread


def _upper_tail(z: float) -> float:
    return math.erfc(z / math.sqrt(2)) / 2

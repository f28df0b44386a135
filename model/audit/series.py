"""A log in bins, for its charts."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..scenario.units import DAY, HOUR
from .billing import Priced
from .log import Role
from .reuse import Reuse

STEPS = {
    60: "minute",
    300: "5 minutes",
    1200: "20 minutes",
    HOUR: "hour",
    6 * HOUR: "6 hours",
    DAY: "day",
    7 * DAY: "week",
    30 * DAY: "30 days",
    365 * DAY: "year",
}
GAP_EDGES = (0.5, 1, 2, 5, 10, 20, 40, 80, 150, 300, 600, 1100, 1800, HOUR, 2 * HOUR, 5 * HOUR, 12 * HOUR, DAY, 2 * DAY)
_MOST_SLOTS = 60


class Slot(NamedTuple):
    start: float
    dollars: list[float]  # for reads, writes, fresh input and output
    billed: float
    uncached: float
    read_share: float


class Timeline(NamedTuple):
    step: float
    slots: list[Slot]


class GapBin(NamedTuple):
    low: float
    high: float
    hits: int
    misses: int


class Gaps(NamedTuple):
    bins: list[GapBin]
    lifetimes: list[float]


def timeline_of(priced: Priced) -> Timeline | None:
    """None if the log has fewer than two times."""
    priced = priced.take(~np.isnan(priced.columns.time))
    calls = priced.columns
    if not len(priced.rows) or calls.time[0] == calls.time[-1]:
        return None
    shortest = DAY if (calls.role == Role.BUCKET).any() else 0
    length = calls.time[-1] - calls.time[0]
    step = next((step for step in STEPS if step >= shortest and length / step < _MOST_SLOTS), max(STEPS))
    number = calls.time // step
    firsts = np.flatnonzero(np.diff(number, prepend=np.nan) != 0)
    dollars = np.array([np.add.reduceat(column, firsts) for column in priced.rates.dollars(priced.usage)]).T
    uncached, read, prompt = (np.add.reduceat(column, firsts) for column in (priced.uncached, calls.read, calls.prompt))
    columns = (number[firsts] * step, dollars, dollars.sum(axis=1), uncached, read / np.maximum(1, prompt))
    return Timeline(step, [Slot(*row) for row in zip(*(column.tolist() for column in columns), strict=True)])


def gaps_of(reuse: Reuse) -> Gaps | None:
    """Of the calls that had something to read."""
    known = ~np.isnan(reuse.own.gap) & (reuse.own.tokens > 0) & reuse.caches
    if not known.any():
        return None
    gaps, missed = np.clip(reuse.own.gap[known], GAP_EDGES[0], GAP_EDGES[-1]), reuse.missed[known] > 0
    hits, misses = (np.histogram(gaps[chosen], GAP_EDGES)[0].tolist() for chosen in (~missed, missed))
    bins = [GapBin(low, high, *counts) for (low, high), *counts in zip(pairwise(GAP_EDGES), hits, misses, strict=True)]
    return Gaps(bins, np.unique(reuse.lineage.lifetime[known]).tolist())

"""Cold chances where no formula holds: fixed expiry, rotating text, pauses in bursts, tasks that outlast the day.

One prefix's calls are laid out over enough days to fill a fixed budget, and the idle stretches are counted.
Gaps come from a fixed table of evenly spaced quantiles, so a scenario always gives the same answer.
"""

import math
from functools import cache, lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..scenario.units import DAY
from .bursts import TICK, Floats, Schedule
from .traffic import Cold, Lifetime, Traffic

_MOST_CALLS, _MOST_GROUPS, _FEWEST_GROUPS, _MOST_SIBLINGS = 2**16, 2**13, 8, 32
_RAREST = 1e-3  # groups a day; rarer ones no longer meet, and would only stretch the clock past its precision
_BLOCK, _PAUSE_QUANTILES = 512, 2048


class _Timeline(NamedTuple):
    """One entry for each instant at which calls are sent. Calls that race share an instant."""

    time: Floats
    idle: Floats
    first_share: Floats  # of all first calls
    later_share: Floats  # of all later calls
    per_task: float  # what one instant counts for


def cold_on_timeline(traffic: Traffic, lifetime: Lifetime) -> Cold:
    line = _timeline(traffic)
    if lifetime.renews:
        cold = np.flatnonzero(line.idle >= lifetime.seconds - TICK)
    else:
        cold = np.array(_rewrites(line, lifetime), dtype=np.intp)
    first, later = float(line.first_share[cold].sum()), float(line.later_share[cold].sum())
    return Cold(min(first, 1), min(later, 1), len(cold) * line.per_task)


def _rewrites(line: _Timeline, lifetime: Lifetime) -> list[int]:
    """With a fixed expiry, a cold start is the first unprotected call after the previous write ran out."""
    count = len(line.time)

    def first_from(flags: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.minimum.accumulate(np.append(np.where(flags, np.arange(count), count), count)[::-1])[::-1]

    next_exposed = first_from(line.idle >= lifetime.linger - TICK)
    ran_out = np.searchsorted(line.time, line.time + lifetime.seconds - TICK)
    next_cold = np.minimum(next_exposed[ran_out], first_from(np.isinf(line.idle))[1:])
    next_stray = first_from(np.resize(_quantiles()[::-1], count) < lifetime.stray_rate)[1:]
    cold, expiry, stray = [], next_exposed.item(0), count
    while (written := min(expiry, stray)) < count:
        if written == expiry:
            cold.append(written)
        expiry, stray = next_cold.item(written), next_stray.item(written)
    return cold


@lru_cache(maxsize=8)
def _timeline(traffic: Traffic) -> _Timeline:
    calls = traffic.calls
    room = max(1, _MOST_CALLS // (calls * _FEWEST_GROUPS))
    siblings = min(traffic.fan_out, _MOST_SIBLINGS, room) if traffic.pause_share else 1  # else they move as one
    budget = min(_MOST_GROUPS, max(_FEWEST_GROUPS, _MOST_CALLS // (calls * siblings)))
    wanted = traffic.groups_per_day / traffic.prefixes
    daily = min(max(wanted, _RAREST), budget)  # past the budget, more tasks add no cold starts
    days = math.floor(budget / daily)
    groups = round(days * daily)
    thinning = max(1, wanted / daily)

    time = _starts(traffic, groups, days)[:, None] + _offsets(traffic, groups * siblings).reshape(groups, -1)
    time = time.ravel() % (days * DAY)  # the last day runs into the first
    order = np.argsort(time, kind="stable")
    time, group = time[order], order // (siblings * calls)
    is_first = order % calls == 0
    races = (np.diff(time) == 0) & (group[1:] == group[:-1])
    if not traffic.call_gap:  # a task's own next call still waits for the one before
        races &= is_first[1:] & is_first[:-1]
    leaders = np.flatnonzero(np.append(True, ~races))
    firsts = np.add.reduceat(is_first.astype(np.float64), leaders)
    laters = np.diff(leaders, append=len(time)) - firsts
    time = time[leaders]
    previous = np.append(time[-1] - days * DAY, time[:-1])
    idle = time - previous
    for period in traffic.rotates_every:
        idle[(time + TICK) // period != (previous + TICK) // period] = np.inf
    tasks = groups * siblings * thinning
    later_calls = tasks * max(1, calls - 1) * (traffic.fan_out / siblings if traffic.pause_share else 1)
    return _Timeline(time, idle, firsts / tasks, laters / later_calls, 1 / (groups * thinning * traffic.fan_out))


def _starts(traffic: Traffic, groups: int, days: int) -> Floats:
    waits = -np.log1p(-_quantiles()[-groups:])
    if not traffic.burst_every:
        day, time = np.divmod(np.cumsum(waits) / waits.sum() * days * traffic.window, traffic.window)
        starts: Floats = day * DAY + time
        return starts
    schedule = Schedule(traffic)
    share = groups / (days * schedule.groups)  # of scheduled groups that use this prefix
    skips = np.ceil(waits / -math.log1p(-share)) if share < 1 else np.ones(groups)
    return schedule.start(np.cumsum(skips) - 1)


def _offsets(traffic: Traffic, tasks: int) -> Floats:
    """Seconds from the start of each task to each of its calls."""
    gaps = np.full((tasks, traffic.calls), traffic.call_gap)
    gaps[:, 0] = 0
    if traffic.pause_share:
        draws = np.resize(_quantiles(), (tasks, traffic.calls - 1))
        pauses = draws < traffic.pause_share
        z = _normal_quantiles()[(draws[pauses] / traffic.pause_share * _PAUSE_QUANTILES).astype(np.intp)]
        gaps[:, 1:][pauses] = traffic.pause_median * np.exp(traffic.pause_spread * z)
    return np.cumsum(gaps, axis=1)


@cache
def _quantiles() -> Floats:
    """Each block covers (0, 1) evenly, in an order scrambled by the SplitMix64 hash."""
    key = np.arange(1, _MOST_CALLS + _MOST_GROUPS + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for shift, multiplier in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
        key = (key ^ (key >> np.uint64(shift))) * np.uint64(multiplier)
    ranks = np.argsort(key.reshape(-1, _BLOCK), axis=1)
    within_rank = (np.arange(1, len(ranks) + 1) * (math.sqrt(5) - 1) / 2 % 1)[:, None]
    quantiles: Floats = ((ranks + within_rank) / _BLOCK).ravel()
    return quantiles


@cache
def _normal_quantiles() -> Floats:
    return np.array([NormalDist().inv_cdf((rank + 0.5) / _PAUSE_QUANTILES) for rank in range(_PAUSE_QUANTILES)])

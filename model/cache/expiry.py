"""Cold chances of an entry with a fixed expiry: one copy's calls on a timeline, followed from write to write."""

import math
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..scenario.units import DAY
from .samples import TICK, Floats, Indexes, Mask, even_draws
from .tenants import ONE_TENANT, strata
from .timeline import group_budget, lay_out
from .traffic import Cold, Lifetime, Traffic

_RAREST = 2**-10  # groups a day; rarer ones no longer meet, and would only stretch the clock past its precision
_COARSER = 4  # for each of several sizes of tenant, whose errors partly cancel
_FEWEST_WRITES = 400  # an entry may outlast the timeline many times over
_NEVER = 2**60


class _Sequence(NamedTuple):
    """A timeline's instants in the order of time."""

    span: float
    time: Floats
    idle: Floats  # before it; infinite where the text has rotated
    racers: Floats
    first_share: Floats
    later_share: Floats
    per_task: float


def cold_by_expiry(traffic: Traffic, lifetime: Lifetime) -> Cold:
    copies = _copies_by_size(traffic)
    coarseness = _COARSER if len(copies) > 1 else 1
    return Cold.mixed([(share, _cold(copy, lifetime, coarseness)) for share, copy in copies])


def _copies_by_size(traffic: Traffic) -> list[tuple[float, Traffic]]:
    """Uneven tenants are shared out between powers of two, whose answers serve every volume."""
    tenants, one = strata(traffic.tenants), traffic._replace(tenants=ONE_TENANT)
    if len(tenants) == 1 or not traffic.starts_per_second:
        return [(1, one._replace(copies=max(1, one.copies / tenants[0].pace)))]
    scale = 1 if traffic.burst_every else traffic.groups_per_day
    rarest = _RAREST * scale / traffic.groups_per_day
    shares: defaultdict[float, float] = defaultdict(float)
    for share, pace in tenants:
        power, fraction = divmod(math.log2(max(rarest, scale * pace / traffic.copies)), 1)
        for step, weight in _cubic_weights(fraction).items():
            shares[2 ** (power + step)] += share * weight
    if traffic.burst_every:
        return [(share, one._replace(copies=max(1, 1 / size))) for size, share in shares.items()]
    return [(share, one._replace(tasks_per_day=size * one.fan_out, copies=1)) for size, share in shares.items()]


def _cubic_weights(x: float) -> dict[int, float]:
    """Lagrange's, for a point between 0 and 1. A straight line would overstate cold chances, which halve at each step."""
    return {
        -1: -x * (x - 1) * (x - 2) / 6,
        0: (x + 1) * (x - 1) * (x - 2) / 2,
        1: -(x + 1) * x * (x - 2) / 2,
        2: (x + 1) * x * (x - 1) / 6,
    }


@lru_cache(maxsize=4096)
def _cold(traffic: Traffic, lifetime: Lifetime, coarseness: int) -> Cold:
    wanted = traffic.groups_per_day / traffic.copies
    daily = min(max(wanted, _RAREST), group_budget(traffic, coarseness))
    line = _sequence(traffic, daily, coarseness)
    cold, laps = _rewrites(line, lifetime)
    laps *= max(1, wanted / daily)  # past the budget, more tasks add no cold starts
    first, later = float(line.first_share[cold].sum()), float(line.later_share[cold].sum())
    return Cold(first / laps, later / laps, len(cold) * line.per_task / laps)


@lru_cache(maxsize=32)
def _sequence(traffic: Traffic, daily: float, coarseness: int) -> _Sequence:
    days, instants, time, per_task = lay_out(traffic, daily, coarseness)
    time %= days * DAY
    order = np.argsort(time, kind="stable")
    time = time[order]
    previous = np.append(time[-1] - days * DAY, time[:-1])
    idle = time - previous
    for period in traffic.rotates_every:
        idle[(time + TICK) // period != (previous + TICK) // period] = np.inf
    return _Sequence(
        days * DAY,
        time,
        idle,
        instants.racers[order],
        instants.first_share[order],
        instants.later_share[order],
        per_task,
    )


def _rewrites(line: _Sequence, lifetime: Lifetime) -> tuple[Indexes, float]:
    """The cold starts, and how many times round the timeline they took."""
    count = len(line.time)

    def next_flagged(flags: Mask, positions: Indexes) -> Indexes:
        flagged = np.flatnonzero(flags)
        if not len(flagged):
            return np.full(count, _NEVER)
        laps, places = np.divmod(positions, count)
        flagged_before: Indexes = np.cumsum(flags) - flags
        found: Indexes = laps * count + np.append(flagged, flagged[0] + count)[flagged_before[places]]
        return found

    laps, runs_out = np.divmod(line.time + lifetime.seconds - TICK, line.span)
    expired = laps.astype(np.intp) * count + np.searchsorted(line.time, runs_out)
    following = np.arange(1, count + 1)
    next_cold = np.minimum(
        next_flagged(line.idle >= lifetime.linger - TICK, expired), next_flagged(np.isinf(line.idle), following)
    )
    next_write = next_cold
    if lifetime.stray_rate:
        strays = even_draws(count, "stray") > (1 - lifetime.stray_rate) ** line.racers
        next_write = np.minimum(next_cold, next_flagged(strays, following))
    if next_cold.min() == _NEVER:
        return following[:0], 1
    cold, passed, writes, place = [], 0, 0, next_write.item(count - 1) % count
    while passed < count or writes < _FEWEST_WRITES:
        written = next_write.item(place)
        if written == next_cold.item(place):
            cold.append(written % count)
        passed, writes, place = passed + written - place, writes + 1, written % count
    return np.array(cold, np.intp), passed / count

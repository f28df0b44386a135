"""Cold chances where the clock matters: fixed expiry, text that rotates, and bursts whose calls scatter.

One copy's calls are laid out over enough days to fill a fixed budget, and the idle stretches are counted.
"""

import math
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..scenario.units import DAY
from .bursts import Schedule, whole_days
from .samples import TICK, Floats, Indexes, Mask, Sample, chance_of_a_pause, even_draws, sample_calls, sample_lengths
from .tenants import ONE_TENANT, strata
from .traffic import Cold, Lifetime, Neighbour, Traffic

_MOST_CALLS, _MOST_GROUPS, _FEWEST_GROUPS, _MOST_SIBLINGS = 2**16, 2**13, 32, 256
_RAREST = 1e-3  # groups a day; rarer ones no longer meet, and would only stretch the clock past its precision
_COARSER = 8  # for each of several sizes of tenant, whose errors partly cancel
_FEWEST_WRITES = 400  # of an entry with a fixed expiry, which may outlast the timeline many times over
_NEVER = 2**60
_GAUSS = (0.5 - 12**-0.5, 0.5 + 12**-0.5)  # the mean of a cubic over (0, 1) is its mean at these two points


class _Timeline(NamedTuple):
    """One entry for each instant at which calls are sent. Calls that race share an instant. Its end runs into its start."""

    span: float
    time: Floats
    idle: Floats
    racers: Floats  # how many calls are sent
    first_share: Floats  # of all first calls
    later_share: Floats  # of all later calls
    per_task: float  # what one instant counts for


def cold_on_timeline(traffic: Traffic, lifetime: Lifetime) -> Cold:
    copies = _copies_by_size(traffic)
    coarseness = _COARSER if len(copies) > 1 else 1
    days = [(share * part, day) for share, copy in copies for part, day in _kinds_of_day(copy)]
    return Cold.mixed([(share, _cold(day, lifetime, coarseness)) for share, day in days])


def _copies_by_size(traffic: Traffic) -> list[tuple[float, Traffic]]:
    """Uneven tenants are shared out between powers of two, whose answers serve every volume."""
    tenants, one = strata(traffic.tenants), traffic._replace(tenants=ONE_TENANT)
    if len(tenants) == 1 or not traffic.starts_per_second:
        return [(1, one._replace(copies=max(1, one.copies / tenants[0].pace)))]
    scale = 1 if traffic.burst_every else traffic.groups_per_day
    shares: defaultdict[float, float] = defaultdict(float)
    for share, pace in tenants:
        power, fraction = divmod(math.log2(max(1e-12, scale * pace / traffic.copies)), 1)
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


def left_cold(traffic: Traffic, seconds: float, neighbours: tuple[Neighbour, ...]) -> Cold:
    """The share of a workload's cold calls that these neighbours do not warm."""
    own, left = np.zeros(3), np.zeros(3)
    for share, day in _kinds_of_day(traffic):
        line = _timeline(day, 1)
        cold = line.idle >= seconds - TICK
        weights = share * np.array([line.first_share[cold], line.later_share[cold], np.full(cold.sum(), line.per_task)])
        # Of workloads that start at one instant, each is as likely to go first: `ahead` is the chance that another has.
        chances = [_idle_chances(each, line.time[cold] % DAY) for each in neighbours if each.traffic.groups_per_day]
        idle = sum(math.prod(before + ahead * (after - before) for before, after in chances) for ahead in _GAUSS) / 2
        own += weights.sum(axis=1)
        left += (weights * idle).sum(axis=1)
    return Cold(*np.divide(left, own, out=np.ones(3), where=own > 0).tolist())


def _idle_chances(neighbour: Neighbour, times: Floats) -> tuple[Floats, Floats]:
    """That it has left the entry cold at these times of day: before and after its own calls of that instant."""
    seconds = neighbour.seconds or neighbour.cover
    days = _kinds_of_day(neighbour.traffic._replace(tenants=ONE_TENANT, neighbours=()))
    before, after, total = np.zeros(len(times)), np.zeros(len(times)), 0.0
    for share, day in days:
        line, how_often = _timeline(day, 1), share / day.groups_per_day
        cold = line.idle >= seconds - TICK
        begins, ends = line.time[cold] - line.idle[cold] + seconds, line.time[cold]
        begun = _passed(begins, times + TICK)
        before += how_often * (begun - _passed(ends, times - TICK)) * DAY / line.span
        after += how_often * (begun - _passed(ends, times + TICK)) * DAY / line.span
        total += how_often
    return before / total, after / total


def _passed(moments: Floats, times: Floats) -> Floats:
    """How often each time of day comes after one of the moments, up to a constant."""
    days, rest = np.divmod(moments, DAY)
    more_days, times = np.divmod(times, DAY)
    passed: Floats = np.searchsorted(np.sort(rest), times) + more_days * len(moments) - days.sum()
    return passed


def _kinds_of_day(traffic: Traffic) -> list[tuple[float, Traffic]]:
    return whole_days(traffic) if traffic.burst_every else [(1, traffic)]


@lru_cache(maxsize=4096)
def _cold(traffic: Traffic, lifetime: Lifetime, coarseness: int) -> Cold:
    line = _timeline(traffic, coarseness)
    if lifetime.renews:
        cold, laps = np.flatnonzero(line.idle >= lifetime.seconds - TICK), 1.0
    else:
        cold, laps = _rewrites(line, lifetime)
    first, later = float(line.first_share[cold].sum()), float(line.later_share[cold].sum())
    return Cold(first / laps, later / laps, len(cold) * line.per_task / laps)


def _rewrites(line: _Timeline, lifetime: Lifetime) -> tuple[Indexes, float]:
    """The cold starts of an entry with a fixed expiry, and how many times round the timeline they took."""
    count = len(line.time)

    def next_flagged(flags: Mask, positions: Indexes) -> Indexes:
        flagged = np.flatnonzero(flags)
        if not len(flagged):
            return np.full(count, _NEVER)
        laps, places = np.divmod(positions, count)
        found: Indexes = laps * count + np.append(flagged, flagged[0] + count)[np.searchsorted(flagged, places)]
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


@lru_cache(maxsize=32)
def _timeline(traffic: Traffic, coarseness: int) -> _Timeline:
    task, most_calls = traffic.task, _MOST_CALLS / coarseness
    siblings = 1  # a fan-out of tasks that are all alike moves as one
    if task.pause_share or not task.has_one_length:
        siblings = min(traffic.fan_out, max(2, min(_MOST_SIBLINGS, int(most_calls / task.calls / _FEWEST_GROUPS))))
    fewest = max(2, min(_FEWEST_GROUPS, int(_MOST_CALLS / task.calls)))
    budget = min(_MOST_GROUPS // coarseness, max(fewest, int(most_calls / task.calls / siblings)))
    wanted = traffic.groups_per_day / traffic.copies
    daily = min(max(wanted, _RAREST), budget)  # past the budget, more tasks add no cold starts
    days = math.floor(budget / daily)
    groups, thinning = round(days * daily), max(1, wanted / daily)

    calls, weight = _groups(traffic, groups, siblings)
    all_firsts, all_laters = weight[calls.is_first].sum(), weight[~calls.is_first].sum()
    # Were all of a fan-out's tasks laid out, they would fill one another's gaps: no more would be cold, but other ones.
    weight = np.where(calls.is_scattered, np.minimum(weight, 1), weight)
    time = (_starts(traffic, groups, days)[calls.task // siblings] + calls.offset) % (days * DAY)
    order = np.argsort(time, kind="stable")
    if not task.gap:  # a call that follows its own task's last at once is never cold
        order = order[(calls.is_first | (np.diff(calls.offset, prepend=0) > 0))[order]]
    time, group, is_first, weight = time[order], calls.task[order] // siblings, calls.is_first[order], weight[order]
    races = (np.diff(time) == 0) & (group[1:] == group[:-1])
    leaders = np.flatnonzero(np.append(True, ~races))
    firsts, laters = (np.add.reduceat(weight * chosen, leaders) for chosen in (is_first, ~is_first))
    time = time[leaders]
    previous = np.append(time[-1] - days * DAY, time[:-1])
    idle = time - previous
    for period in traffic.rotates_every:
        idle[(time + TICK) // period != (previous + TICK) // period] = np.inf
    first_share, later_share = firsts / (all_firsts * thinning), laters / max(1e-12, all_laters * thinning)
    per_task = 1 / (groups * thinning * traffic.fan_out)
    return _Timeline(days * DAY, time, idle, firsts + laters, first_share, later_share, per_task)


def _groups(traffic: Traffic, groups: int, siblings: int) -> tuple[Sample, Floats]:
    """The calls of each group's sample tasks, and how many real calls each stands for."""
    task, fan_out = traffic.task, traffic.fan_out
    lengths = sample_lengths(task, groups * siblings)
    if siblings == fan_out or not task.pause_share:
        calls = sample_calls(task, lengths)
        return calls, np.full(len(calls.task), fan_out / siblings)
    # One sample task stands for all that stay in step, and the others for those that pause, however few they are.
    paused = chance_of_a_pause(task, lengths)
    is_pack = np.arange(len(lengths)) % siblings == 0
    stragglers = fan_out * paused / (siblings - 1)
    has_pause = np.where(is_pack, fan_out * (1 - paused) < 0.5, even_draws(len(lengths), "straggler") < stragglers)
    weight = np.where(is_pack, fan_out * (1 - paused), has_pause * np.maximum(1, stragglers))
    calls = sample_calls(task, lengths, has_pause)
    return calls, weight[calls.task]


def _starts(traffic: Traffic, groups: int, days: int) -> Floats:
    waits = -np.log1p(-even_draws(groups, "wait"))
    if not traffic.burst_every:
        day, started = np.divmod(np.cumsum(waits) / waits.sum() * days, 1)
        profile = traffic.day.profile
        starts: Floats = day * DAY + np.interp(started, profile, np.linspace(0, traffic.day.window, len(profile)))
        return starts
    schedule = Schedule(traffic)
    share = groups / (days * schedule.groups)  # of scheduled groups that use this copy
    skips = np.ceil(waits / -math.log1p(-share)) if share < 1 else np.ones(groups)
    return schedule.start(np.cumsum(skips) - 1)

"""Draws every call of a run: when it is sent, by whom, and how long its history is."""

import math
from dataclasses import dataclass, fields, replace

import numpy as np

SECOND = 1_000_000  # times are whole microseconds, so that a gap of exactly one TTL is exact
DAY = 86_400 * SECOND
_LONGEST_PAUSE = 3650 * DAY  # keeps the sum of a task's pauses inside 64 bits

_erfc = np.vectorize(math.erfc, otypes=[float])


@dataclass
class Calls:
    """One entry in each array for each call. A task's calls stand together, in order."""

    time: np.ndarray
    composed: np.ndarray  # when its text was put together; a ping repeats an earlier call's
    group: np.ndarray  # the tasks of a fan-out
    task: np.ndarray
    index: np.ndarray  # its place in the task
    history: np.ndarray
    output: np.ndarray
    after_summary: np.ndarray  # the extra call of a compaction
    stray: np.ndarray  # it misses whatever is cached
    is_ping: np.ndarray

    def __len__(self):
        return len(self.time)

    def take(self, rows):
        return Calls(*(getattr(self, field.name)[rows] for field in fields(self)))

    def followed_by(self, other):
        return Calls(*(np.append(getattr(self, field.name), getattr(other, field.name)) for field in fields(self)))


def ticks(seconds):
    return np.rint(np.multiply(seconds, SECOND)).astype(np.int64)


def places(counts):
    """0, 1, 2, 0, 1 for counts of 3 and 2."""
    return np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)


def groups_of(scenario, days, rng):
    """When each group of tasks starts, and its tenant."""
    window, groups = scenario.active_hours * 3600, scenario.tasks_per_day / scenario.fan_out
    scheduled = _burst_starts(scenario, _rounded(np.full(days, groups), rng), window) if scenario.burst_every else None
    tenants, progress = _tenants(scenario, rng.poisson(groups * days) if scheduled is None else len(scheduled), rng)
    order = np.argsort(progress)
    if scheduled is not None:
        return scheduled, tenants[order]
    day, started = np.divmod(progress[order] * days, 1)
    profile = np.append(0, np.cumsum(_rates(scenario.peak_ratio)))
    moment = np.interp(started * profile[-1], profile, np.linspace(0, window, len(profile)))
    return day.astype(np.int64) * DAY + ticks(moment), tenants[order]


def _burst_starts(scenario, groups_by_day, window):
    bursts = math.ceil(round(window / scenario.burst_every, 9))
    day = np.repeat(np.arange(len(groups_by_day)), groups_by_day)
    burst = places(groups_by_day) * bursts // groups_by_day[day]
    sizes = np.unique(day * bursts + burst, return_counts=True)[1]
    inside = places(sizes) / np.repeat(sizes, sizes) * min(scenario.burst_length, scenario.burst_every)
    return day * DAY + ticks(burst * scenario.burst_every) + ticks(inside)


def _rates(peak_ratio):
    """exp(κ · cos) across the window, with the κ at which it peaks at this multiple of its mean."""
    below_peak = -np.cos((np.arange(1000) + 0.5) / 1000 * 2 * math.pi) - 1
    low, high = 0, peak_ratio**2
    while peak_ratio > 1 and high - low > 1e-6:
        middle = (low + high) / 2
        if 1 / np.exp(middle * below_peak).mean() < peak_ratio:
            low = middle
        else:
            high = middle
    return np.exp(low * below_peak)


def _rounded(numbers, rng):
    """Up or down at random, keeping the mean."""
    return np.floor(numbers + rng.random(len(numbers))).astype(np.int64)


def _tenants(scenario, groups, rng):
    """A tenant for each group, and how far through the run that group starts.

    Each tenant is active for one spell, `tenant_activity` of the run long. The spells begin in turn, by the share
    of tasks that the smaller tenants hold, which keeps the traffic of all of them together as level as it can be.
    """
    if scenario.tenants == 1:
        return np.zeros(groups, np.int64), rng.random(groups)
    scores = np.linspace(-9, 9, 18_001)
    below = _erfc(-scores / math.sqrt(2)) / 2
    sigma = np.interp(scenario.tenant_skew, below, scores) - np.interp(0.1, below, scores)

    def shifted(shares, by):
        return np.interp(np.interp(shares, below, scores) + by, scores, below)

    tenants = np.minimum(shifted(rng.random(groups), sigma) * scenario.tenants, scenario.tenants - 1).astype(np.int64)
    begins = (shifted(tenants / scenario.tenants, -sigma) + shifted((tenants + 1) / scenario.tenants, -sigma)) / 2
    return tenants, (begins + scenario.tenant_activity * rng.random(groups)) % 1


def calls_of(scenario, starts, history_room, miss_rate, rng):
    """`history_room` is the longest history that is not summarised."""
    lengths = _lengths(scenario, len(starts) * scenario.fan_out, rng)
    task, step = np.repeat(np.arange(len(lengths)), lengths), places(lengths)
    group = task // scenario.fan_out
    elapsed = np.cumsum(_gaps(scenario, len(step), rng))
    time = starts[group] + elapsed - elapsed[np.arange(len(step)) - step]

    history, summarises = _histories(scenario, lengths.max(), history_room)
    sent = 1 + summarises[step]  # a step that summarises is followed at once by one more call
    rows, after_summary = np.repeat(np.arange(len(step)), sent), places(sent) == 1
    step = step[rows]
    return Calls(
        time=time[rows],
        composed=time[rows],
        group=group[rows],
        task=task[rows],
        index=places(np.bincount(task[rows])),
        history=np.where(after_summary, scenario.summary_tokens, history[step]),
        output=np.where(summarises[step] & ~after_summary, scenario.summary_tokens, scenario.output_tokens),
        after_summary=after_summary,
        stray=rng.random(len(rows)) < miss_rate,
        is_ping=np.zeros(len(rows), bool),
    )


def _lengths(scenario, tasks, rng):
    mean, deviation = scenario.calls_per_task - 1, scenario.calls_spread * scenario.calls_per_task
    if not (mean and deviation):
        return 1 + _rounded(np.full(tasks, mean), rng)
    # One from each slice of a larger sorted draw, so that a short run cannot miss the rare long tasks.
    pool = np.sort(rng.gamma((mean / deviation) ** 2, deviation**2 / mean, tasks * math.ceil(100_000 / tasks)))
    slices = pool.reshape(tasks, -1)
    return 1 + _rounded(slices[rng.permutation(tasks), rng.integers(slices.shape[1], size=tasks)], rng)


def _gaps(scenario, count, rng):
    gaps = np.full(count, float(scenario.call_gap))
    paused = rng.random(count) < scenario.pause_share
    gaps[paused] = scenario.pause_median * rng.lognormal(0, scenario.pause_spread, paused.sum())
    return ticks(np.minimum(gaps, _LONGEST_PAUSE / SECOND))


def _histories(scenario, steps, room):
    """The history that each step of a task sends, and whether that step summarises it."""
    histories, summarises, history = [], [], 0
    for step in range(steps):
        histories.append(history)
        summarises.append(step > 0 and history > room and history > scenario.summary_tokens)
        if summarises[-1]:
            history = scenario.summary_tokens
        history += scenario.history_tokens
    return np.array(histories), np.array(summarises)


def pings_after(calls, idle, interval, cap, miss_rate, rng):
    """Each call's request again at every `interval` of the `idle` time that follows it."""
    counts = np.minimum(cap, idle // interval)
    repeated = calls.take(np.repeat(np.arange(len(calls)), counts))
    return replace(
        repeated,
        time=repeated.time + (1 + places(counts)) * interval,
        output=np.zeros(len(repeated), np.int64),
        stray=rng.random(len(repeated)) < miss_rate,
        is_ping=np.ones(len(repeated), bool),
    )

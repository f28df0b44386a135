"""The break-even chart's numbers: the bill on each TTL as one input varies."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

from ..cache.plan import make_plan
from ..estimate import Bill, Estimate, estimate_on
from ..scenario.scenario import Scenario
from ..scenario.units import DAY, HOUR
from .sweep import crossing, log_steps
from .switching import on_ttl

Axis = Literal["hit_rate", "calls_per_write", "call_gap", "tasks_per_day", "prefixes"]
_POINTS = 25


class Curve(NamedTuple):
    ttl: str
    dollars: list[float]  # per task
    crossings: list[tuple[float, bool]]  # where it meets the uncached bill, and whether caching pays to the right


class Curves(NamedTuple):
    xs: list[float]
    lines: list[Curve]
    now: float
    varied: str  # the axis, or for a gap the one that matters here: call_gap, burst_every or task_gap


def break_even_curves(current: Estimate, axis: Axis) -> Curves:
    scenario, model = current.plan.scenario, current.plan.model
    by_ttl = {name: on_ttl(scenario, model, name).replace(caching="on", hit_rate=None) for name in model.ttls}
    if axis in ("hit_rate", "calls_per_write"):
        return _over_hits(current, by_ttl, axis == "calls_per_write")
    return _over_traffic(current, by_ttl, axis)


def reuse_rate(current: Estimate) -> float:
    """The hit rate that gives this bill if every hit is a whole one."""
    bill = current.per_task
    if math.isclose(bill.all_writes, bill.all_reads):
        return current.hit_rate
    return min(1, max(0, (bill.all_writes - bill.cached + bill.dollars.pings) / (bill.all_writes - bill.all_reads)))


def _over_hits(current: Estimate, by_ttl: dict[str, Scenario], in_calls: bool) -> Curves:
    def position(hit_rate: float) -> float:
        return 1 / max(1 - hit_rate, 1e-6) if in_calls else hit_rate

    now = position(reuse_rate(current))
    xs = log_steps(1, max(30, now), 2 * _POINTS) if in_calls else [step / 20 for step in range(21)]
    lines = []
    for name, scenario in by_ttl.items():
        result = estimate_on(scenario.replace(hit_rate=1.0, keepalive_pings=0), current.plan.model)
        bill, needed = result.per_task, result.break_even.hit_rate
        dollars = [bill.all_reads + (bill.all_writes - bill.all_reads) * (1 / x if in_calls else 1 - x) for x in xs]
        lines.append(Curve(name, dollars, [(position(needed), True)] if needed and position(needed) <= xs[-1] else []))
    return Curves(xs, lines, now, "calls_per_write" if in_calls else "hit_rate")


def _over_traffic(current: Estimate, by_ttl: dict[str, Scenario], axis: Axis) -> Curves:
    scenario, model = current.plan.scenario, current.plan.model
    varied = _gap_that_matters(scenario) if axis == "call_gap" else axis
    most_tasks = Scenario.fields()["tasks_per_day"].input.high
    open_seconds = scenario.active_hours * HOUR * scenario.prefixes

    def bill(base: Scenario, x: float) -> Bill:
        change: dict[str, float] = {varied: round(x) if varied == "prefixes" else x}
        if varied == "task_gap":
            change = {"tasks_per_day": min(most_tasks, open_seconds / x)}
        elif varied == "burst_every":  # each burst keeps its size
            bursts, before = (math.ceil(scenario.active_hours * HOUR / every) for every in (x, scenario.burst_every))
            change["tasks_per_day"] = min(most_tasks, scenario.tasks_per_day * bursts / before)
        return estimate_on(base.replace(**change), model).per_task

    now = (
        min(1000 * DAY, open_seconds / max(scenario.tasks_per_day, 1e-9))
        if varied == "task_gap"
        else getattr(scenario, varied)
    )
    now = max(now, 0.01)
    # Whole decades keep the points, and so the remembered hit rates, the same while a slider moves.
    low = min(60.0 if varied == "burst_every" else 1.0, 10.0 ** math.floor(math.log10(now)))
    high = max(4 * HOUR, now, *(2 * ttl.lifetime for ttl in model.ttls.values()))
    if axis != "call_gap":
        high = max(1e4, 10.0 ** math.ceil(math.log10(now)))
    xs = {*log_steps(low, high if varied == "task_gap" or axis != "call_gap" else min(high, DAY), _POINTS), now}
    if varied in ("call_gap", "burst_every"):  # the bill steps up where a gap outlasts the entry
        plans = [make_plan(base, model) for base in by_ttl.values()]
        edges = [plan.lifetime if varied == "call_gap" else plan.traffic.cover(plan.lifetime) for plan in plans]
        xs |= {x for edge in edges if low < edge <= max(xs) for x in (edge * 0.9999, edge)}
    points = sorted({round(x) for x in xs} if varied == "prefixes" else xs)
    return Curves(points, [_line(name, partial(bill, base), points) for name, base in by_ttl.items()], now, varied)


def _gap_that_matters(scenario: Scenario) -> str:
    """Between bursts if there are any; else inside a task; else the mean wait for the next task on a prefix."""
    return "burst_every" if scenario.burst_every else "call_gap" if scenario.calls_per_task > 1 else "task_gap"


def _line(ttl: str, bill: Callable[[float], Bill], xs: list[float]) -> Curve:
    bills = [bill(x) for x in xs]
    crossings = []
    for (left, before), (right, after) in pairwise(zip(xs, bills, strict=True)):
        if (before.saving >= 0) != (after.saving >= 0):
            pays_right = after.saving >= 0
            ends = (right, left) if pays_right else (left, right)
            crossings.append((crossing(lambda x: bill(x).saving >= 0, *ends), pays_right))
    return Curve(ttl, [found.cached for found in bills], crossings)

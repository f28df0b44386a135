"""One task up close: its calls one by one, compaction, the fan-out race and the lookback window."""

import math
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from ...bill import Bill
from ...cache.calls import Calls, last_calls, task_calls
from ...cache.hits import Hit, hits_at
from ...cache.tokens import count_tokens, uncached_tokens
from ...cache.traffic import Task
from ...catalog.tariffs import Usage
from ...estimate import estimate_on
from ...result import Estimate
from ...scenario.inputs import InputError
from .compaction import Compaction, OneSummary, best_compaction, one_summary

_MOST_STEPS = 60


class Step(NamedTuple):
    """One call of a task of the mean length. A long task shows evenly spaced ones, each for the run that it ends."""

    first: int
    last: int
    tokens: Usage[float]
    dollars: float  # of this call
    uncached: float
    so_far: float
    uncached_so_far: float
    other_so_far: float | None  # with the history's caching switched the other way

    @property
    def written(self) -> float:
        return sum(self.tokens.write.values())


class Race(NamedTuple):
    """The first calls of one group that finds the cache cold."""

    size: int
    all_at_once: float
    one_first: float
    saving_per_task: float  # at this traffic, where many groups find it warm

    @property
    def loses(self) -> bool:
        return self.all_at_once > self.one_first * (1 + 1e-9)


class Lookback(NamedTuple):
    positions: int  # between this call's breakpoint and the previous one
    limit: int
    cost_per_task: float  # of never finding the previous entry

    @property
    def is_lost(self) -> bool:
        return self.positions >= self.limit  # the breakpoint's own block is the first position searched


class Loop(NamedTuple):
    result: Estimate
    steps: list[Step]
    single_calls: list[Step]  # the first, the second, the middle one and the last
    milestones: dict[str, int]
    compaction: Compaction
    summary: OneSummary | None
    race: Race | None
    lookback: Lookback | None


def review_loop(result: Estimate, history: int | None, blocks: int, tool_calls: int) -> Loop:
    """`history` is the length for which one summary is worked out; unset, the best one."""
    compaction = best_compaction(result)
    if history is None and compaction.best.summaries:
        history = round(compaction.best.plan.prompt.longest_history)
    summary = one_summary(result, history) if history and result.plan.prompt.growth else None
    race = fan_out_race(result) if result.plan.scenario.fan_out > 1 else None
    length = round(result.plan.traffic.task.calls)
    numbers = sorted({1, min(2, length), math.ceil(length / 2), length})
    return Loop(
        result,
        steps(result),
        [_step(result, None, number, number) for number in numbers],
        milestones(result),
        compaction,
        summary,
        race,
        lookback(result, blocks, tool_calls),
    )


def steps(result: Estimate) -> list[Step]:
    """Pings are left out. A call that is answered with a summary shows as the one that follows it."""
    other, length = _with_history_switched(result), round(result.plan.traffic.task.calls)
    size = math.ceil(length / _MOST_STEPS)
    return [_step(result, other, first, min(length, first + size - 1)) for first in range(1, length + 1, size)]


def _step(result: Estimate, other: Estimate | None, first: int, last: int) -> Step:
    plan, task, tier = result.plan, Task(last), result.plan.tariff.above_tokens
    (call,), so_far = last_calls(plan.prompt, task, tier), task_calls(plan.prompt, task, tier)
    return Step(
        first,
        last,
        tokens=count_tokens(call, result.working.hits, plan.strategy),
        dollars=_cost(result, [call]),
        uncached=_uncached(result, [call]),
        so_far=_cost(result, so_far),
        uncached_so_far=_uncached(result, so_far),
        other_so_far=other and _cost(other, task_calls(other.plan.prompt, task, tier)),
    )


def milestones(result: Estimate) -> dict[str, int]:
    """The first call, counted from 1, that reaches the minimum, reaches the long-context tier, and is summarised."""
    plan, prompt = result.plan, result.plan.prompt
    distances = {
        "minimum": plan.minimum - prompt.head,
        "long_context": plan.tariff.above_tokens + 1 - prompt.head - prompt.tail,
        "summary": prompt.longest_history + 1,
    }
    reached = min(prompt.growth * (round(plan.traffic.task.calls) - 1), prompt.longest_history + prompt.growth)
    return {name: math.ceil(tokens / prompt.growth) + 1 for name, tokens in distances.items() if 0 < tokens <= reached}


def fan_out_race(result: Estimate) -> Race:
    plan, size = result.plan, result.plan.scenario.fan_out
    miss, hit = (_cost(result, result.working.calls[:1], hits_at(plan.prompt, chance)) for chance in (0, 1))
    racing, staggered = (estimate_on(plan.scenario.replace(stagger=each), plan.model) for each in (False, True))
    one_first = miss + (size - 1) * hit
    return Race(
        size,
        one_first if plan.ttl.stored else size * miss,
        one_first,
        racing.per_task.cached - staggered.per_task.cached,
    )


def lookback(result: Estimate, blocks: int, tool_calls: int) -> Lookback | None:
    """None where the provider has no such window, or no history is cached."""
    plan, model, working = result.plan, result.plan.model, result.working
    if not model.lookback_blocks or not plan.prompt.moving or plan.ttl.best_effort:
        return None
    positions = max(blocks, 2 * tool_calls)
    if model.lookback_merges_tool_runs and tool_calls:
        positions -= 2 * (tool_calls - 1)  # the run of calls is one position, and so is the run of results
    blind = _cost(result, working.calls, [*working.hits[:-1], Hit(None, None, None)])
    return Lookback(positions, model.lookback_blocks, blind - _cost(result, working.calls))


def _cost(result: Estimate, task: Iterable[Calls], hits: list[Hit] | None = None) -> float:
    plan = result.plan
    usages = (
        (calls, count_tokens(calls, result.working.hits if hits is None else hits, plan.strategy)) for calls in task
    )
    return sum(Bill.of(usage, plan.tariff.at(calls.prompt), plan.strategy.rented_for).total for calls, usage in usages)


def _uncached(result: Estimate, task: Iterable[Calls]) -> float:
    prompt, tariff = result.plan.prompt, result.plan.tariff
    return sum(
        Bill.of(uncached_tokens(calls, prompt), tariff.at(calls.prompt - prompt.padding)).total for calls in task
    )


def _with_history_switched(result: Estimate) -> Estimate | None:
    """None where that is not the user's to choose, or changes nothing."""
    plan, scenario = result.plan, result.plan.scenario
    if plan.prompt.growth and scenario.caching == "on" and plan.model.max_breakpoints and not plan.ttl.adjustable:
        with suppress(InputError):  # the history's marker would be one too many
            return estimate_on(scenario.replace(cache_history=not scenario.cache_history), plan.model)
    return None

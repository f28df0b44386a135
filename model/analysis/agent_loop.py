"""One task up close: its calls one by one, compaction, the fan-out race and the lookback window."""

import math
from typing import NamedTuple

from ..cache.plan import Plan, make_plan
from ..cache.tokens import count, stretch_of, stretch_with_history, task_cuts
from ..catalog.tariffs import Usage
from ..estimate import Estimate, estimate_on, estimate_plan, stretch_cost, uncached_cost

_MOST_STEPS = 50
# Published measurements of prefill time, in seconds per token, differ this much.
PREFILL_SECONDS = (4e-6, 50e-6)


class Step(NamedTuple):
    """One call, or in a long task a run of calls. Tokens are per call; dollars are the task's so far."""

    first: int
    last: int
    tokens: Usage[float]
    uncached: float
    prefix_only: float
    moving: float


def steps(plan: Plan) -> list[Step]:
    """Tokens follow the scenario's own breakpoints. Pings are left out."""
    fixed, moving = (
        make_plan(plan.scenario.replace(caching="on", cache_history=cached), plan.model) for cached in (False, True)
    )
    size = math.ceil(plan.calls / _MOST_STEPS)
    cuts = {*range(0, plan.calls, size)}
    for each in (plan, fixed, moving):
        cuts |= task_cuts(each) - {plan.calls}
    found, uncached, prefix_only, with_history = [], 0.0, 0.0, 0.0
    for start, stop in zip(sorted(cuts), [*sorted(cuts)[1:], plan.calls], strict=True):
        own = stretch_of(plan, start, stop)
        uncached += uncached_cost(plan, own)
        prefix_only += stretch_cost(fixed, stretch_of(fixed, start, stop))
        with_history += stretch_cost(moving, stretch_of(moving, start, stop))
        found.append(Step(start + 1, stop, count(plan, own._replace(calls=1)), uncached, prefix_only, with_history))
    return found


def milestones(plan: Plan) -> dict[str, int]:
    """The first call, counted from 1, that reaches the minimum, the long-context tier and the context window."""
    growth, head = plan.scenario.history_tokens, plan.prompt.head
    distances = {"minimum": plan.minimum - head, "long_context": plan.tariff.above_tokens + 1 - head - plan.prompt.tail}
    found = {
        name: math.ceil(tokens / growth) + 1
        for name, tokens in distances.items()
        if 0 < tokens <= growth * (plan.calls - 1)
    }
    return found | ({"window": plan.calls + 1} if plan.calls < plan.scenario.calls_per_task else {})


class Compaction(NamedTuple):
    history: int
    summarising_call: float
    rewrite: float  # the summary is written once, where the history would have been read
    saving_per_call: float

    @property
    def once(self) -> float:
        return self.summarising_call + self.rewrite

    @property
    def pays_from_call(self) -> int | None:
        return max(1, math.ceil(round(self.once / self.saving_per_call, 9))) if self.saving_per_call > 1e-15 else None


def compaction(plan: Plan, history: int, summary: int) -> Compaction:
    """A later call's cost with the history, against its cost with the summary. The prefix stays cached."""

    def call(carried: int, cached: int, output: int = 0) -> float:
        with_output = plan._replace(scenario=plan.scenario.replace(output_tokens=output))
        return stretch_cost(with_output, stretch_with_history(plan, carried, cached))

    output = plan.scenario.output_tokens
    return Compaction(
        history,
        summarising_call=call(history, history, summary),
        rewrite=call(summary, 0) - call(summary, summary),
        saving_per_call=call(history, history, output) - call(summary, summary, output),
    )


class Race(NamedTuple):
    """The first calls of one group that finds the cache cold."""

    size: int
    all_at_once: float
    one_first: float
    saving_per_task: float  # at this traffic, where many groups find it warm


def fan_out_race(plan: Plan, size: int) -> Race:
    first_call = stretch_of(plan, 0, 1)
    miss, hit = stretch_cost(plan, first_call, hit_rate=0), stretch_cost(plan, first_call, hit_rate=1)
    racing, staggered = (
        estimate_on(plan.scenario.replace(fan_out=size, stagger=each), plan.model) for each in (False, True)
    )
    one_first = miss + (size - 1) * hit
    return Race(
        size,
        one_first if plan.ttl.stored else size * miss,
        one_first,
        racing.per_task.cached - staggered.per_task.cached,
    )


class Lookback(NamedTuple):
    positions: int  # between this call's breakpoint and the previous one
    limit: int
    cost_per_task: float  # of never finding the previous entry

    @property
    def is_lost(self) -> bool:
        return self.positions >= self.limit  # the breakpoint's own block is the first position searched


def lookback(current: Estimate, blocks: int, tool_calls: int) -> Lookback | None:
    """None where the provider has no such window, or no history is cached."""
    plan, model = current.plan, current.plan.model
    if not model.lookback_blocks or not plan.moving or plan.ttl.best_effort:
        return None
    positions = max(blocks, 2 * tool_calls)
    if model.lookback_merges_tool_runs and tool_calls:
        positions -= 2 * (tool_calls - 1)  # the run of calls is one position, and so is the run of results
    blind = estimate_plan(plan._replace(moving=plan.moving._replace(later=0)))
    return Lookback(positions, model.lookback_blocks, blind.per_task.cached - current.per_task.cached)

"""The one place where tokens are counted: what a call reads, writes and sends fresh."""

import math
from itertools import pairwise
from typing import NamedTuple

from ..catalog.tariffs import Usage
from .plan import Plan


class Slice(NamedTuple):
    """Tokens between two breakpoints. They are read with this chance, and written otherwise."""

    tokens: float
    ttl: str
    chance: float | None  # None where no earlier call can have cached them


class Stretch(NamedTuple):
    """Consecutive calls of a task that follow the same rules, described by their mean."""

    calls: int
    prompt: float
    slices: list[Slice]

    @property
    def cached(self) -> float:
        return sum(part.tokens for part in self.slices)


def count(plan: Plan, stretch: Stretch, hit_rate: float | None = None) -> Usage[float]:
    """Expected tokens for the stretch's calls together. A `hit_rate` replaces the plan's chances."""
    calls = stretch.calls
    read, fresh = 0.0, stretch.prompt
    write: dict[str, float] = {}
    for tokens, ttl, planned in stretch.slices:
        chance = 0 if planned is None else planned if hit_rate is None else hit_rate
        read += tokens if plan.ttl.stored else tokens * chance  # a call reads the object just created for it
        write[ttl] = write.get(ttl, 0) + calls * tokens * (1 - chance)
        fresh -= tokens
    return Usage(calls * read, write, calls * max(0, fresh), calls * plan.scenario.output_tokens)


def stretches(plan: Plan) -> list[Stretch]:
    """The task in a few pieces, so that the work does not grow with its length."""
    return [stretch_of(plan, start, stop) for start, stop in pairwise(sorted(task_cuts(plan)))]


def task_cuts(plan: Plan) -> set[int]:
    """The task's two ends, and each call at which a rule starts or stops applying."""
    head, growth, model = plan.prompt.head, plan.scenario.history_tokens, plan.model
    cuts = {0, 1, plan.calls}
    if plan.scenario.keepalive_pings:  # most pings follow the last call, and read its whole length
        cuts.add(plan.calls - 1)
    if growth:
        first_prompt = head + plan.prompt.tail
        distances = [plan.tariff.above_tokens + 1 - first_prompt]
        spans = [level.tokens for level in plan.levels]
        if model.fresh_tail_tokens:
            distances += [span + model.fresh_tail_tokens - first_prompt for span in [0, *spans]]
        for span in (plan.minimum, model.max_cached_tokens or math.inf):
            distances += [span - head, span - head + growth]  # reached by this call, then by the one before
        cuts.update(math.ceil(tokens / growth) for tokens in distances if 0 < tokens < growth * (plan.calls - 1) + 1)
    return cuts


def stretch_of(plan: Plan, start: int, stop: int) -> Stretch:
    """Calls `start` to `stop` - 1, counted from 0."""
    growth = plan.scenario.history_tokens
    return stretch_with_history(plan, start * growth, (start - 1) * growth if start else None, stop - start)


def stretch_with_history(plan: Plan, history: int, previous_history: int | None, calls: int = 1) -> Stretch:
    """From a call that carries `history` tokens, after one that carried `previous_history` (None for no call)."""
    head, growth = plan.prompt.head, plan.scenario.history_tokens
    prompt = head + history + plan.prompt.tail + growth * (calls - 1) / 2
    readable = prompt - plan.model.fresh_tail_tokens
    slices, cached = [], 0.0
    for tokens, ttl, first, later in plan.levels:
        span = min(_mean_span(plan, tokens, 0, 1), readable)
        if span > cached:
            slices.append(Slice(span - cached, ttl, first if previous_history is None else later))
            cached = span
    if plan.moving:
        _, ttl, _, later = plan.moving
        if previous_history is not None:
            span = min(_mean_span(plan, head + previous_history, growth, calls), readable)
            if span > cached:
                slices.append(Slice(span - cached, ttl, later))
                cached = span
        span = _mean_span(plan, head + history, growth, calls)
        if span > cached:
            slices.append(Slice(span - cached, ttl, None))
    return Stretch(calls, prompt, slices)


def _mean_span(plan: Plan, tokens: int, growth: int, calls: int) -> float:
    """The mean length that is cached, of a span that starts at `tokens` and grows with each call."""
    step, cap = plan.model.step_tokens, plan.model.max_cached_tokens
    if tokens < plan.minimum:
        return 0
    if cap and tokens >= cap:
        return cap
    if step == 1:
        return tokens + growth * (calls - 1) / 2
    return step * _floor_sum(calls, step, growth, tokens) / calls


def _floor_sum(terms: int, divisor: int, slope: int, start: int) -> int:
    """The sum of (start + slope * i) // divisor for i below `terms`, by Euclid's algorithm."""
    total = 0
    while terms:
        total += terms * (terms - 1) // 2 * (slope // divisor) + terms * (start // divisor)
        slope, start = slope % divisor, start % divisor
        terms, start = divmod(slope * terms + start, divisor)
        divisor, slope = slope, divisor
    return total

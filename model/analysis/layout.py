"""A layout of blocks, priced by the calculator's own arithmetic."""

from itertools import pairwise
from typing import NamedTuple

from ..cache.plan import PER_CALL, PER_TASK, Breakpoint, Plan, Prompt, caches_history, make_plan
from ..cache.tokens import Stretch, count, stretch_of, stretches
from ..catalog.schema import Model, Ttl
from ..estimate import Estimate, estimate_on, estimate_plan, usage_cost
from ..scenario.blocks import AT_SCENARIO_TTL, Block, Layout
from ..scenario.inputs import InputError
from ..scenario.scenario import MOST_PREFIXES, MOST_TOKENS, Scenario
from .break_even import reuse_rate
from .switching import on_ttl, without

# A layout places its own breakpoints and derives each one's hit rate, so these play no part in it.
UNUSED_INPUTS = ("hit_rate", "caching", "padding_tokens", "keepalive_pings")


class PricedLayout(NamedTuple):
    blocks: Layout  # as the provider renders them
    result: Estimate

    @property
    def cost(self) -> float:
        return self.result.per_task.cached


class Share(NamedTuple):
    """One block's mean tokens in a call, and its dollars in a task."""

    block: Block | None  # None for the history
    read: float
    written: float
    fresh: float
    dollars: float


def layout_of(scenario: Scenario) -> Layout:
    """The calculator's prompt, as blocks."""
    prefix = Block(name="Prefix", tokens=scenario.prefix_tokens, breakpoint=AT_SCENARIO_TTL)
    if scenario.prefixes > 1:
        prefix = prefix.replace(varies="values", values=scenario.prefixes)
    return (
        prefix,
        *[Block(name="Volatile", tokens=scenario.volatile_tokens, varies="call")] * bool(scenario.volatile_tokens),
    )


def price_layout(blocks: Layout, scenario: Scenario, model: Model) -> PricedLayout:
    blocks = tuple(sorted(blocks, key=lambda block: not block.tools))
    scenario = without(scenario, *UNUSED_INPUTS)
    own = model.ttl(scenario.ttl)
    limit = breakpoint_limit(scenario, model)
    if limit is None:  # the provider finds the longest match by itself
        blocks = tuple(block.replace(breakpoint=None) if block.breakpoint else block for block in blocks)
    ttls = [block.breakpoint and _ttl_of(block.breakpoint, own, model) for block in blocks]
    marked = [ttl for ttl in ttls if ttl]
    _check_breakpoints(marked, limit, model)
    if marked and not model.mixed_ttls:
        scenario, own = on_ttl(scenario, model, marked[0].name), marked[0]

    head = head_of(blocks)
    ends = variation(head, own)
    points = [end._replace(ttl=ttl or own) for end, ttl in zip(ends, ttls, strict=False) if ttl or limit is None]
    last = ends[-1] if ends else Breakpoint(0, own, 1)
    moving = None
    if caches_history(scenario, own):
        ttl = min([model.ttl(scenario.history_ttl or own.name), *marked], key=lambda each: each.lifetime)
        moving = last._replace(ttl=ttl, prefixes=last.prefixes and PER_TASK)
    tail = sum(block.tokens for block in blocks[len(head) :])
    return PricedLayout(
        blocks, estimate_plan(make_plan(scenario, model, Prompt(last.tokens, tail, tuple(points), moving)))
    )


def head_of(blocks: Layout) -> Layout:
    """The blocks ahead of the history. Behind it stands the closing run of unmarked, per-call blocks."""
    end = len(blocks)
    while end and blocks[end - 1].varies == "call" and not (blocks[end - 1].breakpoint or blocks[end - 1].tools):
        end -= 1
    return blocks[:end]


def variation(blocks: Layout, ttl: Ttl) -> list[Breakpoint]:
    """What a breakpoint after each block would see. Variation multiplies down the prompt."""
    found, tokens, prefixes, periods = [], 0, 1.0, set[float]()
    for block in blocks:
        tokens += block.tokens
        if block.varies == "call":
            prefixes = PER_CALL
        elif block.varies == "period":
            periods.add(block.every)
        elif block.varies != "never" and prefixes != PER_CALL:
            prefixes *= block.values if block.varies == "values" else PER_TASK
        found.append(Breakpoint(tokens, ttl, prefixes, tuple(sorted(periods))))
    return found


def breakpoint_limit(scenario: Scenario, model: Model) -> int | None:
    """None where the provider takes no breakpoints. The moving one on the history uses up one."""
    ttl = model.ttl(scenario.ttl)
    if ttl.stored:
        return 1
    if ttl.best_effort or not model.max_breakpoints:
        return None
    return model.max_breakpoints - caches_history(scenario, ttl)


def within_limit(blocks: Layout, scenario: Scenario, model: Model) -> Layout:
    """Without its earliest breakpoints, where the scenario leaves room for fewer than it has."""
    marked = [index for index, block in enumerate(blocks) if block.breakpoint]
    surplus = marked[: -(breakpoint_limit(scenario, model) or len(blocks))]
    return tuple(block.replace(breakpoint=None) if index in surplus else block for index, block in enumerate(blocks))


def _ttl_of(name: str, own: Ttl, model: Model) -> Ttl:
    return own if name.lower() == AT_SCENARIO_TTL else model.ttl(name, "breakpoint")


def _check_breakpoints(marked: list[Ttl], limit: int | None, model: Model) -> None:
    if limit is not None and len(marked) > limit:
        history = ", beside the one that moves with the history" if 1 < limit < (model.max_breakpoints or 0) else ""
        raise InputError(
            "breakpoint", f"{model.name} takes at most {limit} here{history}; this layout has {len(marked)}."
        )
    for earlier, later in pairwise(marked):
        if later is not earlier and not model.mixed_ttls:
            raise InputError("breakpoint", f"{model.name} takes one TTL for the whole prompt.")
        if later.lifetime > earlier.lifetime:
            raise InputError("breakpoint", f"a {later.name} breakpoint must come before a {earlier.name} one.")


def shares(priced: PricedLayout) -> list[Share]:
    """How each block is billed. With the output, the dollars add up to the task's bill."""
    plan, blocks = priced.result.plan, list[Block | None](priced.blocks)
    if plan.scenario.history_tokens and plan.calls > 1:
        blocks.insert(len(head_of(priced.blocks)), None)
    totals = [[0.0] * 4 for _ in blocks]
    for stretch in stretches(plan):
        start, rates = 0.0, plan.tariff.at(stretch.prompt)
        for total, block in zip(totals, blocks, strict=True):
            size = block.tokens if block else stretch.prompt - plan.prompt.head - plan.prompt.tail
            usage = count(plan, _between(stretch, start, start + size))._replace(output=0)
            written = sum(usage.write.values())
            read = usage.read - written * plan.ttl.stored  # a stored cache bills both; the bar shows each token once
            figures = (read, written, usage.fresh, usage_cost(plan, rates, usage))
            total[:] = map(sum, zip(total, figures, strict=True))
            start += size
    calls = plan.calls
    return [
        Share(block, read / calls, written / calls, fresh / calls, dollars)
        for block, (read, written, fresh, dollars) in zip(blocks, totals, strict=True)
    ]


def _between(stretch: Stretch, start: float, stop: float) -> Stretch:
    slices, position = [], 0.0
    for part in stretch.slices:
        slices.append(part._replace(tokens=max(0, min(stop, position + part.tokens) - max(start, position))))
        position += part.tokens
    return Stretch(stretch.calls, stop - start, slices)


def warm_read(plan: Plan) -> float:
    """Tokens that a task's first call reads when every entry that can be warm is."""
    return count(plan, stretch_of(plan, 0, 1), hit_rate=1).read


def for_calculator(priced: PricedLayout) -> Scenario:
    """The one-breakpoint scenario with the nearest bill. It sets the hit rate only if traffic alone is over 1% off."""
    plan, prompt = priced.result.plan, priced.result.plan.prompt
    candidates = []
    for point in prompt.breakpoints or [prompt.moving or Breakpoint(0, plan.ttl, 1)]:
        volatile = min(MOST_TOKENS, prompt.head + prompt.tail - point.tokens)
        prefixes = round(min(point.prefixes or 1, MOST_PREFIXES))
        moving_ttl = prompt.moving.ttl.name if prompt.moving and prompt.moving.ttl is not point.ttl else None
        scenario = on_ttl(plan.scenario, plan.model, point.ttl.name)
        candidates.append(
            scenario.replace(
                prefix_tokens=point.tokens, volatile_tokens=volatile, prefixes=prefixes, history_ttl=moving_ttl
            )
        )

    def distance(scenario: Scenario) -> float:
        return abs(estimate_on(scenario, plan.model).per_task.cached - priced.cost)

    nearest = min(reversed(candidates), key=distance)
    if distance(nearest) <= priced.cost * 0.01:
        return nearest
    deepest = estimate_on(candidates[-1], plan.model)
    matching = reuse_rate(deepest._replace(per_task=deepest.per_task._replace(cached=priced.cost)))
    return min([nearest, candidates[-1].replace(hit_rate=round(matching, 5))], key=distance)

"""The best order and breakpoints for a set of blocks, and the block to blame for the current bill."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise, product
from typing import NamedTuple

from ..catalog.schema import Model
from ..estimate import estimate_on
from ..scenario.blocks import Block, Layout
from ..scenario.inputs import InputError
from ..scenario.scenario import MOST_PREFIXES, Scenario
from .advice import TRIVIAL
from .layout import PricedLayout, breakpoint_limit, head_of, price_layout, variation
from .sweep import crossing
from .switching import on_ttl

_STEADINESS = {"never": 0, "period": 1, "values": 1, "task": 2, "call": 3}
_WORTH_A_STEP = 1e-4


class Review(NamedTuple):
    current: PricedLayout
    best: PricedLayout  # the current one itself, unless another saves enough to matter
    culprit: Block | None
    if_frozen: float  # a task's cost if the culprit never changed


def review_layout(blocks: Layout, scenario: Scenario, model: Model) -> Review:
    current = price_layout(blocks, scenario, model)
    best = _search(current.blocks, scenario, model)
    if best.cost >= current.cost * (1 - TRIVIAL):
        best = current
    frozen = [
        (price_layout(_with(current.blocks, index, block.replace(varies="never")), scenario, model).cost, index)
        for index, block in enumerate(head_of(current.blocks))
        if block.varies != "never" and _is_in_the_way(current.blocks, index)
    ]
    cost, index = min(frozen, default=(current.cost, -1))
    return Review(current, best, current.blocks[index] if frozen else None, cost)


def _is_in_the_way(blocks: Layout, index: int) -> bool:
    """Whether something steadier stands behind this block, or a breakpoint that can never be read."""
    block = blocks[index]
    return block.varies == "call" or any(_rank(later)[1:] < _rank(block)[1:] for later in blocks[index + 1 :])


def _rank(block: Block) -> tuple[bool, int, float]:
    spread = math.log(block.values) / max(1, block.tokens) if block.varies == "values" else 0
    return (
        not block.tools,
        _STEADINESS[block.varies],
        spread or (block.varies == "period") / block.every / max(1, block.tokens),
    )


def _with(blocks: Layout, index: int, block: Block) -> Layout:
    return (*blocks[:index], block, *blocks[index + 1 :])


def _search(blocks: Layout, scenario: Scenario, model: Model) -> PricedLayout:
    """Sorts the steadiest first, then climbs from each TTL by moving one breakpoint or block at a time."""
    bare = tuple(block.replace(breakpoint=None) for block in sorted(blocks, key=_rank))
    own = model.ttl(scenario.ttl)
    takes_breakpoints = breakpoint_limit(scenario, model) is not None
    ttls = [
        name
        for name, ttl in model.ttls.items()
        if takes_breakpoints and ttl.stored == own.stored and not ttl.best_effort
    ]
    seen: dict[Layout, PricedLayout | None] = {}

    def priced(layout: Layout) -> PricedLayout | None:
        if layout not in seen:
            seen[layout] = None
            with suppress(InputError):  # more breakpoints, or other TTLs, than the provider allows
                seen[layout] = price_layout(layout, scenario, model)
        return seen[layout]

    def score(found: PricedLayout) -> float:
        return found.cost * (1 + _WORTH_A_STEP * sum(bool(block.breakpoint) for block in found.blocks))

    def climb(found: PricedLayout, choices: list[str]) -> PricedLayout:
        while True:
            step = min(filter(None, map(priced, _neighbours(found.blocks, choices))), key=score, default=found)
            if score(step) >= score(found) * (1 - 1e-9):
                return found
            found = step

    start = price_layout(bare, scenario, model)
    on_one_ttl = [climb(start, [name]) for name in ttls] or [climb(start, [])]
    return min((climb(found, ttls) for found in on_one_ttl), key=score)


def _neighbours(blocks: Layout, ttls: list[str]) -> Iterator[Layout]:
    # Inside a run of blocks that vary alike, a breakpoint is never better than one at the run's end.
    ends = [
        index
        for index, block in enumerate(blocks)
        if block.varies != "call"
        and (
            index + 1 == len(blocks) or blocks[index + 1].varies not in ("never", *["task"] * (block.varies == "task"))
        )
    ]
    for index, ttl in product(ends, [None, *ttls]):
        changed = _with(blocks, index, blocks[index].replace(breakpoint=ttl))
        yield changed
        if ttl and not blocks[index].breakpoint:
            yield from (
                _with(changed, other, block.replace(breakpoint=None))
                for other, block in enumerate(blocks)
                if block.breakpoint
            )
    for index, (first, second) in enumerate(pairwise(blocks)):
        if first.tools == second.tools and _STEADINESS[first.varies] == _STEADINESS[second.varies] == 1:
            for upper, lower in dict.fromkeys(
                product([first.breakpoint, second.breakpoint], [second.breakpoint, None])
            ):
                yield (
                    *blocks[:index],
                    second.replace(breakpoint=upper),
                    first.replace(breakpoint=lower),
                    *blocks[index + 2 :],
                )


class TenantLimit(NamedTuple):
    block: Block
    prefixes: float  # distinct ones up to this block
    most_that_pay: dict[str, float]  # by TTL; infinite where a task's own calls repay the write


def tenant_limit(priced: PricedLayout) -> TenantLimit | None:
    """For the last block with a set of values: up to how many distinct prefixes a breakpoint there still pays."""
    plan, model = priced.result.plan, priced.result.plan.model
    candidates = zip(priced.blocks, variation(priced.blocks, plan.ttl), strict=True)
    found = [(block, end) for block, end in candidates if block.varies == "values" and 0 < end.prefixes < math.inf]
    if not found or found[-1][1].tokens < plan.minimum:
        return None
    block, end = found[-1]
    alone = plan.scenario.replace(
        prefix_tokens=end.tokens, volatile_tokens=plan.prompt.head + plan.prompt.tail - end.tokens, history_tokens=0
    )

    def most(ttl: str) -> float:
        def pays(prefixes: float) -> bool:
            return estimate_on(on_ttl(alone, model, ttl).replace(prefixes=round(prefixes)), model).per_task.saving >= 0

        return math.inf if pays(MOST_PREFIXES) else crossing(pays, 1, MOST_PREFIXES) if pays(1) else 0

    return TenantLimit(block, end.prefixes, {name: most(name) for name in model.ttls})

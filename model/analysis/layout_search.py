"""The best order and breakpoints for a prompt's blocks."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise, product
from typing import NamedTuple

from ..cache.breakpoints import breakpoint_limit
from ..catalog.schema import Model
from ..estimate import estimate_on
from ..result import Estimate
from ..scenario.blocks import AT_SCENARIO_TTL, Block, Layout
from ..scenario.inputs import InputError
from ..scenario.scenario import Scenario
from .layout import Share, shares, warm_read
from .layout_edits import PricedEdit, best_edit, marker_choices, marker_edits
from .options import TRIVIAL
from .switching import on_ttl

_STEADINESS = {"never": 0, "period": 1, "values": 1, "tenant": 1, "task": 2, "call": 3}
_WORTH_A_STEP = 1e-4


class StuckTools(NamedTuple):
    """Tool definitions that vary. They render first, so no order gets them out of the way."""

    block: Block
    if_fixed: Estimate  # the best layout, if they never changed


class LayoutReview(NamedTuple):
    current: Estimate
    edit: PricedEdit | None  # the single edit that saves most
    best: Estimate  # the current one itself, unless another saves enough to matter
    stuck: StuckTools | None
    current_shares: list[Share]
    best_shares: list[Share]
    warm_read: float


def review_layout(scenario: Scenario, model: Model) -> LayoutReview:
    current = estimate_on(scenario, model)
    edit = best_edit(current)
    best = edit.result if edit else current
    if (searched := _search(scenario, model)).per_task.cached < best.per_task.cached * (1 - TRIVIAL):
        best = searched
    return LayoutReview(current, edit, best, _stuck_tools(best), shares(current), shares(best), warm_read(current))


def _stuck_tools(best: Estimate) -> StuckTools | None:
    scenario, model = best.plan.scenario, best.plan.model
    varying = [block for block in scenario.prompt if block.tools and block.varies != "never"]
    if not varying:
        return None
    fixed = _search(
        scenario.with_blocks(each.replace(varies="never") if each.tools else each for each in scenario.prompt), model
    )
    return StuckTools(varying[0], fixed) if fixed.per_task.cached < best.per_task.cached * (1 - TRIVIAL) else None


def _search(scenario: Scenario, model: Model) -> Estimate:
    """Sorts the steadiest first, then climbs on each TTL by moving one breakpoint or block at a time."""
    in_order = sorted(scenario.prompt, key=lambda block: _rank(block, scenario))
    if breakpoint_limit(scenario, model) is None:
        return _climb(estimate_on(scenario.with_blocks(in_order), model), [])
    bare = scenario.replace(caching="on").with_blocks(block.replace(breakpoint=None) for block in in_order)
    own = model.ttl(scenario.ttl)
    # The scenario's own TTL goes first, so that it wins a tie.
    ttls = dict.fromkeys([own.name, *(name for name, ttl in model.ttls.items() if not (ttl.adjustable or own.stored))])
    on_one_ttl = [_climb(estimate_on(on_ttl(bare, model, name), model), [AT_SCENARIO_TTL]) for name in ttls]
    return min((_climb(found, marker_choices(found)) for found in on_one_ttl), key=_score)


def _climb(found: Estimate, choices: list[str]) -> Estimate:
    scenario, model = found.plan.scenario, found.plan.model
    while True:
        blocks, steps = found.plan.scenario.prompt, [found]
        for layout in dict.fromkeys(
            (*(edit.blocks for edit in marker_edits(blocks, choices) if choices), *_swaps(blocks))
        ):
            with suppress(InputError):  # more breakpoints, or other TTLs, than the provider allows
                steps.append(estimate_on(scenario.with_blocks(layout), model))
        if _score(step := min(steps, key=_score)) >= _score(found) * (1 - 1e-9):
            return found
        found = step


def _score(found: Estimate) -> float:
    return found.per_task.cached * (1 + _WORTH_A_STEP * sum(bool(block.breakpoint) for block in found.plan.blocks))


def _rank(block: Block, scenario: Scenario) -> tuple[bool, int, float]:
    """Of two blocks that vary between tasks, the one with less variation for each of its tokens goes first."""
    variation = {"values": math.log(block.values), "tenant": math.log(scenario.tenants), "period": 1 / block.every}
    return not block.tools, _STEADINESS[block.varies], variation.get(block.varies, 0) / max(1, block.tokens)


def _swaps(blocks: Layout) -> Iterator[Layout]:
    for index, (first, second) in enumerate(pairwise(blocks)):
        if first.tools == second.tools and _STEADINESS[first.varies] == _STEADINESS[second.varies] == 1:
            for upper, lower in product([first.breakpoint, second.breakpoint], [second.breakpoint, None]):
                yield (
                    *blocks[:index],
                    second.replace(breakpoint=upper),
                    first.replace(breakpoint=lower),
                    *blocks[index + 2 :],
                )

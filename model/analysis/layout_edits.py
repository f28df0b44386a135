"""Single edits to a prompt's layout, and the one that saves most by itself."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from typing import Literal, NamedTuple

from ..cache.breakpoints import breakpoint_limit
from ..estimate import estimate_on
from ..result import Estimate
from ..scenario.blocks import AT_SCENARIO_TTL, Block, Layout, as_rendered
from ..scenario.inputs import InputError
from .options import TRIVIAL


class Edit(NamedTuple):
    kind: Literal["move up", "move down", "add breakpoint", "remove breakpoint", "move breakpoint", "change TTL"]
    block: Block  # as it is after the edit
    other: Block | None  # the last block that it passes, or the one that loses the breakpoint
    blocks: Layout


class PricedEdit(NamedTuple):
    edit: Edit
    result: Estimate


def best_edit(current: Estimate) -> PricedEdit | None:
    """None if no edit saves enough to matter. Of two that save the same, the one that moves less text wins."""
    plan, priced = current.plan, []
    blocks = as_rendered(plan.scenario.prompt)
    takes_markers = breakpoint_limit(plan.scenario, plan.model) is not None
    for edit in (*_moves(blocks), *(marker_edits(blocks, marker_choices(current)) if takes_markers else ())):
        with suppress(InputError):  # the API would refuse it
            priced.append(PricedEdit(edit, estimate_on(plan.scenario.with_blocks(edit.blocks), plan.model)))
    best = min(
        priced, key=lambda each: (float(f"{each.result.per_task.cached:.9g}"), each.edit.block.tokens), default=None
    )
    return best if best and best.result.per_task.cached < current.per_task.cached * (1 - TRIVIAL) else None


def marker_choices(result: Estimate) -> list[str]:
    model = result.plan.model
    own = model.ttl(result.plan.scenario.ttl)
    return [AT_SCENARIO_TTL, *(name for name, ttl in model.ttls.items() if model.mixed_ttls and ttl is not own)]


def marker_edits(blocks: Layout, choices: list[str]) -> Iterator[Edit]:
    marked = [index for index, block in enumerate(blocks) if block.breakpoint]
    for index in marked:
        unmarked = with_marker(blocks, index, None)
        yield Edit("remove breakpoint", unmarked[index], None, unmarked)
    for index, ttl in product(_useful_ends(blocks), choices):
        changed = with_marker(blocks, index, ttl)
        yield Edit("change TTL" if index in marked else "add breakpoint", changed[index], None, changed)
        for other in () if index in marked else marked:
            yield Edit("move breakpoint", changed[index], blocks[other], with_marker(changed, other, None))


def with_marker(blocks: Layout, index: int, ttl: str | None) -> Layout:
    return (*blocks[:index], blocks[index].replace(breakpoint=ttl), *blocks[index + 1 :])


def _useful_ends(blocks: Layout) -> Iterator[int]:
    """Ahead of text that adds no variation, a breakpoint is never better than one behind that text."""
    for index, block in enumerate(blocks):
        following = blocks[index + 1].varies if index + 1 < len(blocks) else None
        adds_nothing = following == "never" or (following == block.varies and following in ("task", "tenant"))
        if block.varies != "call" and not adds_nothing:
            yield index


def _moves(blocks: Layout) -> Iterator[Edit]:
    """A block takes its own breakpoint along. Tool definitions stay ahead of the rest."""
    for index, block in enumerate(blocks):
        rest = (*blocks[:index], *blocks[index + 1 :])
        for place, passed in enumerate(blocks):
            if passed.tools == block.tools and place != index and (passed.varies, block.varies) != ("never", "never"):
                moved = (*rest[:place], block, *rest[place:])
                yield Edit("move up" if place < index else "move down", block, passed, moved)

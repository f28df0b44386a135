"""A prompt as an ordered list of blocks, each with its own way of varying."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Annotated, Any, Literal

import msgspec

from .inputs import Input, Inputs
from .units import COUNT, DAY, DURATION, TOKENS

MOST_BLOCKS = 24
MOST_TOKENS = 10_000_000
MOST_COPIES = 1_000_000_000
AT_SCENARIO_TTL = "on"


class Block(Inputs, frozen=True, kw_only=True):
    name: Annotated[str, Input("Block", "What this part of the prompt is.")] = "Block"
    tokens: Annotated[int, Input("Tokens", "Its length.", TOKENS, 0, MOST_TOKENS)]
    varies: Annotated[
        Literal["never", "tenant", "values", "period", "task", "call"],
        Input(
            "Changes",
            "Never; with the tenant; between a set of values; every so often; with each task; or with each call.",
        ),
    ] = "never"
    values: Annotated[
        int, Input("Values", "How many equally likely values it has, as flag combinations do.", COUNT, 1, MOST_COPIES)
    ] = 100
    every: Annotated[
        float, Input("Every", "How often it changes, as a date does every 24h.", DURATION, 60, 366 * DAY)
    ] = DAY
    breakpoint: Annotated[
        str | None, Input("Breakpoint", "A breakpoint after this block: its TTL, or “on” for the scenario's.")
    ] = None
    tools: Annotated[
        bool, Input("Tool definitions", "The API renders these first, wherever they stand in the request.")
    ] = False
    estimated: Annotated[
        bool, Input("Estimated", "Its length was estimated from text, and not counted by the provider.")
    ] = False

    def _clean(self, names: Iterable[str]) -> None:
        super()._clean(names)
        if not self.name:
            msgspec.structs.force_setattr(self, "name", self.fields()["name"].default)


Layout = tuple[Block, ...]


@lru_cache(maxsize=256)
def usual_blocks(prefix: Any, tenant: Any, volatile: Any) -> Layout:
    """What the three short inputs stand for. Each is a number of tokens, or a range as text."""
    blocks = [Block(name="Stable prefix", tokens=prefix, breakpoint=AT_SCENARIO_TTL)]
    if tenant:
        blocks.append(Block(name="Tenant's own text", tokens=tenant, varies="tenant", breakpoint=AT_SCENARIO_TTL))
    if volatile:
        blocks.append(Block(name="Changing text", tokens=volatile, varies="call"))
    return tuple(blocks)


def as_rendered(blocks: Layout) -> Layout:
    """Tool definitions come first."""
    return tuple(sorted(blocks, key=lambda block: not block.tools))


def head_of(blocks: Layout) -> Layout:
    """The blocks ahead of the history. Behind it stands the closing run of unmarked, per-call blocks."""
    end = len(blocks)
    while end and blocks[end - 1].varies == "call" and not (blocks[end - 1].breakpoint or blocks[end - 1].tools):
        end -= 1
    return blocks[:end]


def marked_in(blocks: Layout) -> list[int]:
    return [index for index, block in enumerate(blocks) if block.breakpoint]

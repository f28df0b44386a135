"""A prompt as an ordered list of blocks, each with its own way of varying."""

from typing import Annotated, Literal

from .inputs import Input, Inputs
from .scenario import MOST_PREFIXES, MOST_TOKENS
from .units import COUNT, DAY, DURATION, TOKENS

MOST_BLOCKS = 24
AT_SCENARIO_TTL = "on"


class Block(Inputs, frozen=True, kw_only=True):
    name: Annotated[str, Input("Block", "What this part of the prompt is.")] = "Block"
    tokens: Annotated[int, Input("Tokens", "Its length.", TOKENS, 0, MOST_TOKENS)]
    varies: Annotated[
        Literal["never", "values", "period", "task", "call"],
        Input("Changes", "Never; between a set of values; every so often; with each task; or with each call."),
    ] = "never"
    values: Annotated[
        int, Input("Values", "How many values it has: tenants, users or flag combinations.", COUNT, 1, MOST_PREFIXES)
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


Layout = tuple[Block, ...]

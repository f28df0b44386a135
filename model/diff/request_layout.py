"""A pair of requests as a layout. Blocks are named by where they stand, so no prompt text gets into a link."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any

from ..catalog.schema import Model
from ..scenario.blocks import AT_SCENARIO_TTL, MOST_BLOCKS, Block, Layout
from ..scenario.scenario import MOST_TOKENS
from .divergence import Comparison
from .request import Part
from .text_change import has_clock_time, kind_of_change

_NAMES = {"tools": "Tools", "system": "System prompt", "messages": "Messages"}
_SENTENCE_END = re.compile(r"(?<=\n)|(?<=[.!?] )")

Piece = tuple[float, dict[str, Any]]  # tokens, and the block's other inputs


def layout_from(comparison: Comparison, model: Model) -> Layout:
    """The second request, cut wherever it differs from the first or has a marker."""
    pieces: list[Piece] = []
    for old, new in zip(comparison.first.runs, comparison.second.runs, strict=True):
        tools_changed = [part.text for part in old.parts] != [part.text for part in new.parts]
        same_tools = {part.label for part in old.parts} == {part.label for part in new.parts}
        for before, part in zip_longest(old.parts[: len(new.parts)], new.parts):
            if part.section == "setting":
                continue
            for tokens, facts in _pieces(before, part, tools_changed, same_tools):
                if pieces and pieces[-1][1] == facts:
                    tokens += pieces.pop()[0]
                pieces.append((tokens, facts))
            if part.marker is not None:
                ttl = model.find_ttl(part.marker or None)
                pieces[-1] = pieces[-1][0], pieces[-1][1] | {"breakpoint": ttl.name if ttl else AT_SCENARIO_TTL}
    if pieces and comparison.marked_by_provider:
        pieces[-1] = pieces[-1][0], {"breakpoint": AT_SCENARIO_TTL} | pieces[-1][1]
    if len(pieces) > MOST_BLOCKS:
        rest = pieces[MOST_BLOCKS - 1 :]
        pieces[MOST_BLOCKS - 1 :] = [
            (sum(tokens for tokens, _ in rest), rest[-1][1] | {"name": "The rest", "varies": "call"})
        ]
    return tuple(
        Block(tokens=min(MOST_TOKENS, max(1, round(tokens * comparison.scale))), **facts) for tokens, facts in pieces
    )


def _pieces(before: Part | None, part: Part, tools_changed: bool, same_tools: bool) -> Iterator[Piece]:
    name = _NAMES[part.section]
    if part.section == "tools":
        varies = "never" if not tools_changed else "call" if same_tools else "values"
        yield part.tokens, {"name": name, "tools": True, "varies": varies}
    elif before is None:
        yield part.tokens, {"name": f"Added to {name.lower()}", "varies": "call"}
    elif before.text == part.text:
        yield part.tokens, {"name": name}
    elif not part.text:
        yield 0, {"name": f"Changed text in {name.lower()}", "varies": "call"}
    else:
        for old, new in _sentence_pairs(before.text, part.text):
            tokens = part.tokens * len(new) / len(part.text)
            kind = kind_of_change(old, new) if old != new else None
            varies = "period" if kind == "timestamp" and not has_clock_time(new) else "call"
            changed = {"name": f"{(kind or 'changed text').capitalize()} in {name.lower()}", "varies": varies}
            yield tokens, {"name": name} if old == new else changed


def _sentence_pairs(first: str, second: str) -> list[tuple[str, str]]:
    old, new = _SENTENCE_END.split(first), _SENTENCE_END.split(second)
    if len(old) != len(new):  # keep the shared start and end, and take all between as one change
        most = min(len(old), len(new))
        start = next((index for index in range(most) if old[index] != new[index]), most)
        end = next((index for index in range(most - start) if old[-1 - index] != new[-1 - index]), most - start)
        old, new = (
            ["".join(run) for run in (text[:start], text[start : len(text) - end], text[len(text) - end :])]
            for text in (old, new)
        )
    return [pair for pair in zip(old, new, strict=True) if any(pair)]

"""Version 1 kept blocks beside the short prompt, and priced them only on the layout page."""

from collections.abc import Mapping
from typing import Any

from ...model import Scenario
from ...model.analysis.switching import without
from ...model.scenario.blocks import Layout
from .keys import split_numbered

# The layout page left these out. They described the short prompt, and stay with it.
_OF_THE_SHORT_PROMPT = ("hit_rate", "caching", "padding_tokens", "keepalive_pings")


def has_two_prompts(version: str, flat: Mapping[str, Any]) -> bool:
    return version == "1" and "prefix_tokens" in flat and bool(split_numbered(dict(flat), "block")[1])


def on_blocks(scenario: Scenario, blocks: Layout) -> Scenario:
    scenario = without(scenario, *_OF_THE_SHORT_PROMPT).with_blocks(blocks)
    # That page copied `prefixes` into a block's values. Multiplying the two would count the same copies twice.
    is_copied = any(block.varies == "values" and block.values == scenario.prefixes for block in blocks)
    return without(scenario, "prefixes") if is_copied else scenario

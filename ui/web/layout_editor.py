"""The editable list of blocks."""

from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from ...model import InputError, Model
from ...model.scenario.blocks import AT_SCENARIO_TTL, MOST_BLOCKS, Block, Layout
from . import show, state

_VARIES = {
    "never": "Never",
    "tenant": "Per tenant",
    "values": "One of N values",
    "period": "Every so often",
    "task": "Per task",
    "call": "Per call",
}
_NO_BREAKPOINT = "none"
_FIELDS = Block.fields()


class _Grid(NamedTuple):
    number: int
    began_with: Layout
    gives: Layout | None


def draw(blocks: Layout, model: Model) -> None:
    # A grid keeps edits as changes to the rows it began with, and a new grid loses the keyboard's place.
    # So it stays for as long as the layout is the one that its own edits made.
    layout = state.current().scenario.prompt
    grid: _Grid = st.session_state.get("grid", _Grid(0, blocks, None))
    if grid.gives != layout or f"blocks_{grid.number}" not in st.session_state:
        grid = _Grid(grid.number + 1, blocks, layout)
    grid = st.session_state["grid"] = grid if layout else grid._replace(began_with=blocks)
    key, rows = f"blocks_{grid.number}", [_row(number, block) for number, block in enumerate(grid.began_with, 1)]
    ttls = dict.fromkeys([_NO_BREAKPOINT, AT_SCENARIO_TTL, *model.ttls, *(row["breakpoint"] for row in rows)])
    config = st.column_config
    named: dict[str, Any] = {
        name: {"label": field.input.label, "help": field.input.help} for name, field in _FIELDS.items()
    }
    columns: dict[str, Any] = {
        "order": config.NumberColumn("Order", help="Type another number to move the block there.", width="small"),
        "name": config.TextColumn(**named["name"], default="New block"),
        "tokens": config.TextColumn(**named["tokens"], default="100", width="small"),
        "varies": config.SelectboxColumn(
            **named["varies"], options=list(_VARIES.values()), default="Never", required=True
        ),
        "extent": config.TextColumn("N, or how often", help=f"{named['values']['help']} Or: {named['every']['help']}"),
        "breakpoint": config.SelectboxColumn(
            **named["breakpoint"], options=list(ttls), default=_NO_BREAKPOINT, required=True
        ),
        "tools": config.CheckboxColumn(**named["tools"], default=False),
    }
    frame = pd.DataFrame(rows, columns=list(columns))
    st.data_editor(
        frame,
        column_config=columns,
        hide_index=True,
        num_rows="dynamic",
        key=key,
        on_change=_accept,
        args=(key, rows),
        alt="The prompt's blocks, top first",
    )
    if refusal := state.refused().get(key):
        show.refusal(refusal[1])


def _row(number: int, block: Block) -> dict[str, Any]:
    extent = {"values": _FIELDS["values"].show(block.values), "period": _FIELDS["every"].show(block.every)}
    return {
        "order": float(number),
        "name": block.name,
        "tokens": f"{block.tokens:,}",
        "varies": _VARIES[block.varies],
        "extent": extent.get(block.varies, ""),
        "breakpoint": block.breakpoint or _NO_BREAKPOINT,
        "tools": block.tools,
    }


def _accept(key: str, rows: list[dict[str, Any]]) -> None:
    state.touch()
    try:
        edits = st.session_state[key]
        state.use(state.current().scenario.with_blocks(edited(rows, edits)))
        # Moving a block, or changing how it varies, alters other cells too, which only a new grid can show.
        changes = [*edits["edited_rows"].values(), *edits["added_rows"]]
        if not any(row.get("order") is not None for row in changes) and not any(
            "varies" in row for row in edits["edited_rows"].values()
        ):
            st.session_state["grid"] = st.session_state["grid"]._replace(gives=state.current().scenario.prompt)
        state.refused().pop(key, None)
    except InputError as error:
        state.refused()[key] = None, str(error)


def edited(rows: list[dict[str, Any]], edits: dict[str, Any]) -> Layout:
    placed = []
    for index, row in enumerate([*rows, *edits["added_rows"]]):
        if index < len(rows) and index in edits["deleted_rows"]:
            continue
        changes = edits["edited_rows"].get(index, {})
        row = row | ({"extent": ""} if "varies" in changes else {}) | changes
        order = index + 1 if row.get("order") is None else row["order"]
        placed.append(((order, order - index - 1), _block(row)))  # a moved block passes the one whose place it takes
    if not 0 < len(placed) <= MOST_BLOCKS:
        raise InputError("layout", f"needs from 1 to {MOST_BLOCKS} blocks.")
    return tuple(block for _, block in sorted(placed, key=lambda item: item[0]))


def _block(row: dict[str, Any]) -> Block:
    varies = next((name for name, words in _VARIES.items() if words == row.get("varies")), "never")
    inputs = {
        "name": row.get("name") or "Block",
        "tokens": row.get("tokens") or 0,
        "varies": varies,
        "tools": bool(row.get("tools")),
    }
    if row.get("extent") and varies in ("values", "period"):
        inputs["values" if varies == "values" else "every"] = row["extent"]
    return Block(**inputs, breakpoint=None if row.get("breakpoint") == _NO_BREAKPOINT else row.get("breakpoint"))  # type: ignore[arg-type]

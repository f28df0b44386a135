"""Agent loop's own controls, which stand in the slots of its document."""

from functools import partial

import streamlit as st

from ...model import InputError, estimate
from ...model.analysis.loop.compaction import best_compaction
from ...model.analysis.loop.review import Loop
from .. import sources
from ..document import Document
from ..form import Button, Control
from ..workspace import View, Workspace
from . import form, offers, show, state
from .form import Form
from .state import Notice

_OWN_INPUTS = {"one_summary": {"compact_tokens"}, "lookback": {"blocks_per_turn", "tool_calls_per_turn"}}
_PANEL_WIDTH = 380


def asked_about(view: View) -> list[str]:
    """The panels whose inputs are set, which a link should open on."""
    return [slot for slot, names in _OWN_INPUTS.items() if names & view.as_text().keys()]


def slots(workspace: Workspace, loop: Loop, document: Document) -> show.Slots:
    inputs = Form(workspace, state.refused())
    history = f"{loop.summary.history:,}" if loop.summary else ""
    panels: dict[str, list[Control]] = {
        "one_summary": [
            inputs.box("compact_at", "the window"),
            inputs.box("summary_tokens"),
            inputs.box("compact_tokens", history),
        ],
        "lookback": [inputs.box("blocks_per_turn"), inputs.box("tool_calls_per_turn")],
        "race": [inputs.box("fan_out"), inputs.switch("stagger")],
    }
    offer = partial(offers.draw, document, "agent-loop")
    buttons = {
        "compact": partial(offer, [] if loop.compaction.best is loop.result else [Button("Apply", "compact")]),
        "example": partial(offer, [Button("Load the coding agent example", "example", "open:coding-agent")]),
    }
    return buttons | {name: partial(_draw_inputs, controls, name) for name, controls in panels.items()}


def _draw_inputs(controls: list[Control], key: str) -> None:
    with st.container(width=_PANEL_WIDTH):
        form.draw(controls, key)


def compact() -> None:
    """For the inputs as they are now, which may be a keystroke later than the button."""
    try:
        current = estimate(state.current().scenario, sources.catalog())
    except InputError:
        return  # the page says why
    if (best := best_compaction(current).best) is not current:
        state.refused().pop("compact_at", None)
        state.update(Notice("Applied.", offers_undo=True), scenario=best.plan.scenario)

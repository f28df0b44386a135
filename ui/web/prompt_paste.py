"""A text, tool definitions or a request body in place of token counts. The text never enters the link."""

from functools import partial

import streamlit as st

from ...model import InputError
from ...model.diff.comparison import model_of
from ...model.diff.prompt_cost import PricedPrompt, price_prompt
from ...readers.requests import read_prompt
from .. import sources
from ..views import prompt_text
from . import show, state, text_or_file
from .reported_size import ReportedSize

_NAME = "Your prompt"
_OPEN = "prompt_paste_open"


def draw() -> None:
    """The dialog, while it is open."""
    if st.session_state.get(_OPEN):
        _dialog()


def open_dialog() -> None:
    st.session_state[_OPEN] = True


def _close() -> None:
    st.session_state[_OPEN] = False


@st.dialog("Start from your prompt", width="large", on_dismiss=_close)
def _dialog() -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        hint = "A system prompt, tool definitions as JSON, or a whole request body."
        data = text_or_file.draw(_NAME, hint, "Only its token counts are kept in your scenario and its link.", 300)
    with right:
        if not data.strip():
            show.note(
                "Paste it, and its blocks become the scenario's prompt. Your traffic and tenants stay as they are."
            )
            st.button("Count it")  # leaving the box sends its text
            return
        try:
            _draw_answer(data)
        except InputError as error:
            show.alert(
                f"{_NAME} {error.problem}" if error.field == _NAME else f"This prompt cannot be priced: {error.problem}"
            )


def _draw_answer(data: bytes) -> None:
    catalog, scenario = sources.catalog(), state.current().scenario
    request, size = read_prompt(_NAME, data), ReportedSize("prompt", data)
    model = None
    if request.model.value and not model_of(request, catalog):
        own = catalog[scenario.model]
        model = own if st.checkbox(f"Price it on {own.name}", key=f"prompt model {hash(data)}") else None
    prefix = f"prompt {hash(data)} changes "
    changing = {
        int(key.removeprefix(prefix)): bool(st.session_state[key])
        for key in map(str, st.session_state)
        if key.startswith(prefix)
    }
    priced = price_prompt(
        _NAME, request, scenario, catalog, model=model, reported_tokens=size.tokens, changing=changing
    )

    def suspect(index: int) -> None:
        cost = priced.suspects[index]
        left, right = st.columns([1, 4], vertical_alignment="center")
        left.checkbox("It changes", cost.suspect.is_likely, key=f"{prefix}{index}", persist_state="session")
        with right:
            show.note(prompt_text.suspect_cost(cost))

    def actions() -> None:
        left, right = st.columns(2, vertical_alignment="bottom")
        with left:
            size.draw(priced.rendered.tokens)
        if right.button("Use this prompt", type="primary", key="use_prompt", width="stretch"):
            _use(priced)

    slots = {f"suspect {index}": partial(suspect, index) for index in range(len(priced.suspects))}
    show.document(prompt_text.document(priced), {**slots, "actions": actions})


def _use(priced: PricedPrompt) -> None:
    said = prompt_text.taken(priced, state.current().scenario)
    state.use(priced.scenario)
    state.session().notice = state.Notice(said, offers_undo=True)
    _close()
    st.rerun()

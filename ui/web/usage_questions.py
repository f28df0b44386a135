"""What the page asks where a log could mean two things that are billed differently."""

import streamlit as st

from ...model.audit.reading import Question, Topic
from ...readers.options import FIELDS
from ..document import Verdict
from ..render import markdown
from ..table import printable
from . import show
from .usage_sources import Sources

_HEADLINES = {
    Topic.COLUMNS: "Say what these columns hold, and the bill follows.",
    Topic.INCLUDES_CACHED: "Does the input count include the cached tokens?",
    Topic.DAY_FIRST: "Do the dates put the day first?",
}
_CHOICES = {
    Topic.INCLUDES_CACHED: {True: "Yes, it includes them", False: "No, they are counted apart"},
    Topic.DAY_FIRST: {True: "Day first: 01/02 is 1 February", False: "Month first: 01/02 is January 2"},
}
_MOST_COLUMNS = 60


def ask(question: Question, given: Sources) -> None:
    show.parts([Verdict(_HEADLINES[question.topic], question.text, is_neutral=True)])
    if question.topic is Topic.COLUMNS:
        _mapper(question, given)
        return
    with st.container(horizontal=True):
        for answer, label in _CHOICES[question.topic].items():
            st.button(label, key=f"usage_answer_{answer}", on_click=given.answer, args=(question, answer))


def _mapper(question: Question, given: Sources) -> None:
    """The columns that need a meaning stand first."""
    mapped = dict(question.mapped)
    columns = list(dict.fromkeys([*question.unknown, *mapped, *question.columns]))[:_MOST_COLUMNS]
    keys = {column: f"usage_column_{place}_{hash((question.columns, column))}" for place, column in enumerate(columns)}

    def answer() -> None:
        chosen = {column: st.session_state[key] for column, key in keys.items()}
        given.answer(
            question,
            tuple((field, column) for column, field in chosen.items() if field and field != mapped.get(column)),
        )

    fields = list(FIELDS)
    with st.form("usage_mapper", width=760):
        for column, key in keys.items():
            name, choice = st.columns([2, 3], vertical_alignment="center")
            with name:
                show.note(printable(column))
            choice.selectbox(
                markdown.plain(column),
                fields,
                fields.index(mapped[column]) if mapped.get(column) in FIELDS else None,
                FIELDS.__getitem__,
                key=key,
                placeholder="Choose what it holds" if column in question.unknown else "Not used",
                label_visibility="collapsed",
            )
        st.form_submit_button("Read it this way", key="usage_map", type="primary", on_click=answer)

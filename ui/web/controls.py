"""Streamlit's own widgets for an input, for a page that has one or two. The sidebar's controls are in form.py."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from ..form import Label
from . import show, state
from .state import FIELDS


def label(name: str) -> str:
    found = Label.of(FIELDS[name])
    return f"{found.text} ({found.unit})" if found.unit else found.text


def _bound(name: str, key: str, shown: Any) -> dict[str, Any]:
    """The arguments that tie a widget to an input."""
    if key not in st.session_state or st.session_state[key] != shown:
        st.session_state[key] = shown
    return {"key": key, "on_change": lambda: state.edit(name, st.session_state[key])}


def box(name: str, placeholder: str = "", *, applies: bool = True) -> None:
    field, refusal = FIELDS[name], state.refused().get(name)
    shown = str(refusal[0]) if refusal else field.show(state.value_of(name))
    key = f"{'box' if field.input.unit else 'text'}_{name}"
    st.text_input(
        label(name),
        help=field.input.help,
        placeholder=placeholder,
        autocomplete="off",
        disabled=not applies,
        **_bound(name, key, shown),
    )
    if refusal:
        show.refusal(refusal[1])


def views(label: str, options: Sequence[str], key: str) -> str:
    """Lighter than tabs, which make the browser search their content after every change."""
    st.session_state.setdefault(key, options[0])
    return str(st.segmented_control(label, options, key=key, required=True, label_visibility="collapsed"))

"""Streamlit's own widgets, where a page has no need of ours. The sidebar's controls are in form.py."""

from collections.abc import Sequence

import streamlit as st


def views(label: str, options: Sequence[str], key: str) -> str:
    """Lighter than tabs, which make the browser search their content after every change."""
    st.session_state.setdefault(key, options[0])
    return str(st.segmented_control(label, options, key=key, required=True, label_visibility="collapsed"))

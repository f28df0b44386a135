"""The pages, and the guard that makes links to them work on a fresh server."""

from pathlib import Path

import streamlit as st

from ..sources import ROOT
from ..workspace import Workspace
from . import state

_PAGES = {
    "calculator": "Calculator",
    "agent_loop": "Agent loop",
    "layout": "Prompt layout",
    "usage": "Usage",
    "models": "Models",
}


def _path(name: str) -> Path:
    return ROOT / "pages" / f"{name}.py"


def choose_page() -> st.Page:
    pages = [st.Page(_path(name), title=title) for name, title in _PAGES.items()]
    return st.navigation(pages, position="top")


def go_to(name: str) -> None:
    """For callbacks: the next run opens this page."""
    st.session_state["next_page"] = name


def run(page: st.Page) -> None:
    if name := st.session_state.pop("next_page", None):
        st.switch_page(_path(name))
    st.session_state["entered"] = True
    page.run()


def open_page() -> Workspace:
    """Every page starts here. Until navigation has run once, Streamlit runs a linked page without app.py."""
    if not st.session_state.pop("entered", False):
        choose_page()
        st.rerun()
    return state.current()

"""The pages, and the guard that makes links to them work on a fresh server."""

import streamlit as st

from ..sources import ROOT
from ..workspace import Workspace
from . import state

_PAGES = {
    "calculator": "Calculator",
    "agent_loop": "Agent loop",
    "models": "Models",
}


def choose_page() -> st.Page:
    pages = [st.Page(ROOT / "pages" / f"{name}.py", title=title) for name, title in _PAGES.items()]
    return st.navigation(pages, position="top")


def run(page: st.Page) -> None:
    st.session_state["entered"] = True
    page.run()


def open_page() -> Workspace:
    """Every page starts here. Until navigation has run once, Streamlit runs a linked page without app.py."""
    if not st.session_state.pop("entered", False):
        choose_page()
        st.rerun()
    return state.current()

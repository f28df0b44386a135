"""The pages, and the guard that makes links to them work on a fresh server."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from ..sources import ROOT
from ..workspace import Workspace
from . import notices, state

_PAGES = {
    "calculator": "Calculator",
    "agent_loop": "Agent loop",
    "layout": "Prompt layout",
    "usage": "Usage",
    "models": "Models",
}


@dataclass
class Needs:
    page: str
    sidebar: DeltaGenerator | None = None
    unused: Collection[str] = ()


def _path(name: str) -> Path:
    return ROOT / "pages" / f"{name}.py"


def choose_page() -> st.Page:
    pages = [st.Page(_path(name), title=title) for name, title in _PAGES.items()]
    return st.navigation(pages, position="top")


def go_to(name: str) -> None:
    """For callbacks: the next run opens this page."""
    st.session_state["next_page"] = name


def run(page: st.Page, needs: Needs) -> None:
    """The page fills in `needs`, even if it then cannot be priced."""
    if name := st.session_state.pop("next_page", None):
        st.switch_page(_path(name))
    st.session_state["needs"] = needs
    page.run()


def open_page(*, has_scenario: bool = True, unused: Collection[str] = ()) -> Workspace:
    """Every page starts here, and says which of the sidebar's controls apply to it: none, or all but `unused`."""
    needs: Needs | None = st.session_state.pop("needs", None)
    if needs is None:  # until navigation has run once, Streamlit runs a linked page without app.py
        choose_page()
        st.rerun()
    needs.unused = unused
    if has_scenario:  # it is filled last, and would push the answer aside if it only opened then
        needs.sidebar = st.sidebar.container()
    with st.container(key="notices"):  # always there, so that what follows keeps its place
        notices.last_change(needs.page)
        if has_scenario:
            notices.other_prompt()
            notices.changed_prices()
    if has_scenario:
        notices.priced_as()
    return state.current()

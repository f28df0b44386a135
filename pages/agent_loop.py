"""One task, call by call."""

import streamlit as st

from cachecost.model import estimate
from cachecost.model.analysis.agent_loop import review_loop
from cachecost.ui import sources
from cachecost.ui.views import agent_loop
from cachecost.ui.web import navigation, show, state

workspace = navigation.open_page()
view, result = workspace.view, estimate(workspace.scenario, sources.catalog())
loop = review_loop(result, view.compact_tokens, view.blocks_per_turn, view.tool_calls_per_turn)


def apply_compaction() -> None:
    if (best := loop.compaction.best) is not result:
        st.button("Apply", type="primary", key="compact", on_click=state.use, args=(best.plan.scenario,))


def offer_example() -> None:
    st.button("Load the coding agent example", on_click=state.use, args=(sources.preset("coding-agent"),))


show.document(agent_loop.document(loop), {"compact": apply_compaction, "example": offer_example})

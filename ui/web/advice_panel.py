"""What to change, below the calculator."""

import streamlit as st

from ...model.analysis.advice import Advice
from ...model.estimate import Period
from ..charts.what_if import levers_chart, strategy_map_chart
from ..views import advice_text
from . import show, state


def draw(advice: Advice, period: Period) -> None:
    result = advice.current.result
    show.table(advice_text.options(advice, period))
    _apply_buttons(advice)
    if fold := show.fold("Cheapest strategy, by traffic and gap"):
        with fold:
            with st.spinner("Ranking the strategies in each cell…"):
                chart = strategy_map_chart(result)
            show.chart(chart, "strategy_map")
            show.note(
                "The outlined cell is the nearest to your scenario. Where options are within 0.5%, the simpler one is shown."
            )
    if fold := show.fold("What moves the bill most"):
        with fold:
            show.chart(levers_chart(result), "levers")


def _apply_buttons(advice: Advice) -> None:
    others = {
        advice_text.sentence_case(advice_text.describe(option)): option.scenario
        for option in advice.options
        if option is not advice.current
    }
    with st.container(horizontal=True):
        if advice.winner is not advice.current:
            st.button(
                "Apply this advice", type="primary", key="apply", on_click=state.use, args=(advice.winner.scenario,)
            )
        if others:
            st.menu_button(
                "Apply a strategy",
                list(others),
                key="apply_other",
                on_click=lambda: state.use(others[st.session_state["apply_other"]]),
            )

"""What to change, below the calculator."""

import streamlit as st

from model import Estimate
from model.advice import Advice, advise_on
from model.cost import Period
from model.what_if import find_flip

from .. import advice_text
from ..charts.what_if import levers_chart, strategy_map_chart
from . import show, state


def draw(result: Estimate, period: Period) -> None:
    advice = advise_on(result.plan.scenario, result.plan.model)
    show.verdict(advice_text.verdict(advice, find_flip(advice), period), "What to change")
    show.table(advice_text.options(advice, period))
    _apply_buttons(advice)
    for _ in show.fold("Cheapest strategy, by traffic and gap"):
        show.chart(strategy_map_chart(result), "strategy_map")
        show.note(
            "The outlined cell is the nearest to your scenario. Where options are within 0.5%, the simpler one is shown."
        )
    for _ in show.fold("What moves the bill most"):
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

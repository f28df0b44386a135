"""What must be said above any page: bad values in a link, and prices that have moved on."""

from datetime import date

import streamlit as st

from ...model import Model
from . import show, state


def bad_values() -> None:
    title, problems = state.problems()
    if problems:
        show.alert(title, problems[:12])


def changed_prices(model: Model) -> None:
    pinned, today = state.current().scenario.priced_on, date.today()
    if model.usd_per_mtok[0].start <= today and model.prices_on(pinned) != model.prices_on(today):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.alert(f"This scenario uses the prices of {pinned}. Today's prices for {model.name} are different.")
            st.button("Use today's prices", on_click=state.edit, args=("priced_on", today))

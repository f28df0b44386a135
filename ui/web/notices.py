"""What must be said above any page: what the last change did, and prices that have moved on."""

from datetime import date

import streamlit as st

from ...model import InputError
from .. import sliders, sources
from ..document import Note
from . import show, state


def last_change() -> None:
    if notice := state.session().notice:
        with st.container(horizontal=True, vertical_alignment="center", key="notice"):
            show.parts([Note(notice.text, notice.is_warning, notice.items)])
            if notice.offers_undo:
                st.button("Undo", key="undo", type="tertiary", on_click=state.undo)


def changed_prices() -> None:
    scenario, today = state.current().scenario, date.today()
    model, pinned = sources.catalog()[scenario.model], scenario.priced_on
    if model.usd_per_mtok[0].start <= today and model.prices_on(pinned) != model.prices_on(today):
        with st.container(horizontal=True, vertical_alignment="center"):
            show.alert(f"This scenario uses the prices of {pinned}. Today's prices for {model.name} are different.")
            st.button("Use today's prices", on_click=state.edit, args=("priced_on", today))


def unpriced(error: InputError) -> None:
    show.verdict(sliders.unpriced(error))
    if state.session().previous:
        st.button("Undo the last change", key="undo_error", on_click=state.undo)

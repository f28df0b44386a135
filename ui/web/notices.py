"""What must be said above any page: what the last change did, and prices that have moved on."""

from datetime import date

import streamlit as st

from ...model import InputError
from .. import sliders, sources
from ..document import Note
from ..figures import counted
from . import show, state


def last_change(page: str) -> None:
    """A warning is about the scenario, and follows it from page to page."""
    session = state.session()
    notice = session.notice
    if notice and (notice.is_warning or notice.page in (None, page)):
        session.notice = notice._replace(page=page)
        with st.container(horizontal=True, vertical_alignment="center", key="notice"):
            show.parts([Note(notice.text, notice.is_warning, notice.items)])
            if notice.offers_undo:
                st.button("Undo", key="undo", type="tertiary", on_click=state.undo)


def other_prompt() -> None:
    workspace = state.current()
    if other := workspace.other_prompt:
        kind = f"one of {counted(len(other.blocks), 'block')}" if other.blocks else "a short one"
        with st.container(horizontal=True, vertical_alignment="center", key="other_prompt"):
            show.note(
                f"This link holds a second prompt: {kind}, {sum(block.tokens for block in other.prompt):,} tokens."
            )
            st.button("Use that one", key="swap_prompts", type="tertiary", on_click=_swap_prompts)
            st.button(
                "Drop it", key="drop_prompt", type="tertiary", on_click=state.update, kwargs={"other_prompt": None}
            )


def _swap_prompts() -> None:
    state.change_subject(state.current().with_other_prompt())


def priced_as() -> None:
    """Shown on a phone only, where the sidebar is closed and the assumptions are a screen or two down."""
    catalog, scenarios = sources.catalog(), [each.scenario for each in state.current().workloads]
    models = dict.fromkeys(model.name for each in scenarios if (model := catalog.get(each.model)))
    days = dict.fromkeys(str(each.priced_on) for each in scenarios)
    with st.container(key="priced_as"):
        show.note(f"{', '.join(models)} · priced on {', '.join(days)}")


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

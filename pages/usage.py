"""Real usage: the bill, the leak, and the sliders that describe it."""

import streamlit as st

from cachecost.model import InputError
from cachecost.model.audit.audit import Audit
from cachecost.model.audit.fit import Fit
from cachecost.ui.document import Verdict
from cachecost.ui.views import audit_text
from cachecost.ui.web import navigation, show, state, usage_input

navigation.open_page()


def use_in_calculator(fit: Fit, found: Audit) -> None:
    state.use(fit.result.plan.scenario, audit_text.fit_note(fit, found))
    navigation.go_to("calculator")


def draw_audit(loaded: usage_input.Loaded) -> None:
    found = loaded.audit
    show.verdict(audit_text.verdict(found))
    if left_out := audit_text.left_out(found):
        show.alert("Not in this bill:", left_out)
    usage_input.model_for_unnamed(loaded)
    with st.container(horizontal=True, vertical_alignment="center"):
        fits = {audit_text.fit_label(fit): fit for fit in found.fits}
        if fits:
            st.button(
                "Use in calculator",
                type="primary",
                key="use_fit",
                on_click=use_in_calculator,
                args=(found.fits[0], found),
                help="Sets the sliders to the scenario fitted to the largest group of calls.",
            )
        if len(fits) > 1:
            st.menu_button(
                "Use another group",
                list(fits),
                key="other_fit",
                on_click=lambda: use_in_calculator(fits[st.session_state["other_fit"]], found),
            )
        if loaded.is_sample:
            show.note("This log is simulated, not real usage.")
    for column, chart in zip(st.columns(2, gap="large"), loaded.charts, strict=False):
        with column:
            show.chart(chart, chart.description)
    show.tables(audit_text.causes(found), audit_text.replay(found), side_by_side=True)
    show.note(audit_text.replay_note(found))
    show.facts(audit_text.facts(found))
    show.tables(audit_text.tokens(found), audit_text.fits(found), side_by_side=True)
    show.heading("Check other usage")


with st.container():
    try:
        if loaded := usage_input.loaded():
            draw_audit(loaded)
        else:
            show.verdict(
                Verdict(
                    "Check the forecast against real usage.",
                    "Get the bill, where it leaks, what another TTL would have cost, and sliders that fit. Nothing is stored or sent elsewhere.",
                )
            )
            usage_input.sample_button()
    except InputError as error:
        show.alert(f"This cannot be audited: {error.problem}")
usage_input.draw()

"""Does caching pay?"""

from typing import get_args

import streamlit as st

from cachecost.model import estimate
from cachecost.model.analysis.advice import advise_on
from cachecost.model.analysis.what_if import find_flips
from cachecost.model.estimate import Period
from cachecost.ui import sources
from cachecost.ui.charts.break_even import AXES, break_even_chart
from cachecost.ui.views import advice_text, bill_tables, summary
from cachecost.ui.web import advice_panel, before_after_panel, controls, navigation, show, state, toolbar

workspace = navigation.open_page()
view = workspace.view
result = estimate(workspace.scenario, sources.catalog())

if view.title:
    show.title(view.title)
exported = before_after_panel.draw(workspace)
if workspace.baseline:  # the comparison then fills the first screen, and a screenshot of it must stand alone
    show.facts(summary.assumptions(result.plan))
show.verdict(summary.verdict(result, view.period), "After the change" if workspace.baseline else "")
if origin := state.origin():
    show.note(origin)
if overflow := summary.overflow(result.plan):
    show.alert(overflow)
chart = break_even_chart(result, view.axis, view.period, "After" if workspace.baseline else "Now")
advice = advise_on(workspace.scenario, result.plan.model)
advice_verdict = advice_text.verdict(advice, find_flips(advice), view.period)
details = bill_tables.by_kind(result, view.period), bill_tables.arithmetic(result)

left, right = st.columns([5, 6], gap="large")
with left, st.container(key="bills"):
    controls.segments("period", get_args(Period), view.period, "Per {}".format, label_visibility="collapsed")
    show.table(bill_tables.bills(result, view.period))
    toolbar.draw(exported)
with right:
    controls.menu(
        "axis",
        {axis: f"Break-even by {name.lower()}" for axis, name in AXES.items()},
        view.axis,
        label_visibility="collapsed",
    )
    show.chart(chart, "break_even")
if not workspace.baseline:
    show.facts(summary.assumptions(result.plan))

show.verdict(advice_verdict, "What to change")
advice_panel.draw(advice, view.period)
show.tables(*details)

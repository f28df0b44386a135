"""One task, call by call."""

import streamlit as st

from cachecost.model import estimate
from cachecost.model.analysis.agent_loop import steps
from cachecost.ui import sources
from cachecost.ui.charts.agent_loop import cost_chart, tokens_chart
from cachecost.ui.views import agent_text, summary
from cachecost.ui.web import controls, navigation, show, state, toolbar

workspace = navigation.open_page()
result = estimate(workspace.scenario, sources.catalog())
plan, calls = result.plan, steps(result.plan)
is_loop = plan.calls > 1 and plan.scenario.history_tokens > 0

show.verdict(agent_text.verdict(result, calls[-1]))
if overflow := summary.overflow(plan):
    show.alert(overflow)
charts = tokens_chart(plan, calls), cost_chart(plan, calls)
if not is_loop:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            "Load the coding agent example", type="primary", on_click=state.use, args=(sources.preset("coding-agent"),)
        )
        show.note(
            "A loop has several calls and a history that grows. Raise calls per task and then history per call, or load the example."
        )
if plan.calls > 1:
    left, right = st.columns(2, gap="large")
    with left:
        show.chart(charts[0], "loop_tokens")
    with right:
        show.chart(charts[1], "loop_cost")
show.facts(summary.assumptions(plan))

if is_loop:
    left, right = st.columns([3, 2], gap="large", vertical_alignment="bottom")
    with left:
        show.verdict(agent_text.compact(result, workspace.view), "Compact or keep paying")
    with right:
        controls.box("compact_tokens", f"{agent_text.history_to_compact(result, workspace.view):,}")
        controls.box("summary_tokens")
    left, right = st.columns([3, 2], gap="large", vertical_alignment="bottom")
    with left:
        show.verdict(agent_text.window(result, workspace.view), "The lookback window")
    with right:
        controls.box("blocks_per_turn")
        controls.box("tool_calls_per_turn")
show.verdict(agent_text.race(result), "The fan-out race")
toolbar.copy_link()

"""The calculator's own controls, which stand in the slots of its document."""

from functools import partial
from typing import get_args

import streamlit as st

from ...model import InputError, Period
from ...model.analysis.review import Depth, Review
from ...model.analysis.strategy.break_even import HIT_AXES
from .. import report, sources
from ..charts.break_even import AXES, hit_axis_name
from ..form import Button, Control, Hint, Label, Menu
from ..views import advice, before_after
from ..views.phrases import sentence_case
from ..workspace import Workspace
from . import form, show, state, toolbar
from .form import Form


def reviewed(workspace: Workspace, depth: Depth) -> tuple[Workspace, Review]:
    """Without the baseline, if only that cannot be priced. The page is told what became of it."""
    catalog, problem = sources.catalog(), None
    try:
        found = workspace.review(catalog, depth)
    except InputError as error:
        if not workspace.baseline:
            raise
        workspace, problem = workspace._replace(baseline=()), error
        found = workspace.review(catalog, depth)
    with st.container(key="remarks"):
        if problem:
            show.alert(f"The baseline cannot be priced. {problem}")
        elif found.comparison and not found.comparison.changes:
            show.note(before_after.verdict(found.comparison, workspace.view.period).text)
        if origin := state.origin():
            show.note(origin)
    return workspace, found


def slots(workspace: Workspace, found: Review) -> show.Slots:
    inputs = Form(workspace, state.refused())
    periods = {period: period.capitalize() for period in get_args(Period)}
    return {
        "apply": partial(_apply, found),
        "period": partial(
            form.draw, [inputs.choice("period", periods)._replace(label=Label("period", "Bill per"))], "period"
        ),
        "axis": partial(_axis, inputs, found),
        "toolbar": partial(_toolbar, inputs),
        "strategies": partial(_strategies, found),
    }


def _apply(found: Review) -> None:
    if found.has_steps:
        toolbar.button(Button("Apply", "apply", is_primary=True))


def _axis(inputs: Form, found: Review) -> None:
    is_set = found.result.plan.scenario.hit_rate is not None
    axes: dict[str, str] = {axis: name for axis, name in AXES.items() if axis in HIT_AXES or not is_set}
    axes["hit_rate"] = hit_axis_name(found)
    controls: list[Control] = [inputs.menu("axis", {"": axes}, found.curves.axis)]
    if found.curves.axis != inputs.workspace.view.axis:
        controls.append(Hint("With a hit rate that you set, traffic does not move the bill of a task."))
    form.draw(controls, "axis")


def _toolbar(inputs: Form) -> None:
    buttons = [Button("Pin as baseline", "pin")]
    if state.current().baseline:
        buttons = [Button("Pin again", "pin"), Button("Revert", "revert"), Button("Unpin", "unpin")]
    make = partial(report.render, inputs.workspace, sources.catalog(), st.context.url or sources.LOCAL_ADDRESS)
    toolbar.draw(make, inputs.box("title", "Optional"), buttons)


def _strategies(found: Review) -> None:
    own = found.advice[found.selected]
    others = {each.name: sentence_case(advice.describe(each)) for each in own.options if each is not own.current}
    if others:
        form.draw(
            [Menu(Label("strategy", "Try one"), {"": {"": "Choose a strategy…", **others}}, "", "strategy")], "strategy"
        )

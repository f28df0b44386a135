"""Does caching pay?"""

from typing import get_args

from cachecost.model import estimate
from cachecost.model.analysis.advice import advise_on
from cachecost.model.analysis.what_if import find_flips
from cachecost.model.estimate import Period
from cachecost.ui import sources
from cachecost.ui.charts.break_even import AXES, break_even_chart
from cachecost.ui.document import Beside, Document, Facts, Note, Picture, Slot, Stack
from cachecost.ui.views import advice_text, bill_tables, summary
from cachecost.ui.web import advice_panel, before_after_panel, form, live, navigation, show, state, toolbar
from cachecost.ui.web.form import Form
from cachecost.ui.workspace import Workspace

workspace = navigation.open_page()
view = workspace.view
inputs = Form(workspace, state.refused())


def answer(workspace: Workspace) -> Document:
    result = estimate(workspace.scenario, sources.catalog())
    overflow = summary.overflow(result.plan)
    chart = Picture(lambda: break_even_chart(result, view.axis, view.period, "After" if workspace.baseline else "Now"))
    bills = bill_tables.bills(result, view.period)._replace(shows_title=False)
    return Document(
        [
            summary.verdict(result, view.period)._replace(label="After the change" if workspace.baseline else ""),
            *([Note(overflow, is_warning=True)] if overflow else []),
            Beside([Stack([Slot("period"), bills, Slot("toolbar")]), Stack([Slot("axis"), chart])]),
            Facts(summary.assumptions(result.plan)),
        ]
    )


result = estimate(workspace.scenario, sources.catalog())
if view.title:
    show.title(view.title)
exported = before_after_panel.draw(workspace)
if origin := state.origin():
    show.note(origin)
with live.follow(answer):
    slots = {
        "period": lambda: form.draw(
            [inputs.choice("period", {each: f"Per {each}" for each in get_args(Period)})], "period"
        ),
        "axis": lambda: form.draw(
            [inputs.menu("axis", {"": {str(axis): name for axis, name in AXES.items()}})], "axis"
        ),
        "toolbar": lambda: toolbar.draw(exported),
    }
    show.document(answer(workspace), slots)

advice = advise_on(workspace.scenario, result.plan.model)
show.verdict(advice_text.verdict(advice, find_flips(advice), view.period), "What to change")
advice_panel.draw(advice, view.period)
show.tables(bill_tables.by_kind(result, view.period), bill_tables.arithmetic(result))

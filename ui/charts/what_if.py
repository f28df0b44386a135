"""The map of cheapest strategies, and the inputs that move the bill most."""

from functools import cache

import altair as alt

from ...model import Estimate, Scenario
from ...model.analysis.what_if import levers, strategy_map
from ...model.scenario.units import rounded, show_duration
from .. import palette
from ..document import Chart, Row, Spec
from ..figures import amount, money, percent
from ..views.advice_text import describe, sentence_case
from .base import colours, finish, label, money_axis, names_axis, rows_of

_SHORT = {"keepalive": "pings", "prefix-only": "prefix", "stagger": "1st"}


def strategy_map_chart(result: Estimate) -> Chart:
    found, plan = strategy_map(result), result.plan
    gap_now = getattr(plan.scenario, found.gap_input)
    here = (_nearest(found.traffic, plan.scenario.tasks_per_day), _nearest(found.gaps, gap_now))
    rows: list[Row] = []
    for (tasks, gap), option in found.winners.items():
        bill = option.result.per_task
        cell = {
            "x": str(amount(tasks)),
            "y": show_duration(gap) if gap else "at random",
            "base": option.base,
            "text": "+".join([option.base, *(_SHORT.get(extra, extra) for extra in option.extras)]),
            "strategy": sentence_case(describe(option)),
            "saving": str(percent(bill.saving / bill.uncached if bill.uncached else 0)),
        }
        rows += [cell | {"mark": mark} for mark in ["cell", *["here"] * ((tasks, gap) == here)]]
    title = Scenario.fields()[found.gap_input].input.label
    return Chart(
        _map_spec(title, tuple(plan.model.ttls)), rows, f"The cheapest strategy by tasks a day and {title.lower()}."
    )


def _nearest(values: tuple[float, ...], value: float) -> float:
    return min(values, key=lambda each: max(each + 1, value + 1) / min(each + 1, value + 1))


@cache
def _map_spec(gap_title: str, ttls: tuple[str, ...]) -> Spec:
    x = alt.X("x:O", sort=None, title="Tasks per day", axis=names_axis())
    y = alt.Y("y:O", sort=None, title=gap_title, axis=names_axis(), scale=alt.Scale(reverse=True))
    tints = [palette.FRESH, palette.WRITE, *map(palette.ttl_colour, range(len(ttls)))]
    tooltip = [alt.Tooltip("strategy:N", title="Cheapest"), alt.Tooltip("saving:N", title="Saves against uncached")]
    cells = (
        rows_of("cell")
        .mark_rect(opacity=0.4)
        .encode(x, y, colours("base", ["off", "default", *ttls], tints, legend=False), tooltip=tooltip)
    )
    here = rows_of("here").mark_rect(fill=None, stroke=palette.INK, strokeWidth=2.5).encode(x, y)
    names = label("cell", limit=alt.expr("bandwidth('x') - 2")).encode(x, y, tooltip=tooltip)
    return finish(alt.layer(cells, here, names), 380)


def levers_chart(result: Estimate) -> Chart:
    rows: list[Row] = []
    for pair in levers(result):
        field = Scenario.fields()[pair[0].input]
        for lever in pair:
            rows.append(
                {
                    "mark": "bar",
                    "input": field.input.label,
                    "x": lever.change,
                    "effect": "Cheaper" if lever.change < 0 else "Dearer",
                    "text": f"at {field.show(rounded(lever.value, 6))}",
                    "change": str(money(lever.change, signed=True)),
                    "is_visible": abs(lever.change) > result.per_month.cached * 0.01,
                }
            )
    order = ", ".join(dict.fromkeys(row["input"] for row in rows))
    return Chart(_levers_spec(), rows, f"Inputs that move the bill, most first: {order}.")


@cache
def _levers_spec() -> Spec:
    x = alt.X(
        "x:Q",
        title="Change in $ per month, with each input halved and doubled",
        axis=money_axis(),
        scale=alt.Scale(padding=70),
    )
    y = alt.Y("input:N", sort=None, title=None, axis=names_axis())
    tooltip = [
        alt.Tooltip("input:N", title="Input"),
        alt.Tooltip("text:N", title="Value"),
        alt.Tooltip("change:N", title="A month"),
    ]
    bars = (
        rows_of("bar")
        .mark_bar()
        .encode(
            x.stack(None), y, colours("effect", ["Cheaper", "Dearer"], [palette.CACHED, palette.LOSS]), tooltip=tooltip
        )
    )
    ends = label("bar", align=alt.expr("datum.x < 0 ? 'right' : 'left'"), dx=alt.expr("datum.x < 0 ? -5 : 5"))
    return finish(alt.layer(bars, ends.transform_filter("datum.is_visible").encode(x, y)), 340)

"""The inputs that move the bill most."""

from functools import cache

import altair as alt

from ...model.analysis.strategy.levers import Lever
from ...model.display import printable
from ...model.scenario.units import rounded
from .. import palette
from ..document import Chart, Row, Spec
from ..figures import money
from .base import colours, finish, label, money_axis, names_axis, rows_of


def levers_chart(levers: list[list[Lever]], monthly: float) -> Chart:
    rows: list[Row] = []
    for pair in levers:
        for lever in pair:
            rows.append(
                {
                    "mark": "bar",
                    "input": printable(lever.label),
                    "x": lever.change,
                    "effect": "Cheaper" if lever.change < 0 else "Dearer",
                    "text": f"at {lever.field.show(rounded(lever.value, 6))}",
                    "change": str(money(lever.change, signed=True, brief=True)),
                    "is_visible": abs(lever.change) > monthly * 0.01,
                }
            )
    order = ", ".join(dict.fromkeys(row["input"] for row in rows))
    return Chart(_spec(), rows, f"Inputs that move the bill, most first: {order}.")


@cache
def _spec() -> Spec:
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

"""Each model's bill, by what it is spent on."""

from functools import cache

import altair as alt

from ...model import Period
from ...model.display import printable
from .. import palette
from ..document import Chart, Row, Spec
from ..form import ModelBar
from ..palette import KIND_NAMES
from .base import colours, finish, money_axis, names_axis


def models_chart(bars: list[ModelBar], period: Period) -> Chart:
    rows: list[Row] = [
        {"model": _name(bar), "kind": KIND_NAMES[kind], "order": order, "x": dollars}
        for bar in bars
        for order, (kind, dollars) in enumerate(bar.dollars.items())
    ]
    kinds = tuple(kind for kind in KIND_NAMES if any(kind in bar.dollars for bar in bars))
    return Chart(_spec(period, len(bars), kinds), rows, "The bill on each model, cheapest first.")


def _name(bar: ModelBar) -> str:
    return printable(f"{bar.name} (yours)" if bar.is_own else bar.name)


@cache
def _spec(period: Period, models: int, kinds: tuple[str, ...]) -> Spec:
    chart = alt.Chart().mark_bar()
    chart = chart.encode(
        alt.X("x:Q", title=f"$ per {period}", axis=money_axis()),
        alt.Y("model:N", sort=None, title=None, axis=names_axis()),
        colours("kind", [KIND_NAMES[kind] for kind in kinds], [palette.KINDS[kind] for kind in kinds]),
        alt.Order("order:Q"),
        tooltip=[alt.Tooltip("kind:N", title="Spent on"), alt.Tooltip("x:Q", title="Dollars", format="$,.3r")],
    )
    return finish(chart, max(300, 90 + 22 * models))

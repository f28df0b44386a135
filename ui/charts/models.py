"""Each model's bill, uncached and at its best strategy."""

from functools import cache

import altair as alt

from ...model import Model
from ...model.analysis.ranking import Ranking
from ...model.result import Period
from .. import palette
from ..document import Chart, Row, Spec
from ..figures import money
from .base import colours, finish, money_axis, names_axis

_BILLS = ("Best strategy", "Uncached")


def models_chart(ranking: Ranking, current: Model, period: Period) -> Chart:
    rows: list[Row] = []
    for option in ranking.best:
        model, bill = option.result.plan.model, option.result.per(period)
        if bill.cached > 0 and bill.uncached > 0:  # a log scale has no zero
            name = f"▶ {model.name}" if model is current else model.name
            rows.append(
                {
                    "model": name,
                    "best": bill.cached,
                    "uncached": bill.uncached,
                    "text": f"{money(bill.cached)} ({option.name}), {money(bill.uncached)} uncached",
                }
            )
    return Chart(_spec(period, len(rows)), rows, "The bill on each model, cheapest first.")


@cache
def _spec(period: Period, models: int) -> Spec:
    ticks = [step * 10.0**power for power in range(-8, 13) for step in (1, 3)]
    x = alt.X(
        "value:Q",
        title=f"$ per {period} (log scale)",
        scale=alt.Scale(type="log", nice=False, padding=12),
        axis=money_axis(values=ticks, orient="top", grid=True),
    )
    y = alt.Y("model:N", sort=None, title=None, axis=names_axis())
    tooltip = [alt.Tooltip("model:N", title="Model"), alt.Tooltip("text:N", title="Bill")]
    links = (
        alt.Chart()
        .mark_rule(color=palette.FRESH, opacity=0.5)
        .transform_calculate(value="datum.best")
        .encode(x, y, x2="uncached:Q")
    )
    dots = (
        alt.Chart()
        .transform_fold(["uncached", "best"])
        .transform_calculate(bill=f"datum.key == 'best' ? '{_BILLS[0]}' : '{_BILLS[1]}'")
        .mark_circle(size=80, opacity=1)
        .encode(x, y, colours("bill", _BILLS, [palette.CACHED, palette.FRESH]), tooltip=tooltip)
    )
    return finish(alt.layer(links, dots), 110 + 19 * models)

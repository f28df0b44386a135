"""Each workload's bill, cached beside uncached."""

from functools import cache

import altair as alt

from ...model import Period
from ...model.analysis.review import Review
from ...model.display import printable
from .. import palette
from ..document import Chart, Row, Spec
from ..figures import money
from ..views.phrases import shortened
from .base import colours, finish, label, money_axis, names_axis, rows_of

_BILLS = {"Uncached": palette.FRESH, "Cached": palette.CACHED}
_MOST_LABELLED = 6  # more would overlap on a card, and the table beside it has them


def workloads_chart(review: Review, period: Period) -> Chart:
    rows: list[Row] = []
    for number, (workload, result) in enumerate(zip(review.product.workloads, review.product.results, strict=True)):
        bill, name = result.per(period), f"{number + 1}. {shortened(printable(workload.name), 20)}"
        spread = review.uncertainty and review.uncertainty.workload(number, period)
        for series, dollars in zip(_BILLS, (bill.uncached, bill.cached), strict=True):
            shared, end = {"workload": name, "series": series, "text": str(money(dollars, brief=True))}, dollars
            rows.append(shared | {"mark": "bar", "x": dollars})
            if spread and series == "Cached":
                rows.append(shared | {"mark": "range", "x": spread.low, "x2": spread.high})
                end = max(end, spread.high)
            if len(review.product.results) <= _MOST_LABELLED:
                rows += [shared | {"mark": "value", "x": end}, shared | {"mark": "room", "x": end * 1.16}]
    return Chart(_spec(period, len(review.product.results)), rows, "The bill of each workload, cached and uncached.")


@cache
def _spec(period: Period, workloads: int) -> Spec:
    x = alt.X("x:Q", title=f"$ per {period}", axis=money_axis(), scale=alt.Scale(nice=False))
    y = alt.Y("workload:N", sort=None, title=None, axis=names_axis())
    side = alt.YOffset("series:N", scale=alt.Scale(domain=list(_BILLS)))
    tooltip = [
        alt.Tooltip("workload:N", title="Workload"),
        alt.Tooltip("series:N", title="Bill"),
        alt.Tooltip("text:N", title="Costs"),
    ]
    layers = [
        rows_of("bar")
        .mark_bar()
        .encode(x.stack(None), y, side, colours("series", list(_BILLS), list(_BILLS.values())), tooltip=tooltip),
        rows_of("range").mark_rule(color=palette.INK, strokeWidth=1.5).encode(x, y, side, x2="x2:Q"),
        label("value", align="left", dx=5).encode(x, y, side),
        rows_of("room").mark_point(opacity=0).encode(x, y),
    ]
    return finish(alt.layer(*layers), max(300, 90 + 36 * workloads))

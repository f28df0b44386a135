"""The uncached bill against each TTL, with the crossings and the current scenario marked."""

import json
import math
from collections.abc import Callable
from functools import cache
from typing import Any

import altair as alt

from ...model import Estimate
from ...model.analysis.break_even import Axis, break_even_curves
from ...model.estimate import Period
from ...model.scenario.units import rounded
from .. import palette
from ..document import Chart, Row, Spec
from ..figures import amount, counted, money, percent, span
from ..views.summary import comparable_period, ttl_label
from .base import DURATION_AXIS, colours, finish, label, money_axis, rows_of

AXES: dict[Axis, str] = {
    "hit_rate": "Hit rate",
    "calls_per_write": "Calls per write",
    "call_gap": "Gap between calls",
    "tasks_per_day": "Tasks per day",
    "prefixes": "Distinct prefixes",
}
_GAP_TITLES = {
    "burst_every": "Gap between bursts, each of the same size",
    "task_gap": "Mean gap between calls on one prefix",
}
_SHOW: dict[Axis, Callable[[float], str]] = {
    "hit_rate": percent,
    "calls_per_write": lambda x: counted(rounded(x), "call"),
    "call_gap": span,
    "tasks_per_day": lambda x: f"{amount(rounded(x, 3))} a day",
    "prefixes": lambda x: counted(round(x), "prefix", "prefixes"),
}


def break_even_chart(result: Estimate, axis: Axis, period: Period, marked_as: str = "Now") -> Chart:
    curves, show = break_even_curves(result, axis), _SHOW[axis]
    period = comparable_period(result.plan.scenario, period)
    # Where the axis changes the volume, only the cost of one task or call can be compared along it.
    if curves.varied in ("tasks_per_day", "task_gap", "burst_every") and period != "call":
        period = "task"
    scale = result.tasks_per(period)
    uncached = result.per_task.uncached * scale
    names = ["Uncached", *(f"Cached, {ttl_label(ttl)}" for ttl in result.plan.model.ttls.values())]
    series = [[uncached] * len(curves.xs), *([dollars * scale for dollars in line.dollars] for line in curves.lines)]

    rows: list[Row] = []
    for name, ys in zip(names, series, strict=True):
        is_straight = axis == "hit_rate" or min(ys) == max(ys)
        points = list(zip(curves.xs, ys, strict=True))
        rows += [
            {"mark": "line", "x": x, "y": y, "series": name}
            for x, y in ([points[0], points[-1]] if is_straight else points)
        ]
    for x, *values in zip(curves.xs, *series, strict=True):
        at = amount(x) if axis == "calls_per_write" else show(x)
        rows.append(
            {"mark": "hover", "x": x, "text": str(at)}
            | {f"bill{number}": str(money(y)) for number, y in enumerate(values)}
        )

    def placed(x: float, y: float, text: str, lift: int) -> Row:
        low, high = curves.xs[0], curves.xs[-1]
        along = x if axis == "hit_rate" else math.log(x / low) / math.log(high / low)
        return {"x": x, "y": y, "text": text, "align": "right" if along > 0.7 else "left", "lift": lift}

    now = result.per_task.cached * scale
    marks = [(curves.now, now, f"{marked_as} {money(now, brief=True)}", {"mark": "now"})]
    said = []
    for name, line in zip(names[1:], curves.lines, strict=True):
        for x, pays_right in line.crossings[:1]:
            said.append(f"{name.removeprefix('Cached, ')} pays {'from' if pays_right else 'below'} {show(x)}")
            marks.append((x, uncached, said[-1], {"mark": "crossing", "series": name}))
    # Each label has its own row in a band above the lines, where no line can run through it.
    for number, (x, y, text, kind) in enumerate(sorted(marks, key=lambda mark: mark[0])):
        rows.append(kind | placed(x, y, text, 9 + 16 * number))
    rows.append({"mark": "headroom", "x": curves.now, "y": max(now, *map(max, series)) * (1 + 0.08 * len(marks))})
    title = _GAP_TITLES.get(curves.varied, AXES[axis])
    if axis == "hit_rate" and result.plan.moving:
        title = "Hit rate (share of reusable tokens that are read)"
    return Chart(
        _spec(axis, title, period, tuple(names)),
        rows,
        f"Bill by {title.lower()}. {'; '.join(said) or 'The lines do not cross'}.",
    )


@cache
def _spec(axis: Axis, title: str, period: Period, names: tuple[str, ...]) -> Spec:
    ticks = (
        alt.Axis(format="%", tickCount=5, grid=False)
        if axis == "hit_rate"
        else alt.Axis(
            format=",~r",
            values=sorted([*[2, 3, 5] * (axis == "calls_per_write"), *(10.0**power for power in range(-2, 10))]),
            grid=False,
        )
    )
    scale = alt.Scale(type="linear" if axis == "hit_rate" else "log", nice=False, padding=8)
    x = alt.X("x:Q", title=title, scale=scale, axis=DURATION_AXIS if axis == "call_gap" else ticks)
    y = alt.Y("y:Q", title=f"$ per {period}", axis=money_axis())
    colour = colours("series", names, [palette.FRESH, *map(palette.ttl_colour, range(len(names) - 1))])
    dashes = alt.StrokeDashValue(
        alt.expr(f"[[1, 0], [1, 0], [7, 4], [2, 3]][indexof({json.dumps(names)}, datum.series) % 4]")
    )
    beside: dict[str, Any] = {
        "align": alt.expr("datum.align"),
        "dx": alt.expr("datum.align == 'left' ? 5 : -5"),
        "dy": alt.expr("datum.lift"),
    }
    top, up_to_label = alt.value(0), alt.value(alt.expr("datum.lift - 7"))
    tooltip = [
        alt.Tooltip("text:N", title=title),
        *(alt.Tooltip(f"bill{n}:N", title=name) for n, name in enumerate(names)),
    ]
    layers = [
        rows_of("line").mark_line(strokeWidth=2.5).encode(x, y, colour, dashes),
        rows_of("headroom").mark_point(opacity=0).encode(x, y),
        rows_of("crossing").mark_point(size=90, filled=True, opacity=1).encode(x, y, colour),
        rows_of("crossing").mark_rule(strokeDash=[2, 3]).encode(x, y, colour, y2=up_to_label),
        label("crossing", **beside).encode(x, y=top),
        rows_of("now").mark_point(size=150, shape="diamond", filled=True, opacity=1, color=palette.INK).encode(x, y),
        rows_of("now").mark_rule(strokeDash=[2, 3], color=palette.INK).encode(x, y, y2=up_to_label),
        label("now", fontWeight="bold", **beside).encode(x, y=top),
        rows_of("hover").mark_rule(strokeWidth=28, opacity=0).encode(x, tooltip=tooltip),
    ]
    return finish(alt.layer(*layers), 380)

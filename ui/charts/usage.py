"""A log over time, and its gaps against the TTL."""

from datetime import UTC, datetime
from functools import cache

import altair as alt
import numpy as np

from ...model.audit.audit import Audit
from ...model.scenario.units import DAY, HOUR, show_duration
from .. import palette
from ..document import Chart, Row, Spec
from ..figures import money, percent, span
from .base import DURATION_AXIS, colours, finish, label, money_axis, rows_of

_STEPS = {
    60: "minute",
    300: "5 minutes",
    1200: "20 minutes",
    HOUR: "hour",
    6 * HOUR: "6 hours",
    DAY: "day",
    7 * DAY: "week",
    30 * DAY: "30 days",
    365 * DAY: "year",
}
_KINDS = {"Read": palette.READ, "Written": palette.WRITE, "Fresh": palette.FRESH, "Output": palette.OUTPUT}
_OUTCOMES = {"Hit": palette.READ, "Missed": palette.WRITE}
_GAP_EDGES = np.array(
    [0.5, 1, 2, 5, 10, 20, 40, 80, 150, 300, 600, 1100, 1800, HOUR, 2 * HOUR, 5 * HOUR, 12 * HOUR, DAY, 2 * DAY]
)


def time_chart(found: Audit) -> Chart | None:
    priced = found.priced.take(~np.isnan(found.priced.columns.time))
    calls = priced.columns
    if not len(priced.rows):
        return None
    step = next(
        (step for step in _STEPS if np.ptp(calls.time) / step < 60 and (step >= DAY or not found.buckets)), 365 * DAY
    )
    slots, slot = np.unique(calls.time // step, return_inverse=True)
    read, write, fresh, output = priced.rates.dollars(priced.usage)
    sums = [
        np.bincount(slot, column).tolist()
        for column in (read, write, fresh, output, priced.uncached, calls.read, calls.prompt)
    ]
    rows: list[Row] = []
    for start, *parts, uncached, tokens_read, prompt in zip((slots * step).tolist(), *sums, strict=True):
        shared = {
            "x": (start + step * 0.06) * 1000,
            "x2": (start + step * 0.94) * 1000,
            "from": f"{datetime.fromtimestamp(start, UTC):%Y-%m-%d %H:%M}",
            "billed": str(money(sum(parts))),
            "uncached": str(money(uncached)),
            "read": str(percent(tokens_read / max(1, prompt))),
        }
        rows.append(shared | {"mark": "uncached", "y": uncached, "kind": "Uncached"})
        rows += [
            shared | {"mark": "bar", "kind": kind, "y": sum(parts[:index]), "y2": sum(parts[: index + 1])}
            for index, kind in enumerate(_KINDS)
        ]
    return Chart(
        _time_spec(_STEPS[step]), rows, "The bill over time by kind of token, with the uncached bill as a line."
    )


@cache
def _time_spec(step: str) -> Spec:
    x = alt.X(
        "x:T",
        title="Time (UTC); the line is the uncached bill",
        scale=alt.Scale(type="utc"),
        axis=alt.Axis(grid=False, tickCount=6),
    )
    y = alt.Y("y:Q", title=f"$ per {step}", axis=money_axis())
    titles = {"from": "From", "billed": "Billed", "uncached": "Uncached", "read": "Prompt tokens read"}
    tooltip = [alt.Tooltip(f"{field}:N", title=title) for field, title in titles.items()]
    bars = (
        rows_of("bar")
        .mark_rect()
        .encode(x, y, colours("kind", list(_KINDS), list(_KINDS.values())), x2="x2:T", y2="y2:Q", tooltip=tooltip)
    )
    uncached = (
        rows_of("uncached").mark_rule(color=palette.FRESH, strokeWidth=2.5).encode(x, y, x2="x2:T", tooltip=tooltip)
    )
    return finish(alt.layer(bars, uncached), 290)


def gaps_chart(found: Audit) -> Chart | None:
    reuse = found.reuse
    known = ~np.isnan(reuse.gap) & (reuse.expected > 0)
    if not known.any():
        return None
    gaps, missed = np.clip(reuse.gap[known], _GAP_EDGES[0], _GAP_EDGES[-1]), reuse.missed[known] > 0
    rows: list[Row] = []
    for half, (outcome, chosen) in enumerate(zip(_OUTCOMES, (~missed, missed), strict=True)):
        for low, high, calls in zip(
            _GAP_EDGES, _GAP_EDGES[1:], np.histogram(gaps[chosen], _GAP_EDGES)[0].tolist(), strict=False
        ):
            left, right = (low * (high / low) ** (0.06 + 0.44 * (half + side)) for side in (0, 1))
            rows += [
                {
                    "mark": "bar",
                    "x": left,
                    "x2": right,
                    "y": calls,
                    "outcome": outcome,
                    "text": f"{span(low)} to {span(high)}",
                }
            ] * bool(calls)
    for number, lifetime in enumerate(np.unique(reuse.lifetime[known]).tolist()):
        rows.append({"mark": "ttl", "x": lifetime, "text": f"{show_duration(lifetime)} TTL", "drop": 8 + 16 * number})
    return Chart(
        _gaps_spec(), rows, "Calls that hit and that missed, by the gap since the call before, against the TTL."
    )


@cache
def _gaps_spec() -> Spec:
    x = alt.X(
        "x:Q",
        title="Gap since the call before",
        scale=alt.Scale(type="log", domain=[_GAP_EDGES[0], _GAP_EDGES[-1]]),
        axis=DURATION_AXIS,
    )
    y = alt.Y(
        "y:Q",
        title="Calls (log scale)",
        scale=alt.Scale(type="symlog"),
        axis=alt.Axis(values=[0, *(10**power for power in range(8))], format=",d"),
    )
    tooltip = [
        alt.Tooltip("text:N", title="Gap"),
        alt.Tooltip("outcome:N", title="Outcome"),
        alt.Tooltip("y:Q", title="Calls", format=",d"),
    ]
    bars = (
        rows_of("bar")
        .mark_rect()
        .encode(
            x,
            y,
            colours("outcome", list(_OUTCOMES), list(_OUTCOMES.values())),
            x2="x2:Q",
            y2=alt.datum(0),
            tooltip=tooltip,
        )
    )
    rule = rows_of("ttl").mark_rule(color=palette.INK, strokeDash=[3, 3]).encode(x)
    return finish(alt.layer(bars, rule, label("ttl", align="left", dx=5, y=alt.expr("datum.drop")).encode(x)), 290)

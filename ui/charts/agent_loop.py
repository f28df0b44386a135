"""One task call by call: its tokens, and its cost so far."""

from functools import cache

import altair as alt

from ...model.analysis.agent_loop import Step, milestones
from ...model.cache.plan import Plan
from .. import palette
from ..document import Chart, Row, Spec
from ..figures import amount, money
from .base import colours, finish, label, money_axis, rows_of

_KINDS = {"Read": palette.READ, "Written": palette.WRITE, "Fresh": palette.FRESH}
_LINES = ("Uncached", "Prefix only", "Moving breakpoint")
_MILESTONES = {"minimum": "minimum reached", "long_context": "long-context prices", "window": "context window full"}
_CALLS = alt.X(
    "x:Q",
    title="Call",
    axis=alt.Axis(format=",d", tickMinStep=1, tickCount=8, grid=False),
    scale=alt.Scale(nice=False, zero=False),
)


def tokens_chart(plan: Plan, steps: list[Step]) -> Chart:
    rows = _milestone_rows(plan)
    for step in steps:
        sizes = dict(zip(_KINDS, (step.tokens.read, sum(step.tokens.write.values()), step.tokens.fresh), strict=True))
        shared = {"mark": "bar", "x": step.first - 0.42, "x2": step.last + 0.42, "calls": _calls(step)}
        shared |= {kind: str(amount(tokens)) for kind, tokens in sizes.items()}
        bottom = 0.0
        for kind, tokens in sizes.items():
            if tokens:
                rows.append(shared | {"kind": kind, "y": bottom, "y2": bottom + tokens})
            bottom += tokens
    return Chart(_tokens_spec(), rows, "Prompt tokens read, written and sent fresh on each call.")


def cost_chart(plan: Plan, steps: list[Step]) -> Chart:
    rows = _milestone_rows(plan)
    for step in steps:
        costs = dict(zip(_LINES, (step.uncached, step.prefix_only, step.moving), strict=True))
        rows += [{"mark": "line", "x": step.last, "y": dollars, "series": name} for name, dollars in costs.items()]
        rows.append({"mark": "hover", "x": step.last} | {name: str(money(dollars)) for name, dollars in costs.items()})
    return Chart(_cost_spec(), rows, "The task's cost so far: uncached, prefix only and with a moving breakpoint.")


def _calls(step: Step) -> str:
    return f"{step.first:,}" if step.first == step.last else f"{step.first:,} to {step.last:,}"


def _milestone_rows(plan: Plan) -> list[Row]:
    return [
        {
            "mark": "milestone",
            "x": call - 0.5,
            "text": f"Call {call:,}: {_MILESTONES[name]}",
            "drop": 8 + 16 * number,
            "is_late": call > plan.calls / 2,
        }
        for number, (name, call) in enumerate(milestones(plan).items())
    ]


def _milestone_layers() -> list[alt.Chart]:
    side = {"align": alt.expr("datum.is_late ? 'right' : 'left'"), "dx": alt.expr("datum.is_late ? -5 : 5")}
    return [
        rows_of("milestone").mark_rule(color=palette.INK, strokeDash=[3, 3]).encode(_CALLS),
        label("milestone", y=alt.expr("datum.drop"), **side).encode(_CALLS),
    ]


@cache
def _tokens_spec() -> Spec:
    y = alt.Y("y:Q", title="Prompt tokens per call", axis=alt.Axis(format="~s", tickCount=5))
    tooltip = [alt.Tooltip("calls:N", title="Call"), *(alt.Tooltip(f"{kind}:N") for kind in _KINDS)]
    bars = (
        rows_of("bar")
        .mark_rect()
        .encode(_CALLS, y, colours("kind", list(_KINDS), list(_KINDS.values())), x2="x2:Q", y2="y2:Q", tooltip=tooltip)
    )
    return finish(alt.layer(bars, *_milestone_layers()), 300)


@cache
def _cost_spec() -> Spec:
    y = alt.Y("y:Q", title="$ so far in the task", axis=money_axis())
    colour = colours("series", _LINES, [palette.FRESH, palette.PREFIX_ONLY, palette.CACHED])
    dashes = alt.StrokeDashValue(alt.expr("datum.series == 'Prefix only' ? [7, 4] : [1, 0]"))
    tooltip = [alt.Tooltip("x:Q", title="After call"), *(alt.Tooltip(f"{name}:N") for name in _LINES)]
    hover = rows_of("hover").mark_rule(strokeWidth=14, opacity=0).encode(_CALLS, tooltip=tooltip)
    return finish(
        alt.layer(
            rows_of("line").mark_line(strokeWidth=2.5).encode(_CALLS, y, colour, dashes), *_milestone_layers(), hover
        ),
        300,
    )

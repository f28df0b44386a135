"""A prompt as one bar, coloured by what is read, rewritten and fresh."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import altair as alt

from ...model.analysis.layout.shares import Share
from ...model.display import printable
from .. import palette
from ..document import Chart, Row, Spec
from ..figures import amount
from ..views.phrases import shortened
from .base import colours, finish, label, names_axis, rows_of

_KINDS = {"Read": palette.READ, "Rewritten": palette.WRITE, "Plain input": palette.FRESH}
_NARROWEST_PART, _NARROWEST_NAMED = 0.0005, 0.05  # of the prompt


def layout_chart(layouts: dict[str, list[Share]]) -> Chart:
    rows = [row | {"layout": title} for title, shares in layouts.items() for row in _bar(shares)]
    return Chart(_spec(len(layouts)), rows, "The prompt from top to end, by what is read, rewritten and sent fresh.")


def _bar(shares: list[Share]) -> Iterator[Row]:
    """Each row is a shape for the browser to draw, so there is none for what is too thin to see."""
    start, total, first_break = 0.0, sum(share.tokens for share in shares), _first_break(shares)
    for share in shares:
        sizes = dict(zip(_KINDS, (share.read, share.written, share.fresh), strict=True))
        name, end = shortened(printable(share.name)), start + share.tokens
        tooltip = {"text": name} | {kind: str(amount(size)) for kind, size in sizes.items()}
        yield {"mark": "block", "x": start}
        if share.tokens > total * _NARROWEST_NAMED:
            yield tooltip | {"mark": "name", "x": start, "x2": end}
        if share is first_break:
            yield {"mark": "break", "x": start, "text": f"First break: {name}", "is_late": start > total / 2}
        if share.block and share.block.breakpoint:
            yield {"mark": "breakpoint", "x": end}
        for kind, size in sizes.items():
            if size > total * _NARROWEST_PART:
                yield tooltip | {"mark": "part", "kind": kind, "x": start, "x2": start + size}
            start += size


def _first_break(shares: list[Share]) -> Share | None:
    """The first block that changes, if it stands above one that never does."""
    stable = [number for number, share in enumerate(shares) if share.block and share.block.varies == "never"]
    above = shares[: max(stable, default=0)]
    return next((share for share in above if share.block and share.block.varies != "never"), None)


@cache
def _spec(bars: int) -> Spec:
    x = alt.X(
        "x:Q",
        title="Tokens from the top of the prompt (▲ marks a breakpoint)",
        axis=alt.Axis(format="~s", tickCount=6, grid=False),
        scale=alt.Scale(nice=False, padding=6),
    )
    y = alt.Y("layout:N", sort=None, title=None, axis=names_axis(labelFontSize=14, labelFontWeight="bold"))
    tooltip = [
        alt.Tooltip("text:N", title="Block"),
        *(alt.Tooltip(f"{kind}:N", title=f"{kind}, tokens a call") for kind in _KINDS),
    ]
    side = {"align": alt.expr("datum.is_late ? 'right' : 'left'"), "dx": alt.expr("datum.is_late ? -5 : 5")}
    room = "max(1, scale('x', datum.x2) - scale('x', datum.x) - 6)"
    fitted: dict[str, Any] = {"limit": alt.expr(room), "opacity": alt.expr(f"{room} < 44 ? 0 : 1")}
    layers = [
        rows_of("part")
        .mark_bar(size=36)
        .encode(x, y, colours("kind", list(_KINDS), list(_KINDS.values())), x2="x2:Q", tooltip=tooltip),
        rows_of("block").mark_tick(size=36, thickness=1.5, color="white", opacity=1, orient="vertical").encode(x, y),
        rows_of("name")
        .mark_text(fontSize=13, fontWeight=600, color="black", align="left", dx=6, **fitted)
        .encode(x, y, text="text:N", tooltip=tooltip),
        rows_of("breakpoint")
        .mark_point(shape="triangle-up", filled=True, size=110, opacity=1, color=palette.INK, yOffset=24)
        .encode(x, y),
        rows_of("break")
        .mark_tick(size=54, thickness=3, color=palette.LOSS, opacity=1, yOffset=-9, orient="vertical")
        .encode(x, y),
        label("break", dy=-29, limit=alt.expr("width / 2"), **side).encode(x, y),
    ]
    return finish(alt.layer(*layers), 100 + 76 * bars)

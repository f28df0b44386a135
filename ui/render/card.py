"""The one-page card, drawn offline for a 16:9 slide around the page's own chart."""

import math
import textwrap
from html import escape

import vl_convert

from .. import palette
from ..document import Chart, Verdict
from ..table import Table, printable

WIDTH, HEIGHT, MARGIN = 1600, 900, 56
_FONT = "Liberation Sans, Arial, Helvetica, sans-serif"  # the first ships with the renderer
_INK, _MUTED, _RULE, _WASH = "#1C2126", "#525A63", "#D9DDE1", "#F2F4F5"
_LETTER_WIDTH = 0.48  # of the font size, on average
_TABLE_WIDTH, _LABEL_WIDTH = 660, 110


def card(
    title: str, verdict: Verdict, tables: list[Table], chart: Chart, facts: list[tuple[str, str]], suffix: str
) -> bytes:
    head, top = _head(title, verdict)
    foot, bottom = _foot(facts)
    body = _tables(tables, top, bottom - top) + _chart(chart, top, bottom - top)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" viewBox="0 0 {WIDTH} {HEIGHT}" '
        f'font-family="{_FONT}" color="{_INK}">{_box(0, 0, WIDTH, HEIGHT, "white")}{head}{body}{foot}</svg>'
    )
    if suffix == "svg":
        return svg.encode()
    return vl_convert.svg_to_png(svg, scale=1.5) if suffix == "png" else vl_convert.svg_to_pdf(svg)


def _box(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" fill="{fill}"/>'


def _text(
    text: str, x: float, y: float, size: float, fill: str = _INK, *, bold: bool = False, anchor: str = "start"
) -> str:
    style = f'font-size="{size:.0f}" fill="{fill}" font-weight="{"bold" if bold else "normal"}" text-anchor="{anchor}"'
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(text)}</text>'


def _wrapped(text: str, width: float, size: float, most_lines: int | None = None) -> list[str]:
    letters = max(4, math.floor(width / size / _LETTER_WIDTH))
    return textwrap.wrap(printable(text), letters, max_lines=most_lines, placeholder="…", break_on_hyphens=False)


def _head(title: str, verdict: Verdict) -> tuple[str, float]:
    left, y, drawn = MARGIN + 26, 36.0, ""
    for text, size, fill, bold in (
        (title, 25, _MUTED, True),
        (verdict.headline, 39, _INK, True),
        (verdict.detail, 22, _MUTED, False),
    ):
        for line in _wrapped(text, (WIDTH - left - MARGIN) / (1.1 if bold else 0.96), size, 3):
            y += size * 1.3
            drawn += _text(line, left, y, size, fill, bold=bold)
        y += 4 * bool(text)
    return _box(MARGIN, 46, 8, y - 40, palette.LOSS if verdict.is_loss else palette.CACHED) + drawn, y + 28


def _foot(facts: list[tuple[str, str]]) -> tuple[str, float]:
    for size in (20, 18, 16, 14):
        width = (WIDTH - 2 * MARGIN - _LABEL_WIDTH) / 0.94
        lines = [
            (name * (not number), line)
            for name, text in facts
            for number, line in enumerate(_wrapped(text, width, size, 4))
        ]
        if (height := len(lines) * size * 1.4 + 40) < 250:
            break
    top = HEIGHT - height
    drawn = _box(0, top, WIDTH, height, _WASH)
    for number, (name, line) in enumerate(lines, 1):
        y = top + 12 + number * size * 1.4
        drawn += _text(name, MARGIN, y, size, bold=True) + _text(line, MARGIN + _LABEL_WIDTH, y, size, _MUTED)
    return drawn, top - 16


def _tables(tables: list[Table], top: float, height: float) -> str:
    step = min(96, height / (sum(len(table.rows) + 1.4 for table in tables) - 0.4))
    drawn = ""
    for table in tables:
        lines = [table.columns, *table.rows]
        letters = [max(len(line[column]) for line in lines) + 2 for column in range(len(table.columns))]
        size = max(14, min(26, step * 0.56, _TABLE_WIDTH / sum(letters) / _LETTER_WIDTH))
        for number, line in enumerate(lines):
            is_answer, x = number - 1 == table.highlight, float(MARGIN)
            drawn += _box(x, top, _TABLE_WIDTH, step, _WASH) * is_answer + _box(x, top + step, _TABLE_WIDTH, 1, _RULE)
            for column, cell in enumerate(line):
                width, is_number = _TABLE_WIDTH * letters[column] / sum(letters), table.is_numeric(column)
                shown = cell if is_number else "".join(_wrapped(cell, width, size, 1))
                at, anchor = (x + width - 10, "end") if is_number else (x + 10, "start")
                drawn += _text(
                    shown,
                    at,
                    top + step / 2 + size * 0.36,
                    size if number else size * 0.85,
                    _INK if number else _MUTED,
                    bold=is_answer,
                    anchor=anchor,
                )
                x += width
            top += step
        top += step * 0.4
    return drawn


def _chart(chart: Chart, top: float, height: float) -> str:
    """Drawn at the page's size and then enlarged, so that its text grows with it."""
    left, zoom = MARGIN + _TABLE_WIDTH + 44, 1.5
    text = {
        "labelFontSize": 12,
        "labelColor": _MUTED,
        "titleFontSize": 13,
        "titleFontWeight": "normal",
        "titleColor": _MUTED,
    }
    spec = chart.spec | {
        "data": {"values": chart.rows},
        "width": (WIDTH - MARGIN - left) / zoom,
        "height": height / zoom,
        "autosize": {"type": "fit", "contains": "padding"},
        "config": {
            "font": _FONT,
            "view": {"stroke": None},
            "legend": text,
            "axis": text | {"gridColor": _RULE, "domain": False, "ticks": False, "labelPadding": 6},
        },
    }
    return f'<g transform="translate({left},{top:.0f}) scale({zoom})">{vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])}</g>'

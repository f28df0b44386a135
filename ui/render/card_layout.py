"""Where each part of a document stands on the card."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import NamedTuple

from ...model.display import printable
from .. import palette
from ..document import Beside, Code, Facts, Note, Part, Picture, Quotes, Stack, Verdict, is_blank
from ..table import Table
from .lettering import MONOSPACED_EM, least_width, width_of, wrapped

INK, MUTED, RULE, WASH, WARNING = "#1C2126", "#525A63", "#D9DDE1", "#F2F4F5", "#FAE9DB"
_LEADING = 1.32
_CELL_PADDING, _ROW_PADDING, _COLUMN_HEAD = 0.42, 0.3, 0.85  # in ems


class Area(NamedTuple):
    x: float
    y: float
    width: float

    def inset(self, left: float, top: float = 0, right: float = 0) -> "Area":
        return Area(self.x + left, self.y + top, self.width - left - right)


class Rectangle(NamedTuple):
    area: Area
    height: float
    fill: str


class TextLine(NamedTuple):
    text: str
    x: float
    baseline: float
    size: float
    fill: str = INK
    bold: bool = False
    anchor: str = "start"
    is_code: bool = False


class Plot(NamedTuple):
    area: Area
    height: float
    picture: Picture


@dataclass
class Sheet:
    """Each method draws at the top of an area, and gives the height that it took."""

    size: float  # of ordinary text
    plot_height: float
    boxes: list[Rectangle] = field(default_factory=list)
    lines: list[TextLine] = field(default_factory=list)
    plots: list[Plot] = field(default_factory=list)

    def stack(self, parts: Sequence[Part], area: Area) -> float:
        gap, height = self.size * 0.95, 0.0
        for part in filterfalse(is_blank, parts):
            height += self.part(part, area.inset(0, height)) + gap
        return max(0, height - gap)

    def part(self, part: Part, area: Area) -> float:
        match part:
            case Verdict():
                return self.verdict(part, area)
            case Note():
                return self.note(part, area)
            case Code():
                return self.code(part, area)
            case Quotes():
                return self.facts([(row.name, f"{row.before}[{row.marked}]{row.after}") for row in part.rows], area)
            case Facts():
                return self.facts(part.rows, area)
            case Table():
                return self.table(part, area)
            case Picture():
                return self.picture(part, area)
            case Stack():
                return self.stack(part.parts, area)
            case Beside():
                return self.beside([(side, width) for side, width in part.sides() if not is_blank(side)], area)
        return 0

    def beside(self, sides: Sequence[tuple[Part, float]], area: Area) -> float:
        gap, x, height = self.size * 2, area.x, 0.0
        unit = (area.width - gap * (len(sides) - 1)) / sum(width for _, width in sides)
        for side, width in sides:
            height = max(height, self.part(side, Area(x, area.y, width * unit)))
            x += width * unit + gap
        return height

    def picture(self, picture: Picture, area: Area) -> float:
        height = self.heading(picture.caption, area)
        self.plots.append(Plot(area.inset(0, height), self.plot_height, picture))
        return height + self.plot_height

    def text(self, text: str, area: Area, scale: float = 1, fill: str = INK, *, bold: bool = False) -> float:
        size = self.size * scale
        lines = wrapped(text, area.width, size, bold=bold)
        for number, line in enumerate(lines):
            self.lines.append(TextLine(line, area.x, area.y + size * (1 + number * _LEADING), size, fill, bold))
        return len(lines) * size * _LEADING

    def heading(self, text: str, area: Area) -> float:
        return self.text(text.upper(), area, 0.75, MUTED, bold=True)

    def verdict(self, verdict: Verdict, area: Area) -> float:
        inner = area.inset(self.size * 1.2)
        height = self.heading(verdict.label, inner)
        height += self.text(verdict.headline, inner.inset(0, height), 1.2 if verdict.label else 1.65, bold=True)
        height += self.text(verdict.detail, inner.inset(0, height), 1, MUTED)
        tone = palette.LOSS if verdict.is_loss else palette.FRESH if verdict.is_neutral else palette.CACHED
        self.boxes.append(Rectangle(area._replace(width=self.size * 0.35), height, tone))
        return height

    def note(self, note: Note, area: Area) -> float:
        padding = self.size * 0.5 if note.is_warning else 0
        height = padding
        for text in (note.text, *(f"• {item}" for item in note.items)):
            height += self.text(text, area.inset(padding, height, padding), 0.9, INK if note.is_warning else MUTED)
        if note.is_warning:
            self.boxes.append(Rectangle(area, height + padding, WARNING))
        return height + padding

    def code(self, code: Code, area: Area) -> float:
        size, padding = self.size * 0.82, self.size * 0.5
        letters = int((area.width - 2 * padding) / size / MONOSPACED_EM)
        lines = [piece for line in code.text.splitlines() for piece in textwrap.wrap(printable(line), letters)]
        for number, line in enumerate(lines):
            baseline = area.y + padding + size * (1 + number * _LEADING)
            self.lines.append(TextLine(line, area.x + padding, baseline, size, is_code=True))
        height = len(lines) * size * _LEADING + 2 * padding
        self.boxes.append(Rectangle(area, height, WASH))
        return height

    def facts(self, rows: Sequence[tuple[str, str]], area: Area) -> float:
        scale, padding, gap = 0.78, self.size * 0.6, self.size * 0.15
        names = min(area.width / 4, max(width_of(name, self.size * scale, bold=True) for name, _ in rows))
        height = padding
        for name, text in rows:
            row = area.inset(padding, height, padding)
            height += max(
                self.text(name, row._replace(width=names), scale, bold=True),
                self.text(text, row.inset(names + 1.5 * padding), scale, MUTED),
            )
            height += gap
        self.boxes.append(Rectangle(area, height - gap + padding, WASH))
        return height - gap + padding

    def table(self, table: Table, area: Area) -> float:
        """One that is too wide for its figures is set in smaller text."""
        height = self.heading(table.heading(), area)
        key = 1 if any(table.tints) else 0  # in ems, as the widths below are
        margins = key + 2 * _CELL_PADDING * len(table.columns)
        least, wanted = (_column_ems(table, measure) for measure in (least_width, width_of))
        size = min(self.size, area.width / (sum(least) + margins))
        padding, widths = size * _CELL_PADDING, _shared_out(least, wanted, area.width / size - margins)
        for number, row in enumerate((table.columns, *table.rows), -1):
            top, is_answer = area.inset(0, height), number == table.highlight
            scale, fill = (_COLUMN_HEAD, MUTED) if number < 0 else (1, INK)
            x, tallest = top.x + padding + key * size, 0.0
            for column, (cell, ems) in enumerate(zip(row, widths, strict=True)):
                first, place = len(self.lines), Area(x, top.y + size * _ROW_PADDING, ems * size)
                tallest = max(tallest, self.text(cell, place, scale * size / self.size, fill, bold=is_answer))
                if table.is_numeric(column):
                    self.lines[first:] = [line._replace(x=x + place.width, anchor="end") for line in self.lines[first:]]
                x += place.width + 2 * padding
            tallest += 2 * size * _ROW_PADDING
            if is_answer:
                self.boxes.append(Rectangle(top, tallest, WASH))
            if 0 <= number < len(table.tints) and table.tints[number]:
                swatch = Area(top.x + padding, top.y + size * (_ROW_PADDING + 0.35), size * 0.62)
                self.boxes.append(Rectangle(swatch, swatch.width, table.tints[number]))
            height += tallest
            self.boxes.append(Rectangle(area.inset(0, height - 1), 1, RULE))
        return height


def _column_ems(table: Table, measure: Callable[..., float]) -> list[float]:
    return [
        max(0.1, measure(name, _COLUMN_HEAD), *(measure(row[column], 1, bold=True) for row in table.rows))
        for column, name in enumerate(table.columns)
    ]


def _shared_out(least: Sequence[float], wanted: Sequence[float], room: float) -> list[float]:
    """Each column has the least that it needs. The rest goes first to those that lack little to stay on one line."""
    if sum(wanted) <= room:
        return [width * room / sum(wanted) for width in wanted]
    widths, spare = list(least), room - sum(least)
    for done, column in enumerate(sorted(range(len(least)), key=lambda column: wanted[column] - least[column])):
        extra = min(wanted[column] - least[column], spare / (len(least) - done))
        widths[column] += extra
        spare -= extra
    return widths

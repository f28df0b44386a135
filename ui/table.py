"""A table, and the four ways to write one. Users' text stays text in each."""

import csv
import io
import re
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from .figures import Figure

_FORMULA_START = re.compile(r"\s*[=+\-@]|[\t\r]")


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    highlight: int | None = None  # the row that is the answer
    tints: Sequence[str] = ()  # a colour key for each row, from the palette

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], Figure) for row in self.rows)

    def html(self) -> str:
        styles = [' class="number"' if self.is_numeric(column) else "" for column in range(len(self.columns))]
        head = "".join(
            f'<th scope="col"{style}>{escape(name)}</th>' for name, style in zip(self.columns, styles, strict=True)
        )
        body = ""
        for number, row in enumerate(self.rows):
            tint = self.tints[number] if number < len(self.tints) else ""
            texts = [
                f'<i class="key" style="background:{tint}"></i>' * bool(tint) + escape(row[0]),
                *map(escape, row[1:]),
            ]
            cells = "".join(f"<td{style}>{text}</td>" for text, style in zip(texts, styles, strict=True))
            body += f'<tr class="answer">{cells}</tr>' if number == self.highlight else f"<tr>{cells}</tr>"
        return f'<div class="cc-table"><table aria-label="{escape(self.title)}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'

    def text(self) -> str:
        lines = [[printable(cell) for cell in line] for line in (self.columns, *self.rows)]
        layout = [
            (">" if self.is_numeric(index) else "<", max(map(len, column)))
            for index, column in enumerate(zip(*lines, strict=True))
        ]
        return "\n".join(
            "  ".join(f"{cell:{side}{width}}" for cell, (side, width) in zip(line, layout, strict=True)).rstrip()
            for line in lines
        )

    def markdown(self) -> str:
        lines = [[markdown_text(cell) for cell in line] for line in (self.columns, *self.rows)]
        if self.highlight is not None:
            lines[self.highlight + 1] = [f"**{cell}**" if cell else "" for cell in lines[self.highlight + 1]]
        lines.insert(1, ["---:" if self.is_numeric(column) else "---" for column in range(len(self.columns))])
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def csv(self) -> str:
        out = io.StringIO()
        csv.writer(out).writerows([_csv_cell(cell) for cell in line] for line in (self.columns, *self.rows))
        return out.getvalue()


def printable(text: str) -> str:
    """One line, without the control characters that steer a terminal or break XML."""
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)


def markdown_text(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]|~$#!])", r"\\\1", escape(printable(text), quote=False))
    # Bare addresses, mentions and emoji codes are expanded even when escaped; a word joiner breaks them up unseen.
    return re.sub(r"(:(?=\S)|@|(?<=www)\.|#(?=\d))", "\\1\u2060", escaped, flags=re.IGNORECASE)


def _csv_cell(cell: str) -> str:
    if isinstance(cell, Figure):
        return f"{cell.value:.12g}"
    return "'" + cell if _FORMULA_START.match(cell) else cell

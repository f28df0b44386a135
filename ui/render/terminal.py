"""A document as text for a terminal."""

import textwrap
import unicodedata
from collections.abc import Sequence

from ...model.display import printable
from ..document import Code, Document, Facts, Leaf, Note, Part, Quotes, Verdict, leaves
from ..table import Table

_WIDTH = 100


def text(document: Document) -> str:
    """Without a last newline. Charts and the link are left out."""
    blocks = [_wrapped(document.title), *_blocks(document.parts)]
    for section in document.details:
        if body := _blocks(section.parts, section.title):
            blocks += [f"{printable(section.title)}\n{'-' * _cells(section.title)}".strip(), *body]
    return "\n\n".join(filter(None, blocks))


def _blocks(parts: Sequence[Part], under: str = "") -> list[str]:
    return [block for leaf in leaves(parts) if (block := _block(leaf, under))]


def _block(leaf: Leaf, under: str) -> str:
    match leaf:
        case Verdict():
            lines = [printable(leaf.label), printable(leaf.headline), _wrapped(leaf.detail)]
        case Note():
            lines = [_wrapped(leaf.text), *(_wrapped(f"- {item}", indent=2) for item in leaf.items)]
        case Code():
            lines = [f"    {printable(line)}" for line in leaf.text.splitlines()]
        case Quotes():
            lines = _named([(row.name, f"{row.before}[{row.marked}]{row.after}") for row in leaf.rows])
        case Facts():
            lines = _named(leaf.rows)
        case Table():
            lines = [printable(leaf.heading(under)), _grid(leaf)]
        case _:
            lines = []
    return "\n".join(filter(None, lines))


def _grid(table: Table) -> str:
    lines = [[printable(cell) for cell in line] for line in (table.columns, *table.rows)]
    for column in range(len(table.columns)):
        width, is_numeric = max(_cells(line[column]) for line in lines), table.is_numeric(column)
        for line in lines:
            padding = " " * (width - _cells(line[column]))
            line[column] = padding + line[column] if is_numeric else line[column] + padding
    return "\n".join("  ".join(line).rstrip() for line in lines)


def _named(rows: Sequence[tuple[str, str]]) -> list[str]:
    indent = max((len(name) + 2 for name, _ in rows), default=0)
    return [_wrapped(f"{name}:".ljust(indent) + said, indent) for name, said in rows]


def _wrapped(said: str, indent: int = 0) -> str:
    return textwrap.fill(printable(said), _WIDTH, subsequent_indent=" " * indent, break_on_hyphens=False)


def _cells(said: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in said)

"""A document as CSV: its tables with their exact figures, then its words."""

import csv
import io
import re
from collections.abc import Iterator

from ...model.display import printable
from ..document import Code, Document, Facts, Leaf, Note, Quotes, Verdict, leaves
from ..figures import Figure
from ..table import Table

_FORMULA_START = re.compile(r"\s*[=+\-@]")


def text(document: Document) -> str:
    every_leaf = [*leaves(document.parts), *(leaf for section in document.details for leaf in leaves(section.parts))]
    words = [("Title", document.title), *(row for leaf in every_leaf for row in _words(leaf)), ("Link", document.link)]
    about = Table("About", ["About", ""], [(name, said) for name, said in words if said])
    grids = [_grid(leaf) for leaf in leaves(document.parts) if isinstance(leaf, Table)]
    for section in document.details:
        grids += [_grid(leaf, section.title) for leaf in leaves(section.parts) if isinstance(leaf, Table)]
    return "\r\n".join([*grids, _grid(about)] if about.rows else grids)


def _words(leaf: Leaf) -> Iterator[tuple[str, str]]:
    match leaf:
        case Verdict():
            yield leaf.label or "Verdict", leaf.text
        case Note():
            for said in (leaf.text, *leaf.items):
                yield "Warning" if leaf.is_warning else "Note", said
        case Code():
            yield from (("Code", line) for line in leaf.text.splitlines())
        case Quotes():
            for row in leaf.rows:
                yield row.name, f"{row.before}[{row.marked}]{row.after}"
        case Facts():
            yield from leaf.rows


def _grid(table: Table, heading: str = "") -> str:
    out = io.StringIO()
    if heading:
        csv.writer(out).writerow([_cell(heading)])
    csv.writer(out).writerows([_cell(cell) for cell in line] for line in (table.columns, *table.rows))
    return out.getvalue()


def _cell(cell: str) -> str:
    if isinstance(cell, Figure):
        return f"{cell.value:.12g}"
    cell = printable(cell)
    return "'" + cell if _FORMULA_START.match(cell) else cell

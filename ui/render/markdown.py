"""A document as Markdown, for a pull request or a wiki."""

import re
from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from ...model.display import printable
from ..document import Code, Document, Facts, Leaf, Note, Part, Quotes, Verdict, leaves
from ..table import Table


def text(document: Document) -> str:
    blocks = [f"### {plain(document.title)}"] if document.title else []
    blocks += _blocks(document.parts)
    for section in document.details:
        if body := _blocks(section.parts, section.title):
            blocks += [f"#### {plain(section.title)}", *body]
    if document.link:
        blocks.append(f"[Open in cachecost]({quote(document.link, safe=':/?&=%+@[]')})")
    return "\n\n".join(blocks) + "\n"


def plain(said: str) -> str:
    """Markdown that shows exactly this text."""
    escaped = re.sub(r"([\\`*_\[\]|~$#!])", r"\\\1", escape(printable(said).strip(), quote=False))
    escaped = re.sub(r"^(\d+(?=[.)](?: |$))|(?=[-+](?:[- ]|$)))", r"\1\\", escaped)  # what would start a list
    # Bare addresses, mentions and emoji codes are expanded even when escaped; a word joiner breaks them up unseen.
    return re.sub(r"(:(?=\S)|@|(?<=www)\.|#(?=\d))", "\\1\u2060", escaped, flags=re.IGNORECASE)


def _blocks(parts: Sequence[Part], under: str = "") -> list[str]:
    return [block for leaf in leaves(parts) if (block := _block(leaf, under))]


def _block(leaf: Leaf, under: str) -> str:
    match leaf:
        case Verdict():
            label = f"{plain(leaf.label)}: " if leaf.label else ""
            return f"{label}**{plain(leaf.headline)}** {plain(leaf.detail)}".strip()
        case Note():
            lines = [plain(leaf.text), *(f"- {plain(item)}" for item in leaf.items)]
            return "\n".join(f"> {line}" if leaf.is_warning else line for line in lines)
        case Code():
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", leaf.text))])
            return "\n".join([fence, *map(printable, leaf.text.splitlines()), fence])
        case Quotes():
            return "\n".join(
                f"- **{plain(row.name)}:** {plain(f'{row.before}[{row.marked}]{row.after}')}" for row in leaf.rows
            )
        case Facts():
            return "\n".join(f"- **{plain(name)}:** {plain(said)}" for name, said in leaf.rows)
        case Table():
            heading = leaf.heading(under)
            return f"**{plain(heading)}**\n\n{_grid(leaf)}" if heading else _grid(leaf)
    return ""


def _grid(table: Table) -> str:
    rows = [[plain(cell) for cell in row] for row in table.rows]
    if table.highlight is not None:
        rows[table.highlight] = [f"**{cell}**" if cell else "" for cell in rows[table.highlight]]
    rule = ["---:" if table.is_numeric(column) else "---" for column in range(len(table.columns))]
    return "\n".join(f"| {' | '.join(line)} |" for line in ([*map(plain, table.columns)], rule, *rows))

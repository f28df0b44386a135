"""A table of text and figures."""

from collections.abc import Sequence
from typing import NamedTuple

from .figures import Figure


class Table(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    highlight: int | None = None  # the row that is the answer
    tints: Sequence[str] = ()  # a colour key for each row, from the palette
    shows_title: bool = True  # false where the column heads say it all

    def is_numeric(self, column: int) -> bool:
        return any(isinstance(row[column], Figure) for row in self.rows)

    def heading(self, under: str = "") -> str:
        """The title, unless the first column or the section that it stands `under` says the same."""
        return self.title if self.shows_title and self.title not in (under, self.columns[0]) else ""

"""Claude Code's rows from many small files, made into one table. A table each would double the time."""

from typing import Any

import numpy as np

from ..model.audit.log import Labels
from .batch import Batch
from .claude_code import COLUMNS, FORMAT
from .drafts import Drafts
from .options import ReadOptions
from .records import Records, table_of
from .settling import settled

_ROWS_AT_ONCE = 4000
_ID = 2 + COLUMNS.index("id")  # a row begins with its place and its order


class Pool:
    """They need nothing that only a whole file can tell, since the format is certain and each has an id."""

    def __init__(self, options: ReadOptions) -> None:
        self.drafts = Drafts("", options)
        self.rows: list[tuple[Any, ...]] = []
        self.sizes: dict[str, int] = {}

    def take_from(self, records: Records) -> None:
        rows = records.tables.get((FORMAT, COLUMNS), [])
        if self.drafts.options.columns or not rows or len(rows) != records.count or not all(row[_ID] for row in rows):
            return
        records.tables.clear()
        records.drafts.rows += len(rows)
        self.rows += rows
        self.sizes[records.drafts.name] = len(rows)
        if len(self.rows) >= _ROWS_AT_ONCE:
            self._flush()

    def batches(self) -> list[Batch]:
        self._flush()
        return settled(self.drafts)

    def _flush(self) -> None:
        if self.rows:
            table = table_of(FORMAT, COLUMNS, self.rows)
            table.sources = Labels(np.repeat(np.arange(len(self.sizes)), list(self.sizes.values())), list(self.sizes))
            self.drafts.add(table, len(self.drafts.drafts))
            self.rows, self.sizes = [], {}

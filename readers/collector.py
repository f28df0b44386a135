"""Turns tables into rows. Records with the same keys share a table, whichever file they come from."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow

from ..model.audit.log import MOST_CALLS, OWN_COLUMN, RecordRole, where
from ..model.audit.reading import ColumnUse
from . import extras, labelling, questions
from .counting import side_steps, token_columns
from .layout import INHERITED, ColumnLayout, layout_of
from .names import parse_name
from .options import ReadOptions
from .rollups import tree_columns
from .rows import LINK, NUMBERED_FORMATS, TOTAL, UNCLEAR, FileRows, InputRule, same_label, stacked, typed
from .source_file import SourceFile, too_many
from .suspects import suspects_in
from .table import ADDED, STEP, Mask, RawTable, labelled
from .times import time_columns

_ROWS_AT_ONCE = 20_000
_BYTES_AT_ONCE = 32_000_000
_MOST_SHAPES_NOTED = 50
_TOKENS = ("fresh", "read", "write", "write_long", "output")


class Collector:
    def __init__(self, options: ReadOptions) -> None:
        self.options = options
        self.files: list[SourceFile] = []  # the last is being read
        self.frames: list[pd.DataFrame] = []
        self.own_columns = labelling.OwnColumns(options.group_by)
        self.waiting: dict[tuple[str, tuple[str, ...]], list[tuple[Any, ...]]] = defaultdict(list)
        self.waiting_rows = self.waiting_bytes = 0

    def open(self, name: str) -> SourceFile:
        self.files.append(SourceFile(name, self.options))
        return self.files[-1]

    def add_record(self, origin: str, names: tuple[str, ...], values: tuple[Any, ...], place: int) -> None:
        self.waiting[origin, names].append((len(self.files) - 1, place, *values))
        self.waiting_rows += 1
        if self.waiting_rows >= _ROWS_AT_ONCE:
            self.flush()

    def count_text(self, size: int) -> None:
        """Records hold on to the text that they were parsed from until they are made into a table."""
        self.waiting_bytes += size
        if self.waiting_bytes > _BYTES_AT_ONCE:
            self.flush()

    def flush(self) -> None:
        waiting, self.waiting, self.waiting_rows, self.waiting_bytes = self.waiting, defaultdict(list), 0, 0
        for (origin, names), records in waiting.items():
            cells = np.array(records, object)
            frame = pd.DataFrame(cells[:, 2:], columns=list(names), dtype=object)
            self.add(RawTable(frame, cells[:, 0].astype(int), cells[:, 1].astype(int), origin))

    def finish(self) -> FileRows:
        self.flush()
        unfit = [OWN_COLUMN + name for name in self.own_columns.unfit]
        rows, self.frames = stacked([frame.drop(columns=unfit, errors="ignore") for frame in self.frames]), []
        pyarrow.default_memory_pool().release_unused()  # the text that was parsed, a tenth of a large log's memory
        return FileRows(rows, self.files)

    def add(self, table: RawTable) -> None:
        """Each row ends up as usage, as unreadable, or as known to hold none."""
        layout = layout_of(table.columns, table.without_counts(), table.origin, self.options.columns)
        is_wanted = ~table.holds(layout.conditions["skip"])
        if layout.conditions["only"]:
            is_wanted &= table.holds(layout.conditions["only"])
        columns = labelling.id_columns(table, layout) | tree_columns(table, layout) | {"place": table.places}
        if layout.input and is_wanted.any():
            columns |= self._usage_columns(table, layout, is_wanted)
        else:
            has_counts = np.any([table.counts(column, is_strict=False) > 1 for column in layout.unknown], axis=0)
            was_answered = table.holds({name: ["*"] for name in layout.labels.get("id", []) if "response" in name})
            columns["role"] = np.where(is_wanted & (has_counts | was_answered), UNCLEAR, LINK)

        role = columns["role"]
        for row in sorted(table.problems):
            if is_wanted[row] and role[row] != TOTAL:
                file = self.files[table.files[row]]
                file.cannot_read(where(file.name, int(table.places[row])), table.problems[row])
                role[row], is_wanted[row] = LINK, False
                file.without_usage -= 1
        self._note(table, layout, role)
        is_kept = (role != LINK) | (columns.get("span", 0) != 0)
        if is_kept.any():
            self._keep(table, layout, columns, is_kept)

    def _usage_columns(self, table: RawTable, layout: ColumnLayout, is_wanted: Mask) -> dict[str, Any]:
        counts = token_columns(table, layout)
        tokens: Any = sum(counts.columns[name] for name in _TOKENS)
        columns: dict[str, Any] = extras.role_columns(table, layout) | extras.charge_columns(table, layout, tokens)
        is_record = is_wanted & (columns["role"] != TOTAL)
        is_sound = is_record.copy()
        is_sound[list(table.problems)] = False
        unknown = {column: rows & is_sound for column, rows in counts.unexplained.items() if (rows & is_sound).any()}
        for file in self._files(table, np.any(list(unknown.values()), axis=0)) if unknown else ():
            file.ask(questions.about_counters(file.name, list(unknown), layout))

        times, bad_time = time_columns(table, layout, self.options.day_first)
        for file in self._files(table, is_record) if bad_time else ():
            file.ask(questions.about_time(file.name, bad_time, table.sample(bad_time)[0]))
        for field, suspects in suspects_in(table, layout, counts.columns).items():
            for file in self._files(table, is_record):
                file.suspects[field] = list(dict.fromkeys(file.suspects.get(field, []) + suspects))

        columns |= counts.columns | times
        has_tokens = tokens > 0  # a span of zeros must not pass for the innermost
        is_usage = is_wanted & (has_tokens if "span" in layout.labels else counts.is_given)
        if (is_hit := table.holds(layout.conditions["gateway_hit"])).any():
            columns |= {name: np.where(is_hit, 0, columns[name]) for name in (*_TOKENS, "clue")}
            columns["role"] = np.where(is_hit, RecordRole.GATEWAY_HIT, columns["role"])
        for column in layout.running_output[:1]:
            columns["running_output"] = table.counts(column, is_strict=False)
        if STEP in table.columns:
            columns["step"] = table.counts(STEP)
        if (may_be_chunk := labelling.are_chunks(table) | layout.format.counts_in_every_chunk).any():
            columns["may_be_chunk"] = may_be_chunk
            reasons = [column for column in table.columns if parse_name(column).segments[-1] == "finishreason"]
            columns["ends_stream"] = table.holds({column: ["*"] for column in reasons})
            columns["is_unfinished"] = ~columns["ends_stream"] & any("candidates." in each for each in table.columns)
        return columns | {"role": np.where(is_usage, columns["role"], LINK)}

    def _keep(self, table: RawTable, layout: ColumnLayout, columns: dict[str, Any], is_kept: Mask) -> None:
        codes, numbers = pd.factorize(table.files)
        columns |= self.own_columns.of(table, layout) | labelling.label_columns(table, layout)
        columns["file"] = labelled(codes, [self.files[number].name for number in numbers])
        rule = InputRule(NUMBERED_FORMATS.index(layout.format), layout.input, layout.cached)
        columns["rule"] = same_label(rule, table.size)
        frame = pd.DataFrame({name: typed(name, values) for name, values in columns.items()}, copy=False)
        self.frames.append(frame[is_kept])
        for has_step, step in side_steps(table, layout):
            own = {name: typed(name, values) for name, values in step.items()}
            self.frames.append(frame.assign(**own)[has_step & (frame.role == RecordRole.CALL)])
        if self.files[-1].rows > MOST_CALLS:
            raise too_many(self.files[-1].name)

    def _note(self, table: RawTable, layout: ColumnLayout, role: Any) -> None:
        shown = tuple(column for column in table.columns if not column.startswith((ADDED, INHERITED)))
        used = {column: field for column, field in layout.used.items() if not column.startswith(ADDED)}
        use = ColumnUse(used, [column for column in shown if column not in used])
        records, without_usage = np.bincount(table.files), np.bincount(table.files, role == LINK)
        for number in np.flatnonzero(records):
            file = self.files[number]
            file.rows += int(records[number] - without_usage[number])
            file.without_usage += int(without_usage[number])
            file.mapped.update(layout.mapped)
            if (layout.input or layout.unknown) and len(file.column_use) < _MOST_SHAPES_NOTED:
                file.column_use[layout.format.name, shown] = use

    def _files(self, table: RawTable, rows: Any) -> list[SourceFile]:
        return [self.files[number] for number in np.flatnonzero(np.bincount(table.files[rows]))]

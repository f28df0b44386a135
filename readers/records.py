"""Finds the calls in parsed records, however they are nested, and gathers those with the same keys into tables."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..model.audit.log import Role
from .drafts import Drafts
from .flat import Lists, Row, flatten
from .formats import COMMON
from .labelling import is_id
from .layout import INHERITED, Layout, layout_of
from .names import understood
from .printed import printed_records
from .streams import ANTHROPIC_EVENTS, Held, Streams
from .table import ORDER, ROLE, STEP, Table, holds_no_counts

_ROWS_AT_ONCE = 4000
_MOST_SHAPES = 2000
_MOST_KEYS = 5000
_CONTAINERS = frozenset(COMMON.containers)
_NOT_RECORDS = re.compile(r"(^|\.)(input|output|outputs|request|usage|usageMetadata|usage_metadata)(\.|$)")
_MODEL_OR_NUMBER = re.compile(r"\d+|[\w./:@-]*[a-z][\w.]*-[\w./:@-]*\d[\w./:@-]*", re.IGNORECASE)
_SIDE_STEPS = {"compaction": Role.COMPACTION, "advisor_message": Role.ADVISOR}
_NOTHING: Row = {}


class _Shape(NamedTuple):
    """What is the same for all records with these keys."""

    layout: Layout
    is_kept: bool
    type_columns: list[str]
    finish_column: str | None  # for Gemini's chunks; empty if they have no such column
    inheritable: list[tuple[str, str]]
    messages: list[str]
    is_keyed: bool  # its counters may stand under the name of a model


class Records:
    def __init__(self, drafts: Drafts, origin: str) -> None:
        self.drafts, self.origin = drafts, origin
        self.streams = Streams()
        self.shapes: dict[tuple[str, ...], _Shape] = {}
        self.tables: dict[tuple[str, tuple[str, ...]], list[tuple[Any, ...]]] = {}
        self.count = self.waiting = self.group = 0

    def read(self, record: dict[str, Any], place: int, inherited: Row = _NOTHING) -> bool:
        """Whether it holds usage. A `place` of 0 numbers the records instead of their lines."""
        row: Row = {}
        lists: Lists = {}
        flatten(record, "", row, lists)
        if self.streams.ended:
            self._add_streamed()
        shape = self.shapes.get(tuple(row)) or self._new_shape(row)
        for column in shape.type_columns:
            if row[column] in ANTHROPIC_EVENTS and self.streams.takes_event(
                Held(inherited | row, lists, place), column
            ):
                return True
        if shape.finish_column is not None and not any(is_id(row[each]) for each in shape.layout.labels.get("id", [])):
            is_last = bool(row.get(shape.finish_column))
            if self.streams.takes_chunk(Held(inherited | row, lists, place), is_last):
                return True
        if (lists or shape.messages or shape.is_keyed) and (children := [*self._children(record, row, lists, shape)]):
            handed_down = inherited | {name: row[key] for key, name in shape.inheritable if row[key] is not None}
            if sum(self.read(child, place, handed_down) for child in children):
                return True
        if not shape.is_kept:
            self.drafts.reading.without_usage += inherited is _NOTHING
        elif shape.layout.input:
            self.add_call(inherited | row if inherited else row, lists, place)
        else:
            self.add(self.origin, tuple(row := inherited | row), tuple(row.values()), place)
        return bool(shape.layout.input)

    def add_call(self, row: Row, lists: Lists, place: int, origin: str = "") -> None:
        origin = origin or self.origin
        self.add(origin, tuple(row), tuple(row.values()), place)
        for path, steps in lists.items():
            if path.endswith("iterations"):
                for step in _side_steps(row, path.removesuffix("iterations"), steps):
                    self.add(origin, tuple(step), tuple(step.values()), place)

    def add(self, origin: str, names: tuple[str, ...], values: tuple[Any, ...], place: int) -> None:
        self.count += 1
        self.tables.setdefault((origin, names), []).append((place or -self.count, self.count, *values))
        self.waiting += 1
        if self.waiting >= _ROWS_AT_ONCE:
            self.flush()

    def flush(self) -> None:
        tables, self.tables, self.waiting, self.group = self.tables, {}, 0, self.group + 1
        for (origin, names), rows in tables.items():
            self.drafts.add(table_of(origin, names, rows, len(tables) > 1), self.group)

    def finish(self) -> None:
        self.streams.finish()
        self._add_streamed()
        if self.streams.completed < self.streams.started:
            self.drafts.reading.lacks(
                f"The output of a stream in {self.drafts.name} that ends before its final counts."
            )
        self.flush()

    def _add_streamed(self) -> None:
        for call in self.streams.ended:
            self.add_call(*call)
        self.streams.ended.clear()

    def _new_shape(self, row: Row) -> _Shape:
        if len(row) > _MOST_KEYS:
            raise ValueError(f"it has more than {_MOST_KEYS:,} keys")
        counters = [column for column in row if understood(column).is_counter]
        texts = {each for each in counters if understood(each).is_lone_word and holds_no_counts(each, [row[each]])}
        layout = layout_of(tuple(row), frozenset(texts), self.origin, self.drafts.options.columns)
        finish_column = None
        if layout.format.name == "Gemini" and any("candidates." in each for each in row):
            finish_column = next((each for each in row if understood(each).segments[-1] == "finishreason"), "")
        if len(self.shapes) > _MOST_SHAPES:
            self.shapes.clear()
        shape = self.shapes[tuple(row)] = _Shape(
            layout,
            bool(layout.input or layout.unknown or "span" in layout.labels),
            [column for column in row if column.rpartition(".")[2] == "type" and column.count(".") < 3],
            finish_column,
            [(column, INHERITED + column) for column in row if column not in counters],
            [] if layout.input else [column for column in row if column.rpartition(".")[2] in COMMON.messages],
            bool(re.search(r"\d", layout.root)),
        )
        return shape

    def _children(self, record: dict[str, Any], row: Row, lists: Lists, shape: _Shape) -> Iterator[dict[str, Any]]:
        is_known = bool(shape.layout.format.name)
        for path, items in lists.items():
            if path.rpartition(".")[2] in _CONTAINERS or not (is_known or _NOT_RECORDS.search(path)):
                yield from _objects_in(items)
        for column in shape.messages:
            if isinstance(text := row[column], str) and "oken" in text:
                yield from printed_records(text)
        if shape.is_keyed:
            yield from _keyed(record)


def table_of(origin: str, names: tuple[str, ...], rows: list[tuple[Any, ...]], keeps_order: bool = False) -> Table:
    places, order, *columns = zip(*rows, strict=True)
    named = dict(zip(names, columns, strict=True))
    if keeps_order:
        named[ORDER] = order
    return Table(named, np.array(places, np.int32), origin)


def _objects_in(items: list[Any]) -> Iterator[dict[str, Any]]:
    for item in items:
        if type(item) is dict:
            yield item
        elif type(item) is list:
            yield from _objects_in(item)


def _keyed(holder: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """The records that stand under the name of their model, or under a number."""
    for key, value in holder.items():
        if type(value) is dict and key not in COMMON.content:
            if not _MODEL_OR_NUMBER.fullmatch(key[:200]):
                yield from _keyed(value)
            else:
                yield value if key.isdigit() else value | {"keyed_by": key}


def _side_steps(row: Row, root: str, steps: list[Any]) -> Iterator[Row]:
    """Anthropic bills these with the call, and lists them only among its iterations."""
    steps = [step for step in steps if type(step) is dict]
    served_by = next((step.get("model") for step in steps if step.get("type") == "fallback_message"), None)
    for number, step in enumerate(steps, 1):
        is_declined = served_by and step.get("type") == "message" and step.get("model") not in (None, served_by)
        role = Role.DECLINED if is_declined and step.get("output_tokens") else _SIDE_STEPS.get(str(step.get("type")))
        if role:
            side = {column: value for column, value in row.items() if not understood(column).is_counter}
            side = {column: value for column, value in side.items() if not re.search("cost|search", column)}
            flatten(step, root, side, {})
            yield side | {ROLE: int(role), STEP: number}

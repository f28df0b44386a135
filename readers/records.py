"""Finds the calls in one file's parsed records, however they are nested."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..model.audit.log import RecordRole, where
from ..model.audit.reading import ColumnUse
from . import questions
from .collector import Collector
from .documents import PIECE_OF
from .flat import FlatRecord, Lists, as_record, flatten
from .formats import COMMON
from .keyed import keyed_records, may_be_keyed
from .layout import INHERITED, ColumnLayout, layout_of
from .names import CACHE, OUTPUT, could_be_tokens, parse_name
from .printed import printed_records
from .streams import ANTHROPIC_EVENTS, StreamEvent, Streams
from .table import ROLE, STEP, holds_no_counts, text_of
from .totals import shortfall

_MOST_SHAPES = 2000
_MOST_KEYS = 5000
_FEWEST_TOKENS, _MOST_TOKENS = 10, 1e9  # beyond that lie timestamps
_CONTAINERS = frozenset(COMMON.containers)
_NOT_RECORDS = re.compile(r"(^|\.)(input|output|outputs|request|usage|usageMetadata|usage_metadata|iterations)(\.|$)")
_OUTPUT_OR_USAGE = re.compile(r"(^|\.)(outputs?|usage)(\.|$)")
_COUNTER = re.compile(
    r"(?!.*(max|limit))[\w.]{0,60}(input|output|prompt|completion)[._]?tokens?[\w.]{0,60}", re.IGNORECASE
)
_NUMBERS = re.compile(r"[\d., ]*[1-9][\d., ]*")
_SIDE_STEPS = {"compaction": RecordRole.COMPACTION, "advisor_message": RecordRole.ADVISOR}
_NOTHING: FlatRecord = {}


class _Shape(NamedTuple):
    """What is the same for all records with these keys."""

    layout: ColumnLayout
    output: str  # its column, if it has one
    type_columns: list[str]
    inheritable: list[tuple[str, str]]
    messages: list[str]
    is_keyed: bool  # its counters may stand under the name of a model
    possible_counts: list[str]  # if no format claims it


class _Tally(NamedTuple):
    """The nested calls so far. What a record holds is the difference between before and after it."""

    calls: int = 0
    input: float = 0
    output: float = 0


class _Unclaimed(NamedTuple):
    """A record that holds numbers, but that no format claims."""

    place: int
    layout: ColumnLayout
    keys: list[str]
    numeric_keys: list[str]


class Records:
    def __init__(self, collector: Collector, origin: str) -> None:
        self.collector, self.file, self.origin = collector, collector.files[-1], origin
        self.streams = Streams()
        self.shapes: dict[tuple[str, ...], _Shape] = {}
        self.count = 0
        self.has_calls = False
        self.tally, self.last_size = _Tally(), (0.0, 0.0)
        self.open_totals = 0  # the records being read whose own counts may be a total of the calls inside them
        self.tally_before: dict[int, _Tally] = {}  # for each object that comes in pieces
        self.unclaimed: list[_Unclaimed] = []

    def read(self, record: dict[str, Any], place: int) -> None:
        """A `place` of 0 numbers the records instead of their lines."""
        if not self._read(record, place, _NOTHING) and not self.unclaimed:
            self.file.without_usage += 1
        for at, layout, keys, numeric in self.unclaimed:
            why = f"it holds numbers in {', '.join(numeric[:3])}, but no input count that is understood"
            self.file.cannot_read(where(self.file.name, at), why)
            if not self.file.offer:
                self.file.offer, used = questions.about_input(self.file.name, keys, numeric), layout.used
                self.file.column_use["", tuple(keys)] = ColumnUse(used, [key for key in keys if key not in used])
        self.unclaimed.clear()

    def _read(self, record: dict[str, Any], place: int, inherited: FlatRecord) -> bool:
        """Whether it holds usage."""
        piece = record.pop(PIECE_OF, None)
        row: FlatRecord = {}
        lists: Lists = {}
        flatten(record, "", row, lists)
        if self.streams.ended:
            self._add_streamed()
        shape = self.shapes.get(tuple(row)) or self._new_shape(row)
        for column in shape.type_columns:
            if row[column] in ANTHROPIC_EVENTS and self.streams.takes_event(
                StreamEvent(inherited | row, lists, place), column
            ):
                return True
        layout, has_children = shape.layout, False
        if lists or piece or shape.messages or shape.is_keyed:
            before, unclaimed = self.tally, len(self.unclaimed)
            if piece:
                before = self.tally_before.setdefault(piece.number, before)
            handed_down = inherited | {name: row[key] for key, name in shape.inheritable if row[key] is not None}
            children = [*self._children(row, lists, shape)]
            self.open_totals += (may_be_total := bool(layout.input or piece))
            has_usage = sum(self._read(child, place, handed_down) for child in children) > 0
            self.open_totals -= may_be_total
            has_children = bool(children or piece)
            if layout.input:  # its own counts account for what it holds
                del self.unclaimed[unclaimed:]
            if piece and not piece.is_last:
                return has_usage
            if has_usage or self.tally.calls > before.calls:
                self._check_total(shape, row, lists, before, place)
                return True
            if shape.is_keyed and sum(
                self._read(child, place, handed_down) for child in keyed_records(record, self.file)
            ):
                return True
        if layout.input:
            if self.open_totals:
                self.last_size = size = _size(shape, row)
                self.tally = _Tally(self.tally.calls + 1, self.tally.input + size[0], self.tally.output + size[1])
            if lists:
                row |= _cache_counts_in(lists, layout)
            self.add_call(inherited | row if inherited else row, lists, place)
        elif "span" in layout.labels:
            self.add(self.origin, tuple(row := inherited | row), tuple(row.values()), place)
            self.file.without_usage -= inherited is _NOTHING  # the collector counts it
        elif (numeric := _numeric_keys(shape, row)) and (not has_children or _are_tokens_in_and_out(numeric)):
            self.count += not place
            self.unclaimed.append(_Unclaimed(place or -self.count, layout, list(row), numeric))
        return bool(layout.input)

    def _check_total(self, shape: _Shape, row: FlatRecord, lists: Lists, before: _Tally, place: int) -> None:
        """The counts of a record that holds calls are their total, or repeat the last of them."""
        if not shape.layout.input or self.tally.calls == before.calls:
            return
        own, below = _size(shape, row), (self.tally.input - before.input, self.tally.output - before.output)
        why = shortfall(own, below)
        is_explained = own[0] == below[0] or own[1] == below[1] or own == self.last_size or not any(own)
        if not (why or is_explained or shape.is_keyed or any(map(_is_container, lists))):
            why = "its own counts are not the total of the calls inside it, and may be another call"
        if why:
            self.file.cannot_read(where(self.file.name, place) if place else self.file.name, why)

    def add_call(self, row: FlatRecord, lists: Lists, place: int, origin: str = "") -> None:
        origin = origin or self.origin
        self.add(origin, tuple(row), tuple(row.values()), place)
        for path, steps in lists.items():
            if path.endswith("iterations"):
                for step in _side_steps(row, path.removesuffix("iterations"), steps):
                    self.add(origin, tuple(step), tuple(step.values()), place)

    def add(self, origin: str, names: tuple[str, ...], values: tuple[Any, ...], place: int) -> None:
        self.count += 1
        self.has_calls = True
        self.collector.add_record(origin, names, values, place or -self.count)

    def finish(self) -> None:
        self.streams.end_message()
        self._add_streamed()
        if self.streams.completed < self.streams.started:
            self.file.cannot_read(self.file.name, "a stream ends before its final counts, so its output is missing")

    def _add_streamed(self) -> None:
        for call in self.streams.ended:
            self.add_call(*call)
        self.streams.ended.clear()

    def _new_shape(self, row: FlatRecord) -> _Shape:
        if len(row) > _MOST_KEYS:
            raise ValueError(f"it has more than {_MOST_KEYS:,} keys")
        counters = [column for column in row if parse_name(column).is_counter]
        lone = [column for column in counters if parse_name(column).is_lone_word]
        texts = frozenset(column for column in lone if holds_no_counts(column, [text_of(row[column])]))
        layout = layout_of(tuple(row), texts, self.origin, self.file.options.columns)
        self.file.mapped.update(layout.mapped)
        if len(self.shapes) > _MOST_SHAPES:
            self.shapes.clear()
        shape = self.shapes[tuple(row)] = _Shape(
            layout,
            next(iter(layout.counts.get(OUTPUT) or layout.elsewhere.get(OUTPUT, [])), ""),
            [column for column in row if column.rpartition(".")[2] == "type" and column.count(".") < 3],
            [(column, INHERITED + column) for column in row if column not in counters],
            [] if layout.input else [column for column in row if column.rpartition(".")[2] in COMMON.messages],
            any(map(may_be_keyed, (layout.input, *layout.copies))),
            [column for column in (*layout.unknown, *layout.unclaimed) if could_be_tokens(column)],
        )
        return shape

    def _children(self, row: FlatRecord, lists: Lists, shape: _Shape) -> Iterator[dict[str, Any]]:
        for path, items in lists.items():
            is_container = _is_container(path) or (path == "usage" and not shape.layout.input)
            if is_container or not ("span" in shape.layout.labels or _NOT_RECORDS.search(path)):
                yield from _objects_in(items)
        for column in shape.messages:
            if isinstance(text := row[column], str) and "oken" in text:
                yield from printed_records(text)


def _is_container(path: str) -> bool:
    return path.rpartition(".")[2] in _CONTAINERS


def _number(value: Any) -> float:
    if type(value) is str and value.isdecimal() and len(value) < 20:
        return int(value)
    return value if type(value) in (int, float) and 0 < value < 1e19 else 0


def _is_count(key: str, value: Any) -> bool:
    """Whether a value may count tokens. One under 10 does only under a clear name, such as `output_tokens`."""
    name = parse_name(key)
    fewest = 1 if name.field in (*CACHE, OUTPUT) and not name.is_lone_word else _FEWEST_TOKENS
    return fewest <= (number := _number(value)) < _MOST_TOKENS and number % 1 == 0


def _numeric_keys(shape: _Shape, row: FlatRecord) -> list[str]:
    """Those that may count tokens. Where a value names a counter, as in a metric or a cost report, any number may."""
    if numeric := [key for key in shape.possible_counts if _is_count(key, row[key])]:
        return numeric
    if not (shape.possible_counts and any(type(text) is str and _COUNTER.fullmatch(text) for text in row.values())):
        return []
    return [key for key in shape.possible_counts if _NUMBERS.fullmatch(str(row[key]))]


def _are_tokens_in_and_out(keys: list[str]) -> bool:
    """A record with a list often has numbers such as `size` or `page`. Two that are named for tokens are usage."""
    return sum("token" in key.lower() for key in keys) > 1


def _size(shape: _Shape, row: FlatRecord) -> tuple[float, float]:
    return _number(row[shape.layout.input]), _number(row.get(shape.output))


def _objects_in(items: list[Any]) -> Iterator[dict[str, Any]]:
    for item in items:
        if type(item) is dict:
            yield item
        elif type(item) is list:
            yield from [record] if (record := as_record(item)) else _objects_in(item)


def _cache_counts_in(lists: Lists, layout: ColumnLayout) -> FlatRecord:
    """Those that a call's record lacks, but that a list in its output or usage holds."""
    lacking = {*CACHE} - layout.fields
    counts: FlatRecord = {}
    for path, items in lists.items():
        if _OUTPUT_OR_USAGE.search(path) and not path.endswith("iterations"):
            for item in _objects_in(items):
                row: FlatRecord = {}
                flatten(item, f"{path}.", row, {})
                counts |= {key: value for key, value in row.items() if value and parse_name(key).field in lacking}
    return counts


def _side_steps(row: FlatRecord, root: str, steps: list[Any]) -> Iterator[FlatRecord]:
    """Anthropic bills these with the call, and lists them only among its iterations."""
    steps = [step for step in steps if type(step) is dict]
    served_by = next((step.get("model") for step in steps if step.get("type") == "fallback_message"), None)
    for number, step in enumerate(steps, 1):
        is_declined = served_by and step.get("type") == "message" and step.get("model") not in (None, served_by)
        role = (
            RecordRole.DECLINED if is_declined and step.get("output_tokens") else _SIDE_STEPS.get(str(step.get("type")))
        )
        if role:
            side = {column: value for column, value in row.items() if not parse_name(column).is_counter}
            side = {column: value for column, value in side.items() if not re.search("cost|search", column)}
            flatten(step, root, side, {})
            yield side | {ROLE: int(role), STEP: number}

"""Calls as they were logged, in columns. Memory grows with the calls, not with the bytes they came from."""

from datetime import date
from enum import IntEnum
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..scenario.inputs import InputError, quoted
from ..scenario.units import DAY
from .reading import Reading

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]
Item = TypeVar("Item", bound=np.generic)

MOST_CALLS = 5_000_000
EPOCH = date(1970, 1, 1).toordinal()
TENANT, ROUTE, SESSION, PREFIX, MODEL, BY_DAY, FILE = "tenant", "route", "session", "prefix", "model", "day", "file"


class Role(IntEnum):
    CALL = 0
    BUCKET = 1  # the sum of several calls
    COMPACTION = 2  # billed with a call, and left out of its counters
    ADVISOR = 3  # likewise, and on a prompt and model that the provider chose
    DECLINED = 4  # likewise: an attempt by the model that was asked, before another took over
    GATEWAY_HIT = 5  # a gateway answered from its own cache, so no provider was called and every count is 0


class Columns(NamedTuple):
    """A column that holds one value throughout takes no memory, and cannot be written to."""

    fresh: Floats
    read: Floats
    write: Floats  # at any TTL
    write_long: Floats  # the part of `write` at the model's longer TTL
    output: Floats
    time: Floats  # of the request, where the log tells it apart from the answer
    answered: Floats
    role: Floats
    tier_tokens: Floats  # for a bucket, a prompt size inside its price tier
    reported_cost: Floats
    cache_effect: Floats  # dollars that caching added, where the writes are not itemised
    searches: Floats
    requests: Floats  # the calls in a bucket; NaN where the log does not say, and for a single call

    @property
    def prompt(self) -> Floats:
        return self.fresh + self.read + self.write

    @property
    def hit_rate(self) -> float | None:
        """Of the single calls, if there are any."""
        is_call = self.role == Role.CALL
        return float((self.read[is_call] > 0).mean()) if is_call.any() else None

    def take(self, rows: Indexes | Mask) -> "Columns":
        return self if is_everything(rows, len(self.time)) else Columns(*(picked(column, rows) for column in self))


def is_everything(rows: Indexes | Mask, count: int) -> bool:
    """For a mask or ascending positions. Most logs are of one kind throughout, and need no copy."""
    return bool(rows.all()) if rows.dtype == np.bool_ else len(rows) == count


def constant(value: Any, count: int, dtype: type[Item]) -> NDArray[Item]:
    """One value, seen `count` times."""
    cell = np.array([value], dtype)
    cell.flags.writeable = False
    return np.ndarray((count,), cell.dtype, cell, strides=(0,))


def is_constant(column: NDArray[Any]) -> bool:
    return len(column) > 0 and column.strides == (0,)


def picked(column: NDArray[Item], rows: Indexes | Mask) -> NDArray[Item]:
    if not is_constant(column):
        return column[rows]
    return constant(column[0], int(rows.sum()) if rows.dtype == np.bool_ else len(rows), column.dtype.type)


def day_of(time: float) -> date:
    return date.fromordinal(int(time // DAY) + EPOCH)


class Labels(NamedTuple):
    """A label for each row, as a position in `names`. The empty name stands for none."""

    codes: NDArray[np.integer[Any]]
    names: list[str]

    def at(self, row: int) -> str:
        return self.names[int(self.codes[row])]

    def renamed(self, names: list[str]) -> "Labels":
        """With a new name for each old one. Those that now agree become one."""
        positions = {name: code for code, name in enumerate(dict.fromkeys(names))}
        return Labels(np.array([positions[name] for name in names], np.intp)[self.codes], list(positions))


class Log(NamedTuple):
    """In order of time. `kind`, `task` and `prefix` are positions in the lists of the same name in the plural."""

    columns: Columns
    kind: Indexes
    task: Indexes
    prefix: Indexes
    kinds: list[tuple[str, tuple[str, ...]]]  # a logged model id, and the modes it was bought in
    tasks: list[str]  # a leading "?" marks one that may mix several conversations
    prefixes: list[str]
    attributes: dict[str, Labels]  # the log's other columns, and `tenant` and `route` whatever it calls them
    source: Labels  # the file
    place: NDArray[np.int32]  # the line; where lines tell nothing, minus the record's number
    ids: NDArray[np.bytes_]
    reading: Reading

    @property
    def tenant(self) -> Labels | None:
        return self.attributes.get(TENANT)

    def labels(self, name: str) -> Labels:
        """By one of `reading.groupable`, in any letter case, or by the end of one: `plan` for `metadata.plan`."""
        found = self._group_named(name)
        if found in self.attributes:
            return self.attributes[found]
        if found == MODEL:
            return Labels(self.kind, []).renamed([model for model, _ in self.kinds])
        if found == SESSION:
            return Labels(self.task, self.tasks).renamed([task.removeprefix("?") for task in self.tasks])
        if found == BY_DAY:
            days, codes = np.unique(np.floor(self.columns.time / DAY), return_inverse=True)
            return Labels(codes, ["" if np.isnan(day) else day_of(day * DAY).isoformat() for day in days])
        return Labels(self.prefix, self.prefixes) if found == PREFIX else self.source

    def where(self, row: int) -> str:
        """Enough to find one request again: `usage.jsonl, line 12 (msg_01AB)`."""
        place, identity = int(self.place[row]), self.ids[row].decode(errors="replace")
        text = f"{self.source.at(row)}, {'line' if place > 0 else 'record'} {abs(place):,}"
        return f"{text} ({identity})" if identity else text

    def _group_named(self, name: str) -> str:
        groups = {group: group for group in (*self.reading.groupable, *self.attributes)}
        for taken in self.reading.taken.values():
            for column, field in taken.used.items():
                if (group := {"task": SESSION, "prefix_hash": PREFIX}.get(field, field)) in groups:
                    groups.setdefault(column, group)
                    groups.setdefault(field, group)
        groups |= {MODEL: MODEL, FILE: FILE}
        wanted = name.strip().lower()
        matches = [each for each in groups if each.lower() == wanted] or [
            each for each in groups if f".{each.lower()}".endswith(f".{wanted}")
        ]
        if not matches:
            choices = ", ".join(self.reading.groupable[:30])
            raise InputError("by", f"the log has no column or attribute {quoted(name)}. It has {choices}.")
        return groups[matches[0]]

"""Calls as they were logged, in columns. Memory grows with the calls, not with the bytes they came from."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from hashlib import blake2s
from itertools import chain
from typing import NamedTuple, TypeVar

import msgspec
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indexes = NDArray[np.intp]
Mask = NDArray[np.bool_]
Label = TypeVar("Label", bound=Hashable)

MOST_CALLS = 5_000_000
MOST_EXAMPLES = 8


class Role(IntEnum):
    CALL = 0
    BUCKET = 1  # the sum of an unknown number of calls
    COMPACTION = 2  # billed with a call, and left out of its counters
    ADVISOR = 3  # likewise, and on a prompt and model that the provider chose


class Call(msgspec.Struct, gc=False):
    """What a reader makes of one record. The numbers come first, in the order of `Columns`."""

    fresh: float
    read: float
    write: float  # at any TTL
    write_long: float  # the part of `write` at the model's longer TTL
    output: float
    time: float = math.nan  # of the request, where the log tells it apart from the answer
    answered: float = math.nan
    role: float = Role.CALL
    tier_tokens: float = math.nan  # for a bucket, a prompt size inside its price tier
    reported_cost: float = math.nan
    cache_effect: float = math.nan  # dollars that caching added, where the writes are not itemised
    searches: float = 0
    model: str = ""
    modes: tuple[str, ...] = ()
    task: str = ""  # a leading "?" marks one that may mix several conversations
    prefix: str = ""
    id: str = ""  # rows with the same id are one call, logged more than once


class Columns(NamedTuple):
    fresh: Floats
    read: Floats
    write: Floats
    write_long: Floats
    output: Floats
    time: Floats
    answered: Floats
    role: Floats
    tier_tokens: Floats
    reported_cost: Floats
    cache_effect: Floats
    searches: Floats

    @property
    def prompt(self) -> Floats:
        return self.fresh + self.read + self.write

    def take(self, rows: Indexes | Mask) -> "Columns":
        return self if is_everything(rows, len(self.time)) else Columns(*(column[rows] for column in self))


def is_everything(rows: Indexes | Mask, count: int) -> bool:
    """For a mask or ascending positions. Most logs are of one kind throughout, and need no copy."""
    return bool(rows.all()) if rows.dtype == np.bool_ else len(rows) == count


@dataclass
class Reading:
    """What became of the input that gave no calls."""

    formats: Counter[str] = field(default_factory=Counter)
    unreadable: int = 0
    without_usage: int = 0
    repeats: int = 0
    examples: list[str] = field(default_factory=list)
    skipped_files: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)  # what a file that was read does not say

    def cannot_read(self, where: str, why: object) -> None:
        self.unreadable += 1
        if len(self.examples) < MOST_EXAMPLES:
            self.examples.append(f"{where}: {str(why)[:160]}")

    def add(self, other: "Reading") -> None:
        self.formats += other.formats
        self.unreadable += other.unreadable
        self.without_usage += other.without_usage
        self.repeats += other.repeats
        self.examples = (self.examples + other.examples)[:MOST_EXAMPLES]
        self.skipped_files += other.skipped_files
        self.gaps += other.gaps


class Log(NamedTuple):
    """`kind`, `task` and `prefix` are positions in the lists of the same name in the plural."""

    numbers: Floats  # one row for each of `Columns`
    kind: Indexes
    task: Indexes
    prefix: Indexes
    identity: NDArray[np.int64]  # a hash of the id, or 0 for none
    kinds: list[tuple[str, tuple[str, ...]]]  # a logged model id, and the modes it was bought in
    tasks: list[str]
    prefixes: list[str]
    reading: Reading

    @property
    def columns(self) -> Columns:
        return Columns(*self.numbers)

    @classmethod
    def of(cls, calls: Sequence[Call], reading: Reading) -> "Log":
        width = len(Columns._fields)
        fields = list(zip(*map(msgspec.structs.astuple, calls), strict=True)) or [()] * (width + 5)
        models, modes, tasks, prefixes, ids = fields[width:]
        kinds = list(zip(models, modes, strict=True))
        (kind, kinds), (task, task_names), (prefix, prefix_names) = _coded(kinds), _coded(tasks), _coded(prefixes)
        hashes = [blake2s(each.encode(errors="replace"), digest_size=8).digest() if each else bytes(8) for each in ids]
        numbers = np.fromiter(chain.from_iterable(fields[:width]), np.float64, width * len(calls)).reshape(width, -1)
        return cls(
            numbers,
            kind,
            task,
            prefix,
            np.frombuffer(b"".join(hashes), np.int64),
            kinds,
            task_names,
            prefix_names,
            reading,
        )

    @classmethod
    def merged(cls, logs: Sequence["Log"]) -> "Log":
        """In order of time. Of the rows that share an id, the one with the most output stays: early ones are partial."""
        reading = Reading()
        for log in logs:
            reading.add(log.reading)
        numbers, identity = (
            np.concatenate([log.numbers for log in logs], axis=1),
            np.concatenate([log.identity for log in logs]),
        )
        columns, in_order = Columns(*numbers), np.sort(identity)
        repeated = in_order[1:][(in_order[1:] == in_order[:-1]) & (in_order[1:] != 0)]
        rivals = np.flatnonzero(np.isin(identity, repeated))
        rivals = rivals[np.lexsort((columns.time[rivals], -columns.output[rivals], identity[rivals]))]
        rows = np.delete(np.arange(len(identity)), rivals[1:][identity[rivals[1:]] == identity[rivals[:-1]]])
        rows = rows[np.argsort(columns.time[rows], kind="stable")]
        reading.repeats += len(identity) - len(rows)
        kind, kinds = _recoded((log.kind, log.kinds) for log in logs)
        task, tasks = _recoded((log.task, log.tasks) for log in logs)
        prefix, prefixes = _recoded((log.prefix, log.prefixes) for log in logs)
        return cls(
            numbers.take(rows, axis=1),
            kind[rows],
            task[rows],
            prefix[rows],
            identity[rows],
            kinds,
            tasks,
            prefixes,
            reading,
        )


def _coded(labels: Sequence[Label]) -> tuple[Indexes, list[Label]]:
    codes = {label: code for code, label in enumerate(dict.fromkeys(labels))}
    return np.fromiter(map(codes.__getitem__, labels), np.intp, len(labels)), list(codes)


def _recoded(pieces: Iterable[tuple[Indexes, list[Label]]]) -> tuple[Indexes, list[Label]]:
    codes: dict[Label, int] = {}
    parts = [
        np.array([codes.setdefault(label, len(codes)) for label in labels], np.intp)[column]
        for column, labels in pieces
    ]
    return np.concatenate(parts), list(codes)

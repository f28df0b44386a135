"""Sums that stand under a model's name, a day or a number: `{"by_model": {"gpt-5": {"input_tokens": 5}}}`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from . import questions
from .flat import FlatRecord, day_in, flatten
from .formats import COMMON
from .names import CACHE, INPUTS, OUTPUT, parse_name
from .source_file import SourceFile

_MODEL = re.compile(r"[\w./:@-]*[a-z][\w.]*-[\w./:@-]*\d[\w./:@-]*", re.IGNORECASE)
_BILLED = (*INPUTS, *CACHE, OUTPUT)
_AS_MODEL = "keyed_by"  # the key under which a record is given the name that it stood under

Record = dict[str, Any]


class _Entry(NamedTuple):
    path: tuple[str, ...]  # of its list, without digits, so that the lists of several months are one
    record: Record
    is_keyed: bool


def may_be_keyed(column: str) -> bool:
    return bool(re.search(r"\d", column.rpartition(".")[0]))


def keyed_records(summary: Record, file: SourceFile) -> list[Record]:
    """A summary may list the same usage by model, by day and in total. One list then stands for them all.

    Empty if the lists do not add up to its other counts, since only the user can then say which are billed.
    """
    lists: defaultdict[tuple[str, ...], list[Record]] = defaultdict(list)
    totals: defaultdict[tuple[str, ...], float] = defaultdict(float)
    uncounted: list[Record] = []  # read all the same, as they may hold counts that are not understood
    for entry in _entries(summary, ()):
        tokens = _tokens_in(entry.record)
        if entry.is_keyed:
            (lists[entry.path] if tokens else uncounted).append(entry.record)
        elif tokens:
            totals[entry.path] += tokens
    chosen = _without_copies([*lists.values()], {*totals.values()}, file) if lists else []
    return [] if totals and not chosen else chosen + uncounted


def _without_copies(lists: list[list[Record]], totals: set[float], file: SourceFile) -> list[Record]:
    everything = [*chain(*lists)]
    fullest = max(lists, key=lambda records: (_sum(records), bool(_models(records))))
    if totals:
        return next((records for records in (fullest, everything) if totals == {_sum(records)}), [])
    if all(_sum(each) == _sum(fullest) and _models(each) <= _models(fullest) for each in lists):
        return fullest
    if file.options.count_once is None:
        why = "there are several lists of sums. The largest may cover the others"
        file.ask(questions.about_repeats(file.name, why))
    return fullest if file.options.count_once else everything


def _entries(holder: Record, path: tuple[str, ...]) -> Iterator[_Entry]:
    """Every object in a summary. Beside `gpt-5` and `gpt-4o`, one with the same fields under another key, such as
    `all`, is left out if it is their total, and otherwise joins their list."""
    yield _Entry(path[:-1], {key: value for key, value in holder.items() if type(value) is not dict}, is_keyed=False)
    objects = {key: value for key, value in holder.items() if type(value) is dict and key not in COMMON.content}
    keyed = [key for key in objects if key.isdigit() or day_in(key) or _MODEL.fullmatch(key[:200])]
    their_keys, their_sum = {*chain(*(objects.pop(key) for key in keyed))}, _sum([holder[key] for key in keyed])
    for key, value in objects.items():
        if their_keys.isdisjoint(value):
            yield from _entries(value, (*path, re.sub(r"\d", "", key)))
        elif _tokens_in(value) != their_sum:
            keyed.append(key)
    for key in keyed:
        name = {} if key.isdigit() else day_in(key) or {_AS_MODEL: key}
        yield _Entry(path, holder[key] | name, is_keyed=True)


def _models(records: list[Record]) -> set[str]:
    return {record[_AS_MODEL] for record in records if _AS_MODEL in record}


def _sum(records: list[Record]) -> float:
    return sum(map(_tokens_in, records))


def _tokens_in(record: Record) -> float:
    """Of its outermost counters, as any further in break those down."""
    row: FlatRecord = {}
    flatten(record, "", row, {})
    counts = {
        key: value for key, value in row.items() if type(value) in (int, float) and parse_name(key).field in _BILLED
    }
    depth = min(map(_depth, counts), default=0)
    return float(sum(value for key, value in counts.items() if _depth(key) == depth))


def _depth(column: str) -> int:
    return len(re.findall(r"\.(?!\d)", column))  # the dot in gpt-5.4 is no step

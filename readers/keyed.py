"""Sums that stand under the name of their model, or under a number: `{"by_model": {"gpt-5": {"input_tokens": 5}}}`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

from .flat import FlatRecord, flatten
from .formats import COMMON
from .names import CACHE, INPUTS, OUTPUT, parse_name

_MODEL_OR_NUMBER = re.compile(r"\d+|[\w./:@-]*[a-z][\w.]*-[\w./:@-]*\d[\w./:@-]*", re.IGNORECASE)
_BILLED = (*INPUTS, *CACHE, OUTPUT)


class _Entry(NamedTuple):
    path: tuple[str, ...]  # of the object that holds it, without digits, so that all days share one
    record: dict[str, Any]
    is_keyed: bool


def may_be_keyed(column: str) -> bool:
    return bool(re.search(r"\d", column.rpartition(".")[0]))


def keyed_records(record: dict[str, Any]) -> list[dict[str, Any]]:
    """A summary may list the same usage by model, by day and in total. One list by model then stands for them all.

    Empty if the lists add up differently, since only the user can then say which is billed.
    """
    by_depth: defaultdict[int, list[dict[str, Any]]] = defaultdict(list)
    other_sums: defaultdict[tuple[str, ...], float] = defaultdict(float)
    for entry in _entries(record, ()):
        if entry.is_keyed:
            by_depth[len(entry.path)].append(entry.record)
        else:
            other_sums[entry.path] += _tokens_in(entry.record)
    by_sum = {sum(map(_tokens_in, by_depth[depth])): by_depth[depth] for depth in sorted(by_depth, reverse=True)}
    return [*chain(*by_sum.values())] if {*other_sums.values()} <= {sum(by_sum)} else []


def _entries(holder: dict[str, Any], path: tuple[str, ...]) -> Iterator[_Entry]:
    """An object that stands among those of models, and is like them, is one of them whatever its name."""
    if _tokens_in(own := {key: value for key, value in holder.items() if type(value) is not dict}):
        yield _Entry(path[:-1], own, is_keyed=False)
    objects = {key: value for key, value in holder.items() if type(value) is dict and key not in COMMON.content}
    named = {key for key in objects if _MODEL_OR_NUMBER.fullmatch(key[:200])}
    their_keys = {inner for key in named for inner in objects[key]}
    for key, value in objects.items():
        if key in named or (their_keys & value.keys() and _tokens_in(value)):
            yield _Entry(path, value if key.isdigit() else value | {"keyed_by": key}, is_keyed=True)
        else:
            yield from _entries(value, (*path, re.sub(r"\d", "", key)))


def _tokens_in(record: dict[str, Any]) -> float:
    row: FlatRecord = {}
    flatten(record, "", row, {})
    return sum(value for key, value in row.items() if type(value) in (int, float) and parse_name(key).field in _BILLED)

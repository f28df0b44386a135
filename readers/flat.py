"""A nested record as one row: `{"usage": {"input_tokens": 5}}` has the column `usage.input_tokens`."""

import re
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

from .formats import COMMON
from .names import parse_name
from .printed import printed_records

FlatRecord = dict[str, Any]
Lists = dict[str, list[Any]]

_CONTENT, _EMBEDDED = frozenset(COMMON.content), frozenset(COMMON.embedded)
_ONE_IN_PIECES = ("outputBodyJson", "candidates", "references")  # lists whose items all describe their holder
_MANY_KEYS = 100
_MOST_ATTRIBUTE_NAMES = 5000
_DAY = re.compile(r"20\d\d-\d\d-\d\d")
_NAMES_COUNTS = re.compile("usage|token", re.IGNORECASE)
_NUMBERED = re.compile(r"\.\d+(\.|$)")


def flatten(record: dict[Any, Any], path: str, row: FlatRecord, lists: Lists) -> None:
    """Fills `row`, and `lists` with the lists that may hold further records."""
    if len(record) > _MANY_KEYS and all(type(value) is dict for value in record.values()):
        lists[path] = [value | day_in(key) for key, value in record.items()]  # records by their ids or days
        return
    if "columns" in record:
        record = _with_named_rows(record)
    for key, value in record.items():
        kind = type(value)
        if kind is str:
            if value[:1] == "{" and _may_embed(key) and (inner := _embedded(value)) is not None:
                flatten(inner, f"{path}{key}.", row, lists)
            else:
                row[path + key] = value
        elif (kind is not dict and kind is not list) or not value or key in _CONTENT:
            row[path + key] = None if kind is dict or kind is list else value
        elif kind is dict:
            flatten(value, f"{path}{key}.", row, lists)
        else:
            _flatten_list(key, value, path + key, row, lists)


def day_in(key: Any) -> FlatRecord:
    """A key that is a day, as a column for the sums that stand under it."""
    return {"keyed_on": key} if _DAY.fullmatch(str(key)) else {}


def _with_named_rows(table: dict[Any, Any]) -> dict[Any, Any]:
    """Data frames and query services give a table as its `columns`, beside rows that are bare lists."""
    if type(columns := table["columns"]) is not list:
        return table
    names = [str(column.get("name") if type(column) is dict else column) for column in columns]
    may_hold_usage = any(parse_name(name).is_counter or "model" in name.lower() for name in names)  # a tool's may not

    def are_rows(value: Any) -> bool:
        return type(value) is list and all(type(row) is list and len(row) == len(names) for row in value)

    return {
        key: [dict(zip(names, row, strict=True)) for row in value if may_hold_usage] if are_rows(value) else value
        for key, value in table.items()
        if key not in ("columns", "index")
    }


def as_record(items: list[Any]) -> dict[str, Any] | None:
    """Bare values are named by their place. CloudWatch gives a record as `[{"field": "a", "value": "5"}, …]`."""
    if not any(type(item) in (dict, list) for item in items[:_MANY_KEYS]):
        return {f"item {number}": item for number, item in enumerate(items[:_MANY_KEYS], 1)}
    is_pairs = all(type(item) is dict and item.keys() == {"field", "value"} for item in items)
    return {str(item["field"]): item["value"] for item in items} if is_pairs else None


def _may_embed(key: str) -> bool:
    return key in _EMBEDDED or bool(_NAMES_COUNTS.search(key.rpartition(".")[2]))


def _embedded(text: str) -> dict[str, Any] | None:
    with suppress(ValueError):
        return msgspec.json.decode(text, type=dict[str, Any])
    # A data frame writes its dicts as Python prints them.
    return next(iter(printed_records(text)), None) if text.startswith("{'") else None


def _flatten_list(key: str, items: list[Any], path: str, row: FlatRecord, lists: Lists) -> None:
    first = items[0]
    if type(first) is dict and "key" in first and "value" in first:
        _flatten_attributes(items, path, row, lists)
    elif key in _ONE_IN_PIECES:
        for item in items:
            if type(item) is dict:
                flatten(item, f"{path}.", row, lists)
    elif path == "outputs.generations" and type(first) is list:  # LangSmith: the answers to one call's one prompt
        _flatten_list("candidates", first or [{}], path, row, lists)
    elif key in ("cacheDetails", "cache_details") or _is_split_by_ttl(first):
        for item in items:
            flatten({str(item["ttl"]): item.get("inputTokens", item.get("input_tokens"))}, f"{path}.", row, lists)
    elif any(type(item) in (dict, list) for item in items[:10]):
        lists[path] = items
    elif len(items) == 2 and key.endswith("Time") and type(first) is int:  # JavaScript's seconds and nanoseconds
        row[path] = first + items[1] / 1e9
    else:
        row[path] = ", ".join(map(str, items[:10]))


def _is_split_by_ttl(item: Any) -> bool:
    """Bedrock lists its writes as `[{"ttl": "1h", "inputTokens": 5}, …]`."""
    return type(item) is dict and item.keys() in ({"ttl", "inputTokens"}, {"ttl", "input_tokens"})


def _flatten_attributes(items: list[Any], path: str, row: FlatRecord, lists: Lists) -> None:
    """OpenTelemetry's pairs: `{"key": "a", "value": {"intValue": "5"}}`."""
    columns = _attribute_columns(path)
    for item in items:
        key, value = item["key"], item.get("value")
        if type(value) is dict:
            (value,) = value.values() if len(value) == 1 else (None,)
        kind = type(value)
        if kind is str and value[:1] == "{" and _may_embed(key):
            flatten({key: value}, f"{path}.", row, lists)
        elif kind is not dict and kind is not list and (column := columns[key]):
            row[column] = value


class _AttributeColumns(dict[str, str]):
    """Empty for one such as `gen_ai.prompt.3.content`, which would give each span columns of its own."""

    def __init__(self, path: str) -> None:
        self.path = path

    def __missing__(self, key: str) -> str:
        if len(self) > _MOST_ATTRIBUTE_NAMES:
            self.clear()
        column = self[key] = "" if _NUMBERED.search(key) else f"{self.path}.{key}"
        return column


_attribute_columns = lru_cache(maxsize=20)(_AttributeColumns)

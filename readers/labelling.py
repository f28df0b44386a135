"""What a table says of its calls besides their tokens: when, on which model, for whom, and under which id."""

import re
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.audit.log import ROUTE, TENANT, Floats, Labels, Mask, day_of
from ..model.scenario.inputs import quoted
from . import batch, cells
from .batch import Hashes, hashed, mixed, same_label
from .formats import COMMON
from .layout import Layout
from .names import understood
from .table import ADDED, Table, parse_each, text_of, where

MOST_ATTRIBUTES = 24
_LONGEST_LABEL = 160
_FEW_VALUES = 1000
_MODES = ("batch", "flex", "fast", "priority", "ultrafast", "offpeak")
_CLOCK = re.compile(r"\d\d?:\d\d")
_NO_ID = (b"REDACTED", b"redacted", b"scrubbed", b"SCRUBBED", b"FILTERED", b"filtered", b"laceholder")
_RESPONSE_IDS = (b"msg_", b"chatcmpl", b"resp_", b"gen-")
_WRAPPERS = re.compile(r"^((parent|resource|attributes|SpanAttributes)\.)+")
_NAMES = {"task": batch.TASK, "prefix_hash": batch.PREFIX, "tenant": TENANT, "route": ROUTE}


class Times(NamedTuple):
    month_first: Floats
    day_first: Floats  # the same array, unless `ambiguous`
    ambiguous: tuple[int, str] | None  # a row, and its date that could be either
    is_day_first: bool | None  # as some date in the table shows


def times(table: Table, layout: Layout, label: str, day_first: bool | None) -> Times:
    """Each row's first time that can be read."""
    never = np.full(table.size, np.nan)
    found = Times(never, never, None, None)
    unreadable: dict[int, str] = {}
    for column in layout.labels.get(label, []):
        if not (is_open := np.isnan(found.month_first)).any():
            break
        if (plain := table.plain_times(column)) is not None:
            more = Times(plain, plain, None, None)
        else:
            texts = _with_date(table, layout, column)
            more, is_bad = _written_times(texts, day_first)
            unreadable = {row: texts.at(row) for row in np.flatnonzero(is_bad & is_open).tolist()} | unreadable
        if is_open.all():
            found = more
        else:
            found = found._replace(
                month_first=np.where(is_open, more.month_first, found.month_first),
                day_first=np.where(is_open, more.day_first, found.day_first),
                ambiguous=found.ambiguous or more.ambiguous,
            )
    for row, text in unreadable.items():
        if label == "time" and np.isnan(found.month_first[row]):
            table.problems.setdefault(row, f"{quoted(text)} is not a date and time")
    return found


def _with_date(table: Table, layout: Layout, column: str) -> Labels:
    """The date may stand in a column of its own."""
    texts = table.labels(column)
    if "date" not in layout.labels or not any(map(_CLOCK.match, texts.names[:50])):
        return texts
    codes, dates = table.labels(layout.labels["date"][0])
    # A spreadsheet may give the date as its number of days.
    dates = [str(day_of(cells.seconds(date))) if re.fullmatch(r"[4-6]\d{4}", date) else date for date in dates]
    return _paired(Labels(codes, dates), texts)


def _written_times(texts: Labels, day_first: bool | None) -> tuple[Times, Mask]:
    if day_first is None:
        day_first = next((shown for text in texts.names if (shown := cells.day_comes_first(text)) is not None), None)
    found, is_bad = parse_each(texts, partial(cells.seconds, day_first=bool(day_first)))
    if day_first is None and (is_ambiguous := where(texts, cells.is_ambiguous_date)).any():
        row, other = int(is_ambiguous.argmax()), parse_each(texts, partial(cells.seconds, day_first=True))[0]
        return Times(found, other, (row, texts.at(row)), None), is_bad
    return Times(found, found, None, day_first), is_bad


def _paired(first: Labels, second: Labels) -> Labels:
    """Both names, with a space between."""
    codes, pairs = batch.paired(first, second)
    return Labels(codes, [" ".join(pair).strip() for pair in pairs])


def first_given(table: Table, columns: list[str]) -> Labels:
    """For each row, the first of these columns that is not empty."""
    found = same_label("", table.size)
    for column in columns:
        if all(found.names):
            break
        more = table.labels(column)
        if not any(found.names):
            found = more
        elif any(more.names):
            codes = np.where(where(found, bool), found.codes, more.codes.astype(np.intp) + len(found.names))
            found = Labels(codes, []).renamed(found.names + more.names)
    return found


def own_labels(table: Table, layout: Layout) -> dict[str, Labels]:
    models = first_given(table, layout.labels.get("model", []))
    if prefix := layout.format.model_prefix:
        models = Labels(models.codes, [name and prefix + name.removeprefix(prefix) for name in models.names])
    found = {batch.MODEL: models, batch.MODES: _modes(table, layout)}
    for label, name in _NAMES.items():
        if label in layout.labels:
            given = first_given(table, layout.labels[label])
            if label in ("task", "prefix_hash") or _are_short(given):  # `user` may hold what the user said
                found[name] = given
    if "trace" in layout.labels and not (batch.TASK in found and all(found[batch.TASK].names)):
        found[batch.TRACE] = first_given(table, layout.labels["trace"])
    return found


def _are_short(labels: Labels) -> bool:
    return max(map(len, labels.names)) <= _LONGEST_LABEL


def mode_of(tier: str) -> str:
    """From a service tier or speed, however it is spelled: `flex`, `ON_DEMAND_FLEX`, `flex-tier`."""
    return next((word for word in re.split("[^a-z]+", tier.lower()) if word in _MODES), "")


def _modes(table: Table, layout: Layout) -> Labels:
    found = [same_label("", table.size)]
    for label in ("service_tier", "speed", "geo"):
        codes, names = first_given(table, layout.labels.get(label, []))
        modes = (
            ["regional" if name.lower() == "us" else "" for name in names] if label == "geo" else [*map(mode_of, names)]
        )
        if any(modes):
            found.append(Labels(codes, modes))
    if "completion_window" in layout.labels:  # discounted by an amount that the catalog does not have
        codes, names = table.labels(layout.labels["completion_window"][0])
        found.append(Labels(codes, [f"{name}-window" if name in ("2h", "8h") else "" for name in names]))
    if layout.conditions["batch"]:
        found.append(Labels(table.holds(layout.conditions["batch"]).astype(np.uint8), ["", "batch"]))
    return reduce(_paired, found)


def is_id(value: object) -> bool:
    return bool(value) and not any(word in str(value).encode(errors="replace") for word in _NO_ID)


def ids_of(table: Table, columns: list[str]) -> NDArray[np.bytes_] | None:
    found = None
    for column in columns:
        ids = table.ids(column)
        everything = ids.tobytes()
        for word in _NO_ID:
            if word in everything:
                ids[np.strings.find(ids, word) >= 0] = b""
        found = ids if found is None else np.where(found == b"", ids, found)
        if (found != b"").all():
            break
    return found


def identities(
    table: Table, layout: Layout, ids: NDArray[np.bytes_], prompt: Floats, output: Floats, time: Floats
) -> Hashes:
    """Mock servers reuse ids, so outside a stream the prompt's size is part of a call's identity.

    An id of the user's own may be a row's number or cover several calls, so there the output and time are too.
    """
    found = hashed(ids)
    if layout.format.one_call_per_id:
        return found
    is_response = np.any([np.strings.startswith(ids, start) for start in _RESPONSE_IDS], axis=0)
    by_prompt = mixed(found, prompt)
    by_all = np.where(is_response, by_prompt, mixed(by_prompt, output, np.nan_to_num(time)))
    return np.where((found == 0) | table.holds(layout.conditions["chunk"]), found, by_all)


def links(table: Table, layout: Layout) -> dict[str, Hashes]:
    """A span's id is only unique within its trace."""
    found, traces = {}, ids_of(table, layout.labels.get("trace", []))
    trace = np.zeros(table.size, np.uint64) if traces is None else hashed(traces)
    for label in ("span", "parent"):
        if (ids := ids_of(table, layout.labels.get(label, []))) is not None and (own := hashed(ids)).any():
            found[label] = np.where(own == 0, own, mixed(own, trace))
    return found


class Attributes:
    """The other columns of one file that calls can be grouped by."""

    def __init__(self, wanted: str) -> None:
        self.wanted = f".{wanted.strip().lower()}"
        self.kept: set[str] = set()
        self.unfit: set[str] = set()

    def of(self, table: Table, layout: Layout) -> dict[str, Labels]:
        found, used = {}, layout.used
        for column in sorted(table.columns, key=lambda column: -column.startswith("parent.")):
            name = _WRAPPERS.sub("", column).strip()
            is_wanted = name and f".{name.lower()}".endswith(self.wanted) and used.get(column) not in ("time", "model")
            if is_wanted or (used.get(column) in (TENANT, ROUTE) and _are_short(table.labels(column))):
                found[name] = table.labels(column)
            elif column not in used and name not in self.unfit and self._is_fit(table, column, name):
                self.kept.add(name)
                found[name] = table.labels(column)
        return found

    def _is_fit(self, table: Table, column: str, name: str) -> bool:
        if name not in self.kept:
            words = understood(name).snake.split("_")
            is_reserved = name.lower() in ("", "model", "day", "file", "session", "prefix", "id")
            if is_reserved or column.startswith(ADDED) or understood(name).field or {*words} & {*COMMON.not_groups}:
                self.unfit.add(name)
                return False
            if len(self.kept) >= MOST_ATTRIBUTES or not any(map(text_of, table.sample(column))):
                return False
        values = table.labels(column).names
        is_unique = len(values) > max(_FEW_VALUES, table.size / 2)
        if is_unique or not _are_short(table.labels(column)) or re.fullmatch(r"-?\d+[.,]\d{3,}", values[0]):
            self.unfit.add(name)
            self.kept.discard(name)
        return name not in self.unfit

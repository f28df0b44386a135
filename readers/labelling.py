"""What a table says of its calls besides their tokens and times: on which model, for whom, and under which id."""

import re
from collections import defaultdict
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd

from ..model.audit.log import OWN_COLUMN, ROUTE, TENANT
from .formats import COMMON
from .layout import ColumnLayout
from .names import parse_name
from .rows import CALL_ID, OWN_ID, RESPONSE_ID, or_else, same_label
from .table import ADDED, Mask, RawTable, labelled

MOST_OWN_COLUMNS = 24
_LONGEST_LABEL = 160
_FEW_VALUES = 1000
_MODES = ("batch", "flex", "fast", "priority", "ultrafast", "offpeak", "regional")
_NO_ID = "REDACTED|redacted|SCRUBBED|scrubbed|FILTERED|filtered|laceholder"
_RESPONSE_IDS = ("msg_", "chatcmpl", "resp_", "gen-")
_TIER_IN_DETAILS = re.compile("(tokens?|usage)_details_((input|output)_)?(?P<tier>priority|flex)(_|$)")
_WRAPPERS = re.compile(r"^((parent|resource|attributes|SpanAttributes)\.)+")


def label_columns(table: RawTable, layout: ColumnLayout) -> dict[str, pd.Categorical]:
    def first_given(label: str) -> pd.Categorical:
        return _first_given(table, layout.labels.get(label, []))

    models = first_given("model")
    models = labelled(models.codes, models.categories.str.strip('"'))  # MLflow writes each attribute as JSON
    if prefix := layout.format.model_prefix:
        models = labelled(models.codes, [name and prefix + name.removeprefix(prefix) for name in models.categories])
    labels = {"model": models, "modes": _modes(table, layout)}
    for label, name in (("task", "task"), ("prefix_hash", "prefix")):
        if label in layout.labels:
            labels[name] = first_given(label)
    for label in (TENANT, ROUTE):
        if label in layout.labels and _are_short(given := first_given(label)):  # `user` may hold what the user said
            labels[label] = given
    if "trace" in layout.labels and ("task" not in labels or "" in labels["task"].categories):
        labels["trace"] = first_given("trace")
    if "library" in layout.labels:  # one library may count differently for each operation
        labels["library"] = _joined(first_given("library"), first_given("operation"))
    return labels


def _first_given(table: RawTable, columns: list[str]) -> pd.Categorical:
    """For each row, the first of these columns that is not empty."""
    labels = table.labels(columns[0]) if columns else same_label("", table.size)
    for column in columns[1:]:
        if (labels == "").any():
            labels = or_else(labels, table.labels(column))
    return labels


def _joined(first: pd.Categorical, second: pd.Categorical) -> pd.Categorical:
    """Both names, with a space between. Each has few categories."""
    names = [f"{one} {other}".strip() for one in first.categories for other in second.categories]
    return labelled(first.codes.astype(int) * len(second.categories) + second.codes, names)


def _are_short(labels: pd.Categorical) -> bool:
    return bool(labels.categories.str.len().max() <= _LONGEST_LABEL)


def modes_in(tier: str) -> str:
    """From a service tier or speed, however it is spelled: `flex`, `ON_DEMAND_FLEX`, `flex-tier`."""
    return " ".join(word for word in re.split("[^a-z]+", tier.lower()) if word in _MODES)


def _modes(table: RawTable, layout: ColumnLayout) -> pd.Categorical:
    meanings = {
        "service_tier": modes_in,
        "speed": modes_in,
        "geo": lambda name: "regional" if name.lower() == "us" else "",
        # These are discounted by an amount that the catalog does not have.
        "completion_window": lambda name: f"{name}-window" if name in ("2h", "8h") else "",
    }
    modes = []
    for label in [label for label in meanings if label in layout.labels]:
        given = _first_given(table, layout.labels[label])
        modes.append(labelled(given.codes, [*map(meanings[label], given.categories)]))
    if "service_tier" not in layout.labels:
        modes += _tiers_of_counters(table)
    if layout.conditions["batch"]:
        modes.append(labelled(table.holds(layout.conditions["batch"]).astype(int), ["", "batch"]))
    return reduce(_joined, modes) if modes else same_label("", table.size)


def _tiers_of_counters(table: RawTable) -> list[pd.Categorical]:
    """LangChain puts the tier into the names of a call's counters, as in `input_token_details.flex_cache_read`."""
    counters = defaultdict(list)
    for column in table.columns:
        if tier := _TIER_IN_DETAILS.search(parse_name(column).snake):
            counters[tier["tier"]].append(table.counts(column, is_strict=False) > 0)
    return [labelled(np.any(rows, axis=0).astype(int), ["", tier]) for tier, rows in counters.items()]


def _ids(table: RawTable, columns: list[str]) -> pd.Series:
    """For each row, the first of these columns that holds a real id."""
    ids = table.texts(columns[0])
    ids = ids.mask(ids.str.contains(_NO_ID), "")
    return ids.mask(ids == "", _ids(table, columns[1:])) if columns[1:] and (ids == "").any() else ids


def hashed(ids: pd.Series, within: pd.Series | str = "") -> Any:
    """A number for each id, and 0 for an empty one."""
    return pd.util.hash_array((within + ids).to_numpy(object), categorize=False) * (ids != "").to_numpy()


def are_chunks(table: RawTable) -> Mask:
    """The rows that say that they are a chunk of a stream."""
    types = COMMON.chunk_types
    return table.holds(
        {column: types for column in table.columns if any(each in types for each in table.first_cells[column])}
    )


def id_columns(table: RawTable, layout: ColumnLayout) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    if named := layout.labels.get("id", []) + layout.labels.get("span", []):
        columns["id"] = ids = _ids(table, named)
        is_response = ids.str.startswith(_RESPONSE_IDS) | ("response" in named[0].lower())
        is_one_call = are_chunks(table) | layout.format.one_call_per_id
        columns["id_proves"] = np.select([is_one_call, is_response], [CALL_ID, RESPONSE_ID], OWN_ID)
    if "span" in layout.labels:
        trace = _ids(table, layout.labels["trace"]) if "trace" in layout.labels else ""
        for link in {"span", "parent"} & layout.labels.keys():  # a span's id is only unique within its trace
            ids = _ids(table, layout.labels[link])
            columns[link] = hashed(ids, within=trace)
    return columns


class OwnColumns:
    """The other columns that calls can be grouped by."""

    def __init__(self, wanted: str) -> None:
        self.wanted = f".{wanted.strip().lower()}"
        self.kept: set[str] = set()
        self.unfit: set[str] = set()

    def of(self, table: RawTable, layout: ColumnLayout) -> dict[str, pd.Categorical]:
        labels, used = {}, layout.used
        for column in sorted(table.columns, key=lambda column: -column.startswith("parent.")):
            name = _WRAPPERS.sub("", column).strip()
            is_wanted = name and f".{name.lower()}".endswith(self.wanted) and used.get(column) not in ("time", "model")
            if is_wanted or (column not in used and name not in self.unfit and self._is_fit(table, column, name)):
                self.kept.add(name)
                labels[OWN_COLUMN + name] = table.labels(column)
        return labels

    def _is_fit(self, table: RawTable, column: str, name: str) -> bool:
        if name not in self.kept:
            words = parse_name(name).snake.split("_")
            is_reserved = name.lower() in ("", "model", "day", "file", "session", "prefix", "id")
            if is_reserved or column.startswith(ADDED) or parse_name(name).field or {*words} & {*COMMON.not_groups}:
                self.unfit.add(name)
                return False
            if len(self.kept) >= MOST_OWN_COLUMNS or not any(table.sample(column)):
                return False
        labels = table.labels(column)
        is_unique = len(labels.categories) > max(_FEW_VALUES, table.size / 2)
        if is_unique or not _are_short(labels) or re.fullmatch(r"-?\d+[.,]\d{3,}", labels.categories[0]):
            self.unfit.add(name)
            self.kept.discard(name)
        return name not in self.unfit

"""The rows that files give, before they are one log. They have the log's columns and some more."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from ..model.audit.log import COLUMNS
from ..model.audit.sequence import constant
from .formats import FORMATS, NO_FORMAT, Cached, Format
from .source_file import SourceFile

# Roles that only the readers know. None of these rows is billed.
LINK = -1  # a span without usage, kept for its parent and its labels
UNCLEAR = -2  # the span of a call whose counters are missing, or not understood
TOTAL = -3  # of other rows
# How much an id proves. Mock servers reuse response ids, and an id of one's own may cover several calls.
OWN_ID, RESPONSE_ID, CALL_ID = range(3)

NUMBERED_FORMATS = [NO_FORMAT, *FORMATS]

_WHILE_READING: dict[str, tuple[str, Any]] = {
    "clue": ("int8", 0),  # a `Clue`. Until it is weighed, `fresh` is the input as logged
    "library": ("category", ""),  # that wrote the span
    "time_if_day_first": ("float64", np.nan),  # for a date that could be either
    "is_day_first": ("float32", np.nan),  # 1 or 0, for a date that shows it
    "running_output": ("float64", np.nan),  # a running total that the record gives beside its own output
    "may_be_chunk": ("bool", False),
    "ends_stream": ("bool", False),  # it gives a finish reason
    "is_unfinished": ("bool", False),  # it has an answer, but no finish reason
    "id_proves": ("int8", OWN_ID),
    "step": ("int16", 0),  # numbers the steps that are billed with one call
    "trace": ("category", ""),
    "span": ("uint64", 0),
    "parent": ("uint64", 0),
    "node": ("uint64", 0),  # this and the next link records that are not known to be spans into a tree
    "parent_node": ("uint64", 0),
}
_DEFAULTS = COLUMNS | _WHILE_READING


@dataclass(frozen=True)
class InputRule:
    """A row's format and the column of its input count. It stands in the column `rule`."""

    format_number: int  # unlike the format itself, it is the same in every process
    column: str
    cached: Cached  # as the format says, unless the column or the user says otherwise

    @property
    def format(self) -> Format:
        return NUMBERED_FORMATS[self.format_number]


class FileRows(NamedTuple):
    rows: pd.DataFrame  # a column that is missing has its default on every row
    files: list[SourceFile]


def column_of(rows: pd.DataFrame, name: str) -> pd.Series:
    """A column that is missing has its default on every row."""
    if name in rows:
        return rows[name]
    dtype, default = _DEFAULTS.get(name, ("category", ""))
    if dtype == "category":
        return pd.Series(same_label(default, len(rows)), rows.index)
    if dtype == "str":
        return pd.Series(default, rows.index, dtype)
    return constant(np.array(default, dtype), rows.index)


def same_label(label: Any, count: int) -> pd.Categorical:
    return pd.Categorical.from_codes(np.zeros(count, np.int8), pd.Index([label]))


def typed(name: str, values: Any) -> Any:
    dtype = _DEFAULTS.get(name, ("category",))[0]
    return values if dtype in ("category", "str") else np.asarray(values, dtype)


def stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """`pd.concat` alone would turn labels with different categories into text, and missing counts into NaN."""
    frames = [frame for frame in frames if len(frame)]
    if len(frames) == 1:
        return frames[0].reset_index(drop=True)
    columns: dict[str, Any] = {}
    for name in dict.fromkeys(name for frame in frames for name in frame.columns):
        parts = [column_of(frame, name) for frame in frames]
        columns[name] = _all_labels(parts) if parts[0].dtype == "category" else pd.concat(parts, ignore_index=True)
    return pd.DataFrame(columns, copy=False)


def _all_labels(parts: Sequence[pd.Series]) -> pd.Categorical:
    """`union_categoricals` would hash all the names again for each part."""
    labels: list[Any] = [part.array for part in parts]
    merged, names = pd.factorize(labels[0].categories.append([each.categories for each in labels[1:]]))
    own_codes = np.split(merged.astype(np.int32), np.cumsum([len(each.categories) for each in labels[:-1]]))
    codes = np.concatenate([own[each.codes] for own, each in zip(own_codes, labels, strict=True)])
    return pd.Categorical.from_codes(codes, names, validate=False)


def or_else(labels: pd.Categorical, others: pd.Categorical) -> pd.Categorical:
    """Each row's label, or the other where it has none."""
    rows, both = np.arange(len(labels)), union_categoricals([labels, others])
    return both.take(np.where(labels == "", rows + len(labels), rows))

"""Questions about calls that stand in order of time, numbered from 0."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.typing import SeriesGroupBy

NO_ROW = -1


def _grouped(values: pd.Series, keys: Sequence[pd.Series]) -> "SeriesGroupBy[Any, Any]":
    """Most logs have one model or no hashes. Keys that never vary are left out, since each costs a pass."""
    codes = [key.cat.codes if key.dtype == "category" else key for key in keys]
    varying = [key for key in codes if key.min() != key.max()]
    return values.groupby(varying or codes[:1], sort=False)


def group_numbers(*keys: pd.Series) -> pd.Series:
    """One number for each combination of these keys."""
    return _grouped(keys[0], keys).ngroup().astype("int32")


def row_numbers(column: pd.Series) -> pd.Series:
    return pd.Series(column.index, column.index, "int32")


def constant(value: Any, index: pd.Index) -> pd.Series:
    """It is stored once, and is read-only."""
    return pd.Series(np.broadcast_to(value, len(index)), index, copy=False)


def at(column: pd.Series, rows: pd.Series) -> pd.Series:
    """For each call, the value of the call that `rows` points to."""
    return pd.Series(column.to_numpy()[rows], rows.index, copy=False)


def spread_over(rows: pd.Series, values: pd.Series) -> pd.Series:
    """The values in the flagged rows, and 0 in the rest. `reindex` would take five times the time and memory."""
    column = np.zeros_like(values, shape=len(rows))
    column[rows] = values
    return pd.Series(column, rows.index, copy=False)


def gaps(time: pd.Series, *keys: pd.Series) -> pd.Series:
    """Seconds since the last call with the same keys; NaN for the first."""
    return _grouped(time, keys).diff().astype("float32")


def latest(flags: pd.Series, group: pd.Series) -> pd.Series:
    """For each call, the row of the latest flagged call of its group up to itself, else of the group's first."""
    if flags.all():
        return row_numbers(flags)
    return (row_numbers(flags) * (flags | ~group.duplicated())).groupby(group, sort=False).cummax()


def any_in(flags: pd.Series, group: pd.Series) -> pd.Series:
    if flags.all() or not flags.any():
        return flags
    return group.isin(group[flags].unique())


def least_in(values: pd.Series, group: pd.Series) -> pd.Series:
    return values.groupby(group, sort=False).transform("min")


def sum_by(values: pd.Series, group: pd.Series) -> pd.Series:
    """For every category of `group`. A plain index is far quicker to align than a categorical one."""
    if len(group.cat.categories) == 1:
        return pd.Series(values.sum(), group.cat.categories)
    return values.groupby(group, observed=False).sum().set_axis(group.cat.categories)

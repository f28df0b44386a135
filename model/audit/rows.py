"""Grouping and shifting the rows of a log. It is NumPy, since loading pandas takes longer than most audits."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar, cast

import numpy as np

from .log import Floats, Indexes, Mask, constant, picked

Column = TypeVar("Column", Floats, Indexes)
_PIECE = 1 << 15


def narrowed(column: Column) -> Column:
    """In half the memory, for what is kept of every call. It holds positions and token counts exactly, and gaps to a
    ten-millionth of their length. Never for dollars or times."""
    return cast("Column", column.astype(np.float32 if column.dtype.kind == "f" else np.int32, copy=False))


def in_pieces(figure: Callable[[Indexes], Floats], rows: Indexes) -> Floats:
    """`figure(rows)`, a few rows at a time, so that its intermediate arrays stay small."""
    found = np.empty(len(rows))
    for start in range(0, len(rows), _PIECE):
        found[start : start + _PIECE] = figure(rows[start : start + _PIECE])
    return found


def dense(keys: Indexes) -> Indexes:
    """The same groups, numbered from 0 without holes."""
    return np.unique(keys, return_inverse=True)[1]


def paired(group: Indexes, number: Floats | Indexes) -> Indexes:
    """One key for each pair of a group and a whole number."""
    return group.astype(np.intp) * 2**32 + np.minimum(number.astype(np.intp), 2**32 - 1)


def least_in(group: Indexes, values: Floats, counts: Mask) -> Floats:
    """For each row, the least value among the rows of its group that count; infinite where none does."""
    least = np.full(group.max(initial=0) + 1, np.inf, values.dtype)
    np.minimum.at(least, group[counts], values[counts])
    return least[group]


def any_in(group: Indexes, flags: Mask) -> Mask:
    found: Mask = (np.bincount(group, flags) > 0)[group]
    return found


class Split(NamedTuple):
    """Rows in groups, such as tenants. A whole log is one group."""

    group: Indexes
    size: int

    @classmethod
    def whole(cls, rows: int) -> "Split":
        return cls(constant(0, rows, np.intp), 1)

    def take(self, rows: Indexes | Mask) -> "Split":
        return Split(picked(self.group, rows), self.size)

    def sizes(self) -> Indexes:
        return np.bincount(self.group, minlength=self.size)

    def sum(self, values: Floats | Mask) -> Floats:
        if self.size == 1:
            return np.array([values.sum()], np.float64)
        return np.bincount(self.group, values, self.size).astype(np.float64)

    def sum_by_step(self, step: Floats, values: Floats, steps: int) -> Iterator[Floats]:
        """The sums of the rows at step 1, at step 2 and so on, one at a time, since there may be a million groups."""
        order = np.argsort(step.astype(np.int16), kind="stable")
        for rows in np.split(order, np.searchsorted(step[order], np.arange(2, steps + 1))):
            yield self.take(rows).sum(values[rows])

    def largest(self, values: Floats) -> Indexes:
        """Each group's first row of its largest value; -1 for a group without rows."""
        most, found = np.full(self.size, -np.inf), np.full(self.size, -1)
        np.maximum.at(most, self.group, values)
        rows = np.flatnonzero(values == most[self.group])
        groups, first = np.unique(self.group[rows], return_index=True)
        found[groups] = rows[first]
        return found


class Threads:
    """Rows that stand in order of time, threaded by group. They are sorted once, for all the questions below."""

    def __init__(self, keys: Indexes) -> None:
        self._order = narrowed(np.argsort(keys, kind="stable"))
        self._opens = np.diff(keys[self._order], prepend=-1) != 0
        self.group = self._unsorted(np.cumsum(self._opens) - 1)
        self.previous = self._unsorted(np.where(self._opens, -1, np.roll(self._order, 1)))  # -1 for none

    @property
    def follows(self) -> Mask:
        return self.previous >= 0

    def first(self) -> Indexes:
        found: Indexes = self._order[self._opens][self.group]
        return found

    def latest(self, flags: Mask) -> Indexes:
        """For each row, the latest flagged row of its group up to itself, else the group's first row."""
        places = np.where(flags[self._order] | self._opens, np.arange(len(flags)), 0)
        return self._unsorted(self._order[np.maximum.accumulate(places)])

    def since_previous(self, time: Floats) -> Floats:
        """NaN for a group's first row."""
        gaps = narrowed(time - time[self.previous])
        gaps[~self.follows] = np.nan
        return gaps

    def until_next(self, time: Floats) -> Floats:
        """Infinite for a group's last row."""
        wait, later = narrowed(np.full(len(time), np.inf)), np.flatnonzero(self.follows & ~np.isnan(time))
        wait[self.previous[later]] = time[later] - time[self.previous[later]]
        return wait

    def _unsorted(self, values: Indexes) -> Indexes:
        found = np.empty_like(self._order)
        found[self._order] = values
        return found

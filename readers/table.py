"""Records with the same keys, or the rows of a CSV, as columns of counts, times and labels."""

import math
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import NoneType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..model.audit.log import Floats, Labels, Mask
from ..model.scenario.inputs import quoted
from . import cells
from .batch import id_array, same_label
from .names import understood

ADDED = "\0"  # begins the name of a column that a reader adds, and of none in a file
ROLE, STEP, ORDER = f"{ADDED}role", f"{ADDED}step", f"{ADDED}order"
_SAMPLE = 50
_NUMBER_TYPES = {int, float, NoneType}
_NUMERIC = re.compile(r"[\d\s.,'’eE+]*\d")
_EPOCH = re.compile(r" *(?:(?:[0-9]{10,19}|[0-9]{5})(?:[.,][0-9]+)?)? *")  # or a spreadsheet's days, or nothing
_ISO_TIMES = re.compile(r"(?:\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d{1,9})?\n)*+")


class Table:
    """A cell that cannot be read gives NaN, and its row is listed in `problems`."""

    def __init__(self, columns: Mapping[str, Sequence[Any]], places: NDArray[np.int32], origin: str) -> None:
        self.columns, self.places, self.origin, self.size = columns, places, origin, len(places)
        self.has_decimals = False
        self.sources: Labels | None = None  # each row's file, if they come from several
        self.problems: dict[int, str] = {}
        self._labels: dict[str, Labels] = {}

    def sample(self, column: str) -> Sequence[Any]:
        return self.columns[column][:_SAMPLE]

    def without_counts(self) -> frozenset[str]:
        """Those of the columns such as `input` and `cached` that hold text or flags."""
        lone = (column for column in self.columns if understood(column).is_lone_word and understood(column).is_counter)
        return frozenset(column for column in lone if holds_no_counts(column, self.sample(column)))

    def refuse(self, rows: Mask, why: str) -> None:
        for row in np.flatnonzero(rows).tolist():
            self.problems.setdefault(row, why)

    def labels(self, column: str) -> Labels:
        if column not in self._labels:
            self._labels[column] = self._coded(column)
        return self._labels[column]

    def ids(self, column: str) -> NDArray[np.bytes_]:
        values = self.columns[column]
        return id_array([*map(str.strip if {*map(type, values)} == {str} else text_of, values)])

    def counts(self, column: str, is_strict: bool = True) -> Floats:
        numbers = self._plain_numbers(column)
        if (
            numbers is not None
            and not ((numbers < 0) | (numbers >= cells.MOST_TOKENS) | (numbers > np.floor(numbers))).any()
        ):
            return numbers
        if numbers is not None:  # as text, 1.234 would pass for grouped digits
            return self.parsed(
                column, lambda text: cells.count(f"{float(text or 'nan'):f}"), "a count" if is_strict else ""
            )
        return self.parsed(column, partial(cells.count, has_decimals=self.has_decimals), "a count" if is_strict else "")

    def dollars(self, column: str, is_strict: bool = True) -> Floats:
        if (numbers := self._plain_numbers(column)) is not None:
            return np.where(np.isfinite(numbers), numbers, np.nan)
        decimal_comma = cells.has_decimal_comma(self.labels(column).names)
        return self.parsed(
            column, partial(cells.dollars, decimal_comma=decimal_comma), "an amount" if is_strict else ""
        )

    def plain_times(self, column: str) -> Floats | None:
        """The quick way, for a column of ISO times in UTC or of numbers."""
        times = self._iso_times(column)
        if times is None and (numbers := self._epoch_numbers(column)) is not None:
            times = cells.epoch_seconds(numbers)
        return None if times is None or ((times <= cells.EARLIEST) | (times >= cells.LATEST)).any() else times

    def parsed(self, column: str, parse: Callable[[str], float], expected: str) -> Floats:
        """Each distinct cell is parsed once. Without `expected`, one that cannot be is no problem."""
        labels = self.labels(column)
        values, is_bad = parse_each(labels, parse)
        if expected:
            for row in np.flatnonzero(is_bad).tolist():
                self.problems.setdefault(row, f"{quoted(labels.at(row))} in {quoted(column)} is not {expected}")
        return values

    def holds(self, condition: Mapping[str, list[str]]) -> Mask:
        found = np.zeros(self.size, np.bool_)
        for column, wanted in condition.items():
            found |= where(self.labels(column), partial(_is_among, wanted))
        return found

    def _coded(self, column: str) -> Labels:
        values = self.columns[column]
        if values[-1] == values[0] and values.count(values[0]) == self.size:
            return same_label(text_of(values[0]), self.size)
        positions = {value: code for code, value in enumerate(dict.fromkeys(values))}
        codes = np.fromiter(map(positions.__getitem__, values), np.min_scalar_type(len(positions)), self.size)
        found = Labels(codes, [*map(text_of, positions)])
        return found if len({*found.names}) == len(positions) else found.renamed(found.names)  # "a" and " a" are one

    def _plain_numbers(self, column: str) -> Floats | None:
        values = self.columns[column]
        types = {*map(type, values)}
        with suppress(ValueError, OverflowError):
            if types <= _NUMBER_TYPES:
                return np.array(values, np.float64)
            if types == {str} and "".join(values).isdecimal():
                return np.fromiter(map(float, values), np.float64, self.size)
        return None

    def _epoch_numbers(self, column: str) -> Floats | None:
        values = self.columns[column]
        if {*map(type, values)} != {str}:
            return self._plain_numbers(column)
        if not all(map(_EPOCH.fullmatch, values)):
            return None
        return np.array([float(value.replace(",", ".").strip() or 0) for value in values])

    def _iso_times(self, column: str) -> Floats | None:
        with suppress(TypeError, ValueError):
            text = ("\n".join(self.columns[column]) + "\n").replace("Z\n", "\n").replace("+00:00\n", "\n")
            if _ISO_TIMES.fullmatch(text) and len(times := text.splitlines()) == self.size:
                return np.array(times, "datetime64[us]").astype(np.int64) / 1e6
        return None


def text_of(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    return "" if value is None else str(value).lower()


def holds_no_counts(column: str, sample: Sequence[Any]) -> bool:
    texts = [text for value in sample if (text := text_of(value))]
    is_flag = understood(column).segments[-1].startswith("cache") and {*texts} - {"0"} == {"1"}
    return is_flag or sum(bool(_NUMERIC.fullmatch(text)) for text in texts) * 2 < len(texts) - texts.count("-")


def where(labels: Labels, test: Callable[[str], object]) -> Mask:
    return np.take([bool(test(name)) for name in labels.names], labels.codes)


def parse_each(labels: Labels, parse: Callable[[str], float]) -> tuple[Floats, Mask]:
    """The values, and the rows that have none because `parse` raised."""
    values, is_bad = np.full(len(labels.names), math.nan), np.zeros(len(labels.names), np.bool_)
    for code, text in enumerate(labels.names):
        try:
            values[code] = parse(text)
        except (ValueError, OverflowError):
            is_bad[code] = True
    return values[labels.codes], is_bad[labels.codes]


def _is_among(wanted: list[str], text: str) -> bool:
    if wanted[0] == "*" or wanted[0].startswith("not "):
        return bool(text) and text.lower() != wanted[0].removeprefix("not ")
    return text.lower() in wanted

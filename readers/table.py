"""The cells of a CSV, or of records with the same keys, read as counts, dollars, times and labels."""

import math
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow
from numpy.typing import NDArray

from ..model.scenario.inputs import quoted
from . import cells
from .cells import Floats
from .names import parse_name

Mask = NDArray[np.bool_]

ADDED = "\0"  # begins the name of a column that a reader adds, and of none in a file
ROLE, STEP = f"{ADDED}role", f"{ADDED}step"
_SAMPLE = 50
_ISO_TIME = re.compile(r"\d{4}-\d\d-\d\d([T ][\d:.]+(?P<offset>Z|[+-][\d:]+)?)?")
_NUMBER_TYPES = ("integer", "floating", "mixed-integer-float", "empty")
_NUMERIC = re.compile(r"[\d\s.,'’eE+]*\d")
_DIGITS, _DECIMAL = "[0-9]*", r"(-?[0-9]+(\.[0-9]+)?([eE][-+]?[0-9]+)?)?"


class RawTable:
    """A cell that cannot be read gives NaN, and its row is listed in `problems`."""

    def __init__(self, frame: pd.DataFrame, files: NDArray[Any], places: NDArray[Any], origin: str) -> None:
        """`files` and `places` give each row's file, as a number, and its line."""
        self.frame, self.files, self.places, self.origin, self.size = frame, files, places, origin, len(frame)
        self.columns: tuple[str, ...] = tuple(frame.columns)
        self.has_decimals = False
        self.problems: dict[int, str] = {}
        self._labels: dict[str, pd.Categorical] = {}
        self.first_cells = dict(zip(self.columns, frame.head(_SAMPLE).to_numpy(object).T, strict=True))

    def sample(self, column: str) -> list[str]:
        return [*map(text_of, self.first_cells[column])]

    def without_counts(self) -> frozenset[str]:
        """Those of the columns such as `input` and `cached` that hold text or flags."""
        lone = (column for column in self.columns if parse_name(column).is_lone_word and parse_name(column).is_counter)
        return frozenset(column for column in lone if holds_no_counts(column, self.sample(column)))

    def refuse(self, rows: Mask, why: str) -> None:
        for row in np.flatnonzero(rows).tolist():
            self.problems.setdefault(row, why)

    def texts(self, column: str) -> pd.Series:
        values = self.frame[column]
        if pd.api.types.infer_dtype(values) == "string":
            with suppress(UnicodeError):
                return values.astype("str").fillna("").str.strip()
        return pd.Series([*map(text_of, values.to_numpy())], dtype="str")

    def labels(self, column: str) -> pd.Categorical:
        if column not in self._labels:
            codes, values = pd.factorize(self.frame[column], use_na_sentinel=False)
            names = values.str.strip() if values.dtype == "str" else [*map(text_of, values.tolist())]
            self._labels[column] = labelled(codes, names)
        return self._labels[column]

    def counts(self, column: str, is_strict: bool = True) -> Floats:
        expected = "a count" if is_strict else ""
        if (numbers := self._numbers(column, _DIGITS)) is None:
            return self.parsed(column, partial(cells.count, has_decimals=self.has_decimals), expected)
        is_bad = (numbers < 0) | (numbers >= cells.MOST_TOKENS) | (numbers > np.floor(numbers))
        self._refuse_cells(column, is_bad, expected)
        return np.where(is_bad, np.nan, numbers)

    def dollars(self, column: str, is_strict: bool = True) -> Floats:
        if (numbers := self._numbers(column, _DECIMAL)) is not None:
            return np.where(np.isfinite(numbers), numbers, np.nan)
        parse = partial(cells.dollars, decimal_comma=cells.has_decimal_comma(self.labels(column).categories))
        return self.parsed(column, parse, "an amount" if is_strict else "")

    def plain_times(self, column: str) -> Floats | None:
        """The quick way, for a column of ISO times or of numbers."""
        times: Floats | None = None
        if iso := _ISO_TIME.fullmatch(self.sample(column)[0]):
            texts = self.texts(column)
            timestamp = pd.ArrowDtype(pyarrow.timestamp("ns", "UTC" if iso["offset"] else None))
            with suppress(ValueError):
                nanoseconds = texts.mask(texts == "").astype(timestamp).astype("int64[pyarrow]")
                times = (nanoseconds // 1000).to_numpy(np.float64, na_value=np.nan) / 1e6
        elif (numbers := self._numbers(column, _DECIMAL)) is not None:
            times = cells.epoch_seconds(numbers)
        return None if times is None or ((times <= cells.EARLIEST) | (times >= cells.LATEST)).any() else times

    def parsed(self, column: str, parse: Callable[[str], float], expected: str) -> Floats:
        """Without `expected`, a cell that cannot be parsed is no problem."""
        values, is_bad = parse_each(self.labels(column), parse)
        self._refuse_cells(column, is_bad, expected)
        return values

    def holds(self, condition: Mapping[str, list[str]]) -> Mask:
        matches = np.zeros(self.size, np.bool_)
        for column, wanted in condition.items():
            labels = self.labels(column)
            matches |= _are_among(wanted, labels.categories)[labels.codes]
        return matches

    def _refuse_cells(self, column: str, is_bad: Mask, expected: str) -> None:
        if expected and is_bad.any():
            for row, text in zip(np.flatnonzero(is_bad).tolist(), self.labels(column)[is_bad].tolist(), strict=True):
                self.problems.setdefault(row, f"{quoted(text)} in {quoted(column)} is not {expected}")

    def _numbers(self, column: str, pattern: str) -> Floats | None:
        """If every cell is a number, or is text in that form."""
        if pd.api.types.infer_dtype(self.frame[column]) in _NUMBER_TYPES:
            with suppress(OverflowError):
                return np.asarray(self.frame[column], np.float64)
        if self.frame[column].dtype == "str" and self.sample(column)[0].isdecimal():
            with suppress(ValueError):  # ten times quicker, where every cell is a whole number
                return self.frame[column].astype("uint64[pyarrow]").to_numpy(np.uint64).astype(np.float64)
        texts = self.texts(column)
        if not texts.str.fullmatch(pattern).all():
            return None
        return np.asarray(texts.mask(texts == "").astype("float64[pyarrow]"), np.float64)


def labelled(codes: NDArray[Any], names: list[str] | pd.Index) -> pd.Categorical:
    """Each row has the name at its code. Several codes may have one name, as "a" and " a" do."""
    merged, categories = pd.factorize(pd.Index(names, dtype="str"))
    return pd.Categorical.from_codes(merged[codes], categories, validate=False)


def text_of(value: object) -> str:
    if isinstance(value, str):  # JSON may hold half of a surrogate pair, which cannot be stored
        return value.strip() if value.isascii() else value.encode(errors="replace").decode().strip()
    return "" if value is None or value != value else str(value).lower()


def holds_no_counts(column: str, sample: list[str]) -> bool:
    texts = [text for text in sample if text]
    is_flag = parse_name(column).segments[-1].startswith("cache") and {*texts} - {"0"} == {"1"}
    return is_flag or sum(bool(_NUMERIC.fullmatch(text)) for text in texts) * 2 < len(texts) - texts.count("-")


def parse_each(labels: pd.Categorical, parse: Callable[[str], float]) -> tuple[Floats, Mask]:
    """Each distinct cell is parsed once. Gives the values, and the rows that have none because `parse` raised."""
    values, is_bad = np.full(len(labels.categories), math.nan), np.zeros(len(labels.categories), np.bool_)
    for code, text in enumerate(labels.categories.tolist()):
        try:
            values[code] = parse(text)
        except (ValueError, OverflowError):
            is_bad[code] = True
    return values[labels.codes], is_bad[labels.codes]


def _are_among(wanted: list[str], texts: pd.Index) -> Mask:
    texts = texts.str.lower()
    if wanted[0].startswith("not "):
        return ~texts.isin(["", wanted[0].removeprefix("not ")])
    if wanted[0].endswith("*"):
        return np.asarray((texts != "") & texts.str.startswith(wanted[0][:-1]))
    return texts.isin(wanted)

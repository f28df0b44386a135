"""The header of a CSV: where it stands, and its separator."""

import csv
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..model import InputError
from ..model.scenario.inputs import quoted
from . import aws_bill
from .layout import CSV, layout_of
from .names import normalized, parse_name
from .options import ReadOptions

HEADER_WITHIN = 50  # lines
_NAME = re.compile(r"[^{}\n]{0,120}")
_HOLDS_JSON = re.compile(r"""\{.*(token|["'](input|output)["'])""", re.IGNORECASE)


class CsvHeader(NamedTuple):
    line: int  # from 1
    delimiter: str
    names: list[str]
    has_usage: bool  # if not, it is only some table
    has_json: bool  # in its cells
    first_rows: list[list[str]]


def find_header(top: list[str], name: str, options: ReadOptions) -> CsvHeader | None:
    """The first line that names an input count; failing that, one that heads rows of its own width."""
    other = None
    for number, delimiter, names in _candidates(top):
        if {"tokentype", "costusd"} <= {*map(normalized, names)}:
            raise InputError(name, "is a Console cost export, which holds no tokens. Use the token export.")
        below = [row for line in top[number:] if any(row := _cells(line, delimiter))]
        has_json = any(_HOLDS_JSON.match(cell) for row in below for cell in row)
        layout = layout_of(tuple(names), frozenset(), CSV, options.columns)
        is_row = other and any(map(str.isdecimal, names))  # such as `input,710` under `token_type,tokens`
        if (layout.input and not is_row and not re.search("[:=]", layout.input)) or aws_bill.is_its_header(names):
            return CsvHeader(number, delimiter, _unique(names, name), True, has_json, below)
        is_table = len(below) > 0 and sum(len(row) == len(names) for row in below) * 2 > len(below)
        if not other and is_table and not any(re.search(r"^\d|: |=", each) for each in names):
            other = CsvHeader(number, delimiter, _unique(names, name), has_json, has_json, below)
    return other


def lacks_header(top: list[str]) -> bool:
    """Whether these are rows of one width, each with several whole numbers."""
    for delimiter in ",;\t":
        rows = [_cells(line, delimiter) for line in top if line.strip()]
        if len({*map(len, rows)}) == 1 and all(sum(map(str.isdecimal, row)) > 1 for row in rows):
            return True
    return False


def _candidates(top: list[str]) -> Iterator[tuple[int, str, list[str]]]:
    for number, line in enumerate(top, 1):
        for delimiter in sorted(",;\t|", key=line.count, reverse=True):
            names = _cells(line, delimiter) if len(line) < 100_000 else []
            is_log_line = sum("=" in name for name in names) * 2 >= len(names)
            if sum(map(bool, names)) > 1 and all(map(_NAME.fullmatch, names)) and not is_log_line:
                yield number, delimiter, names


def _cells(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])]
    except csv.Error:
        return []


def _unique(names: list[str], source: str) -> list[str]:
    unique: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        if name in unique and parse_name(name).field:
            raise InputError(source, f"has two columns named {quoted(name)}.")
        unique[name if name and name not in unique else f"column {number}"] = None
    return list(unique)

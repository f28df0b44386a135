"""The rows of a CSV, as tables."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from ..model import InputError
from ..model.audit.log import MOST_CALLS
from . import aws_bill, cells
from .csv_header import Header
from .drafts import Drafts, too_many
from .json_logs import JsonLog
from .layout import CSV
from .names import understood
from .table import Table

_ROWS_AT_ONCE = 20_000
_LONGEST_CELL = 16_000_000
_NO_CALL = re.compile(r"\s*((grand |sub)?totals?:?|sum|```.*|:?-{3,}:?|\(\d+ rows?\)|-+\+[-+]*)\s*", re.IGNORECASE)

Rows = list[tuple[int, list[str]]]  # each with the number of its first line


def check_length(blocks: Iterable[bytes], header: Header, name: str) -> None:
    """Counting line ends outside quotes is a hundred times quicker than reading the rows."""
    rows, is_quoted = -header.line, False
    for block in blocks:
        pieces = block.split(b'"')
        rows += b"".join(pieces[is_quoted::2]).count(b"\n") - block.count(b"\n\n")
        is_quoted ^= len(pieces) % 2 == 0
        if rows + (not block.endswith(b"\n")) > MOST_CALLS:
            raise too_many(name)


def read_csv(blocks: Iterable[bytes], header: Header, drafts: Drafts) -> None:
    csv.field_size_limit(_LONGEST_CELL)
    lines = chain.from_iterable(io.StringIO(block.decode(errors="replace"), newline=None) for block in blocks)
    rows = _rows(islice(lines, header.line, None), header, drafts)
    if header.has_json:
        log = JsonLog(drafts, CSV)
        for line, row in rows:
            log.read_value({name: cell or None for name, cell in zip(header.names, row, strict=True)}, line)
        return log.finish()
    has_decimals = None
    while some := list(islice(rows, _ROWS_AT_ONCE)):
        table = _table(some, header)
        if has_decimals is None:
            counters = (column for column in header.names if understood(column).field)
            has_decimals = cells.has_three_decimals(cell for column in counters for cell in table.sample(column))
        table.has_decimals = has_decimals
        drafts.add(aws_bill.as_tokens(table) if aws_bill.is_its_header(header.names) else table, some[0][0])
    return None


def _table(rows: Rows, header: Header) -> Table:
    places, cells_ = zip(*rows, strict=True)
    return Table(dict(zip(header.names, zip(*cells_, strict=True), strict=True)), np.array(places, np.int32), CSV)


def _rows(lines: Iterable[str], header: Header, drafts: Drafts) -> Iterator[tuple[int, list[str]]]:
    """Those that may be calls, each as wide as the header."""
    width, first = len(header.names), header.line + 1
    narrowest = 1 + max((at for at, name in enumerate(header.names) if understood(name).field), default=0)
    reader, line = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True), first
    try:
        for row in reader:
            start, line = line, first + reader.line_num
            if line > start + 1 and _has_swallowed_rows(row, header):
                raise csv.Error
            if len(row) == width and row[0][:1].isdigit():
                yield start, row
            elif not any(map(str.strip, row)):
                continue
            elif _is_no_call(row, header):
                drafts.reading.without_usage += 1
            elif len(row) < narrowest or any(map(str.strip, row[width:])):
                drafts.reading.cannot_read(drafts.where(start), f"it has {len(row)} cells where the header has {width}")
            else:
                yield start, (row + [""] * width)[:width]
    except csv.Error:
        raise InputError(
            drafts.name, f"line {start if reader.line_num else line}: a quotation mark is not closed."
        ) from None


def _has_swallowed_rows(row: list[str], header: Header) -> bool:
    """A stray quotation mark makes one cell of the rows below it."""
    separators = len(header.names) - 1
    for cell in row:
        inner = cell.splitlines()[1:]
        if inner and sum(line.count(header.delimiter) == separators for line in inner) * 2 > len(inner):
            return True
    return False


def _is_no_call(row: list[str], header: Header) -> bool:
    """A repeated header, a rule or a total."""
    filled = [cell.strip() for cell in row if cell.strip()]
    return bool(_NO_CALL.fullmatch(filled[0])) or filled[:2] == [name for name in header.names if name][:2]

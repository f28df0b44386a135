"""The rows of a CSV, as tables."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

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

_TEXT_AT_ONCE = 700_000  # characters
_LONGEST_CELL = 16_000_000
_NO_CALL = r"(?:grand |sub)?totals?:?|sum|```.*|:?-{3,}:?|\(\d+ rows?\)|-+\+[-+]*"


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
    if header.has_json:  # each row is a nested record
        log = JsonLog(drafts, CSV)
        for table in _tables(blocks, header, drafts):
            for line, *row in zip(table.places.tolist(), *table.columns.values(), strict=True):
                log.read_value({name: cell or None for name, cell in zip(header.names, row, strict=True)}, line)
        log.finish()
        return
    counters, has_decimals = [column for column in header.names if understood(column).field], False
    for number, table in enumerate(_tables(blocks, header, drafts)):
        has_decimals |= cells.has_three_decimals(cell for column in counters for cell in table.sample(column))
        table.has_decimals = has_decimals
        drafts.add(aws_bill.as_tokens(table) if aws_bill.is_its_header(header.names) else table, number)


def _tables(blocks: Iterable[bytes], header: Header, drafts: Drafts) -> Iterator[Table]:
    line = header.line + 1
    for text in _whole_rows(blocks, header.line):
        count = text.count("\n")
        columns: Sequence[Sequence[str]] | None = _split(text, count, header)
        places = np.arange(line, line + count, dtype=np.int32)
        if columns is None:
            found = list(_rows(text, line, header, drafts))
            places = np.array([place for place, _ in found], np.int32)
            columns = list(zip(*(row for _, row in found), strict=True))
        if len(places):
            yield Table(dict(zip(header.names, columns, strict=True)), places, CSV)
        line += count


def _whole_rows(blocks: Iterable[bytes], lines_above: int) -> Iterator[str]:
    """The text below the header, cut only outside quotes."""
    text, quotes = "", 0
    for block in blocks:
        more = block.decode(errors="replace")
        if "\r" in more:
            more = more.replace("\r\n", "\n").replace("\r", "\n")
        if lines_above:
            *above, more = (more + "\n" if more[-1] != "\n" else more).split("\n", lines_above)
            lines_above -= len(above)
        text, quotes = text + more, quotes + more.count('"')
        if len(text) >= (_LONGEST_CELL if quotes % 2 else _TEXT_AT_ONCE):
            yield text if text.endswith("\n") else text + "\n"
            text, quotes = "", 0
    if text:
        yield text if text.endswith("\n") else text + "\n"


def _split(text: str, count: int, header: Header) -> list[list[str]] | None:
    """The quick way, for text without quotes in which every line is a call as wide as the header."""
    if '"' in text:
        return None
    delimiter, width = header.delimiter, len(header.names)
    every = text.replace("\n", f"{delimiter}\n{delimiter}").split(delimiter)[:-1]
    if len(every) != count * (width + 1) or every[width :: width + 1].count("\n") != count:
        return None
    columns = [every[at :: width + 1] for at in range(width)]
    odd_start = rf"\n(?!\d)\s*(?:{_NO_CALL}|{re.escape(header.names[0])}|) *\n"
    return None if re.search(odd_start, "\n".join(["", *columns[0], ""]), re.IGNORECASE) else columns


def _rows(text: str, first: int, header: Header, drafts: Drafts) -> Iterator[tuple[int, list[str]]]:
    """Those that may be calls, each as wide as the header and with the number of its first line."""
    width = len(header.names)
    narrowest = 1 + max((at for at, name in enumerate(header.names) if understood(name).field), default=0)
    csv.field_size_limit(2 * _LONGEST_CELL)
    reader, start = csv.reader(io.StringIO(text), delimiter=header.delimiter, skipinitialspace=True), first
    try:
        for row in reader:
            if first + reader.line_num > start + 1 and _has_swallowed_rows(row, header):
                raise csv.Error
            if len(row) == width and row[0][:1].isdigit():
                yield start, row
            elif _is_no_call(row, header):
                drafts.reading.without_usage += any(map(str.strip, row))
            elif len(row) < narrowest or any(map(str.strip, row[width:])):
                drafts.reading.cannot_read(drafts.where(start), f"it has {len(row)} cells where the header has {width}")
            else:
                yield start, (row + [""] * width)[:width]
            start = first + reader.line_num
    except csv.Error:
        raise InputError(drafts.name, f"line {start}: a quotation mark is not closed.") from None


def _has_swallowed_rows(row: list[str], header: Header) -> bool:
    """A stray quotation mark makes one cell of the rows below it."""
    separators = len(header.names) - 1
    for cell in row:
        inner = cell.splitlines()[1:]
        if inner and sum(_is_like_a_row(line, header.delimiter, separators) for line in inner) * 2 > len(inner):
            return True
    return False


def _is_like_a_row(line: str, delimiter: str, separators: int) -> bool:
    return line.count(delimiter) == separators and any(cell.strip().isdigit() for cell in line.split(delimiter))


def _is_no_call(row: list[str], header: Header) -> bool:
    """An empty row, a repeated header, a rule or a total."""
    filled = [cell.strip() for cell in row if cell.strip()]
    if not filled or re.fullmatch(_NO_CALL, filled[0], re.IGNORECASE):
        return True
    return len(filled) > 1 and {*filled} <= {*header.names}

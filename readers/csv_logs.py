"""The rows of a CSV below its header, as tables."""

import csv
import io
import re
from collections.abc import Iterable, Iterator

import numpy as np
import pandas as pd

from ..model import InputError
from ..model.audit.log import MOST_CALLS, RecordRole, where
from . import aws_bill, cells
from .collector import Collector
from .csv_header import CsvHeader
from .json_logs import JsonLog
from .layout import CSV
from .names import parse_name
from .rows import TOTAL
from .source_file import SourceFile, too_many
from .table import ROLE, RawTable

_BYTES_AT_ONCE = 8_000_000
_LONGEST_CELL = 16_000_000
# A spreadsheet names a subtotal for its day, and AWS Cost Explorer a total for what it groups by.
_TOTAL = r"(?:grand |sub|usage type |service |\d[\d/.-]+ )?totals?:?|sum|average"
_AMOUNT = re.compile(r"\$?\d*[.,](\d\d?|\d{4,})(e-\d+)?")
_RULE = r"```.*|:?-{3,}:?|\(\d+ rows?\)|-+\+[-+]*"


def check_length(blocks: Iterable[bytes], header: CsvHeader, name: str) -> None:
    """Counting line ends outside quotes is far quicker than reading the rows."""
    rows, is_quoted = -header.line, False
    for block in blocks:
        pieces = block.split(b'"')
        rows += b"".join(pieces[is_quoted::2]).count(b"\n") - block.count(b"\n\n")
        is_quoted ^= len(pieces) % 2 == 0
        if rows + (not block.endswith(b"\n")) > MOST_CALLS:
            raise too_many(name)


def read_csv(blocks: Iterable[bytes], header: CsvHeader, collector: Collector) -> None:
    file, frames = collector.files[-1], _frames(blocks, header, collector.files[-1])
    if header.has_json:  # each row is a nested record
        log = JsonLog(collector, CSV)
        for frame in frames:
            collector.count_text(int(frame.memory_usage().sum()))
            for line, *row in frame[header.names].itertuples():
                log.read_value({name: cell or None for name, cell in zip(header.names, row, strict=True)}, line)
        log.finish()
        return
    counters, has_decimals = [column for column in header.names if parse_name(column).field], False
    for frame in frames:
        files = np.full(len(frame), collector.files.index(file))
        table = RawTable(frame.reset_index(drop=True), files, frame.index.to_numpy(), CSV)
        has_decimals |= cells.has_three_decimals(cell for column in counters for cell in table.sample(column))
        table.has_decimals = has_decimals
        collector.add(aws_bill.as_tokens(table) if aws_bill.is_its_header(header.names) else table)


def _frames(blocks: Iterable[bytes], header: CsvHeader, file: SourceFile) -> Iterator[pd.DataFrame]:
    """Of text, with the line numbers as their index."""
    line = header.line + 1
    for text in _whole_rows(blocks, header.line):
        lines = range(line, line + text.count(b"\n"))
        frame = _regular_rows(text, lines, header)
        if frame is None:
            frame = _irregular_rows(text.decode(errors="replace"), line, header, file)
        if len(frame):
            yield frame
        line = lines.stop


def _whole_rows(blocks: Iterable[bytes], lines_above: int) -> Iterator[bytes]:
    """The text below the header, cut only outside quotes."""
    pending: list[bytes] = []
    quotes = 0
    for block in blocks:
        if b"\r" in block:
            block = block.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        if not block.endswith(b"\n"):
            block += b"\n"
        if lines_above:
            *above, block = block.split(b"\n", lines_above)
            lines_above -= len(above)
        pending.append(block)
        quotes += b'"' in block and block.count(b'"')
        if sum(map(len, pending)) >= _BYTES_AT_ONCE + _LONGEST_CELL * (quotes % 2):
            yield b"".join(pending)
            pending, quotes = [], 0
    if any(pending):
        yield b"".join(pending)


def _regular_rows(text: bytes, lines: range, header: CsvHeader) -> pd.DataFrame | None:
    """If every line is one call, as wide as the header."""
    if b'"' in text and (text.count(b'"') % 2 or f'{header.delimiter} "'.encode() in text):
        return None
    try:
        frame = pd.read_csv(
            io.BytesIO(text), sep=header.delimiter, header=None, dtype="str", keep_default_na=False, engine="pyarrow"
        )
    except ValueError:
        return None
    if frame.shape != (len(lines), len(header.names)):
        return None
    first = frame[0][~frame[0].between("0", ":") | (frame[1] == "")].str.strip()  # most start with a date
    if first.str.fullmatch(f"{_TOTAL}|{_RULE}|", case=False).any() or first.isin(header.names).any():
        return None
    return frame.set_axis(header.names, axis="columns").set_axis(lines)


def _irregular_rows(text: str, first_line: int, header: CsvHeader, file: SourceFile) -> pd.DataFrame:
    """Row by row, since `read_csv` tells neither the line of a row nor a missing cell from an empty one."""
    width = len(header.names)
    narrowest = 1 + max((at for at, name in enumerate(header.names) if parse_name(name).field), default=0)
    rows, totals, numbered = {}, [], list(_numbered_rows(text, first_line, header, file.name))
    whole = next((row for _, row in numbered if len(row) == width and row != header.names), None)
    for line, row in numbered:
        is_plain = len(row) == width and row[0][:1].isdigit() and row[1]
        filled = [] if is_plain else [cell.strip() for cell in row if cell.strip()]
        if not any(map(str.strip, row)):
            continue
        if filled and re.fullmatch(_TOTAL, filled[0], re.IGNORECASE):
            totals.append(line)
        elif filled != header.names and sorted(filled) == sorted(header.names):
            raise InputError(file.name, f"has its columns in another order from line {line:,} on. Split it there.")
        elif filled and (re.fullmatch(_RULE, filled[0]) or (len(filled) > 1 and {*filled} <= {*header.names})):
            file.without_usage += 1  # a rule, or the header again
            continue
        elif (
            len(row) < narrowest
            or any(map(str.strip, row[width:]))
            or (whole and _may_be_shifted(row, whole, narrowest))
        ):
            file.cannot_read(where(file.name, line), f"it has {len(row)} cells where the header has {width}")
            continue
        rows[line] = (row + [""] * width)[:width]
    frame = pd.DataFrame(list(rows.values()), list(rows), header.names, dtype="str")
    if totals and (header.has_json or aws_bill.is_its_header(header.names)):
        return frame.drop(totals)
    return frame.assign(**{ROLE: np.where(frame.index.isin(totals), TOTAL, RecordRole.CALL)}) if totals else frame


def _may_be_shifted(row: list[str], whole: list[str], narrowest: int) -> bool:
    """Whether a short row may lack cells before the end of its counters, going by the kinds of cell in a whole one."""
    if (lacking := len(whole) - len(row)) <= 0:
        return False
    own, usual = ([*map(_kind_of_cell, each)] for each in (row, whole))
    has_amount_for_count = ("amount", "count") in zip(own[:narrowest], usual, strict=False)
    return has_amount_for_count or any(own == usual[:at] + usual[at + lacking :] for at in range(narrowest))


def _kind_of_cell(cell: str) -> str:
    return "count" if cell.strip().isdecimal() else "amount" if _AMOUNT.fullmatch(cell.strip()) else "text"


def _numbered_rows(text: str, first_line: int, header: CsvHeader, name: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(2 * _LONGEST_CELL)
    reader, line = csv.reader(io.StringIO(text), delimiter=header.delimiter, skipinitialspace=True), first_line
    try:
        for row in reader:
            if first_line + reader.line_num > line + 1 and _has_swallowed_rows(row, header):
                raise csv.Error
            yield line, row
            line = first_line + reader.line_num
    except csv.Error:
        raise InputError(name, f"line {line}: a quotation mark is not closed.") from None


def _has_swallowed_rows(row: list[str], header: CsvHeader) -> bool:
    """A stray quotation mark makes one cell of the rows below it."""
    separators = len(header.names) - 1
    for cell in row:
        inner = cell.splitlines()[1:]
        if inner and sum(_is_like_a_row(line, header.delimiter, separators) for line in inner) * 2 > len(inner):
            return True
    return False


def _is_like_a_row(line: str, delimiter: str, separators: int) -> bool:
    return line.count(delimiter) == separators and any(cell.strip().isdigit() for cell in line.split(delimiter))

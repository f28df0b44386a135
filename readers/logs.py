"""One stream of bytes as rows: gzip, encoding, limits, and the choice between JSON, CSV and text."""

import codecs
import gzip
import io
import json
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from typing import BinaryIO

from ..model import InputError
from ..model.audit.log import MOST_CALLS
from ..model.audit.reading import ColumnUse
from . import questions
from .collector import Collector
from .csv_header import HEADER_WITHIN, CsvHeader, find_header, lacks_header
from .csv_logs import check_length, read_csv
from .json_logs import JsonLog
from .layout import CSV, layout_of
from .names import could_be_tokens
from .options import NO_OPTIONS, ReadOptions
from .rows import FileRows
from .source_file import SourceFile

LONGEST_LINE = 64_000_000
MOST_EXPANSION = 300
_CHUNK = 1 << 18  # small enough to stay in the processor's cache
_JSON_LINE = re.compile(rb'^[ \t]*(data:\s*)?(\{\s*("|$)|\[\s*([{\[]|$))', re.MULTILINE)
_PRINTED = re.compile(rb"[{(=\[\x00]|\d:\d\d|INFO|DEBUG")
_NUMBER_OR_BINARY = re.compile(rb"(?<![\w.:/+-])\d{2,9}(?![\w:/-]|\.\d)|[\x00-\x08]")
_COUNT = re.compile(r"\d[\d,.' ]{0,10}\d")
_GZIP = b"\x1f\x8b"
_ARCHIVES = {b"PK\x03\x04": "a spreadsheet or zip file", b"PAR1": "a Parquet file", b"SQLi": "an SQLite database"}

Progress = Callable[[int], None]  # is told how many more bytes have been read


def read_stream(
    stream: BinaryIO, name: str, progress: Progress = lambda _: None, options: ReadOptions = NO_OPTIONS
) -> FileRows:
    """For `merging.combined`."""
    collector = Collector(options)
    collector.open(name)
    read_into(collector, stream, progress)
    return collector.finish()


def read_into(collector: Collector, stream: BinaryIO, progress: Progress) -> None:
    """As the file that the collector opened last. One that cannot be used is given the reason."""
    file = collector.files[-1]
    try:
        _read(stream, collector, progress)
    except InputError as error:
        file.refusal = error.problem
    except OSError as error:
        file.refusal = f"cannot be read: {error.strerror or error}."


def _read(stream: BinaryIO, collector: Collector, progress: Progress) -> None:
    file, start = collector.files[-1], stream.tell() if stream.seekable() else None
    chunks = _utf8(_chunks(stream, file, progress))
    head = next(chunks, b"")
    chunks, file.checksum = chain([head], chunks), zlib.crc32(head)
    file.is_empty = not head
    if kind := _ARCHIVES.get(head[:4]):
        raise InputError(file.name, f"is {kind}. Save its table as CSV or JSON.")
    opening = _JSON_LINE.search(head[:20_000])
    above = head[: opening.start()] if opening else head
    top = [line.decode(errors="replace") for line in above.splitlines()[:HEADER_WITHIN]]
    header = find_header(top, file.name, file.options)
    if header and header.has_usage:
        file.is_table = not header.has_json
        if start is not None:
            _check_length(stream, start, head, header, file)
        return read_csv(_blocks(chunks, file), header, collector)
    log = JsonLog(collector)
    if opening and not file.is_piece and not _PRINTED.search(above) and _is_document(head[len(above) :]):
        next(chunks)  # a title or a Markdown fence may stand above it
        log.read_document(chain([head[len(above) :]], chunks), len(top) + 1)
        if file.unreadable and not (log.has_usage or file.offer) and file.size < _CHUNK:
            log = _read_loosely(head, collector)
    elif b"\x00" not in head[:1000]:
        log.read_lines(_blocks(chunks, file))
    log.finish()
    if header and not log.has_usage:
        _offer_columns(header, file)
    elif not log.has_usage:
        file.holds_numbers = bool(_NUMBER_OR_BINARY.search(above if b"{" in head else head))
        if file.holds_numbers and not file.unreadable and lacks_header(top):
            raise InputError(file.name, "has no header row. Add one that names its columns, such as input_tokens.")
    return None


def _read_loosely(text: bytes, collector: Collector) -> JsonLog:
    """For a paste that is JSON but for a comment or the like. The first complaint stands if this finds nothing."""
    file = collector.files[-1]
    complaints, file.unreadable, file.examples = (file.unreadable, file.examples), 0, ()
    log = JsonLog(collector)
    log.read_lines([text])
    log.finish()
    if not log.has_usage:
        file.unreadable, file.examples = complaints
    return log


def _offer_columns(header: CsvHeader, file: SourceFile) -> None:
    """For a table in which no column is known to hold input tokens."""
    layout = layout_of(tuple(header.names), frozenset(), CSV, file.options.columns)
    unused = [name for name in header.names if name not in layout.used]
    suspects = {name for name in (*layout.unknown, *layout.unclaimed) if could_be_tokens(name)}
    numeric = [
        name
        for at, name in enumerate(header.names)
        if name in suspects and any(_COUNT.fullmatch(row[at]) for row in header.first_rows if at < len(row))
    ]
    file.offer, file.holds_numbers = questions.about_input(file.name, header.names, numeric), bool(numeric)
    file.column_use["", tuple(header.names)] = ColumnUse(layout.used, unused)
    file.mapped.update(layout.mapped)


def _check_length(stream: BinaryIO, start: int, head: bytes, header: CsvHeader, file: SourceFile) -> None:
    """A table that may have too many rows is counted first, and so refused before it fills the memory."""
    position, size = stream.tell(), stream.seek(0, io.SEEK_END) - start
    stream.seek(start)
    size *= MOST_EXPANSION if stream.read(2) == _GZIP else 1
    if size * head.count(b"\n") / len(head) > MOST_CALLS / 2:
        stream.seek(start)
        trial = SourceFile(file.name, file.options)
        check_length(_blocks(_utf8(_chunks(stream, trial, lambda _: None)), trial), header, file.name)
    stream.seek(position)


class _Counted(io.RawIOBase):
    """Counts the bytes that pass, as a pipe cannot tell its position."""

    def __init__(self, stream: BinaryIO, progress: Progress) -> None:
        self.stream, self.progress, self.size = stream, progress, 0
        self.ahead = self.opening = stream.read(2)

    def read(self, size: int = -1) -> bytes:
        ahead, self.ahead = self.ahead, b""
        data = ahead + self.stream.read(size - len(ahead))
        self.size += len(data)
        self.progress(len(data))
        return data


def _chunks(stream: BinaryIO, file: SourceFile, progress: Progress) -> Iterator[bytes]:
    raw = _Counted(stream, progress)
    for chunk in _unzipped(raw, file) if raw.opening == _GZIP else iter(lambda: raw.read(_CHUNK), b""):
        file.size += len(chunk)
        if file.size > max(16_000_000, MOST_EXPANSION * raw.size):
            raise InputError(file.name, f"expands more than {MOST_EXPANSION}-fold, which no real log does.")
        yield chunk


def _unzipped(raw: _Counted, file: SourceFile) -> Iterator[bytes]:
    """Up to a cut, where it has one."""
    source, chunk = gzip.GzipFile(fileobj=raw), b""
    try:
        while more := source.read1(_CHUNK):
            if len(chunk) >= _CHUNK:
                yield chunk
                chunk = b""
            chunk += more
    except (EOFError, zlib.error, gzip.BadGzipFile):
        file.is_cut = True
        file.cannot_read(file.name, "it is cut off or damaged, and all that follows is missing too")
    if chunk:
        yield chunk


def _utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    head = next(chunks, b"")
    encoding, chunks = json.detect_encoding(head), chain([head], chunks)
    return chunks if encoding == "utf-8" else map(str.encode, codecs.iterdecode(chunks, encoding, "replace"))


def _is_document(head: bytes) -> bool:
    """Whether the first line opens a value that later lines close, or is too long to be one record among many."""
    first, newline, rest = head.lstrip().partition(b"\n")
    if not first.startswith((b"{", b"[")) or b'"parentUuid"' in first[:1000] or b"\r{" in first:
        return False
    if not newline or not rest.strip():
        return not first.startswith((b"[{'", b"[['"))
    is_open = first.rstrip().endswith((b"{", b"[", b",")) or first.count(b"{") > first.count(b"}")
    return is_open and not (first.startswith(b"{") and rest.startswith(b"{"))


def _blocks(chunks: Iterator[bytes], file: SourceFile) -> Iterator[bytes]:
    """The same bytes, cut at line ends."""
    pending: list[bytes] = []
    for chunk in chunks:
        if end := chunk.rfind(b"\n") + 1:
            yield b"".join([*pending, memoryview(chunk)[:end]])
            pending.clear()
        pending.append(chunk[end:])
        if sum(map(len, pending)) > LONGEST_LINE:
            raise InputError(file.name, f"has a line longer than {LONGEST_LINE // 10**6} MB.")
    if (rest := b"".join(pending)) and not file.is_cut:  # half a row could pass for a whole one
        yield rest

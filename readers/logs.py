"""One stream of bytes as a log: gzip, encoding, limits, and the choice between JSON, CSV and text."""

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
from ..model.audit.reading import Reading
from . import questions
from .batch import Batch
from .csv_header import HEADER_WITHIN, Header, find_header
from .csv_logs import check_length, read_csv
from .drafts import Drafts
from .json_logs import JsonLog
from .merging import combined as combined
from .names import understood
from .options import NO_OPTIONS, ReadOptions
from .pool import Pool
from .settling import settled

LONGEST_LINE = 64_000_000
MOST_EXPANSION = 300
_CHUNK = 1 << 18  # small enough to stay in the processor's cache
_JSON_LINE = re.compile(rb'^[ \t]*(data:\s*)?(\{\s*("|$)|\[\s*([{\[]|$))', re.MULTILINE)
_PRINTED = re.compile(rb"[{(=\[\x00]|\d:\d\d|INFO|DEBUG")
_ARCHIVES = {b"PK\x03\x04": "a spreadsheet or zip file", b"PAR1": "a Parquet file", b"SQLi": "an SQLite database"}

Progress = Callable[[int], None]  # is told how many more bytes have been read


def read_stream(
    stream: BinaryIO, name: str, progress: Progress = lambda _: None, options: ReadOptions = NO_OPTIONS
) -> list[Batch]:
    """For `combined`. A file that cannot be used gives no calls, and the reason."""
    return finished(drafted(stream, Drafts(name, options), progress))


def drafted(stream: BinaryIO, drafts: Drafts, progress: Progress, pool: Pool | None = None) -> Drafts:
    name = drafts.name
    try:
        _read(stream, drafts, progress, pool)
    except InputError as error:
        return skipped(name, error.problem)
    except OSError as error:
        return skipped(name, f"cannot be read: {error.strerror or error}.")
    return drafts


def skipped(name: str, why: str) -> Drafts:
    return Drafts(name, NO_OPTIONS, reading=Reading(skipped_files=[f"{name} {why}"], damaged_files=1))


def finished(drafts: Drafts) -> list[Batch]:
    reading = drafts.reading
    if not (drafts.rows or reading.skipped_files or reading.questions):
        why = "has nothing that can be read" if reading.examples else "holds no usage"
        reading.skipped_files.append(f"{drafts.name} {why if drafts.size else 'is empty'}.")
    return settled(drafts)


def _read(stream: BinaryIO, drafts: Drafts, progress: Progress, pool: Pool | None) -> None:
    start = stream.tell() if stream.seekable() else None
    chunks = _utf8(_chunks(stream, drafts, progress))
    head = next(chunks, b"")
    chunks = chain([head], chunks)
    if kind := _ARCHIVES.get(head[:4]):
        raise InputError(drafts.name, f"is {kind}. Save its table as CSV or JSON.")
    opening = _JSON_LINE.search(head[:20_000])
    above = head[: opening.start()] if opening else head
    top = [line.decode(errors="replace") for line in above.splitlines()[:HEADER_WITHIN]]
    header = find_header(top, drafts.name, drafts.options)
    if header and header.has_usage:
        if start is not None:
            _check_length(stream, start, header, drafts)
        return read_csv(_blocks(chunks, drafts), header, drafts)
    log = JsonLog(drafts)
    if opening and not drafts.is_piece and not _PRINTED.search(above) and _is_document(head[len(above) :]):
        next(chunks)  # a title or a Markdown fence may stand above it
        log.read_document(chain([head[len(above) :]], chunks), len(top) + 1)
        if drafts.reading.unreadable and not log.has_usage and drafts.size < _CHUNK:
            log = _read_loosely(head, drafts)
    elif b"\x00" not in head[:1000]:
        log.read_lines(_blocks(chunks, drafts))
    log.finish(pool)
    if header and not drafts.rows:
        _ask_for_columns(header, drafts)
    return None


def _read_loosely(text: bytes, drafts: Drafts) -> JsonLog:
    """For a paste that is JSON but for a comment or the like. The first complaint stands if this finds nothing."""
    strict, drafts.reading = drafts.reading, Reading()
    log = JsonLog(drafts)
    log.read_lines([text])
    log.finish()
    if not drafts.drafts:
        drafts.reading = strict
    return log


def _ask_for_columns(header: Header, drafts: Drafts) -> None:
    counters = [name for name in header.names if understood(name).is_counter and not understood(name).is_lone_word]
    question = questions.about_input(drafts.name, header.names, counters)
    (drafts.reading.questions if len(counters) > 1 else drafts.reading.offers).insert(0, question)


def _check_length(stream: BinaryIO, start: int, header: Header, drafts: Drafts) -> None:
    position = stream.tell()
    if stream.seek(0, io.SEEK_END) - start > MOST_CALLS * len(header.names) / MOST_EXPANSION:
        stream.seek(start)
        trial = Drafts(drafts.name, drafts.options)
        check_length(_blocks(_utf8(_chunks(stream, trial, lambda _: None)), trial), header, drafts.name)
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


def _chunks(stream: BinaryIO, drafts: Drafts, progress: Progress) -> Iterator[bytes]:
    raw = _Counted(stream, progress)
    for chunk in _unzipped(raw, drafts) if raw.opening == b"\x1f\x8b" else iter(lambda: raw.read(_CHUNK), b""):
        drafts.size += len(chunk)
        if drafts.size > max(16_000_000, MOST_EXPANSION * raw.size):
            raise InputError(drafts.name, f"expands more than {MOST_EXPANSION}-fold, which no real log does.")
        yield chunk


def _unzipped(raw: _Counted, drafts: Drafts) -> Iterator[bytes]:
    """Up to a cut, where it has one."""
    source, chunk = gzip.GzipFile(fileobj=raw), b""
    try:
        while more := source.read1(_CHUNK):
            if len(chunk) >= _CHUNK:
                yield chunk
                chunk = b""
            chunk += more
    except (EOFError, zlib.error, gzip.BadGzipFile):
        drafts.is_cut = True
        drafts.reading.cannot_read(drafts.name, "it is cut off or damaged, and the rest cannot be read")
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


def _blocks(chunks: Iterator[bytes], drafts: Drafts) -> Iterator[bytes]:
    """The same bytes, cut at line ends."""
    pending: list[bytes] = []
    for chunk in chunks:
        if end := chunk.rfind(b"\n") + 1:
            yield b"".join([*pending, memoryview(chunk)[:end]])
            pending.clear()
        pending.append(chunk[end:])
        if sum(map(len, pending)) > LONGEST_LINE:
            raise InputError(drafts.name, f"has a line longer than {LONGEST_LINE // 10**6} MB.")
    if (rest := b"".join(pending)) and not drafts.is_cut:  # half a row could pass for a whole one
        yield rest

"""One stream of bytes as a log: gzip, encoding, limits, and the choice between JSON and CSV."""

import codecs
import gzip
import json
import re
import zlib
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import BinaryIO

from ..model import InputError
from ..model.audit.log import MOST_CALLS, Reading
from .batch import Batch
from .calls import batch_of
from .csv_logs import read_csv
from .json_logs import JsonLog, as_lines
from .merging import combined as combined
from .options import NO_OPTIONS, ReadOptions

LONGEST_LINE = 64_000_000
LARGEST_DOCUMENT = 200_000_000  # indented JSON is read whole; JSON Lines and CSV have no limit in bytes
MOST_EXPANSION = 300
_CHUNK = 1 << 18  # small enough to stay in the processor's cache
_BATCH = 50_000
_JSON_LINE = re.compile(rb'^\s*(data:\s*)?(\{\s*("|$)|\[\s*(\{|$))', re.MULTILINE)

Progress = Callable[[int], None]  # is told how many more bytes have been read


def read_stream(
    stream: BinaryIO, name: str, progress: Progress = lambda _: None, options: ReadOptions = NO_OPTIONS
) -> list[Batch]:
    """In batches, for `combined`. A file that cannot be used gives no calls, and the reason."""
    reading, logs, total = Reading(), list[Batch](), 0
    try:
        chunks = _utf8(_chunks(stream, name, progress))
        head = next(chunks, b"")
        chunks = chain([head], chunks)
        if not head:
            raise InputError(name, "is empty.")
        if not (start := _JSON_LINE.search(head[:20_000])):
            calls = read_csv(_blocks(chunks, name), name, reading)
        elif _is_indented(head[start.start() :]):
            # A title or a Markdown fence may stand around it. Blank lines take their place, to keep line numbers true.
            above, document = head[: start.start()], _whole(chunks, name)
            document = b"\n" * above.count(b"\n") + document[len(above) :].rstrip().removesuffix(b"```")
            calls = JsonLog(name, reading).read(as_lines(document, name))
        else:
            calls = JsonLog(name, reading).read(_blocks(chunks, name))
        while batch := list(islice(calls, _BATCH)):
            logs.append(batch_of(batch, name))
            if (total := total + len(batch)) > MOST_CALLS:
                raise InputError(name, f"holds more than {MOST_CALLS:,} calls.")
    except InputError as error:
        return [Batch.empty(Reading(skipped_files=[f"{error.field} {error.problem}"]))]
    except (OSError, EOFError, zlib.error) as error:
        return [Batch.empty(Reading(skipped_files=[f"{name} cannot be read: {error}."]))]
    return [*logs, Batch.empty(reading)]


def _chunks(stream: BinaryIO, name: str, progress: Progress) -> Iterator[bytes]:
    position = stream.tell()
    is_gzip = stream.read(2) == b"\x1f\x8b"
    stream.seek(position)
    source, size = gzip.GzipFile(fileobj=stream) if is_gzip else stream, 0
    while chunk := source.read(_CHUNK):
        size += len(chunk)
        if is_gzip and size > max(16_000_000, MOST_EXPANSION * stream.tell()):
            raise InputError(name, f"expands more than {MOST_EXPANSION}-fold, which no real log does.")
        progress(stream.tell() - position)
        position = stream.tell()
        yield chunk


def _utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    head = next(chunks, b"")
    encoding, chunks = json.detect_encoding(head), chain([head], chunks)
    return chunks if encoding == "utf-8" else map(str.encode, codecs.iterdecode(chunks, encoding, "replace"))


def _is_indented(head: bytes) -> bool:
    """Whether the first line opens a value that later lines close."""
    first, newline, rest = head.lstrip().partition(b"\n")
    is_open = first.rstrip().endswith((b"{", b"[", b",")) or first.count(b"{") > first.count(b"}")
    return (
        bool(newline)
        and first.startswith((b"{", b"["))
        and is_open
        and not (first.startswith(b"{") and rest.startswith(b"{"))
    )


def _blocks(chunks: Iterator[bytes], name: str) -> Iterator[bytes]:
    """The same bytes, cut at line ends."""
    pending: list[bytes] = []
    for chunk in chunks:
        if end := chunk.rfind(b"\n") + 1:
            yield b"".join([*pending, memoryview(chunk)[:end]])
            pending.clear()
        pending.append(chunk[end:])
        if sum(map(len, pending)) > LONGEST_LINE:
            raise InputError(name, f"has a line longer than {LONGEST_LINE // 10**6} MB.")
    if rest := b"".join(pending):
        yield rest


def _whole(chunks: Iterator[bytes], name: str) -> bytes:
    document = bytearray()
    for chunk in chunks:
        document += chunk
        if len(document) > LARGEST_DOCUMENT:
            raise InputError(
                name, f"is indented JSON of more than {LARGEST_DOCUMENT // 10**6} MB. Save it as JSON Lines."
            )
    return bytes(document)

"""Logs on disk: the files under the given paths, read on every core when there is much to read."""

import gc
import io
import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from ..model import InputError
from ..model.audit.log import Log
from ..model.audit.reading import Reading
from .batch import Batch, joined
from .drafts import Drafts
from .logs import Progress, drafted, finished, read_stream, skipped
from .merging import as_log
from .options import NO_OPTIONS, ReadOptions
from .pool import Pool

STANDARD_INPUT = "-"
_SUFFIXES = {"json", "jsonl", "ndjson", "csv", "tsv", "txt", "log", "gz", "sse"}
_MAY_HOLD_USAGE = {"xlsx", "xls", "ods", "zip", "parquet", "zst", "bz2", "xz"}
_LINES_STAND_ALONE = re.compile(rb'"(parentUuid|resourceSpans|spanId|usageDetails|usage_details|call_type|schemaType)"')
_PIECE_BYTES = 16_000_000
_MOST_WORKERS, _SHARES_PER_WORKER = 4, 12


class _Piece(NamedTuple):
    path: Path
    start: int
    stop: int
    is_whole: bool = True


def read_paths(
    paths: Sequence[str], progress: Callable[[float], None] = lambda _: None, options: ReadOptions = NO_OPTIONS
) -> Log:
    """`progress` is told the share of the bytes that has been read."""
    passed_over = Reading()
    files = {
        real: path for given in paths if given != STANDARD_INPUT for real, path in _files(Path(given), passed_over)
    }
    pieces = [piece for path in files.values() for piece in _pieces(path)]
    total, done = sum(piece.stop - piece.start for piece in pieces), 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress(min(1, done / max(1, total)))

    batches = [Batch.empty(passed_over)]
    if STANDARD_INPUT in paths:
        batches += read_stream(sys.stdin.buffer, "standard input", options=options)
    workers = min(_MOST_WORKERS, os.cpu_count() or 1, len(pieces), total // _PIECE_BYTES)
    if workers < 2:
        with _not_collecting():
            results = _read_together(pieces, options, advance)
    else:
        results = _read_in_parallel(pieces, workers, options, advance)
    batches += [result for result in results if isinstance(result, Batch)]
    for _, parts in groupby((each for each in results if isinstance(each, Drafts)), lambda part: part.name):
        batches += finished(Drafts.of_pieces(list(parts)))
    whole = joined(batches)
    del results, batches  # so that the rows are held only once
    return as_log(whole)


@contextmanager
def _not_collecting() -> Iterator[None]:
    """Reading makes next to no reference cycles, and looking for them would take a fifth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _files(path: Path, passed_over: Reading) -> Iterator[tuple[str, Path]]:
    """Each with its real path. Links inside a folder are not followed: they could lead outside the paths given."""
    if not path.exists():
        raise InputError(str(path), "there is no such file or folder.")
    real = os.path.realpath(path)
    if not path.is_dir():
        yield real, path
        return
    try:
        entries = sorted(os.scandir(path), key=lambda entry: entry.name)
    except OSError as error:
        raise InputError(str(path), f"cannot be read: {error.strerror}.") from None
    for entry in entries:
        suffixes = {*entry.name.lower().split(".")[1:]}  # any counts, so that rotated logs such as a.jsonl.1 are found
        if entry.is_dir(follow_symlinks=False):
            yield from _files(path / entry.name, passed_over)
        elif not entry.is_file(follow_symlinks=False):
            passed_over.skipped_files.append(
                f"{entry.path} is a link or no ordinary file. Name it by itself to read it."
            )
            passed_over.damaged_files += bool(_SUFFIXES & suffixes)
        elif _SUFFIXES & suffixes:
            yield os.path.join(real, entry.name), path / entry.name
        else:
            passed_over.skipped_files.append(f"{entry.path} is not named like JSON, CSV or a log.")
            passed_over.damaged_files += bool(_MAY_HOLD_USAGE & suffixes)


def _pieces(path: Path) -> list[_Piece]:
    """A large log whose lines stand alone is cut at line ends and shared out."""
    size = path.stat().st_size
    if size < 2 * _PIECE_BYTES or not os.access(path, os.R_OK):
        return [_Piece(path, 0, size)]
    with path.open("rb") as file:
        head = file.read(1 << 20)
        if not (head.startswith(b'{"') and b'}\n{"' in head and _LINES_STAND_ALONE.search(head)):
            return [_Piece(path, 0, size)]
        cuts = {0, size}
        for offset in range(_PIECE_BYTES, size, _PIECE_BYTES):
            file.seek(offset)
            if file.readline(_PIECE_BYTES).endswith(b"\n"):
                cuts.add(file.tell())
    return [_Piece(path, start, stop, False) for start, stop in pairwise(sorted(cuts))]


def _read_in_parallel(
    pieces: list[_Piece], workers: int, options: ReadOptions, progress: Progress
) -> list[Batch | Drafts]:
    share = sum(piece.stop - piece.start for piece in pieces) / workers / _SHARES_PER_WORKER
    ends = accumulate(piece.stop - piece.start for piece in pieces)
    shares = [list(group) for _, group in groupby(pieces, key=lambda _: next(ends) // share)]
    results = []
    with ProcessPoolExecutor(workers, initializer=gc.disable) as pool:
        for some, found in zip(shares, pool.map(partial(_read_together, options=options), shares), strict=True):
            results += found
            progress(sum(piece.stop - piece.start for piece in some))
    return results


def _read_together(
    pieces: list[_Piece], options: ReadOptions, progress: Progress = lambda _: None
) -> list[Batch | Drafts]:
    """One batch for the whole files, and the drafts of each part of one."""
    pool, batches, parts = Pool(options), list[Batch](), list[Drafts]()
    for piece in pieces:
        drafts = Drafts(str(piece.path), options, is_piece=not piece.is_whole)
        try:
            with piece.path.open("rb") as file:
                if piece.is_whole:
                    batches += finished(drafted(file, drafts, progress, pool))
                else:
                    file.seek(piece.start)
                    parts.append(drafted(io.BytesIO(file.read(piece.stop - piece.start)), drafts, progress))
        except OSError as error:
            batches += finished(skipped(drafts.name, f"cannot be read: {error.strerror}."))
    return [joined(batches + pool.batches()), *parts]

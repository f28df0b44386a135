"""Logs on disk: the files under the given paths, read on every core when there is much to read."""

import gc
import io
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import accumulate, groupby, pairwise
from pathlib import Path
from typing import NamedTuple

from ..model import InputError
from ..model.audit.log import Log, Reading
from .batch import Batch, joined
from .logs import combined, read_stream
from .options import NO_OPTIONS, ReadOptions

_SUFFIXES = {".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".txt", ".log", ".gz"}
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
    files = {path.resolve(): path for given in paths for path in _files(Path(given))}
    pieces = [piece for path in files.values() for piece in _pieces(path)]
    total = sum(piece.stop - piece.start for piece in pieces)
    done, logs = 0, list[Batch]()

    def advance(size: int) -> None:
        nonlocal done
        done += size
        progress(min(1, done / max(1, total)))

    workers = min(_MOST_WORKERS, os.cpu_count() or 1, len(pieces), total // _PIECE_BYTES)
    if workers < 2:
        return combined([log for piece in pieces for log in _read(piece, advance)])
    # The workers make no reference cycles, and collecting would cost them a fifth of their time.
    share = total / workers / _SHARES_PER_WORKER
    ends = accumulate(piece.stop - piece.start for piece in pieces)
    shares = [list(group) for _, group in groupby(pieces, key=lambda _: next(ends) // share)]
    with ProcessPoolExecutor(workers, initializer=gc.disable) as pool:
        for some, log in zip(shares, pool.map(_read_together, shares), strict=True):
            logs.append(log)
            advance(sum(piece.stop - piece.start for piece in some))
    return combined(logs)


def _files(path: Path) -> Iterator[Path]:
    """Links inside a folder are not followed: they could lead outside the paths that were given."""
    if not path.exists():
        raise InputError(str(path), "there is no such file or folder.")
    if not path.is_dir():
        yield path
        return
    for folder, _, names in sorted(os.walk(path, onerror=_refuse)):
        found = (Path(folder, name) for name in sorted(names))
        # Any suffix counts, so that rotated logs such as usage.jsonl.1 are found.
        yield from (
            file
            for file in found
            if _SUFFIXES & {*map(str.lower, file.suffixes)} and file.is_file() and not file.is_symlink()
        )


def _refuse(error: OSError) -> None:
    raise InputError(str(error.filename), f"cannot be read: {error.strerror}.")


def _pieces(path: Path) -> list[_Piece]:
    """Claude Code's lines stand alone, so one large log of them is cut at line ends and shared out."""
    size = path.stat().st_size
    if size < 2 * _PIECE_BYTES or not os.access(path, os.R_OK):
        return [_Piece(path, 0, size)]
    with path.open("rb") as file:
        head = file.read(1 << 20)
        if not (head.startswith(b'{"') and b'"parentUuid"' in head and b'"sessionId"' in head):
            return [_Piece(path, 0, size)]
        cuts = {0, size}
        for offset in range(_PIECE_BYTES, size, _PIECE_BYTES):
            file.seek(offset)
            if file.readline(_PIECE_BYTES).endswith(b"\n"):
                cuts.add(file.tell())
    return [_Piece(path, start, stop, False) for start, stop in pairwise(sorted(cuts))]


def _read_together(pieces: list[_Piece]) -> Batch:
    return joined([log for piece in pieces for log in _read(piece)])


def _read(piece: _Piece, progress: Callable[[int], None] = lambda _: None) -> list[Batch]:
    try:
        with piece.path.open("rb") as file:
            if piece.is_whole:
                return read_stream(file if file.seekable() else io.BytesIO(file.read()), str(piece.path), progress)
            file.seek(piece.start)
            stream = io.BytesIO(file.read(piece.stop - piece.start))
    except OSError as error:
        return [Batch.empty(Reading(skipped_files=[f"{piece.path} cannot be read: {error.strerror}."]))]
    return read_stream(stream, f"{piece.path} from byte {piece.start:,}", progress)

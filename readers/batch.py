"""Rows on their way into a log: some of one file's, or those of several files joined."""

import math
from collections.abc import Sequence
from hashlib import blake2s
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.audit.log import Columns, Indexes, Labels, Mask, constant, is_constant, picked
from ..model.audit.reading import Reading

Hashes = NDArray[np.uint64]

SPAN = -1  # the role of a span without usage. It is kept for its links and labels, until the traces are whole
LONGEST_ID = 64
# Labels of our own. No column is taken for one, as a name is stripped before it is used.
MODEL, MODES, TASK, TRACE, PREFIX, SOURCE = " model", " modes", " task", " trace", " prefix", " source"

_UNKNOWN = ("time", "answered", "tier_tokens", "reported_cost", "cache_effect", "requests")
_DEFAULTS: dict[str, tuple[Any, type[Any]]] = {
    **{name: (math.nan if name in _UNKNOWN else 0, np.float64) for name in Columns._fields},
    "place": (0, np.int32),
    "id": (b"", np.bytes_),
    "identity": (0, np.uint64),  # rows that share one are one call, logged more than once
    "span": (0, np.uint64),
    "parent": (0, np.uint64),
}
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Batch(NamedTuple):
    """An array or label that is missing has its default on every row."""

    size: int
    arrays: dict[str, NDArray[Any]]
    labels: dict[str, Labels]
    reading: Reading

    @classmethod
    def empty(cls, reading: Reading) -> "Batch":
        return cls(0, {}, {}, reading)

    def array(self, name: str) -> NDArray[Any]:
        if name in self.arrays:
            return self.arrays[name]
        value, dtype = _DEFAULTS[name]
        return constant(value, self.size, dtype)

    def label(self, name: str) -> Labels:
        return self.labels.get(name) or same_label("", self.size)

    def take(self, rows: Indexes | Mask) -> "Batch":
        return Batch(
            int(rows.sum()) if rows.dtype == np.bool_ else len(rows),
            {name: picked(array, rows) for name, array in self.arrays.items()},
            {name: Labels(picked(label.codes, rows), label.names) for name, label in self.labels.items()},
            self.reading,
        )


def same_label(name: str, count: int) -> Labels:
    return Labels(constant(0, count, np.uint8), [name])


def paired(first: Labels, second: Labels) -> tuple[NDArray[np.integer[Any]], list[tuple[str, str]]]:
    """A code for each row, and the pairs of names that they stand for."""
    if is_constant(first.codes) and is_constant(second.codes):
        return constant(0, len(first.codes), np.uint8), [(first.at(0), second.at(0))]
    width = len(second.names)
    pairs, codes = np.unique(first.codes.astype(np.intp) * width + second.codes, return_inverse=True)
    names = [(first.names[pair // width], second.names[pair % width]) for pair in pairs.tolist()]
    return codes.astype(np.min_scalar_type(len(names))), names


def joined(batches: Sequence[Batch]) -> Batch:
    reading = Reading()
    for batch in batches:
        reading.add(batch.reading)
    filled = [batch for batch in batches if batch.size]
    arrays = dict.fromkeys(name for batch in filled for name in batch.arrays)
    labels = dict.fromkeys(name for batch in filled for name in batch.labels)
    return Batch(
        sum(batch.size for batch in filled),
        {name: _concatenated([batch.array(name) for batch in filled]) for name in arrays},
        {name: _joined_labels([batch.label(name) for batch in filled]) for name in labels},
        reading,
    )


def _concatenated(parts: list[NDArray[Any]]) -> NDArray[Any]:
    if all(map(is_constant, parts)) and len({part[:1].tobytes() for part in parts}) == 1:
        return constant(parts[0][0], sum(map(len, parts)), parts[0].dtype.type)
    whole = parts[0] if len(parts) == 1 else np.concatenate(parts)
    bits = whole.view(np.uint64) if whole.dtype == np.float64 else whole  # so that NaN equals NaN
    return constant(whole[0], len(whole), whole.dtype.type) if (bits == bits[0]).all() else whole


def _joined_labels(parts: list[Labels]) -> Labels:
    if len(parts) == 1:
        return parts[0]
    positions: dict[str, int] = {}
    recodings = [[positions.setdefault(name, len(positions)) for name in part.names] for part in parts]
    dtype = np.min_scalar_type(len(positions))
    codes = [np.array(recoding, dtype)[part.codes] for recoding, part in zip(recodings, parts, strict=True)]
    return Labels(_concatenated(codes), list(positions))


def id_array(ids: Sequence[str]) -> NDArray[np.bytes_]:
    """An id that is too long to keep ends in a digest of the whole."""
    if max(map(len, ids)) > LONGEST_ID or not "".join(ids).isascii():
        return np.array([_shortened(each.encode(errors="replace")) for each in ids], np.bytes_)
    return np.array(ids, np.bytes_)


def _shortened(text: bytes) -> bytes:
    return text if len(text) <= LONGEST_ID else text[:44] + b"..." + blake2s(text, digest_size=8).hexdigest().encode()


def hashed(ids: NDArray[np.bytes_]) -> Hashes:
    """The same in every process and for every width of array. The empty id gives 0."""
    width = -(-ids.itemsize // 8)
    words = ids.astype(f"S{8 * width}").view(np.uint64).reshape(-1, width)
    return mixed(np.zeros(len(ids), np.uint64), *words.T[::-1])


def mixed(hashes: Hashes, *others: NDArray[Any]) -> Hashes:
    """With columns of 64-bit values folded in."""
    for other in others:
        hashes = (hashes ^ other.view(np.uint64)) * _ODD
        hashes ^= hashes >> np.uint64(32)
        hashes *= _ODD
        hashes ^= hashes >> np.uint64(29)
    return hashes

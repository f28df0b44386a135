"""The batches of all files as one log, in which every call counts once."""

from collections.abc import Sequence

import numpy as np

from ..model import InputError
from ..model.audit import log as groups
from ..model.audit.log import MOST_CALLS, Columns, Indexes, Labels, Log, Mask, constant, is_constant, picked
from .batch import MODEL, MODES, PREFIX, SOURCE, SPAN, TASK, TRACE, Batch, joined, paired
from .options import CannotTell

_DEEPEST_TRACE = 200


def combined(batches: Sequence[Batch]) -> Log:
    """Raises `CannotTell` if a file needs an answer, and `InputError` if there is nothing to audit."""
    return as_log(joined(batches))


def as_log(batch: Batch) -> Log:
    """Uses the batch up."""
    if batch.size > MOST_CALLS:
        raise InputError("usage", f"there are more than {MOST_CALLS:,} calls. Audit a shorter period.")
    reading = batch.reading
    for question in filter(None, (*reading.mapped.values(), *reading.questions)):
        raise CannotTell(question)
    is_usage = batch.array("role") != SPAN
    if not is_usage.any():
        if reading.offers:
            raise CannotTell(reading.offers[0])
        reasons = [*reading.skipped_files, *reading.examples][:3]
        raise InputError("usage", " ".join(["no rows or records with token counts were found.", *reasons]))
    kept = _innermost(batch, is_usage) if "parent" in batch.arrays else is_usage
    kept = kept & ~_repeats(batch, kept)
    reading.repeats += int(is_usage.sum() - kept.sum())
    for name in ("identity", "span", "parent"):
        batch.arrays.pop(name, None)
    rows = np.flatnonzero(kept)
    source = batch.label(SOURCE)
    reading.files = _names_in(source, kept)
    reading.copies = sorted({*_names_in(source, is_usage)} - {*reading.files})
    rows = rows[np.argsort(batch.array("time")[rows], kind="stable")]
    return _log(batch, rows)


def _names_in(labels: Labels, rows: Mask) -> list[str]:
    return [labels.names[code] for code in np.flatnonzero(np.bincount(labels.codes[rows]))]


def _innermost(batch: Batch, is_usage: Mask) -> Mask:
    """In a trace, a span above one with usage repeats or sums it. It hands down its labels instead."""
    spans, first, same_span = np.unique(batch.array("span"), return_index=True, return_inverse=True)
    parent = batch.array("parent")
    position = np.minimum(np.searchsorted(spans, parent), len(spans) - 1)
    above = np.where((spans[position] == parent) & (parent != 0) & (position != same_span), first[position], -1)
    is_outer = np.zeros(len(spans), np.bool_)
    rows = np.flatnonzero(is_usage & (above >= 0))
    ancestors = above[rows]
    names = [name for name in batch.labels if name not in (MODES, SOURCE)] if len(rows) else []
    labels = {name: Labels(batch.labels[name].codes.copy(), batch.labels[name].names) for name in names}
    blanks = {name: label.names.index("") for name, label in labels.items() if "" in label.names}
    for _ in range(_DEEPEST_TRACE):
        if not len(rows):
            break
        is_outer[same_span[ancestors]] = True
        for name, blank in blanks.items():
            codes = labels[name].codes
            codes[rows] = np.where(codes[rows] == blank, codes[ancestors], codes[rows])
        goes_on = above[ancestors] >= 0
        rows, ancestors = rows[goes_on], above[ancestors[goes_on]]
    batch.labels.update(labels)
    innermost: Mask = is_usage & ~is_outer[same_span]
    return innermost


def _repeats(batch: Batch, kept: Mask) -> Mask:
    """Of the rows that share an identity, the one with the most output stays: early ones are partial."""
    identity = batch.array("identity")
    in_order = np.sort(identity[kept])
    repeated = in_order[1:][(in_order[1:] == in_order[:-1]) & (in_order[1:] != 0)]
    if not len(repeated):
        return np.zeros(batch.size, np.bool_)
    nearest = repeated[np.minimum(np.searchsorted(repeated, identity), len(repeated) - 1)]
    rivals = np.flatnonzero((nearest == identity) & kept)
    time, read, output = (batch.array(name)[rivals] for name in ("time", "read", "output"))
    # Within a file the later line is the fuller one. Between files, the first file is the original.
    source, place = batch.label(SOURCE).codes[rivals], np.abs(batch.array("place")[rivals])
    rivals = rivals[np.lexsort((-place, source, time, -read, -output, identity[rivals]))]
    is_repeat = np.zeros(batch.size, np.bool_)
    is_repeat[rivals[1:][identity[rivals[1:]] == identity[rivals[:-1]]]] = True
    return is_repeat


def _log(batch: Batch, rows: Indexes) -> Log:
    """Takes the batch apart as it goes, so that no column is held twice."""

    def label(name: str) -> Labels:
        whole = batch.label(name)
        batch.labels.pop(name, None)
        return Labels(picked(whole.codes, rows), whole.names)

    def column(name: str) -> np.typing.NDArray[np.float64]:
        whole = batch.array(name)
        batch.arrays.pop(name, None)
        return picked(whole, rows)

    columns = Columns(*map(column, Columns._fields))
    model, modes, prefix, source = label(MODEL), label(MODES), label(PREFIX), label(SOURCE)
    task = _or_else(label(TASK), label(TRACE))
    kind, pairs = paired(model, modes)
    kinds = [(name, tuple(bought.split())) for name, bought in pairs]
    attributes = {name: found for name in list(batch.labels) if _has_names(found := label(name))}
    offered = {
        groups.TENANT: groups.TENANT in attributes,
        groups.ROUTE: groups.ROUTE in attributes,
        groups.SESSION: _has_names(task),
        groups.PREFIX: _has_names(prefix),
        groups.MODEL: True,
        groups.BY_DAY: not np.isnan(columns.time).all(),
        groups.FILE: len(batch.reading.files) > 1,
    }
    roles = [attributes[name] for name in (groups.TENANT, groups.ROUTE) if name in attributes]
    others = [name for name, found in attributes.items() if not any(_are_same(found, role) for role in roles)]
    batch.reading.groupable = [*(name for name, has in offered.items() if has), *others]
    return Log(
        columns,
        _indexes(Labels(kind, [])),
        _indexes(task),
        _indexes(prefix),
        kinds,
        task.names,
        prefix.names,
        attributes,
        source,
        picked(batch.array("place"), rows),
        picked(batch.array("id"), rows),
        batch.reading,
    )


def _indexes(labels: Labels) -> Indexes:
    codes = labels.codes
    return constant(codes[0], len(codes), np.intp) if is_constant(codes) else codes.astype(np.intp)


def _is_named(labels: Labels) -> Mask:
    return np.take([bool(name) for name in labels.names], labels.codes)


def _has_names(labels: Labels) -> bool:
    return bool(_is_named(labels).any())


def _are_same(labels: Labels, others: Labels) -> bool:
    return labels.names == others.names and np.array_equal(labels.codes, others.codes)


def _or_else(labels: Labels, others: Labels) -> Labels:
    if not any(others.names) or (is_named := _is_named(labels)).all():
        return labels
    codes = np.where(is_named, labels.codes, _indexes(others) + len(labels.names))
    return Labels(codes, []).renamed(labels.names + others.names)

"""Calls win over a total of those calls, and the total checks them. In a trace, an outer span is such a total."""

import numpy as np
import pandas as pd

from ..model.audit.log import OWN_COLUMN, RecordRole, where
from ..model.audit.sequence import NO_ROW
from ..model.scenario.units import HOUR
from .rows import LINK, TOTAL, UNCLEAR, column_of
from .source_file import SourceFile

_DEEPEST_TRACE = 200
_SIZE = ["fresh", "output"]
_INHERITED = ("model", "task", "prefix", "tenant", "route", "trace")
_EVERYTHING = r"|all( .+)?|\(all\)|\*|null|(.+ )?(sub)?totals?|totals? .+"
_KNOWN = ["counts_reads", "counts_writes", "names_ttl"]
_COUNTS = ["fresh", "read", "write", "write_long", "clue", "rule", "library", *_KNOWN]


def shortfall(total: tuple[float, float], calls: tuple[float, float]) -> str:
    """Each is input and output. The input alone may differ by convention, as it may include cached tokens."""
    if total[0] < calls[0] or total[1] <= calls[1]:
        return ""
    more_input, more_output = (int(theirs - ours) for theirs, ours in zip(total, calls, strict=True))
    return f"it totals {more_input:,} input and {more_output:,} output tokens more than the calls that are listed"


def without_total_rows(rows: pd.DataFrame, files: dict[str, SourceFile]) -> pd.DataFrame:
    is_total = rows.role == TOTAL
    for are_totals in (_are_subtotals, _are_unlabelled_totals):
        is_total |= are_totals(rows[~is_total & (rows.role >= RecordRole.CALL)]).reindex(rows.index, fill_value=False)
    rows = _without(rows, is_total, "file", "file", files)
    if "running_output" in rows:
        _check_running_totals(rows[rows.running_output.notna()], files)
    if "id" in rows and "task" in rows:  # a session may have a record of its own, even in another file
        is_session = (rows.task == "") & (rows.id != "") & (rows.role >= RecordRole.CALL)
        is_session[is_session] = rows.task.cat.categories.get_indexer(pd.Index(rows.id[is_session])) != NO_ROW
        rows = _without(rows, is_session, "id", "task", files)
    return rows


def _check_running_totals(rows: pd.DataFrame, files: dict[str, SourceFile]) -> None:
    """One that stays above its records' counts stands for calls that are not listed. It may begin before the file does."""
    for name, own in rows.groupby("file", observed=True):
        before = own.running_output.min() if len(own) > 1 and own.running_output.is_monotonic_increasing else 0
        if (more := own.running_output.max() - before - own.output.sum()) > 0:
            why = f"its running total has {more:,.0f} output tokens more than the calls that are listed"
            files[str(name)].cannot_read(where(str(name), int(own.place.iloc[-1])), why)


def _without(
    rows: pd.DataFrame, is_total: pd.Series, own: str, theirs: str, files: dict[str, SourceFile]
) -> pd.DataFrame:
    """Each total is checked against the rows that have its `own` value in the column `theirs`."""
    if not is_total.any():
        return rows
    sums = rows.loc[~is_total, _SIZE].groupby(rows[theirs], observed=False).sum()
    for key, file, place, *total in rows.loc[is_total, [own, "file", "place", *_SIZE]].itertuples(index=False):
        if why := shortfall(tuple(total), tuple(sums.loc[key])):
            files[file].cannot_read(where(file, place), why)
        else:
            files[file].without_usage += 1
    return rows[~is_total]


def _are_subtotals(rows: pd.DataFrame) -> pd.Series:
    """In a pivot table or a roll-up, the rows with `All` or no name in one column add up to the others, once a level."""
    is_total, may_be_sum = pd.Series(False, rows.index), ~names_a_call(rows)
    if not may_be_sum.any():
        return is_total
    for name in [name for name in rows.columns if name in _INHERITED or name.startswith(OWN_COLUMN)]:
        names = pd.Series(rows[name][may_be_sum].unique(), dtype="str")
        is_all = may_be_sum & ~is_total & rows[name].isin(names[names.str.fullmatch(_EVERYTHING, case=False)])
        if not is_all.any() or is_all.all():
            continue
        is_part, sizes = ~is_all & ~is_total, rows[_SIZE].assign(rows=1)
        totals, parts = (
            sizes.mul(side, axis="index").groupby(rows.file).transform("sum") for side in (is_all, is_part)
        )
        levels = (totals.output / parts.output).where(parts.output > 0)
        adds_up = (levels % 1 == 0) & (totals.fresh == parts.fresh * levels) & (totals.rows < parts.rows * levels)
        parts_vary = (
            rows.output.where(is_part).groupby(rows.file).transform("nunique") > 1
        )  # equal ones add up by chance
        is_total |= is_all & adds_up & (parts_vary | (rows[name] != ""))
    return is_total


def names_a_call(rows: pd.DataFrame) -> pd.Series:
    """A sum has no id, and at most an hour for its time."""
    time = column_of(rows, "time")
    has_minutes = time.gt(np.floor(time / HOUR) * HOUR)
    return has_minutes | (rows.id != "") if "id" in rows else has_minutes


def _are_unlabelled_totals(rows: pd.DataFrame) -> pd.Series:
    """A row that is the exact sum of the others; or one without a time or model, and larger than any that has both."""
    labels = column_of(rows, "time").notna().astype("int8") + (rows.model != "")
    size = rows.fresh + rows.read + rows.write + rows.output
    file = rows.file.cat.codes
    lacks_label = labels < labels.groupby(file).transform("max")
    is_exact = (size * 2 == size.groupby(file).transform("sum")) & (size > 0)
    if not (is_exact | lacks_label).any():
        return is_exact
    count = size.groupby(file).transform("size")
    is_exact &= (rows[_SIZE] * 2 == rows[_SIZE].groupby(file).transform("sum")).all(axis="columns")
    is_no_accident = (count > 3) & (rows.output > 0) & (size % 100 != 0)  # round numbers add up by chance
    largest_call = size.where(labels == 2).groupby(file).transform("max")
    is_larger = (labels == 0) & (column_of(rows, "id") == "") & (size > largest_call)
    return (count > 2) & ((is_exact & (lacks_label | is_no_accident)) | is_larger)


def innermost_spans(rows: pd.DataFrame, files: dict[str, SourceFile]) -> pd.DataFrame:
    """A span above one with usage repeats or sums it. It hands down its labels, and any counters that it alone has."""
    is_outer = pd.Series(False, rows.index)
    if "parent" in rows:
        rows = rows.reset_index(drop=True)
        unclear, pairs = _ancestors(rows, rows.role == UNCLEAR), _ancestors(rows, rows.role >= RecordRole.CALL)
        rows.loc[unclear.row[rows.role.to_numpy()[unclear.ancestor] >= RecordRole.CALL], "role"] = LINK  # counted above
        is_outer = rows.span.isin(rows.span[pairs.ancestor].unique())
        pairs = pairs[~is_outer[pairs.row].to_numpy()]
        _check_outer_spans(rows, pairs, files)
        rows = _with_better_counts(_with_labels_from_above(rows, pairs), pairs)
    is_missing = (rows.role == UNCLEAR) & ~is_outer
    if is_missing.any() and "id" in rows:  # unless another span has that response's counts
        is_missing &= (rows.id == "") | ~rows.id.isin(rows.id[rows.role >= RecordRole.CALL])
    for file, place in rows.loc[is_missing, ["file", "place"]].itertuples(index=False):
        files[file].cannot_read(where(file, place), "it is a model's call, with no input count that is understood")
    for file, count in rows.file[is_outer & (rows.role >= RecordRole.CALL)].value_counts().items():
        files[str(file)].repeats += count
    return rows[~is_outer & (rows.role >= RecordRole.CALL)]


def _ancestors(rows: pd.DataFrame, is_wanted: pd.Series) -> pd.DataFrame:
    """Each wanted `row` beside each `ancestor` that it has, the nearest first."""
    spans = rows.span[(rows.span != 0) & ~rows.span.duplicated()]
    parent = np.append(spans.index, NO_ROW)[pd.Index(spans).get_indexer(pd.Index(rows.parent))]
    parent[rows.parent == rows.span] = NO_ROW
    row = np.flatnonzero(is_wanted)
    ancestor, levels = parent[row], []
    for _ in range(_DEEPEST_TRACE):
        row, ancestor = row[ancestor != NO_ROW], ancestor[ancestor != NO_ROW]
        levels.append(pd.DataFrame({"row": row, "ancestor": ancestor}))
        if not len(row):
            break
        ancestor = parent[ancestor]
    return pd.concat(levels, ignore_index=True)


def _check_outer_spans(rows: pd.DataFrame, pairs: pd.DataFrame, files: dict[str, SourceFile]) -> None:
    below = rows.loc[pairs.row, _SIZE].groupby(pairs.ancestor.to_numpy()).sum()
    outer = rows.loc[below.index, ["file", "place", *_SIZE]]
    for row, file, place, *total in outer[(outer.fresh >= below.fresh) & (outer.output > below.output)].itertuples():
        files[file].cannot_read(where(file, place), shortfall(tuple(total), tuple(below.loc[row])))


def _with_labels_from_above(rows: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    for name in [name for name in rows.columns if name in _INHERITED or name.startswith(OWN_COLUMN)]:
        is_named = (rows[name] != "").to_numpy()
        nearest = pairs[~is_named[pairs.row] & is_named[pairs.ancestor]].drop_duplicates("row")
        rows.loc[nearest.row, name] = rows[name].array.take(nearest.ancestor)
    return rows


def _with_better_counts(rows: pd.DataFrame, pairs: pd.DataFrame) -> pd.DataFrame:
    """Two libraries may each wrap one call. The outer span is that call if its output is the same."""
    known, output = rows[_KNOWN].sum(axis="columns").to_numpy(), rows.output.to_numpy()
    is_same_call = (output[pairs.row] == output[pairs.ancestor]) & (output[pairs.row] > 0)
    better = pairs[is_same_call & (known[pairs.ancestor] > known[pairs.row])].drop_duplicates("row")
    for name in rows.columns.intersection(_COUNTS):
        rows.loc[better.row, name] = rows[name].array.take(better.ancestor)
    return rows

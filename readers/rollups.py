"""Records in a tree, where each parent repeats the sum of its children's counts. Spans of a known kind are in `totals`."""

from typing import Any

import pandas as pd

from ..model.audit.log import TOKENS, RecordRole, where
from ..model.audit.sequence import any_in
from .formats import COMMON
from .labelling import hashed
from .layout import CSV, INHERITED, JSON, ColumnLayout
from .names import normalized
from .repeats import if_confirmed
from .rows import column_of
from .source_file import SourceFile
from .table import RawTable
from .totals import shortfall

_NO_NODE = 0


def tree_columns(table: RawTable, layout: ColumnLayout) -> dict[str, Any]:
    """Each row's own id and its parent's, hashed. A row that has no ids takes those of the record that holds it."""
    if "span" in layout.labels or table.origin not in (CSV, JSON):
        return {}
    by_name = {
        normalized(column.removeprefix(INHERITED)): column
        for column in sorted(table.columns, key=lambda column: not column.startswith(INHERITED))
    }
    links = {
        link: next((by_name[normalized(name)] for name in names if normalized(name) in by_name), "")
        for link, names in COMMON.tree.items()
    }
    if not links["parent_node"] and table.origin != JSON:  # in JSON, a root may leave the key out
        return {}
    return {link: hashed(table.texts(column)) for link, column in links.items() if column}


def without_rollups(rows: pd.DataFrame, files: dict[str, SourceFile]) -> pd.DataFrame:
    """The messages of a thread have parents too. So parents are totals only in a file where most of them add up."""
    if "parent_node" not in rows:
        return rows
    counted = rows.assign(node=column_of(rows, "node"), records=1)[rows.role >= RecordRole.CALL]
    own, below = (
        counted[counted[link] != _NO_NODE].groupby(link)[[*TOKENS, "records"]].sum() for link in ("node", "parent_node")
    )
    own, below = own.align(below, join="inner", axis="index")
    sums_no_cache = (own.read + own.write == 0) & (own.fresh == below.fresh) & (own.output == below.output)
    adds_up = (own == below)[TOKENS].all(axis="columns") | sums_no_cache

    parents = counted[counted.node.isin(own.index)]
    totals = parents[parents.node.map(adds_up).astype(float).groupby(parents.file).transform("mean") > 0.5]
    sums_several = totals.node.isin(own.index[adds_up & (below.records > own.records)])
    is_certain = any_in(sums_several | (totals.role == RecordRole.BUCKET), totals.file)  # a retry equals its parent too
    why = "some records have the same counts as their parent. The parent may only repeat them"
    totals = totals.loc[totals.index[is_certain].append(if_confirmed(totals.file[~is_certain], files, why))]

    for file, place, node in totals.drop_duplicates("node")[["file", "place", "node"]].itertuples(index=False):
        if not adds_up[node] and (more := shortfall(*((side.fresh[node], side.output[node]) for side in (own, below)))):
            files[file].cannot_read(where(file, place), more)
        else:
            files[file].repeats += 1
    return rows.drop(totals.index)

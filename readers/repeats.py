"""Rows that tell of the same call."""

import pandas as pd

from ..model.audit.log import OWN_COLUMN, TOKENS, RecordRole, prompt_tokens
from ..model.audit.sequence import group_numbers
from . import questions
from .rows import CALL_ID, OWN_ID, column_of
from .source_file import SourceFile

_LONGEST_STREAM = 300  # seconds between two of its chunks
_ESTIMATED_WITHIN = 0.01  # until there is output, a chunk may only estimate the prompt
_EVENT = f"{OWN_COLUMN}type"
_WHAT_A_ROW_SAYS = ["time", *TOKENS, "model", "modes", "task", "prefix", "tenant", "route"]


def are_repeats(rows: pd.DataFrame, files: dict[str, SourceFile]) -> pd.Series:
    """True for all but one of each call's rows."""
    has_id = rows.id != "" if "id" in rows else pd.Series(False, rows.index)
    repeats = [_earlier_chunks(rows[rows.may_be_chunk & ~has_id], files)] if "may_be_chunk" in rows else []
    if has_id.any():
        repeats.append(_same_id(rows[has_id & rows.id.duplicated(keep=False) & (rows.role != RecordRole.GATEWAY_HIT)]))
    if len(files) > 1 or _EVENT in rows:
        repeats.append(_told_elsewhere(rows[~has_id], files))
    if "trace" in rows and column_of(rows, "library").nunique() > 1:
        repeats.append(_traced_twice(rows.drop(pd.Index([], int).append(repeats), errors="ignore")))
    return pd.Series(rows.index.isin(pd.Index([], int).append(repeats)), rows.index)


def _same_id(rows: pd.DataFrame) -> pd.Index:
    """The row with the most output stays, since early ones are partial; then the one that tells most of the cache."""
    proves = rows.id_proves.groupby(rows.id).transform("max")
    calls = rows[["id", "output", "read", "names_ttl", "write", "file"]].assign(
        step=column_of(rows, "step"),
        time=column_of(rows, "time"),
        line=rows.place.abs(),  # within a file the later line is the fuller one
        # Mock servers reuse ids, so outside a stream the prompt must match; for an id of one's own, more must.
        same_prompt=prompt_tokens(rows) * (proves != CALL_ID),
        same_output=rows.output * (proves == OWN_ID),
        same_time=column_of(rows, "time").where(proves == OWN_ID),
    )
    order = {
        "output": False,
        "read": False,
        "write": False,
        "names_ttl": False,
        "time": True,
        "file": True,
        "line": False,
    }
    calls = calls.sort_values(list(order), ascending=list(order.values()))
    is_placeholder = (rows[TOKENS].sum(axis="columns") == 0) & calls.duplicated("id")
    return calls.index[
        calls.duplicated(["id", "step", "same_prompt", "same_output", "same_time"]) | is_placeholder[calls.index]
    ]


def _told_elsewhere(rows: pd.DataFrame, files: dict[str, SourceFile]) -> pd.Index:
    """Exports overlap, and an agent repeats a message in several kinds of event.

    Without a time, equal counts are too little to go by, and only a copy of the whole file counts once.
    """
    said = pd.DataFrame({name: column_of(rows, name) for name in [*_WHAT_A_ROW_SAYS, *_names_in_all(rows)]})
    contents = rows.file.map({name: hash((file.checksum, file.size)) for name, file in files.items()}).astype("int64")
    is_event = said.time.notna() & rows.file.isin([name for name, file in files.items() if not file.is_table])
    source = group_numbers(rows.file, column_of(rows, _EVENT).cat.codes.where(is_event, -1))
    return _in_another_source(said.assign(contents=contents * said.time.isna()), source)


def _names_in_all(rows: pd.DataFrame) -> list[str]:
    """The files' own columns that tell two calls apart, such as a worker. A row's number does not."""
    own = (name for name in rows.columns if name.startswith(OWN_COLUMN) and name != _EVENT)
    return [name for name in own if not rows[name].str.fullmatch(r"\d{0,8}").any()]


def _traced_twice(rows: pd.DataFrame) -> pd.Index:
    """Two libraries may each give one call a span, with neither inside the other. The one that records more stays."""
    rows = rows[(rows.trace != "") & (rows.output > 0)]
    rows = rows.sort_values(["counts_reads", "counts_writes", "names_ttl"], ascending=False, kind="stable")
    return _in_another_source(rows[["trace", "output"]].assign(prompt=prompt_tokens(rows)), rows.library.cat.codes)


def _in_another_source(said: pd.DataFrame, source: pd.Series) -> pd.Index:
    """Equal rows of one source are separate calls, so its second matches another source's second."""
    key = pd.util.hash_pandas_object(said, index=False)
    key = key[key.duplicated(keep=False)]
    numbered = pd.DataFrame({"key": key, "number": key.groupby([key, source[key.index]]).cumcount()})
    return numbered.index[numbered.duplicated()]


def _earlier_chunks(rows: pd.DataFrame, files: dict[str, SourceFile]) -> pd.Index:
    """Of streams without ids. A finish reason ends one. Without it, counts that only rise beside one prompt may be one."""
    rows = rows.loc[rows.place.abs().sort_values(kind="stable").index]
    is_ended = rows.ends_stream[::-1].groupby(rows.file, observed=True).cummax()[::-1]
    is_before_end = is_ended & rows.is_unfinished
    before_end, rows = rows.index[is_before_end], rows[~is_before_end & ~rows.ends_stream]
    counts = pd.DataFrame({"prompt": prompt_tokens(rows), "output": rows.output, "time": column_of(rows, "time")})
    to_next = -counts.groupby(rows.file, observed=True).diff(-1)
    is_estimate = (counts.output == 0) & (to_next.prompt.abs() < counts.prompt * _ESTIMATED_WITHIN)
    has_next = ((to_next.prompt == 0) | is_estimate) & ~(to_next.time > _LONGEST_STREAM)
    growth = to_next.output[has_next].groupby(rows.file, observed=True).agg(["min", "max"])
    for name in growth.index[(growth["min"] >= 0) & (growth["max"] > 0)]:
        if files[name].options.streamed is None:
            files[name].ask(questions.about_stream(name))
    is_streamed = rows.file.isin([name for name, file in files.items() if file.options.streamed])
    return before_end.append(rows.index[has_next & (to_next.output >= 0) & is_streamed])

"""Rows that tell of the same call. Where that is only likely, their file asks."""

import pandas as pd

from ..model.audit.log import OWN_COLUMN, TOKENS, RecordRole, prompt_tokens
from ..model.audit.sequence import group_numbers
from ..model.scenario.inputs import quoted
from . import questions
from .names import is_running_total
from .rows import CALL_ID, OWN_ID, column_of
from .source_file import SourceFile

_LONGEST_STREAM = 300  # seconds between two of its chunks
_ESTIMATED_WITHIN = 0.01  # until there is output, a chunk may only estimate the prompt
_SAME_START = 2  # seconds between two libraries' spans of one call
_TELLING_OUTPUT = 16  # shorter answers, such as a yes or no, are often equally long
_TWINS_BY_CHANCE = 0.02  # of a file's prompt tokens, as when one short prompt is tried on two APIs
_EVENTS = [OWN_COLUMN + name for name in ("type", "event", "event.name")]
_WHAT_A_ROW_SAYS = ["time", *TOKENS, "model", "modes", "task", "prefix", "tenant", "route"]


def are_repeats(rows: pd.DataFrame, files: dict[str, SourceFile]) -> pd.Series:
    """True for all but one of each call's rows."""
    has_id = rows.id != "" if "id" in rows else pd.Series(False, rows.index)
    repeats = [_earlier_totals(rows, files)]
    if "may_be_chunk" in rows:
        repeats.append(_earlier_chunks(rows[rows.may_be_chunk & ~has_id], files))
    if has_id.any():
        repeats.append(_same_id(rows[has_id & rows.id.duplicated(keep=False) & (rows.role != RecordRole.GATEWAY_HIT)]))
    if len(files) > 1:
        repeats.append(_in_another_file(rows[~has_id], files))
    is_repeat = pd.Series(rows.index.isin(pd.Index([], int).append(repeats)), rows.index)
    is_table = rows.file.isin([name for name, file in files.items() if file.is_table])
    is_repeat[_in_another_event(rows, ~is_repeat & ~is_table, files)] = True
    is_repeat[_under_other_names(rows, ~is_repeat & ~is_table, files)] = True
    return is_repeat


def if_confirmed(doubtful: pd.Series, files: dict[str, SourceFile], why: str) -> pd.Index:
    """`doubtful` has each row's file. The rows are repeats if the user has said so of it; until then it asks."""
    answers = {name: files[name].options.count_once for name in doubtful.unique()}
    for name in (name for name, answer in answers.items() if answer is None):
        files[name].ask(questions.about_repeats(name, why))
    return doubtful.index[doubtful.isin([name for name, answer in answers.items() if answer])]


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


def _in_another_file(rows: pd.DataFrame, files: dict[str, SourceFile]) -> pd.Index:
    """Exports overlap. Without a time, equal counts are too little to go by, and only a copy of a whole file counts."""
    said = pd.DataFrame({name: column_of(rows, name) for name in _WHAT_A_ROW_SAYS})
    contents = rows.file.map({name: hash((file.checksum, file.size)) for name, file in files.items()}).astype("int64")
    copies, firsts = _twins(rows, said.assign(contents=contents * said.time.isna()), rows.file.cat.codes)
    for name in (name for name in rows.columns if name.startswith(OWN_COLUMN)):  # it may name a worker, or an export
        own, theirs = (each[name].astype("str").str.lower() for each in (copies, firsts))
        differs = (own != theirs) & (own != "") & (theirs != "")
        if differs.any() and not (own.str.fullmatch(r"\d{1,8}").all() and own.is_unique):  # unless it numbers the rows
            column = quoted(name.removeprefix(OWN_COLUMN))
            why = f"some records equal those of another file but for {column}. The two may overlap"
            return copies.index[~differs].append(if_confirmed(copies.file[differs], files, why))
    return copies.index


def _in_another_event(rows: pd.DataFrame, is_open: pd.Series, files: dict[str, SourceFile]) -> pd.Index:
    """An agent may repeat a message in several kinds of event, and two libraries may trace one call side by side."""
    kinds = [rows[name] for name in ("rule", "library", *_EVENTS) if name in rows and rows[name].nunique() > 1]
    if not kinds or "time" not in rows:
        return rows.index[:0]
    rows = rows[is_open & rows.time.notna() & (rows.output > 0) & (rows.role == RecordRole.CALL)]
    rows = rows.sort_values(["counts_reads", "counts_writes", "names_ttl"], ascending=False, kind="stable")
    trace = column_of(rows, "trace")
    said = rows[["file", "output"]].assign(prompt=prompt_tokens(rows), trace=trace)
    said = said.assign(time=rows.time * (trace == ""), model=rows.model.cat.codes * (trace == ""))
    copies, firsts = _twins(rows, said, group_numbers(*kinds))
    is_same = ((copies.time - firsts.time).abs() <= _SAME_START) & ~(_has_own_id(copies) & _has_own_id(firsts))
    is_certain = (trace[copies.index] != "") | ((copies.time % 1 > 0) & (copies.output >= _TELLING_OUTPUT))
    why = "some events of different kinds have the same time and counts. They may tell of one call"
    return copies.index[is_same & is_certain].append(if_confirmed(copies.file[is_same & ~is_certain], files, why))


def _under_other_names(rows: pd.DataFrame, is_open: pd.Series, files: dict[str, SourceFile]) -> pd.Index:
    """A session may keep a ledger beside its messages. Most records of one kind then have a twin of the other."""
    if rows.rule.nunique() < 2 or not is_open.any():
        return rows.index[:0]
    rows = rows[is_open & (rows.output > 0) & (rows.role == RecordRole.CALL)]
    rows = rows[rows.groupby("file", observed=True).rule.transform("nunique") > 1]
    rows = rows.assign(prompt=prompt_tokens(rows), time=column_of(rows, "time"))
    rows = rows.sort_values(["counts_reads", "counts_writes", "time"], ascending=[False, False, True], kind="stable")
    is_twin = pd.Series(False, rows.index)
    for alike in (["prompt", "output"], ["fresh", "output"], ["prompt", "time"]):  # one kind may lack a counter
        copies, firsts = _twins(rows, rows[["file", *alike]].dropna(), rows.rule.cat.codes)
        models = zip(copies.model, firsts.model, strict=True)  # one may have a prefix, a date or no name
        is_one_model = pd.Series([one in other or other in one for one, other in models], copies.index, bool)
        is_twin[copies.index[is_one_model & ~(_has_own_id(copies) & _has_own_id(firsts))]] = True
    is_habit = is_twin.groupby([rows.file, rows.rule], observed=True).transform("mean") >= 0.5
    at_stake = (rows.prompt * (is_twin & is_habit)).groupby(rows.file, observed=True).transform("sum")
    is_no_accident = at_stake > rows.prompt.groupby(rows.file, observed=True).transform("sum") * _TWINS_BY_CHANCE
    why = "two kinds of record have the same counts. They may tell of the same calls"
    return if_confirmed(rows.file[is_twin & is_no_accident], files, why)


def _has_own_id(rows: pd.DataFrame) -> pd.Series:
    """A span's id is not its call's."""
    is_of_call = (column_of(rows, "id_proves") != OWN_ID) | (column_of(rows, "span") == 0)
    return (column_of(rows, "id") != "") & is_of_call


def _twins(rows: pd.DataFrame, said: pd.DataFrame, source: pd.Series) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The rows that say what an earlier one of another source does, and under the same index those earlier ones.

    Equal rows of one source are separate calls, so its second matches another source's second.
    """
    key = pd.util.hash_pandas_object(said, index=False)
    key = key[key.duplicated(keep=False)]
    number = key.groupby([key, source[key.index]]).cumcount()
    first = key.index.to_series().groupby([key, number]).transform("first")
    first = first[first != first.index]
    return rows.loc[first.index], rows.loc[first].set_axis(first.index)


def _earlier_totals(rows: pd.DataFrame, files: dict[str, SourceFile]) -> pd.Index:
    """Counters named `accumulated` may sum the records before them, or only the calls of their own run."""
    running = [rule for rule in rows.rule.cat.categories if is_running_total(rule.column)]
    if not running:
        return rows.index[:0]
    rows = rows[rows.rule.isin(running)].sort_values("place", key=abs)
    runs = group_numbers(rows.file, rows.model, column_of(rows, "task"))
    to_next = -rows[["output"]].assign(prompt=prompt_tokens(rows)).groupby(runs).diff(-1)
    why = "counters that are named as running totals rise from record to record. Each may include those before it"
    return if_confirmed(rows.file[(to_next >= 0).all(axis="columns")], files, why)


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
    is_rising = rows.file.isin(growth.index[(growth["min"] >= 0) & (growth["max"] > 0)])
    is_said = rows.file.isin([name for name, file in files.items() if file.options.count_once])
    why = "records without an id have the same input count and a rising output. They may be the chunks of one stream"
    chunks = rows.file[has_next & (to_next.output >= 0) & (is_rising | is_said)]
    return before_end.append(if_confirmed(chunks, files, why))

"""A summary, such as an export of daily totals, beside other files that list its calls."""

import pandas as pd

from ..model.audit.log import RecordRole, prompt_tokens, renamed
from ..model.audit.sequence import any_in, group_numbers
from ..model.catalog.lookup import Catalog
from ..model.scenario.units import DAY, HOUR
from . import questions
from .rows import column_of
from .source_file import SourceFile
from .totals import names_a_call, shortfall

_LONGEST_PROMPT = 1_000_000
_MONTH = 31 * DAY
_SIZE = ["input", "output"]


def totals_of_listed_calls(rows: pd.DataFrame, files: dict[str, SourceFile], catalog: Catalog) -> pd.Index:
    """The sums whose calls are in another file. A summary that may or may not cover those calls asks."""
    covered = _whole_file_totals(rows)
    rows = rows.drop(covered)
    is_declared = rows.role == RecordRole.BUCKET
    is_sum = is_declared | _look_like_sums(rows)
    if not is_sum.any():
        return covered
    usage = _usage(rows, catalog)
    kinds = [rows.rule[is_sum].cat.codes, is_declared[is_sum], usage.time[is_sum].isna()]
    summaries = [summary for _, summary in usage[is_sum].groupby(kinds)]
    # A coarse summary may also cover a finer one, as a day's total does its hours.
    summaries.sort(key=lambda summary: (_period_length(summary.time), is_declared[summary.index[0]]), reverse=True)
    for summary in summaries:
        usage = usage.drop(summary.index)
        covered = covered.append(_covered(summary, usage[~usage.file.isin(summary.file.unique())], files))
    return covered


def _whole_file_totals(rows: pd.DataFrame) -> pd.Index:
    """The rows of a file that adds up to exactly what a longer one does, or all the others, as a batch's manifest does."""
    sizes = pd.DataFrame({"input": prompt_tokens(rows), "output": rows.output, "rows": 1})
    files = sizes.groupby(rows.file, observed=True).sum()
    sums_another = files.rows < files.groupby(_SIZE).rows.transform("max")
    sums_the_rest = (files[_SIZE] * 2 == files[_SIZE].sum()).all(axis="columns") & (files.rows * 2 < len(rows))
    is_sum = rows.file.isin(files.index[(sums_another | sums_the_rest) & (files.output > 0)])
    if not is_sum.any():
        return rows.index[:0]
    is_round = rows.file.isin(files.index[(files.input + files.output) % 100 == 0])  # such sums agree by chance
    names_its_own = (
        ~rows.model.isin(["", *rows.model[~is_sum].unique()]) | column_of(rows, "time").notna() | names_a_call(rows)
    )
    return rows.index[is_sum & ~(is_round & any_in(names_its_own, rows.file))]


def _look_like_sums(rows: pd.DataFrame) -> pd.Series:
    """The rows of a file that has no ids, and gives only dates, or prompts that no model takes."""
    time = column_of(rows, "time")
    has_clock, is_too_large = any_in(time % DAY != 0, rows.file), prompt_tokens(rows) > _LONGEST_PROMPT
    return ~any_in(names_a_call(rows), rows.file) & (~has_clock | any_in(is_too_large, rows.file))


def _usage(rows: pd.DataFrame, catalog: Catalog) -> pd.DataFrame:
    """With one name for a model on every platform, and for a session and its sub-agents."""
    models = ((catalog.get(name), name) for name in rows.model.cat.categories)
    tasks = column_of(rows, "task")
    return rows[["file", "output"]].assign(
        input=prompt_tokens(rows),
        time=column_of(rows, "time"),
        model=renamed(rows.model, [model.direct_id or model.id if model else name for model, name in models]),
        session=renamed(tasks, tasks.cat.categories.str.replace(r"^\?|/.*", "", regex=True)),
    )


def _period_length(starts: pd.Series) -> float:
    """The longest that all these times could begin. Infinite without times."""
    if starts.hasnans:
        return float("inf")
    length = next((length for length in (DAY, HOUR, 60) if (starts % length == 0).all()), 1)
    return _MONTH if length == DAY and pd.to_datetime(starts, unit="s").dt.is_month_start.all() else length


def _period_start(time: pd.Series, length: float) -> pd.Series:
    if length == _MONTH:
        return time // DAY * DAY - (pd.to_datetime(time, unit="s").dt.day - 1) * DAY
    return time // length * length


def _covered(summary: pd.DataFrame, calls: pd.DataFrame, files: dict[str, SourceFile]) -> pd.Index:
    """Both are added up by model, session and period, as far as both name them. Equal sums are the same calls."""
    answers = {name: files[name].options.totals_include_calls for name in summary.file.unique()}
    summary = summary[summary.file.isin([name for name, answer in answers.items() if answer is not False])]
    if summary.empty or calls.empty:
        return summary.index[:0]
    if summary[_SIZE].sum().equals(calls[_SIZE].sum()):  # whatever time zone its days are in
        return summary.index
    both = pd.concat([summary, calls])
    keys = [both[name] for name in ("model", "session") if _is_named(summary[name], calls[name])]
    if summary.time.notna().any() and calls.time.notna().any():
        keys.append(_period_start(both.time, _period_length(summary.time)).fillna(0))
    group = group_numbers(*keys) if keys else pd.Series(0, both.index)
    totals, listed = (each[_SIZE].groupby(group).sum() for each in (summary, calls))
    totals, listed = totals.align(listed, join="inner", axis="index")
    is_in_both = group.isin(totals.index)
    names = summary.file[is_in_both].unique()
    if not (totals == listed).all(axis="columns").any():
        for name in (name for name in names if answers[name] is None):
            files[name].ask(questions.about_totals(name, calls.file[is_in_both].iloc[0]))
    if why := shortfall(tuple(totals.sum()), tuple(listed.sum())):
        files[names[0]].cannot_read(names[0], why)
    return summary.index[is_in_both[summary.index]]


def _is_named(*labels: pd.Series) -> bool:
    return all((each != "").all() for each in labels)

"""The rows of all files as one log, in which every call counts once and every record is accounted for."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from datetime import date

import numpy as np
import pandas as pd

from ..model import InputError
from ..model.audit import log
from ..model.audit.log import COLUMNS, MOST_CALLS, OWN_COLUMN, Log
from ..model.audit.reading import ColumnUse, FileQuestion, Inclusion, ReadReport
from ..model.audit.sequence import at
from ..model.catalog.lookup import Catalog
from . import questions
from .inclusion import with_fresh_input
from .names import OUTPUT
from .options import CannotTell
from .repeats import are_repeats
from .rollups import without_rollups
from .rows import FileRows, column_of, or_else, stacked
from .source_file import MOST_EXAMPLES, SourceFile
from .summaries import totals_of_listed_calls
from .suspects import ask_about_suspects
from .times import with_dates_settled
from .totals import innermost_spans, without_total_rows


def combined(parts: Sequence[FileRows], catalog: Catalog, undated: date) -> Log:
    """If there is nothing to audit, raises `CannotTell` where an answer would help, and otherwise `InputError`."""
    files = _whole_files(parts)
    rows = stacked([part.rows for part in parts])
    del parts  # so that the rows are held only once
    if len(rows) > MOST_CALLS:
        raise InputError("usage", f"there are more than {MOST_CALLS:,} calls. Audit a shorter period.")
    inclusions: list[tuple[str, Inclusion]] = []
    with_calls: list[str] = []
    if "fresh" in rows:
        rows = with_dates_settled(rows[~rows.file.isin(_set_aside(files))], files)
        rows = without_total_rows(without_rollups(rows, files), files)
        rows = _with_answers(innermost_spans(rows, files), files)
        ask_about_suspects(rows, files, catalog)
        rows, inclusions = with_fresh_input(rows, files, catalog, undated)
        rows = rows[~rows.file.isin(_set_aside(files))]
        is_repeat = are_repeats(rows, files)
        if len(files) > 1:
            is_repeat[totals_of_listed_calls(rows[~is_repeat], files, catalog)] = True
        is_used = ~rows.file.isin(_set_aside(files))
        with_calls = rows.file[is_used].unique().tolist()
        for name, count in rows.file[is_repeat].value_counts().items():
            files[str(name)].repeats += count
        rows = rows[is_used & ~is_repeat]
    report = _report(files, set(with_calls), inclusions)
    if not with_calls:
        raise _why_nothing(files, report)
    for rule, count in rows.rule.value_counts(sort=False).reset_index().to_numpy():
        report.formats += Counter({rule.format.name: int(count)})
        report.column_use.setdefault(rule.format.name, ColumnUse())
    in_bill = set(rows.file.unique())
    report.files, report.copies = [name for name in files if name in in_bill], sorted(set(with_calls) - in_bill)
    records = _in_order(rows)
    report.groupable = _groupable(records, report)
    return Log(records, report)


def _whole_files(parts: Sequence[FileRows]) -> dict[str, SourceFile]:
    """Copies, since the parts may be combined again with others. The pieces of one file become one."""
    files: dict[str, SourceFile] = {}
    for piece in (file for part in parts for file in part.files):
        if not (file := files.get(piece.name)):
            files[piece.name] = copy(piece)
            continue
        for name in ("size", "rows", "unreadable", "examples", "without_usage", "repeats"):
            setattr(file, name, getattr(file, name) + getattr(piece, name))
        for name in ("column_use", "mapped", "suspects"):
            setattr(file, name, getattr(file, name) | getattr(piece, name))
        file.question, file.refusal = file.question or piece.question, file.refusal or piece.refusal
    mapped = {column for file in files.values() for column in file.mapped}
    for file in files.values():
        for _, column in file.options.columns:
            if column not in mapped and file.columns:
                raise CannotTell(questions.about_missing(file.name, column, file.columns))
    return files


def _set_aside(files: dict[str, SourceFile]) -> list[str]:
    return [name for name, file in files.items() if file.refusal or file.question]


def _with_answers(rows: pd.DataFrame, files: dict[str, SourceFile]) -> pd.DataFrame:
    """The model and the TTL that the user gave for a file fill in where its records name none."""
    options = [files[name].options for name in rows.file.cat.categories]
    if any(each.model for each in options):
        given = log.renamed(rows.file, [each.model for each in options])
        rows = rows.assign(model=or_else(pd.Categorical(rows.model), pd.Categorical(given)))
    if any(each.long_ttl is not None for each in options):
        is_long = at(pd.Series([each.long_ttl for each in options], dtype=float), rows.file.cat.codes)
        write_long = rows.write_long.mask(~rows.names_ttl & (is_long == 1), rows.write)
        rows = rows.assign(write_long=write_long, names_ttl=rows.names_ttl | is_long.notna())
    return rows


def _report(files: dict[str, SourceFile], with_calls: set[str], inclusions: list[tuple[str, Inclusion]]) -> ReadReport:
    report = ReadReport()
    uses: dict[tuple[str, tuple[str, ...]], ColumnUse] = {}
    for name, file in files.items():
        if question := _open_question(file, name in with_calls):
            report.questions.append(question)
            continue
        if file.refusal:
            report.missing_files.append(f"{name} {file.refusal}")
            continue
        if name in with_calls:
            uses |= file.column_use
            if file.is_table and not any(OUTPUT in use.used.values() for use in file.column_use.values()):
                report.without_output.append(name)
        elif file.holds_numbers and not file.unreadable:
            report.missing_files.append(f"{name} is in no format that is known.")
        elif not file.unreadable:
            report.files_without_usage.append(f"{name} {'is empty' if file.is_empty else 'holds no usage'}.")
        report.unreadable += file.unreadable
        report.without_usage += file.without_usage
        report.repeats += file.repeats
        report.examples += file.examples[: MOST_EXAMPLES - len(report.examples)]
    for (format_name, _), use in uses.items():
        report.column_use.setdefault(format_name, ColumnUse()).add(use)
    for format_name, inclusion in inclusions:
        if format_name in report.column_use:
            report.column_use[format_name].inclusions.append(inclusion)
    return report


def _open_question(file: SourceFile, has_calls: bool) -> FileQuestion | None:
    if file.refusal:
        return None
    return file.question or (file.offer if not has_calls and (file.holds_numbers or file.unreadable) else None)


def _why_nothing(files: dict[str, SourceFile], report: ReadReport) -> InputError:
    if asked := report.questions or [file.offer for file in files.values() if file.offer]:
        return CannotTell(*asked)
    reasons = [*report.missing_files, *report.examples, *report.files_without_usage][:3]
    return InputError("usage", " ".join(["no rows or records with token counts were found.", *reasons]))


def _in_order(rows: pd.DataFrame) -> pd.DataFrame:
    """By time, and otherwise as in the files. Takes `rows` apart as it goes, so that no column is held twice."""
    if "trace" in rows:
        rows["task"] = or_else(pd.Categorical(column_of(rows, "task")), pd.Categorical(rows.trace))
    order = np.lexsort((rows.place.abs(), rows.file.cat.codes, column_of(rows, "time")))
    columns = {}
    for name in (*COLUMNS, *(name for name in rows.columns if name.startswith(OWN_COLUMN))):
        columns[name] = rows.pop(name).array.take(order) if name in rows else column_of(rows, name).array
    return pd.DataFrame(columns, copy=False)


def _groupable(records: pd.DataFrame, report: ReadReport) -> list[str]:
    def has_names(column: str) -> bool:
        return bool((records[column] != "").any())

    offered = {
        log.TENANT: has_names("tenant"),
        log.ROUTE: has_names("route"),
        log.SESSION: has_names("task"),
        log.PREFIX: has_names("prefix"),
        log.MODEL: True,
        log.BY_DAY: records.time.notna().any(),
        log.FILE: len(report.files) > 1,
    }
    own = [name for name in records.columns if name.startswith(OWN_COLUMN) and has_names(name)]
    names = [*(name for name, has in offered.items() if has), *(name.removeprefix(OWN_COLUMN) for name in own)]
    return list(dict.fromkeys(names))

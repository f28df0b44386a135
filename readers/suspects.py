"""Columns that nothing claims, but whose values look like something that the bill depends on."""

import re
from typing import Any

import pandas as pd

from ..model.audit.log import TOKENS
from ..model.audit.prices import charges_for_writes
from ..model.catalog.lookup import Catalog
from . import cells, questions
from .formats import Cached
from .labelling import modes_in
from .layout import CSV, ColumnLayout
from .names import (
    INPUT,
    OUTPUT,
    PROMPT,
    READ,
    REASONING,
    TOTAL,
    WRITE,
    WRITE_LONG,
    WRITE_SHORT,
    could_be_tokens,
    parse_name,
)
from .source_file import SourceFile
from .table import RawTable, holds_no_counts

_SHORTEST_PREFIX, _MOST_TOKENS = 512, 1e9  # beyond that lie timestamps
_SHORTEST_REASONING = 32
_TIER = re.compile(r"(on_demand_?)?(standard|default|auto|normal|batch|flex|fast|priority)?", re.IGNORECASE)
_CACHE_COUNT_IN_JSON = re.compile(r'\{.{0,2000}cach\w*": ?"?[1-9]', re.IGNORECASE)
_QUOTES = re.compile("input|output|message|content|body", re.IGNORECASE)  # what was said may quote anything
_TTL = re.compile("(5m|30m|1h|12h)?", re.IGNORECASE)


def suspects_in(table: RawTable, layout: ColumnLayout, tokens: dict[str, Any]) -> dict[str, list[str]]:
    """By the field that each might be. `tokens` are the counts that were understood."""
    suspects: dict[str, list[str]] = {}
    for column in layout.unclaimed:
        if field := _resembled_label(table, layout, column) or _resembled_counter(table, layout, column, tokens):
            suspects.setdefault(field, []).append(column)
        if _may_be_reasoning(table, layout, column):
            suspects.setdefault(REASONING, []).append(column)
    return suspects


def _resembled_label(table: RawTable, layout: ColumnLayout, column: str) -> str:
    sample, has = table.sample(column), layout.fields
    if "time" not in has and any(sample) and all(map(_is_time, filter(None, sample))):
        return "time"
    if all(map(_TIER.fullmatch, sample)):
        names = table.labels(column).categories
        if all(map(_TIER.fullmatch, names)) and any(map(modes_in, names)):
            return "service_tier"
    if len({parse_name(cell).field for cell in sample} & {INPUT, PROMPT, OUTPUT}) > 1 and OUTPUT not in has:
        return OUTPUT  # each row has one counter, and this column names it
    lacks_ttl = WRITE in has and has.isdisjoint({WRITE_SHORT, WRITE_LONG, "ttl"})
    return (
        "ttl" if lacks_ttl and all(map(_TTL.fullmatch, sample)) and table.holds({column: ["1h", "12h"]}).any() else ""
    )


def _resembled_counter(table: RawTable, layout: ColumnLayout, column: str, tokens: dict[str, Any]) -> str:
    sample, has = table.sample(column), layout.fields
    lacks_writes = has.isdisjoint({WRITE, WRITE_SHORT, WRITE_LONG}) or (WRITE_SHORT in has) != (WRITE_LONG in has)
    lacking = OUTPUT if OUTPUT not in has else READ if READ not in has else WRITE if lacks_writes else ""
    if not could_be_tokens(column):
        return ""
    if holds_no_counts(column, sample):
        return lacking if any(map(_CACHE_COUNT_IN_JSON.match, sample)) and not _QUOTES.search(column) else ""
    numbers = table.counts(column, is_strict=False)
    if not ((numbers >= (2 if lacking == OUTPUT else _SHORTEST_PREFIX)) & (numbers < _MOST_TOKENS)).any():
        return ""
    if lacking:
        return lacking
    if WRITE_LONG not in has and not (numbers > tokens["write"]).any():
        return WRITE
    is_total = numbers == sum(tokens[kind] for kind in TOKENS)  # and would show that the input leaves cached tokens out
    return TOTAL if TOTAL not in has and layout.cached is Cached.USUALLY_INSIDE and is_total.all() else ""


def _may_be_reasoning(table: RawTable, layout: ColumnLayout, column: str) -> bool:
    """In a table of one's own, unless a total would show that tokens are missing."""
    if table.origin != CSV or layout.format.sums or {REASONING, TOTAL} & layout.fields or not could_be_tokens(column):
        return False
    if holds_no_counts(column, table.sample(column)):
        return False
    numbers = table.counts(column, is_strict=False)
    return bool(((numbers >= _SHORTEST_REASONING) & (numbers < _MOST_TOKENS)).any())


def _is_time(text: str) -> bool:
    try:
        return 8 < len(text) < 80 and cells.seconds(text) > 0
    except (ValueError, OverflowError):
        return False


def ask_about_suspects(rows: pd.DataFrame, files: dict[str, SourceFile], catalog: Catalog) -> None:
    """Writes, reasoning and times are asked about only where a model's price depends on them."""
    suspicious = [name for name, file in files.items() if file.suspects]
    logged = rows.loc[rows.file.isin(suspicious), ["file", "model"]].drop_duplicates()
    for name, names in logged.groupby("file", observed=True).model:
        file, models = files[str(name)], [catalog.get(each) for each in names]
        matters = {
            WRITE: any(not model or charges_for_writes(model) for model in models),
            REASONING: any(model and "gemini" in model.id for model in models),  # others count it in the output
            "time": any(model and (len(model.price_days) > 1 or model.peak_hours_utc) for model in models),
        }
        if columns := [each for field, some in file.suspects.items() if matters.get(field, True) for each in some]:
            file.ask(questions.about_columns(file.name, list(dict.fromkeys(columns))))

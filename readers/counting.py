"""A table's counters as the tokens that are billed. Every counter must be accounted for."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ..model.audit.log import RecordRole
from ..model.scenario.inputs import quoted
from ..model.scenario.units import HOUR, parse_duration
from .cells import Floats
from .formats import Cached
from .layout import ColumnLayout
from .names import (
    INPUT,
    OUTPUT,
    READ,
    REASONING,
    TOOL,
    TOTAL,
    UNCACHED,
    WRITE,
    WRITE_LONG,
    WRITE_SHORT,
    parse_name,
)
from .table import Mask, RawTable

_WRITES = (WRITE, WRITE_SHORT, WRITE_LONG)
_UNIT = r"[(\[]1?{0}[)\]]|(?<![a-z0-9])(?<!top_)1?{0}[ _]?tok|tok(en)?s?[ _]{0}$|{1}"  # (k), 1k tokens, tokens_k
_UNITS = {_UNIT.format("k", "thousand"): 1e3, _UNIT.format("m", "million"): 1e6}
_MEAN = re.compile("(^|_)(avg|average|mean|per_call|per_request)(_|$)")


class Clue(IntEnum):
    """What a row's own numbers say about whether its input includes its cached tokens."""

    NOTHING_CACHED = 0
    NONE = 1
    ADDS_UP_INSIDE = 2
    ADDS_UP_APART = 3
    TOO_SMALL = 4
    TOO_SMALL_FOR_ITS_TOTAL = 5  # so the total is only input plus output, and shows nothing
    CHARGED_INSIDE = 6
    CHARGED_APART = 7


class TableCounts(NamedTuple):
    columns: dict[str, Any]  # of the log. `fresh` is the input as logged, so it may include `read` and `write`
    is_given: Mask
    unexplained: dict[str, Mask]  # columns, and the rows on which they hold tokens that nothing above does


def token_columns(table: RawTable, layout: ColumnLayout) -> TableCounts:
    unexplained = {column: table.counts(column, is_strict=False) > 1 for column in layout.unknown}

    def counts(column: str, is_strict: bool = True) -> Floats:
        return _in_tokens(table, layout, column) if column in layout.added else table.counts(column, is_strict)

    def field(name: str) -> Floats:
        """NaN where it is not given."""
        columns = layout.counts.get(name, [])
        values = counts(columns[0], is_strict=name != TOTAL) if columns else np.full(table.size, np.nan)
        for column in columns[1:]:
            other = counts(column, is_strict=name != TOTAL)
            if column in layout.added:
                other = np.fmax(other, 0) + np.fmax(values, 0)
            elif name != TOTAL:
                unexplained[column] = (other != values) & (other > 0) & (values > 0)
            values = np.fmax(values, other)
        is_open = np.isnan(values)
        for column in layout.elsewhere.get(name, []):
            values = np.where(is_open & ~(values > 0), np.fmax(values, table.counts(column, is_strict=False)), values)
        return values

    def tokens(name: str) -> Floats:
        return np.fmax(field(name), 0) if name in layout.counts or name in layout.elsewhere else np.zeros(table.size)

    logged = counts(layout.input) + tokens(INPUT)
    read, write, output, reasoning, tool = map(tokens, (READ, WRITE, OUTPUT, REASONING, TOOL))
    short, long = field(WRITE_SHORT), field(WRITE_LONG)
    names_ttl = ~np.isnan(short) | ~np.isnan(long)
    short, long = np.fmax(short, 0), np.fmax(long, 0)
    total, uncached = field(TOTAL), field(UNCACHED)
    is_missing = np.isnan(logged)
    if is_missing.any():
        logged = np.where(is_missing, np.fmax(uncached + read + write, 0), logged)
        table.refuse(is_missing & (logged == 0) & (read + write + output > 0), "it has no input count")
    logged, output = _with_modalities(table, layout, logged, output, total - (read + write + reasoning))

    # Some log what is left of the writes beside their split, and not their sum.
    is_remainder = total - (logged + read + write + short + long + output) == np.where(total > 0, reasoning, np.nan)
    write = np.where(is_remainder, write + short + long, np.maximum(write, short + long))
    for column in layout.labels.get("ttl", [])[:1]:
        lifetime = table.parsed(column, _seconds, "a TTL such as 5m or 1h" if write.any() else "")
        long = np.where((lifetime >= HOUR) & (short + long == 0), write, long)
        names_ttl |= lifetime > 0
    if layout.cached is Cached.INSIDE:  # OpenRouter reports Gemini's cached tokens as both read and written
        write = np.where((write == read) & (read + write > logged) & (read <= logged), 0, write)
    # LiteLLM takes only the reads out of the input that it sends to Langfuse.
    logged = logged - write * ((read > 0) & (logged >= write) & (total == logged + read + output))
    cached = read + write
    may_be_total = (output > 0) & ((cached == 0) | (layout.cached in (Cached.INSIDE, Cached.USUALLY_INSIDE)))
    for column in layout.unknown:  # such as a bare `tokens`
        unexplained[column] &= ~(may_be_total & (table.counts(column, is_strict=False) == logged + output))

    beyond = total - (logged + tool + output)
    is_inside, is_apart = (beyond == 0) | (beyond == reasoning), (beyond == cached) | (beyond == cached + reasoning)
    is_extra = layout.reasoning_is_extra or bool((reasoning > output).any())
    shown_extra, shown_within = (
        (beyond == reasoning) | (beyond == cached + reasoning),
        (beyond == 0) | (beyond == cached),
    )
    output = output + np.where(np.where(shown_extra != shown_within, shown_extra, is_extra), reasoning, 0)
    if (has_surplus := (beyond > 0) & ~is_inside & ~is_apart).any():
        if layout.surplus_is_output:
            surplus = total - (logged + tool + output) - np.where(logged < cached, cached, 0)
            output = output + np.where(has_surplus, np.fmax(surplus, 0), 0)
        else:
            unexplained[layout.counts[TOTAL][0]] = has_surplus

    parts = (logged, logged - cached, logged - read, logged - write, logged + cached)
    for column in (*layout.copies, *layout.counts.get(UNCACHED, [])):
        copy = table.counts(column, is_strict=False)
        unexplained[column] = (copy > 0) & ~np.any([copy == part for part in parts], axis=0)
    is_inside &= not layout.format.total_shows_nothing
    if UNCACHED in layout.counts:
        is_inside, is_apart = np.where(
            np.isnan(uncached), (is_inside, is_apart), (uncached < logged, uncached == logged)
        )

    clues = np.full(table.size, Clue.NONE, np.int8)
    clues[is_inside & ~is_apart] = Clue.ADDS_UP_INSIDE
    clues[logged < cached] = Clue.TOO_SMALL
    clues[(logged < cached) & is_inside] = Clue.TOO_SMALL_FOR_ITS_TOTAL
    clues[is_apart & ~is_inside] = Clue.ADDS_UP_APART
    clues[cached == 0] = Clue.NOTHING_CACHED
    columns = {
        "fresh": logged + tool,
        "read": read,
        "write": write,
        "write_long": np.minimum(long, write),
        "output": output,
        "clue": clues,
        "counts_reads": np.full(table.size, READ in layout.fields or layout.format.omits_zeros),
        "counts_writes": np.full(table.size, not layout.fields.isdisjoint(_WRITES) or layout.format.omits_zeros),
        "names_ttl": names_ttl,
    }
    return TableCounts(columns, ~is_missing | (logged > 0), unexplained)


def _in_tokens(table: RawTable, layout: ColumnLayout, column: str) -> Floats:
    """The name of a column that the user chose may say that it holds thousands, or means."""
    factor: Any = next((size for unit, size in _UNITS.items() if re.search(unit, column.lower())), 1)
    if _MEAN.search(parse_name(column).snake):
        factor = factor * next(map(table.counts, layout.labels.get("requests", [])), np.full(table.size, np.nan))
        table.refuse(np.isnan(factor), f"{quoted(column)} is a mean, and no column is known to count its requests")
    if np.all(factor == 1):
        return table.counts(column)
    values: Floats = np.round(table.dollars(column) * factor)
    table.refuse(values < 0, f"{quoted(column)} is less than 0")
    return values


def _with_modalities(
    table: RawTable, layout: ColumnLayout, logged: Floats, output: Floats, total: Floats
) -> tuple[Floats, Floats]:
    """Counters such as `input_text` break another down, unless they exceed it or the format keeps them apart."""
    if not layout.modalities:
        return logged, output
    more_input, more_output = (
        np.nansum([table.counts(column, is_strict=False) for column in layout.modalities.get(field, [])], axis=0)
        for field in (INPUT, OUTPUT)
    )
    are_apart = layout.format.modalities_are_apart & ~(total < logged + output + more_input + more_output)
    return logged + more_input * (are_apart | (more_input > logged)), output + more_output * (
        are_apart | (more_output > output)
    )


def side_steps(table: RawTable, layout: ColumnLayout) -> Iterator[tuple[Mask, dict[str, Any]]]:
    """A span's counters for a step that is billed with its call: the rows that have one, and the columns of its own."""
    for number, (name, columns) in enumerate(layout.steps.items(), 1):
        fresh, read, write, long, output = (
            np.fmax(table.counts(columns[field], is_strict=False), 0) if field in columns else np.zeros(table.size)
            for field in (INPUT, READ, WRITE, WRITE_LONG, OUTPUT)
        )
        tokens = {"fresh": fresh, "read": read, "write": np.maximum(write, long), "write_long": long, "output": output}
        constants = {"role": RecordRole[name.upper()], "step": number, "clue": Clue.NOTHING_CACHED, "charge": np.nan}
        yield fresh + output > 0, tokens | {key: np.full(table.size, value) for key, value in constants.items()}


def _seconds(ttl: str) -> float:
    return parse_duration(ttl) if ttl.strip("-").lower() not in ("", "none", "null") else 0

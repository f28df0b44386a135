"""A table's counters as the tokens that are billed. Every counter must be accounted for."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.audit.log import Floats, Mask
from ..model.scenario.units import HOUR, parse_duration
from .formats import Cached
from .layout import Layout
from .names import OUTPUT, READ, REASONING, TOOL, TOTAL, UNCACHED, WRITE, WRITE_LONG, WRITE_SHORT
from .table import Table, holds_no_counts

_SHORTEST_PREFIX, _LONGEST_PREFIX = 1024, 2_000_000


class Sign(IntEnum):
    """What a row's own numbers say about whether its input includes its cached tokens."""

    NOTHING_CACHED = 0
    NONE = 1
    ADDS_UP_INSIDE = 2
    ADDS_UP_APART = 3
    TOO_SMALL = 4
    TOO_SMALL_FOR_ITS_TOTAL = 5  # so the total is only input plus output, and shows nothing


class Counts(NamedTuple):
    input: Floats  # as logged, so it may include `read` and `write`
    read: Floats
    write: Floats
    write_long: Floats
    output: Floats
    is_given: Mask
    signs: NDArray[np.int8]
    unexplained: dict[str, Mask]  # columns, and the rows on which they hold tokens that nothing above does


def counted(table: Table, layout: Layout) -> Counts:
    unexplained = {column: table.counts(column, is_strict=False) > 1 for column in layout.unknown}
    for column in layout.obscure:
        if not holds_no_counts(column, table.sample(column)):
            numbers = table.counts(column, is_strict=False)
            unexplained[column] = (numbers >= _SHORTEST_PREFIX) & (numbers <= _LONGEST_PREFIX)

    def field(name: str) -> Floats:
        """NaN where it is not given."""
        columns = layout.counts.get(name, [])
        found = table.counts(columns[0], is_strict=name != TOTAL) if columns else np.full(table.size, np.nan)
        for column in columns[1:]:
            other = table.counts(column, is_strict=name != TOTAL)
            if name != TOTAL:
                unexplained[column] = (other != found) & (other > 0) & (found > 0)
            found = np.fmax(found, other)
        is_open = np.isnan(found)
        for column in layout.elsewhere.get(name, []):
            found = np.where(is_open & ~(found > 0), np.fmax(found, table.counts(column, is_strict=False)), found)
        return found

    def tokens(name: str) -> Floats:
        return np.fmax(field(name), 0) if name in layout.counts or name in layout.elsewhere else np.zeros(table.size)

    logged = table.counts(layout.input)
    read, write, short, long, output, reasoning, tool = map(
        tokens, (READ, WRITE, WRITE_SHORT, WRITE_LONG, OUTPUT, REASONING, TOOL)
    )
    total, uncached = field(TOTAL), field(UNCACHED)
    is_missing = np.isnan(logged)
    if is_missing.any():
        logged = np.where(is_missing, np.fmax(uncached + read + write, 0), logged)
        table.refuse(is_missing & (logged == 0) & (read + write + output > 0), "it has no input count")

    # Some log what is left of the writes beside their split, and not their sum.
    is_remainder = total - (logged + read + write + short + long + output) == np.where(total > 0, reasoning, np.nan)
    write = np.where(is_remainder, write + short + long, np.maximum(write, short + long))
    for column in layout.labels.get("ttl", [])[:1]:
        is_long = table.parsed(column, _seconds, "a TTL such as 5m or 1h" if write.any() else "") >= HOUR
        long = np.where(is_long & (short + long == 0), write, long)
    if layout.cached is Cached.INSIDE:  # OpenRouter reports Gemini's cached tokens as both read and written
        write = np.where((write == read) & (read + write > logged) & (read <= logged), 0, write)
    cached = read + write

    beyond = total - (logged + tool + output)
    is_inside, is_apart = (beyond == 0) | (beyond == reasoning), (beyond == cached) | (beyond == cached + reasoning)
    is_extra = layout.reasoning_is_extra or bool((reasoning > output).any())
    shown_extra, shown_within = (
        (beyond == reasoning) | (beyond == cached + reasoning),
        (beyond == 0) | (beyond == cached),
    )
    output = output + np.where(np.where(shown_extra != shown_within, shown_extra, is_extra), reasoning, 0)
    if (has_surplus := (beyond > 0) & ~is_inside & ~is_apart).any():
        if layout.format.surplus_is_output:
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

    signs = np.full(table.size, Sign.NONE, np.int8)
    signs[is_inside & ~is_apart] = Sign.ADDS_UP_INSIDE
    signs[logged < cached] = Sign.TOO_SMALL
    signs[(logged < cached) & is_inside] = Sign.TOO_SMALL_FOR_ITS_TOTAL
    signs[is_apart & ~is_inside] = Sign.ADDS_UP_APART
    signs[cached == 0] = Sign.NOTHING_CACHED
    return Counts(
        logged + tool, read, write, np.minimum(long, write), output, ~is_missing | (logged > 0), signs, unexplained
    )


def _seconds(ttl: str) -> float:
    return parse_duration(ttl) if ttl.strip("-").lower() not in ("", "none", "null") else 0

"""Usage as CSV: the Anthropic Console and OpenRouter exports, and a plain table for everyone else."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from ..model import InputError
from ..model.audit.log import Reading, Role
from ..model.scenario.inputs import quoted
from ..model.scenario.units import HOUR, parse_duration
from . import cells
from .calls import Call
from .csv_header import COUNTS, HEADER_WITHIN, find_columns, find_header, is_console_export
from .usage_objects import mode_of

_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum", re.IGNORECASE)


def read_csv(blocks: Iterable[bytes], name: str, reading: Reading) -> Iterator[Call]:
    text = (line.decode(errors="replace") for block in blocks for line in block.splitlines())
    top = list(islice(text, HEADER_WITHIN))
    start, delimiter, header = find_header(top, name)
    columns = find_columns(header, name)
    is_bucket = is_console_export(header)
    kind = "Anthropic Console CSV" if is_bucket else "OpenRouter CSV" if "cost" in columns else "Plain CSV"
    if "output" not in columns:
        reading.gaps.append(f"Output, since {name} has no output_tokens column.")
    rows = _rows(chain(top[start + 1 :], text), start + 2, delimiter, len(header), name)
    first_rows = list(islice(rows, HEADER_WITHIN))
    counted = [columns[column] for column in columns.keys() & COUNTS]
    count = cells.count_reader(row[index] for _, row in first_rows for index in counted if index < len(row))
    waiting: list[tuple[int, Call, str, str]] = []  # dates can be read only once the whole column is known
    for line, row in chain(first_rows, rows):
        values = {column: row[index] for column, index in columns.items() if index < len(row)}
        is_dated_call = values.get("time", "")[:1].isdigit() and values.get("model")
        if row == header or row[0].startswith("```") or (any(map(_TOTAL.fullmatch, row[:2])) and not is_dated_call):
            reading.without_usage += 1
            continue
        try:
            if len(row) <= max(counted) or any(row[len(header) :]):
                raise ValueError(f"it has {len(row)} cells where the header has {len(header)}")
            waiting.append((line, _call(values, count, is_bucket), values.get("time", ""), values.get("answered", "")))
        except ValueError as error:
            reading.cannot_read(f"{name}, line {line}", error)
    yield from _with_times(waiting, name, reading, kind)


def _rows(lines: Iterable[str], first: int, delimiter: str, width: int, name: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are not empty, each with the number of its first line."""
    rows, line = csv.reader((text + "\n" for text in lines), delimiter=delimiter, skipinitialspace=True), first
    with suppress(csv.Error):  # a cell past the size limit has swallowed rows too
        for row in rows:
            if first + rows.line_num > line + 1 and any(
                cell.count(delimiter) >= width - 1 for cell in row if "\n" in cell
            ):
                break
            if any(row := [cell.strip() for cell in row]):
                yield line, row
            line = first + rows.line_num
        else:
            return
    raise InputError(name, f"line {line}: a quotation mark is not closed, or a cell is far too long.")


def _call(values: dict[str, str], count: Callable[[str], float], is_bucket: bool) -> Call:
    def number(column: str, parse: Callable[[str], float] = count) -> float:
        try:
            return parse(values.get(column, ""))
        except ValueError:
            raise ValueError(
                f"{quoted(values[column])} is not {'a count' if parse is count else 'an amount'}"
            ) from None

    if not any(re.search(r"\d", values.get(column, "")) for column in COUNTS):
        raise ValueError("it has no token counts")
    read, long = number("read") or number("cached"), number("long")
    write = max(number("write"), number("short") + long)
    if write and not long and _is_long(values.get("ttl", "")):
        long = write
    # As in JSON, the neighbours tell: beside OpenAI's `cached_tokens`, the input count includes them.
    is_inclusive = "input" not in values or ("cached" in values and "read" not in values and "prompt" not in values)
    fresh = number("input" if "input" in values else "prompt") - (read + write) * is_inclusive
    if fresh < 0:
        raise ValueError("its cached tokens add up to more than its prompt")
    modes = (
        mode_of(values.get("mode"))
        + mode_of(values.get("speed"))
        + ("regional",) * (values.get("geo", "").lower() == "us")
    )
    call = Call(fresh, read, write, long, number("output"), searches=number("searches"), modes=modes)
    call.model, call.prefix, call.id = values.get("model", ""), values.get("prefix", ""), values.get("id", "")
    call.task = values.get("task", "") and f"task {values['task']}"
    if is_bucket:
        call.role, call.tier_tokens = Role.BUCKET, _tier_tokens(values.get("tier", ""))
    if "cost" in values and not number("own_key", cells.dollars) > 0:
        call.reported_cost, call.cache_effect = number("cost", cells.dollars), number("cache_effect", cells.dollars)
    return call


def _is_long(ttl: str) -> bool:
    try:
        return bool(ttl) and parse_duration(ttl) >= HOUR
    except ValueError:
        raise ValueError(f"{quoted(ttl)} is not a TTL such as 5m or 1h") from None


def _tier_tokens(label: str) -> float:
    """The shortest prompt in a band such as `≤ 200k`, `200k - 1M` or `> 100k`."""
    sizes = re.findall(r"(\d+)\s*([km]?)", label.lower())
    if not sizes or (len(sizes) == 1 and not re.search("[>≥+]", label)):
        return 0
    return int(sizes[0][0][:9]) * {"": 1, "k": 1e3, "m": 1e6}[sizes[0][1]] + 1


def _with_times(waiting: list[tuple[int, Call, str, str]], name: str, reading: Reading, kind: str) -> Iterator[Call]:
    day_first = cells.day_comes_first(time for _, _, time, _ in waiting)
    if isinstance(day_first, str):
        line = next(line for line, _, time, _ in waiting if time == day_first)
        raise InputError(
            name,
            f"line {line}: the date {quoted(day_first)} could be day first or month first. Write dates as 2027-01-31.",
        )
    for line, call, time, answered in waiting:
        try:
            call.time, call.answered = (
                cells.seconds(time, day_first),
                cells.seconds(answered, day_first) if answered else math.nan,
            )
        except ValueError:
            reading.cannot_read(f"{name}, line {line}", f"{quoted(time)} is not a date and time")
        else:
            reading.formats[kind] += 1
            yield call

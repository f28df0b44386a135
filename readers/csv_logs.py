"""Usage as CSV: the Anthropic Console and OpenRouter exports, and a plain table for everyone else."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from model import InputError
from model.inputs import quoted
from model.usage.log import Call, Reading, Role

from . import cells
from .usage_objects import mode_of

_HEADER_WITHIN = 50  # lines
# Header names are compared in lower case, letters and digits only. Where several match, the first wins.
_NAMES = {
    "time": "time timestamp trequest createdat created datetime requesttime starttime usagedateutc date ts",
    "answered": "tfirst",
    "model": "model modelversion modelpermaslug modelid modelname",
    "input": "inputtokens input uncachedinputtokens usageinputtokensnocache fresh freshtokens",
    "prompt": "prompttokens tokensprompt totalinputtokens",
    "read": "cacheread cachereadtokens cachereadinputtokens readtokens read usageinputtokenscacheread",
    "cached": "cachedtokens tokenscached cachedinputtokens",
    "write": "cachewrite cachewritetokens cachewriteinputtokens cachecreationinputtokens cachecreationtokens writetokens write",
    "short": "cachewrite5m cachewrite5mtokens write5m cachewrite30m write30m usageinputtokenscachewrite5m",
    "long": "cachewrite1h cachewrite1htokens write1h cachewrite12h write12h usageinputtokenscachewrite1h",
    "ttl": "ttl cachettl",
    "output": "outputtokens output completiontokens tokenscompletion usageoutputtokens",
    "task": "task taskid session sessionid conversation conversationid",
    "prefix": "prefixhash prefix",
    "id": "generationid responseid",
    "mode": "mode servicetier usagetype variant",
    "speed": "speed",
    "geo": "inferencegeo",
    "tier": "contextwindow",
    "searches": "websearchcount",
    "cost": "costtotal",
    "cache_effect": "costcache",
    "own_key": "byokusageinference",
}
_COUNTS = {"input", "prompt", "read", "cached", "write", "short", "long", "output"}
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum", re.IGNORECASE)


def read_csv(blocks: Iterable[bytes], name: str, reading: Reading) -> Iterator[Call]:
    text = (line.decode(errors="replace") for block in blocks for line in block.splitlines())
    top = list(islice(text, _HEADER_WITHIN))
    start, delimiter, header = _find_header(top, name)
    columns = _columns(header, name)
    is_bucket = "usageinputtokensnocache" in map(_key, header)
    kind = "Anthropic Console CSV" if is_bucket else "OpenRouter CSV" if "cost" in columns else "Plain CSV"
    rows = csv.reader(
        (line + "\n" for line in chain(top[start + 1 :], text)), delimiter=delimiter, skipinitialspace=True
    )
    waiting: list[tuple[int, Call, str, str]] = []  # dates can be read only once the whole column is known
    last_count = max(columns[column] for column in columns.keys() & _COUNTS)
    while True:
        try:
            row = [cell.strip() for cell in next(rows)]
            if not any(row) or row == header or row[0].startswith("```"):
                continue
            values = {column: row[index] for column, index in columns.items() if index < len(row)}
            if any(map(_TOTAL.fullmatch, row[:2])) and not (
                values.get("time", "")[:1].isdigit() and values.get("model")
            ):
                reading.without_usage += 1
                continue
            if len(row) <= last_count or any(row[len(header) :]):
                raise ValueError(f"it has {len(row)} cells where the header has {len(header)}")
            waiting.append(
                (
                    start + 1 + rows.line_num,
                    _call(values, is_bucket),
                    values.get("time", ""),
                    values.get("answered", ""),
                )
            )
        except StopIteration:
            break
        except (ValueError, csv.Error) as error:
            reading.cannot_read(f"{name}, line {start + 1 + rows.line_num}", error)
    yield from _with_times(waiting, name, reading, kind)


def _key(name: str) -> str:
    return re.sub(r"\(.*\)|[^a-z0-9]", "", name.lower())


def _find_header(top: list[str], name: str) -> tuple[int, str, list[str]]:
    inputs = {*_NAMES["input"].split(), *_NAMES["prompt"].split()}
    for number, line in enumerate(top):
        for delimiter in ",;\t|":
            try:
                header = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
            except csv.Error:
                continue
            keys = set(map(_key, header))
            if len(header) > 1 and keys & inputs:
                return number, delimiter, header
            if {"tokentype", "costusd"} <= keys:
                raise InputError(name, "is a Console cost export, which holds no tokens. Use the token export.")
    raise InputError(
        name,
        f"is neither JSON nor a CSV with an input_tokens or prompt_tokens column in its first {_HEADER_WITHIN} lines.",
    )


def _columns(header: list[str], name: str) -> dict[str, int]:
    keys = list(map(_key, header))
    found = {
        column: keys.index(known[0])
        for column, names in _NAMES.items()
        if (known := [each for each in names.split() if each in keys])
    }
    for column in found.keys() & _COUNTS:
        if keys.count(keys[found[column]]) > 1:
            raise InputError(name, f"has two columns named {quoted(header[found[column]])}.")
    has_both = found.keys() & {"read", "cached"} and found.keys() & {"write", "short", "long"}
    for index, key in enumerate(keys):  # ignoring a cache column would price its tokens wrongly
        if (
            "cach" in key
            and index not in found.values()
            and not has_both
            and not re.search("cost|rate|key|saving", key)
        ):
            raise InputError(
                name, f"has a column {quoted(header[index])} that is not understood. Name it cache_read or cache_write."
            )
    return found


def _call(values: dict[str, str], is_bucket: bool) -> Call:
    def number(column: str, parse: Callable[[str], float] = cells.count) -> float:
        try:
            return parse(values.get(column, ""))
        except ValueError:
            raise ValueError(
                f"{quoted(values[column])} is not {'a count' if parse is cells.count else 'an amount'}"
            ) from None

    if not any(re.search(r"\d", values.get(column, "")) for column in _COUNTS):
        raise ValueError("it has no token counts")
    read, long = number("read") or number("cached"), number("long")
    write = max(number("write"), number("short") + long)
    if not long and values.get("ttl", "").lower().replace(" ", "") in ("1h", "60m", "12h"):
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

"""Counts, dollars and times as spreadsheets and people write them."""

import math
import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from unicodedata import normalize
from zoneinfo import ZoneInfo

import numpy as np
from numpy.typing import NDArray

from ..model.scenario.units import DAY

Floats = NDArray[np.float64]

_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*|[1-9]\d?(,\d\d)+,\d{3}")
_THREE_DECIMALS = re.compile(r"(0|\d{4,})[.,]000")
_DAY_AND_MONTH = re.compile(
    r"(?:[A-Za-z]{3,9},? )?(?P<first>\d\d?)(?P<mark>[/.-])(?P<second>\d\d?)(?P=mark)(?P<year>\d{4}|\d\d)(?!\d)"
)
_CLOCK = re.compile(r" (?P<hour>\d\d?)(?P<rest>:\d\d[:\d.]*)\s?(?:(?P<half>[AaPp])[Mm])?$")
_YEAR_AND_HOUR = re.compile(r"(/\d{4}):")  # a web server's log has 14/Dec/2026:15:30:00
_ZONE = re.compile(
    r" ?[\[(]?\b(?P<name>[A-Z][a-z]+/[\w/-]+|[A-Z]{3,4})(?P<offset>[+-]\d\d?(:?\d\d)?)?[\])]?( \(.*\))?$"
)
# Hours from UTC. CST is taken as North America's, and IST as India's.
_ZONES = {
    "UTC": 0,
    "GMT": 0,
    "WET": 0,
    "WEST": 1,
    "BST": 1,
    "CET": 1,
    "CEST": 2,
    "EET": 2,
    "EEST": 3,
    "MSK": 3,
    "IST": 5.5,
    "SGT": 8,
    "HKT": 8,
    "JST": 9,
    "KST": 9,
    "AEST": 10,
    "AEDT": 11,
    "NZST": 12,
    "NZDT": 13,
    "BRT": -3,
    "EDT": -4,
    "EST": -5,
    "CDT": -5,
    "CST": -6,
    "MDT": -6,
    "MST": -7,
    "PDT": -7,
    "PST": -8,
    "HST": -10,
}
_DECIMAL_COMMA = re.compile(r"\d,(\d\d?|\d{4,})(?![\d,.])|(?<!\d)0,\d")
_NOTHING = ("", "-", "–", "—", "null", "none", "n/a", "na", "nan", "undefined")
_SPREADSHEET_EPOCH = 25_569  # days from its day 0 to 1970
EARLIEST, LATEST = 1.4e9, 4.2e9
MOST_TOKENS = 1e13


def dollars(text: str, decimal_comma: bool = False) -> float:
    """NaN if the cell is empty. The last point or comma is the decimal one, unless it groups thousands: $1,234."""
    text = re.sub(r"[\s'’$]|usd|us", "", normalize("NFKC", text).lower()).replace("−", "-")
    if text in _NOTHING:
        return math.nan
    if text.startswith("(") or text.endswith("-"):
        text = "-" + text.strip("()-")
    if (grouped := _GROUPED.fullmatch(text.lstrip("-"))) and (grouped[1] == ".") == decimal_comma:
        text = re.sub("[.,]", "", text)
    value = float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))
    if not math.isfinite(value):
        raise ValueError
    return value


def has_decimal_comma(amounts: Iterable[str]) -> bool:
    return any(map(_DECIMAL_COMMA.search, amounts))


def has_three_decimals(counts: Iterable[str]) -> bool:
    return any(map(_THREE_DECIMALS.fullmatch, counts))


def count(text: str, has_decimals: bool = False) -> float:
    """NaN if the cell is empty.

    A count is whole, so 1.234 and 1,234 are grouped digits, unless a cell such as 1200.000 shows three decimals.
    """
    if text.isdecimal() and len(text) < 14:
        return int(text)
    text = re.sub(r"[\s'’]", "", normalize("NFKC", text))
    if has_decimals:
        text = re.sub("[.,]000$", "", text)
    value = int(re.sub("[.,]", "", text)) if _GROUPED.fullmatch(text) else dollars(text)
    if value < 0 or value >= MOST_TOKENS or value % 1 > 0:
        raise ValueError
    return value


def day_first_shown(cell: str) -> float:
    """1 for a date such as 13/02/2027, and 0 for 02/13/2027. NaN if it could be either, or is no such date."""
    if match := _DAY_AND_MONTH.match(cell):
        first, second = int(match["first"]), int(match["second"])
        if max(first, second) > 12 or match["mark"] == ".":
            return second <= 12
    return math.nan


def is_ambiguous_date(cell: str) -> bool:
    match = _DAY_AND_MONTH.match(cell)
    return bool(match and math.isnan(day_first_shown(cell)) and int(match["first"]) != int(match["second"]))


def seconds(value: str | float | None, day_first: bool | None = None) -> float:
    """Since 1970; a time without a zone is UTC. NaN if the value is empty or zero."""
    if not isinstance(value, str):
        moment = float(epoch_seconds(np.array([value], np.float64))[0])
    elif match := _DAY_AND_MONTH.match(value):
        if day_first is None:
            day_first = day_first_shown(value) == 1
        day, month = (match["first"], match["second"]) if day_first else (match["second"], match["first"])
        year = match["year"] if len(match["year"]) == 4 else f"20{match['year']}"
        moment = _written(f"{year}-{month:0>2}-{day:0>2} {value[match.end() :].strip(' ,T')}".strip())
    elif value[4:5] == "-" or re.fullmatch(r"20\d\d[01]\d[0-3]\d([ T_]\d{6})?", value):
        moment = _written(value)
    else:
        try:
            number = dollars(value)
        except ValueError:
            moment = _written(value)
        else:
            return seconds(number)
    if moment <= EARLIEST or moment >= LATEST:
        raise ValueError("its time is not between 2014 and 2103")
    return moment


def epoch_seconds(numbers: Floats) -> Floats:
    """From a spreadsheet's days, or from seconds or thousandths, millionths or billionths of them. Zero is no time."""
    days = np.round((np.clip(numbers, 0, 100_000) - _SPREADSHEET_EPOCH) * DAY, 3)
    scale = 1000.0 ** np.searchsorted([LATEST, LATEST * 1e3, LATEST * 1e6], numbers, side="right")
    return np.where(numbers == 0, np.nan, np.where(numbers < 100_000, days, numbers / scale))


@lru_cache(maxsize=1024)
def _written(text: str) -> float:
    text, zone = _without_zone(text)
    try:
        moment = datetime.fromisoformat(_CLOCK.sub(_on_24_hours, text))
    except ValueError:
        moment = _spelled_out(text)
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).timestamp()


def _without_zone(text: str) -> tuple[str, tzinfo]:
    """For a time that ends in `PST`, `Europe/Berlin` or `GMT+1`."""
    match = _ZONE.search(text[:120])
    if match and "/" in match["name"]:
        try:
            return text[: match.start()], ZoneInfo(match["name"])
        except (KeyError, OSError):
            raise ValueError("its time zone is not known") from None
    if not match or match["name"] not in _ZONES:
        return text, UTC
    hours = _ZONES[match["name"]]
    if offset := match["offset"]:
        digits = offset[1:].replace(":", "")
        hours += int(offset[0] + "1") * (int(digits) if len(digits) < 3 else int(digits[:-2]) + int(digits[-2:]) / 60)
    return text[: match.start()], timezone(timedelta(hours=hours))


def zone_in(text: str) -> tzinfo:
    """That of `Europe/Berlin` or `Time (UTC+8)`. UTC if it names none that is known."""
    with suppress(ValueError):
        return _without_zone(text)[1]
    return UTC


def _on_24_hours(clock: re.Match[str]) -> str:
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] in "Pp" else 0)
    return f" {hour:02}{clock['rest']}"


def _spelled_out(text: str) -> datetime:
    from dateutil import parser  # slow to import, and ISO times do without it

    offsets = {name: int(hours * 3600) for name, hours in _ZONES.items()}
    with warnings.catch_warnings(action="error"):  # it only warns of a zone that it does not know
        try:
            return parser.parse(_YEAR_AND_HOUR.sub(r"\1 ", text[:80]), default=datetime(1, 1, 1), tzinfos=offsets)
        except (ArithmeticError, Warning) as error:
            raise ValueError(str(error)) from None

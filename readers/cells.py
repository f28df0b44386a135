"""Counts, dollars and times as spreadsheets and people write them."""

import math
import re
import warnings
from collections.abc import Callable, Iterable
from datetime import UTC, datetime
from functools import lru_cache, partial

from ..model.scenario.units import DAY

_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}(\1\d{3})*|[1-9]\d?(,\d\d)+,\d{3}")
_THREE_DECIMALS = re.compile(r"(0|\d{4,})[.,]000")
_DAY_AND_MONTH = re.compile(r"(\d\d?)([/.-])(\d\d?)\2\d\d(\d\d)?\b")
_NOTHING = ("", "-", "–", "—", "null", "none", "n/a", "na", "nan")
_SPREADSHEET_EPOCH = 25_569  # days from its day 0 to 1970
_EARLIEST, _LATEST = 1.4e9, 4.2e9


def dollars(text: str) -> float:
    """NaN if the cell is empty. The last point or comma is the decimal one."""
    text = re.sub(r"[\s'’$]|usd|us", "", text.lower()).replace("−", "-")
    if text in _NOTHING:
        return math.nan
    if text.startswith("(") or text.endswith("-"):
        text = "-" + text.strip("()-")
    value = float(re.sub(r"[.,](?=.*[.,])", "", text).replace(",", "."))
    if not math.isfinite(value):
        raise ValueError
    return value


def count_reader(sample: Iterable[str]) -> Callable[[str], float]:
    """A count is whole, so 1.234 and 1,234 are grouped digits, unless a cell such as 1200.000 shows three decimals."""
    return partial(_count, has_decimals=any(map(_THREE_DECIMALS.fullmatch, sample)))


def _count(text: str, has_decimals: bool) -> float:
    if text.isdigit() and len(text) < 14:
        return int(text)
    text = re.sub(r"[\s'’]", "", text)
    value = int(re.sub("[.,]", "", text)) if _GROUPED.fullmatch(text) and not has_decimals else dollars(text)
    if math.isnan(value):
        return 0
    if not 0 <= value < 1e13 or value % 1:
        raise ValueError
    return value


def day_comes_first(cells: Iterable[str]) -> bool | str:
    """For dates such as 01/02/2027, as the whole column shows it. If it does not, the first such cell."""
    ambiguous = ""
    for cell in cells:
        if match := _DAY_AND_MONTH.search(cell) if not cell[:4].isdigit() else None:
            first, second = int(match[1]), int(match[3])
            if max(first, second) > 12 or match[2] == ".":
                return second <= 12
            if first != second:
                ambiguous = ambiguous or cell
    return ambiguous or False


def seconds(value: str | float | None, day_first: bool = False) -> float:
    """Since 1970; a time without a zone is UTC. NaN if the value is empty or zero."""
    if isinstance(value, str):
        try:
            moment = datetime.fromisoformat(value) if value[4:5] == "-" else None
        except ValueError:
            moment = None
        if moment is None and not re.fullmatch(r"20\d\d[01]\d[0-3]\d", value):
            try:
                return seconds(dollars(value))
            except ValueError:
                pass
        moment = moment or _spelled_out(value, day_first and not value[:4].isdigit())
        value = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()
    elif not value or math.isnan(value):
        return math.nan
    elif value < 100_000:
        value = round((value - _SPREADSHEET_EPOCH) * DAY, 3)
    else:
        value = next((value / scale for scale in (1, 1e3, 1e6) if value / scale < _LATEST), value / 1e9)
    if not _EARLIEST < value < _LATEST:
        raise ValueError("its time is not between 2014 and 2103")
    return value


@lru_cache(maxsize=1024)
def _spelled_out(text: str, day_first: bool) -> datetime:
    from dateutil import parser  # slow to import, and ISO times do without it

    with warnings.catch_warnings(action="error"):  # it only warns of a zone that it does not know
        try:
            return parser.parse(text[:80], dayfirst=day_first, default=datetime(1, 1, 1))
        except (ArithmeticError, Warning) as error:
            raise ValueError(str(error)) from None

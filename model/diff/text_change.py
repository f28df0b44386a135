"""Where two texts first differ, and what kind of thing differs there."""

import re
from bisect import bisect_left
from collections import Counter
from typing import Literal, NamedTuple

_MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_CLOCK = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?|\b1\d{9}(?:\d{3}|\.\d+)?\b|\b20\d{6}[T_-]?\d{6}"
_DATE = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\b\d\d?[-/.]\d\d?[-/.]\d{{4}}|\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b"
    rf"|(?:\b(?:mon|tue|wed|thu|fri|sat|sun),? )?(?:\b(?:{_MONTHS})[a-z]*\.? \d{{1,4}}\b|\b\d\d?(?:st|nd|rd|th)? (?:{_MONTHS})[a-z]*)(?:,? \d{{4}})?"
)
_TIME = re.compile(f"{_CLOCK}|{_DATE}", re.IGNORECASE)
_HAS_CLOCK = re.compile(_CLOCK, re.IGNORECASE)
_ID = re.compile(
    r"(?=[\w-]*\d)(?=[\w-]*[a-z])[\w-]{8,}|\d{6,}"
    r"|(?:(?<![a-z])(?:uu)?id|(?-i:Id)|nonce|trace|session|request)\b[\"']?\s*[:=#]\s*[\"']?[\w-]+|(?<![a-z])id \w*\d\w*",
    re.IGNORECASE,
)
_AROUND = 120


class Excerpt(NamedTuple):
    before: str
    first: str
    second: str
    after: str


def shared_start(first: str, second: str) -> int:
    return bisect_left(range(min(len(first), len(second))), True, key=lambda end: first[: end + 1] != second[: end + 1])


def excerpt(first: str, second: str) -> Excerpt:
    """The difference, widened to whole words, with a little of what stands around it."""
    start = shared_start(first, second)
    start -= len(re.split(r"[\s\"]", first[max(0, start - 40) : start])[-1])
    shared_end = shared_start(first[start:][::-1], second[start:][::-1])
    shared_end -= len(re.split(r"[\s\"]", first[len(first) - shared_end :][:40])[0])
    old, new = (text[start : len(text) - shared_end] for text in (first, second))
    is_long = max(len(old), len(new)) > _AROUND
    after = "…" if is_long else second[len(second) - shared_end :][:_AROUND] + "…" * (shared_end > _AROUND)
    return Excerpt(
        "…" * (start > _AROUND) + first[max(0, start - _AROUND) : start], old[:_AROUND], new[:_AROUND], after
    )


def kind_of_change(first: str, second: str) -> Literal["key order", "timestamp", "id"] | None:
    at = shared_start(first, second)
    windows = [text[max(0, at - _AROUND) : at + _AROUND] for text in (first, second)]
    if all(re.search(r"[\"']\s*:", window) for window in windows) and _words(first) == _words(second):
        return "key order" if _starts_at_a_key(first, at) else None

    def spans_the_change(pattern: re.Pattern[str]) -> bool:
        return all(
            any(match.start() <= min(at, _AROUND) <= match.end() for match in pattern.finditer(window))
            for window in windows
        )

    return "timestamp" if spans_the_change(_TIME) else "id" if spans_the_change(_ID) else None


def has_clock_time(text: str) -> bool:
    return bool(_HAS_CLOCK.search(text))


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text))


def _starts_at_a_key(text: str, at: int) -> bool:
    return bool(re.match(r"[^\"']*[\"']\s*:", text[at : at + _AROUND]))

"""What the name of a column or key says, however it is spelled."""

import re
from functools import lru_cache
from typing import NamedTuple

from .formats import COMMON

INPUT, PROMPT, UNCACHED = INPUTS = "input_tokens", "prompt_tokens", "uncached_input_tokens"
READ, WRITE, WRITE_SHORT, WRITE_LONG = CACHE = "cache_read", "cache_write", "cache_write_5m", "cache_write_1h"
OUTPUT, REASONING, TOOL, TOTAL = "output_tokens", "reasoning_tokens", "tool_tokens", "total_tokens"
COUNTERS = frozenset(COMMON.counters)

_WORD = re.compile(r"\d+[a-z]*|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_PLAIN_UNIT = re.compile(
    r"[(\[]((utc|gmt)[+\d:-]*|(?-i:[A-Z]{1,3}[SDE]T|[A-Z][a-z]+/[A-Z]\w+)|usd|\$|#|tokens?|count|sum|total)[)\]]",
    re.IGNORECASE,
)
_NO_TOKENS = re.compile(COMMON.no_tokens)
_IN_DOLLARS = re.compile(COMMON.in_dollars, re.IGNORECASE)
_PART = re.compile(COMMON.parts)
_FIELDS = {frozenset(phrase.split()): field for field, phrases in COMMON.counters.items() for phrase in phrases}
_MEANINGS = (
    {word: word for words in (*_FIELDS, COMMON.suspicious) for word in words}
    | {synonym: word for word, synonyms in COMMON.synonyms.items() for synonym in synonyms}
    | dict.fromkeys(COMMON.filler, "")
)
_SPELLINGS = sorted(_MEANINGS, key=len, reverse=True)
_LONGEST_NAME = 200


class ColumnName(NamedTuple):
    segments: tuple[str, ...]  # between the dots, in lower-case letters and digits
    snake: str  # its words, joined by underscores
    field: str  # the counter that it is, if that is known
    is_counter: bool  # known or not
    is_lone_word: bool  # such as `input`, which may as well hold text
    is_ruled_out: bool = False  # it names a cost, a time, a part of another counter or the like

    @property
    def endings(self) -> list[str]:
        """For `a.b.c`: `abc`, `bc` and `c`."""
        return ["".join(self.segments[start:]) for start in range(len(self.segments))]


def normalized(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", _PLAIN_UNIT.sub("", text).lower())


@lru_cache(maxsize=20_000)
def parse_name(column: str) -> ColumnName:
    parts = column[-_LONGEST_NAME:].split(".")
    segments = tuple(map(normalized, parts))
    words = [[word.lower() for word in _WORD.findall(part)] for part in parts]
    snake, near = "_".join(word for each in words for word in each), [word for each in words[-2:] for word in each]
    speaks_of_tokens = bool(re.search(r"token|(^|_)toks?(_|$)|cach", "_".join(near)))
    is_lone_word = (len(words[-1]) == 1 and not speaks_of_tokens) or segments[-1] in ("cached", "cache", "token")
    measures_other = {*near} & {*COMMON.not_counters} - _minutes(near) or "%" in column or is_in_dollars(column)
    if not words[-1]:  # in another script
        return ColumnName(segments, snake, "", False, is_lone_word)
    if measures_other or words[-1][-1] in COMMON.not_counters_at_end or _PART.search("_".join(near)):
        return ColumnName(segments, snake, "", False, is_lone_word, is_ruled_out=True)
    is_in_usage = speaks_of_tokens or bool(re.search("usage|tokencount", "".join(segments[-3:]))) or len(segments) == 1
    field = _field(segments) if is_in_usage else ""
    is_suspicious = is_in_usage and all(_MEANINGS.get(word) in ("", *COMMON.suspicious) for word in words[-1])
    is_suspicious &= any(_MEANINGS.get(word) for word in words[-1]) and len(segments[-1]) > 1
    return ColumnName(segments, snake, field, bool(field) or speaks_of_tokens or is_suspicious, is_lone_word)


def could_be_tokens(column: str) -> bool:
    """Unless its name says that it measures something else."""
    name = parse_name(column)
    return not name.is_ruled_out and (name.is_counter or not _NO_TOKENS.search(name.snake))


def is_in_dollars(column: str) -> bool:
    return bool(_IN_DOLLARS.fullmatch(column))


def is_running_total(column: str) -> bool:
    return bool(re.search("accumulated|cumulative|running_total", parse_name(column).snake))


def _minutes(words: list[str]) -> set[str]:
    """In `cache write 5 min`, the last word is no minimum."""
    return {"min"} if {*words} & {"5", "30", "60"} else set()


def _field(segments: tuple[str, ...]) -> str:
    for start in range(max(0, len(segments) - 3), len(segments)):
        text = "".join(segments[start:])
        if {"usage", "response"} & {*segments[start:-1]}:  # these only hold the counters
            continue
        if (words := _meanings(text)) is None or ({"hit", "miss"} & words and "tok" not in text):
            continue
        if text in ("in", "out", "response", "created", "create", "short", "long", "candidates"):
            return OUTPUT if text == "candidates" and len(segments) > 1 else ""
        for unsaid in ((), ("input", "prompt"), ("output",)):
            field = _FIELDS.get(words.difference(unsaid), "")
            if field and (not unsaid or field in ((REASONING,) if "output" in unsaid else (*CACHE, UNCACHED, TOOL))):
                return field
    return ""


@lru_cache(maxsize=20_000)
def _meanings(text: str) -> frozenset[str] | None:
    """None unless the text is made of known words throughout."""
    if not text:
        return frozenset()
    for spelling in _SPELLINGS:
        if text.startswith(spelling) and (rest := _meanings(text[len(spelling) :])) is not None:
            return rest | {_MEANINGS[spelling]} - {""}
    return None

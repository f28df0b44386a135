"""What the user says about a log that the log does not say itself."""

from collections.abc import Iterable
from typing import NamedTuple

from ..model import InputError
from ..model.audit.reading import FileQuestion
from ..model.scenario.inputs import quoted, suggestion
from .names import parse_name

IGNORE, TOTAL_WITH_REASONING = "ignore", "total_with_reasoning"
FIELDS = {
    "input_tokens": "Input tokens, with or without the cached ones",
    "prompt_tokens": "Input tokens, cached ones included",
    "uncached_input_tokens": "Input tokens, cached ones left out",
    "cache_read": "Tokens read from the cache",
    "cache_write": "Tokens written to the cache",
    "cache_write_5m": "Tokens written at the shorter TTL",
    "cache_write_1h": "Tokens written at the longer TTL",
    "output_tokens": "Output tokens",
    "reasoning_tokens": "Reasoning tokens, on top of the output",
    "total_tokens": "All tokens",
    TOTAL_WITH_REASONING: "All tokens, and the rest is reasoning",
    "requests": "Number of calls in the row",
    "time": "Time of the request",
    "model": "Model",
    "task": "Conversation or session",
    "prefix_hash": "Hash of the prefix",
    "tenant": "Tenant",
    "route": "Route or feature",
    "id": "Request id",
    "ttl": "TTL of the writes",
    "service_tier": "Service tier",
    "cost": "Its own charge, in dollars",
    IGNORE: "Not billed: leave it out",
}
_OTHER_SPELLINGS = {"timestamp": "time", "date": "time", "session": "task", "prefix": "prefix_hash"}


class ReadOptions(NamedTuple):
    columns: tuple[tuple[str, str], ...] = ()  # each a key of FIELDS, and the column or key that holds it
    input_includes_cached: bool | None = None
    day_first: bool | None = None  # for dates such as 01/02/2027
    count_once: bool | None = None  # whether records that may repeat one another do, as a stream's chunks would
    totals_include_calls: bool | None = None  # whether its sums cover the calls that other files list
    long_ttl: bool | None = None  # whether writes whose TTL is not recorded were on the longer one
    model: str = ""  # of the records that name none
    group_by: str = ""  # is kept as a label however many values it has


NO_OPTIONS = ReadOptions()


class CannotTell(InputError):
    """The input could mean two things that are billed differently."""

    def __init__(self, question: FileQuestion, *others: FileQuestion) -> None:
        super().__init__("usage", f"{question.text} {question.how}")
        self.questions = self.args = (question, *others)


def column_map(pairs: Iterable[str]) -> tuple[tuple[str, str], ...]:
    """From the values of `--map FIELD=COLUMN`."""
    mapping = []
    for pair in pairs:
        name, _, column = (part.strip() for part in pair.partition("="))
        field = name.lower().replace("-", "_")
        if field not in FIELDS:
            field = _OTHER_SPELLINGS.get(field) or parse_name(field).field
        if not column:
            raise InputError("map", f"{quoted(pair)} is not FIELD=COLUMN, such as cache_read=reused_tokens.")
        if field not in FIELDS:
            hint = suggestion(name, FIELDS) or f" The fields are {', '.join(FIELDS)}."
            raise InputError("map", f"{quoted(name)} is not a field.{hint}")
        mapping.append((field, column))
    return tuple(mapping)

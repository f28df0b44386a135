"""The usage formats, each described as data in the YAML files beside this one.

A name matches a column or key whatever its letter case and separators, and at any depth of nesting: `usage.input`
matches `trace.usage.input`. A leading `/` ties it to the top of the record.
"""

from enum import Enum
from importlib.resources import files
from typing import Literal

import msgspec
import yaml

_IN_ORDER = ("traces", "gateways", "exports", "agents", "libraries", "providers", "plain")

# Holds if any of these columns has one of its values. "*" is any value, "x*" any that starts with x, "not x" any but x.
Condition = dict[str, list[str]]


class Cached(Enum):
    """Where a format puts cached tokens. "Usually" gives way to a file whose own numbers show otherwise."""

    INSIDE = "inside"
    USUALLY_INSIDE = "usually inside"
    UNKNOWN = "unknown"
    USUALLY_APART = "usually apart"
    APART = "apart"


class Format(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, frozen=True, eq=False):
    name: str

    # What tells it from the others. The first format that fits is taken, and one name from each list is enough.
    input: list[str] = []  # its input counter, "*" for any. Without one, its records are no calls
    beside: list[str] = []  # next to that counter
    not_beside: list[str] = []
    when: list[str] = []  # anywhere in the record
    spelled: list[str] = []  # likewise, letter for letter
    found_in: Literal["csv", "json", "any", "its own reader"] = "any"

    # What its counters mean. Those that common.yaml can name are not listed.
    cached: Cached = Cached.UNKNOWN
    usual_for: str = ""  # a pattern for the models of which "usually" holds. Of others, it asks
    apart_in: str = ""  # a pattern for the libraries whose cached tokens are usually apart
    writes_may_be_apart: bool = False  # though its reads are inside
    apart_for: str = ""  # a pattern for the models whose cached tokens are apart, whatever the total says
    counts: dict[str, list[str]] = {}
    ignore: str = ""  # a pattern for counters that repeat others
    reasoning_is_extra: bool = False  # unless the total shows otherwise
    total_shows_nothing: bool = False  # it is input plus output wherever the cached tokens are
    surplus_is_output: bool = False  # what the total has beyond its parts is reasoning
    modalities_are_apart: bool = False  # `input` is what is left beside `input_text` and the like
    omits_zeros: bool = False  # in other formats, a counter that is missing is unknown

    # What its rows are.
    labels: dict[str, list[str]] = {}  # each replaces the list in common.yaml
    model_prefix: str = ""  # the route that its model ids leave unsaid
    only_if: Condition = {}  # where it has the column
    skip_if: Condition = {}
    gateway_hit_if: Condition = {}
    batch_if: Condition = {}
    sums: bool = False
    one_call_per_id: bool = False  # even if the prompt's size differs
    counts_in_every_chunk: bool = False  # of a stream


class CommonNames(msgspec.Struct, kw_only=True, forbid_unknown_fields=True, frozen=True):
    counters: dict[str, list[str]]
    filler: list[str]
    synonyms: dict[str, list[str]]
    suspicious: list[str]
    not_counters: list[str]
    not_counters_at_end: list[str]
    parts: str
    no_tokens: str
    files_without_usage: str
    labels: dict[str, list[str]]
    in_dollars: str
    tree: dict[str, list[str]]
    holders: list[str]
    not_groups: list[str]
    batch_if: Condition
    sum_if: Condition
    total_if: Condition
    chunk_types: list[str]
    containers: list[str]
    content: list[str]
    embedded: list[str]
    messages: list[str]


def _load(name: str) -> object:
    text = files(__name__).joinpath(f"{name}.yaml").read_text(encoding="utf-8")
    return yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))


COMMON = msgspec.convert(_load("common"), CommonNames)
FORMATS = [each for name in _IN_ORDER for each in msgspec.convert(_load(name), list[Format], strict=False)]
NO_FORMAT = Format(name="")  # of a record that fits none of them

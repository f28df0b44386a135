"""From the names of a table's columns to its format, and to what each column holds."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from .formats import COMMON, FORMATS, NO_FORMAT, Cached, Condition, Format
from .names import (
    CACHE,
    COUNTERS,
    INPUT,
    INPUTS,
    OUTPUT,
    PROMPT,
    READ,
    REASONING,
    TOTAL,
    UNCACHED,
    could_be_tokens,
    is_in_dollars,
    is_running_total,
    normalized,
    parse_name,
)
from .options import IGNORE, TOTAL_WITH_REASONING
from .table import ADDED

CSV, JSON = "csv", "json"
INHERITED = "parent."  # stands before the keys that a record has from the one around it

_FAR = 100  # a distance
_HOLDERS = frozenset(map(normalized, COMMON.holders))
_NEAREST_FIRST = ("time", "model", "id", "service_tier")
_OWN_ONLY = ("id", "span", "parent", "requests", "searches", "cost", "cache_effect")
_ANYWHERE = re.compile("tenant|customer|conversation|session_id|^model(_id|_name)?$")  # names that mean one thing
_NESTED_COUNTERS = re.compile("detail|cache|reasoning|tool|outputtokens")
_USAGE_OBJECT = re.compile(r".*?(usage|token)[^.]*\.", re.IGNORECASE)
_MODALITY = re.compile(
    r"(?P<side>input|prompt|output|completion)(_tokens)?(_details)?_(text|audio|image|video|priority|flex)(_tokens)?"
)
_STEP = re.compile(r"usage\.(compaction|advisor)\.(.+)")
_normalized = lru_cache(maxsize=4096)(normalized)


class ColumnLayout(NamedTuple):
    format: Format
    cached: Cached
    root: str  # the path of the object that holds the counters
    input: str  # the column; empty if the rows are no calls
    counts: dict[str, list[str]]  # for each field, its columns besides that one
    elsewhere: dict[str, list[str]]  # the same, from other objects in the record, for where those are empty
    copies: list[str]  # other input counters, which must agree with `input`
    unknown: list[str]  # counters that have no meaning
    unclaimed: list[str]  # the other columns that nothing uses
    added: frozenset[str]  # the user named these, so those with one meaning add up
    modalities: dict[str, list[str]]  # for input and output, counters such as `input_text`
    steps: dict[str, dict[str, str]]  # for a step that is billed with the call, the column of each field
    running_output: list[str]  # columns with a running total of output, beside the record's own counts
    reasoning_is_extra: bool
    surplus_is_output: bool  # tokens that are in the total and in no other column are billed as output
    labels: dict[str, list[str]]
    conditions: dict[str, Condition]  # with the table's own column names
    mapped: list[str]  # the names given with --map that it has

    @property
    def used(self) -> dict[str, str]:
        """Each column's field."""
        used = {columns[0]: label for label, columns in reversed(self.labels.items())}
        for fields in (self.modalities, self.elsewhere, self.counts):
            used |= {column: field for field, columns in fields.items() for column in columns}
        return ({self.input: INPUT} if self.input else {}) | used

    @property
    def fields(self) -> set[str]:
        return {*self.counts, *self.elsewhere, *self.labels}


class _Columns:
    """A table's columns, found by the endings of their names."""

    def __init__(self, names: Iterable[str]) -> None:
        self.names = list(names)
        self.by_ending: dict[str, list[tuple[str, tuple[str, ...]]]] = {}
        for column in sorted(self.names, key=lambda column: column.count(".")):
            name = parse_name(column)
            for depth, ending in enumerate(name.endings):
                self.by_ending.setdefault(ending, []).append((column, name.segments[:depth]))

    def with_paths(self, wanted: str) -> list[tuple[str, tuple[str, ...]]]:
        """Each column of that name, with the segments above it; the shallowest first."""
        matches = self.by_ending.get(_normalized(wanted), [])
        return [each for each in matches if not each[1]] if wanted.startswith("/") else matches

    def named(self, wanted: Iterable[str]) -> list[str]:
        return [column for each in wanted for column, _ in self.with_paths(each)]

    def has_beside(self, column: str, wanted: list[str]) -> bool:
        root = parse_name(column).segments[:-1]
        return any(path == root for each in wanted for _, path in self.with_paths(each))


@lru_cache(maxsize=2048)
def layout_of(
    names: tuple[str, ...], texts: frozenset[str], origin: str, mapped: tuple[tuple[str, str], ...]
) -> ColumnLayout:
    """`texts` are the columns seen to hold no counts. `origin` is CSV, JSON or the name of a format."""
    everything = _Columns(names)
    said = _said(everything, texts, origin, mapped)
    steps: dict[str, dict[str, str]] = {}
    for name in names:
        if (step := _STEP.search(name)) and name not in said and (field := parse_name(step[2]).field):
            steps.setdefault(step[1], {})[field] = name
    in_steps = {name for fields in steps.values() for name in fields.values()}
    has_own_counts = any(parse_name(name).field in INPUTS and not is_running_total(name) for name in names)
    running = [name for name in names if has_own_counts and is_running_total(name) and name not in said]
    passed_over = {*said, *in_steps, *running}
    columns = _Columns(name for name in names if name not in passed_over)
    counters = {
        name: parse_name(name).field
        for name in columns.names
        if parse_name(name).is_counter and name not in texts and not name.startswith(INHERITED)
    }
    said_input = next((column for field in (PROMPT, INPUT, UNCACHED) for column in said if said[column] == field), "")
    chosen, input_ = _format(columns, counters, origin, said_input)
    claimed = {*counters, *texts, input_}
    counters = _counters(columns, counters, chosen, said)
    declared = {*columns.named(name for wanted in chosen.counts.values() for name in wanted), *said}
    input_field = counters.pop(input_, INPUT) or UNCACHED
    root = input_[: input_.rfind(".") + 1]
    labels = _labels(columns, chosen, root, counters.keys() | {input_})
    labels |= {field: [column] for column, field in said.items() if field not in COUNTERS and field != IGNORE}
    conditions = _conditions(columns, chosen, root)
    counters.pop(labels.get("requests", [""])[0], None)  # it may stand among the counters

    counts: dict[str, list[str]] = {}
    elsewhere: dict[str, list[str]] = {}
    copies, unknown = [], []
    for column, field in sorted(counters.items(), key=lambda item: item[0].count(".")):
        is_here = column in declared or _is_under(root, column)
        if not input_ or (not field and (is_here or re.search("cach.*token", parse_name(column).segments[-1]))):
            unknown.append(column)
        elif column in said and said[column] == said.get(input_):
            counts.setdefault(INPUT, []).append(column)
        elif field == UNCACHED and is_here:
            counts.setdefault(field, []).append(column)
        elif field in INPUTS:
            if is_here or "span" not in chosen.labels or "usage." in column:  # a span quotes its request and response
                copies.append(column)
        elif field and is_here:
            counts.setdefault(field, []).append(column)
        elif field in (*CACHE, OUTPUT):
            elsewhere.setdefault(field, []).append(column)

    claimed.update(*labels.values(), *conditions.values(), *counts.values())
    claimed -= {name for name, field in counters.items() if not field} - {*unknown}
    unclaimed = [name for name in columns.names if name not in claimed and not name.startswith((INHERITED, ADDED))]
    if usage := _USAGE_OBJECT.match(root):  # whatever stands among the counters may be one
        unknown += [name for name in unclaimed if name.startswith(usage[0]) and could_be_tokens(name)]
    modalities: dict[str, list[str]] = {}
    for name in unclaimed if input_ else ():
        if name.startswith(root) and (match := _MODALITY.fullmatch(parse_name(name[len(root) :]).snake)):
            modalities.setdefault(INPUT if match["side"] in ("input", "prompt") else OUTPUT, []).append(name)
    # "Thoughts" is Gemini's word, and Gemini counts them beside the output.
    is_said_extra = any(column in said or "thought" in column.lower() for column in counts.get(REASONING, []))
    return ColumnLayout(
        format=chosen,
        cached=_cached(chosen, input_field, input_ in said, READ in said.values()),
        root=root,
        input=input_,
        counts=counts,
        elsewhere=elsewhere,
        copies=copies,
        unknown=unknown,
        unclaimed=[name for name in unclaimed if name not in unknown],
        added=frozenset(said),
        modalities=modalities,
        steps=steps,
        running_output=[name for name in running if re.search("output|completion", name, re.IGNORECASE)],
        surplus_is_output=chosen.surplus_is_output or TOTAL_WITH_REASONING in dict(mapped),
        reasoning_is_extra=chosen.reasoning_is_extra or is_said_extra,
        labels=labels,
        conditions=conditions,
        mapped=[wanted for _, wanted in mapped if _mapped_columns(everything, wanted)],
    )


def _said(columns: _Columns, texts: frozenset[str], origin: str, mapped: tuple[tuple[str, str], ...]) -> dict[str, str]:
    """The field that the user gave each column. To repeat what the input means must not cost the table its format."""
    said = {
        column: TOTAL if field == TOTAL_WITH_REASONING else field
        for field, wanted in mapped
        for column in _mapped_columns(columns, wanted)
    }
    if not said:
        return said
    said = _beside_several_inputs(columns, said) | said
    known = layout_of(tuple(columns.names), texts, origin, ())
    if any(known.used.get(column) != field for column, field in said.items() if field in INPUTS):
        return said
    asked_about = {field for column, field in said.items() if known.used.get(column) != field}
    asked_about |= {field for field, names in known.counts.items() if len(names) > 1}
    return {column: field for column, field in said.items() if field in asked_about}


def _beside_several_inputs(columns: _Columns, said: dict[str, str]) -> dict[str, str]:
    """Where the user adds up the inputs of several objects, their other counters add up too."""
    roots = {column[: column.rfind(".") + 1] for column, field in said.items() if field in INPUTS}
    by_object = {
        (root, field): name
        for root in (roots if len(roots) > 1 else ())
        for name in columns.names
        if _is_under(root, name) and (field := parse_name(name).field) and field not in INPUTS
    }
    return {name: field for (_, field), name in by_object.items()}


def _counters(columns: _Columns, by_name: dict[str, str], chosen: Format, said: dict[str, str]) -> dict[str, str]:
    """Each counter's field. The format overrules a name, and a column that the user names replaces any other."""
    counters = {
        name: field
        for name, field in by_name.items()
        if not (chosen.ignore and re.search(chosen.ignore, parse_name(name).snake))
    }
    for field, wanted in chosen.counts.items():
        counters |= dict.fromkeys(columns.named(wanted), field)
    replaced = {*said.values(), *(INPUTS if {*said.values()} & {*INPUTS} else ())}
    kept = {name: field for name, field in counters.items() if field not in replaced}
    return kept | {column: field for column, field in said.items() if field in COUNTERS}


def _mapped_columns(columns: _Columns, wanted: str) -> list[str]:
    return [wanted] if wanted in columns.names else columns.named([wanted])[:1] if normalized(wanted) else []


def _format(columns: _Columns, counters: dict[str, str], origin: str, said_input: str) -> tuple[Format, str]:
    """With the column of its input count."""
    spellings = {name.rpartition(".")[2] for name in columns.names}
    for each in FORMATS:
        if origin in (CSV, JSON):
            is_possible = each.found_in in (origin, "any")
        else:
            is_possible = each.name == origin
        if not is_possible or (each.when and not columns.named(each.when)):
            continue
        if each.spelled and spellings.isdisjoint(each.spelled):
            continue
        if said_input and origin in (CSV, JSON):
            if each.input == ["*"]:
                return each, said_input
        elif not each.input:
            return each, ""
        else:
            for column in _inputs(columns, counters, each):
                is_accompanied = not each.beside or columns.has_beside(column, each.beside)
                if is_accompanied and not columns.has_beside(column, each.not_beside):
                    return each, column
    return NO_FORMAT, ""


def _inputs(columns: _Columns, counters: dict[str, str], wanted: Format) -> list[str]:
    if wanted.input != ["*"]:
        return [
            column
            for name in wanted.input
            for column, above in columns.with_paths(name)
            # The second test keeps `usage.details.input` from passing for `usageDetails.input`.
            if counters.get(column) in (*INPUTS, "") and column.count(".") - len(above) <= name.count(".")
        ]
    inputs = [column for column, field in counters.items() if field in INPUTS]
    return sorted(inputs, key=lambda column: (column.count("."), (PROMPT, INPUT, UNCACHED).index(counters[column])))


def _is_under(root: str, column: str) -> bool:
    if not column.startswith(root):
        return False
    first, dot, _ = column[len(root) :].partition(".")
    return not dot or bool(_NESTED_COUNTERS.search(_normalized(first)))


def _cached(chosen: Format, input_field: str, is_input_said: bool, is_read_said: bool) -> Cached:
    if input_field == UNCACHED:
        return Cached.APART
    if input_field == PROMPT and (is_input_said or chosen.input == ["*"]):
        return Cached.INSIDE if is_input_said else Cached.USUALLY_INSIDE
    if is_read_said and chosen.cached in (Cached.USUALLY_APART, Cached.USUALLY_INSIDE) and "span" not in chosen.labels:
        return Cached.UNKNOWN  # a format that needed help is only like the known one
    return chosen.cached


def _labels(columns: _Columns, chosen: Format, root: str, counters: set[str]) -> dict[str, list[str]]:
    labels = {}
    for label, wanted in (COMMON.labels | chosen.labels).items():
        ranked = [
            (distance if label in _NEAREST_FIRST and label not in chosen.labels else 0, order, distance, column)
            for order, each in enumerate(wanted)
            for column, distance in _around(columns, each, root, label in _OWN_ONLY, label in chosen.labels)
            if column not in counters or not parse_name(column).field
            if not (label == "service_tier" and _is_users_tag(column, root))
        ]
        ranked.sort(key=lambda entry: (entry[2] == _FAR, entry[-1].startswith(INHERITED), entry))
        if ranked:
            labels[label] = list(dict.fromkeys(column for *_, column in ranked))
    if "cost" not in labels | chosen.labels and (charges := [*filter(is_in_dollars, columns.names)]):
        labels["cost"] = charges
    return labels


def _is_users_tag(column: str, root: str) -> bool:
    """A `service_tier` among a user's own tags may be a customer's plan, so it is left to be asked about."""
    holder = column.rpartition(".")[0]
    return holder.rpartition(".")[2] in ("metadata", "tags", "labels", "properties") and not root.startswith(holder)


def _around(columns: _Columns, wanted: str, root: str, is_own: bool, is_declared: bool) -> list[tuple[str, int]]:
    """The columns of that name in the objects around the counters or in their holders, each with its distance."""
    around, columns_near = parse_name(root).segments[:-1], []
    for column, path in columns.with_paths(wanted):
        if path == around[: len(path)]:
            columns_near.append((column, len(around) - len(path)))
        elif is_own and (column.startswith(INHERITED) or not is_declared or path[-1].startswith("parent")):
            continue
        elif (is_declared and "." in wanted) or _HOLDERS.issuperset({*path} - {*around}):
            columns_near.append((column, len(around) + len(path)))
        elif _ANYWHERE.search(wanted):
            columns_near.append((column, _FAR))
    return columns_near


def _conditions(columns: _Columns, chosen: Format, root: str) -> dict[str, Condition]:
    conditions = {
        "only": chosen.only_if,
        "skip": chosen.skip_if,
        "gateway_hit": chosen.gateway_hit_if,
        "batch": COMMON.batch_if | chosen.batch_if,
        "sum": COMMON.sum_if,
        "total": COMMON.total_if,
    }
    return {
        purpose: {
            column: values
            for wanted, values in condition.items()
            for column, _ in _around(columns, wanted, root, is_own=True, is_declared=False)
        }
        for purpose, condition in conditions.items()
    }

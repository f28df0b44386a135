"""One file's tables as rows of a log, but for what only the whole file can tell."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model import InputError
from ..model.audit.log import MOST_CALLS, Floats, Mask, Role, constant
from ..model.audit.reading import Reading, Taken
from . import extras, labelling, questions
from .batch import SOURCE, SPAN, Batch, joined, mixed, same_label
from .counting import Counts, counted
from .formats import Cached
from .layout import CSV, INHERITED, Layout, layout_of
from .names import CACHE, OUTPUT, understood
from .options import ReadOptions
from .table import ADDED, ORDER, STEP, Table

_MOST_IGNORED = 60


class Rule(NamedTuple):
    """What a format says about cached tokens."""

    format: str
    cached: Cached
    apart_for: str
    column: str


class Draft(NamedTuple):
    """Its `fresh` is still the input as logged, and its dates may yet turn out to be day first."""

    batch: Batch
    rule: Rule
    signs: NDArray[np.int8]
    if_day_first: dict[str, Floats]
    group: int  # drafts of one group were read side by side, and go back into the order of their ORDER


@dataclass
class Drafts:
    """All that has been read of a file, or of one piece of it."""

    name: str
    options: ReadOptions
    is_piece: bool = False  # of a file with one record to a line
    drafts: list[Draft] = field(default_factory=list)
    reading: Reading = field(default_factory=Reading)
    columns: dict[str, None] = field(default_factory=dict)
    lines: int = 0
    size: int = 0  # in bytes
    rows: int = 0
    is_cut: bool = False
    ambiguous_date: tuple[int, str] | None = None
    is_day_first: bool | None = None

    def __post_init__(self) -> None:
        self.attributes = labelling.Attributes(self.options.group_by)

    @classmethod
    def of_pieces(cls, pieces: list["Drafts"]) -> "Drafts":
        """Each piece has numbered its own lines from 1."""
        whole = cls(pieces[0].name, pieces[0].options)
        for number, piece in enumerate(pieces):
            for draft in piece.drafts:
                draft.batch.arrays["place"] = draft.batch.array("place") + whole.lines
                whole.drafts.append(draft._replace(group=draft.group * len(pieces) + number))
            piece.reading.examples = [
                _with_lines_added(text, piece.name, whole.lines) for text in piece.reading.examples
            ]
            whole.reading.add(piece.reading)
            whole.columns |= piece.columns
            whole.attributes.unfit |= piece.attributes.unfit
            whole.ambiguous_date = whole.ambiguous_date or piece.ambiguous_date
            whole.is_day_first = piece.is_day_first if whole.is_day_first is None else whole.is_day_first
            whole.rows += piece.rows
            whole.lines, whole.size = whole.lines + piece.lines, whole.size + piece.size
        return whole

    def where(self, place: int, name: str = "") -> str:
        return f"{name or self.name}, {'line' if place > 0 else 'record'} {abs(place):,}"

    def add(self, table: Table, group: int) -> None:
        layout = layout_of(tuple(table.columns), table.without_counts(), table.origin, self.options.columns)
        if len(self.columns) < _MOST_IGNORED * 5 and (layout.input or layout.unknown):
            self.columns |= dict.fromkeys(_shown(table))
        self.reading.mapped |= dict.fromkeys(layout.mapped)
        is_wanted = ~table.holds(layout.conditions["skip"])
        if layout.conditions["only"]:
            is_wanted &= table.holds(layout.conditions["only"])
        arrays: dict[str, NDArray[Any]] = {"place": table.places, **labelling.links(table, layout)}
        if ORDER in table.columns:
            arrays[ORDER] = table.counts(ORDER)
        signs, if_day_first = constant(0, table.size, np.int8), {}
        if layout.input and is_wanted.any():
            counts = counted(table, layout)
            signs, if_day_first = counts.signs, self._add_times(table, layout, arrays)
            is_usage = self._add_counts(table, layout, counts, is_wanted, arrays)
        else:
            is_usage = np.zeros(table.size, np.bool_)
            self._note_strays(table, layout, is_wanted)
        bad = [row for row in sorted(table.problems) if is_wanted[row]]
        sources = table.sources or same_label(self.name, table.size)
        for row in bad:
            self.reading.cannot_read(self.where(int(table.places[row]), sources.at(row)), table.problems[row])
        is_usage[bad] = False
        self.reading.without_usage += table.size - int(is_usage.sum()) - len(bad)
        is_kept = is_usage | (arrays["span"] != 0) if "span" in arrays else is_usage
        if not is_kept.any():
            return
        if not is_usage.all():
            arrays["role"], signs = np.where(is_usage, arrays.get("role", 0.0), SPAN), np.where(is_usage, signs, 0)
        if is_usage.any():
            self._note_format(table, layout, int(is_usage.sum()))
        labels = self.attributes.of(table, layout) | labelling.own_labels(table, layout)
        batch = joined([Batch(table.size, arrays, labels | {SOURCE: sources}, Reading())])
        if not is_kept.all():
            batch, signs = batch.take(is_kept), signs[is_kept]
            if_day_first = {name: times[is_kept] for name, times in if_day_first.items()}
        rule = Rule(layout.format.name, layout.cached, layout.format.apart_for, layout.input)
        self.drafts.append(Draft(batch, rule, signs, if_day_first, group))
        self.rows += batch.size
        if self.rows > MOST_CALLS:
            raise too_many(self.name)

    def _add_times(self, table: Table, layout: Layout, arrays: dict[str, NDArray[Any]]) -> dict[str, Floats]:
        if_day_first: dict[str, Floats] = {}
        for label in ("time", "answered"):
            if label in layout.labels:
                found = labelling.times(table, layout, label, self.options.day_first)
                arrays[label] = found.month_first
                if found.ambiguous:
                    row, text = found.ambiguous
                    if_day_first[label] = found.day_first
                    self.ambiguous_date = self.ambiguous_date or (int(table.places[row]), text)
                elif self.is_day_first is None:
                    self.is_day_first = found.is_day_first
        return if_day_first

    def _add_counts(
        self, table: Table, layout: Layout, counts: Counts, is_wanted: Mask, arrays: dict[str, NDArray[Any]]
    ) -> Mask:
        """Gives the rows that hold usage."""
        is_sound = is_wanted.copy()
        is_sound[list(table.problems)] = False
        if unknown := [column for column, rows in counts.unexplained.items() if (rows & is_sound).any()]:
            self.reading.questions = self.reading.questions or [
                questions.about_counters(self.name, unknown, _shown(table), layout.used)
            ]
        prompt = counts.input + counts.read + counts.write
        # A span of zeros is no call, and must not pass for the innermost.
        is_usage: Mask = is_wanted & (prompt + counts.output > 0 if "span" in layout.labels else counts.is_given)
        tokens = {"fresh": counts.input, "read": counts.read, "write": counts.write, "write_long": counts.write_long}
        tokens["output"] = counts.output
        arrays |= tokens | extras.sums(table, layout) | extras.charges(table, layout)
        if (is_hit := table.holds(layout.conditions["gateway_hit"])).any():
            arrays |= {name: np.where(is_hit, 0, column) for name, column in tokens.items()}
            arrays["role"] = np.where(is_hit, Role.GATEWAY_HIT, arrays.get("role", 0.0))
            counts.signs[is_hit] = 0
        if (ids := labelling.ids_of(table, layout.labels.get("id", []) + layout.labels.get("span", []))) is not None:
            time = arrays.get("time", np.zeros(table.size))
            identity = labelling.identities(table, layout, ids, prompt, counts.output, time)
            if STEP in table.columns:
                identity = np.where(identity == 0, identity, mixed(identity, table.counts(STEP)))
            arrays |= {"id": ids, "identity": np.where(is_hit, np.uint64(0), identity)}
        return is_usage

    def _note_strays(self, table: Table, layout: Layout, is_wanted: Mask) -> None:
        """Counters without an input count may be usage in a form that is not known."""
        counts = {column: table.counts(column, is_strict=False) > 1 for column in layout.unknown}
        weights = [rows * (2 if understood(column).field in (*CACHE, OUTPUT) else 1) for column, rows in counts.items()]
        if counts and (is_stray := is_wanted & (np.sum(weights, axis=0) >= 2)).any():
            names = [column for column, rows in counts.items() if rows.any()]
            table.refuse(is_stray, f"it has {', '.join(names[:3])}, but no input count that is understood")
            self.reading.offers = self.reading.offers or [questions.about_input(self.name, _shown(table), names)]

    def _note_format(self, table: Table, layout: Layout, records: int) -> None:
        used = {column: field for column, field in layout.used.items() if not column.startswith(ADDED)}
        ignored = [column for column in _shown(table) if column not in used][:_MOST_IGNORED]
        self.reading.formats[layout.format.name] += records
        self.reading.taken.setdefault(layout.format.name, Taken()).add(Taken(used, ignored))
        if table.origin == CSV and OUTPUT not in used.values():
            self.reading.lacks(f"Output, since {self.name} has no output_tokens column.")
        if (
            table.origin == CSV
            and {*CACHE}.isdisjoint(used.values())
            and any("cach" in each.lower() for each in ignored)
        ):
            self.reading.lacks(f"Caching, since no column of {self.name} counts cached tokens.")


def too_many(name: str) -> InputError:
    return InputError(name, f"holds more than {MOST_CALLS:,} rows. Audit a shorter period.")


def _with_lines_added(example: str, name: str, lines: int) -> str:
    pattern = rf"(?<=^{re.escape(name)}, line )[\d,]+"
    return re.sub(pattern, lambda match: f"{int(match[0].replace(',', '')) + lines:,}", example)


def _shown(table: Table) -> list[str]:
    return [column for column in table.columns if not column.startswith((ADDED, INHERITED))]

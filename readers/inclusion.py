"""Whether an input count includes the cached tokens. It is weighed for each file, library and family of models,
since a table of one's own often holds every provider's numbers as they came."""

import re
from collections import Counter, defaultdict
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..model.audit.billing import AGREES, with_bills
from ..model.audit.log import COLUMNS, renamed, where
from ..model.audit.prices import NO_TARIFF, Terms
from ..model.audit.reading import Inclusion
from ..model.audit.sequence import group_numbers
from ..model.catalog.lookup import Catalog
from ..model.scenario.inputs import quoted
from . import questions
from .counting import Clue
from .formats import Cached
from .rows import InputRule, column_of
from .source_file import SourceFile

_FAMILY = re.compile(r"claude|gpt|gemini|deepseek|grok|qwen|kimi|glm|mistral|nova|llama|minimax")
_MANY_CONTRADICTIONS = 3
_TOTAL, _CHARGE = "its total adds up only that way", "its own charge comes out only that way"
_TOO_SMALL = (Clue.TOO_SMALL, Clue.TOO_SMALL_FOR_ITS_TOTAL)

Meanings = dict[Clue, Inclusion]


class _Convention(NamedTuple):
    """Rows that count in one way."""

    file: str
    rule: InputRule
    library: str
    family: str


def with_fresh_input(
    rows: pd.DataFrame, files: dict[str, SourceFile], catalog: Catalog, undated: date
) -> tuple[pd.DataFrame, list[tuple[str, Inclusion]]]:
    """Takes the cached tokens out of `fresh` where it includes them. Also gives what was decided, by format."""
    families = [match[0] if (match := _FAMILY.search(name)) else name for name in rows.model.cat.categories.str.lower()]
    keys = rows[["file", "rule"]].assign(library=column_of(rows, "library"), family=renamed(rows.model, families))
    convention = group_numbers(*(keys[name] for name in keys))
    # A library may leave out a counter that is 0, so a counter is known if any of its rows has it.
    rows = rows.assign(**rows[["counts_reads", "counts_writes"]].groupby(convention).transform("any"))
    clue = _clues_with_charges(rows, catalog, undated)

    conventions = {
        number: _Convention(*key)
        for number, *key in keys.set_axis(convention)[~convention.duplicated().to_numpy()].itertuples()
    }
    clues: defaultdict[int, Counter[Clue]] = defaultdict(Counter)
    for number, each, count in pd.concat([convention, clue], axis="columns").value_counts().reset_index().to_numpy():
        if each != Clue.NOTHING_CACHED:
            clues[number][Clue(each)] = count
    below_reads = {*convention[rows.fresh < rows.read].unique()}
    meanings = {number: _meanings(conventions[number], clues[number], number not in below_reads) for number in clues}
    _apply_answers(conventions, clues, meanings, files)

    includes = np.zeros((2, len(conventions), len(Clue)), np.bool_)
    decided: dict[tuple[str, Inclusion], None] = {}
    for number, by_clue in meanings.items():
        for each in clues[number].keys() & by_clue.keys():
            includes[:, number, each] = by_clue[each][:2]
            decided[conventions[number].rule.format.name, by_clue[each]] = None
    if includes.any():
        reads, writes = includes[:, convention, clue]
        rows = rows.assign(fresh=rows.fresh - rows.read * reads - rows.write * writes)
    for file, place, rule in rows.loc[rows.fresh < 0, ["file", "place", "rule"]].itertuples(index=False):
        files[file].cannot_read(where(file, place), f"its cached tokens add up to more than {quoted(rule.column)}")
    return rows[rows.fresh >= 0], list(decided)


def _clues_with_charges(rows: pd.DataFrame, catalog: Catalog, undated: date) -> pd.Series:
    """Where a row's counts show nothing, its own charge may fit only one way of reading them."""
    if "charge" not in rows:
        return rows.clue
    is_open = rows.rule.isin(
        [rule for rule in rows.rule.cat.categories if rule.cached not in (Cached.INSIDE, Cached.APART)]
    )
    unsure = rows[is_open & (rows.clue == Clue.NONE) & (rows.charge > 0)]
    if unsure.empty:
        return rows.clue
    apart = pd.DataFrame({name: column_of(unsure, name) for name in COLUMNS})
    inside = apart.assign(fresh=apart.fresh - apart.read - apart.write)
    fits_inside, fits_apart = (
        (bill.tariff != NO_TARIFF) & np.isclose(bill.billed, bill.charge, rtol=AGREES)
        for bill, _ in (with_bills(each, catalog, Terms(undated)) for each in (inside, apart))
    )
    clue = rows.clue.copy()
    clue[unsure.index[fits_inside & ~fits_apart]] = Clue.CHARGED_INSIDE
    clue[unsure.index[fits_apart & ~fits_inside]] = Clue.CHARGED_APART
    return clue


def _apply_answers(
    conventions: dict[int, _Convention],
    clues: dict[int, Counter[Clue]],
    meanings: dict[int, Meanings],
    files: dict[str, SourceFile],
) -> None:
    """The user's answer fills in `meanings`. A file that needs one and has none asks."""
    by_file = defaultdict(list)
    for number in clues:
        by_file[conventions[number].file].append(number)
    for name, numbers in by_file.items():
        unsettled = [number for number in numbers if clues[number].keys() - meanings[number].keys()]
        if (said := files[name].options.input_includes_cached) is not None:
            for number in numbers:
                # The answer to a question about some models does not overturn what the numbers prove of the others.
                is_proven = bool(unsettled) and number not in unsettled and clues[number].keys() != {Clue.NONE}
                if not is_proven and conventions[number].rule.cached is not Cached.APART:
                    meanings[number] = dict.fromkeys(Clue, _all_or_none(said, "you said so"))
        elif unsettled:
            _, rule, _, family = conventions[unsettled[0]]
            files[name].ask(
                questions.about_inclusion(name, rule.column, family if len(unsettled) < len(numbers) else "")
            )


def _all_or_none(includes: bool, why: str) -> Inclusion:
    return Inclusion(includes, includes, why)


def _meanings(convention: _Convention, clues: Counter[Clue], reads_fit: bool) -> Meanings:
    """What each clue means here. Those that cannot be told are left out."""
    _, rule, library, family = convention
    usual = f"that is how {rule.format.name} counts them"
    if rule.format.name in ("CSV", "JSON"):
        usual = f"that is what {quoted(rule.column)} means"
    if rule.cached is Cached.APART or (rule.format.apart_for and re.search(rule.format.apart_for, family)):
        return dict.fromkeys(Clue, _all_or_none(False, usual))
    too_small = sum(clues[clue] for clue in _TOO_SMALL)
    if rule.format.writes_may_be_apart and too_small and reads_fit:
        return dict.fromkeys(
            Clue, Inclusion(True, False, "a row's input is smaller than its writes, but never than its reads")
        )
    if rule.cached is Cached.INSIDE:  # a few rows that contradict it are faulty; many put it in doubt
        if too_small >= max(_MANY_CONTRADICTIONS, clues.total() / 5) or too_small == clues.total() > 1:
            return {}
        return dict.fromkeys(Clue, _all_or_none(True, usual)) | {Clue.ADDS_UP_APART: _all_or_none(False, _TOTAL)}

    meanings = dict.fromkeys(_TOO_SMALL, _all_or_none(False, "a row's input is smaller than its cached tokens"))
    is_total_idle = clues[Clue.TOO_SMALL_FOR_ITS_TOTAL] > 0
    meanings[Clue.ADDS_UP_INSIDE] = meanings[Clue.TOO_SMALL] if is_total_idle else _all_or_none(True, _TOTAL)
    meanings[Clue.ADDS_UP_APART] = _all_or_none(False, _TOTAL)
    meanings[Clue.CHARGED_INSIDE], meanings[Clue.CHARGED_APART] = (
        _all_or_none(True, _CHARGE),
        _all_or_none(False, _CHARGE),
    )
    shown = {meanings[clue].reads: meanings[clue] for clue in clues if clue in meanings}
    if rule.format.apart_for and not family:  # it depends on a model that is not named, and its total shows nothing
        return dict.fromkeys(Clue, shown[False]) if False in shown else {}

    expected = {Cached.USUALLY_INSIDE: True, Cached.USUALLY_APART: False}.get(rule.cached)
    if rule.format.apart_in and re.search(rule.format.apart_in, library):
        expected, usual = False, f"that is how {library.split()[0]} counts them"
    if family and not re.search(rule.format.usual_for, family):
        expected = None
    if expected is not None and shown.keys() <= {expected}:
        return dict.fromkeys(Clue, _all_or_none(expected, usual))
    if len(shown) == 1:
        meanings[Clue.NONE] = next(iter(shown.values()))
    return meanings

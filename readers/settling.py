"""What only a whole file can tell: whether its input includes cached tokens, and whether its dates are day first."""

import re
from collections import Counter, defaultdict
from hashlib import blake2b
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..model.audit.log import Labels, picked
from ..model.audit.reading import Inclusion, Taken
from ..model.scenario.inputs import quoted
from . import questions
from .batch import MODEL, SOURCE, Batch, joined, mixed
from .counting import Sign
from .drafts import Draft, Drafts, Rule
from .formats import Cached
from .table import ORDER

_FAMILY = re.compile(r"claude|gpt|gemini|deepseek|grok|qwen|kimi|glm|mistral|nova|llama|minimax")
_MANY_CONTRADICTIONS = 3
_SAID = "you said so"
_TOTAL = "its total adds up only that way"
_TOO_SMALL = "a row's input is smaller than its cached tokens"


class _Group(NamedTuple):
    """A table of one's own often holds each provider's numbers as they came, so each family is settled by itself."""

    rule: Rule
    family: str


Verdict = dict[Sign, Inclusion]


def settled(file: Drafts) -> list[Batch]:
    """The file's rows, and last what there is to say of it."""
    reading = file.reading
    day_first = file.is_day_first
    if file.ambiguous_date and day_first is None:
        place, text = file.ambiguous_date
        reading.questions.append(questions.about_date(file.name, file.where(place), text, file.columns))
    for _, column in file.options.columns if file.columns else ():
        reading.mapped.setdefault(column, questions.about_missing(file.name, column, list(file.columns)))
    verdicts = _verdicts(file)
    if reading.questions or not file.drafts:
        return [Batch.empty(reading)]
    batches = []
    for _, drafts in groupby(file.drafts, lambda draft: draft.group):
        parts = [_settled(draft, file, verdicts, bool(day_first)) for draft in drafts]
        batch = joined(parts) if len(parts) > 1 else parts[0]
        order = batch.arrays.pop(ORDER, None)
        batches.append(batch.take(np.argsort(order, kind="stable")) if len(parts) > 1 and order is not None else batch)
    _name_the_nameless(batches, file.size)
    return [*batches, Batch.empty(reading)]


def _families(draft: Draft) -> Labels:
    models = draft.batch.label(MODEL)
    names = [match[0] if (match := _FAMILY.search(name.lower())) else name.lower() for name in models.names]
    return Labels(models.codes, names)


def _verdicts(file: Drafts) -> dict[_Group, Verdict]:
    seen: defaultdict[_Group, Counter[Sign]] = defaultdict(Counter)
    for draft in file.drafts:
        codes, families = _families(draft)
        tally = np.bincount(codes.astype(np.intp) * len(Sign) + draft.signs)
        for key in np.flatnonzero(tally).tolist():
            if sign := Sign(key % len(Sign)):
                seen[_Group(draft.rule, families[key // len(Sign)])][sign] += int(tally[key])
    verdicts = {group: _verdict(group, signs) for group, signs in seen.items()}
    open_ = [group for group, signs in seen.items() if signs.keys() - verdicts[group].keys()]
    if (said := file.options.input_includes_cached) is not None:
        for group, signs in seen.items():
            # The answer to a question about some models does not overturn what the numbers prove of the others.
            is_proven = bool(open_) and group not in open_ and signs.keys() != {Sign.NONE}
            if not is_proven and group.rule.cached is not Cached.APART:
                verdicts[group] = dict.fromkeys(Sign, Inclusion(said, _SAID))
    elif open_:
        rule, family = open_[0]
        models = family if len(open_) < len(seen) else ""
        file.reading.questions.append(questions.about_inclusion(file.name, rule.column, models, file.columns))
    for group, signs in seen.items():
        found = [verdicts[group][sign] for sign in sorted(signs) if sign in verdicts[group]]
        file.reading.taken.setdefault(group.rule.format, Taken()).add(Taken(inclusions=found))
    return verdicts


def _verdict(group: _Group, signs: Counter[Sign]) -> Verdict:
    """For each sign, what it means here. Those that cannot be told are left out."""
    rule, family = group
    usual = f"that is how {rule.format} counts them"
    if rule.format in ("CSV", "JSON"):
        usual = f"that is what {quoted(rule.column)} means"
    if rule.cached is Cached.APART or (rule.apart_for and re.search(rule.apart_for, family)):
        return dict.fromkeys(Sign, Inclusion(False, usual))
    too_small = signs[Sign.TOO_SMALL] + signs[Sign.TOO_SMALL_FOR_ITS_TOTAL]
    if rule.cached is Cached.INSIDE:  # a few rows that contradict it are faulty; many put it in doubt
        if too_small >= max(_MANY_CONTRADICTIONS, signs.total() / 5):
            return {}
        return dict.fromkeys(Sign, Inclusion(True, usual)) | {Sign.ADDS_UP_APART: Inclusion(False, _TOTAL)}

    verdict = dict.fromkeys((Sign.TOO_SMALL, Sign.TOO_SMALL_FOR_ITS_TOTAL), Inclusion(False, _TOO_SMALL))
    verdict[Sign.ADDS_UP_APART] = Inclusion(False, _TOTAL)
    is_total_idle = signs[Sign.TOO_SMALL_FOR_ITS_TOTAL] > 0
    verdict[Sign.ADDS_UP_INSIDE] = verdict[Sign.TOO_SMALL] if is_total_idle else Inclusion(True, _TOTAL)
    shown = {verdict[sign].included: verdict[sign] for sign in signs if sign in verdict}
    expected = {Cached.USUALLY_INSIDE: True, Cached.USUALLY_APART: False}.get(rule.cached)
    if rule.apart_for and not family:  # it depends on a model that is not named, and its total shows nothing
        return dict.fromkeys(Sign, shown[False]) if False in shown else {}
    if expected is not None and shown.keys() <= {expected}:
        return dict.fromkeys(Sign, Inclusion(expected, usual))
    if len(shown) == 1:
        verdict[Sign.NONE] = next(iter(shown.values()))
    return verdict


def _settled(draft: Draft, file: Drafts, verdicts: dict[_Group, Verdict], day_first: bool) -> Batch:
    batch = draft.batch
    for name in file.attributes.unfit & batch.labels.keys():
        del batch.labels[name]
    if day_first:
        batch.arrays.update(draft.if_day_first)
    codes, families = _families(draft)
    inside = np.zeros((len(families), len(Sign)), np.bool_)
    for code, family in enumerate(families):
        for sign, inclusion in verdicts.get(_Group(draft.rule, family), {}).items():
            inside[code, sign] = inclusion.included
    if not inside.any():
        return batch
    fresh = batch.array("fresh") - (batch.array("read") + batch.array("write")) * inside[codes, draft.signs]
    batch.arrays["fresh"] = fresh
    _refuse(file, picked(batch.array("place"), fresh < 0), draft.rule)
    return batch.take(fresh >= 0) if (fresh < 0).any() else batch


def _refuse(file: Drafts, places: NDArray[np.int32], rule: Rule) -> None:
    file.reading.formats[rule.format] -= len(places)
    for place in places.tolist():
        file.reading.cannot_read(file.where(place), f"its cached tokens add up to more than {quoted(rule.column)}")


def _name_the_nameless(batches: list[Batch], size: int) -> None:
    """A row without an id is known by its file's contents and its place there, so a copy of the file counts once."""
    if all(batch.array("identity").all() for batch in batches):
        return
    digest = blake2b(digest_size=8)
    for batch in batches:
        for name in ("fresh", "read", "write", "write_long", "output", "time"):
            digest.update(np.ascontiguousarray(batch.array(name)).data)
        for name in sorted(batch.labels.keys() - {SOURCE}):
            digest.update("\n".join(batch.labels[name].names).encode(errors="replace"))
        if np.isnan(batch.array("time")).all():  # equal counts alone are too little to go by
            digest.update(str(size).encode())
    start = int.from_bytes(digest.digest()) >> 1
    for batch in batches:
        own, numbers = batch.array("identity"), np.arange(batch.size, dtype=np.uint64) + np.uint64(start)
        batch.arrays["identity"] = np.where(own == 0, mixed(numbers, np.zeros(batch.size)), own)
        start += batch.size

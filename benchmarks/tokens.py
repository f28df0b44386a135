"""Fits each tokenizer family's rates to the counts that providers reported, and reports the error on held-out text.

The recordings repeat a few prompts many times. So requests are grouped by their longest text, each group weighs the
same, and a group is only ever scored by rates that were fitted without it.
"""

import json
import re
from collections import Counter, defaultdict
from statistics import median
from typing import NamedTuple

import numpy as np

from benchmarks.recorded_pairs import recorded_pairs, stand_in
from cachecost.model import load_catalog
from cachecost.model.diff.comparison import model_of
from cachecost.model.diff.rendering import render
from cachecost.model.diff.tokens import GENERIC, amounts, family_rates, rates

NOISE = 0.04  # of one group's count
# How far a rate is expected to lie from the one it starts at. Few groups move it little.
SPREAD = {
    "prose": 0.05,
    "numbers": 0.3,
    "symbols": 0.15,
    "message": 2,
    "tool": 15,
    "tool_call": 15,
    "tool_instructions": 300,
}
ALL_TEXT_SPREAD = 0.15
REFERENCE = "o200k"  # the pieces were fitted on this tokenizer itself, so only its framing is fitted here
ONE_DIGIT_A_TOKEN = {
    "gemini",
    "mistral",
}  # by their published vocabularies; the recordings hold too few numbers to show it
# Anthropic's pricing page gives 1.3 for the same text. Independent measurements found no change in Russian and CJK.
DERIVED = {"claude-4.7": ("claude", {"prose": 1.3, "numbers": 1.3, "symbols": 1.3})}


class Sample(NamedTuple):
    family: str
    group: str
    amounts: Counter
    reported: int
    body_tokens: float  # the rule that this replaces: bytes over 4


def samples(folder=None):
    """Distinct requests whose whole prompt is in the body, and the reasons for leaving out the others."""
    catalog, found, left_out, seen = load_catalog(), [], Counter(), set()
    for record, requests in recorded_pairs(folder):
        for side, request in zip(("first", "second"), requests, strict=True):
            body, reported = json.dumps(record[side]["request"]), record[side]["reported"]["prompt_total"]
            if body in seen:
                continue
            seen.add(body)
            model = model_of(request, catalog) or stand_in(record, catalog)
            if record["provider"] == "mistral":  # its -latest alias has no certain price, but the tokenizer is the same
                model = catalog["mistral-large-4"]
            rendered = render(request, model)
            if not model or (record["api"] == "bedrock_converse" and not request.model.value):
                left_out["of no known tokenizer"] += 1
            elif (
                rendered.has_unseen_tokens or reported > len(body) or any(p.sealed_bytes > 100 for p in rendered.parts)
            ):
                left_out["with tokens that are not in the body"] += 1
            else:
                total = Counter()
                for held in amounts(rendered.parts):
                    total.update(held)
                longest = max((part.shown for part in rendered.parts), key=len)
                plain = sum(len(part.text.encode()) for part in request.parts) / 4
                found.append(Sample(model.tokenizer, _group(longest), total, reported, plain))
    return found, left_out


def _group(text):
    """Copies of a text differ in their first line, or in how often a paragraph is repeated."""
    words = Counter(re.findall(r"[a-z]{5,}", text.lower()))
    return " ".join(sorted(words, key=lambda word: (-words[word], word))[:2])


def fit(found, family):
    start = family_rates(GENERIC)
    if family == REFERENCE:
        start |= dict.fromkeys(rates().pieces, 1)
    if family in ONE_DIGIT_A_TOKEN:
        start["numbers"] = 1.7
    if family in DERIVED:
        parent, factors = DERIVED[family]
        start = {unit: rate * factors.get(unit, 1) for unit, rate in fit(found, parent).items()}
    own = [sample for sample in found if sample.family == family]
    if not own:
        return start
    # Ridge regression, in steps of one spread: each rate by itself, and all text together.
    kinds = [kind for kind in rates().pieces if family not in DERIVED or kind in DERIVED[family][1]]
    steps = [{unit: spread} for unit, spread in SPREAD.items()] + [
        {kind: start[kind] * ALL_TEXT_SPREAD for kind in kinds}
    ]
    if family == REFERENCE:
        steps = [step for step in steps if step.keys().isdisjoint(kinds)]
    sizes = Counter(sample.group for sample in own)
    weights = np.array([1 / (sample.reported * NOISE * sizes[sample.group] ** 0.5) for sample in own])
    rows = np.array([[estimate(sample, step) for step in steps] for sample in own]) * weights[:, None]
    gaps = np.array([sample.reported - estimate(sample, start) for sample in own]) * weights
    moves = np.linalg.solve(rows.T @ rows + np.eye(len(steps)), rows.T @ gaps)
    return {
        unit: max(0, rate + sum(move * step.get(unit, 0) for move, step in zip(moves, steps, strict=True)))
        for unit, rate in start.items()
    }


def estimate(sample, unit_rates):
    return sum(rate * sample.amounts[unit] for unit, rate in unit_rates.items())


def held_out_errors(found):
    """For each family and group, the errors of its requests: ours, and that of bytes over 4."""
    errors = defaultdict(list)
    for family, group in sorted({(sample.family, sample.group) for sample in found}):
        fitted = fit([sample for sample in found if sample.group != group], family)
        for sample in found:
            if (sample.family, sample.group) == (family, group):
                counts = estimate(sample, fitted), sample.body_tokens
                errors[family, group].append([abs(count / sample.reported - 1) for count in counts])
    return errors


def main():
    found, left_out = samples()
    families = sorted({sample.family for sample in found})
    for family in families:
        fitted = fit(found, family)
        shown = [f"{kind}: {fitted[kind]:.2f}" for kind in rates().pieces]
        shown += [f"{unit}: {fitted[unit]:.0f}" for unit in SPREAD if unit not in rates().pieces]
        print(f"  {family}: {{{', '.join(shown)}}}")

    errors = held_out_errors(found)
    print(
        "\n| Family | Requests | Texts | Median error | Median over texts | Worst text | Bytes ÷ 4 |\n|---|"
        + "---:|" * 6
    )
    for family in [*families, "all"]:
        groups = [rows for (name, _), rows in errors.items() if family in (name, "all")]
        ours, plain = zip(*(row for rows in groups for row in rows), strict=True)
        by_text = [median(row[0] for row in rows) for rows in groups]
        figures = " | ".join(f"{error:.1%}" for error in (median(ours), median(by_text), max(by_text), median(plain)))
        print(f"| {family} | {len(ours)} | {len(groups)} | {figures} |")
    print("\nLeft out:", "; ".join(f"{count} requests {why}" for why, count in left_out.items()))

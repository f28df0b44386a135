"""Does caching pay? The answer in a sentence, with its range."""

import math
from collections.abc import Iterator

from ...model import Block, Estimate, Period, Product, Scenario
from ...model.analysis.ranges.uncertainty import Uncertainty
from ...model.analysis.ranges.unknowns import ESTIMATED_TOKENS, Unknown
from ...model.analysis.review import Review
from ...model.scenario.units import rounded
from ..document import Verdict
from ..figures import Money, amount, counted, difference, money, percent
from .phrases import between, hit_rate_is_telling, is_off, named, per


def verdict(review: Review, period: Period) -> Verdict:
    product, result = review.product, review.result
    bill, is_alone = product.per(period), len(product.results) == 1
    if not product.per("task").uncached and not any(result.plan.prompt.head for result in product.results):
        return Verdict(
            "There is nothing to price yet.", "Enter the stable prefix and the tasks per day.", is_neutral=True
        )
    if not bill.calls:
        task = product.per("task")
        alone = f"One task alone would cost {money(task.cached, brief=True)} cached and {money(task.uncached, brief=True)} uncached."
        return Verdict("With no traffic there is nothing to pay.", alone, is_neutral=True)
    about = "about " if review.unknowns else ""
    paid = f"{about}{per(bill.cached, period)}{_likely(review, period)}"
    if is_off(product):
        return Verdict(f"Caching is off: you pay {paid}.", is_neutral=True)
    if is_alone and not result.caches_anything:
        return _nothing_cached(result, paid)
    subject = "Caching" if is_alone else f"Across {len(product.results)} workloads, caching"
    detail = f"{_reads(product)} {_break_even(result)}" if is_alone else _reads(product)
    if not bill.saving:
        return Verdict(f"{subject} changes nothing: you pay {paid} either way.", detail, is_neutral=True)
    cached, uncached, gap = difference(bill.cached, bill.uncached)
    both = f"{cached}{_likely(review, period, like=cached)} instead of {uncached}"
    if bill.saving < 0:
        return Verdict(f"{subject} loses {about}{gap} a {period}: you pay {both}.", detail, is_loss=True)
    ratio = bill.uncached / bill.cached if bill.cached else math.inf
    gain = f"{amount(ratio)}× cheaper" if 1.5 <= ratio < 1e4 else f"{percent(bill.saving / bill.uncached)} less"
    ending = f", {gain}" if is_alone and not review.unknowns else ""
    return Verdict(f"{subject} saves {about}{gap} a {period}: {both}{ending}.", detail)


def _likely(review: Review, period: Period, like: Money | None = None) -> str:
    if not review.uncertainty:
        return ""
    low, high = review.uncertainty.bill(period)
    return f" ({between(low, high, like)})" if money(low, brief=True) != money(high, brief=True) else ""


def _nothing_cached(result: Estimate, paid: str) -> Verdict:
    plan = result.plan
    if not plan.prompt.head:
        return Verdict(f"With no stable prefix nothing is cached, so you pay {paid}.", is_neutral=True)
    if plan.prompt.head >= plan.minimum and plan.model.takes_markers:
        reason = f"No breakpoint has {plan.minimum:,} tokens above it, the least that {plan.model.name} caches. Put one lower down."
        return Verdict(f"Nothing is cached, so you pay {paid}.", reason, is_loss=True)
    if plan.prompt.head >= plan.minimum:  # but under one step of the cache, or within what it never reads
        return Verdict(
            f"Nothing is cached, so you pay {paid}.",
            f"The prompt is too short for {plan.model.name} to read any of it back.",
            is_loss=True,
        )
    return Verdict(
        f"Nothing is cached: a {plan.prompt.head:,}-token prefix is too short, so you pay {paid} either way.",
        f"{plan.model.name} needs at least {plan.minimum:,} tokens. Below that there is no error, no premium and no saving.",
        is_loss=True,
    )


def _reads(product: Product) -> str:
    is_set = all(result.plan.scenario.hit_rate is not None for result in product.results)
    if is_set and not product.read_share and any(result.plan.scenario.hit_rate for result in product.results):
        return "The hit rate that you set does not apply: no call repeats what an earlier one cached."
    origin = "As you set it" if is_set else "Forecast for this traffic"
    if hit_rate_is_telling(product):
        return f"{origin}: {percent(product.hit_rate)} of calls hit the cache."
    origin = "At the hit rate that you set" if is_set else origin
    return f"{origin}: {percent(product.read_share)} of prompt tokens are read from the cache."


def _break_even(result: Estimate) -> str:
    even, plan = result.break_even, result.plan
    if plan.scenario.batch and not plan.model.modes["batch"].caches:
        return f"But {plan.model.name} gives batch calls no cache discount."
    if even.calls is None or even.hit_rate is None:
        return "No hit rate would make it pay."
    if not even.hit_rate:
        return "Writes cost no extra, so any hit is a gain."
    return f"It pays from {counted(even.calls, 'call')} per write."


def worth_measuring(review: Review) -> str:
    """What the range means, and the one input that would narrow it most."""
    if not (uncertainty := review.uncertainty) or not review.product.has_traffic:
        return ""
    text, (first, swing) = "Eight times in ten the bill lies in that range.", uncertainty.most_worth_measuring
    if money(swing.low, brief=True) == money(swing.high, brief=True):
        text = "What is uncertain here hardly moves the bill."
    elif len(uncertainty.unknowns) == 1:  # its swing is the range itself
        text += f" Most worth measuring: {unknown_label(first, review)}, the only cause of that range."
    else:
        text += f" Most worth measuring: {unknown_label(first, review)}, which alone moves it from {between(*swing)} a month."
    if uncertainty.refused:
        text += f" In {percent(uncertainty.refused)} of cases the model cannot run it; those are left out."
    return " ".join([text, *_under_minimum(uncertainty)])


def _under_minimum(uncertainty: Uncertainty) -> Iterator[str]:
    """A range across the minimum is two bills, one of them uncached."""
    product = uncertainty.middle
    for number, (workload, result) in enumerate(zip(product.workloads, product.results, strict=True)):
        if share := uncertainty.under_minimum(number):
            where = f" of {named(workload.name)}" if len(product.results) > 1 else ""
            yield (
                f"In about {percent(round(share, 2) or share)} of cases the prefix{where} falls under "
                f"the {result.plan.minimum:,} tokens that {result.plan.model.name} needs, and is not cached."
            )


def ranges(review: Review) -> str:
    return "; ".join(f"{unknown_label(unknown, review)} {_ends(unknown)}" for unknown in review.unknowns)


def unknown_label(unknown: Unknown, review: Review) -> str:
    if unknown.name == ESTIMATED_TOKENS:
        return "the estimated token counts"
    label = (Block if unknown.block_name else Scenario).fields()[unknown.name].input.label
    label = label[0].lower() + label[1:]
    if unknown.block_name:
        label += f" of {named(unknown.block_name)}"
    workloads = review.product.workloads
    if len(workloads) > 1 and len(places := {place.workload for place in unknown.places}) == 1:
        label += f" in {named(workloads[places.pop()].name)}"
    return f"{label} (the catalog's guess)" if unknown.is_guess else label


def _ends(unknown: Unknown) -> str:
    ends = unknown.range.low, unknown.range.high
    if unknown.name == ESTIMATED_TOKENS:
        return " to ".join(percent(end - 1, signed=True) for end in ends)
    field = (Block if unknown.block_name else Scenario).fields()[unknown.name]
    return " to ".join(field.show(rounded(end, 6)) for end in ends)

"""A bill before and after a change, beside its limits, for a pull request."""

import math

from ...model import Product
from ...model.analysis.before_after import BeforeAfter
from ...model.diff.limits import Kind, Limit
from ...model.diff.prompt_cost import PricedPrompt
from ..document import Document, Facts, Part, Section, Verdict
from ..figures import in_one_format, money, percent, price
from ..table import Table
from . import assumptions, before_after, prompt_text
from .phrases import per, shortened
from .scope import with_scope


def document(
    answer: Verdict, after: Product, comparison: BeforeAfter | None, prompt: PricedPrompt | None, link: str
) -> Document:
    parts: list[Part] = [answer]
    if comparison and comparison.changes:
        parts += [before_after.changes(comparison, "month"), before_after.bills(comparison, "month")]
    if len(after.results) > 1:
        parts.append(_workloads(after, comparison))
    grounds = prompt_text.parts(prompt) if prompt else []
    if len(after.results) == 1:
        grounds.append(Facts(assumptions.assumptions(after.results[0])))
    return Document(parts, [Section("What the new bill rests on", grounds)], link=link)


def verdict(after: Product, comparison: BeforeAfter | None, limits: list[Limit], *, is_exact: bool) -> Verdict:
    return with_scope(_against_limits(after, comparison, limits), is_exact=is_exact)


def _against_limits(after: Product, comparison: BeforeAfter | None, limits: list[Limit]) -> Verdict:
    change = f"The bill is {per(after.cost('month'), 'month')}."
    if comparison:
        unchanged = f"Nothing that the bill depends on has changed: it stays at {per(after.cost('month'), 'month')}."
        change = before_after.verdict(comparison, "month").headline if comparison.changes else unchanged
    if not limits:
        return Verdict(change, "No limit is set.", is_neutral=True)
    exceeded = [limit for limit in limits if limit.is_exceeded]
    if exceeded:
        return Verdict(f"Cost check failed: {' and '.join(map(_over, exceeded))}.", change, is_loss=True)
    return Verdict("Cost check passed.", f"{change} That is within {' and '.join(map(_limit, limits))}.")


def _over(limit: Limit) -> str:
    if limit.kind is Kind.MONTHLY:
        return f"the bill is {money(limit.found)}, over {_limit(limit)}"
    rise = "from nothing" if math.isinf(limit.found) else f"by {_told_from_its_limit(limit)}"
    return f"the bill rises {rise}, over {_limit(limit)}"


def _told_from_its_limit(limit: Limit) -> str:
    return percent(limit.found) if percent(limit.found) != percent(limit.most) else f"{limit.found:.3%}"


def _limit(limit: Limit) -> str:
    if limit.kind is Kind.MONTHLY:
        return f"the limit of {price(limit.most)} a month"
    return f"the limit of a {percent(limit.most)} rise"


def _workloads(after: Product, comparison: BeforeAfter | None) -> Table:
    sides = {"Before": comparison.before, "After": after} if comparison else {"Bill": after}
    bills = [
        {
            workload.name: money(result.cost("month"))
            for workload, result in zip(side.workloads, side.results, strict=True)
        }
        for side in sides.values()
    ]
    names = dict.fromkeys(name for side in reversed(bills) for name in side)
    rows = [[shortened(name) or "(no name)", *(side.get(name, "") for side in bills)] for name in names]
    return Table("Workloads, in $ a month", ["Workload", *sides], in_one_format(rows))

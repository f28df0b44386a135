"""Before and after, in words and tables."""

import math

from ...model import Estimate, Scenario
from ...model.analysis.before_after import BeforeAfter
from ...model.estimate import Period
from ..document import Verdict
from ..figures import money, percent
from ..table import Table
from .summary import per, ttl_label


def verdict(found: BeforeAfter, period: Period) -> Verdict:
    if not found.changes:
        return Verdict("This scenario is the baseline.", "Change anything to see both side by side.")
    before, after = (each.per(period).cached for each in found[:2])
    if math.isclose(before, after):
        return Verdict(f"The change makes no difference: {per(after, period)} before and after.")
    share = f" ({percent(after / before - 1, signed=True)})" if before else ""
    effect = "saves" if after < before else "adds"
    headline = f"The change {effect} {per(abs(after - before), period)}: from {money(before, brief=True)} to {money(after, brief=True)}{share}."
    order = "Each input's effect is measured after those listed above it, so the effects add up." * (
        len(found.changes) > 1
    )
    return Verdict(headline, order, is_loss=after > before)


def bills(found: BeforeAfter, period: Period) -> Table:
    before, after = (each.per(period) for each in found[:2])
    rows: list[list[str]] = [
        [label, money(getattr(before, name)), money(getattr(after, name))]
        for label, name in (("Bill", "cached"), ("Uncached", "uncached"), ("Saved by caching", "saving"))
    ]
    rows.append(["Calls that hit", *(percent(each.hit_rate) for each in found[:2])])
    rows.append(["Prompt tokens read", *(percent(each.read_share) for each in found[:2])])
    return Table("Before and after", [f"Per {period}", "Before", "After"], rows, 0)


def changes(found: BeforeAfter, period: Period, most_rows: int = 100) -> Table:
    steps = found.changes
    rows: list[list[str]] = []
    for inputs, start, end in steps if len(steps) <= most_rows else steps[: most_rows - 1]:
        label = ", ".join(Scenario.fields()[name].input.label for name in inputs)
        values = [", ".join(_value(side, name) for name in inputs) for side in found[:2]]
        rows.append([label, *values, money(_difference(start, end, period), signed=True)])
    if rest := steps[len(rows) :]:
        rows.append([f"{len(rest)} more", "", "", money(_difference(rest[0].start, found.after, period), signed=True)])
    rows += [["In all", "", "", money(_difference(found.before, found.after, period), signed=True)]] * bool(steps)
    return Table("What changed", ["Input", "Before", "After", f"$ per {period}"], rows, len(rows) - 1)


def _difference(start: Estimate, end: Estimate, period: Period) -> float:
    return end.per(period).cached - start.per(period).cached


def _value(side: Estimate, name: str) -> str:
    plan = side.plan
    if name in ("model", "ttl"):
        return plan.model.name if name == "model" else ttl_label(plan.ttl)
    unset = f"{percent(side.hit_rate)} from traffic" if name == "hit_rate" else "default"
    return Scenario.fields()[name].show(getattr(plan.scenario, name)) or unset

"""Several workloads side by side: their bills, their advice and what each assumes."""

from ...model import Estimate, Period
from ...model.analysis.review import Review
from ..document import Verdict
from ..figures import amount, counted, in_one_format, money, percent
from ..table import Table
from . import advice, assumptions
from .caveats import caveats
from .layout_verdict import instruction
from .phrases import between, joined, named, per, shortened, ttl_label


def table(found: Review, period: Period) -> Table:
    product, spread = found.product, found.uncertainty
    columns = ["Workload", "Cache", "Uncached", f"$ per {period}"]
    rows: list[list[str]] = []
    for workload, result in zip(product.workloads, product.results, strict=True):
        bill, cache = result.per(period), "off" if result.plan.scenario.caching == "off" else ttl_label(result.plan.ttl)
        rows.append([shortened(workload.name, 28), cache, money(bill.uncached), money(bill.cached)])
    whole = product.per(period)
    rows.append(
        ["Total" if period in ("day", "month") else f"Mean {period}", "", money(whole.uncached), money(whole.cached)]
    )
    if spread:
        columns.append("Likely range")
        ranges = [*(spread.workload(number, period) for number in range(len(product.results))), spread.bill(period)]
        for row, (low, high) in zip(rows, ranges, strict=True):
            row.append(between(low, high) if money(low, brief=True) != money(high, brief=True) else "")
    if found.advised and found.has_steps:
        columns.append("As advised")
        advised = [*(result.cost(period) for result in found.advised.results), found.advised.cost(period)]
        for row, dollars in zip(rows, advised, strict=True):
            row.append(money(dollars))
    return Table("Workloads", columns, in_one_format(rows), len(rows) - 1, shows_title=False)


def recommendation(found: Review, period: Period) -> Verdict:
    assert found.advised
    changing = [number for number in range(len(found.advice)) if found.step(number)]
    holds = [
        found.holds[number] for number in changing or range(len(found.holds)) if found.holds and not found.edits[number]
    ]
    held = advice.how_often(min(holds)) if holds else ""
    if not changing:
        return Verdict(
            "Keep every workload as it is: no other setting saves enough to matter.", held, label=advice.LABEL
        )
    saving = found.product.cost(period) - found.advised.cost(period)
    steps = [_step(found, number) for number in changing]
    settings = [found.advice[number] for number in changing if not found.edits[number]]
    details = [*dict.fromkeys(advice.how_to(each.recommended, each.current) for each in settings), held]
    if len(steps) == 1 and saving > 0:
        headline = f"{steps[0]}: it saves {per(saving, period)}."
    else:
        details.insert(0, f"{'. '.join(steps)}.")
        headline = f"Change {len(steps)} workloads: together that saves {per(saving, period)}."
    if saving <= 0:
        headline = "Each change helps its own workload, but the others lose more through the prefix that they share."
    return Verdict(headline, " ".join(filter(None, details)), label=advice.LABEL, is_neutral=saving <= 0)


def _step(found: Review, number: int) -> str:
    name = named(found.product.workloads[number].name)
    if edit := found.edits[number]:
        return f"{instruction(edit)} in {name}"
    return f"Switch {name} to {advice.describe(found.advice[number].recommended)}"


def facts(found: Review) -> list[tuple[str, str]]:
    product = found.product
    rows = [
        (shortened(workload.name, 16), _in_brief(result))
        for workload, result in zip(product.workloads, product.results, strict=True)
    ]
    sharing = [
        workload.name
        for workload, result in zip(product.workloads, product.results, strict=True)
        if result.plan.traffic.neighbours
    ]
    if sharing:
        names = ", ".join(shortened(name, 16) for name in sharing)
        rows.append(
            ("Shared", f"{names} keep one prefix warm for one another; their daily windows are taken to open together")
        )
    prices = dict.fromkeys(
        assumptions.price_source(result.plan.model, result.plan.scenario) for result in product.results
    )
    rows.append(("Prices", ". ".join(prices)))
    notes = " ".join(dict.fromkeys(text for result in product.results for text in caveats(result)))
    return [*rows, ("Caveats", notes)] if notes else rows


def _in_brief(result: Estimate) -> str:
    plan, s = result.plan, result.plan.scenario
    arrival = "in bursts" if s.burst_every else f"over {amount(s.active_hours)} hours"
    parts = {
        plan.model.name: True,
        "batch prices": s.batch,
        "regional prices": s.regional,
        f"{counted(s.tasks_per_day, 'task')} a day {arrival}, of {counted(s.calls_per_task, 'call')}": True,
        f"{assumptions.block_tokens(*plan.blocks)} tokens in, {s.output_tokens:,} out": True,
        f"history grows {s.history_tokens:,} a call": s.history_tokens and s.calls_per_task > 1,
        f"{s.tenants:,} tenants": s.tenants > 1,
        f"{percent(result.read_share)} of prompt tokens read": True,
    }
    return joined(parts, "; ")

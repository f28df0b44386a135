"""A layout review in words and tables."""

import math

from ...model import Scenario
from ...model.analysis.layout import UNUSED_INPUTS, PricedLayout, Share, breakpoint_limit, warm_read
from ...model.analysis.layout_search import Review, tenant_limit
from ...model.estimate import Period
from ...model.scenario.blocks import AT_SCENARIO_TTL, Block, Layout
from ...model.scenario.units import rounded, show_duration
from ..document import Verdict
from ..figures import amount, money, percent
from ..table import Table
from .summary import joined, length_rules, notes, per, price_summary, traffic


def changes(block: Block) -> str:
    return {
        "never": "never",
        "values": f"1 of {block.values:,}",
        "period": f"every {show_duration(block.every)}",
        "task": "per task",
        "call": "per call",
    }[block.varies]


def verdict(review: Review, period: Period) -> Verdict:
    now, best = (each.result.per(period).cached for each in (review.current, review.best))
    culprit, is_best = review.culprit, review.best is review.current
    shares = [percent(each.result.read_share) for each in (review.current, review.best)]
    warm = f"It reads {shares[0]} of its prompt tokens from the cache"
    if all(block.varies in ("never", "call") for block in review.current.blocks):
        warm = f"A warm call reads {amount(warm_read(review.current.result.plan))} tokens"
    stuck = ""
    if culprit and culprit.tools and review.if_frozen < review.best.cost * 0.99:
        frozen = (review.best.cost - review.if_frozen) * review.current.result.tasks_per(period)
        stuck = (
            f" Tool definitions always render first, so “{culprit.name}” cannot move behind the rest; "
            f"keeping it fixed would save {'' if is_best else 'another '}{per(frozen, period)}."
        )
    if is_best:
        return Verdict(
            f"No other order or breakpoints do better: this layout costs {per(now, period)}.",
            f"{warm}.{stuck}",
            is_loss=bool(stuck),
        )
    headline = f"Better breakpoints would save {per(now - best, period)}."
    if culprit and keeps_ttls(review):
        headline = f"“{culprit.name}” ({changes(culprit)}) costs you {per(now - best, period)} where it stands."
    elif culprit:
        headline = f"“{culprit.name}” ({changes(culprit)}) breaks the cache. A new layout and TTL save {per(now - best, period)}."
    bills = f"This layout costs {money(now, brief=True)}; the best one, {money(best, brief=True)}."
    return Verdict(headline, f"{bills} {warm}; the best layout reads {shares[1]} of the prompt.{stuck}", is_loss=True)


def keeps_ttls(review: Review) -> bool:
    """Whether the best layout owes nothing to a TTL that the current one does not use."""
    now, best = ({level.ttl for level in each.result.plan.levels} for each in (review.current, review.best))
    return best <= (now or {review.current.result.plan.ttl.name})


def table(title: str, priced: PricedLayout, shares: list[Share], period: Period) -> Table:
    result, rows = priced.result, list[list[str]]()
    for block, read, written, fresh, dollars in shares:
        tokens = read + written + fresh
        marker = block.breakpoint if block else result.plan.moving and result.plan.moving.ttl
        mark = result.plan.ttl.name if marker == AT_SCENARIO_TTL else marker or ""
        name, varies = (block.name, changes(block)) if block else ("History", "grows")
        rows.append(
            [
                name,
                amount(tokens),
                varies,
                mark,
                percent(read / tokens if tokens else 0),
                money(dollars * result.tasks_per(period)),
            ]
        )
    bill = result.per(period)
    rows += [["Output", amount(result.per_call.tokens.output), "", "", "", money(bill.dollars.output)]] * bool(
        bill.dollars.output
    )
    rows.append(["Bill", "", "", "", percent(result.read_share), money(bill.cached)])
    return Table(title, ["Block", "Tokens", "Changes", "▲ TTL", "Read", f"$/{period}"], rows, len(rows) - 1)


def facts(review: Review, scenario: Scenario, listed: Layout) -> list[tuple[str, str]]:
    plan = review.current.result.plan
    limit = breakpoint_limit(plan.scenario, plan.model)
    rule = (
        "no breakpoints: it finds the longest match by itself" if limit is None else f"at most {limit} breakpoints here"
    )
    found = [
        ("Model", f"{plan.model.name}, {length_rules(plan)}, {rule}"),
        ("Traffic", traffic(plan.scenario.replace(prefixes=1))),
        ("Prices", price_summary(plan)),
    ]
    if tenants := _tenants(review.best):
        found.insert(0, ("Tenants", tenants))
    unused = [
        field.input.label.lower()
        for name, field in scenario.fields().items()
        if name in UNUSED_INPUTS and getattr(scenario, name) != field.default
    ]
    remarks = {
        f"A layout sets its own breakpoints and hit rates, so it ignores your {' and '.join(unused)} setting.": unused,
        "Tool definitions are shown first, as the API renders them.": [b.tools for b in listed]
        != [b.tools for b in review.current.blocks],
        "Some breakpoints stand under the minimum and do nothing.": limit is not None
        and len(plan.levels) < len(plan.prompt.breakpoints),
        " ".join(notes(plan)): True,
    }
    return found + [("Caveats", text) for text in [joined(remarks, " ").strip()] if text]


def _tenants(priced: PricedLayout) -> str:
    found = tenant_limit(priced)
    if not found:
        return ""
    limits = [
        f"{'with any number of' if most == math.inf else f'up to about {amount(rounded(most))}'} distinct prefixes on {ttl}"
        if most
        else f"never on {ttl}"
        for ttl, most in found.most_that_pay.items()
    ]
    return f"At this traffic a breakpoint after “{found.block.name}” pays {' and '.join(limits)}; you have {amount(found.prefixes)}"

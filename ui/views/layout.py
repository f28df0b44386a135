"""What the order of a prompt costs, and the edit that saves most."""

from functools import partial

from ...model import Block, Estimate, Period
from ...model.analysis.layout import HISTORY, Share
from ...model.analysis.layout_edits import Edit
from ...model.analysis.layout_search import LayoutReview
from ...model.scenario.blocks import AT_SCENARIO_TTL
from ...model.scenario.units import show_duration
from ..document import Beside, Chart, Document, Facts, Note, Part, Picture, Slot, Verdict
from ..figures import Figure, amount, in_one_format, money, percent
from ..table import Table
from .assumptions import assumptions, block_tokens
from .caveats import remarks
from .phrases import comparable_period, named, per, shortened


def document(review: LayoutReview, period: Period) -> Document:
    """A page fills the slots `apply` and `editor`."""
    period = comparable_period(review.current.plan.scenario, period)
    tables: list[Part] = [table("Now", review.current, review.current_shares, period)]
    if review.best is not review.current:
        tables.append(table("Best", review.best, review.best_shares, period))
    parts: list[Part] = [
        verdict(review, period),
        Slot("apply"),
        Slot("editor"),
        Picture(partial(_chart, review)),
        Beside(tables),
    ]
    return Document([*parts, *map(Note, _notes(review.current)), Facts(assumptions(review.current))])


def verdict(review: LayoutReview, period: Period) -> Verdict:
    now, best = review.current.cost(period), review.best.cost(period)
    reads = f"It reads {percent(review.current.read_share)} of its prompt tokens from the cache."
    if all(block.varies in ("never", "call") for block in review.current.plan.blocks):
        reads = f"A warm call reads {amount(review.warm_read)} tokens."
    stuck = ""
    if review.stuck:
        fixed = per(best - review.stuck.if_fixed.cost(period), period)
        stuck = f" Tool definitions always render first, so {named(review.stuck.block.name)} cannot move; keeping it fixed would save a further {fixed}."
    if review.best is review.current:
        return Verdict(
            f"No other order or breakpoints do better: this prompt costs {per(now, period)}.",
            reads + stuck,
            is_loss=bool(stuck),
        )
    costs = f"This prompt costs {per(now, period)}. {reads}"
    whole = (
        "The best layout"
        if review.best.plan.ttl is review.current.plan.ttl
        else f"The best layout, on a {review.best.plan.ttl.name} lifetime,"
    )
    if not review.edit:
        return Verdict(
            f"{whole} saves {per(now - best, period)}.",
            f"No single edit does: it takes several. {costs}{stuck}",
            is_loss=True,
        )
    alone = review.edit.result
    more = (
        "" if review.best is alone else f" {whole} takes more edits, and saves {money(now - best, brief=True)} in all."
    )
    headline = f"{instruction(review.edit.edit, alone)}: that saves {per(now - alone.cost(period), period)}."
    return Verdict(headline, costs + more + stuck, is_loss=True)


def instruction(edit: Edit, result: Estimate) -> str:
    block, other, ttl = (
        named(edit.block.name),
        named(edit.other.name) if edit.other else "",
        _marker(edit.block, result),
    )
    return {
        "move up": f"Move {block} above {other}",
        "move down": f"Move {block} behind {other}",
        "add breakpoint": f"Add a {ttl} breakpoint after {block}",
        "remove breakpoint": f"Remove the breakpoint after {block}",
        "move breakpoint": f"Replace the breakpoint after {other} with a {ttl} one after {block}",
        "change TTL": f"Give the breakpoint after {block} a {ttl} lifetime",
    }[edit.kind]


def changes(block: Block) -> str:
    return {
        "never": "never",
        "tenant": "per tenant",
        "values": f"1 of {block.values:,}",
        "period": f"every {show_duration(block.every)}",
        "task": "per task",
        "call": "per call",
    }[block.varies]


def table(title: str, result: Estimate, shares: list[Share], period: Period) -> Table:
    rows: list[list[str]] = []
    tasks, moving = result.tasks_per(period), result.plan.prompt.moving
    for share in shares:
        if block := share.block:
            about = [Figure(block_tokens(block), block.tokens), changes(block), _marker(block, result)]
        elif share.name == HISTORY:
            about = [amount(share.tokens), "grows", moving.ttl if moving else ""]
        else:
            about = [amount(share.tokens), "never", ""]
        rows.append(
            [
                shortened(share.name, 28),
                *about,
                percent(share.read / share.tokens if share.tokens else 0),
                money(share.dollars * tasks),
            ]
        )
    bill = result.per(period)
    for name, dollars in (("Output", bill.dollars.output), ("Keep-alive pings", bill.dollars.pings)):
        if dollars:
            rows.append([name, "", "", "", "", money(dollars)])
    rows.append(["Bill", "", "", "", percent(result.read_share), money(bill.cached)])
    return Table(
        title,
        ["Block", "Tokens", "Changes", "Breakpoint", "Read", f"$ per {period}"],
        in_one_format(rows),
        len(rows) - 1,
    )


def _marker(block: Block, result: Estimate) -> str:
    own = result.plan.model.ttl(result.plan.scenario.ttl).name
    return own if block.breakpoint == AT_SCENARIO_TTL else block.breakpoint or ""


def _notes(result: Estimate) -> list[str]:
    plan, found = result.plan, remarks(result)
    marked = [block for block in plan.blocks if block.breakpoint]
    if [block.tools for block in plan.scenario.prompt] != [block.tools for block in plan.blocks]:
        found.append("Tool definitions are shown first, as the API renders them.")
    if plan.scenario.caching != "on":
        found.append("Caching is off or left to the provider, so your breakpoints are not sent.")
    elif plan.ttl.best_effort or not (plan.model.max_breakpoints or plan.ttl.stored):
        found.append(f"This cache of {plan.model.name} takes no breakpoints: it finds the longest match by itself.")
    elif len(marked) > len(plan.prompt.breakpoints):
        found.append(f"A breakpoint with fewer than {plan.minimum:,} tokens above it does nothing.")
    if plan.scenario.hit_rate is not None:
        found.append(
            "Every breakpoint that can be read has the hit rate that you set. Forecast it from traffic to compare orders."
        )
    return found


def _chart(review: LayoutReview) -> Chart:
    from ..charts.layout import layout_chart

    best = {} if review.best is review.current else {"Best": review.best_shares}
    return layout_chart({"Now": review.current_shares} | best)

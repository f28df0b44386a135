"""An estimate as tables: the four bills, the cost by kind of token, and the arithmetic."""

from ...model import Estimate
from ...model.cache.plan import Plan
from ...model.cache.tokens import count, stretches
from ...model.cache.warmth import derivation
from ...model.estimate import Period, stretch_cost
from ...model.scenario.units import show_duration
from .. import palette
from ..figures import Figure, amount, counted, money, percent, price, span
from ..table import Table

KIND_LABELS = {
    "read": "Read from the cache",
    "write": "Written to the cache",
    "fresh": "Fresh input",
    "output": "Output",
    "storage": "Storage (token-hours)",
    "pings": "Keep-alive pings",
}


def bills(result: Estimate, period: Period) -> Table:
    bill = result.per(period)

    def row(label: str, dollars: float) -> list[str]:
        return [label, money(dollars), percent(dollars / bill.uncached - 1, signed=True) if bill.uncached else ""]

    rows = [
        ["Uncached", money(bill.uncached), ""],
        row(f"Cached, {percent(result.hit_rate)} hits", bill.cached),
        row("Every call reads", bill.all_reads),
        row("Every call writes (broken prefix)", bill.all_writes),
    ]
    return Table("The bill", ["Bill", f"$ per {period}", "vs uncached"], rows, highlight=1)


def by_kind(result: Estimate, period: Period) -> Table:
    bill = result.per(period)
    rows: list[list[str]] = []
    tints = []
    for kind, tokens, dollars in zip(bill.tokens._fields, bill.tokens, bill.dollars, strict=True):
        if tokens or kind not in ("storage", "pings"):
            rows.append(
                [
                    KIND_LABELS[kind],
                    amount(tokens),
                    money(dollars),
                    percent(dollars / bill.cached if bill.cached else 0),
                ]
            )
            tints.append(palette.KINDS[kind])
    rows.append(["Cached bill", "", money(bill.cached), ""])
    return Table(
        "Cost by kind of token",
        ["Kind", f"Tokens per {period}", f"$ per {period}", "Share"],
        rows,
        len(rows) - 1,
        tints,
    )


def arithmetic(result: Estimate) -> Table:
    """Each step with the user's numbers, so that a reviewer can redo it on a pocket calculator."""
    plan, task, scenario = result.plan, result.per_task, result.plan.scenario
    rows = _hit_steps(plan) if result.caches_anything else []
    first = 1
    for stretch in stretches(plan):
        usage, rates, calls = count(plan, stretch), plan.tariff.at(stretch.prompt), stretch.calls
        terms = [
            (usage.read, "read", rates.read),
            *((tokens, "written", rates.write[ttl]) for ttl, tokens in usage.write.items()),
            (usage.fresh, "fresh", rates.input),
            (usage.output, "output", rates.output),
        ]
        working = " + ".join(
            f"{amount(tokens / calls)} {kind} × {price(rate)}" for tokens, kind, rate in terms if round(tokens, 6)
        )
        label = f"Call {first:,}" if calls == 1 else f"Calls {first:,} to {first + calls - 1:,}"
        rent = " + rent" if plan.ttl.stored and usage.write else ""
        rows.append(
            [label, f"{f'{calls:,} × ' * (calls > 1)}({working or 0}) ÷ 1M{rent}", money(stretch_cost(plan, stretch))]
        )
        first += calls
    if task.dollars.pings:
        rows.append(
            ["Pings", f"{amount(task.tokens.pings)} tokens a task, wasted pings included", money(task.dollars.pings)]
        )
    volume = f"{counted(scenario.tasks_per_day, 'task')} × {counted(scenario.days_per_month, 'day')}"
    rows.append(["Cached month", f"{money(task.cached)} a task × {volume}", money(result.per_month.cached)])
    rows.append(["Uncached month", f"{money(task.uncached)} a task × {volume}", money(result.per_month.uncached)])
    _, needed, hourly = result.break_even
    if needed and hourly:
        working = f"({money(task.all_writes)} all writes − {money(task.uncached)} uncached) ÷ ({money(task.all_writes)} − {money(task.all_reads)} all reads)"
        rows.append(["Break-even hit rate", working, Figure(f"{needed:.3%}", needed)])
        rows.append(
            [
                "Break-even traffic",
                "calls an hour, at random on one prefix, that give that hit rate",
                Figure(f"{hourly:,.4f}", hourly),
            ]
        )
    return Table("The arithmetic", ["Step", "Working", "Result"], rows)


def _hit_steps(plan: Plan) -> list[list[str]]:
    if plan.scenario.hit_rate is not None:
        return [["Hit rate", "as you set it; a miss pays the write price", percent(plan.scenario.hit_rate)]]
    rows: list[list[str]] = []
    stray = f", less {percent(plan.miss_rate)} stray misses" if plan.miss_rate else ""
    for level in plan.levels:
        traffic, lifetime = plan.traffic, plan.prefix_lifetime
        method, cover = derivation(traffic, lifetime), traffic.cover(lifetime.seconds)
        if method != "timeline":
            gaps = f" + {counted(plan.calls - 1, 'gap')} × {amount(traffic.gap_covered(lifetime.seconds))}s" * (
                plan.calls > 1
            )
            rows.append(
                [
                    "A task keeps it warm",
                    f"{show_duration(lifetime.seconds)} lifetime{gaps}",
                    Figure(f"{amount(cover)}s", cover),
                ]
            )
        chance = f"1 − exp(−{amount(traffic.starts_per_second)} starts a second × {amount(cover)}s)"
        working = {
            "steady": chance,
            "window": f"{chance}, less the morning's cold start",
            "bursts": f"1 − (1 − 1/{traffic.prefixes:,.0f}) to the power of the tasks in the last {span(cover)}, averaged over the day",
            "timeline": "counted along a sample timeline of this traffic",
        }[method]
        staggered = ", and only one call of a fan-out misses" if plan.scenario.stagger and traffic.fan_out > 1 else ""
        rows.append(["First call hits", working + staggered + stray, percent(level.first or 0)])
        if plan.calls > 1:
            rows.append(
                [
                    "Later calls hit",
                    f"unless the entry ran out since any call on the prefix{stray}",
                    percent(level.later or 0),
                ]
            )
    if plan.moving and plan.moving.later is not None:
        rows.append(
            ["History is read", f"unless the task's own gap outlasts the entry{stray}", percent(plan.moving.later)]
        )
    return rows

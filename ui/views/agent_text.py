"""The agent loop in words."""

from ...model import Estimate
from ...model.analysis.agent_loop import PREFILL_SECONDS, Step, compaction, fan_out_race, lookback
from ...model.cache.plan import prompt_room
from ..document import Verdict
from ..figures import amount, counted, money, ordinal, span
from ..workspace import View
from .summary import per

_EXAMPLE_FAN_OUT = 10


def verdict(result: Estimate, end: Step) -> Verdict:
    plan = result.plan
    low, high = (span(result.per_task.tokens.read * seconds) for seconds in PREFILL_SECONDS)
    speed = f"Cache reads save roughly {low} to {high} of time to first token per task (4 to 50 ms per 1,000 tokens)."
    costs = f"{money(end.moving, brief=True)} with a moving breakpoint, {money(end.prefix_only, brief=True)} with only the prefix cached"
    if plan.calls == 1 or not plan.scenario.history_tokens or plan.ttl.stored:
        costs = f"{money(end.prefix_only, brief=True)} with the prefix cached"
    pings = " Keep-alive pings are left out here." * bool(plan.scenario.keepalive_pings)
    headline = f"A task of {counted(plan.calls, 'call')} costs {costs} and {money(end.uncached, brief=True)} uncached."
    return Verdict(headline, speed + pings, is_loss=min(end.moving, end.prefix_only) > end.uncached * (1 + 1e-9))


def history_to_compact(result: Estimate, view: View) -> int:
    return view.compact_tokens or max(1, result.plan.calls // 2 * result.plan.scenario.history_tokens)


def compact(result: Estimate, view: View) -> Verdict:
    plan, history = result.plan, history_to_compact(result, view)
    if plan.prompt.head + plan.prompt.tail + history > prompt_room(plan.scenario, plan.model):
        return Verdict(f"A {history:,}-token history does not fit {plan.model.name}.", is_loss=True)
    found = compaction(plan, history, view.summary_tokens)
    once = (
        f"Summarising {history:,} tokens into {view.summary_tokens:,} costs {money(found.once)} once: "
        f"{money(found.summarising_call)} for that call and {money(found.rewrite)} to cache the summary."
    )
    if found.pays_from_call is None:
        return Verdict("Compacting never pays here: later calls get no cheaper.", once, is_loss=True)
    left = plan.calls - min(plan.calls, history // plan.scenario.history_tokens)
    pays = left >= found.pays_from_call
    return Verdict(
        f"Compacting pays from the {ordinal(found.pays_from_call)} call after it.",
        f"{once} Each later call then saves {money(found.saving_per_call)}. "
        f"This task has {counted(left, 'call')} left at that point, so {'compact' if pays else 'keep the history'}.",
        is_loss=not pays,
    )


def race(result: Estimate) -> Verdict:
    plan = result.plan
    is_real = plan.scenario.fan_out > 1
    found = fan_out_race(plan, plan.scenario.fan_out if is_real else _EXAMPLE_FAN_OUT)
    if found.all_at_once <= found.one_first * (1 + 1e-9):
        return Verdict("A fan-out loses nothing here.", "Its calls have no cache write to race for.")
    monthly = per(found.saving_per_task * result.tasks_per("month"), "month")
    return Verdict(
        f"{amount(found.size)} cold calls at once cost {money(found.all_at_once, brief=True)}, or {money(found.one_first, brief=True)} if one is sent first.",
        "An entry can be read only once the call that writes it has begun to answer, so calls sent together all miss. "
        + (
            f"At your traffic, sending one call first saves {monthly}."
            if is_real
            else f"You have no fan-out; in groups of {found.size} the race would cost {monthly}."
        ),
        is_loss=is_real and not plan.scenario.stagger,
    )


def window(result: Estimate, view: View) -> Verdict:
    model, found = result.plan.model, lookback(result, view.blocks_per_turn, view.tool_calls_per_turn)
    if found is None:
        reason = (
            "No history is cached here."
            if not result.plan.moving
            else f"The catalog has no limit in blocks for this cache of {model.name}."
        )
        return Verdict("The lookback window does not apply.", reason)
    rule = f"A breakpoint searches {found.limit} positions, its own included, and a turn adds {found.positions}"
    rule += ": a run of tool calls, or of their results, counts as one." if model.lookback_merges_tool_runs else "."
    cost = per(found.cost_per_task * result.tasks_per("month"), "month")
    if found.is_lost:
        return Verdict(
            f"The breakpoint loses the previous entry, which costs {cost}.",
            f"{rule} Add a breakpoint inside the turn.",
            is_loss=True,
        )
    return Verdict("The breakpoint finds the previous entry.", f"{rule} Losing it would cost {cost}.")

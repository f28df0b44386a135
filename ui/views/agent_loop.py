"""One task, call by call."""

from functools import partial

from ...model.analysis.agent_loop import Lookback, Loop, Race
from ...model.analysis.compaction import OneSummary
from ...model.result import Estimate
from ..document import Beside, Chart, Document, Facts, Note, Part, Picture, Section, Slot, Verdict
from ..figures import amount, counted, money, ordinal, span
from .assumptions import assumptions
from .caveats import remarks
from .phrases import comparable_period, per

# Published measurements of prefill time, in seconds per token, differ this much.
_PREFILL_SECONDS = (4e-6, 50e-6)


def document(loop: Loop) -> Document:
    """A page fills the slots `example`, `compact`, `one_summary` and `lookback`."""
    result = loop.result
    parts: list[Part] = [_verdict(result)]
    if loop.compaction.tried:
        parts += [_compaction(loop), Slot("compact")]
    if len(loop.steps) > 1:
        parts.append(Beside([Picture(partial(_chart, loop, name)) for name in ("tokens", "cost")]))
    parts += map(Note, remarks(result))
    if not (result.plan.prompt.growth and len(loop.steps) > 1):
        parts.append(Slot("example"))
    details = []
    if loop.compaction.tried:
        one = [Note(_one_summary(loop.summary, result))] if loop.summary else []
        details.append(
            Section(
                "The bill at each length to compact at",
                [Picture(partial(_chart, loop, "compaction")), *one, Slot("one_summary")],
                is_folded=True,
            )
        )
    if loop.lookback:
        details.append(
            Section(
                "The lookback window", [_lookback(loop.lookback, result), Slot("lookback")], not loop.lookback.is_lost
            )
        )
    if loop.race:
        details.append(Section("The fan-out race", [_race(loop.race, result)]))
    return Document([*parts, Facts(assumptions(result))], details)


def _verdict(result: Estimate) -> Verdict:
    task, calls = result.per_task, result.plan.traffic.task
    subject = (
        f"A task of {counted(calls.calls, 'call')}"
        if calls.has_one_length
        else f"A mean task of {amount(calls.calls)} calls"
    )
    headline = f"{subject} costs {money(task.cached, brief=True)}, against {money(task.uncached, brief=True)} uncached."
    detail = f"That is {money(result.cost('call'), brief=True)} a call, and {per(result.cost('month'), 'month')}."
    if task.tokens.read:
        low, high = (span(task.tokens.read * seconds) for seconds in _PREFILL_SECONDS)
        detail += f" Cache reads also save a task roughly {low} to {high} of time to first token (4 to 50 ms per 1,000 tokens)."
    return Verdict(headline, detail, is_loss=task.saving < 0, is_neutral=not task.saving)


def _compaction(loop: Loop) -> Verdict:
    now, best = loop.result, loop.compaction.best
    length, label = best.plan.scenario.compact_at, "Compaction"
    unpriced = "What a summary loses is not priced."
    if best is now:
        kept = f"Keep compacting at {length:,} tokens" if length and now.summaries else "Keep the whole history"
        return Verdict(f"{kept}: no other length saves enough to matter.", unpriced, label=label)
    period = comparable_period(now.plan.scenario, "month")
    saving = per(now.cost(period) - best.cost(period), period)
    if not length:
        return Verdict(
            f"Stop compacting early: that saves {saving}.", "Too few calls follow a summary to repay it.", label=label
        )
    often = f"A mean task is then summarised {amount(best.summaries)} times, into {best.plan.prompt.summary:,} tokens."
    return Verdict(f"Compact at {length:,} tokens: it saves {saving}.", f"{often} {unpriced}", label=label)


def _one_summary(found: OneSummary, result: Estimate) -> str:
    once = (
        f"Summarising {found.history:,} tokens of history into {result.plan.prompt.summary:,} costs {money(found.once, brief=True)} once: "
        f"{money(found.summarising_call, brief=True)} for that call and {money(found.rewrite, brief=True)} to cache the summary."
    )
    if found.pays_from_call is None:
        return f"{once} Later calls get no cheaper."
    return f"{once} Each later call saves {money(found.saving_per_call, brief=True)}, so it pays from the {ordinal(found.pays_from_call)} call after it."


def _race(found: Race, result: Estimate) -> Verdict:
    if found.all_at_once <= found.one_first * (1 + 1e-9):
        return Verdict(
            "Your fan-out loses nothing here.", "Its calls have no cache write to race for.", is_neutral=True
        )
    return Verdict(
        f"{amount(found.size)} cold calls at once cost {money(found.all_at_once, brief=True)}, or {money(found.one_first, brief=True)} if one is sent first.",
        "An entry can be read only once the call that writes it has begun to answer, so calls sent together all miss. "
        f"At your traffic, sending one call first saves {per(found.saving_per_task * result.tasks_per('month'), 'month')}.",
        is_loss=not result.plan.scenario.stagger,
    )


def _lookback(found: Lookback, result: Estimate) -> Verdict:
    rule = f"A breakpoint searches {found.limit} positions, its own included, and a turn adds {found.positions}"
    rule += (
        ": a run of tool calls, or of their results, counts as one."
        if result.plan.model.lookback_merges_tool_runs
        else "."
    )
    cost = per(found.cost_per_task * result.tasks_per("month"), "month")
    if found.is_lost:
        fix = f"{rule} Add a breakpoint inside the turn. The bill above assumes that you have."
        return Verdict(f"The breakpoint loses the previous entry, which costs {cost}.", fix, is_loss=True)
    return Verdict("The breakpoint finds the previous entry.", f"{rule} Losing it would cost {cost}.")


def _chart(loop: Loop, name: str) -> Chart:
    from ..charts import agent_loop

    return {
        "tokens": agent_loop.tokens_chart,
        "cost": agent_loop.cost_chart,
        "compaction": agent_loop.compaction_chart,
    }[name](loop)

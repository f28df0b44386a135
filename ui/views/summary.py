"""An estimate in words: the verdict, the assumptions behind it and the caveats beside it."""

import math
from collections.abc import Mapping
from datetime import date

from ...model import Estimate, Model, Scenario
from ...model.analysis.break_even import reuse_rate
from ...model.analysis.switching import has_own_values
from ...model.cache.plan import Plan
from ...model.catalog.schema import Ttl
from ...model.estimate import Period
from ...model.scenario.units import show_duration, show_number, show_share
from ..document import Verdict
from ..figures import amount, counted, money, percent, price


def joined(parts: Mapping[str, object], separator: str) -> str:
    """The phrases whose condition holds."""
    return separator.join(text for text, applies in parts.items() if applies)


def per(dollars: float, period: Period) -> str:
    return f"{money(dollars, brief=True)} a {period}"


def comparable_period(scenario: Scenario, period: Period) -> Period:
    """With no traffic every daily bill is zero, so one task is compared instead."""
    return period if scenario.tasks_per_day or period == "call" else "task"


def ttl_label(ttl: Ttl) -> str:
    return "automatic" if ttl.best_effort else ttl.name


def verdict(result: Estimate, period: Period) -> Verdict:
    plan, bill = result.plan, result.per(period)
    if not bill.calls:
        task = result.per_task
        return Verdict(
            "With no traffic there is nothing to pay.",
            f"One task alone would cost {money(task.cached)} cached and {money(task.uncached)} uncached.",
        )
    if plan.scenario.caching == "off":
        return Verdict(f"Caching is off: you pay {per(bill.cached, period)}.")
    if not result.caches_anything:
        return Verdict(
            f"Nothing is cached: a {plan.prompt.head:,}-token prefix is too short, so you pay {per(bill.cached, period)} either way.",
            f"{plan.model.name} needs at least {plan.minimum:,} tokens. Below that there is no error, no premium and no saving.",
            is_loss=True,
        )
    both = f"{money(bill.cached, brief=True)} instead of {money(bill.uncached, brief=True)}"
    if not bill.saving:
        return Verdict(f"Caching changes nothing: you pay {per(bill.cached, period)} either way.", _hits(result))
    if bill.saving < 0:
        return Verdict(f"Caching loses {per(-bill.saving, period)}: you pay {both}.", _hits(result), is_loss=True)
    ratio = bill.uncached / bill.cached if bill.cached else math.inf
    gain = f"{amount(ratio)}× cheaper" if 1.5 <= ratio < 1e4 else f"{percent(bill.saving / bill.uncached)} less"
    return Verdict(f"Caching saves {per(bill.saving, period)}: {both}, {gain}.", _hits(result))


def _hits(result: Estimate) -> str:
    origin = "from your traffic" if result.plan.scenario.hit_rate is None else "as you set it"
    hits = f"{percent(result.hit_rate)} of calls hit the cache ({origin}), and {percent(result.read_share)} of prompt tokens are read from it."
    calls, needed, _ = result.break_even
    if calls is None or needed is None:
        return f"{hits} No hit rate would make it pay."
    if not needed:
        return f"{hits} Writes cost no extra, so any hit is a gain."
    partial = abs(reuse_rate(result) - result.hit_rate) > 0.005
    whole = f"; some hits find only the prefix, so yours amount to {percent(reuse_rate(result))}" if partial else ""
    return f"{hits} Break-even is {percent(needed)} hits, or {counted(calls, 'call')} per write{whole}."


def assumptions(plan: Plan) -> list[tuple[str, str]]:
    """Every input that moves the bill, so that a screenshot stands alone."""
    facts = [
        ("Model", f"{plan.model.name}, {strategy(plan)}"),
        *workload(plan.scenario),
        ("Prices", price_summary(plan)),
    ]
    return facts + [("Caveats", text) for text in [" ".join(caveats(plan))] if text]


def workload(scenario: Scenario) -> list[tuple[str, str]]:
    tokens = (
        f"{scenario.prefix_tokens:,} prefix + {scenario.volatile_tokens:,} volatile in, {scenario.output_tokens:,} out"
    )
    if scenario.history_tokens:
        tokens += f"; history grows {scenario.history_tokens:,} a call"
    return [("Tokens", tokens), ("Traffic", traffic(scenario))]


def strategy(plan: Plan) -> str:
    scenario, ttl = plan.scenario, plan.ttl
    if scenario.caching == "off":
        return "caching off"
    cache = f"{ttl.name} TTL"
    if ttl.adjustable:
        lifetime = show_duration(plan.lifetime)
        cache = (
            f"explicit cache rented for {lifetime} at a time"
            if ttl.stored
            else f"best-effort cache assumed to last {lifetime}"
        )
    parts = {
        cache: True,
        "the provider's own breakpoint": scenario.caching == "default",
        f"{scenario.history_ttl} on the history": plan.moving and plan.moving.ttl != ttl.name,
        "history not cached": scenario.history_tokens and not plan.moving,
        f"up to {counted(scenario.keepalive_pings, 'keep-alive ping')}": scenario.keepalive_pings,
        f"{scenario.padding_tokens:,} tokens of padding": scenario.padding_tokens,
        "one call sent first": scenario.stagger and scenario.fan_out > 1,
        f"{percent(plan.miss_rate)} stray misses": plan.miss_rate and scenario.hit_rate is None,
        f"hit rate set to {show_share(scenario.hit_rate or 0)}": scenario.hit_rate is not None,
        length_rules(plan): True,
    }
    return joined(parts, ", ")


def length_rules(plan: Plan) -> str:
    model, override = plan.model, plan.scenario.min_tokens
    parts = {
        f"minimum {model.min_tokens if override is None else override:,} tokens": True,
        f"cached in whole steps of {model.step_tokens:,}": model.step_tokens > 1,
        f"at most {model.max_cached_tokens or 0:,} cached": model.max_cached_tokens,
        f"the last {model.fresh_tail_tokens:,} never read": model.fresh_tail_tokens,
    }
    return joined(parts, ", ")


def traffic(scenario: Scenario) -> str:
    s, several = scenario, scenario.calls_per_task > 1
    arrival = f"in bursts every {show_duration(s.burst_every)}" if s.burst_every else "at random"
    if s.burst_every and s.burst_length:
        arrival += f", each {show_duration(min(s.burst_length, s.burst_every))} long,"
    parts = {
        f"{show_number(s.tasks_per_day)} {'task' if s.tasks_per_day == 1 else 'tasks'} a day {arrival} over {show_number(s.active_hours)}h": True,
        f"{counted(s.calls_per_task, 'call')} each" + several * f", {show_duration(s.call_gap)} apart": True,
        f"{show_share(s.pause_share)} of gaps are pauses (median {show_duration(s.pause_median)}, sigma {show_number(s.pause_spread)})": several
        and s.pause_share,
        f"{s.prefixes:,} distinct prefixes": s.prefixes > 1,
        f"fan-out of {s.fan_out:,}": s.fan_out > 1,
        f"{show_number(s.days_per_month)} days a month": True,
    }
    return joined(parts, "; ")


def price_summary(plan: Plan) -> str:
    scenario, rates = plan.scenario, plan.tariff.base
    text = f"{price(rates.input)} input, {price(rates.write[plan.ttl.name])} write, {price(rates.read)} read, {price(rates.output)} output per million tokens"
    if plan.ttl.stored:
        text += f", and {price(rates.storage_per_hour)} an hour to store them"
    adjustments = {
        "your own values": has_own_values(scenario),
        "batch pricing": scenario.batch,
        f"{show_share(scenario.discount)} off": scenario.discount,
    }
    if applied := joined(adjustments, " and "):
        text += f", with {applied}"
    return f"{text}. List prices of {scenario.priced_on}, from {provenance(plan.model)}"


def provenance(model: Model) -> str:
    return f"{model.source} (checked {model.checked_on})" if model.checked_on else model.source


def overflow(plan: Plan) -> str:
    if plan.calls == plan.scenario.calls_per_task:
        return ""
    return (
        f"The prompt outgrows the context window of {plan.model.name} after call {plan.calls:,} of "
        f"{plan.scenario.calls_per_task:,}. Later calls would be refused, so every bill here stops at that call."
    )


def notes(plan: Plan) -> list[str]:
    return [text for text in (overflow(plan), *caveats(plan)) if text]


def caveats(plan: Plan) -> list[str]:
    model, scenario = plan.model, plan.scenario
    found = []
    if reaches_long_context(plan):
        found.append(f"Calls above {plan.tariff.above_tokens:,} prompt tokens pay long-context prices on every token.")
    if scenario.batch:
        batch = model.modes["batch"]
        found.append(batch.note if batch.caches else "Batch calls get no cache discount on this model.")
    found += coming_changes(model, scenario.priced_on)
    unconfirmed = [*model.unconfirmed, plan.ttl.unconfirmed]
    if plan.ttl.best_effort:
        unconfirmed.insert(
            0, "Hits are not guaranteed; the lifetime and stray misses are assumptions that you can edit."
        )
    found += [f"Unconfirmed: {text}" for text in unconfirmed if text]
    return [text for text in [*found, *model.notes] if text]


def reaches_long_context(plan: Plan) -> bool:
    return (
        plan.prompt.head + plan.prompt.tail + (plan.calls - 1) * plan.scenario.history_tokens > plan.tariff.above_tokens
    )


def coming_changes(model: Model, day: date) -> list[str]:
    found = [f"Prices change on {prices.start}." for prices in model.usd_per_mtok if prices.start > day][:1]
    if model.coming and model.coming.on > day:
        found.append(f"On {model.coming.on}: {model.coming.what}.")
    if model.retires_on:
        found.append(f"{'Retires' if model.retires_on > day else 'Retired'} on {model.retires_on}.")
    return found

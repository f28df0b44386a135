"""Advice in words."""

from collections.abc import Callable
from itertools import groupby

from ...model.analysis.advice import Advice, Option
from ...model.analysis.what_if import Flip
from ...model.estimate import Period
from ...model.scenario.units import rounded, show_duration
from ..document import Verdict
from ..figures import amount, counted, money, percent, span
from ..table import Table
from .summary import comparable_period, per

_EXTRAS = {"history": "caching the history", "prefix-only": "only the prefix cached", "stagger": "one call sent first"}
# For each input: how to show a value, and the sentence for crossing it downward and upward.
_FLIPS: dict[str, tuple[Callable[[float], str], str, str]] = {
    "hit_rate": (percent, "under {} of calls hit", "over {} of calls hit"),
    "pause_share": (percent, "fewer than {} of gaps are pauses", "more than {} of gaps are pauses"),
    "burst_every": (span, "bursts come less than {} apart", "bursts come more than {} apart"),
    "tasks_per_day": (
        lambda tasks: amount(rounded(tasks)),
        "there are fewer than {} tasks a day",
        "there are more than {} tasks a day",
    ),
    "call_gap": (span, "calls come less than {} apart", "calls come more than {} apart"),
}


def describe(option: Option) -> str:
    plan, scenario = option.result.plan, option.scenario
    special = {
        "off": "no caching",
        "default": "the provider's default (change nothing)",
        "current": "your current set-up",
    }
    if option.base in special:
        return special[option.base]
    base = f"{plan.ttl.name} TTL"
    if plan.ttl.adjustable:
        base = f"explicit cache for {show_duration(plan.lifetime)}" if plan.ttl.stored else "automatic cache"
    words = _EXTRAS | {
        "keepalive": f"up to {counted(scenario.keepalive_pings, 'keep-alive ping')}",
        "pad": f"padding to {plan.prompt.head:,} tokens",
        f"{scenario.history_ttl}": f"{scenario.history_ttl} on the history",
    }
    return " + ".join([base, *(words[extra] for extra in option.extras)])


def sentence_case(text: str) -> str:
    return text[:1].upper() + text[1:]


def saving(advice: Advice, option: Option, period: Period) -> float:
    return (advice.current.cost - option.cost) * option.result.tasks_per(period)


def _condition(flip: Flip) -> str:
    show, below, above = _FLIPS[flip.input]
    return (above if flip.is_upward else below).format(show(flip.value))


def verdict(advice: Advice, flips: list[Flip], period: Period) -> Verdict:
    winner, cheapest, period = advice.winner, advice.options[0], comparable_period(advice.current.scenario, period)
    details = []
    if winner is advice.current:
        headline = f"Keep {describe(winner)}: " + (
            "nothing on offer is cheaper." if winner.cost == cheapest.cost else "nothing else saves enough to matter."
        )
    else:
        headline = f"Switch to {describe(winner)}: it saves {per(saving(advice, winner, period), period)} over {describe(advice.current)}."
    if winner.cost > cheapest.cost:
        extra = saving(advice, cheapest, period) - saving(advice, winner, period)
        details.append(f"{sentence_case(describe(cheapest))} would save just {per(extra, period)} more.")
    for rival, its_flips in groupby(flips, key=lambda flip: describe(flip.rival)):
        when = map(_condition, its_flips)
        details.append(f"{sentence_case(rival)} wins instead once {', or once '.join(when)}.")
    if not flips and len(advice.options) > 1:
        details.append("That holds across the range of traffic tried.")
    if (needed := winner.result.break_even.hit_rate) and "pad" in winner.extras:
        details.append(f"Padding pays above {percent(needed)} hits.")
    if winner.scenario.hit_rate is not None:
        details.append("Every option is priced at the hit rate you set; derive it from traffic to compare lifetimes.")
    return Verdict(headline, " ".join(details))


def options(advice: Advice, period: Period) -> Table:
    period = comparable_period(advice.current.scenario, period)
    rows = [
        [
            sentence_case(describe(option)) + " (now)" * (option is advice.current and option.base != "current"),
            percent(option.result.read_share),
            money(option.result.per(period).cached),
            "" if option is advice.current else money(-saving(advice, option, period), signed=True),
        ]
        for option in advice.options
    ]
    columns = ["Strategy", "Tokens read", f"$ per {period}", "vs now"]
    return Table("Strategies, cheapest first", columns, rows, advice.options.index(advice.winner))

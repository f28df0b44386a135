"""How the answer moves with the inputs: where it flips, a map of winners, and what moves the bill most."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from ..estimate import Estimate, estimate_on
from ..scenario.inputs import InputError
from ..scenario.scenario import Scenario
from ..scenario.units import DAY, HOUR
from .advice import TRIVIAL, Advice, Option, advise_on
from .sweep import crossing
from .switching import STRATEGY_INPUTS, without

_GAPS = (10, 60, 240, 600, 1200, 2700, 2 * HOUR, 8 * HOUR)
_LADDERS: dict[str, tuple[float, ...]] = {
    "hit_rate": (0, 0.5, 1),
    "pause_share": (0, 0.01, 0.1, 0.3, 1),
    "burst_every": (*_GAPS, DAY),
    "tasks_per_day": (1, 10, 30, 100, 300, 1e3, 1e4, 1e5, 1e7),
    "call_gap": _GAPS,
}
_MAP_TRAFFIC = (3, 10, 30, 100, 300, 1e3, 1e4, 1e5)
_SENSITIVE = (
    *("prefix_tokens", "volatile_tokens", "output_tokens", "history_tokens", "calls_per_task", "tasks_per_day"),
    *("prefixes", "call_gap", "pause_share", "pause_median", "burst_every", "fan_out", "active_hours"),
    *("miss_rate", "hit_rate", "lifetime"),
)


class Flip(NamedTuple):
    """`rival` is the advice once `input` rises above `value`, or falls below it."""

    rival: Option
    input: str
    value: float
    is_upward: bool


def find_flips(advice: Advice) -> list[Flip]:
    """The nearest flip on either side, along the first input that has any."""
    for name in _deciding_inputs(advice.winner.scenario):
        if found := [flip for upward in (False, True) if (flip := _nearest_flip(advice, name, upward))]:
            return found
    return []


def _deciding_inputs(scenario: Scenario) -> list[str]:
    if scenario.hit_rate is not None:
        return ["hit_rate"]
    several = scenario.calls_per_task > 1
    applies = {
        "pause_share": several and (scenario.history_tokens or scenario.pause_share),
        "burst_every": scenario.burst_every,
        "tasks_per_day": True,
        "call_gap": several,
    }
    return [name for name, does in applies.items() if does]


def _nearest_flip(advice: Advice, name: str, upward: bool) -> Flip | None:
    winner, model = advice.winner, advice.winner.result.plan.model
    rivals = [
        option
        for place, option in enumerate(advice.options)
        if option is not winner and (place < 3 or not option.extras)
    ]

    def cost(option: Option, value: float) -> float:
        return estimate_on(option.scenario.replace(**{name: value}), model).per_task.cached

    winner_cost = cache(partial(cost, winner))

    def beats(rival: Option, value: float) -> bool:
        # A change has to save enough to matter, unless it is to no cache at all, or back to what is set up now.
        is_easy = rival.cost >= winner.cost and (rival.base == "off" or rival is advice.current)
        return cost(rival, value) * (1 + (1e-9 if is_easy else TRIVIAL)) < winner_cost(value)

    start = getattr(winner.scenario, name)
    for value in sorted(_LADDERS[name], reverse=not upward):
        if value == start or (value > start) != upward:
            continue
        if ahead := [rival for rival in rivals if beats(rival, value)]:
            edge = crossing(lambda at: not any(beats(rival, at) for rival in ahead), start, value)
            first = min(ahead, key=lambda rival: cost(rival, edge))
            there = advise_on(first.scenario.replace(**{name: edge}), model)
            return Flip(
                first if first.base == "off" or there.winner.name == winner.name else there.winner, name, edge, upward
            )
        start = value
    return None


class StrategyMap(NamedTuple):
    gap_input: str
    gaps: tuple[float, ...]
    traffic: tuple[float, ...]
    winners: dict[tuple[float, float], Option]  # by tasks a day and gap


def strategy_map(current: Estimate) -> StrategyMap:
    model = current.plan.model
    plain = without(current.plan.scenario, "hit_rate", *STRATEGY_INPUTS)
    gap_input, gaps = "call_gap", tuple[float, ...](_GAPS)
    if plain.burst_every or plain.calls_per_task == 1:
        gap_input, gaps = "burst_every", (0, *_GAPS[1:])
    elif plain.pause_share:
        gap_input = "pause_median"
    winners = {
        (tasks, gap): advise_on(plain.replace(tasks_per_day=tasks, **{gap_input: gap}), model).simplest
        for tasks in _MAP_TRAFFIC
        for gap in gaps
    }
    return StrategyMap(gap_input, gaps, _MAP_TRAFFIC, winners)


class Lever(NamedTuple):
    input: str
    value: float
    change: float  # dollars a month


def levers(current: Estimate) -> list[list[Lever]]:
    """The change in the monthly bill when each input is halved and doubled, largest first."""
    found = [list(_halved_and_doubled(current, name)) for name in _SENSITIVE]
    moving = [pair for pair in found if any(abs(lever.change) > current.per_month.cached * 1e-4 for lever in pair)]
    return sorted(moving, key=lambda pair: -max(abs(lever.change) for lever in pair))


def _halved_and_doubled(current: Estimate, name: str) -> Iterator[Lever]:
    plan, field = current.plan, Scenario.fields()[name]
    assumed = {"miss_rate": plan.miss_rate, "lifetime": plan.lifetime if plan.ttl.adjustable else 0}
    now = assumed.get(name, getattr(plan.scenario, name))
    for factor in (0.5, 2) if now else ():
        value = field.type(min(max(now * factor, field.input.low), field.input.high))
        with suppress(InputError):
            changed = estimate_on(plan.scenario.replace(**{name: value}), plan.model)
            if value != now and changed.plan.calls >= min(plan.calls, changed.plan.scenario.calls_per_task):
                yield Lever(name, value, changed.per_month.cached - current.per_month.cached)

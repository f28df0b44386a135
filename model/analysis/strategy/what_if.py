"""How the answer moves with the inputs: where the advice flips, and what moves the bill most."""

from collections.abc import Iterator
from typing import NamedTuple

from ...estimate import estimate_on
from ...result import Estimate
from ...scenario.scenario import Scenario
from ...scenario.units import DAY, HOUR
from ..sweep import crossing, sweep
from .advice import Advice, Option, recommend_on

_GAPS = (10, 60, 240, 600, 1200, 2700, 2 * HOUR, 8 * HOUR)
_LADDERS: dict[str, tuple[float, ...]] = {
    "hit_rate": (0, 0.5, 1),
    "pause_share": (0, 0.01, 0.1, 0.3, 1),
    "burst_every": (*_GAPS, DAY),
    "tasks_per_day": (1, 10, 100, 1e3, 1e4, 1e5, 1e7),
    "call_gap": _GAPS,
}
_SENSITIVE = (
    *("prefix_tokens", "tenant_tokens", "volatile_tokens", "output_tokens", "history_tokens", "compact_at"),
    *("calls_per_task", "calls_spread", "tasks_per_day", "tenants", "prefixes", "call_gap", "pause_share"),
    *("pause_median", "burst_every", "fan_out", "active_hours", "peak_ratio", "miss_rate", "hit_rate", "lifetime"),
)


class Flip(NamedTuple):
    """`rival` is recommended once `input` rises above `value`, or falls below it."""

    rival: Option
    input: str
    value: float
    is_upward: bool


def find_flips(advice: Advice) -> list[Flip]:
    """The nearest flip on either side, along the first input that has any."""
    for name in _deciding_inputs(advice.current.scenario):
        if found := [flip for upward in (False, True) if (flip := _nearest_flip(advice, name, upward))]:
            return found
    return []


def _deciding_inputs(scenario: Scenario) -> list[str]:
    if scenario.hit_rate is not None:
        return ["hit_rate"]
    several = scenario.calls_per_task > 1
    applies = {
        "burst_every": scenario.burst_every,
        "pause_share": several and (scenario.history_tokens or scenario.pause_share),
        "tasks_per_day": True,
        "call_gap": several,
    }
    return [name for name, does in applies.items() if does]


def _nearest_flip(advice: Advice, name: str, upward: bool) -> Flip | None:
    plan, recommended = advice.current.result.plan, advice.best_alone

    def rival_at(value: float) -> Option | None:
        (there,) = sweep(recommend_on, plan.scenario, plan.model, name, [value])
        return there.recommended if there and there.recommended.name != recommended.name else None

    start = getattr(plan.scenario, name)
    for value in sorted(_LADDERS[name], reverse=not upward):
        if value == start or (value > start) != upward:
            continue
        if rival := rival_at(value):
            edge = crossing(lambda at: not rival_at(at), start, value, within=0.005)
            return Flip(rival_at(edge) or rival, name, edge, upward)
        start = value
    return None


class Lever(NamedTuple):
    input: str
    value: float
    change: float  # dollars a month


def levers(current: Estimate) -> list[list[Lever]]:
    """The change in the monthly bill when each input is halved and doubled, largest first."""
    found = [list(_halved_and_doubled(current, name)) for name in _SENSITIVE]
    moving = [pair for pair in found if any(abs(lever.change) > current.cost("month") * 1e-4 for lever in pair)]
    return sorted(moving, key=lambda pair: -max(abs(lever.change) for lever in pair))


def _halved_and_doubled(current: Estimate, name: str) -> Iterator[Lever]:
    plan = current.plan
    assumed = {"miss_rate": plan.strategy.miss_rate, "lifetime": plan.lifetime if plan.ttl.adjustable else 0}
    if now := assumed.get(name, getattr(plan.scenario, name)):
        for changed in filter(None, sweep(estimate_on, plan.scenario, plan.model, name, [now / 2, now * 2])):
            if (value := getattr(changed.plan.scenario, name)) != now:
                yield Lever(name, value, changed.cost("month") - current.cost("month"))

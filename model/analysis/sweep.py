"""One input moved over many values: for charts, slider tracks and the points at which an answer flips."""

import math
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

from ..catalog.schema import Model
from ..scenario.inputs import InputError
from ..scenario.scenario import Scenario
from .strategy.advice import Option, recommend_on

Answer = TypeVar("Answer")


class Stop(NamedTuple):
    """What a slider's track shows at one value."""

    caching_loses: bool
    recommended: Option


def sweep(
    answer: Callable[[Scenario, Model], Answer], scenario: Scenario, model: Model, name: str, values: Iterable[float]
) -> list[Answer | None]:
    """The answer at each value, or None where the model cannot run that."""

    def at(value: float) -> Answer | None:
        try:
            return answer(scenario.replace(**{name: scenario.fields()[name].nearest(value)}), model)
        except InputError:
            return None

    return [at(value) for value in values]


def stop_at(scenario: Scenario, model: Model) -> Stop:
    advice = recommend_on(scenario, model)
    return Stop(advice.current.result.per_task.saving < 0, advice.recommended)


def log_steps(low: float, high: float, count: int) -> list[float]:
    return [low * (high / low) ** (step / (count - 1)) for step in range(count - 1)] + [high]


def crossing(holds: Callable[[float], bool], true_at: float, false_at: float, within: float = 5e-4) -> float:
    """The value nearest to `true_at` at which `holds` fails, to `within` that share of itself."""
    for _ in range(14):
        middle = math.sqrt(true_at * false_at) or (true_at + false_at) / 2
        if abs(true_at - false_at) < middle * within:
            break
        true_at, false_at = (middle, false_at) if holds(middle) else (true_at, middle)
    return false_at

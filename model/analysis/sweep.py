"""Evenly spread values of an input, and where something changes sign between two of them."""

import math
from collections.abc import Callable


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

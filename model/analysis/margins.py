"""How much cheaper counts as cheaper. Advice, layouts, compaction and the audit's fixes all go by these."""

from collections.abc import Iterable

from ..result import Estimate
from ..scenario.units import rounded

TRIVIAL = 0.005  # a saving under this share of the bill is not worth a more complicated set-up
# Building something is recommended only if it saves both of these over the best that takes less building.
WORTH_BUILDING_SHARE, WORTH_BUILDING_DOLLARS = 0.05, 20


def task_cost(result: Estimate) -> float:
    """Without its last digits, so that rounding noise cannot break a tie."""
    return rounded(result.per_task.cached, 12)


def cheapest(results: Iterable[Estimate]) -> Estimate:
    """The first, of those that cost the same."""
    return min(results, key=task_cost)


def saves_enough(result: Estimate, against: Estimate) -> bool:
    return result.per_task.cached < against.per_task.cached * (1 - TRIVIAL)


def worth_building_below(monthly: float) -> float:
    """The monthly bill under which building something beats a set-up that costs this much."""
    return monthly - max(monthly * WORTH_BUILDING_SHARE, WORTH_BUILDING_DOLLARS)

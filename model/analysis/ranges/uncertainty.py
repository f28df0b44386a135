"""The range of a bill whose inputs are ranges, from a fixed set of quantiles."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ...cache.warmth import Method
from ...catalog.lookup import Catalog
from ...product import Product, estimate_product
from ...result import Period
from ...scenario.inputs import InputError
from ...scenario.ranges import NINTH_DECILE
from ..strategy.advice import Advice, recommend_on
from .quantiles import Spread, normal_points
from .unknowns import Unknown, at_deviations, find_unknowns

# A product of many workloads, or one on a sample timeline, gets fewer points, so that it still answers in time.
_POINTS_IN_ALL, _FEWEST_POINTS, _POINTS_FOR_ONE_INPUT, _POINTS_FOR_ADVICE = 240, 60, 40, 20


class Uncertainty(NamedTuple):
    unknowns: list[Unknown]  # the one that moves the bill most comes first
    swing: Spread  # the monthly bill at the two ends of that one's range
    samples: list[Product]  # equally likely
    few_samples: list[Product]  # spread anew, as every nth of the others would bunch up
    refused: float  # the share of cases that the model cannot run, and that are left out

    def bill(self, period: Period) -> Spread:
        return Spread.of(sample.cost(period) for sample in self.samples)

    def workload(self, number: int, period: Period) -> Spread:
        return Spread.of(sample.results[number].cost(period) for sample in self.samples)

    def uncached(self, number: int, period: Period) -> Spread:
        """Of one workload."""
        results = (sample.results[number] for sample in self.samples)
        return Spread.of(result.per_task.uncached * result.tasks_per(period) for result in results)


def find_uncertainty(product: Product, catalog: Catalog) -> Uncertainty | None:
    """None where every input is exact."""
    if not (unknowns := find_unknowns(product)):
        return None

    def priced(deviations: Sequence[float]) -> Product | None:
        try:
            return estimate_product(at_deviations(product, unknowns, deviations), catalog)
        except InputError:
            return None

    def alone(moved: Unknown, deviation: float) -> float:
        return (priced([deviation if each is moved else 0 for each in unknowns]) or product).cost("month")

    ends = [(alone(each, -NINTH_DECILE), alone(each, NINTH_DECILE)) for each in unknowns]
    slopes = [math.log(high / low) if low and high else 0 for low, high in ends]

    def sampled(number: int) -> list[Product]:
        return [sample for point in normal_points(slopes, number) if (sample := priced(point))]

    number = _point_count(product, len(unknowns))
    samples = sampled(number)
    ranked = sorted(zip(unknowns, ends, strict=True), key=lambda pair: -abs(pair[1][1] - pair[1][0]))
    return Uncertainty(
        unknowns=[unknown for unknown, _ in ranked],
        swing=Spread(*sorted(ranked[0][1])),
        samples=samples or [product],
        few_samples=sampled(_POINTS_FOR_ADVICE) or [product],
        refused=1 - len(samples) / number,
    )


def how_often_it_holds(advice: Advice, uncertainty: Uncertainty, workload: int) -> float:
    """The share of the samples in which this workload gets the same recommendation."""
    plans = [sample.results[workload].plan for sample in uncertainty.few_samples]
    name = advice.best_alone.name
    return sum(recommend_on(plan.scenario, plan.model).best_alone.name == name for plan in plans) / len(plans)


def _point_count(product: Product, unknowns: int) -> int:
    if unknowns == 1:
        return _POINTS_FOR_ONE_INPUT
    hits = [hit for result in product.results for hit in result.working.hits]
    if any(hit.derivation and hit.derivation.method is Method.TIMELINE for hit in hits):
        return _FEWEST_POINTS
    in_all = _POINTS_IN_ALL * (2 if unknowns > 3 else 1)  # more directions to cover
    return max(_FEWEST_POINTS, in_all // len(product.results))

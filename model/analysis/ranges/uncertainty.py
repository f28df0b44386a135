"""The range of a bill whose inputs are ranges, from a fixed set of quantiles."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

from ...cache.warmth import Method
from ...catalog.lookup import Catalog
from ...product import Product, estimate_product
from ...result import Period
from ...scenario.inputs import InputError
from ...scenario.ranges import NINTH_DECILE
from ..strategy.advice import Advice, recommend_on
from .unknowns import Unknown, at_deviations, find_unknowns

# A product of many workloads, or one on a sample timeline, gets fewer points, so that it still answers in time.
_POINTS_IN_ALL, _FEWEST_POINTS, _POINTS_FOR_ONE_INPUT, _POINTS_FOR_ADVICE = 240, 60, 40, 20


class Spread(NamedTuple):
    """Eight times in ten the bill lies between these."""

    low: float
    high: float

    @classmethod
    def of(cls, values: Iterable[float]) -> "Spread":
        ordered = sorted(values)

        def percentile(share: float) -> float:
            below, fraction = divmod(max(0, share * len(ordered) - 0.5), 1)
            lower, upper = ordered[int(below)], ordered[min(int(below) + 1, len(ordered) - 1)]
            return lower + fraction * (upper - lower)

        return cls(percentile(0.1), percentile(0.9))


class Uncertainty(NamedTuple):
    unknowns: list[Unknown]  # the one that moves the bill most comes first
    swing: Spread  # the monthly bill at the two ends of that one's range
    samples: list[Product]  # equally likely
    refused: float  # the share of cases that the model cannot run, and that are left out

    def bill(self, period: Period) -> Spread:
        return Spread.of(sample.cost(period) for sample in self.samples)

    def workload(self, number: int, period: Period) -> Spread:
        return Spread.of(sample.results[number].cost(period) for sample in self.samples)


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
    points = list(
        _points(
            [math.log(high / low) if low and high else 0 for low, high in ends], _point_count(product, len(unknowns))
        )
    )
    samples = [sample for point in points if (sample := priced(point))]
    ranked = sorted(zip(unknowns, ends, strict=True), key=lambda pair: -abs(pair[1][1] - pair[1][0]))
    refused = 1 - len(samples) / len(points)
    return Uncertainty([unknown for unknown, _ in ranked], Spread(*sorted(ranked[0][1])), samples or [product], refused)


def how_often_it_holds(advice: Advice, uncertainty: Uncertainty, workload: int) -> float:
    """The share of the samples in which this workload gets the same recommendation."""
    stride = max(1, len(uncertainty.samples) // _POINTS_FOR_ADVICE)
    plans = [sample.results[workload].plan for sample in uncertainty.samples[stride // 2 :: stride]]
    name = advice.recommended.name
    return sum(recommend_on(plan.scenario, plan.model).recommended.name == name for plan in plans) / len(plans)


def _point_count(product: Product, unknowns: int) -> int:
    if unknowns == 1:
        return _POINTS_FOR_ONE_INPUT
    hits = [hit for result in product.results for hit in result.working.hits]
    if any(hit.derivation and hit.derivation.method is Method.TIMELINE for hit in hits):
        return _FEWEST_POINTS
    in_all = _POINTS_IN_ALL * (2 if unknowns > 3 else 1)  # more directions to cover
    return max(_FEWEST_POINTS, in_all // len(product.results))


def _points(slopes: list[float], number: int) -> Iterator[list[float]]:
    """Evenly spread normal points. They are exactly even along the direction in which the bill rises fastest."""
    from statistics import NormalDist  # slow to import, and exact inputs do without it

    normal, length = NormalDist(), math.hypot(*slopes)
    strides = [math.sqrt(prime) for prime in islice(_primes(), len(slopes) - 1)]
    # The mirror that takes the first axis to that direction.
    mirror = [(slope / length if length else 0) - (axis == 0) for axis, slope in enumerate(slopes)]
    mirror_size = sum(part * part for part in mirror)
    for rank in range(number):
        point = [
            normal.inv_cdf((rank + 0.5) / number),
            *(normal.inv_cdf((rank + 0.5) * stride % 1) for stride in strides),
        ]
        along = 2 * sum(a * b for a, b in zip(point, mirror, strict=True)) / mirror_size if mirror_size > 1e-12 else 0
        yield [value - along * part for value, part in zip(point, mirror, strict=True)]


def _primes() -> Iterator[int]:
    return (number for number in count(2) if all(number % factor for factor in range(2, math.isqrt(number) + 1)))

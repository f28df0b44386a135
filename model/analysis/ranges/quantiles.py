"""Fixed points that stand in for random draws, so that a link always gives the same range."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple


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


def normal_points(slopes: list[float], number: int) -> Iterator[list[float]]:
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


def evened(values: Sequence[float], points: Sequence[Sequence[float]], slopes: list[float]) -> Iterator[float]:
    """The values as if their points were exactly even along these slopes, which are of the values' logarithm."""
    from statistics import NormalDist

    normal, length = NormalDist(), math.hypot(*slopes)
    rises = (sum(a * b for a, b in zip(point, slopes, strict=True)) for point in points)
    for rank, (rise, value) in enumerate(sorted(zip(rises, values, strict=True))):
        yield value * math.exp(length * normal.inv_cdf((rank + 0.5) / len(values)) - rise)


def _primes() -> Iterator[int]:
    return (number for number in count(2) if all(number % factor for factor in range(2, math.isqrt(number) + 1)))

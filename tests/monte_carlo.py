"""A bill's range by plain Monte Carlo: every ranged input drawn at random, and each draw priced as exact numbers."""

import math
import random
from statistics import NormalDist, quantiles

from cachecost.model import Scenario, estimate
from cachecost.model.analysis.ranges.uncertainty import find_uncertainty
from cachecost.model.product import estimate_product
from cachecost.model.scenario.workloads import Workload, linked

_NINTH_DECILE = NormalDist().inv_cdf(0.9)
_RANGES = {  # the lowest start, the highest start, and the most that the end is times the start
    "prefix_tokens": (500, 20_000, 4),
    "history_tokens": (100, 1500, 4),
    "output_tokens": (50, 500, 4),
    "calls_per_task": (2, 12, 6),
    "tasks_per_day": (10, 20_000, 10),
    "call_gap": (5, 200, 6),
    "tenants": (10, 2000, 10),
    "pause_share": (0.02, 0.2, 4),
    "miss_rate": (0.01, 0.1, 5),
}


def ranged_inputs(seed):
    """Exact inputs, and the two ends of one to six others."""
    rng, ends = random.Random(seed), {}
    for name, (lowest, highest, widest) in _RANGES.items():
        low = math.exp(rng.uniform(math.log(lowest), math.log(highest)))
        ends[name] = tuple(_rounded(name, value) for value in (low, low * rng.uniform(1.5, widest)))
    ranged = rng.sample(list(ends), rng.randint(1, 6))
    exact = {name: low for name, (low, _) in ends.items() if name not in ranged}
    exact |= {
        "model": rng.choice(["claude-opus-5", "claude-haiku-4-5", "claude-haiku-5-5"]),
        "ttl": rng.choice(["5m", "1h"]),
    }
    return exact | {"priced_on": "2027-01-02", "tenant_tokens": 2000}, {name: ends[name] for name in ranged}


def with_ranges(exact, ranges):
    return Scenario(**exact, **{name: f"{low}..{high}" for name, (low, high) in ranges.items()})


def forecast_deciles(exact, ranges, catalog):
    product = estimate_product(linked([Workload(with_ranges(exact, ranges))]), catalog)
    return tuple(find_uncertainty(product, catalog).bill("month"))


def drawn_deciles(exact, ranges, catalog, draws):
    """The 10th and 90th percentiles of the month's bill."""
    rng, bills = random.Random(0), []
    for _ in range(draws):
        inputs = {name: _drawn(rng, name, *ends) for name, ends in ranges.items()}
        bills.append(estimate(Scenario(**exact, **inputs), catalog).cost("month"))
    low, *_, high = quantiles(bills, n=10)
    return low, high


def _is_share(name):
    return _RANGES[name][1] < 1


def _rounded(name, value):
    return round(value, 4) if _is_share(name) else round(value)


def _drawn(rng, name, low, high):
    """Lognormal, a share on its odds, and held to what the input allows."""
    low, high = (math.log(end / (1 - end) if _is_share(name) else end) for end in (low, high))
    size = math.exp(rng.gauss((low + high) / 2, (high - low) / 2 / _NINTH_DECILE))
    if _is_share(name):
        return size / (1 + size)
    if name.endswith("_tokens") or name == "tenants":
        return min(max(1, round(size)), 190_000)
    return min(max(1, size), 10_000) if name == "calls_per_task" else size

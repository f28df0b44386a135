"""The formulas beside the simulator, on more seeded scenarios than the tests run."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median

from tests.helpers import CATALOG
from tests.random_scenarios import FAMILIES, seeded_error


def _error(family, seed):
    return abs(seeded_error(family, seed, CATALOG))


def main(scenarios=100):
    print("| Strategy | Scenarios | Within 2% | Median error | Worst |\n|---|---:|---:|---:|---:|")
    with ProcessPoolExecutor() as pool:
        for family in FAMILIES:
            seeds = range(1000, 1000 + int(scenarios) * (5 if family == "any TTL" else 1))  # not the tests' seeds
            errors = list(pool.map(partial(_error, family), seeds))
            within = sum(error <= 0.02 for error in errors)
            print(f"| {family} | {len(errors)} | {within} | {median(errors):.2%} | {max(errors):.1%} |", flush=True)

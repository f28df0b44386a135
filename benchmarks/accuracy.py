"""Bills beside the simulator, advice beside exhaustive search and ranges beside Monte Carlo, at length."""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import median

from cachecost.model import advise, estimate, load_catalog
from tests.comparison import TOLERANCE, compare
from tests.exhaustive import cheapest, scenario_to_advise
from tests.monte_carlo import drawn_deciles, forecast_deciles, ranged_inputs
from tests.random_scenarios import FAMILIES, seeded_scenario

CATALOG = load_catalog()
_FIRST_SEED = 10_000  # not the tests' seeds


def _trial(family, requests, seed):
    """The cached bill's gap, and the CPU seconds that its first estimate took."""
    scenario, start = seeded_scenario(family, seed, CATALOG), time.process_time()
    estimate(scenario, CATALOG)
    seconds = time.process_time() - start
    return compare(scenario, CATALOG, requests).cached, seconds


def _overpaid(seed):
    scenario = scenario_to_advise(seed, CATALOG)
    return advise(scenario, CATALOG).winner.result.per_day.cached / cheapest(scenario, CATALOG).per_day.cached - 1


def _range_errors(seed):
    inputs = ranged_inputs(seed)
    pairs = zip(forecast_deciles(*inputs, CATALOG), drawn_deciles(*inputs, CATALOG, 20_000), strict=True)
    return [abs(forecast / drawn - 1) for forecast, drawn in pairs]


def _row(name, trials):
    gaps, seconds = zip(*trials, strict=True)
    errors = [abs(gap.error) for gap in gaps]
    return (
        f"| {name} | {len(gaps)} | {median(errors):.2%} | {median(gap.standard_error for gap in gaps):.2%} "
        f"| {sum(error <= TOLERANCE for error in errors)} | {sum(not gap.agrees for gap in gaps)} "
        f"| {max(gap.beyond_noise for gap in gaps):.1%} | {median(seconds) * 1000:.1f} ms | {max(seconds) * 1000:.0f} ms |"
    )


def main(scenarios=100, requests=300_000):
    seeds, every = range(_FIRST_SEED, _FIRST_SEED + int(scenarios)), []
    print(
        "| Family | Scenarios | Median error | Median standard error | Within 2% | Off by over 2% beyond noise "
        "| Worst beyond noise | Median time | Slowest |\n|---" + "|---:" * 8 + "|"
    )
    with ProcessPoolExecutor() as pool:
        for family in FAMILIES:
            trials = list(pool.map(partial(_trial, family, int(requests)), seeds))
            every += trials
            print(_row(family, trials), flush=True)
        print(_row("All", every))
        overpaid = list(pool.map(_overpaid, seeds))
        ranges = [error for both in pool.map(_range_errors, seeds[::5]) for error in both]
    close = sum(share <= 0.01 for share in overpaid)
    print(
        f"\nAdvice is within 1% of exhaustive search in {close} of {len(overpaid)}; at worst {max(overpaid):.1%} above."
    )
    close = sum(error <= 0.03 for error in ranges)
    print(f"Percentiles are within 3% of Monte Carlo in {close} of {len(ranges)}; at worst {max(ranges):.1%} off.")

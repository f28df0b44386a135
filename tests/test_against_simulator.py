"""The forecast beside the simulator. `benchmarks/accuracy.py` runs many more scenarios, each for longer."""

from statistics import median, stdev

import pytest
import yaml
from pytest import approx

from cachecost.model import Scenario, estimate
from cachecost.model.scenario.blocks import Block
from tests.comparison import compare
from tests.helpers import CATALOG, CODING, JOB, scenario
from tests.random_scenarios import FAMILIES, seeded_scenario
from tests.simulator import simulate


def gaps(given, requests=25_000):
    return compare(given, CATALOG, requests)


def cases(reference, name):
    return yaml.safe_load((reference / "cases" / f"{name}.yaml").read_text())


def workloads(case):
    shared = dict(case["scenario"])
    owns = shared.pop("workloads", {"only": {}}).values()
    alone = [Scenario(**shared | own) for own in owns]
    return [each.beside_others(other for other in alone if other is not each) for each in alone]


def test_the_simulator_itself_gives_worked_figures():
    assert simulate(scenario(**JOB), CATALOG).per_day == approx(3.708)
    assert simulate(scenario(**JOB, ttl="1h"), CATALOG).per_day == approx(2.937)
    assert simulate(scenario(**JOB, caching="off"), CATALOG).per_day == approx(10.656)


def test_the_simulator_knows_its_own_noise():
    runs = [simulate(scenario(**CODING), CATALOG, 40_000, seed).cached for seed in range(16)]
    assert median(run.standard_error for run in runs) == approx(stdev(run.dollars for run in runs), rel=0.4)


@pytest.mark.parametrize("family", FAMILIES)
def test_random_scenarios_are_within_2_percent(family):
    found = {seed: gaps(seeded_scenario(family, seed, CATALOG)) for seed in range(6)}
    assert {seed: both for seed, both in found.items() if not both.agree} == {}
    assert median(both.cached.standard_error for both in found.values()) < 0.01


@pytest.mark.parametrize("fan_out", [33, 100, 1000])
@pytest.mark.parametrize("call_gap", ["10s", "10m"])
def test_a_rare_pause_hardly_moves_a_wide_fan_out(fan_out, call_gap):
    given = scenario(calls_per_task=3, tasks_per_day=10 * fan_out, fan_out=fan_out, call_gap=call_gap)
    paused = given.replace(pause_share=0.0001)
    assert estimate(paused, CATALOG).per_day.cached == approx(estimate(given, CATALOG).per_day.cached, rel=0.02)
    assert gaps(paused).cached.agrees


@pytest.mark.parametrize("hours", [10, 18, 23, 48, 168])
def test_a_busy_cache_object_is_rented_for_every_hour_once(hours):
    given = scenario(
        model="gemini-3.1-pro-preview", prefix_tokens=50_000, tasks_per_day=5000, ttl="explicit", lifetime=f"{hours}h"
    )
    # Reads at $0.20, rent at $4.50 an hour and each creation at $2, all by the million tokens.
    by_hand = 0.05 * (5000 * 0.2 + 24 * 4.5 + 24 / hours * 2)
    assert estimate(given, CATALOG).per_day.cached == approx(by_hand, rel=0.002)
    assert simulate(given, CATALOG).per_day == approx(by_hand, rel=0.002)


@pytest.mark.parametrize(("tasks", "hit_rate"), [(0.4, 0), (1.49, 0.49 / 1.49), (1.5, 1 / 3), (2.25, 1.25 / 2.25)])
def test_a_daily_burst_keeps_its_fraction_of_a_task(tasks, hit_rate):
    given = scenario(tasks_per_day=tasks, burst_every="24h")
    assert estimate(given, CATALOG).hit_rate == approx(hit_rate, abs=0.005)
    assert simulate(given, CATALOG).hit_rate == approx(hit_rate, abs=0.01)


_SCATTERED = {"calls_per_task": 3, "pause_share": 0.1, "burst_every": "1h"}
_HOURLY = scenario(tasks_per_day=24, burst_every="1h")
_TWELVE_HOURS = {"model": "gpt-6.2-sol", "ttl": "12h"}
_RENTED = scenario(model="gemini-3.8-flash", ttl="explicit", lifetime="1h", tasks_per_day=6, active_hours=4)
CORNERS = {
    "a fan-out without gaps": scenario(**_SCATTERED | {"pause_share": 0.0001}, call_gap=0, fan_out=4, tasks_per_day=8),
    "stragglers that bridge two bursts": scenario(**_SCATTERED, fan_out=5000, tasks_per_day=120_000, pause_spread=2),
    "long gaps after a short window": scenario(calls_per_task=4, call_gap="4.7h", active_hours=0.25, tasks_per_day=100),
    "history outlives a fixed expiry": scenario(
        **_TWELVE_HOURS, prefix_tokens=50_000, history_tokens=100, calls_per_task=5, call_gap="2h", tasks_per_day=2
    ),
    "strays in a fan-out restart a fixed expiry": scenario(
        **_TWELVE_HOURS, fan_out=36, tasks_per_day=108, miss_rate=0.01
    ),
    "quiet and busy days share a rented object": _RENTED.replace(
        lifetime="24h", burst_every="24h", burst_length="16h", tasks_per_day=1.56, prefixes=2
    ),
    "beside a job that starts as the window opens": scenario(tasks_per_day=20, active_hours=0.25).beside_others(
        [_HOURLY]
    ),
    "a fan-out's history keeps its schedule beside the clock": scenario(
        history_tokens=500, calls_per_task=16, fan_out=9, tasks_per_day=1.8, burst_every="17s"
    ).with_blocks([Block(tokens=1500, varies="period", every="1h")]),
    "two jobs at the same instant": _HOURLY.beside_others([_HOURLY]),
    "beside a longer fixed expiry": scenario(model="gpt-6.2-sol", tasks_per_day=10).beside_others(
        [scenario(**_TWELVE_HOURS, tasks_per_day=10)]
    ),
    "one rented object for two workloads": _RENTED.beside_others([_RENTED.replace(active_hours=24)]),
}


@pytest.mark.parametrize("corner", CORNERS)
def test_corners_of_the_cache_rules(corner):
    found = gaps(CORNERS[corner]).cached
    assert found.agrees, found


def test_independently_simulated_shapes(reference):
    for case in cases(reference, "simulated_shapes"):
        days = [estimate(each, CATALOG).per_day for each in workloads(case)]
        for bill in ("cached", "uncached"):
            assert sum(getattr(day, bill) for day in days) == approx(case["per_day"][bill], rel=0.02), case


@pytest.mark.parametrize("name", ["simulated", "simulated_shapes"])
def test_the_simulator_agrees_with_an_independent_one(reference, name):
    for case in cases(reference, name):
        runs = [simulate(each, CATALOG, 30_000).cached for each in workloads(case)]
        noise = 3 * sum(run.standard_error for run in runs)
        expected = case["per_day"]["cached"]
        assert sum(run.dollars for run in runs) == approx(expected, abs=0.005 * expected + noise), case

import pytest
from pytest import approx

from tests.helpers import CATALOG, JOB, scenario
from tests.random_scenarios import FAMILIES, seeded_error
from tests.simulator import simulate


def test_the_simulator_itself_gives_worked_figures():
    assert simulate(scenario(**JOB), CATALOG).per_day == approx(3.708)
    assert simulate(scenario(**JOB, ttl="1h"), CATALOG).per_day == approx(2.937)
    assert simulate(scenario(**JOB, caching="off"), CATALOG).per_day == approx(10.656)


def test_99_of_100_random_scenarios_are_within_2_percent():
    errors = {seed: seeded_error("any TTL", seed, CATALOG) for seed in range(100)}
    assert len([seed for seed, error in errors.items() if abs(error) > 0.02]) <= 1, errors


@pytest.mark.parametrize("family", [name for name in FAMILIES if name != "any TTL"])
def test_each_strategy_is_within_2_percent(family):
    assert max(abs(seeded_error(family, seed, CATALOG)) for seed in range(20)) < 0.02

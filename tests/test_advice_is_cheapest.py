import pytest

from cachecost.model import advise
from tests.exhaustive import cheapest, scenario_to_advise
from tests.helpers import CATALOG, scenario


def assert_nothing_is_cheaper(given):
    found, best = advise(given, CATALOG).winner.result, cheapest(given, CATALOG)
    # Advice leaves out what saves under 0.5%, and then takes the simplest option within another 0.5%.
    assert found.per_day.cached <= best.per_day.cached * 1.01, best.plan.scenario.as_text()


def test_padding_pings_and_a_long_ttl_that_pay_only_together():
    assert_nothing_is_cheaper(scenario(model="claude-haiku-4-5", prefix_tokens=3000, tasks_per_day=30))


@pytest.mark.parametrize("seed", [*range(8), 27])
def test_no_set_up_is_cheaper_than_the_advised_one(seed):
    assert_nothing_is_cheaper(scenario_to_advise(seed, CATALOG))

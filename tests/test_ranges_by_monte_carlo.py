import pytest
from pytest import approx

from tests.helpers import CATALOG
from tests.monte_carlo import drawn_deciles, forecast_deciles, ranged_inputs


@pytest.mark.parametrize("seed", [1, 3, 5])  # narrow bills, whose percentiles a few thousand draws settle to 1%
def test_a_bills_range_is_within_3_percent_of_monte_carlo(seed):
    inputs = ranged_inputs(seed)
    assert forecast_deciles(*inputs, CATALOG) == approx(drawn_deciles(*inputs, CATALOG, 2000), rel=0.03)

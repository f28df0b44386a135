import math
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from cachecost.model import InputError, Scenario, estimate
from cachecost.model.analysis.break_even import Axis
from cachecost.model.cache.tokens import count, stretch_of
from cachecost.model.scenario.yaml_text import read_mapping
from cachecost.ui.charts.break_even import break_even_chart
from cachecost.ui.views import bill_tables, summary
from cachecost.ui.workspace import View, query_of, read_flat
from tests.helpers import CATALOG, scenario
from tests.strategies import scenarios, workspaces


@settings(max_examples=500)
@given(scenarios())
def test_any_scenario_gives_finite_non_negative_bills(given_scenario):
    result = estimate(given_scenario, CATALOG)
    bill = result.per_month
    assert all(math.isfinite(value) and value >= 0 for value in (*bill.tokens, *bill.dollars, *bill[3:]))
    assert 0 <= result.hit_rate <= 1 + 1e-12
    assert bill.cached == approx(sum(bill.dollars))
    assert summary.verdict(result, "month").headline.endswith(".")
    assert "nan" not in (bill_tables.arithmetic(result).text() + bill_tables.bills(result, "day").text()).split()


@given(scenarios())
def test_a_task_in_stretches_equals_its_calls_one_by_one(given_scenario):
    result = estimate(given_scenario.replace(calls_per_task=min(60, given_scenario.calls_per_task)), CATALOG)
    plan = result.plan
    calls = [stretch_of(plan, index, index + 1) for index in range(plan.calls)]
    assert result.per_task.tokens.read == approx(sum(count(plan, call).read for call in calls), abs=1e-6)
    assert sum(result.per_task.dollars[:4]) == approx(
        sum(plan.tariff.at(call.prompt).cost(count(plan, call)) for call in calls)
    )


@settings(max_examples=60)
@given(scenarios(), st.sampled_from(get_args(Axis)))
def test_any_scenario_can_be_charted(given_scenario, axis):
    rows = break_even_chart(estimate(given_scenario, CATALOG), axis, "month").rows
    assert all(math.isfinite(row["x"]) and math.isfinite(row.get("y", 0)) for row in rows)


@given(workspaces)
def test_any_workspace_survives_a_link_and_a_file(workspace):
    assert read_flat(query_of(workspace.link("http://localhost/")), CATALOG, scenario()) == (workspace, [])
    assert read_flat(read_mapping(workspace.as_yaml().encode(), "file"), CATALOG, scenario()) == (workspace, [])


keys = st.sampled_from(
    [*Scenario.fields(), *View.fields(), "version", "block1.tokens", "block2.every", "before.ttl", "before.model"]
) | st.text(max_size=9)
texts = (
    st.text("0123456789.,-+ekmhs% ", max_size=8)
    | st.text(max_size=8)
    | st.sampled_from(["nan", "inf", "1e999", "null", "9" * 5000, "claude-opus-5"])
)


@settings(max_examples=400)
@given(st.dictionaries(keys, texts | st.lists(texts, max_size=1), max_size=6))
def test_any_link_gives_a_bill_or_names_a_field(flat):
    workspace, problems = read_flat(scenario().as_text() | flat, CATALOG, scenario())
    assert all(problem.problem for problem in problems)
    try:
        assert estimate(workspace.scenario, CATALOG).per_day.cached >= 0
    except InputError as error:
        assert error.field in ("model", "prefix_tokens")


@given(st.binary(max_size=60) | st.text("ab:-[]{}&*!?|> \n\t'\"#%,", max_size=40).map(str.encode))
def test_any_yaml_gives_a_mapping_or_a_message(data):
    try:
        assert isinstance(read_mapping(data, "file"), dict)
    except InputError as error:
        assert error.field == "file"

import pytest
from pytest import approx

from tests import real_cases
from tests.helpers import CATALOG


def test_the_reference_cases(reference):
    score = real_cases.score(real_cases.published_cases(reference), CATALOG)
    assert score.median <= 0.08, score.errors
    assert score.worst <= 0.20, score.errors
    assert all(score.verdicts)
    assert max(score.overpaid) == 0


@pytest.mark.parametrize(
    "cases", [real_cases.other_tenant_cases, real_cases.next_week_cases, real_cases.other_session_cases]
)
def test_other_volumes_periods_and_sessions(reference, cases):
    score = real_cases.score(cases(reference), CATALOG)
    assert score.median <= 0.08, score.errors


def test_further_cases_are_built_as_the_reference_cases_were(reference):
    built = real_cases.billed_cases("claude_code_calls", real_cases.billed_sessions(reference))
    for service, requests in real_cases.tenant_rates(reference).items():
        built += real_cases.tenant_cases(f"tenants of {service}", requests, (500, 5000, 50_000))
    published = {(case.traffic, case.inputs["ttl"]): case for case in real_cases.published_cases(reference)}
    assert len(built) == 20
    for case in built:
        expected = published[case.traffic, case.inputs["ttl"]]
        assert case.per_day == approx(expected.per_day, rel=0.005)
        for name, value in expected.inputs.items():
            assert case.inputs[name] == (value if isinstance(value, str) else approx(value, rel=0.04))

"""The scenario that is fitted to a log, and a forecast beside one."""

import numpy as np
import pytest
from pytest import approx

from cachecost.model import advise, estimate
from cachecost.model.audit.against import compare
from cachecost.model.audit.calendar import calendar_of
from cachecost.model.audit.fixes import Remedy
from cachecost.model.audit.groups import as_workloads
from cachecost.model.product import estimate_product
from cachecost.ui.render import terminal
from cachecost.ui.sources import SAMPLE_LOG
from cachecost.ui.views import audit_text
from cachecost.ui.workspace import Workspace
from tests import sample_log
from tests.helpers import CATALOG, CODING, JOB, audited, scenario
from tests.logs import job_log, log
from tests.simulator import simulate

HOUR, DAY = 3600, 86_400
CHAT = {
    "prefix_tokens": 9000,
    "tenant_tokens": 3000,
    "volatile_tokens": 100,
    "history_tokens": 500,
    "output_tokens": 200,
    "tenants": 60,
    "tenant_skew": 0.55,
    "tenant_activity": 1,
    "peak_ratio": 2.5,
    "calls_per_task": 4.5,
    "calls_spread": 0.8,
    "tasks_per_day": 700,
    "call_gap": 30,
}


def simulated(inputs, calls, hashes=True):
    return audited(sample_log.as_csv(simulate(scenario(**inputs), CATALOG, calls), scenario(**inputs), hashes))


@pytest.fixture(scope="module")
def chat():
    return simulated(CHAT, 12_000)


def test_the_fit_recovers_tenants_a_peak_and_varied_lengths(chat):
    fit = chat.fits[0]
    exact = ("prefix_tokens", "tenant_tokens", "volatile_tokens", "history_tokens", "output_tokens", "call_gap")
    near = ("tenants", "tenant_skew", "peak_ratio", "calls_per_task", "calls_spread", "tasks_per_day")
    assert {name: getattr(fit.scenario, name) for name in exact} == {name: CHAT[name] for name in exact}
    assert {name: getattr(fit.scenario, name) for name in near} == approx({name: CHAT[name] for name in near}, rel=0.1)
    assert (fit.scenario.prefixes, fit.scenario.hit_rate, fit.error) == (1, None, approx(0, abs=0.02))


def test_the_fit_tells_tenants_that_come_and_go_from_steady_ones(chat):
    bursty = simulated(CHAT | {"tenant_activity": 0.3}, 12_000)
    assert (chat.fits[0].scenario.tenant_activity, bursty.fits[0].scenario.tenant_activity) == approx((1, 0.3), rel=0.3)


def test_the_fit_recovers_compaction():
    inputs = CODING | {"calls_per_task": 70, "calls_spread": 0.8, "tasks_per_day": 40, "active_hours": 8}
    fit = simulated(inputs | {"compact_at": 80_000, "summary_tokens": 7000}, 15_000).fits[0]
    result = fit.scenario
    assert (result.prefix_tokens, result.history_tokens, result.summary_tokens, result.call_gap) == (
        18_000,
        1200,
        7000,
        7,
    )
    assert result.compact_at == approx(80_000, abs=1200)
    assert (result.calls_per_task, result.tasks_per_day, result.active_hours) == approx((70, 40, 8), rel=0.12)
    assert abs(fit.error) < 0.02


@pytest.mark.parametrize("tasks", [False, True])
@pytest.mark.parametrize("hashes", [False, True])
def test_the_fit_finds_a_jobs_bursts(tasks, hashes):
    fit = audited(job_log(tasks, hashes)).fits[0]
    assert (fit.result.per_day.cached, fit.scenario.calls_per_task, fit.scenario.burst_every) == (
        approx(3.708),
        12,
        1200,
    )


@pytest.mark.parametrize(("speed", "forecast"), [("fast", 0.081), ("standard", 0.0405)])
def test_the_fit_takes_the_price_of_the_mode_that_was_bought(speed, forecast):
    result = audited(f"model,input,read,write,speed\nclaude-opus-5,0,0,6000,{speed}\nclaude-opus-5,0,6000,0,{speed}")
    assert result.fits[0].forecast == approx(forecast)


def at_random(*stretches):
    rng = np.random.default_rng(1)
    return np.sort(np.concatenate([rng.uniform(start, stop, int((stop - start) / 60)) for start, stop in stretches]))


def working_days(days, opens=9):
    return at_random(*((day * DAY + opens * HOUR, day * DAY + (opens + 8) * HOUR) for day in days))


@pytest.mark.parametrize(
    ("starts", "days", "active_days", "hours"),
    [
        (at_random((0, DAY)), 1, 1, 24),
        (at_random((5 * HOUR, 41 * HOUR)), 1.5, 1.5, 24),
        (working_days([0]), 1, 1, 8),
        (working_days([0, 1, 2], opens=20), 3, 3, 8),  # across midnight
        (working_days([0, 1, 2, 3, 4, 7, 8, 9]), 10, 8, 8),
        (np.arange(7) * DAY, 7, 7, 24),  # a daily export
        (np.arange(48) * HOUR, 2, 2, 24),
        (np.arange(100) * 3 * HOUR, 12.5, 12.5, 24),
        (np.arange(6) * 7 * DAY, 42, 42, 24),
    ],
)
def test_how_many_days_a_log_covers(starts, days, active_days, hours):
    result = calendar_of(starts.astype(float))
    assert (result.days, result.active_days, result.window / HOUR) == approx((days, active_days, hours), rel=0.01)


@pytest.mark.parametrize("name", ["plain.csv", "otel.jsonl", "langfuse.json", "litellm.json"])
def test_a_days_log_becomes_thirty_such_days(reference, name):
    fit = audited((reference / "cases" / "usage" / f"one-day-{name}.gz").read_bytes()).fits[0]
    assert (fit.scenario.tasks_per_day, fit.scenario.tenants, fit.scenario.prefixes) == (600, 40, 1)
    assert (fit.scenario.prefix_tokens, fit.scenario.tenant_tokens) == approx((9000, 2000), abs=100)
    assert fit.result.per_month.cached == approx(43.92915 * 30, rel=0.02)


def against(result, **inputs):
    return compare(result, Workspace.of(scenario(**inputs)).workloads, CATALOG)


def test_the_true_scenario_holds(chat):
    assert against(chat, **CHAT).holds


@pytest.mark.parametrize(
    "wrong",
    [
        {"tasks_per_day": 200},
        {"calls_per_task": 2},
        {"prefix_tokens": 30_000},
        {"output_tokens": 900},
        {"history_tokens": 2000},
        {"hit_rate": 0.5},
        {"model": "claude-sonnet-5"},
        {"discount": 0.3},
    ],
)
def test_the_wrong_input_is_named(chat, wrong):
    result = against(chat, **CHAT | wrong)
    assert (result.holds, result.main_reason.inputs[0]) == (False, *wrong)
    assert result.forecast.dollars == approx(estimate(scenario(**CHAT | wrong), CATALOG).per_month.cached)
    assert result.main_reason.forecast == approx(result.logged.dollars, rel=0.05)


def test_the_log_is_measured_and_not_fitted():
    logged = against(audited(job_log(), hours_a_day=0), **JOB).logged
    assert (logged.calls, logged.prompt_per_call, logged.hit_rate, logged.dollars) == approx(
        (8640, 6400, 11 / 12, 111.24)
    )


def test_a_log_without_times_is_taken_at_the_forecasts_volume():
    undated = audited("model,input,read,write\nclaude-opus-5,0,0,12000\nclaude-opus-5,0,12000,0")
    result = against(undated, prefix_tokens=6000, tasks_per_day=1000, hit_rate=0.5)
    assert (result.logged.dollars, result.main_reason.inputs) == (approx(30_000 * 0.0405), ("prompt_per_call",))


def test_routes_become_workloads_that_add_up_to_the_log():
    result = audited(SAMPLE_LOG.read_bytes())
    fitted = as_workloads(result, "route")
    assert ({each.name for each in fitted.workloads}, fitted.share) == ({"chat", "agent", "digest"}, approx(1))
    assert estimate_product(fitted.workloads, CATALOG).cost("day") == approx(result.billed / 2, rel=0.08)

    halved = Workspace(fitted.workloads)
    halved = halved.with_scenario(halved.scenario.replace(tasks_per_day=halved.scenario.tasks_per_day / 2))
    reason = compare(result, halved.workloads, CATALOG).main_reason
    assert (reason.workload, reason.inputs) == (fitted.workloads[0].name, ("tasks_per_day",))


def one_prefix(seconds, mean_gap):
    """Calls at random on one prefix of 20,000 tokens, with no ids."""
    gaps = np.random.default_rng(2).exponential(mean_gap, seconds // mean_gap).round()
    cached = ["20000,0" if number and gap < 300 else "0,20000" for number, gap in enumerate(gaps)]
    return log(*((int(at), f"claude-opus-5,400,{each},,") for at, each in zip(gaps.cumsum(), cached, strict=True)))


def test_the_fit_of_one_prefix_forecasts_its_hit_rate_and_advises_as_the_replay_does():
    result = audited(one_prefix(5 * DAY, mean_gap=360))
    fit = result.fits[0]
    assert (fit.scenario.prefix_tokens, fit.scenario.hit_rate) == (20_000, None)
    assert fit.result.hit_rate == approx(1 - np.exp(-300 / 360), abs=0.03)
    assert (result.recommended.name, advise(fit.scenario, CATALOG).recommended.result.plan.ttl.name) == ("1h", "1h")


def test_an_input_that_the_log_does_not_show_explains_nothing():
    single_calls = audited(one_prefix(DAY, mean_gap=11), hours_a_day=24)
    result = against(single_calls, prefix_tokens=90_000, calls_per_task=3, tasks_per_day=100, call_gap="2m")
    assert "call_gap" not in {name for reason in result.reasons for name in reason.inputs}
    assert result.main_reason.inputs[0] == "tasks_per_day"


def test_a_forecast_whose_errors_cancel_out_holds_by_chance():
    logged = audited(job_log(), hours_a_day=0)
    twice_as_often = {"tasks_per_day": 48, "burst_every": "10m"}
    half_as_long = {"prefix_tokens": 3000, "volatile_tokens": 200, "output_tokens": 100}
    assert not against(logged, **JOB).holds_by_chance
    assert against(logged, **JOB | twice_as_often | half_as_long).holds_by_chance


def test_a_log_shorter_than_a_day_gives_no_month_until_it_is_known_what_it_stands_for():
    hour = log(*((call * 10 + call % 3, "claude-opus-5,0,20000,0,,") for call in range(361)))  # a cent each
    unasked = audited(hour)
    text = terminal.text(audit_text.document(unasked))
    assert ("how many hours a day" in " ".join(text.split()), "A month" in text) == (True, False)
    assert against(unasked, tasks_per_day=1000).logged.dollars == approx(300)
    for hours, month in ((24, 2600), (8, 866), (0, 110)):
        result = audited(hour, hours_a_day=hours)
        assert (result.fits[0].result.per_month.cached, against(result).logged.dollars) == approx(
            (month, month), rel=0.02
        )


def test_inputs_that_change_together_are_all_shown(chat):
    check = against(chat, **CHAT | {"tenants": 2, "tenant_tokens": 2990})
    text = terminal.text(audit_text.document(chat, comparison=check))
    assert any(line.startswith("… and Tenants") and line.split()[3] == "2" for line in text.splitlines())


def test_the_fit_recovers_each_tasks_own_text():
    inputs = {"task_tokens": 20_000, "calls_per_task": 5, "history_tokens": 300}
    fitted = simulated(inputs, 1000, hashes=False).fits[0].scenario
    assert (fitted.prefix_tokens, fitted.task_tokens, fitted.blocks) == (
        approx(6000, rel=0.05),
        approx(20_000, rel=0.02),
        (),
    )


WINDOW = {"history_tokens": 800, "calls_per_task": 25, "calls_spread": 0.5, "tasks_per_day": 200}


def test_a_sliding_window_is_recognised():
    result = simulated(WINDOW | {"compact_at": 14_000, "compact_by": "slide"}, 3000)
    fit = result.fits[0]
    assert (fit.scenario.compact_by, fit.scenario.miss_rate, fit.error) == ("slide", 0, approx(0, abs=0.05))
    assert (fit.scenario.compact_at, fit.scenario.history_tokens) == approx((14_000, 800), rel=0.03)
    assert result.fixes[0].remedy == Remedy.TRIM_IN_BLOCKS


@pytest.mark.parametrize(
    "other", [{"miss_rate": 0.8}, {"compact_at": 14_000, "summary_tokens": 1000, "miss_rate": 0.1}]
)
def test_other_breaks_are_no_sliding_window(other):
    assert not simulated(WINDOW | other, 1500).calls.slides.any()


@pytest.mark.parametrize("other_seconds", [range(7 * 86_400, 7 * 86_400 + 3600, 10), [-80_000]])
def test_an_hour_is_still_a_short_log_beside_another_hour_or_a_stray_call(other_seconds):
    text = log(*((second, "claude-opus-5,0,20000,0,,") for second in [*range(0, 3600, 10), *other_seconds]))
    assert audited(text).needs_hours
    assert against(audited(text, hours_a_day=24)).logged.dollars == approx(0.01 * 360 * 24 * 30, rel=0.02)

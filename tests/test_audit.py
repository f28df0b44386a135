import gzip

import pytest
from pytest import approx

from cachecost.model.audit.causes import Cause
from cachecost.ui.sources import SAMPLE_LOG
from cachecost.ui.views import audit_facts
from tests import sample_log
from tests.helpers import CATALOG, CODING, JOB, audited, command, open_app, page_text, scenario
from tests.simulator import simulate

HEADER = "time,model,input_tokens,cache_read,cache_write,task,prefix_hash\n"


def job_log(tasks, hashes):
    rows = [
        f"{1798880400 + run * 1200 + step * 10},claude-opus-5,400,{6000 * bool(step)},{6000 * (not step)},{f'run{run}' * tasks},{'h' * hashes},200"
        for run in range(24)
        for step in range(12)
    ]
    return HEADER.replace("\n", ",output_tokens\n") + "\n".join(rows)


@pytest.mark.parametrize("tasks", [False, True])
@pytest.mark.parametrize("hashes", [False, True])
def test_the_job_every_20_minutes_as_a_log(tasks, hashes):
    found = audited(job_log(tasks, hashes))
    assert (found.billed, found.replay["5m"], found.replay["1h"]) == approx((3.708, 3.708, 2.937))
    assert found.replay["5m+keepalive"] == approx(2.9145 + 72 * 0.00305)
    assert (found.lost[Cause.EXPIRED], found.lost[Cause.FIRST_WRITE]) == approx((23 * 0.0345, 0.0345))
    fitted = found.fits[0].result
    assert fitted.per_day.cached == approx(3.708)
    assert (fitted.plan.scenario.calls_per_task, fitted.plan.scenario.burst_every) == (12, 1200)


def log(*calls):
    return HEADER + "\n".join(f"{1798880400 + second},{rest}" for second, rest in calls)


@pytest.mark.parametrize(
    ("second_call", "cause", "dollars"),
    [
        ((300, "claude-opus-5,0,0,6000,a,p"), Cause.EXPIRED, 0.0345),
        ((299, "claude-opus-5,0,0,6000,a,p"), Cause.BROKE_INSIDE_TTL, 0.0345),
        ((900, "claude-opus-5,0,0,6000,a,other"), Cause.BROKE_INSIDE_TTL, 0.0345),
        ((10, "claude-opus-5,0,2000,4000,a,p"), Cause.BROKE_INSIDE_TTL, 0.023),
        ((10, "claude-sonnet-5,0,0,6000,a,p"), Cause.MODEL_SWITCH, 0.0138),
        ((0, "claude-opus-5,0,0,6000,b,p"), Cause.CONCURRENT_START, 0.0345),
        ((10, "claude-opus-5,500,0,0,b,q"), Cause.UNDER_MINIMUM, 0.00225),
        ((10, "claude-opus-5,6000,0,0,b,q"), Cause.NEVER_MARKED, 0.027),
    ],
)
def test_each_cause_and_only_expiries_are_recovered(second_call, cause, dollars):
    found = audited(log((0, "claude-opus-5,0,0,6000,a,p"), second_call))
    assert {key: value for key, value in found.lost.items() if value} == approx(
        {Cause.FIRST_WRITE: 0.0345, cause: dollars}
    )
    assert (found.replay["1h"] < found.billed) == (cause == Cause.EXPIRED)


def test_the_log_cannot_tell_without_tasks_or_times():
    mixed = audited(log((0, "claude-opus-5,0,0,6000,,"), (10, "claude-opus-5,0,0,5000,,")))
    undated = audited("model,input,read,write\nclaude-opus-5,0,0,6000\nclaude-opus-5,0,0,6000")
    assert (mixed.lost[Cause.UNKNOWN], undated.lost[Cause.UNKNOWN], undated.replay) == (
        approx(0.02875),
        approx(0.0345),
        {},
    )


def test_a_prefix_that_changes_on_every_call_is_told():
    found = audited(log(*((second * 10, f"claude-opus-5,0,0,6000,,h{second}") for second in range(20))))
    assert (
        "Hashes",
        "20 distinct prefixes in 20 requests: the prefix changes on nearly every call",
    ) in audit_facts.facts(found)


@pytest.mark.parametrize(
    "inputs",
    [
        CODING | {"tasks_per_day": 40, "prefixes": 4, "miss_rate": 0.02},
        {"tasks_per_day": 300, "prefixes": 5, "active_hours": 10},
        JOB | {"calls_per_task": 2, "tasks_per_day": 120, "fan_out": 5},
        {"model": "gpt-6.2-sol", "tasks_per_day": 20, "calls_per_task": 3, "prefixes": 2},
    ],
)
def test_a_replay_on_the_other_ttl_matches_simulating_it(inputs):
    names = list(CATALOG[scenario(**inputs).model].ttls)
    runs = {ttl: simulate(scenario(**inputs, ttl=ttl), CATALOG, 4000) for ttl in names}
    for logged, other in (names, names[::-1]):
        found = audited(sample_log.as_csv(runs[logged], scenario(**inputs)))
        assert found.replay[logged] == approx(sum(call.dollars for call in runs[logged].calls), rel=0.002)
        assert found.replay[other] == approx(sum(call.dollars for call in runs[other].calls), rel=0.02)


def test_the_fit_recovers_the_scenario_behind_a_log():
    truth = scenario(**CODING | {"tasks_per_day": 40, "active_hours": 8})
    fit = audited(sample_log.as_csv(simulate(truth, CATALOG, 15_000), truth)).fits[0]
    found = fit.result.plan.scenario
    assert (found.prefix_tokens, found.history_tokens, found.calls_per_task, found.call_gap, found.hit_rate) == (
        18_000,
        1200,
        40,
        7,
        None,
    )
    assert (found.tasks_per_day, found.active_hours) == approx((40, 8), rel=0.15)
    assert abs(fit.error) < 0.02


def test_the_fit_takes_the_price_of_the_mode_that_was_bought():
    fit = audited("model,input,read,write,speed\nclaude-opus-5,0,0,6000,fast\nclaude-opus-5,0,6000,0,fast").fits[0]
    assert (fit.forecast, fit.result.plan.scenario.input_price) == (approx(0.081), 10)


def test_real_coding_sessions_replay_and_fit(reference):
    header, *rows = (
        gzip.decompress((reference / "data" / "claude_code_calls.csv.gz").read_bytes()).decode().splitlines()
    )
    on_1h = {row.split(",")[1] for row in rows if row.split(",")[13] not in ("", "0")}
    for ttl in ("5m", "1h"):
        found = audited("\n".join([header, *(row for row in rows if (row.split(",")[1] in on_1h) == (ttl == "1h"))]))
        assert found.replay[ttl] == approx(found.billed, rel=0.02)
        assert sum(fit.forecast for fit in found.fits) == approx(sum(fit.billed for fit in found.fits), rel=0.05)
        assert found.fits[0].result.plan.scenario.hit_rate is None


def test_the_minimum_hit_rate_is_a_share_of_prompt_tokens(tmp_path):
    (tmp_path / "job.csv").write_text(job_log(True, True))  # 91.7% of calls, but 85.9% of tokens
    assert [
        command("audit", tmp_path / "job.csv", "--min-hit-rate", floor).status for floor in ("0.85", "86%", "80")
    ] == [0, 1, 2]


def test_the_shipped_sample_is_the_simulators():
    assert SAMPLE_LOG.read_text() == sample_log.sample()


def test_paste_a_log_and_use_it_in_the_calculator():
    app = open_app("usage")
    app.button(key="sample").click().run()
    assert "simulated, not real" in page_text(app)
    app.text_area(key="usage_text").set_value("{oops").run()
    assert "cannot be audited" in page_text(app)
    assert app.text_area(key="usage_text").value == "{oops"
    app.text_area(key="usage_text").set_value(job_log(True, False)).run()
    assert "These 288 calls cost $3.71: caching saved $6.95" in page_text(app)
    app.button(key="use_fit").click().run()
    assert "forecasts $2.268 for their input, against $2.268 billed" in page_text(app)


def test_a_bare_usage_object_waits_for_its_model():
    app = open_app("usage")
    app.text_area(key="usage_text").set_value('{"input_tokens": 1000000, "output_tokens": 0}').run()
    assert "None of this usage can be priced" in page_text(app)
    app.selectbox(key="usage_model").set_value("claude-opus-5").run()
    assert "This call cost $5.00" in page_text(app)

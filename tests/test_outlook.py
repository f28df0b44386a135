from datetime import date

import numpy as np
import pytest
from pytest import approx

from cachecost.model import advise
from cachecost.model.analysis.review import review
from cachecost.model.scenario.workloads import Workload, linked
from cachecost.ui.document import Document, Note
from cachecost.ui.render import terminal
from cachecost.ui.views.outlook import overflows, sections
from tests.helpers import CATALOG, DAY, command, priced, scenario

# 100 calls a minute, each of 6,000 cached, 400 fresh and 200 output tokens.
BUSY = {"tasks_per_day": 144_000, "volatile_tokens": 400, "output_tokens": 200}


def ahead(*workloads):
    named = linked(Workload(scenario(**inputs), f"W{number}") for number, inputs in enumerate(workloads, 1))
    return review(named, CATALOG)


def words(found):
    return " ".join(terminal.text(Document([*map(Note, overflows(found.loads))], sections(found, "month"))).split())


def test_growth_is_what_the_calculator_says_at_that_traffic():
    found = ahead({"tasks_per_day": 10})
    for growth, tasks in zip(found.outlook.growth, (10, 30, 100), strict=True):
        assert growth.as_set_up.cost("month") == priced(tasks_per_day=tasks).per_month.cached
        assert growth.recommended[0].name == advise(scenario(tasks_per_day=tasks), CATALOG).recommended.name
    # At 10 calls a day, 34% come within an hour of the last, and a 1h cache needs 53%.
    assert [growth.recommended[0].name for growth in found.outlook.growth] == ["off", "1h", "1h"]
    assert "changes by 3 times" in words(found)
    assert "holds at 10 times" in words(ahead(BUSY))


def test_growth_names_the_workload_whose_advice_changes():
    text = words(ahead(BUSY | {"model": "claude-sonnet-5"}, {"tasks_per_day": 10}))
    assert "“W2”: 1h" in text
    assert "“W1”" not in text


def test_with_no_traffic_or_the_most_there_can_be():
    idle = ahead({"tasks_per_day": 0})
    assert idle.outlook.growth == idle.loads == []
    assert [growth.multiple for growth in ahead({"tasks_per_day": 2e8}).outlook.growth] == [1, 3]


def test_a_dated_price_change_is_priced():
    found = ahead({"model": "gemini-3.8-flash", "priced_on": "2026-12-20"})
    (change,) = found.outlook.changes
    assert change.day == date(2027, 1, 1)
    assert change.product.cost("day") == approx(2 * found.product.cost("day"))
    assert "input from $0.75 to $1.50" in words(found)
    assert "writes from $3 to $3.75" in words(ahead({"model": "vertex/gemini-4-neon"}))


def test_only_the_next_year_is_listed():
    assert "2027-04-14: GPT-4.1 on Azure retires." in words(ahead({"model": "azure/gpt-4.1"}))
    assert "no price change or retirement" in words(ahead({"model": "azure/gpt-6-sol"}))  # it retires in March 2028


@pytest.mark.parametrize(
    ("model", "uncached", "cached"),
    [
        ("claude-opus-5", 640_000, 40_000),
        ("claude-3-5-haiku", 640_000, 640_000),
        ("gpt-6.2-sol", 640_000, 640_000),
        ("bedrock/claude-sonnet-4-6", 640_000 + 5 * 20_000, 40_000 + 5 * 20_000),
    ],
)
def test_each_providers_rule(model, uncached, cached):
    (load,) = ahead(BUSY | {"model": model}).loads
    assert (load.calls, load.uncached, load.cached) == approx((100, uncached, cached))


def test_an_unknown_rule_shows_both_ends():
    text = words(ahead(BUSY | {"model": "kimi-k3"}))
    assert "40,000 to 640,000" in text
    assert "is not known" in text


@pytest.mark.parametrize(
    ("inputs", "calls"),
    [
        (BUSY | {"active_hours": 12, "peak_ratio": 3}, 600),
        ({"tasks_per_day": 6000, "burst_every": "24h", "burst_length": "1h"}, 100),
        ({"tasks_per_day": 240, "burst_every": "1h"}, 10),
        ({"tasks_per_day": 2, "calls_per_task": 40, "call_gap": "10s"}, 6),
        ({"tasks_per_day": 100, "fan_out": 50}, 50),
    ],
)
def test_the_busiest_minute(inputs, calls):
    assert ahead(inputs).loads[0].calls == approx(calls)


def test_the_busiest_minute_of_a_burst_of_long_tasks_against_a_count():
    inputs = {"tasks_per_day": 500, "burst_every": "24h", "burst_length": "10m", "calls_per_task": 30, "call_gap": "8s"}
    times = np.arange(500)[:, None] * 600 / 500 + np.arange(30) * 8
    assert ahead(inputs).loads[0].calls == approx(np.bincount((times.ravel() // 60).astype(int)).max(), rel=0.02)


def test_a_cold_start_sends_the_whole_prompt():
    (load,) = ahead({"prefix_tokens": 100_000, "calls_per_task": 40, "tasks_per_day": 2}).loads
    assert (load.uncached, load.cached) == approx((600_000, 100_000))


def test_workloads_share_a_models_limit_and_a_batch_stays_outside():
    (load,) = ahead(BUSY, BUSY, BUSY | {"batch": True}).loads
    assert load.uncached == approx(1_280_000)


def test_openai_overflows_above_15_calls_a_minute_on_one_prefix():
    ten_a_minute = {"model": "gpt-6.2-sol", "tasks_per_day": 14_400}
    assert "overflow" not in words(ahead(ten_a_minute))
    assert "20 calls a minute share one prefix" in words(ahead(ten_a_minute, ten_a_minute))
    assert not ahead(BUSY | {"model": "gpt-6.2-sol", "prefixes": 10}).loads[0].overflows
    assert not ahead(BUSY).loads[0].overflows


def test_the_command_gives_it_as_json():
    flags = ["--model", "gpt-4.1", "--priced-on", DAY, "--prefix-tokens", 6000, "--calls-per-task", 1]
    found = command("estimate", *flags, "--tasks-per-day", 144_000, "--json").json
    assert found["growth"][2]["uncached_per_month"] == approx(1_440_000 * 30 * 6000 * 2 / 1e6)
    assert [(each["on"], each["kind"]) for each in found["changes"]] == [("2027-01-14", "retirement")]
    assert found["rate_limits"][0]["cached_tokens_per_minute"] == approx(600_000)

import random

import pytest
from hypothesis import given, settings
from pytest import approx

from cachecost.model import advise, estimate
from cachecost.model.analysis.agent_loop import compaction, fan_out_race, lookback, milestones, steps
from cachecost.model.analysis.ranking import rank_models
from cachecost.model.analysis.what_if import find_flips, levers, strategy_map
from cachecost.ui.views import advice_text
from tests.browser import ROOT
from tests.helpers import (
    AGENT,
    CATALOG,
    CODING,
    COLD_TASK,
    DAY,
    JOB,
    command,
    open_scenario,
    page_text,
    priced,
    scenario,
)
from tests.random_scenarios import log_uniform, random_scenario
from tests.simulator import simulate
from tests.strategies import scenarios


def advice_for(**inputs):
    return advise(scenario(**inputs), CATALOG)


def per_day(**inputs):
    return {option.name: option.result.per_day.cached for option in advice_for(**inputs).options}


def test_the_job_every_20_minutes():
    found = command("advise", ROOT / "examples" / "job-every-20-minutes.yaml", "--priced-on", DAY, "--json").json
    bills = {option["name"]: option["per_day"] for option in found["options"]}
    assert list(bills) == ["1h", "5m+keepalive", "5m", "off"]
    # Three pings bridge each of 23 gaps, and three are wasted on the night: 72 × (6,000 read + 10 fresh).
    assert list(bills.values()) == approx([2.937, 2.9145 + 72 * 0.00305, 3.708, 10.656])
    assert found["winner"] == "1h"


@pytest.mark.parametrize(
    ("model", "last_that_pays"), [("claude-opus-5", 11), ("claude-opus-5-5", 23), ("claude-fable-5-2", 48)]
)
def test_pings_beat_one_rewrite_below_11_5_or_24_or_49(model, last_that_pays):
    def pays(pings):
        every = pings * 270 + 200
        job = {
            "model": model,
            "prefix_tokens": 500_000,
            "burst_every": every,
            "active_hours": every * 2 / 3600,
            "tasks_per_day": 2,
        }
        plain, pinged = priced(**job).per_day, priced(**job, keepalive_pings=pings).per_day
        return pinged.cached - pinged.dollars.pings / 2 < plain.cached  # half of the pings go to the night

    assert pays(last_that_pays)
    assert not pays(last_that_pays + 1)


def test_1h_breaks_even_when_about_1_call_in_30_follows_a_pause():
    loop = CODING | {"pause_median": "15m", "pause_spread": 0.3}
    short, long = (per_day(**loop | {"pause_share": share}) for share in (1 / 36, 1 / 25))
    assert short["5m"] < short["1h"]
    assert long["1h"] < long["5m"]


def test_padding_break_evens():
    haiku = priced(model="claude-haiku-4-5", prefix_tokens=3413, padding_tokens=4352 - 3413)
    assert round(haiku.break_even.hit_rate, 3) == 0.405
    for prefix, pays in ((220, False), (221, True)):
        bills = per_day(model="gpt-5.6-sol", prefix_tokens=prefix, calls_per_task=10, **COLD_TASK)
        assert (bills["30m+pad"] < bills["off"]) == pays


def test_changing_nothing_writes_every_time_and_never_reads():
    bills = per_day(model="gpt-5.6-sol", volatile_tokens=100)
    assert bills["default"] == approx(1000 * 6100 * 6.25 / 1e6)
    assert bills["default"] == approx(bills["off"] * 1.25)


@pytest.mark.parametrize("model", ["gpt-5.5", "gemini-3.8-flash", "deepseek-flash", "kimi-k3"])
def test_off_is_not_offered_where_caching_cannot_be_switched_off(model):
    assert not {"off", "default"} & set(per_day(model=model))


def test_explicit_cache_pays_rent_and_creation():
    day = priced(
        model="gemini-3.1-pro-preview", ttl="explicit", prefix_tokens=100_000, tasks_per_day=24, burst_every="1h"
    ).per_day
    assert day.dollars[:5] == approx((24 * 0.02, 24 * 0.2, 0, 0, 24 * 0.45))
    assert "explicit" not in per_day(model="gemini-4-neon")


@pytest.mark.parametrize(
    ("inputs", "winner"),
    [
        (AGENT, "5m"),
        ({"tasks_per_day": 1, "prefixes": 100}, "off"),
        ({"model": "claude-haiku-4-5", "prefix_tokens": 3000, "tasks_per_day": 50_000}, "5m+pad"),
        (CODING | {"cache_history": False, "pause_share": 0, "tasks_per_day": 5000}, "5m+history"),
        ({"fan_out": 10, "tasks_per_day": 10, "burst_every": "24h"}, "5m+stagger"),
        ({"model": "gemini-3.8-flash", "tasks_per_day": 50_000}, "explicit"),
    ],
)
def test_the_winner(inputs, winner):
    assert advice_for(**inputs).winner.name == winner


def test_the_flip_is_where_the_job_outlasts_the_hour():
    (flip,) = find_flips(advice_for(**JOB))
    assert (flip.input, flip.value, flip.is_upward) == ("burst_every", approx(3600 + 110, rel=1e-3), True)
    assert advice_for(**JOB | {"burst_every": flip.value}).winner.name == flip.rival.name == "1h+keepalive"
    assert find_flips(advice_for(hit_rate=0.4))[0].value == approx(0.21739, rel=1e-3)


@settings(max_examples=60)
@given(scenarios())
def test_every_option_applies_to_the_bill_it_promised(given_scenario):
    advice = advise(given_scenario, CATALOG)
    for option in advice.options:
        assert estimate(option.scenario, CATALOG).per_day == option.result.per_day
    assert advice.winner.cost <= advice.current.cost
    assert advice_text.verdict(advice, find_flips(advice), "month").headline


@pytest.mark.parametrize("seed", range(8))
def test_the_winner_is_within_1_percent_of_the_simulators_cheapest(seed):
    rng = random.Random(seed)
    given_scenario = random_scenario(
        rng,
        CATALOG,
        model=rng.choice(["claude-opus-5", "claude-haiku-4-5"]),
        tasks_per_day=log_uniform(rng, 20, 200),
        fan_out=1,
        miss_rate=None,
    )
    advice = advise(given_scenario, CATALOG)
    rivals = [option.scenario for option in advice.options[:4]] + [
        given_scenario.replace(ttl=ttl, keepalive_pings=cap) for ttl in ("5m", "1h") for cap in (2, 6)
    ]
    cheapest = min(simulate(rival, CATALOG, 15_000).per_day for rival in rivals)  # one seed, so all see the same calls
    assert simulate(advice.winner.scenario, CATALOG, 15_000).per_day <= cheapest * 1.01


def test_one_click_applies_the_advice():
    app = open_scenario(**JOB, period="day")
    assert "Switch to 1h TTL: it saves $0.77 a day" in page_text(app)
    app.button(key="apply").click().run()
    assert "Cached, 99.7% hits $2.937" in page_text(app)
    assert "Keep 1h TTL" in page_text(app)


def test_the_map_and_the_levers():
    winners = strategy_map(priced(**JOB)).winners
    assert (winners[30, 1200].name, winners[100_000, 60].name) == ("1h", "5m")
    changes = {pair[0].input: [lever.change for lever in pair] for pair in levers(priced(**AGENT))}
    assert changes["prefix_tokens"] == approx([-108_000, 216_000])
    assert "call_gap" not in changes


def test_a_task_call_by_call():
    calls = steps(priced(prefix_tokens=10_000, history_tokens=2000, calls_per_task=10, **COLD_TASK).plan)
    assert (calls[0].tokens[:2], calls[3].tokens[:2]) == ((0, {"5m": 10_000}), (14_000, {"5m": 2000}))
    assert [dollars / 5e-6 for dollars in calls[-1][3:]] == approx([190_000, 111_500, 51_200])


def test_milestones():
    plan = priced(model="claude-haiku-5-5", prefix_tokens=100, history_tokens=400, calls_per_task=3000).plan
    assert milestones(plan) == {"minimum": 3, "long_context": 251, "window": 2501}
    assert steps(plan)[-1].last == 2500


def test_compaction():
    found = compaction(priced(prefix_tokens=10_000, history_tokens=2000, calls_per_task=80).plan, 100_000, 5000)
    assert (found.once, found.saving_per_call, found.pays_from_call) == (approx(0.20875), approx(0.0475), 5)


def test_the_fan_out_race():
    race = fan_out_race(priced(tasks_per_day=240, burst_every="1h").plan, 10)
    assert race[1:] == approx((10 * 0.0375, 0.0375 + 9 * 0.003, 0.9 * 0.0345))


def test_lookback_follows_each_providers_rule():
    task = {"prefix_tokens": 10_000, "history_tokens": 2000, "calls_per_task": 10, **COLD_TASK}
    assert not lookback(priced(**task), blocks=25, tool_calls=12).is_lost
    assert lookback(priced(**task, model="qwen3.7-max"), blocks=25, tool_calls=12).is_lost
    lost = lookback(priced(**task), blocks=25, tool_calls=0)
    assert (lost.is_lost, lost.cost_per_task) == (True, approx(72_000 * 5.75e-6))
    assert lookback(priced(**task, model="gpt-5.5"), 25, 0) is None


def test_the_agent_page_takes_its_inputs_from_the_link():
    app = open_scenario(
        "agent_loop",
        prefix_tokens=10_000,
        history_tokens=2000,
        calls_per_task=80,
        compact_tokens="100k",
        blocks_per_turn="30",
    )
    for expected in ("pays from the 5th call", "costs $0.2088 once", "loses the previous entry", "time to first token"):
        assert expected in page_text(app)


def test_a_model_that_cannot_finish_the_task_is_not_ranked():
    haiku, opus = CATALOG["claude-haiku-4-5"], CATALOG["claude-opus-5"]
    ranking = rank_models(scenario(history_tokens=10_000, calls_per_task=30), [haiku, opus], opus)
    assert ([option.result.plan.model for option in ranking.best], ranking.too_small) == ([opus], [haiku])


def test_the_models_page_filters_and_flags():
    app = open_scenario("models", **JOB | {"prefix_tokens": 3000}, providers="google,anthropic", period="day")
    table = app.dataframe[0].value.set_index("Model")
    assert set(table["Provider"]) == {"Anthropic", "Google"}
    assert table["$/day"].is_monotonic_increasing
    assert table.loc["Claude Opus 5", "$/day"] == approx(2.016 + 287 * 0.0015 + 0.03)
    assert "under the minimum" in table.loc["Claude Haiku 4.5", "Flags"]
    assert "2027-01-12" in table.loc["Gemini 4 Neon", "Flags"]
    assert "not an equal one" in page_text(app)

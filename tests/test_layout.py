import itertools
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from cachecost.model import InputError, estimate
from cachecost.model.analysis.layout import UNUSED_INPUTS, for_calculator, layout_of, price_layout, shares, warm_read
from cachecost.model.analysis.layout_search import review_layout, tenant_limit
from cachecost.model.analysis.switching import without
from cachecost.model.scenario.blocks import Block
from cachecost.ui import sources
from cachecost.ui.web.layout_editor import _row, edited
from cachecost.ui.workspace import Workspace
from tests import strategies
from tests.helpers import AGENT, CATALOG, open_scenario, page_text, scenario
from tests.random_scenarios import error_against_simulator, log_uniform, random_scenario
from tests.simulator import block as simulated_block

OPUS = CATALOG["claude-opus-5"]
STAMP = Block(name="Timestamp", tokens=20, varies="call")
POLICY = Block(name="Policy", tokens=6000, breakpoint="5m")


def per_day(*blocks, **inputs):
    given_scenario = scenario(**inputs)
    priced = price_layout(blocks, given_scenario, CATALOG[given_scenario.model])
    return {share.block.name: share.dollars * given_scenario.tasks_per_day for share in shares(priced)}


@pytest.mark.parametrize(("stamped", "read"), [(0, 0), (1, 1411), (2, 2984), (3, 3980), (None, 5897)])
def test_a_stamp_keeps_only_the_blocks_above_it(stamped, read):
    blocks = list(sources.layout_preset("four-block-support-bot", scenario()))
    if stamped is not None:
        blocks.insert(stamped, STAMP)
    priced = price_layout(tuple(blocks), scenario(model="claude-sonnet-5", **AGENT), CATALOG["claude-sonnet-5"])
    assert (warm_read(priced.result.plan), priced.result.per_call.tokens.read) == (read, approx(read))


def test_what_a_timestamp_costs():
    cached = per_day(POLICY, STAMP, **AGENT)
    assert per_day(STAMP, POLICY, **AGENT)["Policy"] - cached["Policy"] == approx(82_800)
    assert per_day(STAMP, POLICY.replace(breakpoint=None), **AGENT)["Policy"] - cached["Policy"] == approx(64_800)
    assert cached["Timestamp"] == approx(240)
    assert cached["Timestamp"] - per_day(STAMP.replace(varies="never"), POLICY, **AGENT)["Timestamp"] == approx(216)


@given(strategies.scenarios())
def test_the_calculators_prompt_as_a_layout_gives_the_calculators_bill(given_scenario):
    given_scenario = without(given_scenario, *UNUSED_INPUTS)
    priced = price_layout(layout_of(given_scenario), given_scenario, CATALOG[given_scenario.model])
    expected = estimate(given_scenario, CATALOG).per_task
    assert priced.cost == approx(expected.cached)
    assert sum(share.dollars for share in shares(priced)) + expected.dollars.output == approx(expected.cached)
    assert estimate(for_calculator(priced), CATALOG).per_task.cached == approx(expected.cached)


def random_layout(rng, most=3):
    ttls = sorted((rng.choice(["5m", "1h"]) for _ in range(most)), key="5m".__eq__)
    kinds = ["never", "never", "values", "values", "period", "task", "call"]
    return tuple(
        Block(
            name=f"b{number}",
            tokens=log_uniform(rng, 100, 8000),
            varies=rng.choice(kinds),
            values=log_uniform(rng, 2, 100),
            every=rng.choice(["10m", "1h", "24h"]),
            breakpoint=rng.choice([ttl, ttl, None]),
        )
        for number, ttl in enumerate(ttls)
    )


def layout_error(seed):
    rng = random.Random(seed)
    blocks = (*random_layout(rng, 2), Block(tokens=1000, breakpoint="5m"))
    given_scenario = random_scenario(rng, CATALOG, model="claude-opus-5", ttl="5m")
    predicted = price_layout((*blocks, Block(tokens=50, varies="call")), given_scenario, OPUS).result.per_day.cached
    kinds = {"values": lambda b: {"values": b.values}, "period": lambda b: {"every": b.every}, "never": lambda b: {}}
    simulated = [
        simulated_block(b.tokens, b.breakpoint, **kinds.get(b.varies, lambda b: {"per": b.varies})(b)) for b in blocks
    ]
    return error_against_simulator(predicted, given_scenario, CATALOG, blocks=simulated, tail=50)


def test_layouts_are_within_2_percent_of_the_simulator():
    errors = {seed: layout_error(seed) for seed in range(30)}
    assert max(map(abs, errors.values())) < 0.02, errors


@pytest.mark.parametrize("seed", range(25))
def test_the_search_matches_trying_every_layout(seed):
    rng = random.Random(seed)
    blocks, given_scenario = (
        random_layout(rng),
        scenario(calls_per_task=rng.choice([1, 4]), tasks_per_day=log_uniform(rng, 10, 10_000)),
    )
    every = [
        price_layout(
            tuple(b.replace(breakpoint=ttl) for b, ttl in zip(order, ttls, strict=True)), given_scenario, OPUS
        ).cost
        for order in itertools.permutations(blocks)
        for ttls in itertools.product([None, "5m", "1h"], repeat=3)
        if ("5m", "1h") not in itertools.pairwise(filter(None, ttls))
    ]
    assert review_layout(blocks, given_scenario, OPUS).best.cost <= min(every) * 1.006


@settings(max_examples=40)
@given(st.lists(strategies.blocks, min_size=1, max_size=4), strategies.scenarios())
def test_any_layout_is_reviewed_or_refused_by_name(blocks, given_scenario):
    try:
        review = review_layout(
            tuple(b.replace(tokens=b.tokens % 20_000) for b in blocks), given_scenario, CATALOG[given_scenario.model]
        )
    except InputError as error:
        assert error.field in ("breakpoint", "prefix_tokens")
    else:
        assert 0 <= review.best.cost <= review.current.cost
        assert [b.tools for b in review.best.blocks] == sorted((b.tools for b in blocks), reverse=True)


def test_blame_and_the_provider_limits():
    review = review_layout((STAMP, POLICY), scenario(**AGENT), OPUS)
    assert (review.culprit, review.best.blocks) == (STAMP, (POLICY, STAMP))
    with pytest.raises(InputError, match="at most 3 here, beside"):
        price_layout((POLICY,) * 4, scenario(calls_per_task=2, history_tokens=10), OPUS)
    with pytest.raises(InputError, match="1h breakpoint must come before"):
        price_layout((POLICY, POLICY.replace(breakpoint="1h")), scenario(), OPUS)


def test_an_automatic_cache_reads_up_to_the_first_change():
    bills = per_day(
        Block(name="Top", tokens=4000), STAMP, Block(name="Rest", tokens=4000), model="kimi-k3", tasks_per_day=1e6
    )
    assert (bills["Top"], bills["Rest"]) == approx((1200, 12_000))


def test_a_tenant_prefix_pays_down_to_the_break_even_traffic():
    found = tenant_limit(price_layout((POLICY.replace(varies="values"),), scenario(tasks_per_day=100_000), OPUS))
    assert found.most_that_pay == approx({"5m": 100_000 / 24 / 2.9415, "1h": 100_000 / 24 / 0.7472}, rel=0.005)


def test_editing_moves_adds_and_deletes():
    rows = [_row(number, b) for number, b in enumerate((STAMP, POLICY, Block(name="Old", tokens=1)), 1)]
    added = {"name": "Tenant", "tokens": "1.5k", "varies": "One of N values", "extent": "200"}
    found = edited(rows, {"edited_rows": {0: {"order": 2}}, "added_rows": [added], "deleted_rows": [2]})
    assert found == (POLICY, STAMP, Block(name="Tenant", tokens=1500, varies="values", values=200))


def layout_link(*blocks):
    return {key: value for key, value in Workspace(scenario(), layout=blocks).flat().items() if key.startswith("block")}


def test_the_page_blames_fixes_and_sends():
    app = open_scenario("layout", **AGENT, period="day", **layout_link(STAMP, POLICY))
    assert "“Timestamp” (per call) costs you $82,860 a day" in page_text(app)
    app.button(key="use_best").click().run()
    assert "Policy" in app.query_params["block1.name"]
    app.button(key="send").click().run()
    assert "hits $7,440.00" in page_text(app)


@pytest.mark.parametrize("name", sources.LAYOUTS)
@pytest.mark.parametrize("model", ["claude-sonnet-5", "gpt-6.2-sol", "gemini-3.8-flash"])
def test_every_example_layout_is_priced(name, model):
    text = page_text(open_scenario("layout", model=model, **layout_link(*sources.layout_preset(name, scenario()))))
    assert "a month" in text
    assert "cannot be priced" not in text

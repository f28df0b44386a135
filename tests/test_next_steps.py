"""One list of steps, on every page, each priced on the whole product."""

import random
from urllib.parse import urlencode

import pytest
from pytest import approx

from cachecost.model import Block, Workload, estimate, linked
from cachecost.model.analysis.layout.documents import by_documents_cached
from cachecost.model.analysis.layout.review import review_layout
from cachecost.model.analysis.next_steps import StepKind, Work
from cachecost.model.analysis.review import Depth, review
from cachecost.ui import sources
from cachecost.ui.views.caveats import remarks
from cachecost.ui.views.next_steps import sentence
from tests.helpers import CATALOG, command, open_app, scenario
from tests.random_scenarios import log_uniform

READ, WRITE, INPUT = 0.5e-6, 6.25e-6, 5e-6  # Opus 5, for each token


def steps_of(*scenarios):
    workloads = linked(
        Workload(each, str(number) if len(scenarios) > 1 else "") for number, each in enumerate(scenarios)
    )
    return review(workloads, CATALOG, Depth.ADVICE).steps


def test_the_coding_agent_is_told_of_compaction_first_and_it_is_not_applied_unasked():
    workspace = sources.example("coding-agent")
    advised = workspace.review(CATALOG, Depth.ADVICE)
    described = [(step.kind, step.work, step.changes_prompt) for step in advised.steps]
    assert described == [(StepKind.COMPACTION, Work.CODE, True), (StepKind.SETTING, Work.SETTING, False)]
    assert advised.advised.scenarios[0].compact_at == workspace.scenario.compact_at
    assert "The largest step is to compact at" in open_app(**workspace.flat()).text


@pytest.mark.parametrize("page", ["calculator", "agent_loop", "layout"])
@pytest.mark.parametrize("example", ["coding-agent", "retrieval", "sliding-window"])
def test_every_page_has_the_same_list(page, example):
    workspace = sources.example(example)
    advised, text = workspace.review(CATALOG, Depth.ADVICE), open_app(page, **workspace.flat()).text
    listed = (
        text.rpartition("What it takes Saves a month")[2]
        if len(advised.steps) < 2
        else text.partition("What it takes")[2]
    )
    places = [listed.index(sentence(step, advised.product)) for step in advised.steps]
    assert places and places == sorted(places)


@pytest.mark.parametrize(
    "example", ["coding-agent", "retrieval", "sliding-window", "two-hosts", "sub-agents", "whole-product"]
)
def test_each_step_gives_the_total_that_it_promised(example):
    workspace = sources.example(example)
    steps = command("advise", workspace.link(""), "--json").json["next_steps"]
    savings = [step["saves_per_month"] for step in steps]
    assert savings and savings == sorted(savings, reverse=True)
    for step, own in zip(steps, workspace.review(CATALOG, Depth.ADVICE).steps, strict=True):
        for keys in (step["scenario"], open_app(**workspace.flat()).act("step", own.key).query):
            assert command("estimate", f"?{urlencode(keys)}", "--json").json["per_month"]["cached"] == approx(
                step["per_month"]
            )


def test_a_step_that_costs_the_neighbours_more_than_it_saves_is_not_listed():
    assert not steps_of(*(scenario(tasks_per_day=tasks, ttl="1h", prefix_tokens=20_000) for tasks in (96, 4)))


def test_sticky_routing_is_worth_the_history_that_is_written_again():
    # Behind two hosts the four calls read 1,750 tokens of history, where one host would give them 3,000.
    given = scenario(history_tokens=1000, calls_per_task=4, prefixes=2, reroute_share=1, tasks_per_day=1e6)
    (step,) = (step for step in steps_of(given) if step.kind is StepKind.STICKY_ROUTING)
    assert step.before.cost("task") - step.after.cost("task") == approx(1250 * (WRITE - READ), rel=1e-3)
    assert (step.work, step.changes_prompt) == (Work.CODE, False)


def test_a_broken_prefix_from_a_log_is_the_largest_step_though_no_setting_mends_it():
    given = scenario(prefix_tokens=12_000, calls_per_task=1, tasks_per_day=1e6, miss_rate=1)
    first = steps_of(given)[0]
    assert (first.kind, first.work) == (StepKind.UNEXPECTED_MISSES, Work.CODE)
    assert first.before.cost("task") - first.after.cost("task") == approx(12_000 * (WRITE - READ), rel=1e-3)
    assert not steps_of(given.replace(miss_rate=0.05))


def test_a_broken_prefix_is_mended_and_not_left_uncached():
    shared = {"model": "claude-opus-5", "prefix_tokens": 12_000, "calls_per_task": 1, "tasks_per_day": 3000}
    tab = open_app(**shared, **{"version": 2, "workload1.name": "a", "workload2.name": "b", "workload2.miss_rate": 1})
    assert "Stop the unexpected misses in “b”: it saves $6,210" in tab.text  # 30 × 3,000 × 12,000 × (WRITE − READ)
    assert not any("miss_rate" in key or "caching" in key for key in tab.act("apply").query)


def test_a_sliding_window_is_better_trimmed_and_else_not_cached():
    given = scenario(history_tokens=2000, calls_per_task=100, compact_at=26_000, compact_by="slide")
    trim, setting = steps_of(given)[:2]
    assert (trim.after.plan.scenario.compact_by, trim.after.plan.prompt.summary, trim.changes_prompt) == (
        "trim",
        10_000,
        True,
    )
    assert (setting.after.plan.scenario.cache_history, setting.changes_prompt) == (False, False)


def documents(count, values=5000):
    return [
        Block(name=f"Document {number}", tokens=8000, varies="values", values=values, skew=0.8, breakpoint="on")
        for number in range(count)
    ]


def test_how_many_documents_to_cache():
    given = scenario(tasks_per_day=200_000).with_blocks([Block(tokens=3000, breakpoint="on"), *documents(3)])
    bills = [result.cost("task") for result in by_documents_cached(estimate(given, CATALOG))]
    assert bills[0] == approx(3000 * READ + 24_000 * INPUT)
    assert bills.index(min(bills)) == 1
    (step,) = (step for step in steps_of(given) if step.kind is StepKind.DOCUMENTS)
    assert sentence(step, step.product) == "Cache 1 document, up to “Document 0”"


@pytest.mark.parametrize("seed", range(12))
def test_no_advice_moves_a_tenants_documents_above_its_own_text(seed):
    rng = random.Random(seed)
    tenant = Block(name="Tenant", tokens=log_uniform(rng, 10, 3000), varies="tenant")
    blocks = [Block(tokens=2000, breakpoint="on"), tenant, *documents(rng.randint(1, 2), log_uniform(rng, 2, 50))]
    given = scenario(tenants=log_uniform(rng, 100, 10_000), tasks_per_day=log_uniform(rng, 1000, 100_000)).with_blocks(
        blocks
    )
    layout = review_layout(given, CATALOG[given.model])
    for result in (
        layout.best,
        *([layout.edit.result] if layout.edit else []),
        *(step.after for step in steps_of(given)),
    ):
        order = [block.varies for block in result.plan.blocks]
        assert order.index("tenant") < order.index("values")


def test_tenants_without_text_still_have_documents_of_their_own():
    given = scenario(tenants=100).with_blocks([Block(tokens=0, varies="tenant"), *documents(1, 5)])
    result = estimate(given, CATALOG)
    assert result.cost("day") > 1.5 * estimate(given.replace(tenants=1), CATALOG).cost("day")
    assert not any("changes nothing" in remark for remark in remarks(result))

"""Links and scenario files, of both versions."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from cachecost.model import Block, InputError, Scenario, estimate, estimate_product
from cachecost.model.scenario.yaml_text import read_mapping
from cachecost.ui.workspace import View, Workspace, query_of, read_flat
from tests.helpers import CATALOG, DAY, command, scenario
from tests.strategies import workspaces

OPUS = f"model=claude-opus-5&priced_on={DAY}&calls_per_task=1&tasks_per_day=2000"
BLOCKS = "block1.name=Stamp&block1.tokens=20&block1.varies=call&block2.tokens=6000&block2.breakpoint=on"


def opened(query, **flags):
    workspace, problems = read_flat(query_of(f"http://x/?{query}"), CATALOG, scenario(), flags)
    assert not problems
    return workspace


def problems_of(query):
    return [str(problem) for problem in read_flat(query_of(f"http://x/?{query}"), CATALOG, scenario())[1]]


@settings(max_examples=60)
@given(workspaces)
def test_any_workspace_survives_a_link_and_a_file(workspace):
    for flat in (query_of(workspace.link("http://localhost/")), read_mapping(workspace.as_yaml().encode(), "file")):
        assert read_flat(flat, CATALOG, scenario()) == (workspace, [])


names = [
    *Scenario.fields(),
    *View.fields(),
    "version",
    "selected",
    "workloads",
    "name",
    "shares_prefix",
    "block1.tokens",
    "block2.every",
]
keys = st.builds(
    str.__add__, st.sampled_from(["", "", "before.", "workload1.", "before.workload2."]), st.sampled_from(names)
)
texts = (
    st.text("0123456789.,-+ekmhs% ", max_size=8)
    | st.text(max_size=8)
    | st.sampled_from(["nan", "inf", "1e999", "null", "9" * 5000, "claude-opus-5", "1..9", "0..1", "nan..inf"])
)


@settings(max_examples=300)
@given(st.dictionaries(keys | st.text(max_size=9), texts | st.lists(texts, max_size=1), max_size=6))
def test_any_link_gives_a_bill_or_names_a_field(flat):
    workspace, problems = read_flat(scenario().as_text() | flat, CATALOG, scenario())
    assert all(problem.problem for problem in problems)
    try:
        assert estimate_product(workspace.workloads, CATALOG).cost("day") >= 0
    except InputError as error:
        assert error.field in ("model", "prefix_tokens", "blocks")


def test_a_link_keeps_its_good_values_and_names_the_bad():
    link = "http://x/?model=claude-opus-5&prefix_tokens=6k&calls_per_task=12&tasks_per_day=lots&ttl=2h&call_gap=1m&prefixs=3"
    workspace, problems = read_flat(query_of(link), CATALOG, scenario(tasks_per_day=7))
    assert {problem.field for problem in problems} == {"tasks_per_day", "ttl", "prefixs"}
    assert workspace.scenario.replace(priced_on=DAY) == scenario(calls_per_task=12, call_gap=60, tasks_per_day=7)


def test_a_version_1_link_opens_whole():
    page = "title=Move&period=day&axis=prefixes&compact_tokens=100000&summary_tokens=4000&blocks_per_turn=30&reported_tokens=9000&providers=google"
    found = opened(
        f"version=1&{OPUS}&prefix_tokens=6000&hit_rate=0.5&ttl=1h&{page}&before.model=claude-opus-5&before.hit_rate=&before.ttl=5m"
    )
    assert found.scenario == scenario(tasks_per_day=2000, hit_rate=0.5, ttl="1h", summary_tokens=4000)
    assert found.baseline[0].scenario == scenario(tasks_per_day=2000, ttl="5m", summary_tokens=4000)
    assert (found.view.title, found.view.axis, found.view.compact_tokens, found.view.providers) == (
        "Move",
        "prefixes",
        100_000,
        "google",
    )
    assert found.flat()["version"] == "2"


@pytest.mark.parametrize("version", ["version=1&", ""])
def test_a_version_1_link_with_two_prompts_holds_both(version):
    found = opened(f"{version}{OPUS}&prefix_tokens=3000&hit_rate=0.9&{BLOCKS}")
    assert (found.scenario.prefix_tokens, found.scenario.hit_rate, found.scenario.blocks) == (3000, 0.9, ())
    swapped = found.with_other_prompt()
    assert [block.tokens for block in swapped.scenario.blocks] == [20, 6000]
    assert estimate(swapped.scenario, CATALOG).per_day.cached == approx(2000 * 6020 * 6.25e-6)
    assert swapped.with_other_prompt() == found


def test_version_1_blocks_are_multiplied_by_prefixes_unless_they_copied_them():
    block = "prefix_tokens=6000&prefixes=2000&block1.tokens=6000&block1.breakpoint=on"
    for query in (block, f"{block}&block1.varies=values&block1.values=2000"):
        assert estimate(opened(f"{OPUS}&{query}").other_prompt, CATALOG).per_month.cached == approx(2243, abs=1)


def test_in_version_2_blocks_are_the_prompt():
    found = opened(f"version=2&{OPUS}&{BLOCKS}")
    assert (len(found.scenario.blocks), found.other_prompt) == (2, None)
    (problem,) = problems_of(f"version=2&{OPUS}&{BLOCKS}&prefix_tokens=5")
    assert problem.startswith("prefix_tokens: cannot be set")
    assert command("estimate", f"?version=2&{OPUS}&{BLOCKS}", "--json").json["per_day"]["cached"] == approx(75.25)


def test_a_baseline_may_have_another_prompt():
    blocks = scenario().with_blocks([Block(tokens=20, varies="call"), Block(tokens=6000, breakpoint="on")])
    for now, before in ((blocks, scenario()), (scenario(), blocks)):
        assert opened(Workspace.of(now, baseline=before).link("")[1:]).baseline[0].scenario == before


def test_flags_win_in_every_workload_and_leave_the_baseline():
    found = opened(
        f"{OPUS}&prefix_tokens=6k&workload1.name=a&workload1.ttl=5m&workload2.name=b&before.prefix_tokens=1k", ttl="1h"
    )
    assert [each.scenario.ttl for each in (*found.workloads, *found.baseline)] == ["1h", "1h", "5m", None]


@pytest.mark.parametrize(
    ("query", "problem"),
    [
        ("version=3", "version: “3” is not known"),
        ("workload1.name=a&workload2.name=a", "workload2.name: “a” is not a name of its own"),
        ("workload1.ttl=2h&workload2.name=b", "workload1.ttl: Claude Opus 5 offers"),
        ("call_gap=soon&workload1.name=a&workload2.name=b", "call_gap: “soon”"),
        ("&".join(f"workload{number}.name={number}" for number in range(13)), "workloads: there can be at most 12"),
        ("selected=2", "selected: “2” is not the number of a workload"),
    ],
)
def test_each_problem_is_named_once(query, problem):
    (found,) = problems_of(f"{OPUS}&prefix_tokens=6k&{query}")
    assert found.startswith(problem)

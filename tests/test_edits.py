"""Edits as pure functions: worked examples, and any sequence of them."""

import json
import re
from urllib.parse import urlencode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule
from pytest import approx

from cachecost.model import InputError, Scenario
from cachecost.model.product import estimate_product
from cachecost.model.scenario.groups import ADDITIONS
from cachecost.ui import sources
from cachecost.ui.edits import EDITS, apply
from cachecost.ui.edits.state import Event, Memory, open_link
from cachecost.ui.screens.answer import answer
from cachecost.ui.views.block_editor import order_checksum
from tests.helpers import AGENT, CATALOG, DAY, JOB, open_app, open_scenario, scenario

BEDROCK = {"model": "bedrock/claude-opus-5", "regional": True, "ttl": "1h", "input_price": 4, "write_price": 7}


def bill(workspace):
    try:
        return estimate_product(workspace.workloads, CATALOG).cost("month")
    except InputError as error:
        return str(error)


def example(name="chat-product", page="calculator"):
    return open_app(page, **sources.example(name).with_input("priced_on", DAY).flat())


@pytest.mark.parametrize("there", ["model", "pick_model"])
@pytest.mark.parametrize("back", ["model", "pick_model"])
@pytest.mark.parametrize("other", ["claude-sonnet-4-6", "gemini-3.8-flash", "grok-4.7"])
@pytest.mark.parametrize("inputs", [BEDROCK, {"batch": True, "read_price": "0.2..0.6", "output_tokens": 333}])
def test_another_model_and_back_by_any_control_gives_the_first_link(inputs, other, there, back):
    tab = open_scenario(**inputs)
    first = tab.query
    assert "Not carried over to" in tab.act(there, other).text
    assert tab.act("model", "gpt-6.2-sol").act(back, "claude-opus-5").query == first
    assert "as you left it" in tab.text


def test_counts_that_a_row_scaled_do_not_stay_scaled_on_another_tokenizer():
    tab = example()
    first = tab.query
    assert tab.act("pick_model", "claude-sonnet-4-6").query["prefix_tokens"] == "6923"  # 9,000 / 1.3
    assert tab.act("model", "claude-opus-5").query["prefix_tokens"] == "9000"
    assert tab.act("model", "claude-sonnet-5").query == first


def test_a_prefix_is_shared_again_on_coming_back():
    tab = example("whole-product")
    first, own = tab.query, tab.workspace.scenario.model
    assert "no longer shared" in tab.act("pick_model", "claude-sonnet-4-6").text
    assert tab.act("model", own).query == first


def test_what_was_changed_on_the_other_model_stays_and_is_listed():
    tab = open_scenario(**BEDROCK).act("model", "gemini-3.8-flash")
    assert "Amazon Bedrock, Cache lifetime (TTL) 1h, Input price 4, Write price 7" in tab.text
    query = tab.enter(prefix_tokens=9000, output_price=1).act("model", "claude-opus-5").query
    assert [query.get(name) for name in ("prefix_tokens", "input_price", "output_price")] == ["9000", "4", None]
    assert "Changed since, and not put back: Stable prefix 6,000." in tab.text


@pytest.mark.parametrize(("typed", "on_1h"), [("7", "11.2"), ("5..10", "8..16"), ("0.7", "1.12")])
def test_a_write_price_follows_the_ttl_and_comes_back_as_typed(typed, on_1h):
    """A write costs 1.25 times the input on 5m, and twice on 1h."""
    tab = open_scenario(write_price=typed).enter(ttl="1h")
    assert tab.controls.values["write_price"] == on_1h
    assert [each.enter(ttl="5m").controls.values["write_price"] for each in (tab.reloaded(), tab)] == [typed] * 2


def test_a_double_click_acts_once_and_undo_undoes_it():
    tab = example("whole-product")
    first = tab.query
    assert len(tab.press("Remove", times=2).workspace.workloads) == 2
    assert tab.press("Undo").query == first
    tab = open_scenario(**JOB)
    first = tab.query
    assert tab.press("Apply", times=2).query["ttl"] == "1h"
    assert tab.press("Undo").query == first


@pytest.mark.parametrize("name", sources.PRESETS)
def test_setting_the_hit_rate_starts_at_the_same_bill(name):
    tab = example(name)
    before = bill(tab.workspace)
    assert bill(tab.act("hit_source", "set").workspace) == approx(before, rel=2e-4)
    assert "hit_rate" in tab.controls.values


def test_a_hit_rate_starts_with_few_digits_and_a_set_zero_comes_back():
    tab = open_scenario(**JOB).act("hit_source", "set")
    assert tab.controls.values["hit_rate"] == "91.67%"  # 11 of a burst's 12 calls
    assert tab.enter(hit_rate="0").act("hit_source", "forecast").act("hit_source", "set").query["hit_rate"] == "0"


def test_a_return_to_a_model_loses_nothing_that_the_other_one_brought():
    tab = example("two-hosts").act("pick_model", "gpt-5.6-sol").act("pick_model", "claude-sonnet-5")
    assert ("as you left it" in tab.text, "Not carried over" in tab.text) == (True, False)


def test_a_ttl_that_stayed_the_same_is_not_said_to_be_lost():
    tab = open_app(model="claude-sonnet-5", prefix_tokens=6000, calls_per_task=12, tasks_per_day=2000)
    text = tab.act("pick_model", "claude-sonnet-4-6").enter(prefix_tokens="5000").act("model", "claude-sonnet-5").text
    assert "Back on Claude Sonnet 5" in text
    assert ("Not carried over" in text, "at its default" in text) == (False, False)


def test_a_batch_without_a_cache_discount_is_named_as_the_reason():
    tab = open_app(
        model="bedrock/claude-opus-5", prefix_tokens=6000, calls_per_task=12, tasks_per_day=2000, batch="true"
    )
    assert "But Claude Opus 5 on Bedrock gives batch calls no cache discount." in tab.text


def test_a_hit_rate_that_was_only_filled_in_does_not_come_back():
    tab = open_scenario(**JOB).act("hit_source", "set").act("hit_source", "forecast").enter(call_gap="20m")
    before = bill(tab.workspace)
    assert bill(tab.act("hit_source", "set").workspace) == approx(before, rel=2e-4)


@pytest.mark.parametrize(
    ("typed", "shown"),
    [("10..50", "10%..50%"), ("10 to 50%", "10%..50%"), ("0.5..2", "0.5%..2%"), ("0.1..0.5", "10%..50%"), ("1", "1%")],
)
def test_a_percent_box_takes_a_range_without_signs(typed, shown):
    assert open_scenario(hit_rate=1).enter(hit_rate=typed).controls.values["hit_rate"] == shown


def test_a_changed_range_is_a_change():
    tab = open_scenario(prefix_tokens="20k..80k").act("pin").enter(prefix_tokens="10k..160k")  # both around 40,000
    assert "is the baseline" not in tab.text
    assert "makes no difference to the middle bill" in tab.text
    assert "Stable prefix 20,000..80,000 10,000..160,000" in tab.text


def changed(tab):
    return re.search(r"Input Before After \$ per month (.*?) In all", re.sub(r" [+−]?\$[\d,.]+", ";", tab.text))[1]


def test_a_lone_baseline_is_never_paired_with_another_workload():
    tab = open_scenario(**AGENT).act("pin").act("example", "add:nightly-batch")
    assert changed(tab) == "Nightly batch added;"
    assert (
        changed(tab.act("select_workload", "Workload 1").press("Remove")) == "Nightly batch added; Workload 1 removed;"
    )
    tab = open_scenario(**AGENT).act("pin").act("example", "open:whole-product")
    assert re.findall(r"(\w+);", changed(tab)) == ["added", "added", "added", "removed"]


def test_a_lone_baseline_of_a_link_is_paired_with_the_workload_that_it_resembles():
    product = sources.example("whole-product")
    second = product.workloads[1].scenario.beside_others(()).replace(output_tokens=1)
    text = changed(open_app(**product._replace(baseline=product.of(second).workloads).flat()))
    assert (f"{product.workloads[1].name}: Output 1 " in text, text.count("added"), text.count(";")) == (True, 2, 3)


def test_an_added_example_is_priced_on_the_same_terms():
    added = open_scenario(**BEDROCK, discount=0.3).act("example", "add:chat-product").workspace.scenario
    assert (added.model, added.regional, added.discount, added.input_price) == ("bedrock/claude-opus-5", True, 0.3, 4)
    assert added.write_price == 7 * 1.25 / 2  # it runs on 5m


def test_a_setting_that_a_link_would_drop_is_refused():
    tab = open_scenario(model="gemini-3.8-flash").enter(keepalive_pings=3)
    assert "keepalive_pings" not in tab.query
    assert tab.place["memory"]["refused"]["keepalive_pings"]["typed"] == "3"


def test_a_file_that_is_no_scenario_changes_nothing():
    tab = open_scenario(**JOB)
    first, saved = tab.query, tab.file("yaml").decode()
    assert "names no model" in tab.act("open_file", "a: 1", "notes.yaml").text
    assert tab.query == first
    assert open_app().act("open_file", saved, "job.yaml").query == first


MODELS = st.sampled_from(
    ["claude-opus-5", "claude-sonnet-4-6", "gpt-6.2-sol", "gemini-3.8-flash", "amazon.nova-pro-v1:0", "grok-4.7"]
)
TYPED = st.sampled_from(["", "0", "1", "3", "20", "0.5", "12k", "2k..9k", "10..50", "1h", "true", "lots", "5m"])
CELLS = st.sampled_from(["tokens", "name", "place", "values"])


def events(action, values, names=st.just("")):  # noqa: B008
    return st.builds(Event, st.just(action), names, values)


EVENTS = st.one_of(
    events("set", TYPED, st.sampled_from([name for name in Scenario.fields() if name != "model"])),
    events(
        "slide", st.sampled_from(["100", "4,000"]), st.sampled_from(["prefix_tokens", "tasks_per_day", "block2.tokens"])
    ),
    events("model", MODELS),
    events("pick_model", MODELS),
    events("platform", st.sampled_from(["bedrock/claude-opus-5", "claude-opus-5"])),
    events("ttl", st.sampled_from(["5m", "1h", "explicit"])),
    events("hit_source", st.sampled_from(["set", "forecast"])),
    events("example", st.sampled_from(["open:support-bot", "open:whole-product", "add:nightly-batch"])),
    *(events(action, st.sampled_from([group.name for group in ADDITIONS])) for action in ("add", "remove")),
    events("share_prefix", st.sampled_from(["true", "false"])),
    events("select_workload", st.sampled_from(["Workload 1", "Workload 2"])),
    events("name_workload", st.sampled_from(["Workload 2", "A & B = 100%", ""])),
    events("block_example", st.sampled_from(list(sources.LAYOUTS))),
    events("block_cell", TYPED, st.builds("block{}.{}".format, st.integers(1, 3), CELLS)),
    st.sampled_from(["copy_workload", "pin", "unpin", "revert", "apply", "block_add", "layout_best"]).map(Event),
)


class AnySequenceOfEdits(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.state = open_link("calculator", urlencode(scenario(**AGENT).as_text()), Memory(), CATALOG)

    @rule(event=EVENTS)
    def edit(self, event):
        before, self.state = self.state, apply(self.state, event)
        if self.state.workspace.flat() == before.workspace.flat():
            assert self.state.memory.before == before.memory.before
        else:
            undone = apply(self.state, Event("undo")).workspace
            assert (undone.flat(), bill(undone)) == (before.workspace.flat(), bill(before.workspace))

    @rule()
    def remove_the_workload(self):
        self.edit(Event("remove_workload", value=self.state.workspace.selected_name))

    @rule(verb=st.sampled_from(["up", "down", "delete"]))
    def press_in_the_second_row(self, verb):
        self.edit(Event("block_row", f"block2.{verb}", order_checksum(self.state.scenario.prompt)))

    @rule(other=MODELS, there=st.sampled_from(["model", "pick_model"]))
    def try_another_model_and_come_back(self, other, there):
        own = CATALOG[self.state.scenario.model]
        if CATALOG.direct(own) is not CATALOG[other]:
            away = apply(self.state, Event(there, value=other))
            back = apply(away, Event("model", value=CATALOG.direct(own).id))
            assert bill(back.workspace) == bill(self.state.workspace) or "not put back" in back.memory.notice.text

    @invariant()
    def the_link_alone_gives_the_same_bill(self):
        opened = open_link("calculator", self.state.workspace.query(), Memory(), CATALOG)
        assert (opened.workspace.flat(), opened.memory) == (self.state.workspace.flat(), Memory())
        assert bill(opened.workspace) == bill(self.state.workspace)


TestAnySequenceOfEdits = AnySequenceOfEdits.TestCase
TestAnySequenceOfEdits.settings = settings(max_examples=40, stateful_step_count=20)


@settings(max_examples=300)
@given(
    st.sampled_from([*EDITS, "nothing"]),
    st.sampled_from(
        ["", "model", "ttl", "hit_rate", "title", "block1.tokens", "block0.up", "pair.size", "ratio:a", "x"]
    ),
    TYPED | st.text(max_size=6) | st.sampled_from(["open:", "add:whole-product", "usage", "nan", "?model=x"]),
    st.sampled_from(["model=claude-opus-5&prefix_tokens=6k&calls_per_task=1&tasks_per_day=9", "model=gone", "%zz"]),
)
def test_any_event_is_answered_or_refused(action, name, value, link):
    query = {"ask": "page", "page": "layout", "link": link, "event": {"action": action, "name": name, "value": value}}
    if action == "nothing":
        with pytest.raises(InputError, match="no such action"):
            answer(json.dumps(query).encode())
    else:
        assert json.loads(answer(json.dumps(query).encode()))["link"].startswith("version=2")

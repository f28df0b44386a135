import pytest
from pytest import approx

from cachecost.ui import sources
from cachecost.ui.charts.break_even import AXES, break_even_chart
from tests.controls import Controls, enter
from tests.helpers import AGENT, JOB, open_app, open_scenario, page_text, priced


def test_it_opens_on_a_worked_example():
    text = page_text(open_app())
    assert text.startswith("Caching saves $")
    assert "Claude Sonnet 5" in text


def test_sliders_and_boxes_drive_the_table_and_the_link():
    app = open_scenario(**AGENT, period="day")
    assert all(figure in page_text(app) for figure in ("$72,000.00", "$7,200.00", "$90,000.00"))
    enter(app, prefix_tokens="12,000")
    assert "$144,000" in page_text(app)
    enter(app, prefix_tokens="5,897")
    assert "$70,764.00" in page_text(app)
    assert Controls(app).values["prefix_tokens"] == "5,897"
    assert "5897" in app.query_params["prefix_tokens"]


def test_a_bad_value_stays_in_its_box_and_changes_nothing():
    app = open_scenario(**AGENT, period="day")
    enter(app, tasks_per_day="lots")
    assert Controls(app).values["tasks_per_day"] == "lots"
    assert "“lots” is not a number" in Controls(app).text
    assert "$72,000.00" in page_text(app)


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ({"model": "claude-sonnet-5", "prefix_tokens": 8000, "tasks_per_day": 30}, "Caching loses $1.96 a month"),
        ({"model": "claude-haiku-4-5", "prefix_tokens": 3000}, "Claude Haiku 4.5 needs at least 4,096 tokens"),
        ({"tasks_per_day": 0}, "With no traffic there is nothing to pay"),
        ({"model": "claude-opus-5-6"}, "Unconfirmed: The minimum length is not published"),
        ({"model": "gpt-5.5"}, "assumed to last 30m, 3.3% stray misses"),
        ({"model": "claude-haiku-4-5", "history_tokens": 50_000, "calls_per_task": 9}, "after call 4 of 9"),
    ],
)
def test_the_page_says_why(inputs, expected):
    assert expected in page_text(open_scenario(**inputs))


def test_an_unknown_model_is_named_and_never_priced():
    app = open_scenario(model="claude-opus-9", prefix_tokens=7777)
    assert "“claude-opus-9” is not in the catalog" in page_text(app)
    assert "$" not in page_text(app)
    enter(app, model="claude-opus-5")
    assert "7,777 prefix" in page_text(app)


def test_an_old_link_keeps_its_prices_and_offers_todays():
    app = open_scenario(model="gpt-5.6-sol", priced_on="2026-09-01")
    assert "$4 input" in page_text(app)
    next(button for button in app.button if button.label == "Use today's prices").click().run()
    assert "uses the prices of" not in page_text(app)
    assert "$4 input" not in page_text(app)


def test_changing_model_drops_a_ttl_that_it_lacks():
    app = open_scenario(ttl="1h", keepalive_pings=3, miss_rate=0)
    enter(app, model="gemini-3.8-flash")
    assert "Gemini 3.8 Flash, best-effort cache assumed to last 5m, 15% stray misses" in page_text(app)


@pytest.mark.parametrize("name", sources.PRESETS)
def test_every_preset_opens_on_every_axis(name):
    for axis in AXES:
        assert "Uncached $" in page_text(open_app(**sources.preset(name).as_text(), axis=axis))


def test_every_example_is_a_preset():
    assert {path.stem for path in (sources.ROOT / "examples").glob("*.yaml")} == set(sources.PRESETS)


@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        ("hit_rate", [0.21739, 0.52632]),
        ("tasks_per_day", [2.9415 * 24, 0.7472 * 24]),
        ("call_gap", [3600 / 2.9415, 3600 / 0.7472]),
    ],
)
def test_the_chart_marks_the_crossings(axis, expected):
    rows = break_even_chart(priced(), axis, "day").rows
    assert [row["x"] for row in rows if row["mark"] == "crossing"] == approx(sorted(expected), rel=1e-3)


def test_the_chart_marks_the_current_bill():
    (now,) = (row for row in break_even_chart(priced(**JOB), "calls_per_write", "day").rows if row["mark"] == "now")
    assert (now["x"], now["y"]) == approx((12, 3.708))

import csv
import io
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from PIL import Image
from pytest import approx

from cachecost.model.analysis.before_after import before_after
from cachecost.model.scenario.blocks import Block
from cachecost.ui.report import Report
from cachecost.ui.workspace import View, Workspace
from tests.browser import ROOT
from tests.controls import act
from tests.helpers import AGENT, CATALOG, DAY, JOB, command, open_app, open_scenario, page_text, scenario
from tests.strategies import scenarios

HOSTILE = '=HYPERLINK("x") <img src=x onerror=alert(1)> **b** [a](http://evil.test) | $x$ @team'


def report(title="", baseline=None, **inputs):
    return Report.of(
        Workspace(scenario(**inputs), View(title=title, period="day"), baseline=baseline),
        CATALOG,
        "http://localhost:8501/",
    )


def svg_text(data):
    return " ".join(element.text or "" for element in ElementTree.fromstring(data).iterfind(".//{*}text"))


def test_each_change_has_its_own_effect():
    found = before_after(
        scenario(**AGENT), scenario(**AGENT | {"prefix_tokens": 3000, "tasks_per_day": 100_000, "ttl": "5m"}), CATALOG
    )
    effects = [(inputs, end.per_day.cached - start.per_day.cached) for inputs, start, end in found.changes]
    assert effects == [(("prefix_tokens",), approx(-3600)), (("tasks_per_day",), approx(-1800))]


def test_a_model_changes_together_with_the_ttl_that_it_lacks():
    found = before_after(scenario(ttl="1h"), scenario(model="gpt-5.6-sol", output_tokens=5), CATALOG)
    assert [change.inputs for change in found.changes] == [("model", "ttl"), ("output_tokens",)]


@settings(max_examples=60)
@given(scenarios(), scenarios())
def test_the_effects_add_up(before, after):
    found = before_after(before, after, CATALOG)
    ends = [found.before, *(change.end for change in found.changes)]
    assert [change.start for change in found.changes] == ends[:-1]
    assert ends[-1].per_month == found.after.per_month


def test_pin_change_and_share():
    app = open_scenario(**JOB, period="day")
    act(app, "pin")
    app.button(key="apply").click().run()
    app.text_input(key="text_title").set_value("Move to 1h").run()
    for opened in (app, open_app(**app.query_params)):
        assert page_text(opened).startswith("Move to 1h The change saves $0.77 a day: from $3.71 to $2.94")
        assert "TTL 5m 1h −$0.771" in page_text(opened)


def test_an_example_keeps_the_baseline_and_can_be_undone():
    app = open_scenario(prefix_tokens=7777, **{"before.ttl": "1h"})
    act(app, "example", "coding-agent")
    assert "The change" in page_text(app)
    assert app.query_params["before.ttl"] in ("1h", ["1h"])
    app.button(key="undo").click().run()
    assert "7,777" in page_text(app)


def test_a_baseline_that_cannot_be_priced_leaves_the_rest_of_the_page():
    text = page_text(open_scenario(**AGENT, period="day", **{"before.model": "gone"}))
    assert "The baseline cannot be priced" in text
    assert "$72,000.00" in text


def test_the_card_stands_alone():
    text = svg_text(report("Move to 1h", scenario(**JOB), **JOB, ttl="1h").render("svg"))
    for expected in (
        "Move to 1h",
        "saves $0.77 a day",
        "$2.937",
        "1h pays from 52.6%",
        "Claude Opus 5",
        "bursts every 20m",
        "genai-prices",
        DAY,
    ):
        assert expected in text


def test_the_command_writes_every_format(tmp_path):
    for suffix in ("png", "pdf", "md", "csv"):
        arguments = [ROOT / "examples" / "high-volume-agent.yaml", "--priced-on", DAY, "--period", "day"]
        assert command("report", *arguments, "-o", tmp_path / f"r.{suffix}").status == 0
    with Image.open(tmp_path / "r.png") as picture:
        assert picture.size == (2400, 1350)
        assert picture.convert("L").crop((120, 60, 2000, 140)).getextrema()[0] < 60  # the headline has ink
    assert (tmp_path / "r.pdf").read_bytes().startswith(b"%PDF")
    assert "Uncached,72000," in (tmp_path / "r.csv").read_text(encoding="utf-8")
    link = (tmp_path / "r.md").read_text(encoding="utf-8").rpartition("](")[2].rstrip(")\n")
    assert command("estimate", link, "--json").json["per_day"]["uncached"] == 72_000
    assert command("report", link, "-o", tmp_path / "r.docx").status == 2


def test_a_flag_moves_the_scenario_and_not_its_baseline(tmp_path):
    link = Workspace(scenario(**AGENT), View(period="day"), baseline=scenario(**AGENT)).link("http://team.test/")
    command("report", link, "--prefix-tokens", "3000", "-o", tmp_path / "r.md")
    text = (tmp_path / "r.md").read_text(encoding="utf-8")
    assert r"saves \$3,600 a day" in text
    assert "(http://team.test/?" in text


@pytest.mark.parametrize("title", [HOSTILE, "a\n\n# b\x00\x1b]0;c", "</text><script>alert(1)</script>"])
def test_a_title_stays_text_in_every_export(title):
    found = report(title)
    card = ElementTree.fromstring(found.render("svg"))
    assert not card.findall(".//{*}script") + card.findall(".//{*}img")
    assert title[:1] in svg_text(found.render("svg"))
    heading, blank, verdict, *_ = found.markdown().splitlines()
    assert (blank, verdict[:9]) == ("", "**Caching")
    assert not any(markup in heading for markup in ("<", "**b", "[a]", "http://", "@team", " |", " $"))
    cells = [
        cell for row in csv.reader(io.StringIO(found.render("csv").decode("utf-8-sig"), newline="")) for cell in row
    ]
    assert ("'" + title if title.startswith("=") else title) in cells


def test_a_title_and_a_block_name_stay_text_on_the_page():
    layout = (Block(name=HOSTILE, tokens=20, varies="call"), Block(tokens=6000, breakpoint="on"))
    app = open_app(**Workspace(scenario(), View(title=HOSTILE), layout).flat())
    for opened in (app, open_app("layout", **app.query_params)):
        assert HOSTILE in page_text(opened)
        assert not any("<img" in element.proto.body for element in opened.get("html"))

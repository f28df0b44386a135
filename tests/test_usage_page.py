"""The Usage page and `cachecost audit`."""

import csv
import io

import pytest
from pytest import approx

from cachecost.ui.sources import SAMPLE_LOG
from tests.helpers import JOB, command, handed_over, open_app, open_scenario, page_text, scenario
from tests.logs import job_log, log, two_classes

ONE_CALL = "model,input_tokens,output_tokens\nclaude-opus-5,{},0\n"
OWN_COLUMNS = "model,input_tokens,warm_tokens,output_tokens\nclaude-opus-5,200000,100000,0\n"
EITHER_DATE = "time,model,input_tokens,output_tokens\n01/02/2027 10:00,claude-opus-5,100000,0\n"


@pytest.fixture
def saved(tmp_path):
    def save(text, name="log.csv"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return save


def test_the_minimum_hit_rate_is_a_share_of_prompt_tokens(saved):
    path = saved(job_log())  # 91.7% of calls, but 85.9% of tokens
    assert [command("audit", path, "--min-hit-rate", floor).status for floor in ("0.85", "86%", "80")] == [0, 1, 2]


def test_unreadable_input_is_in_the_headline_and_fails_the_gate(saved):
    ran = command("audit", saved(job_log() + "1798890000,claude-opus-5,many,0,0,a,h,0\n"), "--min-hit-rate", "0.5")
    assert (ran.status, "is missing" in ran.out.splitlines()[0], "unreadable" in ran.err) == (1, True, True)


def test_groups_as_json_and_their_link_as_workloads(saved):
    result = command("audit", saved(two_classes()), "--by", "source", "--json").json
    assert [(group["name"], group["cause"], group["best_ttl"]) for group in result["groups"]] == [
        ("cron", "expired", "1h"),
        ("web", None, "5m"),
    ]
    assert result["group_totals"]["on_best_ttl"] == approx(0.684)
    product = command("estimate", result["workloads_link"], "--json").json
    assert [each["name"] for each in product["workloads"]] == ["cron", "web"]
    assert product["per_day"]["cached"] == approx(1.26, rel=0.03)


def test_against_a_scenario_file(saved):
    forecast = saved(
        "\n".join(f"{key}: {value}" for key, value in scenario(**JOB | {"output_tokens": 20}).as_text().items()),
        "a.yaml",
    )
    result = command("audit", saved(job_log()), "--against", forecast, "--hours-a-day", "0", "--json").json["against"]
    assert (result["explained_by"], result["logged"]["dollars"]) == ("output_tokens", approx(111.24))
    assert result["forecast"]["dollars"] == approx(111.24 - 8640 * 180 * 25e-6)


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--by", "nobody"], "nobody"),
        (["--map", "cache_read"], "FIELD=COLUMN"),
        (["--day-first", "maybe"], "day_first"),
        (["--discount", "150%"], "discount"),
        (["--model", "claude-opus-99"], "not in the catalog"),
        (["--against", "missing.yaml"], "missing.yaml"),
        (["-o", "findings.docx"], ".html"),
    ],
)
def test_a_bad_flag_is_named(saved, flags, named):
    ran = command("audit", saved(job_log()), *flags)
    assert (ran.status, ran.out, named in ran.err) == (2, "", True)


def test_flags_answer_what_the_log_does_not_say(saved):
    own, dated = saved(OWN_COLUMNS), saved(EITHER_DATE, "dated.csv")
    assert ("--map" in command("audit", own).err, "--day-first" in command("audit", dated).err) == (True, True)
    mapped = ["audit", own, "--json", "--map", "cache_read=warm_tokens", "--input-includes-cached"]
    assert [command(*mapped, answer).json["cost"]["billed"] for answer in ("true", "false")] == approx([0.55, 1.05])
    assert "on 2027-02-01" in command("audit", dated, "--day-first", "true").out
    terms = command("audit", dated, "--day-first", "false", "--regional", "--discount", "20%", "--json").json
    assert terms["cost"]["billed"] == approx(0.5 * 1.1 * 0.8)


def test_exports_hold_the_findings_and_names_stay_text(saved, tmp_path):
    path = saved(two_classes().replace(",cron\n", ",=<b>cron</b>\n"))
    written = {}
    for suffix in ("md", "csv", "html", "svg"):
        assert command("audit", path, "--by", "source", "-o", tmp_path / f"out.{suffix}").status == 0
        written[suffix] = (tmp_path / f"out.{suffix}").read_text("utf-8-sig")
        assert "0.68" in written[suffix]
    assert not any("<b>cron" in written[suffix] for suffix in ("md", "html", "svg"))
    assert ["'=<b>cron</b>", "Expired", "0.576", "0.75"] in [row[:4] for row in csv.reader(io.StringIO(written["csv"]))]
    assert (command("audit", path, "-o", path).status, "cron" in path.read_text()) == (2, True)


def paste(app, text):
    app.text_area(key="usage_text").set_value(text)
    return page_text(app.button(key="usage_add").click().run())


def choose(app, label, value):
    return next(box for box in app.selectbox if box.label.startswith(label)).set_value(value)


def upload(app, name, text):
    return page_text(app.file_uploader[0].set_value([(name, text.encode(), "text/csv")]).run())


def test_paste_a_log_and_use_it_in_the_calculator():
    app = open_app("usage")
    assert "simulated, not real" in page_text(app.button(key="sample").click().run())
    assert "cannot be audited" in paste(app, "{oops")
    assert app.text_area(key="usage_text").value == "{oops"
    assert "These 288 calls cost $3.71: caching saved $6.95" in paste(app, job_log(hashes=False))
    assert (app.text_area(key="usage_text").value, app.button(key="use_fit").disabled) == ("", True)
    choose(app, "This log covers 8h", 0).run().button(key="use_fit").click().run()
    assert "forecasts $2.27 for their input, against $2.27 billed" in handed_over(app).text


def test_sources_add_up_and_outlast_a_visit_to_the_calculator():
    app = open_app("usage")
    upload(app, "a.csv", ONE_CALL.format(200_000))
    assert "These 2 calls cost $3.00" in paste(app, ONE_CALL.format(400_000))
    app.switch_page("pages/calculator.py").run().switch_page("pages/usage.py").run()
    text = upload(app, "a.csv", ONE_CALL.format(800_000))
    assert ("These 3 calls cost $7.00" in text, "a.csv, Paste 1, a (2).csv" in text) == (True, True)
    assert "These 2 calls cost $6.00" in page_text(app.button(key="usage_remove_a.csv").click().run())
    assert "cost $4.50" in page_text(app.text_input(key="usage_discount").set_value("25%").run())
    assert "Check the forecast against" in page_text(app.button(key="usage_clear").click().run())


def test_pastes_add_up_and_each_bare_one_has_a_model_of_its_own():
    app = open_app("usage")
    assert "None of this usage can be priced" in paste(app, '{"input_tokens": 200000, "output_tokens": 0}')
    assert "This call cost $1.00" in page_text(choose(app, "Model of Paste", "claude-opus-5").run())
    assert "has no price, and is missing. The rest cost $1.00" in paste(app, '{"promptTokenCount": 100000}')
    assert "These 2 calls cost $1.03" in page_text(choose(app, "Model of Paste", "gemini-2.5-flash").run())


def test_the_page_asks_what_it_cannot_tell():
    app = open_app("usage")
    assert "warm_tokens" in paste(app, OWN_COLUMNS)
    choose(app, "warm", "cache_read")
    assert "include the cached tokens?" in page_text(app.button(key="usage_map").click().run())
    assert "This call cost $0.55" in page_text(app.button(key="usage_answer_True").click().run())
    text = upload(app, "dated.csv", EITHER_DATE)
    assert ("needs an answer, and is missing. The rest cost $0.55" in text, "day first?" in text) == (True, True)
    assert "2027-02-01" in page_text(app.button(key="usage_answer_True").click().run())
    assert "Say what these columns hold" in page_text(app.button(key="usage_forget").click().run())


def test_a_column_that_is_left_without_a_meaning_is_not_asked_about_again():
    app = open_app("usage")
    paste(app, OWN_COLUMNS)
    assert "This call cost $1.00" in page_text(app.button(key="usage_map").click().run())


def test_a_table_of_unknown_columns_is_read_after_one_answer_or_left_out():
    app = open_app("usage")
    paste(app, ONE_CALL.format(200_000))
    for name in ("Sent", "Stock"):
        assert "needs an answer" in upload(app, "own.csv", f"Model,{name}\nclaude-opus-5,400000\n")
        assert next(box.value for box in app.selectbox if box.label == "Model") == "model"
        if name == "Sent":
            choose(app, name, "input_tokens")
        assert "These 2 calls cost $3.00" in page_text(app.button(key="usage_map").click().run())


def test_the_reading_opens_unasked_on_a_table_that_lacks_something():
    app = open_app("usage")
    text = upload(
        app, "own.csv", "Called at,LLM,input_tokens,output_tokens,Shop\n2027-01-02 10:00,claude-opus-5,200000,0,a\n"
    )
    assert ("was taken for the model or the time" in text, app.expander[0].proto.expanded) == (True, True)
    for column, field in {"Called at": "time", "LLM": "model", "Shop": "tenant"}.items():
        choose(app, column, field)
    text = page_text(app.button(key="usage_map").click().run())
    assert ("This call cost $1.00" in text, "on 2027-01-02" in text, "grouped by tenant" in text) == (True,) * 3
    assert (app.expander[0].label, app.expander[0].proto.expanded) == ("Change how this file is read", False)


def test_the_reading_of_any_table_can_be_changed():
    app = open_app("usage")
    assert "cost $1.05" in paste(
        app, "time,model,input_tokens,cache_read,output_tokens\n2027-01-02,claude-opus-5,200000,100000,0"
    )
    choose(app, "Does input include", True)
    assert "cost $0.55" in page_text(app.button(key="usage_map").click().run())


def test_the_page_and_the_command_agree_on_groups_and_the_forecast():
    app = open_scenario("usage", **JOB)
    app.button(key="sample").click().run()
    app.selectbox(key="usage_by").set_value("route")
    text = page_text(app.toggle(key="usage_against").set_value(True).run())
    link = "?" + "&".join(f"{key}={value}" for key, value in scenario(**JOB).as_text().items())
    printed = command("audit", SAMPLE_LOG, "--by", "route", "--against", link).out.splitlines()
    headlines = [line for line in printed if line.startswith(("These", "Your forecast of")) or "leaks most" in line]
    assert [line in text for line in headlines] == [True] * 3
    assert app.dataframe[0].value.iloc[:, 0].tolist() == ["digest", "agent", "chat"]
    app.button(key="use_groups").click().run()
    assert "3 workloads fitted to a log by route" in handed_over(app).text


def test_bare_pastes_of_two_providers_are_each_asked_for_their_model():
    app = open_app("usage")
    paste(app, '{"input_tokens": 200000, "output_tokens": 0}')
    paste(app, '{"promptTokenCount": 100000}')
    assert "The rest cost $1.00" in page_text(choose(app, "Model of Paste 1", "claude-opus-5").run())
    assert "These 2 calls cost $1.03" in page_text(choose(app, "Model of Paste 2", "gemini-2.5-flash").run())


def test_the_reading_stays_open_until_there_is_a_model_and_holds_for_the_next_file_like_it():
    app, text = open_app("usage"), "Brain,input_tokens,Said back\nclaude-opus-5,{},40000\n"
    upload(app, "monday.csv", text.format(200_000))
    choose(app, "Said back", "output_tokens")
    assert "was taken for the model." in page_text(app.button(key="usage_map").click().run())
    choose(app, "Brain", "model")
    assert "This call cost $2.00" in page_text(app.button(key="usage_map").click().run())
    assert "These 2 calls cost $5.00" in upload(app, "tuesday.csv", text.format(400_000))


def test_what_a_short_log_stands_for_holds_while_it_is_in_the_bill():
    def hour(number):
        return log(*((number * 3600 + call * 10, "claude-opus-5,0,20000,0,,") for call in range(360)))

    app = open_app("usage")
    upload(app, "first.csv", hour(0))
    choose(app, "This log covers", 24).run()
    assert "runs 24 hours a day" in upload(app, "second.csv", hour(1))
    assert app.button(key="usage_remove_first.csv").click().run().button(key="use_fit").disabled


def test_a_second_paste_of_one_call_is_said_to_count_once_beside_the_bill():
    app = open_app("usage")
    paste(app, ONE_CALL.format(200_000))
    assert "Not in this bill: Paste 2: counted once" in paste(app, ONE_CALL.format(200_000))

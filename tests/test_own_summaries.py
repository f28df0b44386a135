"""Logs that people's own code writes: sums by model or day, running totals, and rows that changed their shape."""

import pytest
from pytest import approx

from cachecost.model.audit.causes import Cause
from cachecost.model.audit.log import RecordRole, day_of
from cachecost.model.audit.reading import Topic
from cachecost.readers.options import column_map
from cachecost.ui.views import audit_text
from tests.helpers import audited
from tests.logs import log
from tests.test_formats import MODEL, asked, calls, lines, read


def counts(input_tokens, output_tokens):
    return {"input_tokens": input_tokens, "output_tokens": output_tokens}


BY_MODEL = {MODEL: counts(7000, 70), "claude-haiku-4.5": counts(2000, 20)}
EACH_MODEL = [(7000, 0, 0, 0, 70), (2000, 0, 0, 0, 20)]
BY_DAY = {"2026-09-01": counts(4000, 40), "2026-09-02": counts(5000, 50)}


@pytest.mark.parametrize(
    "summary",
    [
        {"total": counts(9000, 90), "by_day": BY_DAY, "by_model": BY_MODEL},
        {"by_model": BY_MODEL, "by_day": {"2026-09-01": counts(9000, 90) | {"by_model": BY_MODEL}}},
        {"by_model": BY_MODEL, "by_day": {"2026-09-01": {"by_model": BY_MODEL}}},
        counts(9000, 90) | {"models": BY_MODEL},
        BY_MODEL | {"total": counts(9000, 90)},
        BY_MODEL | {"overall": counts(9000, 90)},
        {"daily": {"2026-09-01": BY_MODEL}, "monthly": {"2026-09": BY_MODEL}},
        {"by_user": {"17": counts(9000, 90)}, "by_model": BY_MODEL},
        counts(9000, 90) | {"chat": {MODEL: counts(7000, 70)}, "search": {"claude-haiku-4.5": counts(2000, 20)}},
    ],
)
def test_usage_that_is_listed_in_several_ways_counts_once_by_model(summary):
    assert calls(read(summary)) == EACH_MODEL


@pytest.mark.parametrize("other", [counts(9500, 90), counts(9000, 90) | {"cache_read_input_tokens": 800}])
def test_lists_that_add_up_differently_ask(other):
    assert asked({"by_model": BY_MODEL, "all": other}).topic is Topic.COLUMNS


def test_lists_that_no_total_settles_may_overlap():
    summary = {"today": {MODEL: counts(1000, 10)}, "ever": {MODEL: counts(7000, 70)}}
    assert asked(summary).topic is Topic.REPEATS
    assert [read(summary, count_once=answer).records.fresh.sum() for answer in (True, False)] == [7000, 8000]


@pytest.mark.parametrize("summary", [BY_DAY, {day: {MODEL: each} for day, each in BY_DAY.items()}])
def test_a_day_as_a_key_dates_its_sums(summary):
    records = read(summary).records
    assert [*map(str, map(day_of, records.time))] == list(BY_DAY)
    assert (records.fresh.tolist(), {*records.role}) == ([4000, 5000], {RecordRole.BUCKET})


def test_a_year_of_days_is_read_as_a_few_are():
    year = {f"2026-{month:02}-{day:02}": counts(50, 7) for month in range(1, 13) for day in range(1, 29)}
    records = read(year).records
    assert (records.time.nunique(), {*records.role}) == (336, {RecordRole.BUCKET})


def test_a_models_entry_whose_counts_are_not_understood_is_missing():
    assert read(BY_MODEL | {"gpt-5.4": {"sent": 5000}}).report.is_partial


def test_a_list_named_usage_holds_calls():
    assert calls(read({"usage": list(BY_MODEL.values())})) == EACH_MODEL


def test_an_entry_beside_those_of_models_is_not_lost_for_its_name():
    result = audited(lines(BY_MODEL | {"sonnet": counts(500, 5)}))
    assert (result.tokens.input, dict(result.unpriced)) == (9500, {"sonnet": 1})


def test_the_stages_of_a_run_add_up_with_their_output_once_their_inputs_are_named():
    run = {"model": MODEL, "planner": counts(7000, 70), "writer": counts(2000, 20)}
    columns = asked(run).unknown
    assert columns == ("planner.input_tokens", "writer.input_tokens")
    assert calls(read(run, columns=column_map(f"input_tokens={each}" for each in columns))) == [(9000, 0, 0, 0, 90)]


def test_claude_codes_own_statistics():
    usage = {"inputTokens": 5, "outputTokens": 70, "cacheReadInputTokens": 900, "cacheCreationInputTokens": 80}
    days = [{"date": "2026-09-01", "messageCount": 1173}]
    assert calls(read({"dailyActivity": days, "modelUsage": {MODEL: usage}})) == [(5, 900, 80, 0, 70)]


def test_token_counts_beside_a_list_of_messages_are_missing_and_not_nothing():
    run = {"history": [{"role": "user"}], "stats": {"tokens_sent": 7141, "tokens_received": 243}}
    assert read(lines(counts(5, 7)), run).report.is_partial
    assert not read(lines(counts(5, 7)), {"history": [{"role": "user"}], "size": 7141}).report.is_partial


def test_a_running_total_checks_the_calls_unless_it_began_before_them():
    def call(so_far):
        return counts(900, 70) | {"accumulated_input_tokens": so_far * 900, "accumulated_output_tokens": so_far * 70}

    assert "280 output tokens more" in read(lines(call(5))).report.examples[0]
    assert [len(calls(read(lines(*map(call, steps))))) for steps in ([1], [1, 2], [5, 6])] == [1, 2, 2]
    assert read(lines(*map(call, [1, 2, 9]))).report.is_partial


def test_what_a_total_has_beyond_its_parts_can_be_said_to_be_reasoning():
    text = "input_tokens,output_tokens,total_tokens\n419,7,669\n"
    assert "total_with_reasoning=total_tokens" in asked(text).how
    assert calls(read(text, columns=column_map(["total_with_reasoning=total_tokens"]))) == [(419, 0, 0, 0, 250)]


@pytest.mark.parametrize(
    ("rest", "whole", "short", "is_partial"),
    [
        ("cost,latency_ms", "0.21,900", "0.06,800", True),
        ("latency_ms,route", "900,chat", "800,chat", True),
        ("latency_ms,route,note", "900,chat,slow", "800,chat,slow", True),
        ("route,note", "chat,slow", "300,chat", False),
        ("latency_ms,cost", "900,0.21", "300,800", False),
    ],
)
def test_a_short_row_is_missing_if_it_may_lack_a_cell_in_the_middle(rest, whole, short, is_partial):
    text = f"model,prompt_tokens,cached_tokens,output_tokens,{rest}\n{MODEL},9000,0,70,{whole}\n{MODEL},9000,40,{short}"
    assert read(text).report.is_partial == is_partial


def test_one_row_a_day_is_a_sum_and_pays_no_price_for_long_prompts():
    def bill(times, requests=""):
        rows = "".join(f"{time},gpt-5.4,600000,20000,{requests}\n" for time in times)
        return audited(f"time,model,input_tokens,output_tokens,requests\n{rows}").billed / len(times)

    assert bill([f"2026-12-1{day}" for day in range(4)]) == approx(0.6 * 2.5 + 0.02 * 15)
    assert bill([f"2026-12-1{day}" for day in range(4)], requests=1) == approx(0.6 * 5 + 0.02 * 22.5)
    assert bill([f"2026-12-1{day} 10:07" for day in range(4)]) == approx(0.6 * 5 + 0.02 * 22.5)


def test_without_a_count_of_reads_caching_is_not_said_to_lose():
    rows = ((call * 700, f"{MODEL},400,{8000 * (call % 3 == 0)},50") for call in range(30))
    result = audited(log(*rows, header="time,model,input_tokens,cache_write_5m,output_tokens"))
    verdict = audit_text.verdict(result)
    assert (result.fixes, verdict.is_loss, "if nothing was read" in verdict.headline) == ([], False, True)


def test_without_a_count_of_writes_a_miss_is_not_said_to_be_too_short():
    rows = ((call * 700, f"{MODEL},400,{8000 * (call % 3 > 0)},50") for call in range(30))
    assert audited(log(*rows, header="time,model,input_tokens,cache_read,output_tokens")).lost[Cause.UNDER_MINIMUM] == 0


def test_a_bill_without_output_says_so_in_its_headline():
    assert "cost $1.00 without output" in audit_text.verdict(audited(f"model,input_tokens\n{MODEL},200000")).headline


def test_a_timestamp_breaks_a_prefix_in_a_log_without_tenants():
    result = audited(log(*((call * 45, f"{MODEL},50,0,{9400 + call * 5 % 7},,") for call in range(30))))
    assert result.lost[Cause.BROKE_INSIDE_TTL] == approx(29 * 9400 * (6.25 - 0.5) / 1e6, rel=0.001)

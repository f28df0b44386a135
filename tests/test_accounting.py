"""Every record is priced, known to hold no usage, or named as missing from the bill."""

import csv
import json
import os
import random
import re

import pytest
import yaml
from pytest import approx

from cachecost.model import InputError
from cachecost.model.audit.billing import with_bills
from cachecost.model.audit.causes import Cause
from cachecost.model.audit.reading import Topic
from cachecost.readers import documents
from cachecost.readers.options import column_map
from cachecost.ui.views import audit_facts, audit_text
from tests.helpers import CATALOG, DAY, TERMS, audited, command, read_log
from tests.test_formats import ANTHROPIC, CALL, GEN_AI, MODEL, NOON, SAMPLES, asked, calls, lines, otlp, read, table

ONE_CALL = json.dumps({"model": MODEL, "usage": ANTHROPIC})  # 7,000 × $5 + 3,000 × $0.50 + 1,000 × $6.25 + 200 × $25
ITS_BILL = 0.04775


@pytest.mark.parametrize("kind", ["usage", "accounting"])
def test_the_shared_cases(reference, kind):
    folder, wrong = reference / "cases" / kind, []
    for case in yaml.safe_load((folder / "cases.yaml").read_text()):
        ran = command("audit", folder / case["file"], *case.get("flags", "").split(), "--priced-on", DAY, "--json")
        if ran.status:
            is_right = case.get("may_ask") and " --" in ran.err
        else:
            result = ran.json
            ours = {
                "billed": approx(result["cost"]["billed"] or 0, rel=0.001),
                "reported": result["reported_cost"] and approx(result["reported_cost"]["theirs"]),
                "tokens": {"calls": result["calls"], **result["tokens"]},
                "partial": result["partial"],
            }
            is_right = all(case[key] == ours[key] for key in case.keys() & ours.keys())
            is_right &= "billed" not in case or not result["partial"]
        wrong += [] if is_right else [(case, ran.err or result["verdict"] + str(result["notes"]))]
    assert wrong == []


OWN_TABLES = [
    f"time,model,input_tokens,cache_read,cache_write,output_tokens,ttl,service_tier\n{DAY} 10:00,{MODEL},5,0,9000,20,1h,batch",
    f"time,model,input_tokens,write_5m,write_1h,cache_read,output_tokens\n{DAY} 10:00,{MODEL},5,700,9000,800,20",
    "time,model,prompt_tokens,cached_tokens,completion_tokens\n2026-09-02 10:00,gpt-5.6-sol,9000,8000,20",
]
TEXTS = [
    *(sample if isinstance(sample, str) else json.dumps(sample) for each in SAMPLES.values() for sample, _ in each),
    *OWN_TABLES,
]
# Only its envelope shows that a Gemini response came from a batch. Renamed, it is any logger's wrapper.
GEMINI_BATCH, ITS_ENVELOPE = '"key": "a", "response"', {"key", "response", "usageMetadata"}


def renamings():
    """Each sample with one key or column under a name that means nothing."""
    for text in TEXTS:
        if text.startswith(("{", "[")) or re.search("[=:]", text.splitlines()[0]):
            keys = re.findall(r"""([A-Za-z_][\w.-]*)\\?["']?[:=]""", text) + re.findall('"key": "([^"]+)"', text)
        else:
            keys = [name.strip() for name in next(csv.reader([text.splitlines()[0].replace("|", ",")]))]
        exempt = ITS_ENVELOPE if GEMINI_BATCH in text else set()
        for key in sorted({*keys} - exempt - {""}):
            yield text, key, re.sub(rf"(?<![\w.]){re.escape(key)}(?![\w.])(?! [A-Z(])", "zq", text)


def whole_bill(text):
    """None for a question, a refusal, or a bill that says that it is partial."""
    try:
        log = read_log(text)
    except InputError:
        return None
    billed = with_bills(log.records, CATALOG, TERMS)[0].billed
    return None if log.report.is_partial or billed.hasnans else billed.sum()


def test_a_renamed_key_gives_the_same_bill_a_question_or_a_partial_one():
    everything = list(renamings())
    chosen = everything if os.environ.get("CACHECOST_EXHAUSTIVE") else random.Random(0).sample(everything, 120)
    bills = {text: whole_bill(text) for text in {text for text, _, _ in chosen}}
    assert sum(map(bool, bills.values())) > len(bills) * 0.8
    wrong = [
        (key, text)
        for text, key, other in chosen
        if bills[text] and whole_bill(other) not in (None, approx(bills[text]))
    ]
    assert wrong == []


@pytest.mark.parametrize(
    ("other", "is_missing"),
    [
        (b"\x00\x01\xff" * 50, True),
        (f"{DAY},{MODEL},400,6000,0,200\n" * 3, True),
        ("Sent,Received\n400,200\n", True),
        ('{"model": "llama3", "prompt_eval_count": 2600, "eval_count": 298}', True),
        ('{"calls": [{"n": {"a": 10000, "b": 200}}]}', True),
        ("model,input,cache_read,output\ngpt-5.4,10000,3000,200\n", True),
        ("Notes on the export.", False),
        ('{"level": 30, "pid": 4711, "latency_ms": 820, "msg": "started"}', False),
        ("", False),
    ],
    ids=["corrupt", "no header", "own columns", "own keys", "nested", "question", "prose", "a log line", "empty"],
)
def test_beside_a_good_file_the_headline_says_what_is_missing(other, is_missing):
    result = audited(ONE_CALL, other)
    assert (result.billed, result.is_partial) == (approx(ITS_BILL), is_missing)
    assert ("is missing" in audit_text.verdict(result).headline, "f1" in str(audit_facts.left_out(result))) == (
        is_missing,
    ) * 2


def session(listed, total):
    call = {"model": MODEL, "usage": ANTHROPIC}
    return {"summary": {"usage": {key: count * total for key, count in ANTHROPIC.items()}}, "turns": [call] * listed}


@pytest.mark.parametrize("window", [4_000_000, 1600])
def test_calls_win_over_their_total_and_the_total_checks_them(window, monkeypatch):
    monkeypatch.setattr(documents, "_WINDOW", window)
    assert calls(read(session(listed=40, total=40))) == [CALL] * 40
    log = read(session(listed=39, total=40))
    assert (len(log.records), log.report.unreadable) == (39, 1)
    assert "7,000 input and 200 output tokens more" in log.report.examples[0]


@pytest.mark.parametrize("label", ["Total,", ",Total", ","])
@pytest.mark.parametrize(("total", "is_partial"), [("300,60", False), ("400,80", True)])
def test_a_row_of_totals_is_no_call(label, total, is_partial):
    text = f"time,model,input_tokens,output_tokens\n{DAY},{MODEL},100,20\n{DAY},{MODEL},200,40\n{label},{total}\n"
    log = read(text, model=MODEL)
    assert (log.records.fresh.tolist(), log.report.is_partial) == ([100, 200], is_partial)


@pytest.mark.parametrize("listed", [1, 2])
def test_a_session_in_a_file_of_its_own_is_the_total_of_its_messages(listed):
    tokens = {"input": 10, "output": 20, "cache": {"read": 0, "write": 0}}
    messages = [{"id": f"msg_{number}", "sessionID": "ses_a", "tokens": tokens} for number in range(listed)]
    log = read({"id": "ses_a", "tokens": tokens | {"input": 20, "output": 40}}, *messages)
    assert (log.records.output.tolist(), log.report.is_partial) == ([20] * listed, listed < 2)


COUNTERS = "uncached_input_tokens,output_tokens"
LISTED = f"time,model,{COUNTERS}\n{DAY} 09:10,{MODEL},100,20\n{DAY} 23:30,{MODEL},200,40\n"


@pytest.mark.parametrize(
    ("summary", "outputs"),
    [
        (f"date,model,{COUNTERS},requests\n{DAY},{MODEL},300,60,2", [20, 40]),
        (f"date,model,{COUNTERS}\n{DAY},{MODEL},300,60", [20, 40]),
        (f"date,model,{COUNTERS}\n2027-01-03,{MODEL},300,60", [20, 40]),
        (f"date,{COUNTERS},requests\n{DAY},300,60,2\n2027-01-03,900,7,2", [20, 40, 7]),
        (f"date,model,{COUNTERS},requests\n{DAY},bedrock/{MODEL},300,60,2\n{DAY},gpt-5.4,900,7,2", [7, 20, 40]),
        (f"hour,model,{COUNTERS},requests\n{DAY} 09:00,{MODEL},100,20,1\n{DAY} 10:00,{MODEL},900,7,2", [20, 7, 40]),
        (f"date,model,{COUNTERS},requests\n2026-12-01,{MODEL},900,7,2\n2027-01-01,{MODEL},300,60,2", [7, 20, 40]),
        (f"model,{COUNTERS},requests\n{MODEL},300,60,2", [20, 40]),
        (f"date,model,{COUNTERS},requests\n2027-01-03,{MODEL},900,7,2", [20, 40, 7]),
    ],
    ids=["daily", "uncounted", "local day", "no model", "two models", "hourly", "monthly", "undated", "another day"],
)
def test_calls_win_over_their_totals_in_another_file(summary, outputs):
    log = read(summary, LISTED)
    assert (log.records.output.tolist(), log.report.is_partial) == (outputs, False)


def test_totals_that_differ_from_the_calls_of_their_day_are_asked_about():
    summary = f"date,model,{COUNTERS},requests\n{DAY},{MODEL},400,80,3"
    asking, separate, same = (read(summary, LISTED, totals_include_calls=each) for each in (None, False, True))
    assert [(each.topic, each.file) for each in asking.report.questions] == [(Topic.TOTALS, "f0")]
    assert [each.records.output.sum() for each in (asking, separate, same)] == [60, 140, 60]
    assert not separate.report.is_partial
    assert "100 input and 20 output tokens more" in same.report.examples[0]


def test_a_total_checks_the_calls_of_one_day_once_another_day_shows_that_they_are_the_same_traffic():
    summary = f"date,model,{COUNTERS},requests\n{DAY},{MODEL},300,60,2\n2027-01-03,{MODEL},500,9,2"
    log = read(summary, f"{LISTED}2027-01-03 08:15,{MODEL},100,5")
    assert (log.records.output.sum(), log.report.unreadable, log.report.questions) == (65, 1, [])


def test_an_outer_span_that_sums_more_than_its_calls_makes_the_bill_partial():
    twice = {key: value * 2 if isinstance(value, int) else value for key, value in GEN_AI.items()}
    log = read(lines(otlp("agent", **twice), otlp("a", "agent", **GEN_AI)))
    assert (len(log.records), log.report.is_partial) == (1, True)


def test_exports_that_overlap_count_each_call_once():
    rows = [f"{NOON + second},{MODEL},100,{second}\n" for second in (1, 2, 2, 3, 4)]
    header = "time,model,input_tokens,output_tokens\n"
    log = read(header + "".join(rows[:4]), header + "".join(rows[1:]))
    assert (log.records.output.tolist(), log.report.repeats) == ([1, 2, 2, 3, 4], 3)


def test_equal_counts_in_different_responses_are_different_calls():
    replies = [{"usage": ANTHROPIC, "latency_ms": latency} for latency in (410, 388, 388)]
    assert len(read(*replies).records) == 2


def aws(*usage_types):
    product = "Claude Sonnet 4.6 (Amazon Bedrock Edition)"
    columns = {"line_item_usage_amount": 1, "pricing_unit": "1M tokens", "product_product_name": product}
    return table(*({"line_item_usage_type": f"USE1-MP:USE1_{each}-Units"} | columns for each in usage_types))


@pytest.mark.parametrize(
    ("usage_type", "dollars"),
    [
        ("input_tokens_global_standard", 3),
        ("InputTokenCount", 3.3),
        ("output_tokens_global_batch", 7.5),
        ("cache_read_tokens_global_standard", 0.3),
        ("cache_write_tokens_1h_global_standard", 6),
        ("CacheWriteInputTokenCount_Global", 3.75),
    ],
)
def test_a_line_of_an_aws_bill(usage_type, dollars):
    assert audited(aws(usage_type)).billed == approx(dollars)


@pytest.mark.parametrize("usage_type", ["input_tokens_long_context_global", "InputTokenCount_LCtx_Global"])
def test_an_aws_line_for_long_prompts_pays_their_price(usage_type):
    assert audited(aws(usage_type).replace("Sonnet 4.6", "Sonnet 4.5")).billed == approx(6)


def test_an_aws_credit_is_no_usage():
    line = aws("InputTokenCount_Global").splitlines()
    kinds = ("line_item_line_item_type", "Usage", "DiscountedUsage", "Credit", "EdpDiscount")
    assert audited("\n".join(f"{line[min(at, 1)]},{kind}" for at, kind in enumerate(kinds))).billed == 6


def test_an_aws_line_of_unknown_tokens_is_missing():
    assert audited(aws("InputTokenCount", "reserved_tokens")).is_partial


def charged(*rows):
    return "model,input,cache_read_tokens,cache_write_tokens,output,cost\n" + "\n".join(rows)


@pytest.mark.parametrize(("cost", "is_named"), [(1.015, False), (1.03, True), (0.5, True)])
def test_an_own_charge_that_differs_is_in_the_headline(cost, is_named):
    result = audited(charged(f"{MODEL},200000,0,0,0,{cost}"))
    assert (result.billed, "own charge" in audit_text.verdict(result).headline) == (1, is_named)
    assert "Own charge" in dict(audit_facts.priced_as(result))


@pytest.mark.parametrize("name", ["Amount (USD)", "Total ($)", "price_usd", "Total Price", "billedUSD", "Dollars"])
def test_a_column_in_dollars_is_the_own_charge(name):
    result = audited(charged(f"{MODEL},200000,0,0,0,2").replace("cost", name))
    assert (result.billed, result.own_charge.theirs) == (1, 2)


@pytest.mark.parametrize("name", ["Price", "Price ($/M)", "input_price_usd", "Balance (USD)"])
def test_a_column_that_may_be_a_rate_or_a_balance_is_no_charge(name):
    assert dict(audited(charged("auto,9000,0,0,0,5").replace("cost", name)).unpriced) == {"auto": 1}


def test_an_own_charge_stands_in_for_a_missing_price_unless_it_is_zero_or_in_another_unit():
    result = audited(charged(f"{MODEL},200000,0,0,0,1", "auto,9000,0,0,0,0.25", "new,9000,0,0,0,0"))
    assert (result.billed, result.own_charge.stands_in, dict(result.unpriced)) == (1.25, {"auto": 0.25}, {"new": 1})
    assert dict(audited(charged(f"{MODEL},200000,0,0,0,100", "auto,9000,0,0,0,25")).unpriced) == {"auto": 1}


@pytest.mark.parametrize(
    ("row", "dollars"),
    [("200000,100000,0,0", 0.55), ("200000,100000,0,0", 1.05), ("0,0,100000,0", 0.625), ("0,0,100000,0", 1)],
    ids=["includes cached", "leaves them out", "5m", "1h"],
)
def test_an_own_charge_settles_what_the_record_leaves_open(row, dollars):
    result = audited(charged(f"{MODEL},{row},{dollars}"))
    assert (result.billed, audit_facts.unknowns(result)) == (approx(dollars), [])


def test_a_ttl_that_is_not_recorded_is_said_to_be_unknown_and_can_be_given():
    span = json.dumps(otlp("a", **GEN_AI))
    assert audit_facts.unknowns(audited(span)) == [
        "The TTL of 1,000 written tokens. They are priced at the shorter one; on the longer one the bill is $0.0038 more."
    ]
    answered = audited(span, long_ttl=True)
    assert (answered.billed, audit_facts.unknowns(answered)) == (approx(ITS_BILL + 0.00375), [])


@pytest.mark.parametrize(
    ("columns", "counts", "unknown"),
    [("", ["", ""], "Cached tokens, in 2 records"), (",cached_tokens", [",0", ",8000"], "Cache writes, in 2 records")],
)
def test_a_counter_that_is_not_recorded_is_not_taken_for_zero(columns, counts, unknown, tmp_path):
    rows = "".join(f"{NOON + second},{MODEL},9000,20{cached}\n" for second, cached in enumerate(counts))
    (path := tmp_path / "log.csv").write_text(f"time,model,prompt_tokens,output_tokens{columns}\n{rows}")
    result = audited(path.read_text())
    assert (result.lost[Cause.NEVER_MARKED], audit_facts.unknowns(result)[0].startswith(unknown)) == (0, True)
    assert audit_text.tokens(result).rows[1][:2] == ["Written", "unknown"]
    assert ("not known" in command("audit", path, "--min-hit-rate", "0.1").err) == (not columns)


def test_each_library_keeps_its_own_convention():
    def written_by(library, span):
        record = otlp(span, **GEN_AI)
        record["resourceSpans"][0]["scopeSpans"][0]["scope"] = {"name": library}
        return record

    log = read(
        lines(written_by("com.anthropic.sdk.python", "a"), written_by("opentelemetry.instrumentation.bedrock", "b"))
    )
    assert log.records.fresh.tolist() == [7000, 11_000]


def test_of_two_spans_around_one_call_the_one_that_knows_more_gives_the_counts():
    bare = {key: value for key, value in GEN_AI.items() if "cache" not in key} | {"gen_ai.usage.input_tokens": 7000}
    assert calls(read(lines(otlp("outer", **GEN_AI), otlp("inner", "outer", **bare)))) == [CALL]


def test_a_span_is_billed_for_its_compaction():
    compaction = {"anthropic.usage.compaction.input_tokens": 90_000, "anthropic.usage.compaction.output_tokens": 2000}
    assert audited(json.dumps(otlp("a", **GEN_AI | compaction))).billed == approx(ITS_BILL + 0.45 + 0.05)


def test_chunks_without_an_id_are_asked_about():
    text = "".join(f"prompt_token_count=9000 candidates_token_count={output}\n" for output in (10, 50, 90))
    assert asked(text).topic is Topic.REPEATS
    assert [read(text, count_once=answer).records.output.sum() for answer in (True, False)] == [90, 150]


def test_a_claude_code_run_without_an_input_count_is_missing():
    result = {"type": "result", "num_turns": 3, "modelUsage": {MODEL: {"zq": 7000, "outputTokens": 200}}}
    assert audited(ONE_CALL, json.dumps(result)).is_partial


def test_a_bare_usage_object_is_no_chunk_of_the_response_after_it():
    bare = {"promptTokenCount": 500, "candidatesTokenCount": 7}
    chunk = {"candidates": [{"index": 0}], "usageMetadata": {"promptTokenCount": 9000, "candidatesTokenCount": 10}}
    last = {
        "candidates": [{"finishReason": "STOP"}],
        "usageMetadata": {"promptTokenCount": 9500, "candidatesTokenCount": 90},
    }
    assert read(lines(bare, chunk, last)).records.output.tolist() == [7, 90]


def test_a_column_that_the_user_names_is_accepted_at_once():
    text = "input_tokens,output_tokens,real_output_tokens\n5,400,500\n"
    assert asked(text).unknown == ("real_output_tokens",)
    assert calls(read(text, columns=column_map(["output=real_output_tokens"]))) == [(5, 0, 0, 0, 500)]
    assert calls(read(text, columns=column_map(["output=real_output_tokens", "output=output_tokens"]))) == [
        (5, 0, 0, 0, 900)
    ]


def test_a_bad_time_column_is_asked_about_and_can_be_ignored():
    text = "time,input_tokens\nmorning,5\nnoon,6\n"
    assert asked(text).unknown == ("time",)
    assert len(calls(read(text, columns=column_map(["ignore=time"])))) == 2


@pytest.mark.parametrize(
    "cell",
    [
        f"{DAY} 04:00:00 PST",
        f"{DAY} 13:00 CET",
        f"{DAY} 13:00:00 Europe/Berlin",
        f"{DAY}T13:00:00+01:00[Europe/Berlin]",
        f"{DAY} 17:30 UTC+5:30",
        "Jan 2, 2027 7:00 AM EST",
        "Sat Jan 02 2027 13:00:00 GMT+0100 (Central European Standard Time)",
        "Sat Jan  2 04:00:00 PST 2027",
    ],
)
def test_a_time_that_names_its_zone(cell):
    assert read(f"time;input_tokens\n{cell};5").records.time.tolist() == [NOON]


NAMES = ["model", "uncached_input_tokens", "output_tokens"]
ROWS = [[MODEL, 100, 20], [MODEL, 200, 40]]


@pytest.mark.parametrize(
    "document",
    [
        {"columns": NAMES, "index": [10, 11], "data": ROWS},
        {"tables": [{"columns": [{"name": name, "type": "long"} for name in NAMES], "rows": ROWS}]},
    ],
    ids=["data frame", "query result"],
)
def test_a_table_in_json_is_read_by_its_columns(document):
    assert calls(read(document)) == [(100, 0, 0, 0, 20), (200, 0, 0, 0, 40)]


@pytest.mark.parametrize(
    "other",
    [
        json.dumps({"values": [NAMES, *ROWS]}),
        json.dumps(ROWS),
        f"date,model,token_type,tokens\n{DAY},{MODEL},input,710\n{DAY},{MODEL},output,80\n",
        json.dumps({"result": [{"metric": {"__name__": "llm_input_tokens_total"}, "value": [NOON, "90000"]}]}),
        json.dumps({"results": [{"amount": "123.7", "token_type": "uncached_input_tokens"}]}),
        f"{DAY} INFO tenant acme used 90,000 prompt tokens and 400 completion tokens\n",
    ],
    ids=["sheet", "bare rows", "a row for each counter", "metric", "cost report", "words"],
)
def test_counts_under_no_name_of_their_own_are_missing(other):
    result = audited(ONE_CALL + "\n", other)
    assert (result.billed, result.is_partial) == (approx(ITS_BILL), True)
    if not other.startswith("date"):
        assert audited(f"{ONE_CALL}\n{other}").is_partial


def test_a_span_with_counters_of_its_own_is_read_and_nests_like_any_other():
    own = {"lib.chat.tokenUsage": json.dumps({"input_tokens": 11_000, "output_tokens": 200})}
    assert calls(read(lines(otlp("a", **own)))) == [(11_000, 0, 0, 0, 200)]
    assert calls(read(lines(otlp("a", **own), otlp("b", "a", **GEN_AI)))) == [CALL]


@pytest.mark.parametrize(("parent", "is_partial"), [("", True), ("a", False)])
def test_a_span_that_was_answered_without_counts_is_missing_unless_one_above_has_them(parent, is_partial):
    log = read(lines(otlp("a", **GEN_AI), otlp("b", parent, **{"gen_ai.response.id": "chatcmpl-1"})))
    assert (len(log.records), log.report.is_partial) == (1, is_partial)


@pytest.mark.parametrize(
    ("output", "side_calls", "is_partial"),
    [(200, {}, False), (1, {}, True), (200, {"claude-haiku-4-5": {"inputTokens": 900, "outputTokens": 30}}, True)],
    ids=["whole", "placeholder output", "calls that were not printed"],
)
def test_the_result_of_a_claude_code_run_checks_its_calls(output, side_calls, is_partial):
    message = {"id": "msg_1", "model": MODEL, "usage": ANTHROPIC | {"output_tokens": output}}
    by_model = {MODEL: {"inputTokens": 7000, "cacheReadInputTokens": 3000, "outputTokens": 200}} | side_calls
    log = read(lines({"type": "assistant", "message": message}, {"type": "result", "modelUsage": by_model}))
    assert (log.records.output.tolist(), log.report.is_partial) == ([output], is_partial)


def csv_of(header, *rows):
    return "\n".join([header, *rows]).replace("@", MODEL)


@pytest.mark.parametrize(
    "text",
    [
        csv_of(f"team,model,{COUNTERS}", "a,@,100,20", "a,@,200,40", "a Total,,300,60", "b,@,50,7", "b Total,,50,7"),
        csv_of(f"model,team,{COUNTERS}", "@,a,100,20", "@,b,200,40", "@,c,50,7", "@ Total,,350,67", "Total,,350,67"),
        csv_of(f"team,model,{COUNTERS}", "a,@,100,20", "b,@,200,40", "c,@,50,7", "ALL,@,350,67"),
        csv_of(f"model,team,{COUNTERS}", "@,a,100,20", "@,b,200,40", "@,c,50,7", "@,,350,67", ",,350,67"),
        csv_of(f"date,model,{COUNTERS}", f"{DAY},@,100,20", f"{DAY},@,200,40", f"{DAY} Total,,300,60", f"{DAY},@,50,7"),
    ],
    ids=["subtotals", "pivot", "all", "roll-up", "by day"],
)
def test_subtotals_are_no_calls(text):
    log = read(text, model=MODEL)
    assert (log.records.output.tolist(), log.report.is_partial) == ([20, 40, 7], False)


def test_a_team_named_all_is_no_subtotal():
    text = csv_of(f"team,model,{COUNTERS}", "a,@,100,20", "b,@,200,40", "all,@,500,70", ",@,50,7")
    assert read(text).records.output.tolist() == [20, 40, 70, 7]


@pytest.mark.parametrize("others", [[], [LISTED.replace(",100,", ",900,").replace(",200,", ",800,")]])
def test_a_manifest_is_the_total_of_the_file_that_it_adds_up(others):
    log = read({"totalRecordCount": 2, "inputTokenCount": 300, "outputTokenCount": 60}, LISTED, *others, model=MODEL)
    assert (len(log.records), log.report.is_partial) == (2 + 2 * len(others), False)


def test_a_message_that_several_events_repeat_counts_once():
    message = {"model": MODEL, "usage": ANTHROPIC, "timestamp": NOON * 1000 + 250}
    events = [{"type": kind, "message": message} for kind in ("message_end", "message_end", "turn_end", "turn_end")]
    assert calls(read(lines(*events, {"type": "agent_end", "messages": [message] * 2}))) == [CALL] * 2
    in_whole_seconds = lines(*({"event": kind, "time": NOON, "usage": ANTHROPIC} for kind in ("title", "tags")))
    assert asked(in_whole_seconds).topic is Topic.REPEATS
    assert [len(read(in_whole_seconds, count_once=answer).records) for answer in (True, False)] == [1, 2]
    assert len(read(csv_of(f"time,type,{COUNTERS}", f"{NOON},a,100,20", f"{NOON},b,100,20")).records) == 2


def test_the_parts_and_updates_of_an_opencode_message_count_once():
    def tokens(size):
        return {"input": size, "output": size, "cache": {"read": 0, "write": 0}}

    updates = [{"properties": {"info": {"id": "msg_1", "modelID": MODEL, "tokens": tokens(size)}}} for size in (0, 20)]
    part = {"properties": {"part": {"id": "prt_1", "messageID": "msg_1", "tokens": tokens(20)}}}
    result = audited(lines(updates[0], part, updates[1]))
    assert (result.counts.calls, result.billed, result.is_partial) == (1, approx(20 * 30 / 1e6), False)


def test_two_libraries_that_trace_one_call_side_by_side_give_one_call():
    bare = {key: value for key, value in GEN_AI.items() if "cache" not in key}
    records = [otlp("a", **bare), otlp("b", **GEN_AI), otlp("c", **GEN_AI)]
    for record, library in zip(records, ("framework", "sdk", "sdk"), strict=True):
        record["resourceSpans"][0]["scopeSpans"][0]["scope"] = {"name": library}
    assert calls(read(lines(*records))) == [CALL] * 2


@pytest.mark.parametrize(
    ("values", "is_asked"), [(("w1", "w2"), True), (("1", "7"), False), (("true", "TRUE"), False), (("a", ""), False)]
)
def test_rows_of_two_files_that_differ_in_one_other_column_are_asked_about(values, is_asked):
    files = [csv_of(f"time,other,model,{COUNTERS}", f"{NOON + 1},{value},@,100,20") for value in values]
    assert [each.topic for each in read(*files).report.questions] == [Topic.REPEATS] * is_asked
    assert [len(read(*files, count_once=answer).records) for answer in (True, False)] == [1, 1 + is_asked]


def test_spans_of_two_libraries_are_two_calls_if_each_has_a_response_id():
    records = [otlp(name, **GEN_AI | {"gen_ai.response.id": f"msg_{name}"}) for name in "ab"]
    for record, library in zip(records, ("one", "other"), strict=True):
        record["resourceSpans"][0]["scopeSpans"][0]["scope"] = {"name": library}
    assert calls(read(lines(*records))) == [CALL] * 2


@pytest.mark.parametrize(
    "files",
    [
        [csv_of(f"variant,model,{COUNTERS}", ",@,2048,256", "a,@,1024,128", "a,@,1024,128")],
        [csv_of(f"customer,team,model,{COUNTERS}", "Acme,a,@,500,20", "Groupe Total,,@,90,7", "Beta,,@,80,9")],
        [csv_of(f"model,{COUNTERS}", "gpt-5.4,2000,200"), csv_of(f"model,{COUNTERS}", "@,1000,100", "@,1000,100")],
    ],
    ids=["unlabelled", "a name", "another model"],
)
def test_a_call_that_only_looks_like_a_total_stays(files):
    assert len(calls(read(*files))) == 3


@pytest.mark.parametrize(("second_total", "outputs"), [(500, [500]), (300, [200, 300])], ids=["one process", "resumed"])
def test_a_claude_code_result_replaces_the_one_that_it_includes(second_total, outputs):
    def result(own, total):
        by_model = {MODEL: {"inputTokens": 10, "outputTokens": total}}
        return {"type": "result", "session_id": "s", "usage": {"output_tokens": own}, "modelUsage": by_model}

    assert read(lines(result(200, 200), result(300, second_total))).records.output.tolist() == outputs


def test_aws_capacity_is_missing_and_a_negative_line_is_no_usage():
    header, tokens, capacity = aws("InputTokenCount_Global", "Reserved_1Month_InputTPM_Global").splitlines()
    lines_ = [f"{header},line_item_unblended_cost", f"{tokens},3", f"{tokens},-0.3"]
    assert (audited("\n".join(lines_)).billed, audited("\n".join(lines_)).is_partial) == (3, False)
    assert audited("\n".join([*lines_, capacity.replace("1M tokens", "Units") + ",432"])).is_partial


@pytest.mark.parametrize(("currency", "billed"), [("USD", 1.5), ("$", 1.5), ("CNY", 1)])
def test_an_own_charge_in_another_currency_is_not_taken_for_dollars(currency, billed):
    rows = (f"{model},200000,0,{cost},{currency}" for model, cost in (("@", 1), ("auto", 0.5)))
    result = audited(csv_of(f"model,{COUNTERS},cost,currency", *rows))
    assert (result.billed, result.is_partial) == (billed, currency == "CNY")


def test_a_second_header_in_another_order_is_refused():
    with pytest.raises(InputError, match="another order from line 3"):
        read("input_tokens,output_tokens\n5,400\noutput_tokens,input_tokens\n400,5\n")


@pytest.mark.parametrize(
    "text",
    [
        f"Time (UTC+8);input_tokens\n{DAY} 20:00:00;5",
        f"timestamp [PST];input_tokens\n{DAY}T04:00:00;5",
        f"time;timezone;input_tokens\n{DAY} 13:00;Europe/Berlin;5",
        f"time;timezone;input_tokens\n{DAY}T12:00:00Z;Europe/Berlin;5",
        f"time;timezone;input_tokens\n{DAY} 12:00;local;5",
        "time;input_tokens\n02/Jan/2027:20:00:00 +0800;5",
    ],
)
def test_a_zone_in_the_header_or_a_column_holds_for_times_that_name_none(text):
    assert read(text).records.time.tolist() == [NOON]


@pytest.mark.parametrize(
    ("column", "cell"),
    [
        ("Input (k)", "1200"),
        ("input_mtok", "1.2"),
        ("avg_input", "2400"),
        ("in per call", "2400.0"),
        ("top_k_tokens", "1200000"),
    ],
)
def test_a_column_that_the_user_names_is_read_in_the_unit_of_its_name(column, cell):
    log = read(f"requests,{column}\n500,{cell}\n", columns=column_map([f"input_tokens={column}"]))
    assert log.records.fresh.tolist() == [1_200_000]


def test_a_running_total_is_no_call():
    def state(calls):
        return {"accumulated_token_usage": {"prompt_tokens": 11_000 * calls, "completion_tokens": 200 * calls}}

    assert calls(read(lines(*({"usage": ANTHROPIC} | state(count) for count in (1, 2))))) == [CALL] * 2
    assert read(state(2)).records.output.tolist() == [400]
    two_runs = lines(state(1), state(3), state(1), state(2))
    assert asked(two_runs).topic is Topic.REPEATS
    assert [read(two_runs, count_once=answer).records.output.sum() for answer in (True, False)] == [1000, 1400]


def test_two_input_columns_that_the_user_names_add_up():
    columns = column_map(["input_tokens=input_tokens", "input_tokens=judge_input_tokens"])
    assert calls(read("input_tokens,judge_input_tokens,output_tokens\n5,70,9\n", columns=columns)) == [(75, 0, 0, 0, 9)]


def test_a_row_for_each_counter_is_not_billed_as_input():
    text = "token_type,tokens\ninput,710\noutput,80\n"
    assert asked(text, columns=column_map(["input_tokens=tokens"])).unknown == ("token_type",)


PLAIN = "time,model,input_tokens,cache_read,cache_write,output_tokens,tenant"


def test_hits_after_long_gaps_show_the_ttl_that_a_log_leaves_out():
    counts = ["0,9000" if number % 10 == 0 else "9000,0" for number in range(40)]
    text = csv_of(PLAIN, *(f"{NOON + 1200 * number},@,50,{each},20,a" for number, each in enumerate(counts)))
    result = audited(text)
    assert (result.lost[Cause.EXPIRED], "1h" in audit_text.verdict(result).text) == (0, False)
    assert "point to the longer one" in audit_facts.unknowns(result)[0]
    assert audited(text, long_ttl=True).billed - result.billed == approx(4 * 9000 * (10 - 6.25) / 1e6)


def test_a_prefix_that_is_rewritten_at_nearly_one_length_is_broken():
    sizes = [12_130 + number * 5 % 7 for number in range(30)]
    result = audited(csv_of(PLAIN, *(f"{NOON + 30 * at},@,50,0,{size},20,a" for at, size in enumerate(sizes))))
    assert result.lost[Cause.BROKE_INSIDE_TTL] == approx(29 * 12_130 * (6.25 - 0.5) / 1e6, rel=0.001)


def test_a_count_of_requests_among_the_counters_is_no_counter():
    log = read({"tokenUsage": {"prompt": 900, "completion": 70, "numRequests": 4}})
    assert (calls(log), log.records.requests.tolist()) == ([(900, 0, 0, 0, 70)], [4])


def node(name, parent, prompt, output, shape):
    link = {"parent_id": parent} if parent else {}
    counts = {"prompt_tokens": prompt, "completion_tokens": output}
    return {
        "own counts": {"id": name, **link, "model": MODEL, **counts},
        "by model": {"id": name, **link, "summary": {"usage": {MODEL: counts}}},
        "listed parents": {"span_id": name, "span_parents": [parent] if parent else None, "model": MODEL, **counts},
    }[shape]


@pytest.mark.parametrize("shape", ["own counts", "by model", "listed parents"])
def test_parents_that_sum_their_children_are_totals(shape):
    tree = [("root", "", 6000, 60), ("step", "root", 3000, 30), ("a", "step", 1000, 10), ("b", "step", 2000, 20)]
    records = [node(*each, shape) for each in [*tree, ("c", "root", 3000, 30)]]
    assert calls(read(lines(*records))) == [(1000, 0, 0, 0, 10), (2000, 0, 0, 0, 20), (3000, 0, 0, 0, 30)]


def test_a_parent_with_more_than_its_children_is_partial_where_the_others_add_up():
    tree = [
        ("p", "", 10, 1),
        ("a", "p", 10, 1),
        ("q", "", 20, 2),
        ("b", "q", 20, 2),
        ("r", "", 90, 9),
        ("c", "r", 30, 3),
    ]
    log = read(lines(*(node(*each, "own counts") for each in tree)), count_once=True)
    assert (log.records.output.tolist(), log.report.is_partial) == ([1, 2, 3], True)


def test_the_messages_of_a_thread_all_count_though_two_are_equal():
    thread = [("a", "", 1000, 10), ("b", "a", 2000, 20), ("c", "b", 2000, 20), ("d", "c", 3000, 5)]
    assert len(calls(read(lines(*(node(*each, "own counts") for each in thread))))) == 4


def test_counters_in_json_text_beside_the_input_count():
    row = {"model": MODEL, "input_tokens": "1651", "output_tokens": "4", "total_tokens": "1655"}
    details = '{"cache_read_input_tokens":"1642"}'
    assert calls(read(row | {"token_details": details})) == [(9, 1642, 0, 0, 4)]
    assert "“more” is not understood" in asked(row | {"more": details}).text


def test_a_few_output_tokens_without_an_input_count_are_missing():
    assert read(lines({"model": MODEL, "tokensIn": 10}, {"tokensOut": 5})).report.is_partial


@pytest.mark.parametrize(("tier", "factor"), [("priority", 2), ("flex", 0.5)])
def test_a_tier_in_the_names_of_the_counters(tier, factor):
    def bill(details):
        usage = {"input_tokens": 1000, "output_tokens": 50, "total_tokens": 1050, "input_token_details": details}
        return audited(json.dumps({"response_metadata": {"model_name": "gpt-5.4"}, "usage_metadata": usage})).billed

    assert bill({"cache_read": 800}) == approx((200 * 2.5 + 800 * 0.25 + 50 * 15) / 1e6)
    assert bill({f"{tier}_cache_read": 800, tier: 200}) == approx(0.00145 * factor)


@pytest.mark.parametrize("own", [{"input": 0, "output": 0}, {"input": 10_000, "output": 500}], ids=["apart", "inside"])
def test_langfuse_counts_a_tier_once(own):
    tier = {"input_flex": 2000, "input_flex_cache_read": 8000, "output_flex": 200, "output_flex_reasoning": 300}
    log = read({"id": "a", "type": "GENERATION", "model": "gpt-5.4", "usageDetails": own | tier | {"total": 10_500}})
    assert (calls(log), log.records.modes.tolist()) == ([(2000, 8000, 0, 0, 500)], ["flex"])


def test_a_total_may_show_that_writes_are_inside_the_input_and_reads_apart():
    counts = {"input": 6003, "output": 200, "cache_creation_input_tokens": 6000, "cache_read_input_tokens": 20000}
    record = {"id": "a", "type": "GENERATION", "model": MODEL, "usageDetails": counts | {"total": 26203}}
    assert calls(read(record)) == [(3, 20000, 6000, 0, 200)]


def test_an_unknown_counter_that_equals_input_plus_output_is_their_total():
    counts = {"prompt_tokens": 1000, "completion_tokens": 100}
    assert calls(read({"model": MODEL, "metrics": counts | {"tokens": 1100}})) == [(1000, 0, 0, 0, 100)]
    assert "“metrics.tokens” is not" in asked({"model": MODEL, "metrics": counts | {"tokens": 1300}}).text


def test_a_table_without_a_header_is_told_to_add_one():
    with pytest.raises(InputError, match="has no header row"):
        read(f"{DAY},{MODEL},400,6000,0,200\n" * 3)


def test_the_tokens_in_the_bill_are_those_that_its_dollars_are_for():
    result = audited(f"model,prompt_tokens,cached_tokens,output_tokens\n{MODEL},7000,6000,500\nnew,10000,8000,500")
    rows = {name: cells for name, *cells in audit_text.tokens(result).rows}
    assert (rows["Read"], rows["Without a list price"]) == (["6,000", "$0.00300"], ["10,500", ""])


def test_a_parent_that_equals_its_only_child_may_be_a_retry():
    retried = lines(node("a", "", 5000, 1024, "own counts"), node("b", "a", 5000, 1024, "own counts"))
    assert asked(retried).topic is Topic.REPEATS
    assert [len(calls(read(retried, count_once=answer))) for answer in (True, False)] == [1, 2]


def test_a_ledger_beside_the_messages_is_asked_about():
    message = {"usage": {"model": MODEL, "inputTokens": 100, "outputTokens": 20, "cacheReadInputTokens": 3000}}
    event = {"model": f"anthropic/{MODEL}", "tokens": {"input": 100, "output": 20}}
    thread = {"ledger": {"events": [event]}, "messages": [message]}
    assert asked(thread).topic is Topic.REPEATS
    assert calls(read(thread, count_once=True)) == [(100, 3000, 0, 0, 20)]
    assert len(calls(read(thread | {"ledger": {"events": [event | {"model": "gpt-5.4"}]}}))) == 2


def test_a_charge_in_cents():
    assert audited(charged(f"{MODEL},200000,0,0,0,150").replace("cost", "cost_cents")).own_charge.theirs == 1.5


def test_the_amount_of_an_invoice_is_no_charge_for_a_call():
    assert dict(audited("Amount (USD),model,input_tokens,output_tokens\n1299.00,new,1000,100").unpriced) == {"new": 1}


@pytest.mark.parametrize("holder", ["customer", "metadata"])
def test_a_customers_service_tier_is_not_the_calls(holder):
    record = {"model": "gpt-5.4", "input_tokens": 1000, "output_tokens": 10, holder: {"service_tier": "priority"}}
    assert f"“{holder}.service_tier” is not understood" in asked(record).text


@pytest.mark.parametrize(
    "text",
    [
        "time,model,Input tokens (Sum),Output tokens (Sum)\n2026-09-01T01:00:00Z,claude-sonnet-4-5,400000,0",
        "Date,Model,Input (w/ Cache Write),Input (w/o Cache Write),Output Tokens,Requests\n"
        "2026-09-01T01:02:03Z,claude-sonnet-4-5,0,400000,0,1",
        '{"model": "claude-sonnet-4-5", "tokenUsage": {"inputTokens": 400000, "totalCents": 120}}',
    ],
    ids=["a dashboard's", "Cursor's export", "Cursor's events"],
)
def test_sums_do_not_pay_the_price_of_a_long_prompt(text):
    assert audited(text).billed == approx(0.4 * 3)


def test_the_dates_of_the_prices_are_stated():
    result = audited(f"time,model,input_tokens\n2026-12-14T01:02:03Z,{MODEL},9\n2026-12-16T01:02:03Z,{MODEL},9")
    assert "own date (from 2026-12-14 to 2026-12-16)" in dict(audit_facts.priced_as(result))["Prices"]
    assert audit_facts.models_and_dates(result) == "Claude Opus 5 · priced from 2026-12-14 to 2026-12-16"

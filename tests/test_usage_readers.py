import csv
import gzip
import json
from datetime import datetime

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from cachecost.model import InputError
from cachecost.model.audit.audit import audit
from cachecost.model.audit.billing import usage_of
from cachecost.model.audit.log import RecordRole, place_of
from cachecost.readers import log_files
from cachecost.readers.merging import combined
from cachecost.ui.render import terminal
from cachecost.ui.views import audit_text
from tests.helpers import CATALOG, TERMS, audited, command


def response(model, **usage):
    return json.dumps({"model": model, "usage": usage})


def claude_line(number=1, output=5, time="10:00:00", **more):
    usage = {
        "input_tokens": 10,
        "cache_read_input_tokens": 1000,
        "cache_creation_input_tokens": 100,
        "output_tokens": output,
    }
    message = {"id": f"msg_{number}", "model": "claude-opus-4-5-20251101", "usage": usage}
    return {
        "parentUuid": None,
        "sessionId": "s",
        "type": "assistant",
        "timestamp": f"2026-02-01T{time}Z",
        "message": message,
    } | more


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.mark.parametrize(
    ("record", "dollars"),
    [
        (
            response(
                "anthropic/claude-haiku-4.5", prompt_tokens=17_111, prompt_tokens_details={"cached_tokens": 17_102}
            ),
            0.0017192,
        ),
        (
            response(
                "claude-opus-5",
                input_tokens=0,
                cache_creation_input_tokens=3904,
                cache_creation={"ephemeral_1h_input_tokens": 3904},
            ),
            0.03904,
        ),
        (response("claude-haiku-5-5", input_tokens=1000, cache_read_input_tokens=99_000), 0.00109),
        (response("claude-haiku-5-5", input_tokens=1001, cache_read_input_tokens=99_000), 0.0054505),
        (
            response(
                "gpt-5.6-sol",
                input_tokens=278_000,
                input_tokens_details={"cached_tokens": 5000, "cache_write_tokens": 3000},
            ),
            2.7425,
        ),
        (response("claude-opus-5", input_tokens=1000, service_tier="batch"), 0.0025),
        (response("claude-opus-5", input_tokens=1000, speed="fast", inference_geo="us"), 0.011),
        (
            response(
                "claude-opus-5",
                input_tokens=1000,
                iterations=[{"type": "compaction", "input_tokens": 9000}, {"type": "message", "input_tokens": 1000}],
            ),
            0.05,
        ),
        (
            json.dumps({"custom_id": "a", "response": {"body": json.loads(response("gpt-5.4", prompt_tokens=1000))}}),
            0.00125,
        ),
        (
            json.dumps({"model": "gpt-5.6-sol", "created": 1788300000, "usage": {"prompt_tokens": 1000}}),
            0.004,
        ),  # September's offer
        (
            json.dumps(
                {
                    "model": "deepseek-flash",
                    "timestamp": "2027-01-04T02:00:00Z",
                    "usage": {"prompt_cache_hit_tokens": 1000, "prompt_cache_miss_tokens": 1000},
                }
            ),
            0.000306,
        ),
        (
            json.dumps(
                {"model": "deepseek-flash", "timestamp": "2027-01-03T02:00:00Z", "usage": {"prompt_tokens": 1000}}
            ),
            0.00015,
        ),  # a Sunday
        (
            json.dumps(
                {
                    "modelVersion": "gemini-4-neon",
                    "usageMetadata": {
                        "promptTokenCount": 9000,
                        "cachedContentTokenCount": 8000,
                        "thoughtsTokenCount": 100,
                    },
                }
            ),
            0.0057,
        ),
        (
            json.dumps(
                {
                    "modelId": "us.anthropic.claude-opus-5",
                    "usage": {
                        "inputTokens": 0,
                        "cacheWriteInputTokens": 1000,
                        "cacheDetails": [{"ttl": "1h", "inputTokens": 1000}],
                    },
                }
            ),
            0.011,
        ),
    ],
)
def test_what_a_record_costs(record, dollars):
    assert audited(record).billed == approx(dollars)


def test_the_saving_is_signed():
    result = audited(
        response("claude-sonnet-4-6", input_tokens=0, cache_read_input_tokens=1000, cache_creation_input_tokens=20_000)
    )
    assert result.saving == approx(-0.0123)
    assert "caching lost $0.012" in audit_text.verdict(result).headline


def test_two_openai_lifetimes_at_the_guides_prices(tmp_path):
    (tmp_path / "prices.yaml").write_text(
        "models:\n  guide:\n    like: gpt-5.6-sol\n    usd_per_mtok: [{input: 1, output: 1, read: 0.1, write: {30m: 1.25, 12h: 2.5}}]"
    )
    details = {
        "cached_tokens": 4000,
        "cache_write_tokens": 7000,
        "cache_write_tokens_details": {"ttl_30m_tokens": 3000, "ttl_12h_tokens": 4000},
    }
    (tmp_path / "usage.json").write_text(json.dumps({"input_tokens": 12_000, "input_tokens_details": details}))
    result = command(
        "audit", tmp_path / "usage.json", "--model", "guide", "--catalog", tmp_path / "prices.yaml", "--json"
    ).json
    assert (result["cost"]["billed"], result["tokens"]) == (
        0.01515,
        {"input": 1000, "read": 4000, "write": 7000, "output": 0},
    )


def test_one_response_on_19_lines_is_one_call_with_its_largest_output():
    for records in (
        [claude_line(output=size) for size in [*range(1, 19), 2]],
        [claude_line(output=size)["message"] for size in range(19)],
    ):
        result = audited(lines(*records))
        assert (result.counts.calls, result.tokens) == (1, (10, 1000, 100, 18))


@pytest.mark.parametrize(
    ("asked", "sent"), [("10:04:50", "10:04:50"), ("09:50:00", "10:05:20"), ("10:06:00", "10:05:20")]
)
def test_claude_codes_request_leaves_with_the_line_before_its_answer(asked, sent):
    """Unless that line is over ten minutes old or later than the answer. Neither a later block nor a sub-agent moves it."""

    def user(time, **more):
        return claude_line(time=time) | {"type": "user", "message": {"role": "user", "content": "Go on"}} | more

    def at(time):
        return datetime.fromisoformat(f"2026-02-01T{time}Z").timestamp()

    text = lines(
        user("09:40:00"),
        user(asked),
        user("10:05:10", isSidechain=True, agentId="helper"),
        claude_line(time="10:05:20"),
        claude_line(time="10:05:40", output=90),
        claude_line(2, time="10:07:00"),
    )
    columns = audited(text).records
    assert (columns.time.tolist(), columns.time[0] + columns.wait[0]) == ([at(sent), at("10:07:00")], at("10:05:20"))


def test_sub_agents_count_and_synthetic_messages_do_not():
    nested = {"sessionId": "s", "type": "progress", "data": {"message": claude_line(2)}}
    synthetic = claude_line(3)
    synthetic["message"]["model"] = "<synthetic>"
    result = audited(lines(claude_line(), nested, synthetic, {"type": "summary"}))
    assert (result.counts.calls, len(set(result.calls.chain)), dict(result.unpriced)) == (2, 2, {})


def test_a_stream_overwrites_its_counts():
    start = {"type": "message_start", "message": claude_line(output=1)["message"]}
    delta = {"type": "message_delta", "usage": {"input_tokens": None, "output_tokens": 90}}
    result = audited(
        f"event: message_start\ndata: {json.dumps(start)}\n\nevent: message_delta\ndata: {json.dumps(delta)}\n"
    )
    assert (result.counts.calls, result.tokens, result.report.unreadable) == (1, (10, 1000, 100, 90), 0)


@pytest.mark.parametrize("identity", [{}, {"id": "msg_REDACTED"}])
def test_streams_without_real_ids_count_once_each(identity):
    start = {"type": "message_start", "message": {"model": "claude-opus-5", "usage": {"input_tokens": 10}} | identity}
    result = audited(lines(*[start, {"type": "message_delta", "usage": {"output_tokens": 5}}] * 500))
    assert (result.counts.calls, result.tokens) == (500, (5000, 0, 0, 2500))


@pytest.mark.parametrize(
    ("text", "dollars"),
    [
        ("model,input,output,cache_write,ttl\nclaude-opus-5,0,0,1000,1 hour", 0.01),
        ("model,input,output,Cache write (1h)\nclaude-opus-5,0,0,1000", 0.01),
        ("model,input,output\nclaude-opus-5,1200.000,200.000", 0.011),
        ("model,input,output,service_tier\nclaude-opus-5,1000,0,priority\ngpt-5.4,1000,0,priority", 0.005 + 0.005),
        (
            "model,input,output,read,write,task\nqwen3.7-max,0,0,1000,0,a\nqwen3.7-max,0,0,1000,1000,b",
            0.0005 + 0.00025 + 0.003125,
        ),
        (
            '{"model": "claude-opus-5", "service_tier": "batch", "response": {}, "body": {"usage": {"input_tokens": 1000}}}',
            0.0025,
        ),
    ],
)
def test_spellings_that_change_the_price(text, dollars):
    assert audited(text).billed == approx(dollars)


def test_a_missing_output_column_is_told():
    assert "no output_tokens column" in audit_text.left_out(audited("model,input,seconds\nclaude-opus-5,1,9"))[0]


def test_codex_totals_repeat_and_forks_replay():
    def event(second, kind, **payload):
        return {"timestamp": f"2026-04-11T10:00:{second:02}Z", "type": kind, "payload": payload}

    def total(second, calls):
        return event(
            second,
            "event_msg",
            type="token_count",
            info={
                "total_token_usage": {
                    "input_tokens": 2000 * calls,
                    "cached_input_tokens": 1500 * calls,
                    "output_tokens": 10 * calls,
                }
            },
        )

    record = event(
        29,
        "token_usage_record",
        response_id="r",
        usage={"input_tokens": 2000, "cached_input_tokens": 1500, "output_tokens": 10},
    )
    opening = [
        event(0, "session_meta", id="b", forked_from_id="a"),
        event(0, "session_meta", id="a"),
        event(0, "turn_context", model="gpt-5.4"),
    ]
    result = audited(lines(*opening, total(0, 1), total(0, 2), total(20, 3), total(21, 3), record, total(30, 4)))
    assert (result.counts.calls, result.tokens) == (2, (1000, 3000, 0, 20))


def test_what_is_left_out_is_counted_and_never_priced_as_zero(tmp_path):
    (tmp_path / "a.jsonl").write_text(
        "\n".join(
            [
                response("claude-opus-5", input_tokens=1000),
                "{broken",
                response("claude-opus-9", input_tokens=1000),
                response("gpt-5.4", prompt_tokens=5, cached_tokens=9),
            ]
        )
    )
    (tmp_path / "notes.txt").write_text("hello")
    result = command("audit", tmp_path, "--json").json
    assert (result["cost"]["billed"], result["unpriced"], result["unreadable_lines"], len(result["skipped_files"])) == (
        0.005,
        {"claude-opus-9": 1},
        2,
        1,
    )
    assert "line 2" in " ".join(command("audit", tmp_path).out.split())
    (tmp_path / "b.json").write_text(response("claude-opus-9", input_tokens=1000))
    assert command("audit", tmp_path / "b.json", "--json").json["cost"]["billed"] is None


PLAIN = """time,model,input_tokens,cache_read,cache_write,output_tokens
2027-01-02T10:00:00Z,claude-opus-5,5,0,6000,10
2027-01-13T10:00:00Z,claude-opus-5,5,6000,0,10
"""


@pytest.mark.parametrize(
    "variant",
    [
        PLAIN.replace(",", ";").replace("6000", "6.000").replace(";5;", ";5,00;"),
        PLAIN.replace("6000", '"6,000"').upper().replace("_", " "),
        "Usage, January\n\n" + PLAIN.replace(",", "\t").replace("\n", "\r\n\t\t\r\n") + "Total\t\t10\t6000\t6000\t20",
        PLAIN.replace("2027-01-02T", "02/01/2027 ").replace("2027-01-13T", "13/01/2027 "),
        PLAIN.replace("2027-01-02T10:00:00Z", "1/2/27 10:00 AM").replace("2027-01-13T10:00:00Z", "1/13/27 10:00 AM"),
        PLAIN.replace("2027-01-02T10:00:00Z", "1798884000").replace("2027-01-13T10:00:00Z", "13 Jan 2027 11:00 +0100"),
        PLAIN.replace("input_tokens", "prompt_tokens").replace(",5,", ",6005,"),
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        gzip.compress(PLAIN.encode()),
    ],
    ids=[
        "semicolons",
        "capitals",
        "title and total",
        "day first",
        "month first",
        "epoch and zone",
        "inclusive",
        "bom",
        "utf-16",
        "gzip",
    ],
)
def test_a_csv_as_people_save_it(variant):
    result = audited(variant)
    assert (result.tokens, result.report.unreadable, result.billed) == ((10, 6000, 6000, 20), 0, approx(0.04105))
    assert result.records.time.tolist() == [1798884000, 1799834400]


@pytest.mark.parametrize("text", ["[{0}, {0}]", "{1}\n{1}", "```json\n[\n{1},\n{1}\n]\n```", "{0}\r{0}"])
def test_json_as_people_paste_it(text):
    record = json.loads(response("claude-opus-5", input_tokens="1000"))
    result = audited(text.format(json.dumps(record), json.dumps(record, indent=2)))
    assert (result.counts.calls, result.billed, result.report.unreadable) == (2, 0.01, 0)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            lambda: PLAIN.replace("2027-01-02T", "02/01/2027 ").replace("2027-01-13T", "03/01/2027 "),
            "line 2: the date .* day first or month first",
        ),
        (lambda: PLAIN.replace("cache_read", "cache_hits"), "cache_hits.* not understood"),
        (lambda: '{\n "usage": {,\n}', "line 2, column 12"),
        (lambda: '{"a":' * 100_000, "nested too deeply"),
        (lambda: gzip.compress(b'{"a": "' + b"x" * 40_000_000), "expands more than"),
        (lambda: b'{"a": "' + b"x" * 65_000_000, "line longer than"),
        (lambda: "", "is empty"),
        (lambda: PLAIN.replace(",10\n", ',"10\n', 1), "line 2: a quotation mark is not closed"),
    ],
    ids=["date", "column", "syntax", "deep", "bomb", "long line", "empty", "quote"],
)
def test_ambiguous_or_hostile_files_name_the_cause(data, message):
    with pytest.raises(InputError, match=message):
        audited(data())


counts = (
    st.integers(-1, 10**6)
    | st.none()
    | st.floats()
    | st.text(max_size=2)
    | st.just({"cached_tokens": 5})
    | st.just([{}])
)
usages = st.dictionaries(
    st.sampled_from(
        [
            "input_tokens",
            "cache_read_input_tokens",
            "cache_creation",
            "cache_creation_input_tokens",
            "output_tokens",
            "iterations",
            "total_tokens",
            "prompt_tokens",
            "prompt_tokens_details",
            "cost",
            "speed",
            "model",
            "promptTokenCount",
            "cacheDetails",
            "inputTokens",
            "requests",
            "attributes",
            "reasoning_tokens",
        ]
    ),
    counts,
    max_size=3,
)
moments = st.sampled_from(
    ["2027-01-02T10:00:00Z", "2027-01-02T12:00:00", "0001-01-01T00:00:00Z", "soon", 1798884000, 1e300, None, []]
)
tokens = st.sampled_from([0, 0, 10, 6000, 900_000, 10**12])
models = st.sampled_from(
    [
        "claude-opus-5",
        "gpt-5.6-sol",
        "gpt-5.5",
        "gemini-3.8-flash",
        "qwen4-max",
        "amazon.nova-pro-v1:0",
        "kimi-k3",
        "x",
        "",
    ]
)
records = st.builds(
    lambda model, usage, time, wrap: wrap({"model": model, "usage": {"input_tokens": 7} | usage}) | {"timestamp": time},
    models,
    usages,
    moments,
    st.sampled_from(
        [
            dict,
            lambda message: {"type": "assistant", "message": message},
            lambda payload: {"type": "token_usage_record", "payload": payload},
        ]
    ),
)
rows = st.tuples(
    moments, models, tokens, tokens, tokens, tokens, st.sampled_from(["", "a", "b"]), st.sampled_from(["", "p", "q"])
)
tables = st.lists(rows, max_size=8).map(
    lambda result: (
        "time,model,input,read,write_5m,write_1h,task,prefix_hash\n"
        + "\n".join(",".join(map(str, row)) for row in result)
    )
)


@settings(max_examples=60)
@given(st.binary(max_size=40) | tables | st.lists(records, max_size=4).map(lambda result: lines(*result)))
def test_any_file_gives_an_audit_or_a_message(data):
    try:
        result = audited(data)
    except InputError as error:
        assert "no rows or records" in error.problem or error.questions
    else:
        assert all(0 <= dollars < float("inf") for dollars in (result.billed, result.uncached, *result.lost.values()))
        assert all(-1e-6 <= dollars < float("inf") for dollars in result.replay.values())
        assert terminal.text(audit_text.document(result))


def test_reading_in_pieces_and_across_files_changes_nothing(tmp_path, monkeypatch):
    text = lines(
        *(
            claude_line(number // 3, output=number % 3, time=f"10:{number // 60:02}:{number % 60:02}")
            for number in range(900)
        )
    )
    (tmp_path / "a.jsonl").write_text(text)
    (tmp_path / "resumed.jsonl.1.gz").write_bytes(gzip.compress(text.encode()))
    monkeypatch.setattr(log_files, "_PIECE_BYTES", 20_000)
    progress = []
    result = audit(
        combined(log_files.read_paths([str(tmp_path)], progress.append), CATALOG, TERMS.undated), CATALOG, TERMS
    )
    assert (result.counts.calls, result.tokens, result.report.unreadable) == (300, (3000, 300_000, 30_000, 600), 0)
    assert len(progress) > 2
    assert progress[-1] == 1


def test_files_that_share_a_table_and_pieces_of_one_keep_their_places(tmp_path, monkeypatch):
    monkeypatch.setattr(log_files, "_PIECE_BYTES", 5000)
    (tmp_path / "a").write_text(lines(claude_line(1), claude_line(2)))
    (tmp_path / "b").write_text(lines(claude_line(3), claude_line(4, output=-1)))
    (tmp_path / "c").write_text(lines(*map(claude_line, range(5, 105))) + '{"parentUuid": "cut')
    monkeypatch.chdir(tmp_path)
    log = combined(log_files.read_paths(["a", "b", "c"]), CATALOG, TERMS.undated)
    assert [place_of(log.records.loc[row]) for row in (1, 2, 102)] == [
        "a, line 2 (msg_2)",
        "b, line 1 (msg_3)",
        "c, line 100 (msg_104)",
    ]
    assert [example.partition(":")[0] for example in log.report.examples] == ["b, line 2", "c, line 101"]


def table_at(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_real_agent_logs(reference):
    totals = table_at(reference / "data" / "logs" / "totals.csv")
    assert len(totals) >= 11
    for row in totals:
        result = command("audit", reference / "data" / "logs" / row["file"], "--json").json
        assert result["tokens"] == {kind: int(row[kind]) for kind in ("input", "read", "write", "output")}, row["file"]
        assert result["cost"]["billed"] == approx(float(row["usd"]), rel=0.0005), row["file"]


def test_real_responses_of_many_providers_in_one_file_need_no_answer(reference):
    assert command("audit", reference / "data" / "responses.jsonl").status == 0


def test_real_responses(reference):
    index = pd.read_csv(reference / "data" / "responses_index.csv")
    responses = [json.loads(line) for line in (reference / "data" / "responses.jsonl").read_bytes().splitlines()]
    # With new ids, as mock servers gave many the same one.
    result = audited(
        lines(*(each | dict.fromkeys(("id", "responseId"), f"msg_{at}") for at, each in enumerate(responses)))
    )
    assert not result.report.is_partial
    records = result.records.assign(line=result.records.place - 1)
    ours = records[records.role != RecordRole.ADVISOR].groupby("line")[["fresh", "read", "write"]].sum()
    # The index leaves out Gemini's tool-use prompt and Voxtral's audio, and counts OpenRouter's Gemini reads as writes.
    more = pd.json_normalize(responses).select_dtypes("number").fillna(0)
    audio = more["usage.prompt_tokens_details.audio_tokens"]
    prompt = index.prompt_total + more["usageMetadata.toolUsePromptTokenCount"] + audio * (audio > index.prompt_total)
    written = index.cache_write.where(index.cache_read + index.cache_write <= prompt, 0)
    assert [ours.sum(axis=1).tolist(), ours.read.tolist(), ours.write.tolist()] == [
        each.tolist() for each in (prompt, index.cache_read, written)
    ]
    has_tools = [bool(each.get("usage", {}).get("server_tool_use_details")) for each in responses]
    charged = records[records.charge.notna() & records.billed.notna()].groupby("line")[["charge", "billed"]].sum()
    charged = charged[index.provider[charged.index] == "openrouter"]
    differs = (charged.billed - charged.charge).abs() > charged.charge * 0.01 + 1e-6
    # Charged apart from list token prices: a flat $0.002 fee, twice the list price, cache storage, audio input.
    assert [index.line[line] for line in charged.index[differs] if not has_tools[line]] == [210, 229, 256, 625]


def test_the_console_token_export_prices_to_its_cost_export(reference):
    exports = reference / "data" / "exports"
    result = audited((exports / "anthropic_console_tokens.csv").read_bytes())
    read, write, fresh, output = result.prices.rates(result.records).dollars(usage_of(result.records))
    ours = [fresh[0], output[0], fresh[1], read[1], write[1], output[1]]
    assert [round(dollars, 2) for dollars in ours] == [
        float(row["cost_usd"]) for row in table_at(exports / "anthropic_console_cost.csv")
    ]
    assert (result.replay, "cannot be replayed" in audit_text.replay_note(result)) == ({}, True)


def test_the_openrouter_export_is_at_list_price_or_a_tenth_above(reference):
    priced = audited((reference / "data" / "exports" / "openrouter_activity.csv").read_bytes()).records
    assert (priced.charge / priced.billed).tolist() == approx([1.1] * 11 + [1] * 8, rel=0.01)

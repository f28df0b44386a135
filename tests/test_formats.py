"""One call in every format. Its numbers fit either reading of "input", so only knowing the format gets them right."""

import csv
import gzip
import io
import json
import sys
from pprint import pformat

import pytest
import yaml
from pytest import approx

from cachecost.model.audit.log import labels_of, place_of
from cachecost.model.audit.reading import Topic
from cachecost.readers import csv_logs, documents, log_files
from cachecost.readers.formats import FORMATS
from cachecost.readers.merging import combined
from cachecost.readers.options import CannotTell, column_map
from tests.helpers import CATALOG, DAY, TERMS, audited, read_log

MODEL = "claude-opus-5"
CALL = (7000, 3000, 1000, 0, 200)  # fresh, read, written, of which for an hour, output
HOUR_CALL = (7000, 3000, 1000, 1000, 200)
READ_CALL = (7000, 3000, 0, 0, 200)
NOON = 1798891200  # on DAY
ANTHROPIC = {
    "input_tokens": 7000,
    "cache_read_input_tokens": 3000,
    "cache_creation_input_tokens": 1000,
    "output_tokens": 200,
}
SPLIT = {"ephemeral_5m_input_tokens": 0, "ephemeral_1h_input_tokens": 1000}
CHAT = {"prompt_tokens": 10_000, "completion_tokens": 200, "prompt_tokens_details": {"cached_tokens": 3000}}
GEN_AI = {
    "gen_ai.request.model": MODEL,
    "gen_ai.usage.input_tokens": 11_000,
    "gen_ai.usage.cache_read.input_tokens": 3000,
    "gen_ai.usage.cache_write.input_tokens": 1000,
    "gen_ai.usage.output_tokens": 200,
}
LANGCHAIN = {
    "input_tokens": 11_000,
    "output_tokens": 200,
    "total_tokens": 11_200,
    "input_token_details": {"cache_read": 3000, "cache_creation": 1000},
}
VERCEL = {
    "inputTokens": 11_000,
    "inputTokenDetails": {"noCacheTokens": 7000, "cacheReadTokens": 3000, "cacheWriteTokens": 1000},
    "outputTokens": 200,
    "outputTokenDetails": {"textTokens": 150, "reasoningTokens": 50},
    "totalTokens": 11_200,
    "cachedInputTokens": 3000,
    "raw": ANTHROPIC | {"cache_creation": SPLIT},
}
GEMINI = {"promptTokenCount": 10_000, "cachedContentTokenCount": 3000, "candidatesTokenCount": 150}
GEMINI |= {"thoughtsTokenCount": 50, "totalTokenCount": 10_200}
START = {"type": "message_start", "message": {"model": MODEL, "usage": ANTHROPIC | {"cache_creation": SPLIT}}}
START["message"]["usage"]["output_tokens"] = 1
DELTA = {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": ANTHROPIC}
METRICS = {"inputTokenCount": 7000, "cacheReadInputTokenCount": 3000, "cacheWriteInputTokenCount": 1000}
STOP = {"type": "message_stop", "amazon-bedrock-invocationMetrics": METRICS | {"outputTokenCount": 200}}


def read(*files, **options):
    return read_log(*(each if isinstance(each, str | bytes) else json.dumps(each) for each in files), **options)


def calls(log):
    assert not log.report.is_partial, log.report
    return list(log.records[["fresh", "read", "write", "write_long", "output"]].itertuples(index=False, name=None))


def asked(*files, **options):
    with pytest.raises(CannotTell) as caught:
        read(*files, **options)
    return caught.value.questions[0]


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def table(*rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, rows[0])
    writer.writeheader()
    writer.writerows(
        {key: json.dumps(cell) if isinstance(cell, dict) else cell for key, cell in row.items()} for row in rows
    )
    return text.getvalue()


def otlp(span, parent="", **attributes):
    pairs = [
        {"key": key, "value": {"intValue" if isinstance(value, int) else "stringValue": str(value)}}
        for key, value in attributes.items()
    ]
    one = {"traceId": "t", "spanId": span, "parentSpanId": parent, "startTimeUnixNano": f"{NOON}000000000"}
    return {"resourceSpans": [{"resource": {}, "scopeSpans": [{"spans": [one | {"attributes": pairs}]}]}]}


def generation(**details):
    return {"id": "g", "type": "GENERATION", "model": MODEL, "usageDetails": details, "costDetails": {"input": 2.5}}


SAMPLES = {
    "OpenTelemetry GenAI": [
        (otlp("a", **GEN_AI), CALL),
        (otlp("a", **GEN_AI | {"gen_ai.request.max_tokens": 4096, "gen_ai.prompt.0.content": "input_tokens=5"}), CALL),
        ({"context": {"trace_id": "0x1", "span_id": "0x2"}, "parent_id": None, "attributes": GEN_AI}, CALL),
        ({"data": [{"spans": [{"spanID": "a", "tags": [{"key": k, "value": v} for k, v in GEN_AI.items()]}]}]}, CALL),
        (table({"SpanId": "a", "SpanAttributes": GEN_AI}), CALL),
        (table(GEN_AI), CALL),
        (otlp("a", **GEN_AI | {"gen_ai.usage.input_tokens": 7000, "llm.usage.total_tokens": 11_200}), CALL),
        (otlp("a", **GEN_AI | {"gen_ai.usage.input_tokens": 7}), (7, 3000, 1000, 0, 200)),
    ],
    "OpenInference": [
        (
            table(
                {
                    "context.span_id": "a",
                    "attributes.llm.model_name": MODEL,
                    "attributes.llm.token_count.prompt": "11000.0",
                    "attributes.llm.token_count.completion": "200.0",
                    "attributes.llm.token_count.prompt_details.cache_read": "3000.0",
                    "attributes.llm.token_count.prompt_details.cache_write": "1000.0",
                    "attributes.input.value": "Hello, you,\nand good day",
                }
            ),
            CALL,
        ),
        (
            {
                "attributes": {
                    "llm": {
                        "model_name": MODEL,
                        "token_count": {"prompt": 10_000, "completion": 200, "prompt_details": {"cache_read": 3000}},
                    }
                }
            },
            READ_CALL,
        ),
    ],
    "Langfuse spans": [
        (
            otlp(
                "a",
                **{"langfuse.observation.model.name": MODEL, "langfuse.observation.usage_details": json.dumps(usage)},
            ),
            READ_CALL,
        )
        for usage in (CHAT, {"input": 7000, "cache_read_input_tokens": 3000, "output": 200})
    ],
    "Langfuse": [
        (generation(input=7000, input_cached_tokens=3000, output=150, output_reasoning_tokens=50), READ_CALL),
        (generation(input=7000, input_cache_read=3000, input_cache_creation_1h=1000, output=200), HOUR_CALL),
        (
            generation(
                input=7000,
                input_cache_read=3000,
                input_cache_creation=400,
                input_cache_creation_1h=600,
                output=200,
                total=11_200,
            ),
            (7000, 3000, 1000, 600, 200),
        ),
        (generation(input=10_000, input_cached_tokens=3000, output=200, total=10_200), READ_CALL),
        (generation(**ANTHROPIC), CALL),
        (
            table(generation(input=7000, input_cache_read=3000, output=200) | {"input": "Hi", "inputUsage": 10_000}),
            READ_CALL,
        ),
        (
            {
                "id": "t",
                "output": {"usage": ANTHROPIC},
                "observations": [generation(input=7000, cache_read_input_tokens=3000, output=200)],
            },
            READ_CALL,
        ),
        ({"type": "GENERATION", "model": MODEL, "usage": {"input": 7, "output": 2, "unit": "TOKENS"}}, (7, 0, 0, 0, 2)),
    ],
    "LangSmith": [
        (
            {
                "run_type": "llm",
                "model": MODEL,
                "prompt_tokens": 11_000,
                "completion_tokens": 200,
                "outputs": {"generations": [[{"message": {"usage_metadata": LANGCHAIN}}]]},
            },
            CALL,
        ),
        (
            {
                "id": "a",
                "run_type": "chain",
                "prompt_tokens": 11_000,
                "child_runs": [
                    {
                        "id": "b",
                        "run_type": "llm",
                        "extra": {"metadata": {"ls_model_name": MODEL}},
                        "prompt_tokens": 11_000,
                        "completion_tokens": 200,
                        "prompt_token_details": {"cache_read": 3000, "ephemeral_1hr_input_tokens": 1000},
                        "prompt_cost_details": {"cache_read": 2},
                    }
                ],
            },
            HOUR_CALL,
        ),
        (
            lines(
                {"id": "a", "run_type": "chain", "prompt_tokens": 11_000, "completion_tokens": 200},
                {"id": "b", "run_type": "llm", "outputs": {"model": MODEL, "usage_metadata": LANGCHAIN}},
            ),
            CALL,
        ),
    ],
    "LangChain": [
        (
            {
                "usage_metadata": LANGCHAIN,
                "response_metadata": {"model": MODEL, "usage": ANTHROPIC | {"cache_creation": SPLIT}},
            },
            HOUR_CALL,
        ),
        (
            {
                "messages": [
                    {"type": "human"},
                    {"kwargs": {"usage_metadata": LANGCHAIN, "response_metadata": {"model_name": MODEL}}},
                ]
            },
            CALL,
        ),
        (repr({MODEL: LANGCHAIN}), CALL),
    ],
    "LiteLLM": [
        (
            {
                "id": "chatcmpl-1",
                "call_type": "acompletion",
                "model": MODEL,
                "startTime": NOON + 0.5,
                "cache_hit": None,
                "prompt_tokens": 11_000,
                "completion_tokens": 200,
                "saved_cache_cost": 0,
                "model_parameters": {"max_tokens": 900},
                "response": {
                    "usage": {
                        "prompt_tokens": 11_000,
                        "prompt_tokens_details": {"cached_tokens": 3000, "cache_creation_token_details": SPLIT},
                    }
                },
            },
            HOUR_CALL,
        ),
        (
            table(
                {
                    "call_type": "completion",
                    "model": MODEL,
                    "prompt_tokens": 10_000,
                    "completion_tokens": 200,
                    "metadata": {"usage_object": CHAT},
                }
            ),
            READ_CALL,
        ),
    ],
    "Helicone": [
        (
            table(
                {
                    "model": MODEL,
                    "prompt_tokens": 7000,
                    "prompt_cache_read_tokens": 3000,
                    "prompt_cache_write_tokens": 1000,
                    "completion_tokens": 200,
                    "total_tokens": 7200,
                }
            ),
            CALL,
        ),
    ],
    "Bedrock invocation log": [
        (
            {
                "modelId": MODEL,
                "input": {"inputTokenCount": 7000, "inputBodyJson": {"max_tokens": 900}},
                "output": {"outputTokenCount": 200, "outputBodyJson": [START, DELTA, STOP]},
            },
            HOUR_CALL,
        ),
        (
            {
                "events": [
                    {"message": json.dumps({"modelId": MODEL, "input": METRICS, "output": {"outputTokenCount": 200}})}
                ]
            },
            CALL,
        ),
    ],
    "Bedrock InvokeModel": [(STOP | {"model": MODEL}, CALL)],
    "Bedrock Converse": [
        (
            {
                "modelId": MODEL,
                "metadata": {
                    "usage": {
                        "inputTokens": 7000,
                        "cacheReadInputTokens": 3000,
                        "cacheWriteInputTokens": 1000,
                        "cacheDetails": [{"ttl": "1h", "inputTokens": 1000}],
                        "outputTokens": 200,
                        "totalTokens": 11_200,
                    }
                },
            },
            HOUR_CALL,
        )
    ],
    "Vercel AI SDK": [
        ({"response": {"modelId": MODEL}, "usage": VERCEL}, HOUR_CALL),
        (
            {"totalUsage": VERCEL, "usage": VERCEL, "steps": [{"usage": VERCEL, "response": {"modelId": MODEL}}]},
            HOUR_CALL,
        ),
        (
            {
                "model": MODEL,
                "usage": {"inputTokens": 7000, "cachedInputTokens": 3000, "outputTokens": 200, "totalTokens": 7200},
                "providerMetadata": {"anthropic": {"cacheCreationInputTokens": 1000}},
            },
            CALL,
        ),
        (
            "{\n  model: 'gpt-5.4',\n  inputTokens: 10000,\n  outputTokens: 200,\n  reasoningTokens: undefined,\n  cachedInputTokens: 3000\n}",
            READ_CALL,
        ),
    ],
    "Vercel AI SDK spans": [
        (
            otlp(
                "a",
                **{
                    "ai.model.id": MODEL,
                    "ai.usage.inputTokens": 7000,
                    "ai.usage.cachedInputTokens": 3000,
                    "ai.usage.outputTokens": 200,
                    "ai.usage.totalTokens": 7200,
                    "ai.response.providerMetadata": '{"anthropic": {"cacheCreationInputTokens": 1000}}',
                },
            ),
            CALL,
        )
    ],
    "pydantic-ai": [
        (
            [
                {"kind": "request", "parts": []},
                {
                    "model_name": MODEL,
                    "usage": {
                        "input_tokens": 11_000,
                        "cache_read_tokens": 3000,
                        "cache_write_tokens": 1000,
                        "output_tokens": 200,
                        "input_audio_tokens": 0,
                        "details": ANTHROPIC,
                    },
                },
            ],
            CALL,
        ),
        (
            f"model={MODEL} RunUsage(input_tokens=10000, cache_read_tokens=3000, output_tokens=200, requests=1)",
            READ_CALL,
        ),
    ],
    "Claude Code telemetry": [
        (
            {
                "attributes": {
                    "model": MODEL,
                    "input_tokens": "7000",
                    "cache_read_tokens": "3000",
                    "cache_creation_tokens": "1000",
                    "output_tokens": "200",
                }
            },
            CALL,
        )
    ],
    "Claude Code": [
        (
            {
                "type": "result",
                "num_turns": 3,
                "usage": ANTHROPIC | {"input_tokens": 5, "cache_creation": SPLIT},
                "modelUsage": {
                    MODEL: {
                        "inputTokens": 7000,
                        "cacheReadInputTokens": 3000,
                        "cacheCreationInputTokens": 1000,
                        "outputTokens": 200,
                        "maxOutputTokens": 64_000,
                        "contextWindow": 200_000,
                    }
                },
            },
            HOUR_CALL,
        ),
        (
            lines(
                {"type": "system", "subtype": "init"},
                {"type": "stream_event", "event": START},
                {"type": "assistant", "message": {"id": "m", "model": MODEL, "usage": ANTHROPIC}},
                {"type": "result", "num_turns": 1, "usage": ANTHROPIC},
            ),
            CALL,
        ),
    ],
    "Codex": [
        (
            {
                "type": "turn.completed",
                "model": "gpt-5.4",
                "usage": {
                    "input_tokens": 10_000,
                    "cached_input_tokens": 3000,
                    "output_tokens": 200,
                    "reasoning_output_tokens": 50,
                },
            },
            READ_CALL,
        )
    ],
    "Anthropic Managed Agents": [({"model": MODEL, "model_usage": ANTHROPIC}, CALL)],
    "Gemini CLI": [
        (
            lines(
                {"sessionId": "s", "projectHash": "p"},
                {
                    "id": "a",
                    "type": "gemini",
                    "model": "gemini-3.5-flash",
                    "tokens": {
                        "input": 9990,
                        "cached": 3000,
                        "output": 150,
                        "thoughts": 50,
                        "tool": 10,
                        "total": 10_200,
                    },
                },
            ),
            READ_CALL,
        ),
        (
            {
                "stats": {
                    "models": {
                        "gemini-3.5-flash": {
                            "api": {"totalRequests": 2},
                            "tokens": {
                                "input": 7000,
                                "prompt": 10_000,
                                "cached": 3000,
                                "candidates": 150,
                                "thoughts": 50,
                                "total": 10_200,
                            },
                        }
                    }
                }
            },
            READ_CALL,
        ),
    ],
    "ccusage": [
        (
            {
                "modelsUsed": [MODEL],
                "inputTokens": 7000,
                "cacheCreationTokens": 1000,
                "cacheReadTokens": 3000,
                "outputTokens": 200,
            },
            CALL,
        )
    ],
    "OpenCode": [
        (
            {
                "messages": [
                    {
                        "info": {
                            "modelID": MODEL,
                            "tokens": {
                                "input": 7000,
                                "output": 150,
                                "reasoning": 50,
                                "cache": {"read": 3000, "write": 1000},
                            },
                        },
                        "parts": [{"type": "step-finish", "tokens": {"input": 7000, "cache": {"read": 3000}}}],
                    }
                ]
            },
            CALL,
        ),
        (
            {
                "modelID": MODEL,
                "tokens": {
                    "total": 11_200,
                    "input": 7000,
                    "output": 200,
                    "reasoning": 50,
                    "cache": {"read": 3000, "write": 1000},
                },
            },
            CALL,
        ),
    ],
    "Cursor export": [
        (
            f"Date,Model,Input (w/ Cache Write),Input (w/o Cache Write),Cache Read,Output Tokens,Total Tokens\n{DAY},{MODEL},1000,7000,3000,200,11200",
            CALL,
        )
    ],
    "OpenAI Usage API": [
        (
            table(
                {
                    "model": "gpt-5.6-sol",
                    "num_model_requests": 2,
                    "input_tokens": 11_000,
                    "input_cached_tokens": 3000,
                    "input_cached_text_tokens": 3000,
                    "input_cache_write_tokens": 1000,
                    "input_cache_write_12h_tokens": 1000,
                    "input_uncached_tokens": 7000,
                    "output_tokens": 200,
                }
            ),
            HOUR_CALL,
        )
    ],
    "Anthropic Usage API": [
        (
            {
                "data": [
                    {
                        "starting_at": DAY,
                        "results": [
                            {
                                "model": MODEL,
                                "uncached_input_tokens": 7000,
                                "cache_read_input_tokens": 3000,
                                "cache_creation": SPLIT,
                                "output_tokens": 200,
                            }
                        ],
                    }
                ]
            },
            HOUR_CALL,
        )
    ],
    "Anthropic Console CSV": [
        (
            f"model_version,usage_input_tokens_no_cache,usage_input_tokens_cache_read,usage_output_tokens\n{MODEL},7000,3000,200",
            READ_CALL,
        )
    ],
    "AWS Cost and Usage Report": [
        (
            "lineItem/UsageType,lineItem/UsageAmount,pricing/unit\nUSE1-NovaPro-cache-read-input-token-count,3,1K tokens\nBoxUsage:t3,9,Hrs",
            (0, 3000, 0, 0, 0),
        )
    ],
    "OpenRouter generation": [
        (
            {
                "model": MODEL,
                "tokens_prompt": 8000,
                "tokens_completion": 160,
                "native_tokens_prompt": 10_000,
                "native_tokens_cached": 3000,
                "native_tokens_completion": 200,
            },
            READ_CALL,
        )
    ],
    "OpenRouter daily activity": [
        (
            f"model_permaslug,byok_usage_inference,requests,prompt_tokens,completion_tokens\n{MODEL},0,2,7000,200",
            (7000, 0, 0, 0, 200),
        )
    ],
    "OpenRouter CSV": [
        (
            f"generation_id,model_permaslug,tokens_prompt,tokens_cached,tokens_completion,tokens_reasoning\ng,{MODEL},10000,3000,200,50",
            READ_CALL,
        )
    ],
    "OpenRouter": [({"model": MODEL, "usage": CHAT | {"is_byok": False, "cost": 0.04}}, READ_CALL)],
    "Gemini batch": [
        ({"key": "a", "response": {"modelVersion": "gemini-3.5-flash", "usageMetadata": GEMINI}}, READ_CALL)
    ],
    "Gemini": [
        (
            [
                {
                    "modelVersion": "gemini-3.5-flash",
                    "responseId": None,
                    "candidates": [{"content": {"role": "model"}}],
                    "usageMetadata": {"promptTokenCount": 10_004},
                },
                {"modelVersion": "gemini-3.5-flash", "candidates": [{"finishReason": "STOP"}], "usageMetadata": GEMINI},
            ],
            READ_CALL,
        )
    ],
    "Gemini Interactions": [
        (
            {
                "model": "gemini-3.5-flash",
                "usage": {
                    "total_input_tokens": 10_000,
                    "total_cached_tokens": 3000,
                    "total_output_tokens": 150,
                    "total_thought_tokens": 50,
                },
            },
            READ_CALL,
        )
    ],
    "OpenAI Responses": [
        (
            'event: response.created\ndata: {"type": "response.created", "response": {"id": "resp_1", "usage": null}}\n\nevent: response.completed\ndata: '
            + json.dumps(
                {
                    "response": {
                        "id": "resp_1",
                        "model": "gpt-5.4",
                        "usage": {
                            "input_tokens": 10_000,
                            "input_tokens_details": {"cached_tokens": 3000},
                            "total_tokens": 10_200,
                            "output_tokens": 200,
                        },
                    }
                }
            ),
            READ_CALL,
        )
    ],
    "OpenAI Chat": [
        (
            "".join(
                f"data: {json.dumps({'id': 'a1', 'object': 'chat.completion.chunk', 'model': 'gpt-5.4', 'usage': usage})}\n\n"
                for usage in (None, CHAT | {"completion_tokens": 3}, CHAT)
            )
            + "data: [DONE]\n",
            READ_CALL,
        ),
        (f'"model": "gpt-5.4",\n  "usage": {json.dumps(CHAT, indent=2)},\n  "system_fingerprint": "fp"\n}}', READ_CALL),
        (f'{{\n  // from the docs\n  "model": "gpt-5.4",\n  "usage": {json.dumps(CHAT)},\n}}', READ_CALL),
    ],
    "Anthropic Messages": [
        (lines(START, DELTA, STOP), HOUR_CALL),
        (lines(*({"at": 1, "event": event} for event in (START, DELTA, STOP))), HOUR_CALL),
        ("".join(f"DEBUG event={event!r}\n" for event in (START, DELTA, STOP)), HOUR_CALL),
        (
            f"2027-01-02 12:00:00,123 [INFO] app.llm: it's done (ok) model={MODEL} usage={json.dumps(ANTHROPIC)} in 2s",
            CALL,
        ),
        (f"INFO:root:{json.dumps({'model': MODEL, 'usage': ANTHROPIC})}", CALL),
        (f"level=info model={MODEL} " + " ".join(f"{key}={value:,}" for key, value in ANTHROPIC.items()), CALL),
        (
            f"Model: {MODEL}\n"
            + "".join(f"{key.replace('_', ' ').capitalize()}: {value}\n" for key, value in ANTHROPIC.items()),
            CALL,
        ),
        ({"level": "info", "msg": f"model={MODEL} usage={ANTHROPIC!r}"}, CALL),
        (pformat([{"model": MODEL, "text": "it's {open", "usage": ANTHROPIC}], width=40), CALL),
        (yaml.dump({"model": MODEL, "usage": ANTHROPIC}), CALL),
        (table({"model": MODEL, "usage": repr(ANTHROPIC)}), CALL),
        (table({"model": MODEL} | {f"usage.{key}": value for key, value in ANTHROPIC.items()}), CALL),
        (lines({"type": "llm_call", "sessionId": "s", "model": MODEL} | ANTHROPIC), CALL),
    ],
    "Plain CSV": [
        (
            f"| model | input_tokens | cache_read | output_tokens |\n|---|---|---|---|\n| {MODEL} | 7000 | 3000 | 200 |",
            READ_CALL,
        ),
        (
            f"model,input_tokens,cached_tokens,output_tokens,max_tokens,cache_hit_rate\n{MODEL},10000,3000,200,4096,30",
            READ_CALL,
        ),
    ],
    "CSV": [
        (
            "prompt_tokens,cached_tokens,output,thoughts_tokens,model\n10000,3000,150,50,gemini-3.5-flash\n10000,3000,150,50,Total",
            READ_CALL,
        ),
        (
            f"Model,Prompt tokens,Cache read tokens,Completion tokens,prompt,cached\n{MODEL},10000,3000,200,Hi,true",
            READ_CALL,
        ),
        (f"model,Input (uncached),Cache reads,Cache write (1h),Tokens out\n{MODEL},7000,3000,1000,200", HOUR_CALL),
    ],
    "JSON": [
        (
            {
                "model": MODEL,
                "usage": {
                    "input": 7000,
                    "cacheRead": 3000,
                    "cacheWrite": 1000,
                    "output": 200,
                    "totalTokens": 11_200,
                    "cost": {"input": 3},
                },
            },
            CALL,
        )
    ],
}


@pytest.mark.parametrize(
    ("name", "sample", "call"),
    [
        pytest.param(name, *each, id=f"{name} {at}")
        for name, samples in SAMPLES.items()
        for at, each in enumerate(samples)
    ],
)
def test_a_format(name, sample, call):
    log = read(sample)
    assert (calls(log), list(log.report.formats)) == ([call], [name])
    assert log.records.model[0]


def test_every_format_has_a_sample():
    assert {each.name for each in FORMATS} == SAMPLES.keys()


def test_only_the_innermost_span_counts_and_takes_labels_from_above_across_files():
    outer = otlp("root", **{"tenant.id": "acme", "http.route": "/chat"})
    summed = otlp("agent", "root", **GEN_AI | {"gen_ai.usage.input_tokens": 22_000})
    log = read(
        lines(otlp("a", "step", **GEN_AI), otlp("b", "step", **GEN_AI)),
        lines(otlp("step", "agent"), summed, outer),
        group_by="http.route",
    )
    assert calls(log) == [CALL, CALL]
    assert (log.records.tenant[0], labels_of(*log, "http.route")[1], place_of(log.records.loc[1])) == (
        "acme",
        "/chat",
        "f0, line 2 (b)",
    )
    assert log.records.time.tolist() == [NOON, NOON]


EITHER = "model,Input,Cache Read,Output\ngpt-5.4,10000,3000,200\n"


def test_it_asks_whether_input_includes_cached_tokens():
    question = asked(EITHER)
    assert (question.topic, question.unknown) == (Topic.INCLUDES_CACHED, ("Input",))
    assert calls(read(EITHER, input_includes_cached=True)) == [READ_CALL]
    assert calls(read(EITHER, input_includes_cached=False)) == [(10_000, 3000, 0, 0, 200)]


def test_a_small_input_settles_its_own_provider_only():
    log = read(EITHER + "gpt-5.4-mini,5,3000,200")
    assert [call[0] for call in calls(log)] == [10_000, 5]
    assert log.report.column_use["CSV"].inclusions == [
        (False, False, "a row's input is smaller than its cached tokens")
    ]
    mixed = EITHER + f"{MODEL},5,3000,200"
    assert "gpt" in asked(mixed).text
    assert [call[0] for call in calls(read(mixed, input_includes_cached=True))] == [7000, 5]


def test_a_total_that_leaves_cached_tokens_out_proves_nothing():
    text = f"model,input,cache_read_tokens,output,total\n{MODEL},7000,3000,200,7200\n{MODEL},5,3000,200,205"
    assert [call[0] for call in calls(read(text))] == [7000, 5]


def test_helicones_total_settles_nothing_and_its_own_cache_is_free():
    counts = {"prompt_tokens": 7000, "prompt_cache_read_tokens": 3000, "completion_tokens": 200, "total_tokens": 7200}
    assert asked(counts | {"model": "gpt-5.4"}).topic is Topic.INCLUDES_CACHED
    references = ("00000000-0000-0000-0000-000000000000", "7c9e6679-7425-40de-944b-e07fc1f90ae7")
    log = read([counts | {"model": MODEL, "cache_reference_id": each} for each in references])
    assert calls(log) == [READ_CALL, (0, 0, 0, 0, 0)]


def test_naming_a_column_does_not_settle_what_the_input_includes():
    text = "model,input_tokens,reused_tokens,output_tokens,note\ngpt-5.4,10000,3000,200,a"
    assert asked(text).unknown == ("reused_tokens",)
    columns = column_map(["cache_read=Reused Tokens"])
    assert asked(text, columns=columns).topic is Topic.INCLUDES_CACHED
    log = read(text, columns=columns, input_includes_cached=True)
    assert (calls(log), log.report.column_use["CSV"].ignored) == ([READ_CALL], ["note"])
    assert calls(read(text, columns=column_map(["ignore=reused_tokens"]))) == [(10_000, 0, 0, 0, 200)]
    assert "no column “reusd”" in asked(text, columns=column_map(["cache_read=reusd"])).text


@pytest.mark.parametrize(
    ("sample", "unknown"),
    [
        ({"usage": ANTHROPIC | {"cache_refresh_tokens": 50}}, "usage.cache_refresh_tokens"),
        (
            lines(
                {
                    "type": "assistant",
                    "message": {"usage": ANTHROPIC | {"cache_creation": {"ephemeral_24h_input_tokens": 9}}},
                }
            ),
            "usage.cache_creation.ephemeral_24h_input_tokens",
        ),
        ("input_tokens,output_tokens,recycled,latency_ms,status\n5,200,9000,2500,200", "recycled"),
        ("input_tokens,output_tokens,total_tokens\n5,200,9000", "total_tokens"),
        ("input_tokens,cache_read,Cache write (thousands)\n5,200,9", "Cache write (thousands)"),
    ],
)
def test_a_counter_that_is_not_accounted_for_stops_the_bill(sample, unknown):
    assert asked(sample).unknown == (unknown,)


@pytest.mark.parametrize(
    "sample", ["a;b;c;m\n10000;3000;200;gpt-5.4", {"m": "gpt-5.4", "n": {"a": 10_000, "b": 3000, "c": 200}}]
)
def test_columns_of_any_name_can_be_mapped(sample):
    columns = column_map(["prompt_tokens=a", "cache_read=b", "output=c", "model=m"])
    log = read(sample, columns=columns)
    assert (calls(log), log.records.model[0]) == ([READ_CALL], "gpt-5.4")


def test_mapping_a_column_to_what_it_means_keeps_the_format():
    spans = lines(otlp("outer", **GEN_AI), otlp("inner", "outer", **GEN_AI))
    columns = column_map(["input=gen_ai.usage.input_tokens", "read=gen_ai.usage.cache_read.input_tokens"])
    assert calls(read(spans, columns=columns)) == [CALL]


def test_a_table_without_usage_is_asked_about_only_if_there_is_nothing_else():
    other = "name,age\nAda,36\n"
    assert "It has “name” and “age”" in asked(other).text
    report = read(other, {"usage": ANTHROPIC}).report
    assert (report.files_without_usage, report.is_partial) == (["f0 holds no usage."], False)


def test_dates_are_settled_by_the_whole_file_or_the_user(monkeypatch):
    monkeypatch.setattr(csv_logs, "_BYTES_AT_ONCE", 1)
    monkeypatch.setattr("cachecost.readers.logs._CHUNK", 45)
    text = "Date,Time,input_tokens\n02/01/2027,12:00,5\n"
    assert asked(text).topic is Topic.DAY_FIRST
    assert read(text, day_first=True).records.time[0] == read(text + "13/01/2027,1:00 PM,5").records.time[0] == NOON
    assert read(text, day_first=False).records.time[0] == NOON + 30 * 86_400


@pytest.mark.parametrize(
    ("cell", "after_noon"),
    [
        (f"{NOON}.25", 0.25),
        (f"{NOON}250", 0.25),
        ("46389,75", 21_600),
        (f"{DAY} 12:00 AM", -43_200),
        (f"{DAY} 1:00:05 pm", 3605),
        ("20270102", -43_200),
    ],
)
def test_times_as_programs_and_spreadsheets_write_them(cell, after_noon):
    assert read(f"time;input_tokens\n{cell};5").records.time.tolist() == [NOON + after_noon]


def test_spaces_around_a_label_do_not_make_it_another():
    log = read("input_tokens,task,prefix_hash\n5,a,p\n5, a,p \n")
    assert ({*log.records.task}, {*log.records.prefix}) == ({"a"}, {"p"})


def test_a_copy_counts_once_and_equal_rows_in_one_file_do_not():
    text = f"time,input_tokens\n{DAY},5\n{DAY},5\n"
    log = read(text, gzip.compress(text.replace("\n", "\r\n").encode()), text + f"{DAY},6\n")
    assert (len(log.records), log.report.files, log.report.copies) == (3, ["f0", "f2"], ["f1"])


def test_an_id_of_ones_own_may_cover_several_calls():
    text = "request_id,input_tokens,output_tokens\nr1,5,10\nr1,5,20\nr1,5,20\n"
    assert [call[-1] for call in calls(read(text))] == [10, 20]


RECORDS = [{"id": f"msg_{number}", "usage": ANTHROPIC} for number in range(300)]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        json.dumps({"data": RECORDS}, indent=1),
        lines(*RECORDS),
        "".join(f"INFO {each}\n" for each in RECORDS),
    ],
    ids=["array", "page", "lines", "printed"],
)
def test_a_cut_file_keeps_its_whole_records(text):
    cut = text[: text.index("cache_read", text.index("msg_200"))]
    for data in (cut, gzip.compress(cut.encode())[:-8]):
        log = read(data)
        assert (len(log.records), log.records.read.sum(), log.report.is_partial) == (200, 600_000, True)


def test_a_faulty_record_among_pasted_ones_loses_no_other():
    first, second, third = (json.dumps(record, indent=2) for record in RECORDS[:3])
    assert calls(read(f"Here they are\n```json\n{first}\n```\nand\n{third}\nThanks")) == [CALL, CALL]
    log = read(f"{first}\n{second.replace('3000', '30x0')}\n{third}")
    assert (log.records.id.tolist(), log.report.unreadable) == (["msg_0", "msg_2"], 1)


def test_a_discount_that_the_catalog_lacks_is_not_priced_at_list():
    result = audited("model,input_tokens,num_model_requests,completion_window\ngpt-5.4,1000,2,8h\ngpt-5.4,1000,2,")
    assert (result.billed, dict(result.unpriced)) == (approx(0.0025), {"gpt-5.4 (8h-window)": 1})


def test_what_a_file_leaves_unsaid_is_told():
    assert "ends before its final counts" in read(lines(START)).report.examples[0]
    assert not read("input_tokens,output_tokens,cached_pct\n5000,1,90").records.counts_reads[0]


def test_half_a_row_of_a_cut_gzip_is_not_priced():
    log = read(gzip.compress(b"output_tokens,input_tokens\n1,5000\n1,50")[:-8])
    assert (log.records.fresh.tolist(), log.report.is_partial) == ([5000], True)


def test_a_document_larger_than_the_window_is_read_whole(monkeypatch):
    monkeypatch.setattr(documents, "_WINDOW", 1600)
    monkeypatch.setattr("cachecost.readers.logs._CHUNK", 100)
    log = read({"model": MODEL, "data": [{"starting_at": DAY, "results": RECORDS}], "has_more": False})
    assert (calls(log), {*log.records.model}) == ([CALL] * 300, {MODEL})
    assert place_of(log.records.loc[299]) == "log, record 300 (msg_299)"


def test_printed_text_is_never_evaluated(tmp_path):
    text = f"Usage(input_tokens=5, note=open({str(tmp_path / 'made')!r}, 'w'))"
    assert (calls(read(text)), list(tmp_path.iterdir())) == ([(5, 0, 0, 0, 0)], [])


@pytest.mark.parametrize(
    ("cells", "dollars"), [(["$1,234", "0.5"], 1234), (["1,234", "0,5"], 1.234), (["1.234", "2"], 1.234)]
)
def test_grouped_dollars(cells, dollars):
    text = "tokens_prompt;cost_total\n" + "".join(f"5;{cell}\n" for cell in cells)
    assert read(text).records.charge[0] == dollars


@pytest.mark.parametrize(
    ("text", "dollars"),
    [
        ("model,input_tokens,requests\nclaude-haiku-5-5,500000,100", 0.05),
        ("model,input_tokens,requests\nclaude-haiku-5-5,500000,2", 0.25),
        ("model,input_tokens\nclaude-haiku-5-5,500000", 0.25),
        (f"date,model,input_tokens\n{DAY},claude-haiku-5-5,500000\n{DAY},claude-haiku-5-5,9500000", 1),
    ],
)
def test_a_sum_of_calls_is_not_one_long_prompt(text, dollars):
    assert audited(text).billed == approx(dollars)


def test_groups_come_from_any_column():
    rows = "".join(f"{NOON + number * 60},5,{'ab'[number % 2]},n{number}\n" for number in range(1500))
    log = read(text := "time,input_tokens,Plan,ticket\n" + rows)
    assert log.report.groupable == ["model", "day", "Plan"]
    assert (labels_of(*log, "plan")[1], {*labels_of(*log, "day")}) == ("b", {DAY, "2027-01-03"})
    assert labels_of(*read(text, group_by="ticket"), "ticket")[7] == "n7"


def test_standard_input_and_a_folder_with_other_files(tmp_path, monkeypatch):
    (tmp_path / "usage.xlsx").write_bytes(b"PK\x03\x04")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(lines(*RECORDS).encode()))))
    log = combined(log_files.read_paths(["-", str(tmp_path)]), CATALOG, TERMS.undated)
    assert (len(log.records), log.report.files, log.report.is_partial) == (300, ["standard input"], True)
    assert "usage.xlsx" in log.report.missing_files[0]

"""Small request bodies of each API, and ways to compare them."""

import json

from cachecost.model.diff.comparison import compare_requests
from cachecost.readers.requests import read_pair
from tests.helpers import CATALOG

POLICY = "Answer from the policy. " * 1200  # 6,000 tokens on o200k_base
MANUAL = "Quote the ferry times. " * 1200  # and as many again
MARK = {"cache_control": {"type": "ephemeral"}}
HOUR_MARK = {"cache_control": {"type": "ephemeral", "ttl": "1h"}}
BREAKPOINT = {"prompt_cache_breakpoint": {"mode": "explicit"}}
CACHE_POINT = {"cachePoint": {"type": "default"}}
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}, "day": {"type": "string"}}}


def text(words, **extra):
    return {"type": "text", "text": words, **extra}


def turns_of(turns):
    return [{"role": ("user", "assistant")[index % 2], "content": content} for index, content in enumerate(turns)]


def anthropic(system=POLICY, tools=("weather", "time"), turns=("Hello",), mark=MARK, schema=SCHEMA, **settings):
    return {
        "model": "claude-opus-5",
        "tools": [{"name": tool, "input_schema": schema} if isinstance(tool, str) else tool for tool in tools],
        "system": [text(system, **mark)],
        "messages": turns_of(turns),
    } | settings


def responses(*turns, model="gpt-6-sol", developer=POLICY, **settings):
    return {"model": model, "input": [{"role": "developer", "content": developer}, *turns_of(turns)]} | settings


def chat(*turns, model="gpt-4.1", system=POLICY, **settings):
    return {"model": model, "messages": [{"role": "system", "content": system}, *turns_of(turns)]} | settings


def gemini(*turns, model="gemini-3.8-flash", system=POLICY, **settings):
    contents = [{"role": ("user", "model")[index % 2], "parts": [{"text": turn}]} for index, turn in enumerate(turns)]
    return {"model": model, "systemInstruction": {"parts": [{"text": system}]}, "contents": contents} | settings


def converse(*turns, model="us.anthropic.claude-opus-5", **settings):
    return {"modelId": model, "system": [{"text": POLICY}, CACHE_POINT], "messages": turns_of(turns)} | settings


def compared(first, second, reported=None):
    pair = read_pair(("A", json.dumps(first).encode()), ("B", json.dumps(second).encode()))
    return compare_requests(*pair, CATALOG, reported)


def saved(folder, **bodies):
    for name, body in bodies.items():
        (folder / name).write_text(body if isinstance(body, str) else json.dumps(body), encoding="utf-8")
    return [folder / name for name in bodies]

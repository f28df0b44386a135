"""Request bodies of five APIs, walked in the order in which the provider renders them."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..model import InputError
from ..model.diff.request import Part, Request, Run, Section
from .json_text import check_values, parse_json

MOST_BYTES = 32_000_000  # the largest request that Anthropic accepts
MOST_MESSAGES = 100_000  # and its most messages
MOST_VALUES = 1_000_000
DEEPEST = 100
BYTES_PER_TOKEN = 4
ATTACHMENT_TOKENS = 1500  # for an image or file sent inline, whose size in bytes says little

_MARKER_KEYS = ("cache_control", "prompt_cache_breakpoint", "cachePoint")
# Under these keys lies the user's own JSON, which is rendered as written. Elsewhere key order means nothing.
_VERBATIM_KEYS = {"inputschema", "parameters", "parametersjsonschema", "schema", "json", "input", "args", "response"}
_ATTACHMENT = re.compile(r'"(?:data:[^",]{0,100},)?[A-Za-z0-9+/=_-]{2000,}+"')
_SCHEMA = re.compile(r'"(input_?schema|parameters\w*|description)":', re.IGNORECASE)
_LINKED_FILE = re.compile(r'"(file_?id|file_?uri|file_url|s3Location)": |url": "https?:', re.IGNORECASE)
_SAME_AS_UNSET: tuple[Any, ...] = (
    "auto",
    "default",
    "standard",
    {"type": "auto"},
    {"auto": {}},
    {"type": "disabled"},
    {"type": "text"},
    {},
)


class _Api(NamedTuple):
    """Paths in render order. Those that are not tools, system or messages are settings that invalidate."""

    name: str
    order: str
    needs_markers: bool


_ANTHROPIC = _Api(
    "Anthropic Messages",
    "model tools speed output_format output_config.format system tool_choice thinking output_config.effort messages",
    True,
)
_CONVERSE = _Api(
    "Bedrock Converse",
    "modelId toolConfig.tools system toolConfig.toolChoice additionalModelRequestFields.thinking messages",
    True,
)
_OPENAI_SETTINGS = "model prompt_cache_key service_tier parallel_tool_calls"
_CHAT = _Api(
    "OpenAI Chat", f"{_OPENAI_SETTINGS} reasoning_effort verbosity tools functions response_format messages", False
)
_RESPONSES = _Api(
    "OpenAI Responses",
    f"{_OPENAI_SETTINGS} reasoning.effort text.verbosity prompt tools text.format instructions input",
    False,
)
_GEMINI = _Api("Gemini", "model cachedContent tools toolConfig systemInstruction contents", False)
_SECTIONS: dict[str, Section] = {
    **dict.fromkeys(["tools", "functions", "toolConfig.tools"], "tools"),
    **dict.fromkeys(["system", "instructions", "systemInstruction"], "system"),
    **dict.fromkeys(["messages", "input", "contents"], "messages"),
}


def read_pair(first: tuple[str, bytes], second: tuple[str, bytes]) -> tuple[Request, Request]:
    """Each is a name and its bytes. A bare list of messages fits several APIs, so the two are recognised together."""
    bodies = [_body(data, name) for name, data in (first, second)]
    apis = [_api_of(body) for body in bodies]
    if apis[0] and apis[1] and apis[0] != apis[1]:
        raise InputError(second[0], f"is a request to {apis[1].name}, but {first[0]} is one to {apis[0].name}.")
    api = apis[0] or apis[1] or (_ANTHROPIC if str(bodies[1].get("model", "")).startswith("claude") else _CHAT)
    return _request(bodies[0], api, first[0]), _request(bodies[1], api, second[0])


def _body(data: bytes, name: str) -> dict[str, Any]:
    if len(data) > MOST_BYTES:
        raise InputError(name, f"is larger than the limit of {MOST_BYTES // 10**6} MB.")
    check_values(data, name, MOST_VALUES)
    body = parse_json(data, name)
    if not isinstance(body, dict) or not body.keys() & {"messages", "input", "contents"}:
        raise InputError(name, "is not a request body: it has no messages, input or contents.")
    if any(isinstance(value, list) and len(value) > MOST_MESSAGES for value in body.values()):
        raise InputError(name, f"has more than {MOST_MESSAGES:,} messages or tools.")
    return body


def _api_of(body: dict[str, Any]) -> _Api | None:
    if "messages" not in body:
        return _GEMINI if "contents" in body else _RESPONSES
    messages = [message for _, message in _items(body["messages"], "") if isinstance(message, dict)]
    blocks = [
        block for message in messages for _, block in _items(message.get("content"), "") if isinstance(block, dict)
    ]
    tools = [tool for _, tool in _items(body.get("tools"), "") if isinstance(tool, dict)]
    if body.keys() & {"modelId", "inferenceConfig", "toolConfig"} or any("type" not in block for block in blocks):
        return _CONVERSE
    if body.keys() & {"system", "anthropic_version"} or any("input_schema" in tool for tool in tools):
        return _ANTHROPIC
    if any(message.get("role") in ("developer", "tool") for message in messages) or any(
        "function" in tool for tool in tools
    ):
        return _CHAT
    return None


def _request(body: dict[str, Any], api: _Api, name: str) -> Request:
    try:
        runs = [_run(*_find(body, path), _SECTIONS.get(path, "setting")) for path in api.order.split()]
    except RecursionError:
        raise InputError(name, f"is nested more than {DEEPEST} deep.") from None
    conversation = runs[-1].parts
    if conversation and (moving := _marker(body)) is not None:
        conversation[-1] = conversation[-1]._replace(marker=moving)
    return Request(
        api.name,
        str(body.get("model") or body.get("modelId") or ""),
        runs,
        api.needs_markers,
        marks_by_hand=_find(body, "prompt_cache_options.mode")[1] == "explicit",
        has_unseen_tokens=bool(_find(body, "cachedContent")[1])
        or any(_is_expanded(part) for run in runs for part in run.parts),
        continues=str(body.get("previous_response_id") or ""),
    )


def _is_expanded(part: Part) -> bool:
    if part.section == "tools":
        return not _SCHEMA.search(part.text)
    return part.text.startswith("{") and bool(_LINKED_FILE.search(part.text))


def _plain(key: str) -> str:
    """SDKs write Gemini's keys in snake_case, and its REST API in camelCase."""
    return key.replace("_", "").lower()


def _find(value: Any, path: str) -> tuple[str, Any]:
    """The path as the body spells it, and what is there. Gemini's SDK nests most of a request under `config`."""
    spelled = []
    for wanted in path.split("."):
        keys = {_plain(key): key for key in value} if isinstance(value, dict) else {}
        if _plain(wanted) not in keys and "config" in keys and (nested := _find(value[keys["config"]], path))[1]:
            return f"config.{nested[0]}", nested[1]
        spelled.append(keys.get(_plain(wanted), wanted))
        value = value.get(spelled[-1]) if keys else None
    return ".".join(spelled), value


def _items(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, list):
        yield from ((f"{path}[{index}]", item) for index, item in enumerate(value))
    elif value not in (None, ""):
        yield path, value


def _run(path: str, value: Any, section: Section) -> Run:
    if section == "setting":
        is_unset = value is None or value is True or value in _SAME_AS_UNSET
        return Run(path, [Part(path, section, path, "" if is_unset else _text(value), 0)])
    parts: list[Part] = []
    for block_path, label, block in _blocks(path, value, section):
        if isinstance(block, dict) and block.keys() == {"cachePoint"}:  # a block that marks the one before it
            parts[-1:] = [part._replace(marker=_marker(block)) for part in parts[-1:]]
            continue
        text = _text(block)
        visible, attachments = _ATTACHMENT.subn("", text)
        tokens = len(visible.encode(errors="replace")) / BYTES_PER_TOKEN + attachments * ATTACHMENT_TOKENS
        # A system prompt may stand among the messages, but only while nothing else has come before it.
        is_system = label in ("system", "developer") and all(part.section == "system" for part in parts[-1:])
        parts.append(Part(block_path, "system" if is_system else section, label, text, tokens, _marker(block)))
    return Run(path, parts)


def _blocks(path: str, value: Any, section: Section) -> Iterator[tuple[str, str, Any]]:
    for item_path, item in _items(value, path):
        if section == "tools":
            key, declared = _find(item, "functionDeclarations")
            tools = _items(declared, f"{item_path}.{key}") if declared else [(item_path, item)]
            yield from ((tool_path, _tool_name(tool), tool) for tool_path, tool in tools)
            continue
        role = "system" if section == "system" else "user"
        if not isinstance(item, dict) or not item.keys() & {"role", "parts"}:
            yield item_path, role, item
            continue
        role, key = (
            role if section == "system" else str(item.get("role") or role),
            "parts" if "parts" in item else "content",
        )
        blocks = [(block_path, role, block) for block_path, block in _items(item.get(key), f"{item_path}.{key}")]
        rest = {name: each for name, each in item.items() if name not in (key, "role", "type", "status") and each}
        if rest.keys() - _MARKER_KEYS:  # tool calls, a name, the id of the call that it answers
            blocks.append((item_path, role, rest))
        elif rest:
            blocks.append((item_path, role, {"cachePoint": next(iter(rest.values()))}))
        yield from blocks


def _tool_name(tool: Any) -> str:
    names = (_find(tool, path)[1] for path in ("name", "function.name", "toolSpec.name", "type"))
    return str(next(filter(None, names), ""))


def _marker(block: Any) -> str | None:
    if not isinstance(block, dict):
        return None
    for holder in (block, *(inner for _, inner in _items(block.get("content"), "") if isinstance(inner, dict))):
        for key in _MARKER_KEYS:
            if holder.get(key):
                return str(_find(holder[key], "ttl")[1] or "")
    return None


def _text(block: Any) -> str:
    """A text block is its text, so that a string and a list of one block are the same prompt."""
    block = _canonical(block, 0, False)
    if (
        isinstance(block, dict)
        and isinstance(block.get("text"), str)
        and block.keys() <= {"text", "type", "annotations"}
    ):
        block = block["text"]
    return block if isinstance(block, str) else json.dumps(block, ensure_ascii=False)


def _canonical(value: Any, depth: int, verbatim: bool) -> Any:
    if depth > DEEPEST:
        raise RecursionError
    if isinstance(value, list):
        return [_canonical(item, depth + 1, verbatim) for item in value]
    if not isinstance(value, dict):
        return value
    keys = (
        list(value) if verbatim else sorted(key for key in value if key not in _MARKER_KEYS and value[key] is not None)
    )
    found = {key: _canonical(value[key], depth + 1, verbatim or _plain(key) in _VERBATIM_KEYS) for key in keys}
    content = found.get("content")
    if (
        not verbatim
        and isinstance(content, list)
        and len(content) == 1
        and isinstance(content[0], dict)
        and content[0].keys() == {"text", "type"}
    ):
        found["content"] = content[0]["text"]
    return found

"""A parsed request body, walked by its API's description."""

from collections.abc import Iterator
from typing import Any

from ..model import InputError
from ..model.diff.request import Kind, Part, Request, Section, Setting
from .request_apis import ANY, CONVERSE, MARKER_KEYS, UNSET, Api
from .request_blocks import (
    DEEPEST,
    block_part,
    find,
    has_citations,
    is_image,
    items,
    marker_of,
    nested_blocks,
    objects,
    text_of,
    tool_part,
)

MOST_MESSAGES = 100_000  # the most that Anthropic accepts

Body = dict[str, Any]


def request_of(body: Body, api: Api, name: str) -> Request:
    if any(isinstance(value, list) and len(value) > MOST_MESSAGES for value in body.values()):
        raise InputError(name, f"has more than {MOST_MESSAGES:,} messages or tools.")
    if (
        sum(len(objects(message.get("content"))) for message in objects(body.get("messages") or body.get("input")))
        > MOST_MESSAGES
    ):
        raise InputError(name, f"has more than {MOST_MESSAGES:,} content blocks.")
    try:
        return _read(body, api)
    except RecursionError:
        raise InputError(name, f"is nested more than {DEEPEST} deep.") from None


def _read(body: Body, api: Api) -> Request:
    found = {section: _first_of(body, paths) for section, paths in api.sections.items()}
    parts = [part for section, (path, value) in found.items() for part in _parts(path, value, section)]
    fault = _fault(body, api)
    if any(part.marker is not None and part.path.startswith("instructions") for part in parts):
        fault = "instructions takes no breakpoint. Move the text into a developer message, and mark it there."
    if api.template and (template := body.get(api.template)):
        parts.insert(0, Part(api.template, "tools", Kind.HELD, "prompt template", text_of(template)))

    def text_at(*paths: str) -> str:
        return str(_first_of(body, list(paths) or [""])[1] or "")

    top_marker = find(body, "cache_control")[1]
    return Request(
        api.name,
        Setting(api.model, text_at(api.model, "model")),
        parts,
        {section: path for section, (path, _) in found.items()},
        _settings(body, api, *found["messages"]),
        api.needs_markers,
        moving_marker=marker_of({"cache_control": top_marker}),
        ttl=text_at("prompt_cache_options.ttl"),
        marks_by_hand=text_at("prompt_cache_options.mode") == "explicit",
        follows=text_at(*api.follows),
        conversation=text_at("conversation.id", "conversation"),
        keeps_prefix=api.keeps_prefix,
        stored_cache=text_at("cachedContent"),
        hoists_system=api.hoists_system,
        through_platform=api is CONVERSE or "anthropic_version" in body,
        fault=fault,
    )


def _first_of(body: Body, paths: list[str]) -> tuple[str, Any]:
    found = [find(body, path) for path in paths]
    return next((each for each in found if each[1] is not None), found[0])


def _fault(body: Body, api: Api) -> str:
    def holds(path: str, values: tuple[Any, ...]) -> bool:
        value = find(body, path)[1]
        return bool(value) if ANY in values else value in values

    conflicts = (each for each in api.conflicts if all(holds(*wanted) for wanted in each.values.items()))
    return next((conflict.why for conflict in conflicts), "")


def _settings(body: Body, api: Api, path: str, messages: Any) -> dict[str, Setting]:
    found = {name: _first_of(body, paths) for name, paths in api.settings.items()}
    settings = {name: Setting(where, _setting_text(value)) for name, (where, value) in found.items()}
    attachments = [
        (where, block)
        for where, message in items(messages, path)
        for block in nested_blocks(message)
        if "text" not in block
    ]
    for name, is_present in (("images", is_image), ("citations", has_citations)):
        place = next((where for where, block in attachments if is_present(block)), None)
        settings[name] = Setting(place or path, "on" if place else "")
    return settings


def _setting_text(value: Any) -> str:
    if isinstance(value, dict):
        # How thinking is displayed is no part of the prompt.
        value = {
            key: each for key, each in value.items() if each is not None and each is not False and key != "display"
        }
        if value.keys() == {"type"}:
            value = value["type"]
    text = "" if value is None else text_of(value)
    return "" if text.replace("_", "").lower() in UNSET else text


def _parts(path: str, value: Any, section: Section) -> list[Part]:
    parts: list[Part] = []
    for item_path, item in items(value, path):
        count = len(parts)
        for block_path, role, block in (
            _tools(item_path, item) if section == "tools" else _blocks(item_path, item, section)
        ):
            if isinstance(block, dict) and block.keys() == {"cachePoint"}:  # a block that marks the one before it
                parts[-1:] = [part._replace(marker=marker_of(block)) for part in parts[-1:]]
            elif section == "tools":
                parts.append(tool_part(block_path, block))
            else:
                # A system prompt may stand among the messages, but only while nothing else has come before it.
                is_system = role in ("system", "developer") and (not parts or parts[-1].section == "system")
                parts.append(block_part(block_path, "system" if is_system else section, role, block))
        if len(parts) > count and section != "tools":
            parts[-1] = parts[-1]._replace(ends_message=True)
    return parts


def _tools(path: str, item: Any) -> Iterator[tuple[str, str, Any]]:
    key, declared = find(item, "functionDeclarations")
    for tool_path, tool in items(declared, f"{path}.{key}") if declared else [(path, item)]:
        yield tool_path, "", tool


def _blocks(path: str, item: Any, section: Section) -> Iterator[tuple[str, str, Any]]:
    role = "system" if section == "system" else "user"
    if not isinstance(item, dict) or not item.keys() & {"role", "parts"}:
        type_ = str(find(item, "type")[1] or "text")
        if section == "messages" and not type_.startswith(("text", "input_")):  # an item that stands for a whole turn
            role = "tool" if type_.endswith("_output") else "assistant"
        yield path, role, item
        return
    if section == "messages":
        role = str(item.get("role") or role)
    key = "parts" if "parts" in item else "content"
    for block_path, block in items(item.get(key), f"{path}.{key}"):
        yield block_path, role, block
    ignored = (key, "role", "type", "status", "id", *MARKER_KEYS)
    if rest := {name: each for name, each in item.items() if name not in ignored and each}:
        yield path, role, rest  # tool calls, a name, the id of the call that it answers
    for marker in filter(None, map(item.get, MARKER_KEYS)):
        yield path, role, {"cachePoint": marker}

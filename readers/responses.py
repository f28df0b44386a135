"""API responses, bare usage objects, batch results and stream events."""

import math
import re
from itertools import count
from typing import Any

import msgspec

from ..model.scenario.inputs import quoted
from . import cells
from .calls import Call
from .usage_objects import Usage, call_of, mode_of, side_calls

_WRAPPERS = ("response", "body", "result", "message", "metadata")
_USAGE_KEYS = ("usage", "usageMetadata", "usage_metadata", "usage_object")
_LABELS = {
    "model": ("model", "modelVersion", "model_version", "modelId"),
    "id": ("id", "responseId", "response_id"),
    "time": ("timestamp", "time", "created_at", "created", "createTime", "create_time", "startTime", "ts"),
    "tier": ("service_tier", "serviceTier"),
    "task": ("task", "task_id", "session_id", "conversation_id"),
    "prefix": ("prefix_hash",),
    "batch": ("custom_id",),
}
_NOT_CACHED = re.compile("miss|uncached|no_?cache|non_?cached|ttl$|key", re.IGNORECASE)
_SCRUBBED_ID = re.compile("redacted|scrubbed|filtered|placeholder", re.IGNORECASE)


class Responses:
    def __init__(self, name: str) -> None:
        self.stream_ids = (f"{name} stream {number}" for number in count())
        self.streaming: dict[str, Any] | None = None

    def read(self, record: dict[str, Any]) -> tuple[str, list[Call]] | None:
        """The format's name and the calls, or None if the record holds no usage."""
        record, is_streamed = self._whole_so_far(record)
        *layers, counts = _path_to_usage(record) or [record, record]
        usage = msgspec.convert(counts, Usage, strict=False)
        if not (found := call_of(usage)):
            return None
        name, call = found
        if not (call.read or call.write) and (key := _unread_cache_key(counts)):
            raise ValueError(
                f"its key {quoted(key)} is not understood, and ignoring it would price cached tokens wrongly"
            )
        labels = {
            label: next((layer[key] for layer in reversed(layers) for key in keys if layer.get(key)), "")
            for label, keys in _LABELS.items()
        }
        call.model, call.prefix = str(labels["model"]), str(labels["prefix"])
        call.task = labels["task"] and f"task {labels['task']}"
        call.time = cells.seconds(labels["time"]) if isinstance(labels["time"], str | int | float) else math.nan
        call.modes += ("batch",) * bool(labels["batch"]) + mode_of(labels["tier"])
        if _is_real(labels["id"]):
            # Mock servers reuse ids, so outside a stream the prompt's size is part of a call's identity.
            call.id = str(labels["id"]) if is_streamed else f"{labels['id']} {call.fresh} {call.read} {call.write}"
        return name, [call, *side_calls(usage, call)]

    def _whole_so_far(self, record: dict[str, Any]) -> tuple[dict[str, Any], bool]:
        """A stream's counts are cumulative: a delta overwrites those of its start, and their shared id keeps one."""
        if record.get("type") == "message_start" and isinstance(message := record.get("message"), dict):
            identity = message["id"] if _is_real(message.get("id")) else next(self.stream_ids)
            self.streaming = record | {"message": message | {"id": identity}}
        elif record.get("type") == "message_delta" and self.streaming and isinstance(record.get("usage"), dict):
            message, news = (
                self.streaming["message"],
                {key: value for key, value in record["usage"].items() if value is not None},
            )
            self.streaming = self.streaming | {"message": message | {"usage": dict(message.get("usage") or {}) | news}}
        else:
            return record, False
        return self.streaming, True


def _is_real(identity: object) -> bool:
    return bool(identity) and not _SCRUBBED_ID.search(str(identity))


def _path_to_usage(layer: dict[str, Any]) -> list[dict[str, Any]]:
    """The objects from this one down to its usage object; empty if it has none."""
    for key in (*_USAGE_KEYS, *_WRAPPERS):
        inner = layer.get(key)
        if isinstance(inner, dict) and inner and (below := [inner] if key in _USAGE_KEYS else _path_to_usage(inner)):
            return [layer, *below]
    return []


def _unread_cache_key(counts: dict[str, Any], is_under_cache: bool = False) -> str:
    for key, value in counts.items():
        is_cache = (is_under_cache or "cach" in key.lower()) and not _NOT_CACHED.search(key)
        if is_cache and isinstance(value, int) and not isinstance(value, bool) and value > 0:
            return key
        if isinstance(value, dict) and (inner := _unread_cache_key(value, is_cache)):
            return f"{key}.{inner}"
    return ""

"""API responses, bare usage objects, batch results and stream events."""

import math
import re
from typing import Any

import msgspec

from model.usage.log import Call

from . import cells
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
_SCRUBBED_ID = re.compile("redacted|scrubbed|filtered|placeholder", re.IGNORECASE)


class Responses:
    def __init__(self) -> None:
        self.streaming: dict[str, Any] | None = None

    def read(self, record: dict[str, Any]) -> tuple[str, list[Call]] | None:
        """The format's name and the calls, or None if the record holds no usage."""
        if record.get("type") == "message_start" and isinstance(record.get("message"), dict):
            self.streaming = record = record | {"message": {"id": f"stream {id(record)}"} | record["message"]}
        elif record.get("type") == "message_delta" and self.streaming and isinstance(record.get("usage"), dict):
            # Its counts are cumulative, so they overwrite those of the start. The shared id then keeps only one.
            message = self.streaming["message"]
            counts = dict(message.get("usage") or {}) | {
                key: value for key, value in record["usage"].items() if value is not None
            }
            record = self.streaming | {"message": message | {"usage": counts}}
        layers = [record]
        while not (
            holder := next((layers[-1][key] for key in _USAGE_KEYS if isinstance(layers[-1].get(key), dict)), None)
        ):
            inner = next((layers[-1][key] for key in _WRAPPERS if isinstance(layers[-1].get(key), dict)), None)
            if inner is None:
                break
            layers.append(inner)
        usage = msgspec.convert(holder or record, Usage, strict=False)
        if not (found := call_of(usage)):
            return None
        name, call = found
        labels = {
            label: next((layer[key] for layer in reversed(layers) for key in keys if layer.get(key)), "")
            for label, keys in _LABELS.items()
        }
        call.model, call.prefix = str(labels["model"]), str(labels["prefix"])
        call.task = labels["task"] and f"task {labels['task']}"
        call.time = cells.seconds(labels["time"]) if isinstance(labels["time"], str | int | float) else math.nan
        call.modes = ("batch",) * bool(labels["batch"]) + (
            call.modes or mode_of(labels["tier"]) * (name != "Anthropic Messages")
        )
        if labels["id"] and not _SCRUBBED_ID.search(str(labels["id"])):
            # Mock servers reuse ids, so outside a stream the prompt's size is part of a call's identity.
            is_streamed = self.streaming and labels["id"] == self.streaming["message"]["id"]
            call.id = f"{labels['id']}" if is_streamed else f"{labels['id']} {call.fresh} {call.read} {call.write}"
        return name, [call, *side_calls(usage, call)]

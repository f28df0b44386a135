"""Usage as JSON or JSON Lines. Claude Code logs run to gigabytes, so their lines take a typed, short path."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from model import InputError
from model.usage.log import Call, Reading

from . import cells
from .codex import CodexSession, Payload
from .json_text import json_documents
from .responses import Responses
from .usage_objects import Usage, call_of, side_calls

MOST_UNREADABLE = 10_000  # lines, before any call has been found
_LONGEST_WAIT = 600  # seconds from a request to its first block


class _Message(msgspec.Struct, gc=False):
    model: str | None = None
    id: str | None = None
    usage: msgspec.Raw = msgspec.Raw()


class _Nested(msgspec.Struct, gc=False):
    type: str | None = None
    timestamp: str | None = None
    message: _Message | str | None = None


class _Progress(msgspec.Struct, gc=False):
    message: _Nested | str | None = None
    agentId: str | None = None


class _Line(msgspec.Struct, gc=False):
    """The little that is needed of an agent's log line. The parser skips the rest without building it."""

    isSidechain: bool | None = None
    sessionId: str | None = None
    type: str | None = None
    message: _Message | str | None = None
    timestamp: str | float | None = None
    data: _Progress | None = None
    agentId: str | None = None
    parentToolUseID: str | None = None
    payload: Payload | None = None


_decode_line = msgspec.json.Decoder(_Line).decode
_decode_usage = msgspec.json.Decoder(Usage | None, strict=False).decode
_STREAM_NOISE = re.compile(rb"\s*(event:|data:\s*\[DONE\]|:|$)")
_AGENT_LINES = ("assistant", "user", "progress", "summary", "file-history-snapshot")


class JsonLog:
    def __init__(self, name: str, reading: Reading) -> None:
        self.name, self.reading = name, reading
        self.calls: list[Call] = []
        self.codex, self.responses = CodexSession(name), Responses()
        self.asked_at: dict[str, str | float | None] = {}
        self.answering: dict[str, str | None] = {}
        self.latest: dict[str, tuple[str | None, bytes]] = {}

    def read(self, lines: Iterable[bytes], place: str = "line") -> Iterator[Call]:
        for number, text in enumerate(lines, 1):
            try:
                try:
                    line = _decode_line(text)
                except msgspec.DecodeError:
                    self._other(text)
                    continue
                if line.type in _AGENT_LINES or (line.sessionId and line.type):
                    self._claude_code(line)
                elif line.payload:
                    self.codex.read(line.type, line.payload, line.timestamp)
                else:
                    self._other(text)
            except (ValueError, RecursionError, TypeError, OverflowError) as error:
                self._unreadable(number, place, text, error)
            if len(self.calls) > 4096:
                yield from self.calls
                self.calls.clear()
        yield from self.calls
        self.reading.formats["Codex"] += len(codex_calls := self.codex.calls())
        yield from codex_calls

    def _claude_code(self, line: _Line) -> None:
        """A response is logged once for each of its blocks. A sub-agent has a cache history of its own."""
        task, entry = line.sessionId or self.name, line.data.message if line.data else line
        if not isinstance(entry, _Line | _Nested):
            return
        if line.data or line.isSidechain:
            agent = line.agentId or (line.data and line.data.agentId) or line.parentToolUseID
            task = f"{task}/{agent}" if agent else f"?{task}"
        message = entry.message
        if entry.type == "user":
            self.asked_at[task] = entry.timestamp
            self.answering.pop(task, None)
        elif isinstance(message, _Message) and message.usage and message.model != "<synthetic>":
            seen = message.id, bytes(message.usage)
            if message.id and self.latest.get(task) == seen:
                self.reading.repeats += 1
            elif (usage := _decode_usage(message.usage)) and (found := call_of(usage)):
                if self.answering.setdefault(task, message.id) != message.id:  # a second answer to one user line
                    self.asked_at.pop(task, None)
                self.latest[task], call = seen, found[1]
                call.model, call.id, call.task = message.model or "", message.id or "", task
                # The request went out with the user or tool line before its answer, and the TTL runs from then.
                call.answered, asked = (
                    cells.seconds(entry.timestamp or line.timestamp),
                    cells.seconds(self.asked_at.get(task)),
                )
                call.time = asked if 0 <= call.answered - asked < _LONGEST_WAIT else call.answered
                self.calls += (call, *side_calls(usage, call)) if usage.iterations else (call,)
                self.reading.formats["Claude Code"] += 1

    def _other(self, text: bytes) -> None:
        if _STREAM_NOISE.match(text):
            return
        value = msgspec.json.decode(text.strip().removeprefix(b"data:").removesuffix(b","))
        for record in value if isinstance(value, list) else [value]:
            self._record(record)

    def _record(self, record: Any) -> None:
        if not isinstance(record, dict):
            raise ValueError("it is not a JSON object")
        # `claude -p` closes its stream with the sum of the calls above it.
        is_sum = record.get("type") == "result" and self.reading.formats["Claude Code"]
        if found := None if is_sum else self.responses.read(record):
            self.reading.formats[found[0]] += 1
            self.calls += found[1]
        else:
            self.reading.without_usage += 1

    def _unreadable(self, number: int, place: str, text: bytes, error: Exception) -> None:
        why = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
        why = re.sub(
            r"\(byte (\d+)\)", lambda match: f"at column {len(text[: int(match[1])].decode(errors='replace')) + 1}", why
        )
        self.reading.cannot_read(f"{self.name}, {place} {number:,}", why)
        if self.reading.unreadable > MOST_UNREADABLE and not (self.reading.formats.total() or self.codex.counted):
            raise InputError(self.name, f"has no usage in its first {MOST_UNREADABLE:,} lines, which are not JSON.")


def records_of(document: bytes, name: str) -> Iterator[bytes]:
    """The records in indented JSON, each as one line: one object, an array of them, or several one after another."""
    try:
        yield from map(bytes, msgspec.json.decode(document, type=list[msgspec.Raw]))
    except (msgspec.DecodeError, RecursionError):
        yield from (json.dumps(value).encode() for value in json_documents(document, name))

"""Claude Code logs. They run to gigabytes, so the parser builds only the few fields that are needed."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated

import msgspec

from ..model.audit.log import Reading
from .calls import Call
from .usage_objects import Usage, call_of, side_calls

_LONGEST_WAIT = 600  # seconds from a request to its first block
_TYPES_WITHOUT_SESSION = frozenset(("assistant", "user", "progress", "summary", "file-history-snapshot"))
_MANY_OPEN = 50
_Moment = Annotated[datetime, msgspec.Meta(tz=True)] | None


class _Message(msgspec.Struct, gc=False):
    model: str | None = None
    id: str | None = None
    usage: msgspec.Raw = msgspec.Raw()


class _Entry(msgspec.Struct, gc=False):
    type: str | None = None
    message: _Message | str | None = None
    timestamp: _Moment = None


class _Progress(msgspec.Struct, gc=False):
    message: _Entry | str | None = None
    agentId: str | None = None


class Line(_Entry, gc=False):
    isSidechain: bool | None = None
    sessionId: str | None = None
    data: _Progress | None = None
    agentId: str | None = None
    parentToolUseID: str | None = None
    usage: msgspec.Raw = msgspec.Raw()  # Claude Code has neither of these here, so they mark some other log
    response: msgspec.Raw = msgspec.Raw()


class _Output(msgspec.Struct, gc=False):
    output_tokens: int | None = None


class _Response(msgspec.Struct, gc=False):
    """A response that further lines may still add to."""

    message: _Message
    asked_at: datetime | None
    answered_at: datetime | None
    line_number: int


decoder = msgspec.json.Decoder(Line)
_decode_usage = msgspec.json.Decoder(Usage | None, strict=False).decode
_decode_output = msgspec.json.Decoder(_Output, strict=False).decode


def are_its_lines(lines: list[Line]) -> bool:
    return not [
        line
        for line in lines
        if line.usage or line.response or not (line.type in _TYPES_WITHOUT_SESSION or (line.type and line.sessionId))
    ]


class ClaudeCodeLog:
    """A response is logged once for each of its blocks. A sub-agent has a cache history of its own."""

    def __init__(self, name: str, reading: Reading) -> None:
        self.name, self.reading = name, reading
        self.asked_at: dict[str, datetime | None] = {}
        self.open: dict[str, _Response] = {}

    def read(self, lines: Iterable[Line], first_number: int) -> list[Call]:
        calls: list[Call] = []
        asked_at, responses, repeats = self.asked_at, self.open, 0
        for number, line in enumerate(lines, first_number):
            entry = line.data.message if line.data else line
            if not isinstance(entry, _Entry) or (message := entry.message) is None:
                continue
            task = line.sessionId or self.name
            if entry is not line or line.isSidechain:
                agent = line.agentId or (line.data and line.data.agentId) or line.parentToolUseID
                task = f"{task}/{agent}" if agent else f"?{task}"
            if entry.type == "user":
                asked_at[task] = entry.timestamp
            elif isinstance(message, _Message) and message.usage and message.model != "<synthetic>":
                latest = responses.get(task)
                if latest and latest.message.id == message.id and message.id:
                    repeats += 1
                    if message.usage != latest.message.usage and _output(message) >= _output(latest.message):
                        latest.message = message  # early lines hold a partial output count
                    continue
                if latest:
                    self._close(task, latest, calls)
                responses[task] = _Response(
                    message, asked_at.pop(task, None), entry.timestamp or line.timestamp, number
                )
        self.reading.repeats += repeats
        self.reading.formats["Claude Code"] += bool(responses)
        if len(responses) > _MANY_OPEN:  # each keeps the block that it was read from in memory
            calls += self.finish()
        return calls

    def finish(self) -> list[Call]:
        """Closes the open responses. Should one be logged again later, its id still makes it one call."""
        calls: list[Call] = []
        for task, response in self.open.items():
            self._close(task, response, calls)
        self.open.clear()
        return calls

    def _close(self, task: str, response: _Response, calls: list[Call]) -> None:
        message, asked_at, answered_at = response.message, response.asked_at, response.answered_at
        try:
            usage = _decode_usage(message.usage)
            if not usage or not (found := call_of(usage)):
                return
        except (ValueError, RecursionError) as error:
            self.reading.cannot_read(f"{self.name}, line {response.line_number:,}", error)
            return
        call = found[1]
        call.model, call.id, call.task = message.model or "", message.id or "", task
        if answered_at:
            # The request went out with the user or tool line before its answer, and the TTL runs from then.
            call.time = call.answered = answered_at.timestamp()
            if asked_at and 0 <= (wait := (answered_at - asked_at).total_seconds()) < _LONGEST_WAIT:
                call.time -= wait
        calls.append(call)
        if usage.iterations:
            calls += side_calls(usage, call)


def _output(message: _Message) -> int:
    try:
        return _decode_output(message.usage).output_tokens or 0
    except (ValueError, RecursionError):
        return -1

"""Claude Code logs. They run to gigabytes, so the parser builds only the few fields that are needed."""

import math
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Literal

import msgspec

from ..model.audit.log import RecordRole, where
from .flat import FlatRecord, Lists, flatten
from .names import WRITE_LONG, WRITE_SHORT, parse_name
from .records import Records
from .rows import TOTAL
from .table import ROLE

FORMAT = "Claude Code"
_LONGEST_WAIT = 600  # seconds from a request to its first block
_WITHOUT_MESSAGE = ("summary", "file-history-snapshot", "stream_event")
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


class SessionLine(_Entry, gc=False):
    isSidechain: bool | None = None
    sessionId: str | None = None
    session_id: str | None = None  # as `claude -p` prints it
    cwd: str | None = None
    data: _Progress | None = None
    agentId: str | None = None
    parentToolUseID: str | None = None
    parentUuid: str | msgspec.UnsetType | None = msgspec.UNSET
    usage: msgspec.Raw = msgspec.Raw()  # Claude Code has neither of these here, so they mark some other log
    response: msgspec.Raw = msgspec.Raw()


class _Split(msgspec.Struct, gc=False, forbid_unknown_fields=True):
    ephemeral_5m_input_tokens: int | None = None
    ephemeral_1h_input_tokens: int | None = None


class _Tools(msgspec.Struct, gc=False):
    web_search_requests: int = 0


class _Iteration(msgspec.Struct, gc=False):
    type: Literal["message"]


class _UsualUsage(msgspec.Struct, gc=False, forbid_unknown_fields=True):
    """Nearly every line's. Any other takes the slower way of all JSON, where an unknown counter is noticed."""

    input_tokens: int
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    cache_creation: _Split | None = None
    output_tokens: int = 0
    server_tool_use: _Tools | None = None
    service_tier: str | None = None
    inference_geo: str | None = None
    iterations: list[_Iteration] | None = None
    speed: str | None = None
    output_tokens_details: msgspec.Raw = msgspec.Raw()


class _Output(msgspec.Struct, gc=False):
    output_tokens: int | None = None


class _Response(msgspec.Struct, gc=False):
    """A response that further lines may still add to."""

    message: _Message
    asked_at: datetime | None
    answered_at: datetime | None
    cwd: str | None
    line_number: int


class _Result(msgspec.Struct):
    rows: list[FlatRecord]
    place: int
    output: int


_LABELS = ("model", "id", "session_id", "timestamp", "t_first", "cwd")
_COLUMNS = (
    *_LABELS,
    "input_tokens",
    "cache_read_input_tokens",
    "cache_creation_input_tokens",
    "cache_creation.ephemeral_5m_input_tokens",
    "cache_creation.ephemeral_1h_input_tokens",
    "output_tokens",
    "server_tool_use.web_search_requests",
    "service_tier",
    "speed",
    "inference_geo",
)
_NO_SPLIT, _NO_TOOLS = _Split(), _Tools()
decoder = msgspec.json.Decoder(SessionLine)
_decode_usual = msgspec.json.Decoder(_UsualUsage).decode
_decode_output = msgspec.json.Decoder(_Output, strict=False).decode


def may_be_its(record: dict[str, Any]) -> bool:
    return record["type"] in ("assistant", "user", "progress", "stream_event")


def is_result(record: dict[str, Any]) -> bool:
    return record.get("type") == "result" and ("num_turns" in record or "modelUsage" in record or "subtype" in record)


class ClaudeCodeLog:
    """A response is logged once for each of its blocks. A sub-agent has a cache history of its own."""

    def __init__(self, records: Records) -> None:
        self.records, self.file = records, records.file
        self.asked_at: dict[str, datetime | None] = {}
        self.open: dict[str, _Response] = {}
        self.results: dict[str, _Result] = {}  # each session's latest
        self.has_calls = self.is_session_file = False
        self.tasks: set[str] = set()  # that have calls

    def are_its_lines(self, lines: list[SessionLine]) -> bool:
        """A session file has lines of many types. Elsewhere only a message or progress line is taken."""
        others = [line for line in lines if line.parentUuid is msgspec.UNSET or line.usage or line.response]
        self.is_session_file |= len(others) < len(lines)
        return all(map(self._is_its_line, others))

    def _is_its_line(self, line: SessionLine) -> bool:
        if line.usage or line.response or not line.type:
            return False
        if line.type in ("assistant", "user"):
            return isinstance(line.message, _Message)
        if line.type == "progress":
            return bool(line.data and line.data.message)
        return line.type in _WITHOUT_MESSAGE or bool(self.is_session_file and line.sessionId)

    def read(self, lines: Iterable[SessionLine], first_number: int) -> None:
        asked_at, responses, repeats = self.asked_at, self.open, 0
        for number, line in enumerate(lines, first_number):
            entry = line.data.message if line.data else line
            if not isinstance(entry, _Entry) or (message := entry.message) is None:
                continue
            task = line.sessionId or line.session_id or self.file.name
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
                    self._close(task, latest)
                answered_at = entry.timestamp or line.timestamp
                responses[task] = _Response(message, asked_at.pop(task, None), answered_at, line.cwd, number)
        self.file.repeats += repeats
        self.has_calls |= bool(responses)
        self.tasks.update(responses)
        if len(responses) > _MANY_OPEN:  # each keeps the block that it was read from in memory
            self._close_all()

    def read_result(self, result: dict[str, Any], place: int) -> None:
        """`claude -p` closes a run with the sum of its calls. If they were printed too, it only checks them."""
        session = str(result.get("session_id") or "")
        has_calls = bool(self.tasks & {session, self.file.name})
        latest = _Result(_rows_of_result(result, has_calls), place, _all_models(result, "outputTokens"))
        if earlier := self.results.get(session):  # while one process lives, each result includes the one before
            own_output = (result.get("usage") or {}).get("output_tokens") or 0
            if not (session and 0 < earlier.output <= latest.output - own_output):
                self._add_result(earlier)
        self.results[session], self.has_calls = latest, True

    def _add_result(self, result: _Result) -> None:
        for row in result.rows:
            self.records.add_call(row, {}, result.place, FORMAT)

    def finish(self) -> None:
        self._close_all()
        for result in self.results.values():
            self._add_result(result)

    def _close_all(self) -> None:
        """Should a response be logged again later, its id still makes it one call."""
        for task, response in self.open.items():
            self._close(task, response)
        self.open.clear()

    def _close(self, task: str, response: _Response) -> None:
        message, asked_at, answered_at = response.message, response.asked_at, response.answered_at
        time = answered = math.nan
        if answered_at:
            # The request went out with the user or tool line before its answer, and the TTL runs from then.
            time = answered = answered_at.timestamp()
            if asked_at and 0 <= (wait := (answered_at - asked_at).total_seconds()) < _LONGEST_WAIT:
                time -= wait
        labels = (message.model, message.id, task, time, answered, response.cwd)
        try:
            usage = _decode_usual(message.usage)
        except (ValueError, RecursionError):
            return self._add_unusual(dict(zip(_LABELS, labels, strict=True)), response)
        split = usage.cache_creation or _NO_SPLIT
        values = (
            *labels,
            usage.input_tokens,
            usage.cache_read_input_tokens,
            usage.cache_creation_input_tokens,
            split.ephemeral_5m_input_tokens,
            split.ephemeral_1h_input_tokens,
            usage.output_tokens,
            (usage.server_tool_use or _NO_TOOLS).web_search_requests,
            usage.service_tier,
            usage.speed,
            usage.inference_geo,
        )
        return self.records.add(FORMAT, _COLUMNS, values, response.line_number)

    def _add_unusual(self, row: FlatRecord, response: _Response) -> None:
        lists: Lists = {}
        try:
            flatten(msgspec.json.decode(response.message.usage, type=dict[str, Any] | None) or {}, "usage.", row, lists)
        except (ValueError, RecursionError, TypeError, KeyError, AttributeError):
            self.file.cannot_read(where(self.file.name, response.line_number), "its usage is not understood")
        else:
            is_anthropic = "usage.input_tokens" in row and not any("details.cached" in column for column in row)
            self.records.add_call(row, lists, response.line_number, FORMAT if is_anthropic else "")


def _rows_of_result(result: dict[str, Any], is_total: bool) -> list[FlatRecord]:
    """A sum for each model, or one total."""
    usage, by_model = result.get("usage") or {}, result.get("modelUsage") or {}
    itemised = {model: counts for model, counts in by_model.items() if counts}
    long_share = _share_on_long_ttl(result)
    if is_total and itemised:
        return [{key: _all_models(result, key) for key in ("inputTokens", "outputTokens")} | {ROLE: TOTAL}]
    rows = []
    for model, counts in (itemised or {next(iter(by_model)) if len(by_model) == 1 else None: usage}).items():
        row = {"model": model or result.get("model"), "session_id": result.get("session_id")}
        flatten(counts, "", row, {})
        if itemised and long_share is not None:  # these cover sub-agents too, but only `usage` tells the TTL
            row["cache_write_1h"] = round((counts.get("cacheCreationInputTokens") or 0) * long_share)
        rows.append(row | {ROLE: TOTAL if is_total else int(RecordRole.BUCKET)})
    return rows


def _all_models(result: dict[str, Any], key: str) -> int:
    return sum(int(counts.get(key) or 0) for counts in (result.get("modelUsage") or {}).values() if counts)


def _share_on_long_ttl(result: dict[str, Any]) -> float | None:
    """Of the writes of a run, if it splits them by TTL."""
    row: FlatRecord = {}
    flatten(result, "", row, {})
    counters = {key: parse_name(key).field for key, value in row.items() if value and parse_name(key).is_counter}
    if unknown := [key for key, field in counters.items() if not field and "cache" in key and type(row[key]) is int]:
        raise ValueError(f"{unknown[0]} is not understood")
    short, long = (sum(row[key] for key in counters if counters[key] == ttl) for ttl in (WRITE_SHORT, WRITE_LONG))
    return long / (short + long) if short + long else None


def _output(message: _Message) -> int:
    try:
        return _decode_output(message.usage).output_tokens or 0
    except (ValueError, RecursionError):
        return -1

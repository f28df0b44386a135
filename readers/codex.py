"""Codex logs: running totals that repeat, and forks that replay their parent's history."""

from collections import Counter

import msgspec

from . import cells
from .calls import Call
from .usage_objects import Usage, call_of, mode_of

_REPLAY_SECONDS = 1.0  # replayed events are written at once; real calls lie further apart
_COUNTERS = ("input_tokens", "cached_input_tokens", "cache_write_input_tokens", "output_tokens")


class _Info(msgspec.Struct):
    total_token_usage: Usage | None = None
    last_token_usage: Usage | None = None


class Payload(msgspec.Struct):
    type: str | None = None
    id: str | None = None
    forked_from_id: str | None = None
    model: str | None = None
    service_tier: str | None = None
    info: _Info | None = None
    response_id: str | None = None
    usage: Usage | None = None


class CodexSession:
    def __init__(self, name: str) -> None:
        self.task, self.model, self.modes = name, "", tuple[str, ...]()
        self.totals = (0,) * len(_COUNTERS)
        self.replayed_at: float | None = None
        self.counted: list[Call] = []
        self.recorded: list[Call] = []

    def read(self, kind: str | None, payload: Payload, timestamp: str | float | None) -> None:
        if kind == "session_meta" and not (self.replayed_at and self._is_replay(cells.seconds(timestamp))):
            self.task = payload.id or self.task
            self.replayed_at = cells.seconds(timestamp) if payload.forked_from_id else None
        elif kind == "turn_context":
            self.model, self.modes = payload.model or self.model, mode_of(payload.service_tier)
        elif kind == "token_usage_record" and payload.usage:
            self._add(self.recorded, payload.usage, timestamp, payload.response_id or "")
        elif payload.type == "token_count" and payload.info:
            self._count(payload.info, timestamp)

    def calls(self) -> list[Call]:
        """Newer logs hold each call twice. The record wins, as it has the response's id."""
        recorded = Counter(msgspec.structs.astuple(call)[:5] for call in self.recorded)
        calls = list(self.recorded)
        for call in self.counted:
            counts = msgspec.structs.astuple(call)[:5]
            recorded[counts] -= 1
            if recorded[counts] < 0:
                calls.append(call)
        return calls

    def _count(self, info: _Info, timestamp: str | float | None) -> None:
        usage = info.last_token_usage
        if info.total_token_usage:
            before, self.totals = self.totals, tuple(getattr(info.total_token_usage, name) or 0 for name in _COUNTERS)
            if self.totals == before:
                return
            if not usage:
                before = before if self.totals > before else (0,) * len(before)  # the totals began again
                usage = msgspec.convert(
                    {name: now - then for name, now, then in zip(_COUNTERS, self.totals, before, strict=True)}, Usage
                )
        if usage:
            self._add(self.counted, usage, timestamp, f"{self.task} {self.totals}" if info.total_token_usage else "")

    def _add(self, calls: list[Call], usage: Usage, timestamp: str | float | None, identity: str) -> None:
        usage.cached_input_tokens = usage.cached_input_tokens or 0  # its input count includes them, even if absent
        time, found = cells.seconds(timestamp), call_of(usage)
        if (
            found
            and not self._is_replay(time)
            and (found[1].fresh or found[1].read or found[1].write or found[1].output)
        ):
            calls.append(
                msgspec.structs.replace(
                    found[1], time=time, model=self.model, modes=self.modes, task=self.task, id=identity
                )
            )

    def _is_replay(self, time: float) -> bool:
        self.replayed_at = time if self.replayed_at and time - self.replayed_at < _REPLAY_SECONDS else None
        return self.replayed_at is not None

"""Usage as JSON or JSON Lines: each line goes to the reader that its shape calls for."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import msgspec

from ..model import InputError
from ..model.audit.log import Reading
from . import claude_code
from .calls import Call
from .codex import CodexSession, Payload
from .json_text import check_values, json_documents
from .responses import Responses

MOST_VALUES = 4_000_000
MOST_UNREADABLE = 10_000  # lines, before any call has been found
_NOT_A_RECORD = re.compile(rb"\s*(event:|data:\s*\[DONE\]|:|#|//|```|$)")


class _CodexLine(msgspec.Struct, gc=False):
    payload: Payload
    type: str
    timestamp: str | float | None = None


class JsonLog:
    def __init__(self, name: str, reading: Reading) -> None:
        self.name, self.reading, self.lines_read = name, reading, 0
        self.claude_code, self.codex, self.responses = (
            claude_code.ClaudeCodeLog(name, reading),
            CodexSession(name),
            Responses(name),
        )

    def read(self, blocks: Iterable[bytes]) -> Iterator[Call]:
        """Each block holds whole lines."""
        yield from chain.from_iterable(map(self._block, blocks))
        yield from self.claude_code.finish()
        self.reading.formats["Codex"] += len(codex_calls := self.codex.calls())
        yield from codex_calls

    def _block(self, block: bytes) -> list[Call]:
        if (calls := self._claude_code(block)) is not None:  # the whole block in one pass, where that is all it holds
            return calls
        calls, number = [], self.lines_read
        for text in block.splitlines():
            self.lines_read = number
            number += 1
            calls += self._readable(text, number)
        self.lines_read = number
        return calls

    def _readable(self, text: bytes, number: int) -> list[Call]:
        try:
            return self._line(text, number)
        except InputError:
            raise
        except (ValueError, RecursionError, TypeError, OverflowError) as error:
            self._unreadable(number, text, error)
            return []

    def _claude_code(self, text: bytes) -> list[Call] | None:
        try:
            lines = claude_code.decoder.decode_lines(text)
        except (ValueError, RecursionError):
            return None
        if not lines or not claude_code.are_its_lines(lines):
            return None
        self.lines_read += len(lines)
        return self.claude_code.read(lines, self.lines_read - len(lines) + 1)

    def _line(self, text: bytes, number: int) -> list[Call]:
        if _NOT_A_RECORD.match(text):
            return []
        if (calls := self._claude_code(text)) is not None:
            return calls
        check_values(text, self.name, MOST_VALUES)
        value = msgspec.json.decode(text.strip().removeprefix(b"data:").removesuffix(b","))
        if isinstance(value, list):
            return [
                call
                for record in value
                if isinstance(record, dict)
                for call in self._readable(msgspec.json.encode(record), number)
            ]
        return self._record(value)

    def _record(self, record: Any) -> list[Call]:
        if not isinstance(record, dict):
            raise ValueError("it is not a JSON object")
        if isinstance(record.get("payload"), dict) and "type" in record:
            line = msgspec.convert(record, _CodexLine, strict=False)
            self.codex.read(line.type, line.payload, line.timestamp)
            return []
        # `claude -p` closes its stream with the sum of the calls above it.
        is_sum = record.get("type") == "result" and self.reading.formats["Claude Code"]
        found = None if is_sum else self.responses.read(record)
        if not found:
            self.reading.without_usage += 1
            return []
        self.reading.formats[found[0]] += 1
        return found[1]

    def _unreadable(self, number: int, text: bytes, error: Exception) -> None:
        why = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
        why = re.sub(
            r"\(byte (\d+)\)", lambda match: f"at column {len(text[: int(match[1])].decode(errors='replace')) + 1}", why
        )
        self.reading.cannot_read(f"{self.name}, line {number:,}", why)
        if self.reading.unreadable > MOST_UNREADABLE and not (self.reading.formats.total() or self.codex.counted):
            raise InputError(self.name, f"has no usage in its first {MOST_UNREADABLE:,} lines, which are not JSON.")


def as_lines(document: bytes, name: str) -> Iterator[bytes]:
    """The records in indented JSON, each as one line: one object, an array of them, or several one after another."""
    check_values(document, name, MOST_VALUES)
    try:
        yield from (
            msgspec.json.format(record, indent=-1) for record in msgspec.json.decode(document, type=list[msgspec.Raw])
        )
    except (msgspec.DecodeError, RecursionError):
        yield from (json.dumps(value).encode() for value in json_documents(document, name))

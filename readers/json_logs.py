"""Usage as JSON, JSON Lines or printed text: each record goes to the reader that its shape calls for."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from ..model import InputError
from ..model.audit.log import where
from . import claude_code
from .codex import CodexSession
from .collector import Collector
from .documents import BrokenJson, JsonDocument
from .flat import as_record
from .json_text import check_values
from .layout import JSON
from .printed import PrintedParser, PrintedRecord
from .records import Records

MOST_VALUES = 4_000_000  # in one line
MOST_IDLE = 300_000  # lines or records, before any usage has been records
MOST_UNREADABLE = 10_000  # likewise
_LONGEST_PRINTED = 4_000_000
_NOT_A_RECORD = re.compile(rb"\s*(event:|data:\s*\[DONE\]|:|#|//|```|$)")
_MAY_MATTER = re.compile(rb"[{}]|tok|usage|model|cach|input|output|^ +\w+: \d+$", re.IGNORECASE)
_TOKENS_IN_WORDS = re.compile(rb"\d (input|prompt) tokens[^:={]{1,30}\d (output|completion) tokens")
_FAULTS = (ValueError, RecursionError, TypeError, OverflowError, KeyError, AttributeError)
_decode, _decode_lines = msgspec.json.Decoder().decode, msgspec.json.Decoder().decode_lines


class JsonLog:
    def __init__(self, collector: Collector, origin: str = JSON) -> None:
        self.collector, self.file = collector, collector.files[-1]
        self.records, self.printed = Records(collector, origin), PrintedParser()
        self.claude_code, self.codex = claude_code.ClaudeCodeLog(self.records), CodexSession(self.records)
        self.fault = ""  # why the line on which the open printed entry began is not JSON

    def read_lines(self, blocks: Iterable[bytes]) -> None:
        """Each block holds whole lines."""
        for block in blocks:
            if self.printed.is_busy or not self._read_as_claude_code(block, self.file.lines + 1):
                self.collector.count_text(len(block))
                if self.printed.is_busy or not self._read_as_json(block):
                    for text in block.splitlines():
                        self.file.lines += 1
                        self._line(text, self.file.lines)
            self._give_up_if_idle()

    def read_document(self, chunks: Iterable[bytes], first_line: int) -> None:
        def counted() -> Iterator[bytes]:
            for chunk in chunks:
                self.collector.count_text(len(chunk))
                yield chunk

        for value in JsonDocument(counted(), first_line).values():
            if isinstance(value, BrokenJson):
                self.file.cannot_read(f"{where(self.file.name, value.line)}, column {value.column:,}", value)
            else:
                self.read_value(value, 0)
            self._give_up_if_idle()

    def read_value(self, value: Any, place: int) -> None:
        for record in value if isinstance(value, list) else [value]:
            try:
                if isinstance(record, dict):
                    self._record(record, place)
                elif isinstance(record, list):
                    self.read_value(as_record(record) or record, place)
                else:
                    self.file.without_usage += 1
            except InputError:
                raise
            except _FAULTS as error:
                self._unreadable(place or -self.records.count - 1, _explained(error))

    def finish(self) -> None:
        self._take(self.printed.finish())
        self.claude_code.finish()
        self.codex.finish()
        self.records.finish()

    @property
    def has_usage(self) -> bool:
        return bool(self.records.has_calls or self.claude_code.has_calls or self.codex.counted)

    def _give_up_if_idle(self) -> None:
        if self.file.without_usage > MOST_IDLE and not self.has_usage:
            raise InputError(self.file.name, f"has no usage in its first {MOST_IDLE:,} lines or records.")

    def _read_as_claude_code(self, text: bytes, number: int) -> bool:
        """In one pass, where that is all it holds."""
        try:
            lines = claude_code.decoder.decode_lines(text)
        except (ValueError, RecursionError):
            return False
        if not lines or not self.claude_code.are_its_lines(lines):
            return False
        self.claude_code.read(lines, number)
        if number > self.file.lines:
            self.file.lines += len(lines)
        return True

    def _read_as_json(self, block: bytes) -> bool:
        """In one pass, where each line is one value."""
        try:
            values = _decode_lines(block) if len(block) < MOST_VALUES and block.startswith(b"{") else []
        except (ValueError, RecursionError):
            return False
        if not values or len(values) != block.count(b"\n"):
            return False
        for value in values:
            self.file.lines += 1
            self.read_value(value, self.file.lines)
        return True

    def _line(self, text: bytes, number: int) -> None:
        if self.printed.is_open and self.printed.continues(line := text.decode(errors="replace")):
            return self._take(self.printed.feed(line, number))
        if not text.startswith(b"{"):
            if _NOT_A_RECORD.match(text):
                return self._take(self.printed.finish())
            text = text.removeprefix(b"data:")
        if self.claude_code.is_session_file and self._read_as_claude_code(text, number):
            return None
        check_values(text, self.file.name, MOST_VALUES)
        fault = ""
        if text.lstrip()[:1] in (b"{", b"["):
            try:
                value = _decode(text.rstrip(b", "))
            except (ValueError, RecursionError) as error:
                fault = _explained(error, text) if text.lstrip().startswith(b'{"') else ""
            else:
                if self.printed.is_busy:
                    self._take(self.printed.finish())
                return self.read_value(value, number)
        if self.printed.is_open:
            self._take(self.printed.finish())
        self.fault = fault
        if len(text) > _LONGEST_PRINTED:
            return self._unreadable(number, fault or "it is too long for a line that is not JSON")
        if b" tokens" in text and b"{" not in text and _TOKENS_IN_WORDS.search(text):
            return self._unreadable(number, "it counts tokens in words that are not understood")
        if _MAY_MATTER.search(text) or text.rstrip().endswith((b"(", b"[")):
            return self._take(self.printed.feed(text.decode(errors="replace"), number))
        self.file.without_usage += 1
        return None

    def _take(self, records: Iterable[PrintedRecord]) -> None:
        for line, record in records:
            if record is None:
                self._unreadable(line, self.fault or "it breaks off before its brackets close")
            else:
                self.read_value(record, line)

    def _record(self, record: dict[str, Any], place: int) -> None:
        kind = record.get("type")
        if kind is None:
            self.records.read(record, place)
        elif isinstance(record.get("payload"), dict) and self.codex.takes(record, place):
            pass
        elif claude_code.is_result(record):
            self.claude_code.read_result(record, place)
        elif not (claude_code.may_be_its(record) and self._read_as_claude_code(msgspec.json.encode(record), place)):
            self.records.read(record, place)

    def _unreadable(self, place: int, why: str) -> None:
        self.file.cannot_read(where(self.file.name, place), why)
        if self.file.unreadable > MOST_UNREADABLE and not self.has_usage:
            raise InputError(
                self.file.name, f"has no usage in its first {MOST_UNREADABLE:,} lines, which are not JSON."
            )


def _explained(error: Exception, text: bytes = b"") -> str:
    if isinstance(error, RecursionError):
        return "it is nested too deeply"
    if not isinstance(error, ValueError):
        return "its structure is not understood"
    return re.sub(
        r"\(byte (\d+)\)",
        lambda match: f"at column {len(text[: int(match[1])].decode(errors='replace')) + 1}",
        str(error),
    )

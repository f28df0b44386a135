"""The usage that a session was given, and its answers on how to read it. All is held only in that session's memory."""

import io
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ...model.audit.log import Log
from ...model.audit.reading import Question, Topic
from ...readers.batch import Batch
from ...readers.logs import combined, read_stream
from ...readers.options import NO_OPTIONS, ReadOptions

PASTE, SAMPLE = "Pasted text", "Simulated sample"
Progress = Callable[[int], None]  # is told how many more bytes have been read
Answer = bool | tuple[tuple[str, str], ...]


@dataclass
class Source:
    data: bytes  # kept, since an answer has it read again
    options: ReadOptions = NO_OPTIONS
    batches: list[Batch] | None = None

    def asks(self, question: Question) -> bool:
        """The same thing, about the same columns."""
        own = (each for batch in self.batches or () for each in (*batch.reading.questions, *batch.reading.offers))
        return any((each.topic, each.columns) == (question.topic, question.columns) for each in own)


@dataclass
class Sources:
    """An answer belongs to the sources that asked. It says nothing of a file of another kind that comes later."""

    by_name: dict[str, Source] = field(default_factory=dict)
    version: int = 0  # rises with every change

    def add_file(self, name: str, data: bytes) -> None:
        """Two folders may each hold a usage.csv, so a name that is taken gets a number."""
        if name in self.by_name and self.by_name[name].data == data:
            return
        path, free, number = PurePosixPath(name), name, 1
        while free in self.by_name or free in (PASTE, SAMPLE):
            number += 1
            free = f"{name.removesuffix(path.suffix)} ({number}){path.suffix}"
        self.put(free, data)

    def put(self, name: str, data: bytes) -> None:
        self.remove(SAMPLE)
        self.by_name[name] = Source(data)

    def remove(self, *names: str) -> None:
        for name in names:
            self.by_name.pop(name, None)
        self.version += 1

    def answer(self, question: Question, answer: Answer) -> None:
        for source in self.by_name.values():
            if source.asks(question):
                source.options, source.batches = _answered(source.options, question.topic, answer), None
        self.version += 1

    def forget_answers(self) -> None:
        self.by_name |= {name: Source(each.data) for name, each in self.by_name.items() if each.options != NO_OPTIONS}
        self.version += 1

    @property
    def has_answers(self) -> bool:
        return any(source.options != NO_OPTIONS for source in self.by_name.values())

    @property
    def unread_bytes(self) -> int:
        return sum(len(source.data) for source in self.by_name.values() if source.batches is None)

    def log(self, progress: Progress) -> Log:
        """Each source is read once. Raises `CannotTell`, or `InputError` if they hold no usage."""
        batches = []
        for name, source in self.by_name.items():
            if source.batches is None:
                source.batches = read_stream(io.BytesIO(source.data), name, progress, source.options)
            batches += source.batches
        return combined(batches)


def _answered(options: ReadOptions, topic: Topic, answer: Answer) -> ReadOptions:
    if isinstance(answer, tuple):
        renamed = {column for _, column in answer}
        return options._replace(columns=(*(pair for pair in options.columns if pair[1] not in renamed), *answer))
    if topic is Topic.DAY_FIRST:
        return options._replace(day_first=answer)
    return options._replace(input_includes_cached=answer)

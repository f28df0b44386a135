"""The usage that a session was given, and its answers on how to read it. All is held only in that session's memory."""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from itertools import count
from pathlib import PurePosixPath
from typing import Any

from ...model import Catalog
from ...model.audit.log import Log
from ...readers.logs import Progress, read_stream
from ...readers.merging import combined
from ...readers.options import NO_OPTIONS, ReadOptions
from ...readers.rows import FileRows
from ...readers.source_file import SourceFile

SAMPLE = "Simulated sample"


@dataclass
class Upload:
    """A file or a paste."""

    name: str
    data: bytes  # kept, since an answer has it read again
    options: ReadOptions = NO_OPTIONS
    is_reviewed: bool = False  # the user has seen how its columns are read
    rows: FileRows | None = None

    def read(self, progress: Progress = lambda _: None) -> FileRows:
        self.rows = self.rows or read_stream(io.BytesIO(self.data), self.name, progress, self.options)
        return self.rows

    @property
    def file(self) -> SourceFile:
        return self.read().files[0]


@dataclass
class Uploads:
    """An answer belongs to the uploads that it was given for. A later table with the same columns keeps their meanings."""

    by_name: dict[str, Upload] = field(default_factory=dict)
    version: int = 0  # rises with every change

    def add(self, upload: Upload) -> None:
        self.remove(SAMPLE)
        for earlier in self.by_name.values():
            if earlier.options.columns and earlier.file.is_table and earlier.file.columns == upload.file.columns:
                options = ReadOptions(earlier.options.columns)
                upload = Upload(upload.name, upload.data, options, earlier.is_reviewed)
                break
        self.by_name[upload.name] = upload

    def add_file(self, name: str, data: bytes) -> None:
        """Two folders may each hold a usage.csv, so a name that is taken gets a number."""
        if name in self.by_name and self.by_name[name].data == data:
            return
        suffix, is_free = PurePosixPath(name).suffix, name not in (SAMPLE, *self.by_name)
        free = name if is_free else self.free_name(lambda number: f"{name.removesuffix(suffix)} ({number + 1}){suffix}")
        self.add(Upload(free, data))

    def free_name(self, numbered: Callable[[int], str]) -> str:
        return next(name for name in map(numbered, count(1)) if name not in self.by_name)

    def remove(self, *names: str) -> None:
        for name in names:
            self.by_name.pop(name, None)
        self.version += 1

    def answer(self, names: Iterable[str], **options: Any) -> None:
        for upload in (self.by_name[name] for name in names if name in self.by_name):
            upload.options, upload.rows = upload.options._replace(**options), None
        self.version += 1

    def with_same_columns(self, name: str, among: Iterable[str]) -> list[str]:
        """So that a folder of like files is asked once."""
        columns = self.by_name[name].file.columns
        return [each for each in dict.fromkeys([name, *among]) if self.by_name[each].file.columns == columns]

    def forget_answers(self, name: str) -> None:
        self.by_name[name] = Upload(name, self.by_name[name].data)
        self.version += 1

    @property
    def unread_bytes(self) -> int:
        return sum(len(upload.data) for upload in self.by_name.values() if upload.rows is None)

    def log(self, catalog: Catalog, undated: date, progress: Progress) -> Log:
        """Each upload is read once. Raises `CannotTell`, or `InputError` if they hold no usage."""
        return combined([upload.read(progress) for upload in self.by_name.values()], catalog, undated)

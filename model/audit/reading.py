"""How the input was read, what became of the parts that gave no calls, and what could not be told."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple


class Topic(Enum):
    """Each value is the flag that answers it."""

    COLUMNS = "--map"
    INCLUDES_CACHED = "--input-includes-cached"
    DAY_FIRST = "--day-first"
    REPEATS = "--count-once"
    TOTALS = "--totals-include-calls"


class FileQuestion(NamedTuple):
    topic: Topic
    file: str
    text: str  # whole sentences that name the file, and no flag
    how: str  # a sentence on how to answer it on the command line
    unknown: tuple[str, ...] = ()  # the columns or keys that it is about


class Inclusion(NamedTuple):
    """Which cached tokens a file's input count includes."""

    reads: bool
    writes: bool
    why: str  # completes "because …"


@dataclass
class ColumnUse:
    """How the columns of one format, or of one file, were read."""

    used: dict[str, str] = field(default_factory=dict)  # column → field
    ignored: list[str] = field(default_factory=list)
    inclusions: list[Inclusion] = field(default_factory=list)  # none if nothing was cached; two if models differ

    def add(self, other: "ColumnUse") -> None:
        self.used |= other.used
        self.ignored = [column for column in dict.fromkeys(self.ignored + other.ignored) if column not in self.used]
        self.inclusions = list(dict.fromkeys(self.inclusions + other.inclusions))


@dataclass
class ReadReport:
    formats: Counter[str] = field(default_factory=Counter)  # records, by the format's name
    column_use: dict[str, ColumnUse] = field(default_factory=dict)  # likewise
    files: list[str] = field(default_factory=list)  # those that the bill is for
    copies: list[str] = field(default_factory=list)  # files whose calls are all in other files too
    missing_files: list[str] = field(default_factory=list)  # they may hold usage. A sentence each: name and reason
    questions: list[FileQuestion] = field(default_factory=list)  # their files are missing until they are answered
    files_without_usage: list[str] = field(default_factory=list)  # a sentence each
    unreadable: int = 0  # records that are missing
    examples: list[str] = field(default_factory=list)  # of those
    without_usage: int = 0
    repeats: int = 0
    without_output: list[str] = field(default_factory=list)  # tables that have no column for it
    groupable: list[str] = field(default_factory=list)  # the names that `labels_of` takes

    @property
    def is_partial(self) -> bool:
        """Whether usage may be missing because it could not be read."""
        return bool(self.unreadable or self.missing_files or self.questions)

"""How the input was read, what became of the parts that gave no calls, and what could not be told."""

from collections import Counter
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

MOST_EXAMPLES = 8


class Topic(Enum):
    """Each value is the flag that answers it."""

    COLUMNS = "--map"
    INCLUDES_CACHED = "--input-includes-cached"
    DAY_FIRST = "--day-first"


class Question(NamedTuple):
    topic: Topic
    source: str  # the file's name
    text: str  # whole sentences that name the file, and no flag
    how: str  # a sentence on how to answer it on the command line
    columns: tuple[str, ...] = ()  # all of the file's columns or keys
    unknown: tuple[str, ...] = ()  # those that need a meaning
    mapped: tuple[tuple[str, str], ...] = ()  # the columns that have one, each with its field

    @property
    def flag(self) -> str:
        return self.topic.value


class Inclusion(NamedTuple):
    """Whether a format's input count included cached tokens."""

    included: bool
    why: str  # completes "because …"


@dataclass
class Taken:
    """How the records of one format were read."""

    used: dict[str, str] = field(default_factory=dict)  # column → field
    ignored: list[str] = field(default_factory=list)
    inclusions: list[Inclusion] = field(default_factory=list)  # none if nothing was cached; two if models differ

    def add(self, other: "Taken") -> None:
        self.used |= other.used
        self.ignored = [column for column in dict.fromkeys(self.ignored + other.ignored) if column not in self.used]
        self.inclusions = list(dict.fromkeys(self.inclusions + other.inclusions))


@dataclass
class Reading:
    formats: Counter[str] = field(default_factory=Counter)  # records, by the format's name
    taken: dict[str, Taken] = field(default_factory=dict)  # likewise
    files: list[str] = field(default_factory=list)  # those that the bill is for
    copies: list[str] = field(default_factory=list)  # files whose calls are all in other files too
    skipped_files: list[str] = field(default_factory=list)  # a sentence each: the name and the reason
    damaged_files: int = 0  # those of the skipped that may have held usage
    unreadable: int = 0
    examples: list[str] = field(default_factory=list)  # of the unreadable
    without_usage: int = 0
    repeats: int = 0
    gaps: list[str] = field(default_factory=list)  # what a file that was read does not say
    groupable: list[str] = field(default_factory=list)  # the names that `Log.labels` takes
    questions: list[Question] = field(default_factory=list)  # no bill is given until these are answered
    offers: list[Question] = field(default_factory=list)  # asked only if nothing else could be read
    mapped: dict[str, Question | None] = field(default_factory=dict)  # by column; a question until some file has it

    @property
    def is_partial(self) -> bool:
        """Whether usage may be missing from the bill because it could not be read."""
        return bool(self.unreadable or self.damaged_files)

    def cannot_read(self, where: str, why: object) -> None:
        self.unreadable += 1
        if len(self.examples) < MOST_EXAMPLES:
            self.examples.append(f"{where}: {str(why)[:200]}")

    def lacks(self, gap: str) -> None:
        if gap not in self.gaps and len(self.gaps) < MOST_EXAMPLES:
            self.gaps.append(gap)

    def add(self, other: "Reading") -> None:
        self.formats.update(other.formats)
        for name, taken in other.taken.items():
            self.taken.setdefault(name, Taken()).add(taken)
        self.skipped_files += other.skipped_files
        self.damaged_files += other.damaged_files
        self.unreadable += other.unreadable
        self.examples = (self.examples + other.examples)[:MOST_EXAMPLES]
        self.without_usage += other.without_usage
        self.repeats += other.repeats
        for gap in other.gaps:
            self.lacks(gap)
        self.questions += other.questions
        self.offers += other.offers
        for column, question in other.mapped.items():
            self.mapped[column] = question and self.mapped.get(column, question)

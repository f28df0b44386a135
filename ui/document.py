"""What a view returns and every renderer draws. All text in it is plain, never markup."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from .table import Table

Row = dict[str, Any]
Spec = dict[str, Any]


class Verdict(NamedTuple):
    headline: str
    detail: str = ""
    is_loss: bool = False
    label: str = ""  # names the question, on any verdict but the document's first

    @property
    def text(self) -> str:
        return f"{self.headline} {self.detail}".strip()


class Note(NamedTuple):
    text: str
    is_warning: bool = False


class Facts(NamedTuple):
    """What a result rests on, as names and sentences."""

    rows: Sequence[tuple[str, str]]


class Chart(NamedTuple):
    spec: Spec
    rows: list[Row]
    description: str  # for people who cannot see it


class Picture(NamedTuple):
    """A chart that is built when it is drawn. Altair is slow to load, and text does without it."""

    chart: Callable[[], Chart]


class Beside(NamedTuple):
    """Parts that stand side by side where there is room."""

    parts: "Sequence[Part]"


Part: TypeAlias = Verdict | Note | Facts | Table | Picture | Beside


class Section(NamedTuple):
    title: str
    parts: Sequence[Part]


class Document(NamedTuple):
    """`parts` are the answer, and fit a screen or a slide. `details` stand behind it."""

    parts: Sequence[Part]
    details: Sequence[Section] = ()
    title: str = ""
    link: str = ""

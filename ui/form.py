"""Controls, described. ui/render/form.html.jinja draws them, on the page and in the HTML file."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeAlias

from ..model.scenario.inputs import Field
from ..model.scenario.units import PRICE, TOKENS


class Label(NamedTuple):
    name: str
    text: str
    help: str = ""
    unit: str = ""

    @classmethod
    def of(cls, field: Field) -> "Label":
        unit = "tokens" if field.input.unit is TOKENS else "$ per million" if field.input.unit is PRICE else ""
        return cls(field.name, field.input.label, field.input.help, unit)


class Outcome(StrEnum):
    PAYS = "pays"
    LOSES = "loses"
    EVEN = "even"
    UNPRICED = "unpriced"


class Mark(NamedTuple):
    """What a slider's track shows at one stop."""

    outcome: Outcome
    advice: str = ""
    strategy: str = ""  # the advice without its amounts; the track has a tick where this changes


class Slider(NamedTuple):
    stops: tuple[str, ...]
    position: int


class Box(NamedTuple):
    label: Label
    text: str
    slider: Slider | None = None
    placeholder: str = ""
    refusal: str = ""
    applies: bool = True
    is_wide: bool = False  # for words, not a number
    action: str = "set"


class Choice(NamedTuple):
    """A few options, all on show. They map values to their words."""

    label: Label
    options: Mapping[str, str]
    chosen: str
    applies: bool = True
    action: str = "set"


class Menu(NamedTuple):
    label: Label
    groups: Mapping[str, Mapping[str, str]]  # options, under headings that may be empty
    chosen: str
    action: str = "set"


class Switch(NamedTuple):
    label: Label
    is_on: bool
    applies: bool = True
    action: str = "set"


class Button(NamedTuple):
    text: str
    action: str
    value: str = ""
    name: str = ""
    is_primary: bool = False


class Hint(NamedTuple):
    text: str = ""
    buttons: Sequence[Button] = ()


class Group(NamedTuple):
    title: str
    controls: "Sequence[Control]"
    is_folded: bool = False
    changes: int = 0  # how many of its inputs are not at their defaults
    hint: Hint | None = None  # beside the title


Control: TypeAlias = Box | Choice | Menu | Switch | Hint | Group

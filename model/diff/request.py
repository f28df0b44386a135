"""A request body in one shape for every API: its parts in order, and the settings that bear on the cache."""

from enum import Enum, auto
from typing import Literal, NamedTuple

Section = Literal["tools", "system", "messages"]
SECTIONS: tuple[Section, ...] = ("tools", "system", "messages")
DEFAULT_TTL = ""


class Kind(Enum):
    TEXT = auto()
    TOOL = auto()
    BUILT_IN_TOOL = auto()  # the provider supplies its definition
    WEB_TOOL = auto()
    DEFERRED_TOOL = auto()
    TOOL_CALL = auto()
    TOOL_RESULT = auto()
    THINKING = auto()
    ATTACHMENT = auto()
    HELD = auto()  # a conversation or cache object that the provider keeps; the body has only its id
    SETTING = auto()


class Part(NamedTuple):
    path: str  # into the body, such as system[0]
    section: Section
    kind: Kind
    label: str  # a message's role, or a tool's or a setting's name
    text: str  # what must match for the cache to hit
    shown: str = ""  # what the model reads of it, which is what is counted
    attachments: int = 0
    sealed_bytes: int = 0  # encrypted reasoning, which the provider opens
    marker: str | None = None  # the TTL that a cache marker on it names
    ends_message: bool = False
    tokens: float = 0  # an estimate, once a model has rendered it

    @property
    def is_from_user(self) -> bool:
        return self.section == "messages" and self.label in ("user", "tool")

    @property
    def is_expanded(self) -> bool:
        """The provider turns it into tokens that the body does not show."""
        return self.kind in (Kind.HELD, Kind.BUILT_IN_TOOL, Kind.WEB_TOOL) or bool(self.attachments)


class Setting(NamedTuple):
    path: str
    value: str  # empty if it is left out


class Request(NamedTuple):
    api: str
    model: Setting
    parts: list[Part]
    paths: dict[Section, str]
    settings: dict[str, Setting]
    needs_markers: bool  # by the API's habit, for a model that the catalog does not know
    moving_marker: str | None = None  # the TTL of a top-level marker, which stands on the last block
    ttl: str = DEFAULT_TTL  # for markers that name none
    marks_by_hand: bool = False  # the provider's default breakpoint is switched off
    follows: str = ""  # the id of an earlier response, whose conversation this request goes on with
    conversation: str = ""  # the id of a conversation that the provider adds each request to
    keeps_prefix: bool = False  # the provider also holds the tools and system prompt of the earlier request
    stored_cache: str = ""
    hoists_system: bool = True  # a late system message is moved to the top for a model that takes none
    through_platform: bool = False  # its shape is that of Bedrock or Vertex, whatever it calls the model
    fault: str = ""  # why its API refuses it, whatever the model

    def section(self, name: Section) -> list[Part]:
        return [part for part in self.parts if part.section == name]

    def setting(self, name: str) -> str:
        return self.settings[name].value if name in self.settings else ""

"""A request body as a provider renders it: a list of parts, in order."""

from typing import Literal, NamedTuple

Section = Literal["setting", "tools", "system", "messages"]


class Part(NamedTuple):
    path: str  # into the body, such as system[0]
    section: Section
    label: str  # a message's role, or a tool's or a setting's name
    text: str  # what must match for the cache to hit
    tokens: float  # an estimate
    marker: str | None = None  # the TTL of a cache marker on it; empty for the default TTL


class Run(NamedTuple):
    """The parts under one key of the body. A setting is a run of one, placed where its change starts to count."""

    path: str
    parts: list[Part]


class Request(NamedTuple):
    api: str
    model: str
    runs: list[Run]  # the last is the conversation
    needs_markers: bool  # by the API's habit, for a model that the catalog does not know
    marks_by_hand: bool = False  # the provider's default breakpoint is switched off
    has_unseen_tokens: bool = False  # a stored cache, a built-in tool or a linked file, which the provider expands
    continues: str = ""  # an earlier response, kept by the provider, that the conversation starts with

    @property
    def parts(self) -> list[Part]:
        return [part for run in self.runs for part in run.parts]

"""All that a page depends on: its link, and the little that must stay out of a link. The browser holds both."""

from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, Self

import msgspec
from msgspec import Struct

from ...model import Catalog, Model, Scenario
from .. import sources
from ..workspace import Workspace, query_of, read_flat

PageName = Literal["calculator", "agent_loop", "layout", "usage", "models"]
PAGE_TITLES: dict[PageName, str] = {
    "calculator": "Calculator",
    "agent_loop": "Agent loop",
    "layout": "Prompt layout",
    "usage": "Usage",
    "models": "Models",
}
_MOST_PROBLEMS_LISTED = 12


class Event(Struct, frozen=True):
    """What a control asks for. `name` is the control's, under which a refusal is shown."""

    action: str
    name: str = ""
    value: str = ""


class Notice(Struct, frozen=True):
    """What the last change did beyond what was asked. It stands until the next one."""

    text: str
    items: tuple[str, ...] = ()
    is_warning: bool = False  # a warning is shown on every page, and any other notice offers Undo
    page: PageName | None = None


class RefusedEntry(Struct, frozen=True):
    typed: str
    problem: str


class Departure(Struct, frozen=True):
    """A workload's link keys as they were when it left one model, or one TTL."""

    keys: dict[str, str]
    edited: frozenset[str] = frozenset()  # the keys that the user has changed since


class Visits(Struct, frozen=True):
    departures: dict[str, Departure] = {}  # by model or TTL, oldest first
    on_arrival: dict[str, str] = {}  # the keys just after the latest switch, to tell the user's edits from its own


class SetAside(Struct, frozen=True):
    """What waits for one workload while it tries something else."""

    models: Visits = Visits()
    ttls: Visits = Visits()
    hit_rate: str = ""  # that the user had given before choosing Forecast
    filled_in_hit_rate: str = ""  # that choosing Set put in the box
    opened: frozenset[str] = frozenset()  # additions that stay on show, though all their inputs are at their defaults


class Snapshot(Struct, frozen=True):
    link: str
    set_aside: dict[int, SetAside]
    other_prompt: dict[str, str]


class Memory(Struct, frozen=True, omit_defaults=True):
    """Kept with each entry of the browser's history, and sent along with the link. No bill depends on it."""

    notice: Notice | None = None
    refused: dict[str, RefusedEntry] = {}  # by control
    set_aside: dict[int, SetAside] = {}  # by workload
    choices: dict[str, str] = {}  # about pasted text, and which panel is open
    other_prompt: dict[str, str] = {}  # the second prompt of a version 1 link
    before: Snapshot | None = None  # what Undo goes back to


class PageState(NamedTuple):
    page: PageName
    workspace: Workspace
    memory: Memory
    catalog: Catalog
    texts: Mapping[str, str] = {}  # pasted, by the name of their box
    focus: str = ""  # the control that should now have the focus, if the edit moved it

    @property
    def scenario(self) -> Scenario:
        return self.workspace.scenario

    @property
    def model(self) -> Model | None:
        """None while the scenario's is unknown."""
        return self.catalog.find_for(self.scenario)

    @property
    def set_aside(self) -> SetAside:
        return self.memory.set_aside.get(self.workspace.selected, SetAside())

    def remembering(self, **changes: Any) -> Self:
        return self._replace(memory=msgspec.structs.replace(self.memory, **changes))

    def setting_aside(self, **changes: Any) -> Self:
        own = msgspec.structs.replace(self.set_aside, **changes)
        return self.remembering(set_aside=self.memory.set_aside | {self.workspace.selected: own})

    def with_workspace(self, workspace: Workspace, notice: str = "") -> Self:
        return self._replace(workspace=workspace).remembering(notice=Notice(notice) if notice else None)

    def with_scenario(self, scenario: Scenario, notice: str = "") -> Self:
        return self.with_workspace(self.workspace.with_scenario(scenario), notice)

    def starting_over(self, workspace: Workspace, notice: str = "") -> Self:
        """For another scenario altogether, to which refused and set-aside values do not belong."""
        return self.with_workspace(workspace, notice).remembering(refused={}, set_aside={})

    def reading(self, keys: Mapping[str, Any], source: str = "link") -> Self:
        """With the workspace of a link or file, and a warning that names whatever could not be used."""
        workspace, problems = read_flat(keys, self.catalog, sources.preset()) if keys else (sources.first_screen(), [])
        if self.page == "layout":  # where version 1 priced the blocks
            workspace = workspace.with_other_prompt()
        state = self._replace(workspace=workspace._replace(other_prompt=None))
        if workspace.other_prompt:
            state = state.remembering(other_prompt=workspace.other_prompt.as_text())
        if problems:
            text = f"Part of this {source} could not be used, so a default stands in. The rest is kept."
            listed = tuple(map(str, problems[:_MOST_PROBLEMS_LISTED]))
            state = state.remembering(notice=Notice(text, listed, is_warning=True))
        return state


Edit = Callable[[PageState, Event], PageState]


def open_link(page: PageName, link: str, memory: Memory, catalog: Catalog) -> PageState:
    return PageState(page, Workspace(()), memory, catalog).reading(query_of(link))

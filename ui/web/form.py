"""The workspace's inputs as controls of our own, which the script keeps live."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from ...model import InputError, Model, Scenario
from ...model.catalog.schema import Ttl
from .. import sliders
from ..form import Box, Choice, Control, Group, Label, Menu, Slider, Switch
from ..render import html
from ..workspace import Workspace
from . import bridge
from .state import FIELDS


def draw(controls: Sequence[Control], key: str) -> None:
    bridge.region(str(html.form(f"{key}-").controls(controls)), key)


@dataclass
class Form:
    workspace: Workspace
    refused: Mapping[str, tuple[object, str]]
    unused: Collection[str] = ()  # inputs that have no effect here, and are greyed out
    error: InputError | None = None  # why the page could not be priced

    @property
    def scenario(self) -> Scenario:
        return self.workspace.scenario

    def ttl(self, model: Model) -> Ttl:
        return model.find_ttl(self.scenario.ttl) or model.ttl(None)

    def _text(self, name: str) -> str:
        return (self.scenario if name in Scenario.fields() else self.workspace.view).shown(name)

    def box(self, name: str, placeholder: str = "") -> Box:
        field = FIELDS[name]
        text, refusal = self.refused.get(name, (self._text(name), ""))
        if self.error and self.error.field == name:
            refusal = refusal or self.error.problem
        return Box(Label.of(field), str(text), None, placeholder, refusal, name not in self.unused, field.type is str)

    def slider(self, name: str) -> Box:
        slider = Slider(*sliders.stops(self.scenario, name))
        return self.box(name)._replace(slider=slider)

    def choice(self, name: str, options: Mapping[str, str], chosen: str | None = None) -> Choice:
        return Choice(Label.of(FIELDS[name]), options, chosen or self._text(name), name not in self.unused)

    def menu(self, name: str, groups: Mapping[str, Mapping[str, str]], chosen: str | None = None) -> Menu:
        return Menu(Label.of(FIELDS[name]), groups, self._text(name) if chosen is None else chosen)

    def switch(self, name: str) -> Switch:
        return Switch(Label.of(FIELDS[name]), getattr(self.scenario, name), name not in self.unused)

    def fold(self, title: str, controls: Sequence[Control]) -> Group:
        changed = self.scenario.as_text().keys() - {"priced_on"}
        names = {control.label.name for control in controls if isinstance(control, Box | Choice | Menu | Switch)}
        return Group(title, controls, is_folded=True, changes=len(names & changed))

"""Settings that belong to one model or one kind of cache wait while another is tried, and come back with it."""

from dataclasses import dataclass, field
from typing import Any

from ...model import Catalog, Scenario
from ...model.analysis.switching import on_model, on_ttl


@dataclass
class SetAside:
    _by_model: dict[str, dict[str, Any]] = field(default_factory=dict)
    _by_ttl: dict[tuple[str, str], dict[str, Any]] = field(default_factory=dict)
    _by_input: dict[str, Any] = field(default_factory=dict)

    def either_way(self, scenario: Scenario, name: str, value: Any) -> Any:
        if value != scenario.fields()[name].default:
            return self._by_input.pop(name, None) or value
        self._by_input[name] = scenario.given(name)
        return value

    def switch(self, scenario: Scenario, name: str, value: str, catalog: Catalog) -> tuple[Scenario, str]:
        """The scenario on another "model" or "ttl", and a sentence on what it had to leave behind, if anything."""
        old = catalog.get(scenario.model)
        if name == "model":
            new = catalog[value]
            if new is old:
                return scenario, ""
            moved, place = on_model(scenario, new, old), new.name
            left = self._by_model[old.id if old else scenario.model] = _dropped(scenario, moved)
            waiting = self._by_model.pop(new.id, {})
        else:
            model = catalog[scenario.model]
            moved, place = on_ttl(scenario, model, value), f"the {value} cache"
            left = self._by_ttl[model.id, model.ttl(scenario.ttl).name] = _dropped(scenario, moved)
            waiting = self._by_ttl.pop((model.id, value), {})
        fields = Scenario.fields()
        returned = {name: kept for name, kept in waiting.items() if getattr(moved, name) == fields[name].default}
        said = [f"{fields[name].input.label} {scenario.shown(name)}" for name in left]
        moved = moved.replace(**returned)
        if moved.prompt != scenario.prompt:
            return moved, f"The prompt's breakpoints were changed to suit {place}."
        if left.keys() - returned.keys():
            return moved, f"Not carried over to {place}: {', '.join(said)}. Switch back and you have it again."
        return moved, ""


def _dropped(before: Scenario, after: Scenario) -> dict[str, Any]:
    return {
        name: before.given(name)
        for name, field in Scenario.fields().items()
        if getattr(before, name) != getattr(after, name) == field.default
    }

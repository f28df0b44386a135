"""Edits to the list of workloads, and to the baseline."""

from ...model import Catalog, InputError, Scenario
from ...model.analysis.switching import PRICE_OVERRIDES, on_model, on_ttl
from .. import sources
from ..views.phrases import named
from ..workspace import Workspace
from .state import Edit, Event, PageState

# What is paid for a model, whichever workload runs on it.
_TERMS = ("regional", "discount", "off_peak_share", *PRICE_OVERRIDES)


def use_example(state: PageState, event: Event) -> PageState:
    verb, _, name = event.value.partition(":")
    if verb == "blank":
        blank = Scenario(model=state.scenario.model, calls_per_task=1, tasks_per_day=0)
        if state.scenario.like:  # such a model is nothing without its rules and prices
            blank = blank.replace(**{name: state.scenario.given(name) for name in ("like", "ttl", *PRICE_OVERRIDES)})
        workspace = state.workspace.with_workloads(Workspace.of(blank).workloads)
        return state.starting_over(workspace, "This is a blank start.")._replace(focus="prefix_tokens")
    if name not in sources.PRESETS:
        raise InputError("example", "there is no such example.")
    if verb == "open":
        workspace = state.workspace.with_workloads(sources.example(name).workloads)._replace(selected=0)
        return state.starting_over(workspace, f"This is the example {named(sources.PRESETS[name])}.")
    added = _on_the_same_terms(sources.example(name).scenario, state.scenario, state.catalog)
    return _turning_to(state, state.workspace.with_workload_added(added, sources.PRESETS[name]))


def _on_the_same_terms(example: Scenario, own: Scenario, catalog: Catalog) -> Scenario:
    model = catalog.model_for(own)
    moved = on_model(example, model, catalog[example.model])
    own = on_ttl(own, model, model.ttl(moved.ttl).name)  # a write price is quoted for one TTL
    return moved.replace(**{name: own.given(name) for name in _TERMS})


def _turning_to(state: PageState, workspace: Workspace) -> PageState:
    """To another of the workloads. What each has set aside still waits for it."""
    return state.with_workspace(workspace).remembering(refused={})


def select(state: PageState, event: Event) -> PageState:
    names = [workload.name for workload in state.workspace.workloads]
    if event.value not in names:
        return state
    return _turning_to(state, state.workspace._replace(selected=names.index(event.value)))


def remove(state: PageState, event: Event) -> PageState:
    """Only the workload that the button stood under, so that a double click removes one."""
    if not event.value or event.value != state.workspace.selected_name:
        return state
    removed = state.starting_over(state.workspace.with_workload_removed(), f"Removed {named(event.value)}.")
    return removed._replace(focus="workload")  # or a second Enter would remove the next one


def share_prefix(state: PageState, event: Event) -> PageState:
    workspace = state.workspace.with_prefix_shared(event.value == "true")
    size = workspace.scenario.shown("prefix_tokens")
    is_resized = size != state.scenario.shown("prefix_tokens")
    return state.with_workspace(workspace, f"Its prefix is now the shared one, of {size} tokens." if is_resized else "")


def pin(state: PageState, _: Event) -> PageState:
    said = "This is the new baseline." if state.workspace.baseline else ""
    return state.with_workspace(state.workspace._replace(baseline=state.workspace.workloads), said)


def unpin(state: PageState, _: Event) -> PageState:
    return state.with_workspace(state.workspace._replace(baseline=()), "The baseline is gone.")


def revert(state: PageState, _: Event) -> PageState:
    if not state.workspace.baseline:
        return state
    return state.starting_over(state.workspace.with_workloads(state.workspace.baseline), "Back at the baseline.")


EDITS: dict[str, Edit] = {
    "example": use_example,
    "select_workload": select,
    "copy_workload": lambda state, _: _turning_to(state, state.workspace.with_workload_added()),
    "remove_workload": remove,
    "name_workload": lambda state, event: state.with_workspace(state.workspace.with_workload_named(event.value)),
    "share_prefix": share_prefix,
    "parent": lambda state, event: state.with_workspace(state.workspace.with_parent(event.value)),
    "pin": pin,
    "unpin": unpin,
    "revert": revert,
}

"""The top of the sidebar: examples, and the workloads once there are several."""

from collections.abc import Iterator

from ...model.scenario.workloads import MOST_WORKLOADS
from .. import sources
from ..form import Box, Button, Control, Group, Hint, Label, Menu, Switch
from ..views.phrases import shortened
from .form import Form

_SHAPES = ("chat-product", "coding-agent", "nightly-batch")
_SELECTED = Label("workload", "Editing", "The controls below, and the other pages, work on this workload.")
_NAME = Label("workload_name", "Name")
_SHARES = Label(
    "shares_prefix",
    "Shares the prefix",
    "Workloads on one model that send the same prefix keep it warm for one another.",
)


def controls(form: Form) -> Iterator[Control]:
    workspace = form.workspace
    has_room = len(workspace.workloads) < MOST_WORKLOADS
    examples = {
        "": {"": "Start from, or add…"},
        "Start from": {f"open:{name}": title for name, title in sources.PRESETS.items()},
    }
    if has_room:
        examples["Add as a workload"] = {f"add:{name}": f"Add: {sources.PRESETS[name]}" for name in _SHAPES}
    yield Menu(Label("example", "Example"), examples, "", "example")
    if len(workspace.workloads) == 1:
        return

    selected = workspace.workloads[workspace.selected]
    names = {str(number): shortened(each.name) for number, each in enumerate(workspace.workloads)}
    name, refusal = form.refused.get(_NAME.name, (selected.name, ""))
    add = [Button("Add a copy", "copy_workload")] if has_room else []
    yield Group(
        "Workloads" if has_room else f"Workloads, at most {MOST_WORKLOADS}",
        [
            Menu(_SELECTED, {"": names}, str(workspace.selected), "select_workload"),
            Box(_NAME, str(name), refusal=refusal, is_wide=True, action="name_workload"),
            Switch(_SHARES, selected.shares_prefix, action="share_prefix"),
        ],
        hint=Hint("", [*add, Button("Remove", "remove_workload")]),
    )

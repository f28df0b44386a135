"""What each event from our own controls does."""

from collections.abc import Callable

from ...model import InputError, advise, estimate
from ...model.analysis.review import Depth
from ...model.analysis.switching import on_model
from .. import sliders, sources
from ..views.phrases import named
from ..workspace import query_of
from . import layout_actions, loop_controls, model_list, navigation, prompt_paste, state
from .bridge import Event
from .state import Notice

_TYPICAL_SPREAD = 1  # of calls per task; real chats and agents show 0.7 to 1.2


def handle(event: Event) -> None:
    try:
        if event.action == "set":
            state.edit(event.name, event.value)
        elif event.action == "slide":
            state.edit(event.name, sliders.value_at(state.current().scenario, event.name, event.value))
        elif event.action == "ratio":
            model_list.set_ratio(event.name, event.value)
        elif event.action in layout_actions.ACTIONS:
            layout_actions.ACTIONS[event.action](event.name, event.value)
        elif event.action != "sync":  # which only runs the page
            _ACTIONS[event.action](event.value)
            state.refused().pop(event.name, None)
    except InputError as error:
        if event.name:
            state.refused()[event.name] = event.value, error.problem
        else:
            state.session().notice = Notice(str(error), is_warning=True)


def _apply_advice(_: str) -> None:
    """The advice for the inputs as they are now, which may be a keystroke later than the button."""
    workspace = state.current()
    try:
        advised = workspace._replace(baseline=()).review(sources.catalog(), Depth.ADVICE).advised
    except InputError:
        return  # the page says why
    if advised:
        state.change(workspace.with_workloads(advised.workloads), Notice("Applied.", offers_undo=True))


def _use_strategy(name: str) -> None:
    for option in advise(state.current().scenario, sources.catalog()).options:
        if option.name == name:
            state.update(Notice("Applied.", offers_undo=True), scenario=option.scenario)


def _use_example(choice: str) -> None:
    verb, _, name = choice.partition(":")
    workspace, catalog = state.current(), sources.catalog()
    if verb == "open":
        notice = Notice(f"This is the example {named(sources.PRESETS[name])}.", offers_undo=True)
        state.change_subject(workspace.with_workloads(sources.example(name).workloads)._replace(selected=0), notice)
        return
    example = sources.preset(name)
    added = on_model(example, catalog[workspace.scenario.model], catalog[example.model])
    state.select(workspace.with_workload_added(added, sources.PRESETS[name]))


def _remove_workload(_: str) -> None:
    workspace = state.current()
    notice = Notice(f"Removed {named(workspace.workloads[workspace.selected].name)}.", offers_undo=True)
    state.change_subject(workspace.with_workload_removed(), notice)


def _select_workload(number: str) -> None:
    workspace = state.current()
    state.select(workspace._replace(selected=min(int(number), len(workspace.workloads) - 1)))


def _share_prefix(shares: str) -> None:
    before = state.current()
    after, notice = before.with_prefix_shared(shares == "true"), None
    if after.scenario.shown("prefix_tokens") != before.scenario.shown("prefix_tokens"):
        text = f"Its prefix is now the shared one, of {after.scenario.shown('prefix_tokens')} tokens."
        notice = Notice(text, offers_undo=True)
    state.change(after, notice)


def _revert(_: str) -> None:
    if baseline := state.current().baseline:
        state.change_subject(
            state.current().with_workloads(baseline), Notice("Back at the baseline.", offers_undo=True)
        )


def _choose_model(direct_id: str) -> None:
    """On the same platform as before, where it is offered there."""
    catalog = sources.catalog()
    old = catalog.get(state.current().scenario.model)
    hosted = catalog.get(f"{old.platform}/{direct_id}") if old and old.platform else None
    state.edit("model", hosted.id if hosted else direct_id)


def _choose_hit_source(source: str) -> None:
    try:
        forecast = round(estimate(state.current().scenario, sources.catalog()).hit_rate, 4)
    except InputError:
        forecast = 0.9
    state.edit_either_way("hit_rate", forecast if source == "set" else None)


_ACTIONS: dict[str, Callable[[str], None]] = {
    "open": lambda query: state.open_link(query_of(query)),
    "go": navigation.go_to,
    "paste_prompt": lambda _: prompt_paste.open_dialog(),
    "example": _use_example,
    "model": _choose_model,
    "pick_model": model_list.pick,
    "platform": lambda model_id: state.edit("model", model_id),
    "hit_source": _choose_hit_source,
    "lengths": lambda lengths: state.edit_either_way("calls_spread", _TYPICAL_SPREAD if lengths == "varied" else 0),
    "apply": _apply_advice,
    "strategy": _use_strategy,
    "compact": lambda _: loop_controls.compact(),
    "pin": lambda _: state.update(baseline=state.current().workloads),
    "unpin": lambda _: state.update(Notice("The baseline is gone.", offers_undo=True), baseline=()),
    "revert": _revert,
    "select_workload": _select_workload,
    "copy_workload": lambda _: state.select(state.current().with_workload_added()),
    "remove_workload": _remove_workload,
    "name_workload": lambda name: state.change(state.current().with_workload_named(name)),
    "share_prefix": _share_prefix,
}

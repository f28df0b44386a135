"""What each event from our own controls does."""

from collections.abc import Callable

from ...model import InputError, estimate
from .. import sources
from ..workspace import query_of
from . import state
from .bridge import Event


def handle(event: Event) -> None:
    if event.action == "set":
        state.edit(event.name, event.value)
    elif event.action != "sync":  # which only runs the page
        _ACTIONS[event.action](event.value)


def _use_example(name: str) -> None:
    notice = state.Notice(f"This is the example “{sources.PRESETS[name]}”.", offers_undo=True)
    state.use(sources.preset(name), notice=notice)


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
    state.edit("hit_rate", forecast if source == "set" else None)


_ACTIONS: dict[str, Callable[[str], None]] = {
    "open": lambda query: state.open_link(query_of(query)),
    "undo": lambda _: state.undo(),
    "pin": lambda _: state.update(baseline=state.current().scenario),
    "example": _use_example,
    "model": _choose_model,
    "platform": lambda model_id: state.edit("model", model_id),
    "hit_source": _choose_hit_source,
}

"""Edits that move a workload to another model, platform or TTL, and say what did not go along."""

from collections.abc import Iterable, Sequence

from ...model import InputError, Model, Scenario
from ...model.analysis.models.peers import peers
from ...model.analysis.models.ranking import AsLeft, Ranking, rank_models
from ...model.analysis.models.token_scale import SCALED_INPUTS
from ...model.analysis.switching import PRICE_OVERRIDES, named_ttls, on_model, on_ttl
from ...model.catalog.typed import TypedModel, typed_model
from ...model.plan import resolved
from ...model.product import estimate_product
from ...model.scenario.conditions import chosen_ttl
from ...model.scenario.workloads import Workloads
from ..views import models
from ..views.phrases import joined, shortened
from ..workspace import Workspace
from ..workspace.keys import SHARES_PREFIX
from .inputs import usable_ratios
from .set_aside import Keys, departures_after, differing, in_words, keys_of, restored, with_keys
from .state import Edit, Event, PageState, Visits

ANOTHER_MODEL = "+"  # in the menu of models, for one that the catalog lacks
_FIRST_NAME = "My model"


def to_model(state: PageState, event: Event) -> PageState:
    """From the menu of models, which lists each once: where it last ran, or else on the present platform."""
    if event.value == ANOTHER_MODEL:
        return _to_another(state)
    model, old = state.catalog[event.value], state.model
    if old and state.catalog.direct(old) is model:
        return state
    hosted = state.catalog.get(f"{old.platform}/{model.id}") if old and old.platform else None
    return _to_exactly(state, _where_it_last_ran(state, model) or hosted or model)


def _to_another(state: PageState) -> PageState:
    """To the last one that the catalog lacked, or else to a new one with the present cache rules."""
    if not state.model or isinstance(state.model, TypedModel):
        return state._replace(focus="model_name")
    earlier = (each.keys for each in reversed(state.set_aside.models.departures.values()))
    typed = (state.scenario.replace(model=keys["model"], like=keys["like"]) for keys in earlier if "like" in keys)
    known = (model for model in map(state.catalog.find_for, typed) if isinstance(model, TypedModel))
    model = next(known, None) or typed_model(_FIRST_NAME, state.model)
    return _to_exactly(state, model)._replace(focus="model_name")


def name_model(state: PageState, event: Event) -> PageState:
    if model := state.catalog.get(event.value):
        raise InputError("model", f"the catalog has {model.name}. Choose it above, or give yours another name.")
    if not event.value.strip():
        raise InputError("model", "needs a name.")
    return state.with_scenario(state.scenario.replace(model=event.value))


def to_rules(state: PageState, event: Event) -> PageState:
    """For a model that the catalog lacks. Its prices stay, but for that of a write if the TTL does not."""
    before, old = state.scenario, state.model
    model = state.catalog.model_for(before.replace(like=event.value))
    moved = on_model(before, model, old)
    keeps_ttl = not old or chosen_ttl(before, old).name == chosen_ttl(moved, model).name
    kept = {name: before.given(name) for name in PRICE_OVERRIDES if keeps_ttl or name != "write_price"}
    workspace = state.workspace.with_scenario(moved.replace(**kept))
    lost = in_words(_lost(keys_of(state.workspace), keys_of(workspace)), keys_of(state.workspace))
    return state.with_workspace(workspace, lost and f"Not carried over to these rules: {lost}.")


def to_platform(state: PageState, event: Event) -> PageState:
    return _to_exactly(state, state.catalog[event.value])


def _to_exactly(state: PageState, model: Model) -> PageState:
    old = state.model
    if model is old:
        return state
    return _arriving(state, state.workspace.with_scenario(on_model(state.scenario, model, old)))


def ranked_peers(state: PageState) -> Ranking:
    """Among the models that the link asks for."""
    scenario, own = resolved(state.scenario, state.catalog)
    return ranked_rows(state, peers(state.catalog, own, scenario.priced_on, state.workspace.view.providers, scenario))


def ranked_rows(state: PageState, others: Iterable[Model]) -> Ranking:
    """The rows of the Models page. Each is priced as `pick_row` would open it, with what was set aside there."""

    def as_left(model: Model, workloads: Workloads) -> Workloads | None:
        if model.id not in state.set_aside.models.departures:
            return None
        return _arriving(state, state.workspace.with_workloads(workloads)).workspace.workloads

    places = {place.id: place for place in (_place_of_row(state, model) for model in others)}
    return _ranking(state, list(places.values()), as_left=as_left)


def pick_row(state: PageState, event: Event) -> PageState:
    """Opens the calculator on a row of the Models page, which may be a keystroke older than the inputs."""
    own = state.catalog.model_for(state.scenario)
    model = own if event.value == own.id else _place_of_row(state, state.catalog[event.value])
    ranking = _ranking(state, [] if model is own else [model])
    entry = next((entry for entry in ranking.entries if entry.model is model), None)
    if entry is None:
        raise InputError("model", f"the prompt does not fit {shortened(model.name)}.")
    workspace, said = state.workspace.with_workloads(entry.product.workloads), models.picked(entry, ranking)
    state = state._replace(page="calculator")
    if model is own:
        return state if workspace == state.workspace else state.with_workspace(workspace, said)
    return _arriving(state, workspace, said)


def _ranking(state: PageState, others: Sequence[Model], as_left: AsLeft | None = None) -> Ranking:
    workspace = state.workspace
    return rank_models(
        estimate_product(workspace.workloads, state.catalog),
        others,
        state.catalog,
        selected=workspace.selected,
        period=workspace.view.period,
        ratios=usable_ratios(state),
        as_left=as_left,
    )


def _place_of_row(state: PageState, model: Model) -> Model:
    """Another model opens where it last ran, unless its row names a platform."""
    if model.platform or model is state.catalog.direct(state.catalog.model_for(state.scenario)):
        return model
    return _where_it_last_ran(state, model) or model


def _where_it_last_ran(state: PageState, direct: Model) -> Model | None:
    visited = filter(None, map(state.catalog.get, reversed(state.set_aside.models.departures)))
    return next((model for model in visited if state.catalog.direct(model) is direct), None)


def _arriving(state: PageState, moved: Workspace, about_the_row: str = "") -> PageState:
    """`moved` is on the new model, as it would be on a first visit."""
    catalog, before, keys = state.catalog, keys_of(state.workspace), keys_of(moved)
    model, old = catalog.model_for(moved.scenario), state.model
    departures = departures_after(state.set_aside.models, state.scenario.model, before, keys)
    earlier = departures.pop(model.id, None)
    if earlier:
        moved = with_keys(state.workspace, restored(keys, earlier), catalog)
    elif not about_the_row and old and old.tokenizer != model.tokenizer:
        # A row scales the counts for its own tokenizer. Another model gets those of its kind, or the user's own.
        alike = (each for name, each in departures.items() if _count_alike(catalog.get(name), model))
        source = next(alike, next(iter(departures.values())))
        moved = with_keys(state.workspace, restored(keys, source, _is_scaled), catalog)
    after = keys_of(moved)

    is_untouched = earlier and before == state.set_aside.models.on_arrival  # so nothing of the user's is left behind
    if "ttl" not in after:  # to name the default TTL, or not to, is no change worth a notice
        before, keys = (_without(each, "ttl", model.ttl(None).name) for each in (before, keys))
    platform = old.provider if old and old.platform and not earlier and not model.platform else ""
    if platform and old and catalog.direct(old) is model:  # leaving it was the point
        platform = ""
    said = [] if is_untouched else [_left_behind(before, after, model.name, platform)]
    if earlier:
        said.insert(0, _return_in_words(model, earlier.keys, keys, after, is_row=bool(about_the_row)))
    elif about_the_row:
        said.insert(0, about_the_row)
    elif recounted := differing(keys, after):
        said.insert(0, f"The counts are no longer scaled for another tokenizer: {in_words(recounted, after)}.")
    state = state.setting_aside(models=Visits(departures, after))
    return state.with_workspace(moved, " ".join(filter(None, said)))


def _without(keys: Keys, name: str, value: str) -> Keys:
    return {key: text for key, text in keys.items() if (key, text) != (name, value)}


def _count_alike(one: Model | None, other: Model) -> bool:
    return one is not None and one.tokenizer == other.tokenizer


def _is_scaled(key: str) -> bool:
    return key in (*SCALED_INPUTS, SHARES_PREFIX) or key.endswith(".tokens")


def _return_in_words(model: Model, first: Keys, unrestored: Keys, now: Keys, *, is_row: bool) -> str:
    back, missing = differing(unrestored, now), [key for key in differing(first, now) if key != "model"]
    sentences = {
        f"Back on {model.name}" + ("." if missing else ", as you left it."): back or missing or is_row,
        f"You have again: {in_words(back, now)}.": back,
        f"Changed since, and not put back: {in_words(missing, first)}.": missing,
    }
    return joined(sentences, " ")


def _lost(before: Keys, after: Keys) -> list[str]:
    return [
        key
        for key in differing(before, after)
        if key.endswith(".breakpoint") or (key in Scenario.fields() and key not in after)
    ]


def _left_behind(before: Keys, after: Keys, place: str, platform: str = "") -> str:
    listed = ", ".join(filter(None, [platform, in_words(_lost(before, after), before)]))
    return listed and f"Not carried over to {place}: {listed}. Switch back and you have it again."


def to_ttl(state: PageState, event: Event) -> PageState:
    """For the whole prompt, so breakpoints that had lifetimes of their own follow it from now on."""
    model = state.catalog.model_for(state.scenario)
    old, new = model.ttl(state.scenario.ttl), model.ttl(event.value)
    said = f"Every breakpoint now has {new.name}." if named_ttls(state.scenario.blocks) - {new.name} else ""
    state = state.with_scenario(on_ttl(state.scenario, model, old.name))
    before = keys_of(state.workspace)
    moved = state.workspace.with_scenario(on_ttl(state.scenario, model, new.name))
    if new is not old:
        departures = departures_after(state.set_aside.ttls, f"{model.id} {old.name}", before, keys_of(moved))
        if earlier := departures.pop(f"{model.id} {new.name}", None):
            keys = restored(keys_of(moved), earlier, lambda key: key != "ttl")
            moved = with_keys(state.workspace, keys, state.catalog)
        state = state.setting_aside(ttls=Visits(departures, keys_of(moved)))
    return state.with_workspace(
        moved, f"{said} {_left_behind(before, keys_of(moved), f'the {new.name} cache')}".strip()
    )


EDITS: dict[str, Edit] = {
    "model": to_model,
    "name_model": name_model,
    "like": to_rules,
    "platform": to_platform,
    "ttl": to_ttl,
    "pick_model": pick_row,
}

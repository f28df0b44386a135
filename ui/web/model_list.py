"""The Models page's own controls: what to compare with, the bars that can be picked, and the user's token ratios."""

from contextlib import suppress
from typing import Any

from ...model import InputError, Period
from ...model.analysis.models import peers
from ...model.analysis.models.ranking import Ranking, rank_models
from ...model.analysis.models.token_scale import Basis, Ratio, read_ratios, with_ratio
from ...model.plan import resolved
from .. import palette, sources
from ..figures import amount
from ..form import Box, Choice, Hint, Label, Menu
from ..render import html
from ..render.templates import asset, template
from ..views import models
from ..views.phrases import shortened
from . import bridge, navigation, state

STYLE = f"<style>{asset('web/model_list.css')}</style>"
_KINDS_OF_PEER = {peers.SIMILAR: "Similar prices", peers.PLATFORMS: "Other platforms", peers.ALL: "All models"}
_NAMES_SHOWN = 2


def draw_peers() -> None:
    """Both controls set `providers`, so a choice in one clears the other."""
    workspace = state.current()
    names = peers.providers(sources.catalog(), workspace.scenario.priced_on)
    wanted = {name.strip().lower() for name in workspace.view.providers.split(",")}
    kind = next((kind for kind in (peers.PLATFORMS, peers.ALL) if kind in wanted), "")
    chosen = "" if kind else ", ".join(name for name in names if name.lower() in wanted)
    choice = Choice(Label("providers", "Compare with"), _KINDS_OF_PEER, kind or ("" if chosen else peers.SIMILAR))
    options = {name: shortened(name) for name in [*names, chosen] if name}
    menu = Menu(Label("providers", "or one provider"), {"": {"": "Choose…"} | options}, chosen)
    bridge.region(str(_macros().peers(html.form(), choice, menu)), "peers")


def draw_bars(ranking: Ranking, period: Period) -> None:
    markup = _macros().bars(models.bars(ranking, period), period, models.KINDS, palette.KINDS)
    bridge.region(str(markup), "model_bars")


def draw_ratios(ranking: Ranking) -> None:
    """One box for each other tokenizer on show."""
    own, boxes = ranking.own.model, []
    for tokenizer, entries in ranking.by_other_tokenizer().items():
        names = ", ".join(shortened(entry.model.name) for entry in entries[:_NAMES_SHOWN])
        names += f" and {len(entries) - _NAMES_SHOWN} more" if len(entries) > _NAMES_SHOWN else ""
        scale, name = entries[0].scale, f"ratio:{tokenizer}"
        typed, refusal = state.refused().get(name, (amount(scale.ratio) if scale.basis is Basis.OWN else "", ""))
        boxes.append(Box(Label(name, names), typed, placeholder=amount(scale.ratio), refusal=refusal, action="ratio"))
    hint = f"Count one prompt on each model, and enter its tokens over those on {shortened(own.name)}, such as 0.85."
    controls = [Hint(hint if boxes else "These models all count tokens as yours does."), *boxes]
    bridge.region(str(html.form().controls(controls)), "ratios", width=560)


def set_ratio(name: str, typed: str) -> None:
    workspace = state.current()
    own = sources.catalog()[workspace.scenario.model]
    text = with_ratio(_usable_ratios(), name.removeprefix("ratio:"), own.tokenizer, typed)
    state.update(view=workspace.view.replace(token_ratios=text))
    state.refused().pop(name, None)


def pick(model_id: str) -> None:
    """Opens the calculator on that row. It is worked out again, as the inputs may be a keystroke later than the row."""
    workspace, catalog = state.current(), sources.catalog()
    (scenario, own), model = resolved(workspace.scenario, catalog), catalog[model_id]
    ranking = rank_models(scenario, own, [] if model is own else [model], _usable_ratios())
    entry = next((entry for entry in ranking.entries if entry.model is model), None)
    if entry is None:
        raise InputError("model", f"the prompt does not fit {shortened(model.name)}.")
    if scenario.beside and not entry.option.scenario.beside:
        workspace = workspace.with_prefix_shared(False)
    if (changed := workspace.with_scenario(entry.option.scenario)) != state.current():  # not on a double click's second
        state.change_subject(changed, state.Notice(models.picked(entry, ranking), offers_undo=True))
    navigation.go_to("calculator")


def _macros() -> Any:
    return template("web/model_list.html.jinja").module


def _usable_ratios() -> list[Ratio]:
    with suppress(InputError):  # the page says why
        return read_ratios(state.current().view.token_ratios)
    return []

"""One workload on many models, each at its own best strategy."""

from collections.abc import Iterable
from typing import NamedTuple

from ..catalog.schema import Model
from ..scenario.inputs import InputError
from ..scenario.scenario import Scenario
from .advice import Option, advise_on
from .switching import STRATEGY_INPUTS, on_model, without


class Ranking(NamedTuple):
    best: list[Option]  # cheapest first
    too_small: list[Model]  # their context window ends the task early, which would look like a saving


def rank_models(scenario: Scenario, models: Iterable[Model], current: Model) -> Ranking:
    """The current model keeps the prices that the user typed; the others are at list price, less any discount."""
    plain = without(scenario, *STRATEGY_INPUTS)
    best, too_small = [], []
    for model in models:
        try:
            option = advise_on(plain if model is current else on_model(plain, model, current), model).recommended
        except InputError:
            option = None
        if option and not (option.result.summaries and not scenario.compact_at):
            best.append(option)
        else:
            too_small.append(model)
    return Ranking(sorted(best, key=lambda option: option.cost), too_small)

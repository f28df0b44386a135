"""What traffic made of such pairs of requests costs, as sent and repaired. Each figure is a whole scenario's bill."""

from itertools import takewhile
from typing import NamedTuple

from ..catalog.lookup import Catalog
from ..catalog.schema import Model
from ..estimate import estimate
from ..result import Estimate
from ..scenario.scenario import Scenario
from . import pieces
from .as_scenario import Prompt, on_request_model, scenario_with
from .changing_text import Rate
from .comparison import Comparison
from .pair_changes import LOST_ENTRY, changes_in, shared_messages
from .pieces import Change, Piece, Repair
from .reading import Outcome

_WORTH_A_STEP = 0.01  # of the bill


class PairCost(NamedTuple):
    as_sent: Estimate
    steady: Estimate  # if nothing changed but the question
    if_every_call: Estimate  # if what changes did so with each call
    repaired: Estimate | None  # None if no repair saves anything
    adds_breakpoints: bool  # as part of the repair
    rate: Rate | None  # of the first change
    growth: int  # of the history in each call, if the second request is the next turn
    is_regrouped: bool  # the scenario had one call a task, and its calls were grouped into conversations

    @property
    def cost_of_change(self) -> float:
        return self.as_sent.per_month.cached - self.steady.per_month.cached

    @property
    def cost_if_every_call(self) -> float:
        return self.if_every_call.per_month.cached - self.steady.per_month.cached

    @property
    def marks_history(self) -> bool:
        """The repair starts to cache a history that was not cached."""
        sent = self.as_sent.plan.scenario
        return self.adds_breakpoints and pieces.has_history(sent) and not sent.cache_history

    @property
    def saving(self) -> float:
        return self.as_sent.per_month.cached - (self.repaired or self.as_sent).per_month.cached


def can_price(found: Comparison) -> bool:
    is_measured = found.is_scaled or not found.second.has_held
    return bool(found.model) and found.outcome is not Outcome.REJECTED and is_measured


def price_pair(found: Comparison, scenario: Scenario, catalog: Catalog, rate: Rate | None = None) -> PairCost:
    """`rate` replaces what is assumed about how often the changes happen."""
    model, first, second = found.model, found.first, found.second
    assert model
    scenario = on_request_model(scenario, second.request, model, catalog)
    added = second.tokens - first.tokens
    if not found.is_intact and len(second.replies) <= len(first.replies):  # old turns were dropped for new ones
        added = second.mean_turn
    growth = max(1, round(added)) if found.is_next_turn else 0
    is_regrouped = bool(growth) and scenario.calls_per_task == 1
    if is_regrouped:
        calls = max(2, len(second.replies) + 1)
        scenario = scenario.replace(calls_per_task=calls, tasks_per_day=scenario.tasks_per_day / calls)
    if growth:
        scenario = scenario.replace(history_tokens=growth)

    changes = [change._replace(rate=rate or change.rate) for change in changes_in(found)]
    if found.is_next_turn:
        sent = _next_turn(found, model, changes)
    else:
        sent = _another_question(found, model, changes, pieces.has_history(scenario))

    def priced(prompt: Prompt) -> Estimate:
        return estimate(scenario_with(prompt, scenario), catalog)

    changing = [piece for piece in sent.pieces if piece.repair is not Repair.NONE]
    as_sent, steady = priced(sent), priced(sent._replace(pieces=pieces.changing_at(Rate.NEVER, sent.pieces, changing)))
    every_call = priced(sent._replace(pieces=pieces.changing_at(Rate.CALL, sent.pieces, changing)))
    mended = _mended(sent)
    repairs = [(mended, False)]
    # What a change costs is kept apart from what other breakpoints would save, unless it has none to break.
    if not changes or not any(piece.ttl for piece in takewhile(lambda each: each.rate is Rate.NEVER, mended.pieces)):
        repairs.append((_well_marked(mended, pieces.has_history(scenario)), True))
    best, adds_breakpoints = as_sent, False
    for prompt, is_marked in repairs:
        result, margin = priced(prompt), _WORTH_A_STEP if is_marked else 1e-9
        if result.cost("month") < best.cost("month") * (1 - margin):
            best, adds_breakpoints = result, is_marked
    first_rate = changes[0].rate if changes and found.outcome not in LOST_ENTRY else None
    return PairCost(
        as_sent,
        steady,
        every_call,
        None if best is as_sent else best,
        adds_breakpoints,
        first_rate,
        growth,
        is_regrouped,
    )


def _next_turn(found: Comparison, model: Model, changes: list[Change]) -> Prompt:
    """A conversation is priced from its earlier request, and grows from there."""
    own = found.first
    marks, later = pieces.breakpoints(own, model), pieces.breakpoints(found.second, model)
    old_end, new_end = max(marks, default=0), max(later, default=0)
    is_rewritten = not found.is_intact and new_end > found.second.closing_turn
    is_moving = new_end > max(old_end, own.closing_turn) or is_rewritten
    if is_moving and old_end > own.closing_turn:
        del marks[old_end]  # the scenario moves this one with its history
    shared = max((end for end in marks if end <= min(own.opening_turn_end, len(own.parts) - 1)), default=0)
    newest = found.divergence.position if found.divergence and found.is_intact else len(own.parts)
    history_ttl = later[new_end] if is_moving else pieces.automatic_ttl(found.second, model)
    cut = pieces.cut(own, pieces.rates(own, shared, newest), changes, marks)
    return Prompt(model, cut, not found.is_scaled, history_ttl, pieces.lacks_key(own, model))


def _another_question(found: Comparison, model: Model, changes: list[Change], goes_on: bool) -> Prompt:
    """Two requests that start alike. `goes_on` says whether the scenario adds a history to each."""
    own = found.second
    marks = pieces.breakpoints(own, model) if pieces.breakpoints(found.first, model) else {}
    end = max(marks, default=0)
    history_ttl = marks[end] if end > own.closing_turn else pieces.automatic_ttl(own, model)
    shared = newest = shared_messages(found)
    if goes_on and history_ttl:
        newest = len(own.parts)
        marks = {position: ttl for position, ttl in marks.items() if position != end or end <= shared}
    cut = pieces.cut(own, pieces.rates(own, shared, newest), changes, marks)
    return Prompt(model, cut, not found.is_scaled, history_ttl, pieces.lacks_key(own, model))


def _mended(prompt: Prompt) -> Prompt:
    found = pieces.changing_at(
        Rate.NEVER, prompt.pieces, [piece for piece in prompt.pieces if piece.repair is Repair.HOLD]
    )
    found = pieces.moved(found, [piece for piece in found if piece.repair is Repair.MOVE])
    return prompt._replace(pieces=found, is_off=False)


def _well_marked(prompt: Prompt, goes_on: bool) -> Prompt:
    """With a breakpoint after the shared text and one that follows the conversation, and none on the question."""
    model = prompt.model
    ttls = [piece.ttl for piece in prompt.pieces if piece.ttl]
    ttl = min(ttls, key=lambda each: each.lifetime) if ttls else prompt.history_ttl or model.ttl(None)
    if ttl.adjustable:  # the provider, or a cache object, decides what is cached
        return prompt
    found: list[Piece] = []
    for piece in prompt.pieces:
        is_question = piece.name == pieces.NEWEST_MESSAGE and piece.rate is Rate.CALL
        found.append(piece._replace(rate=Rate.TASK) if is_question and goes_on else piece)
    found = [piece._replace(ttl=None) if piece.rate is Rate.CALL else piece for piece in found]
    shared = next((index for index, piece in enumerate(found) if piece.rate is not Rate.NEVER), len(found))
    if shared and not found[shared - 1].ttl:
        later = [piece.ttl for piece in found[shared:] if piece.ttl]
        found[shared - 1] = found[shared - 1]._replace(ttl=later[0] if later else ttl)
    return prompt._replace(pieces=found, history_ttl=prompt.history_ttl or ttl)

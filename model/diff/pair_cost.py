"""What traffic made of such pairs of requests costs, as sent and repaired. Each figure is a whole scenario's bill."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from ..catalog.schema import Catalog, Model
from ..estimate import estimate
from ..result import Estimate
from ..scenario.scenario import Scenario
from . import pieces
from .changing_text import MOST_SUSPECTS, Rate, rate_of_time
from .comparison import Comparison, Outcome
from .divergence import Place
from .pieces import Change, Piece, Prompt, Repair
from .rendering import Rendered
from .request import Kind, Part
from .text_change import changed_stretches, kind_of_change

_NO_TEXT = slice(0, 0)
_LOST_ENTRY = (Outcome.PAST_LOOKBACK, Outcome.NOT_SEARCHED, Outcome.LONGER_TTL)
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
    scenario = pieces.on_request_model(scenario, second.request, model, catalog)
    growth = max(1, round(second.tokens - first.tokens)) if found.is_next_turn else 0
    is_regrouped = bool(growth) and scenario.calls_per_task == 1
    if is_regrouped:
        calls = max(2, len(second.replies) + 1)
        scenario = scenario.replace(calls_per_task=calls, tasks_per_day=scenario.tasks_per_day / calls)
    if growth:
        scenario = scenario.replace(history_tokens=growth)

    # A conversation is priced from its earlier turn, and grows from there.
    own, other = (first, second) if growth else (second, first)
    changes = [change._replace(rate=rate or change.rate) for change in _changes(found, own, other)]
    sent = _prompt(found, own, model, changes, pieces.has_history(scenario))

    def priced(prompt: Prompt) -> Estimate:
        return estimate(pieces.scenario_with(prompt, scenario), catalog)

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
    first_rate = changes[0].rate if changes and found.outcome not in _LOST_ENTRY else None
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


def _prompt(found: Comparison, own: Rendered, model: Model, changes: list[Change], goes_on: bool) -> Prompt:
    marks = pieces.breakpoints(own, model)
    if not found.is_next_turn:  # an entry needs its breakpoint in both
        marks = marks if pieces.breakpoints(found.first, model) else {}
    later = pieces.breakpoints(found.second, model)
    last = max(later, default=0)
    is_moving = last > found.second.closing_turn or (found.is_next_turn and last > found.first.closing_turn)
    if found.is_next_turn and last <= max(marks, default=0):
        is_moving = False
    history_ttl = later[last] if is_moving else pieces.automatic_ttl(found.second, model)
    if goes_on and is_moving and max(marks, default=0) > own.closing_turn:
        del marks[max(marks)]  # the scenario moves this one with its history

    divergence = found.divergence
    question = divergence.position if divergence and divergence.place is not Place.PREFIX else len(own.parts)
    if found.is_next_turn:
        opening = max((end for end in marks if end <= min(own.opening_turn_end, len(own.parts) - 1)), default=0)
        shared, question = opening, question if found.is_intact else len(own.parts)
    else:
        shared = question = _shared_messages(found)
        if goes_on and history_ttl:
            question = len(own.parts)
    rates = [
        Rate.NEVER
        if part.section != "messages" or position < shared
        else Rate.TASK
        if position < question
        else Rate.CALL
        for position, part in enumerate(own.parts)
    ]
    cut = pieces.cut(own, rates, changes, marks)
    return Prompt(model, cut, not found.is_scaled, history_ttl, pieces.lacks_key(own, model))


def _turns(rendered: Rendered, section: str) -> list[tuple[int, Part]]:
    return [
        (position, part)
        for position, part in enumerate(rendered.parts)
        if part.section == section and part.kind is not Kind.SETTING
    ]


def _shared_messages(found: Comparison) -> int:
    """Where the second request's own question starts. Text above that is the same in both, but for its changes."""
    pairs = zip(_turns(found.first, "messages"), _turns(found.second, "messages"), strict=False)
    differing = [position for (_, old), (position, new) in pairs if old.text != new.text]
    extra = [position for position, _ in _turns(found.second, "messages")[len(_turns(found.first, "messages")) :]]
    if found.divergence and found.divergence.place is Place.NEWEST_MESSAGE and not found.divergence.is_question:
        differing = differing[1:]  # fixed text stands behind it, so it is a change and not the question
    return min(differing + extra, default=len(found.second.parts))


def _changes(found: Comparison, own: Rendered, other: Rendered) -> list[Change]:
    changes = [*_breaks(found, own, other), *islice(_text_changes(own, other), MOST_SUSPECTS)]
    divergence = found.divergence
    if (
        divergence
        and divergence.place is Place.NEWEST_MESSAGE
        and not divergence.is_question
        and not found.is_next_turn
    ):
        position = divergence.position
        changes += islice(_changes_in(position, own.parts[position], other.parts[position]), 1)
    return sorted(changes, key=lambda change: change.position)


def _breaks(found: Comparison, own: Rendered, other: Rendered) -> Iterator[Change]:
    """What is repaired by keeping it the same: the model, a setting, the tools, the history."""

    def at(position: int, name: str, rate: Rate = Rate.CALL) -> Change:
        return Change(min(position, len(own.parts) - 1), _NO_TEXT, name, rate, Repair.HOLD)

    settings = {part.label: part.text for part in other.parts if part.kind is Kind.SETTING}
    for position, part in enumerate(own.parts):
        if part.kind is Kind.SETTING and part.text != settings.get(part.label):
            yield at(position, f"Changing {part.label.replace('_', ' ')}")
            break
    tools, others = _turns(own, "tools"), _turns(other, "tools")
    if [part.text for _, part in tools] != [part.text for _, part in others]:
        pairs = zip(tools, others, strict=False)
        differing = ((position, a.text, b.text) for (position, a), (_, b) in pairs if a.text != b.text)
        position, old, new = next(differing, (tools[-1][0] if tools else 0, "", ""))
        stretch = next((old[where] for where, _ in changed_stretches(old, new)), "")
        yield at(
            position, "Changing tools", rate_of_time(stretch) if kind_of_change(old, new) == "timestamp" else Rate.CALL
        )
    divergence = found.divergence
    if found.outcome in _LOST_ENTRY:
        yield at(found.reading.read_position, "Entry not found")
    elif found.is_next_turn and divergence and divergence.place is not Place.PREFIX and not found.is_intact:
        yield at(divergence.position, "Rewritten history")


def _text_changes(own: Rendered, other: Rendered) -> Iterator[Change]:
    mine, theirs = _turns(own, "system"), [part for _, part in _turns(other, "system")]
    if len(mine) == len(theirs):
        for (position, part), against in zip(mine, theirs, strict=True):
            yield from _changes_in(position, part, against)
        return
    known = {part.text for part in theirs}
    added = [(position, part) for position, part in mine if part.text not in known]
    for position, part in added:
        if part.kind is Kind.TEXT:
            yield Change(
                position, slice(0, len(part.text)), pieces.name_in("changed text", part), Rate.CALL, Repair.MOVE
            )
        else:
            yield Change(position, _NO_TEXT, "Changing web search", Rate.CALL, Repair.HOLD)
    if not added:  # it is the other request that has a block more
        shared = zip(mine, theirs, strict=False)
        ends = (position for position, part in enumerate(own.parts) if part.section == "messages")
        position = next((position for (position, a), b in shared if a.text != b.text), next(ends, len(own.parts) - 1))
        yield Change(position, _NO_TEXT, "Optional block in system prompt", Rate.CALL, Repair.HOLD)


def _changes_in(position: int, part: Part, against: Part) -> Iterator[Change]:
    if part.text == against.text:
        return
    stretches = changed_stretches(part.text, against.text)
    if len(stretches) > MOST_SUSPECTS:
        stretches = [(slice(stretches[0][0].start, stretches[-1][0].stop), "")]
    is_reordered = kind_of_change(part.text, against.text) == "key order"
    for where, other in stretches:
        kind = "key order" if is_reordered else kind_of_change(part.text[where], other) or "changed text"
        rate = rate_of_time(part.text[where]) if kind == "timestamp" else Rate.CALL
        repair = Repair.HOLD if is_reordered or part.kind is not Kind.TEXT else Repair.MOVE
        yield Change(position, where, pieces.name_in("date" if rate is Rate.DAY else kind, part), rate, repair)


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

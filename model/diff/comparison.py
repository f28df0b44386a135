"""Two consecutive requests: how much of the second the cache serves, and why not more."""

from enum import Enum
from typing import NamedTuple

from ..catalog.lookup import Catalog
from ..catalog.schema import Model
from ..plan import minimum_tokens
from . import entries
from .divergence import Divergence, Place, first_divergence
from .refusals import refusal
from .rendering import Rendered, fit_to, goes_on_from, render, scaled, with_history_of, with_prefix_of
from .request import Kind, Request


class Outcome(Enum):
    REJECTED = "rejected"
    BROKEN = "broken"
    UNKNOWN_MODEL = "unknown model"
    TOO_SHORT = "too short"
    NO_BREAKPOINT = "no breakpoint"
    NO_KEY = "no cache key"
    PAST_LOOKBACK = "past the lookback"
    NOT_SEARCHED = "breakpoint moved"
    LONGER_TTL = "longer ttl"
    HIT = "should hit"


class Reading(NamedTuple):
    outcome: Outcome
    read: float | None  # tokens; None where that cannot be told
    cacheable: float  # the matching tokens that the first request could have cached
    read_position: int = 0
    missed_entry: int = 0  # the position of an entry that matches and is not read


class Comparison(NamedTuple):
    first: Rendered
    second: Rendered
    divergence: Divergence | None
    reading: Reading
    is_intact: bool  # nothing differs inside what the first request cached
    refusals: tuple[str, str]
    is_scaled: bool  # to the provider's count
    is_model_assumed: bool
    is_next_turn: bool  # of one conversation

    @property
    def model(self) -> Model | None:
        return self.second.model

    @property
    def outcome(self) -> Outcome:
        return self.reading.outcome

    @property
    def cause(self) -> str:
        return self.divergence.change if self.divergence and self.outcome is Outcome.BROKEN else self.outcome.value

    @property
    def read_share(self) -> float | None:
        return self.reading.read and min(1, self.reading.read / self.second.tokens)

    @property
    def matching_tokens(self) -> float:
        return _matching_tokens(self.first, self.second, self.divergence)

    @property
    def unmarked_tokens(self) -> float:
        """In whole blocks that match, behind the last entry that the first request wrote."""
        if not self.model or not entries.uses_marks(self.second, self.model):
            return 0
        return (
            self.second.tokens_to(_matching_position(self.first, self.second, self.divergence)) - self.reading.cacheable
        )

    @property
    def minimum(self) -> int:
        return minimum_tokens(self.model) if self.model else 0

    @property
    def is_near_minimum(self) -> bool:
        """So near that an estimate cannot tell on which side it falls."""
        return bool(self.model) and not self.is_scaled and 0.8 < self.reading.cacheable / self.minimum < 1.25

    @property
    def blocks_past_entry(self) -> int:
        """From the entry that was missed to the second request's next breakpoint."""
        assert self.model
        entry = self.reading.missed_entry
        end = min(mark.position for mark in entries.marks(self.second, self.model) if mark.position > entry)
        return entries.blocks_between(self.second, self.model, entry, end)


def model_of(request: Request, catalog: Catalog) -> Model | None:
    found = catalog.identify(request.model.value)
    return found.model if found else None


def compare_requests(
    first: Request, second: Request, catalog: Catalog, reported_tokens: int | None = None, assumed: Model | None = None
) -> Comparison:
    """`reported_tokens` is the provider's count for the whole second prompt. `assumed` stands in where a body names no
    model that the catalog knows."""
    models = [model_of(request, catalog) or assumed for request in (first, second)]
    second = with_prefix_of(first, second)
    refusals = refusal(first, models[0]), refusal(second, models[1])
    new = render(with_history_of(first, second), models[1])
    scale, held_tokens = fit_to(new, reported_tokens)
    old, new = scaled(render(first, models[0]), scale, held_tokens), scaled(new, scale, held_tokens)

    divergence = first_divergence(old, new)
    is_intact = _is_intact(old, divergence)
    # What the provider adds cannot be measured here, so such a prompt is never called too short on an estimate.
    shared = old.parts[: _matching_position(old, new, divergence)]
    has_reply = goes_on_from(second, first) and not divergence
    may_be_longer = not reported_tokens and (has_reply or any(part.is_expanded for part in shared))
    reading = _reading(old, new, divergence, may_be_longer)
    if any(refusals):
        reading = Reading(Outcome.REJECTED, 0 if new.model else None, 0)
    elif not is_intact:
        reading = reading._replace(outcome=Outcome.BROKEN)
    is_assumed = bool(assumed) and not model_of(second, catalog)
    is_rewritten = bool(divergence and divergence.place is Place.HISTORY and new.replies and not is_intact)
    is_next_turn = goes_on_from(second, first) or len(new.replies) > len(old.replies) or is_rewritten
    return Comparison(
        old, new, divergence, reading, is_intact, refusals, bool(reported_tokens), is_assumed, is_next_turn
    )


def _matching_position(first: Rendered, second: Rendered, divergence: Divergence | None) -> int:
    return divergence.position if divergence else min(len(first.parts), len(second.parts))


def _matching_tokens(first: Rendered, second: Rendered, divergence: Divergence | None) -> float:
    whole_parts = second.tokens_to(_matching_position(first, second, divergence))
    return whole_parts + (divergence.shared_tokens if divergence else 0)


def _is_intact(first: Rendered, divergence: Divergence | None) -> bool:
    if not divergence:
        return True
    if first.model:
        marks = entries.marks(first, first.model) if entries.uses_marks(first, first.model) else []
        # On a question that changes, the provider's own breakpoint is as good as none.
        is_idle = divergence.is_question and entries.is_marked_by_provider(first)
        positions = [mark.position for mark in marks if not (mark.is_moving and is_idle)]
    elif first.request.moving_marker is not None:
        positions = [len(first.parts)]
    else:
        positions = [end for end, part in enumerate(first.parts, 1) if part.marker is not None]
    return max(positions) <= divergence.position if positions else divergence.is_question


def _reading(first: Rendered, second: Rendered, divergence: Divergence | None, may_be_longer: bool) -> Reading:
    model, matching = second.model, _matching_tokens(first, second, divergence)
    position = _matching_position(first, second, divergence)
    if not model:
        return Reading(Outcome.UNKNOWN_MODEL, None, matching)
    if second.request.stored_cache:  # it is read whatever came before, and nothing behind it is
        stored = next(part.tokens for part in second.parts if part.kind is Kind.HELD)
        return Reading(Outcome.HIT, stored or None, stored)
    if entries.uses_marks(second, model):
        found = _at_breakpoints(first, second, model, position)
    elif model.caching == "by_key" and not second.request.setting("cache_key"):
        found = Reading(Outcome.NO_KEY, 0, matching)
    else:
        found = Reading(Outcome.HIT, 0 if entries.uses_marks(first, model) else matching, matching)

    minimum = minimum_tokens(model)
    if found.cacheable < minimum and not may_be_longer:
        return Reading(Outcome.TOO_SHORT, 0, found.cacheable)
    read = found.read or 0
    if read < minimum:
        return found._replace(read=None if may_be_longer and found.outcome is Outcome.HIT else 0)
    read = min(read, model.max_cached_tokens or read, max(0, second.tokens - model.fresh_tail_tokens))
    return found._replace(read=_rounded(read, model, minimum))


def _rounded(read: float, model: Model, minimum: int) -> float:
    if model.step_tokens > 1:
        return read // model.step_tokens * model.step_tokens
    # An estimate cannot tell where in so short a step the match ends, so it takes the middle.
    return max(min(read, minimum), read - (model.read_rounding - 1) / 2)


def _at_breakpoints(first: Rendered, second: Rendered, model: Model, position: int) -> Reading:
    """Entries are written only at breakpoints, and found only where the second request looks."""
    usable = [mark for mark in entries.written(first, model) if mark.position <= position]
    marks = entries.marks(second, model)
    if not usable or not marks:
        return Reading(Outcome.NO_BREAKPOINT, 0, second.tokens_to(position))

    # A read cannot turn an entry into one that lasts a longer, fixed time: that is written anew.
    def is_rewritten(entry: entries.Mark) -> bool:
        later = (mark.ttl for mark in marks if mark.position >= entry.position)
        return any(not ttl.renews and ttl.lifetime > entry.ttl.lifetime for ttl in later)

    searched, deepest = entries.searched(second, model), usable[-1]
    found = [entry.position for entry in usable if entry.position in searched and not is_rewritten(entry)]
    read, cacheable = second.tokens_to(max(found, default=0)), second.tokens_to(deepest.position)
    if deepest.position in found:
        return Reading(Outcome.HIT, read, cacheable)
    if deepest.position in searched:
        outcome = Outcome.LONGER_TTL
    elif marks[-1].position > deepest.position and entries.is_lookup_point(second, model, deepest.position):
        outcome = Outcome.PAST_LOOKBACK
    else:
        outcome = Outcome.NOT_SEARCHED
    return Reading(outcome, read, cacheable, max(found, default=0), deepest.position)

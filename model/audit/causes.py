"""Why each call did not read what it could have, and what that cost."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..catalog.tariffs import MILLION
from .billing import LONG, SHORT, Priced, logged_ttls
from .lineage import per_call
from .log import Floats, Indexes, Mask
from .reuse import Reuse
from .rows import narrowed

RACE_SECONDS = 2.0  # the wait for a first token, where the log does not give it


class Cause(IntEnum):
    FIRST_WRITE = 0
    EXPIRED = 1
    BROKE_INSIDE_TTL = 2
    UNDER_MINIMUM = 3
    MODEL_SWITCH = 4
    CONCURRENT_START = 5
    NEVER_MARKED = 6
    UNKNOWN = 7


class Diagnosis(NamedTuple):
    """One entry for each call. Dollars are what was paid above the read price."""

    cause: Indexes  # of its miss, or of its caching nothing
    lost: Floats  # to that cause
    first_written: Floats  # new tokens have to be written once, whatever became of the rest
    could_recover: Mask  # a longer-lived entry would have been read
    is_mendable: Mask  # it missed a live entry through a break or a race, and not because it was compacted
    shares_fate_of: Indexes  # the first of the calls that started together; itself if it started alone

    def dollars_by_cause(self) -> dict[Cause, float]:
        totals = np.bincount(self.cause, self.lost, len(Cause)).astype(np.float64)
        totals[Cause.FIRST_WRITE] += self.first_written.sum()
        return {cause: float(totals[cause]) for cause in Cause}


def diagnose(reuse: Reuse) -> Diagnosis:
    calls, rates, lineage = reuse.calls.columns, reuse.calls.rates, reuse.lineage
    leader = narrowed(_race_leaders(reuse))
    cause = narrowed(_causes(reuse, _starts_with(reuse, leader)))

    # A prompt that got shorter was rewritten, so it would have missed however long the entry lived.
    was_rewritten = lineage.chain.follows & reuse.is_itemised & (reuse.span < reuse.span[lineage.before])
    could_recover = ((cause == Cause.EXPIRED) | ~reuse.caches) & ~was_rewritten
    with_leader = (cause == Cause.CONCURRENT_START) & could_recover[leader]
    fate = np.where(with_leader, leader, narrowed(_first_of_burst(reuse)))
    is_mendable = np.isin(cause, (Cause.BROKE_INSIDE_TTL, Cause.CONCURRENT_START)) & ~reuse.is_compacted
    is_mendable &= reuse.own.gap < lineage.lifetime

    premium = write_premium(reuse.calls)
    lost = np.where(reuse.caches, reuse.missed * premium, calls.prompt * (rates.input - rates.read) / MILLION)
    first_written = (reuse.span - calls.read - reuse.missed) * premium * reuse.caches
    return Diagnosis(
        cause, np.maximum(0, lost), np.maximum(0, first_written), could_recover | with_leader, is_mendable, fate
    )


def write_premium(priced: Priced) -> Floats:
    """Dollars for each token that was written, or sent in full to a free-write cache, instead of read."""
    calls, rates = priced.columns, priced.rates
    long_share = calls.write_long / np.maximum(1, calls.write)
    written = rates.write[SHORT] * (1 - long_share) + rates.write[LONG] * long_share
    return (np.where(calls.write > 0, written, rates.input) - rates.read) / MILLION


def _causes(reuse: Reuse, races: Mask) -> Indexes:
    """The first rule that applies."""
    calls, lineage, gap, span = reuse.calls, reuse.lineage, reuse.own.gap, reuse.span
    model, before, follows = calls.model, lineage.before, lineage.chain.follows
    # Where the provider marks by default, zeros may only mean that this log does not itemise writes.
    shows_markers = per_call(calls, lambda each: each.caching == "opt_in") > 0
    shows_markers |= (np.bincount(model, calls.columns.write) > 0)[model]
    is_same_text = lineage.is_known | (follows & (span == span[before]))
    rules = [
        (~reuse.caches & (calls.columns.prompt < reuse.minimum), Cause.UNDER_MINIMUM),
        (~reuse.caches & shows_markers, Cause.NEVER_MARKED),
        (~reuse.caches, Cause.UNKNOWN),
        (reuse.missed == 0, Cause.FIRST_WRITE),
        (model != model[before], Cause.MODEL_SWITCH),
        (follows & (reuse.names.prefix != reuse.names.prefix[before]), Cause.BROKE_INSIDE_TTL),
        (gap >= lineage.lifetime, Cause.EXPIRED),
        (races, Cause.CONCURRENT_START),
        (~np.isnan(gap) & _has_sharp_expiry(reuse) & is_same_text, Cause.BROKE_INSIDE_TTL),
    ]
    return np.select([applies for applies, _ in rules], [cause for _, cause in rules], Cause.UNKNOWN)


def _has_sharp_expiry(reuse: Reuse) -> Mask:
    """Whether a gap shorter than the TTL proves that the entry was alive."""
    is_promised = per_call(reuse.calls, lambda model: not logged_ttls(model)[SHORT].best_effort) > 0
    renews = per_call(reuse.calls, lambda model: all(ttl.renews for ttl in logged_ttls(model).values())) > 0
    return is_promised & (renews | ~reuse.lineage.is_long)


def _race_leaders(reuse: Reuse) -> Indexes:
    """A race is a run of misses in a family. Its leader is the call that opens the run, having read nothing."""
    family, read, is_miss = reuse.lineage.family, reuse.calls.columns.read, reuse.missed > 0
    follows_a_hit = ~(is_miss | (read == 0))[family.previous]
    leader = family.latest(~is_miss | follows_a_hit | (reuse.shared.gap >= reuse.lineage.lifetime))
    return np.where(read[leader] > reuse.common.tokens[leader], np.arange(len(read)), leader)


def _first_of_burst(reuse: Reuse) -> Indexes:
    """Calls that start together after a lull all hit on a long TTL. On a shorter one they would race."""
    shortest = per_call(reuse.calls, lambda model: logged_ttls(model)[SHORT].lifetime)
    first = reuse.lineage.family.latest(~(reuse.shared.gap < shortest))
    did_not_race = (reuse.calls.columns.read[first] > 0) | ~reuse.caches
    return np.where(_starts_with(reuse, first) & did_not_race & (reuse.missed == 0), first, np.arange(len(first)))


def _starts_with(reuse: Reuse, first: Indexes) -> Mask:
    """Whether each call opens a task before that other call has begun to answer."""
    calls, lineage = reuse.calls.columns, reuse.lineage
    answered = np.where(np.isnan(calls.answered), calls.time + RACE_SECONDS, calls.answered)
    opens_task = ~(lineage.chain.follows & lineage.in_task)
    together: Mask = (first != np.arange(len(first))) & (calls.time < answered[first]) & opens_task
    return together

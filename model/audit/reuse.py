"""What each call could have read, going by the calls before it, and why it did not."""

from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from ..catalog.schema import Model
from ..catalog.tariffs import MILLION
from ..plan import minimum_tokens
from .billing import LONG, SHORT, Priced, logged_ttls
from .log import Floats, Indexes, Log, Mask

RACE_SECONDS = 2.0  # the wait for a first token, where the log does not give it
_AUTOMATIC_SLACK = 0.1  # an automatic cache leaves the last part of a prompt unread as a matter of course


class Cause(IntEnum):
    FIRST_WRITE = 0
    EXPIRED = 1
    BROKE_INSIDE_TTL = 2
    UNDER_MINIMUM = 3
    MODEL_SWITCH = 4
    CONCURRENT_START = 5
    NEVER_MARKED = 6
    UNKNOWN = 7


class Reuse(NamedTuple):
    """One entry for each call, in order of time.

    A call follows the one before it in its *chain*: its task, else its prefix hash, else its model.
    A task's first call follows the one before it in its *family*: its prefix hash, else its model.
    """

    calls: Priced
    chain: Indexes
    family: Indexes
    in_task: Mask
    previous: Indexes  # in its chain; -1 for none
    span: Floats  # what the call left cached
    shared: Floats  # the part of that which other tasks are known to send too
    expected: Floats  # what it would have read from a live, intact entry
    missed: Floats
    gap: Floats  # since the call that it follows; NaN if unknown
    family_gap: Floats
    lifetime: Floats  # of the entry that it would have read
    is_long: Mask  # whether the longer TTL is in force
    cause: Indexes  # of `missed`, or of caching nothing
    could_recover: Mask  # a longer-lived entry would have been read

    def dollars_by_cause(self) -> dict[Cause, float]:
        """What was paid above the read price. New tokens have to be written once, so they count as first writes."""
        calls, rates = self.calls.columns, self.calls.rates
        premium = write_premium(self.calls)
        lost = np.where(self.span > 0, self.missed * premium, calls.prompt * (rates.input - rates.read) / MILLION)
        totals = np.bincount(self.cause, np.maximum(0, lost), len(Cause)).astype(np.float64)
        totals[Cause.FIRST_WRITE] += np.maximum(0, (self.span - calls.read - self.missed) * premium).sum()
        return {cause: float(totals[cause]) for cause in Cause}


def write_premium(priced: Priced) -> Floats:
    """Dollars for each token that was written, or sent in full to a free-write cache, instead of read."""
    calls, rates = priced.columns, priced.rates
    long_share = calls.write_long / np.maximum(1, calls.write)
    paid = np.where(
        calls.write > 0, rates.write[SHORT] * (1 - long_share) + rates.write[LONG] * long_share, rates.input
    )
    return (paid - rates.read) / MILLION


def previous_in(group: Indexes) -> Indexes:
    order = np.argsort(group, kind="stable")
    previous = np.full(len(group), -1)
    previous[order[1:]] = np.where(group[order[1:]] == group[order[:-1]], order[:-1], -1)
    return previous


def latest_in(group: Indexes, flags: Mask) -> Indexes:
    """For each row, the latest flagged row of its group up to itself, else the group's first row."""
    order = np.argsort(group, kind="stable")
    counts = flags[order] | (np.diff(group[order], prepend=-1) != 0)
    found = np.empty_like(order)
    found[order] = order[np.maximum.accumulate(np.where(counts, np.arange(len(order)), 0))]
    return found


def trace_reuse(priced: Priced, log: Log) -> Reuse:
    calls, model, count = priced.columns, priced.model, len(priced.rows)

    def fact(of: Callable[[Model], float]) -> Floats:
        return np.array([of(each) for each in priced.models], np.float64)[model]

    task, prefix = log.task[priced.rows], log.prefix[priced.rows]
    in_task = np.array([bool(name) for name in log.tasks])[task]
    has_hash = np.array([bool(name) for name in log.prefixes])[prefix]
    is_one_conversation = in_task & np.array([not name.startswith("?") for name in log.tasks])[task]
    family = _dense(np.where(has_hash, prefix + 1, 0) * len(priced.models) + model)
    chain = np.where(in_task, count + task, np.where(has_hash, count + len(log.tasks) + prefix, family))
    previous, family_previous = previous_in(chain), previous_in(family)
    follows = previous >= 0
    before = np.where(follows, previous, family_previous)

    minimum, is_marked = fact(minimum_tokens), fact(lambda each: each.takes_markers) > 0
    is_itemised = is_marked | (calls.write > 0)
    automatic_span = np.where(
        calls.prompt >= minimum, calls.prompt - calls.prompt % fact(lambda each: each.step_tokens), 0
    )
    span = np.where(is_itemised, calls.read + calls.write, np.maximum(calls.read, automatic_span))
    shared = _shared_tokens(calls.read, span, chain, family, follows, has_hash)
    expected = np.minimum(span, np.where(follows, span[previous], shared)) * (before >= 0)
    slack = np.where(is_itemised, 0, expected * _AUTOMATIC_SLACK + fact(lambda each: each.fresh_tail_tokens))
    is_known = np.where(follows, is_one_conversation | has_hash, has_hash)
    # Among mixed conversations, a call that reads exactly what another left behind has simply continued that one.
    continues_another = (
        ~is_known & (calls.read > 0) & (~is_itemised | np.isin(paired(family, calls.read), paired(family, span)))
    )
    is_miss = (expected - calls.read > slack) & ~continues_another

    gap = np.where(before >= 0, calls.time - calls.time[before], np.nan)
    family_gap = np.where(family_previous >= 0, calls.time - calls.time[family_previous], np.nan)
    is_long = _is_long_ttl(calls.write, calls.write_long, chain, family, model)
    short = fact(lambda each: logged_ttls(each)[SHORT].lifetime)
    long = fact(lambda each: [*logged_ttls(each).values()][-1].lifetime)
    lifetime = np.where(is_long, long, short)[np.where(before >= 0, before, np.arange(count))]
    is_expired = gap >= lifetime

    # A race is a run of misses that all start before the first of them has begun to answer.
    leader = latest_in(family, ~is_miss | ~(is_miss | (calls.read == 0))[family_previous] | (family_gap >= lifetime))
    leader = np.where(calls.read[leader] > 0, np.arange(count), leader)
    answered = np.where(np.isnan(calls.answered), calls.time + RACE_SECONDS, calls.answered)

    def starts_with(first: Indexes) -> Mask:
        together: Mask = (first != np.arange(count)) & (calls.time < answered[first]) & ~(follows & in_task)
        return together

    races = starts_with(leader)
    changed_prefix = follows & (prefix != prefix[before])
    has_sharp_expiry = fact(lambda each: not logged_ttls(each)[SHORT].best_effort) > 0
    has_sharp_expiry &= ~(is_long & (fact(lambda each: all(ttl.renews for ttl in logged_ttls(each).values())) == 0))
    # Where the provider marks by default, zeros may only mean that this log does not itemise writes.
    shows_markers = (fact(lambda each: each.caching == "opt_in") > 0) | (np.bincount(model, calls.write) > 0)[model]
    rules = [
        ((span == 0) & (calls.prompt < minimum), Cause.UNDER_MINIMUM),
        ((span == 0) & shows_markers, Cause.NEVER_MARKED),
        (span == 0, Cause.UNKNOWN),
        (~is_miss, Cause.FIRST_WRITE),
        (model != model[before], Cause.MODEL_SWITCH),
        (changed_prefix, Cause.BROKE_INSIDE_TTL),
        (is_expired, Cause.EXPIRED),
        (races, Cause.CONCURRENT_START),
        (~np.isnan(gap) & has_sharp_expiry & (is_known | (follows & (span == span[before]))), Cause.BROKE_INSIDE_TTL),
    ]
    cause = np.select([applies for applies, _ in rules], [cause for _, cause in rules], Cause.UNKNOWN)
    # A prompt that got shorter was rewritten, so it would have missed however long the entry lived.
    could_recover = (cause == Cause.EXPIRED) & ~(follows & is_itemised & (span < span[previous]))
    with_leader = (cause == Cause.CONCURRENT_START) & could_recover[leader]
    # Calls that start together share the fate of the first: on a shorter TTL, those that hit with it would race.
    after_lull = latest_in(family, family_gap >= short)
    source = np.where(starts_with(after_lull) & (calls.read[after_lull] > 0) & ~is_miss, after_lull, np.arange(count))
    source = np.where(with_leader, leader, source)
    gap, family_gap = np.where(source == np.arange(count), gap, family_gap[source]), family_gap[source]
    missed = np.where(is_miss, expected - calls.read, 0)
    return Reuse(
        priced,
        chain,
        family,
        in_task,
        previous,
        span,
        shared,
        expected,
        missed,
        gap,
        family_gap,
        lifetime,
        is_long,
        cause,
        could_recover | with_leader,
    )


def _dense(keys: Indexes) -> Indexes:
    return np.unique(keys, return_inverse=True)[1]


def paired(group: Indexes, tokens: Floats) -> Indexes:
    return group * 2**32 + np.minimum(tokens, 2**32 - 1).astype(np.intp)


def _shared_tokens(
    read: Floats, span: Floats, chain: Indexes, family: Indexes, follows: Mask, has_hash: Mask
) -> Floats:
    """With a hash, the shortest span cached under it. Without, what a task's first call read, or else its whole
    span if an earlier task began with a span of exactly that length."""
    shortest = np.full(len(span), np.inf)
    np.minimum.at(shortest, family, np.where(span > 0, span, np.inf))
    firsts = np.flatnonzero(~follows)
    is_repeat = np.zeros(len(span), np.bool_)
    is_repeat[firsts] = previous_in(paired(family[firsts], span[firsts])) >= 0
    first = latest_in(chain, ~follows)
    without_hash = np.where(read > 0, read, span * is_repeat)[first]
    return np.minimum(span, np.where(has_hash, shortest[family], without_hash))


def _is_long_ttl(write: Floats, write_long: Floats, chain: Indexes, family: Indexes, model: Indexes) -> Mask:
    """A call that writes nothing is on the TTL of the last write in its chain or family, else its model's usual one."""
    writes, is_long = write > 0, (write > 0) & (write_long == write)
    usual = (np.bincount(model, is_long) * 2 > np.bincount(model, writes))[model]
    source = latest_in(chain, writes)
    source = np.where(writes[source] & (model[source] == model), source, latest_in(family, writes))
    found: Mask = np.where(writes[source], is_long[source], usual)
    return found

"""Why each call did not read what it could have, and what that cost above the read price."""

from enum import IntEnum
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..catalog.tariffs import MILLION
from .lineage import RACE_SECONDS
from .log import prompt_tokens
from .prices import LONG, SHORT, PriceList, logged_ttls
from .sequence import any_in, at, group_numbers, latest, row_numbers

_FEWEST_SLIDES = 5


class Cause(IntEnum):
    FIRST_WRITE = 0
    EXPIRED = 1
    BROKE_INSIDE_TTL = 2
    UNDER_MINIMUM = 3
    MODEL_SWITCH = 4
    CONCURRENT_START = 5
    NEVER_MARKED = 6
    UNKNOWN = 7


def with_causes(calls: pd.DataFrame, prices: PriceList) -> pd.DataFrame:
    calls = calls.assign(is_too_short=~calls.caches & (prompt_tokens(calls) < prices.length_rule(calls).minimum))
    leader, may_be_unmarked = _race_leaders(calls), _may_be_unmarked(calls, prices)
    cause = _causes(calls, prices, _starts_with(calls, leader), may_be_unmarked)

    # A prompt that got shorter was rewritten, so it would have missed however long the entry lived.
    was_rewritten = calls.is_itemised & (calls.growth < 0)
    could_recover = ((cause == Cause.EXPIRED) | ~calls.caches) & ~was_rewritten
    with_leader = (cause == Cause.CONCURRENT_START) & at(could_recover, leader)
    is_break = cause.isin([Cause.BROKE_INSIDE_TTL, Cause.CONCURRENT_START]) & ~calls.is_compacted
    is_mendable = is_break & (calls.own_gap < calls.lifetime)

    premium = write_premium(calls, prices)
    lost = calls.missed * premium
    if not calls.caches.all():
        lost = lost.where(calls.caches, _lost_without_caching(calls, prices))
    return calls.assign(
        cause=cause,  # of its miss, or of its caching nothing
        lost=lost.clip(lower=0),  # dollars, to that cause
        first_written=((calls.span - calls.read - calls.missed) * premium * calls.caches).clip(lower=0),  # dollars
        may_be_unmarked=may_be_unmarked,
        could_recover=could_recover | with_leader,  # a longer-lived entry would have been read
        is_mendable=is_mendable,  # it missed a live entry through a break or a race
        slides=_slides(calls, is_mendable & ~calls.opens_task),  # that break came from dropping its oldest history
        burst_leader=leader.where(with_leader, _first_of_burst(calls, prices)),  # itself, if it started alone
    )


def dollars_by_cause(calls: pd.DataFrame) -> dict[Cause, float]:
    """New tokens have to be written once, whatever became of the rest of their call."""
    lost = calls.groupby("cause").lost.sum()
    dollars = {cause: float(lost.get(cause, 0)) for cause in Cause}
    dollars[Cause.FIRST_WRITE] += float(calls.first_written.sum())
    return dollars


def write_premium(records: pd.DataFrame, prices: PriceList) -> pd.Series:
    """Dollars for each token that was written, or sent in full to a free-write cache, instead of read."""
    rates, long_share = prices.rates(records), records.write_long / records.write.clip(lower=1)
    written: pd.Series = rates.write[SHORT] + (rates.write[LONG] - rates.write[SHORT]) * long_share
    premium: pd.Series = (written.where(records.write > 0, rates.input) - rates.read) / MILLION
    return premium


def _lost_without_caching(calls: pd.DataFrame, prices: PriceList) -> Any:
    """As much of the prompt as the provider would ever serve; all of one that is too short."""
    rates, rule, prompt = prices.rates(calls), prices.length_rule(calls), prompt_tokens(calls)
    return prompt.where(prompt < rule.minimum, rule.readable(prompt, prompt)) * (rates.input - rates.read) / MILLION


def _may_be_unmarked(calls: pd.DataFrame, prices: PriceList) -> pd.Series:
    """Zeros are no sign of a missing breakpoint where the provider marks by default, or the log omits only writes."""
    is_opt_in = prices.fact(calls, lambda model: model.caching == "opt_in")
    needs_marker = is_opt_in | any_in(calls.write > 0, calls.model_number)
    return ~calls.caches & needs_marker & (calls.counts_writes | ~any_in(calls.read > 0, calls.model_number))


def _causes(calls: pd.DataFrame, prices: PriceList, races: pd.Series, may_be_unmarked: pd.Series) -> pd.Series:
    """The first rule that applies."""
    prefix = calls.prefix.cat.codes
    is_same_text = calls.is_same_text | (calls.growth == 0)
    # A log without a count of writes may leave out most of a prompt, which then only seems too short.
    may_have_written = calls.is_itemised & ~calls.counts_writes & ~may_be_unmarked
    rules = [
        (calls.is_too_short & calls.counts_reads & ~may_have_written, Cause.UNDER_MINIMUM),
        (may_be_unmarked & calls.counts_reads & calls.counts_writes, Cause.NEVER_MARKED),
        (~calls.caches | ~calls.counts_reads, Cause.UNKNOWN),
        (calls.missed == 0, Cause.FIRST_WRITE),
        (calls.model_number != at(calls.model_number, calls.before), Cause.MODEL_SWITCH),
        (calls.follows & (prefix != at(prefix, calls.before)), Cause.BROKE_INSIDE_TTL),
        (calls.own_gap >= calls.lifetime, Cause.EXPIRED),
        (races, Cause.CONCURRENT_START),
        (calls.own_gap.notna() & _has_sharp_expiry(calls, prices) & is_same_text, Cause.BROKE_INSIDE_TTL),
    ]
    causes = np.select([applies for applies, _ in rules], [np.int8(cause) for _, cause in rules], Cause.UNKNOWN)
    return pd.Series(causes, calls.index, "int8")


def _slides(calls: pd.DataFrame, breaks: pd.Series) -> pd.Series:
    """In a sliding window, histories hit while they grow, and break on every call once they stop growing.

    Changing text breaks them at any length, and they go on growing. Each model and route may have its own window.
    """
    if breaks.sum() < _FEWEST_SLIDES:
        return breaks & False
    workload, prompt = group_numbers(calls.model_number, calls.route), prompt_tokens(calls)

    def typical(
        values: pd.Series, rows: pd.Series, statistic: Literal["mean", "median", "count"] = "mean"
    ) -> pd.Series:
        return values.where(rows).astype(float).groupby(workload).transform(statistic)

    usual_growth = typical(calls.growth, ~calls.opens_task & (calls.missed == 0))
    is_full = ~calls.opens_task & (prompt - calls.growth + usual_growth > typical(prompt, breaks, "median"))
    slides = breaks & is_full
    has_stopped_growing = typical(calls.growth, slides) < usual_growth / 2
    is_habit = typical(breaks, is_full & (calls.own_gap < calls.lifetime)) > 0.7
    return slides & has_stopped_growing & is_habit & (typical(slides, slides, "count") >= _FEWEST_SLIDES)


def _has_sharp_expiry(calls: pd.DataFrame, prices: PriceList) -> pd.Series:
    """Whether a gap shorter than the TTL proves that the entry was alive."""
    is_promised = prices.fact(calls, lambda model: not logged_ttls(model)[SHORT].best_effort)
    renews = prices.fact(calls, lambda model: all(ttl.renews for ttl in logged_ttls(model).values()))
    return is_promised & (renews | ~calls.is_long)


def _race_leaders(calls: pd.DataFrame) -> pd.Series:
    """A race is a run of misses in a family. Its leader is the call that opens the run, having read nothing."""
    is_miss = calls.missed > 0
    if not is_miss.any():
        return row_numbers(is_miss)
    follows_a_hit = (~is_miss & (calls.read > 0)).groupby(calls.family, sort=False).shift(fill_value=True)
    leader = latest(~is_miss | follows_a_hit | (calls.shared_gap >= calls.lifetime), calls.family)
    return leader.mask(at(calls.read > calls.common_tokens, leader), row_numbers(leader))


def _first_of_burst(calls: pd.DataFrame, prices: PriceList) -> pd.Series:
    """Calls that start together after a lull all hit on a long TTL. On a shorter one they would race."""
    shortest = prices.fact(calls, lambda model: logged_ttls(model)[SHORT].lifetime)
    first = latest(~(calls.shared_gap < shortest), calls.family)
    did_not_race = at(calls.read > 0, first) | ~calls.caches
    return first.where(_starts_with(calls, first) & did_not_race & (calls.missed == 0), row_numbers(first))


def _starts_with(calls: pd.DataFrame, first: pd.Series) -> pd.Series:
    """Whether each call opens a task before that other call has begun to answer."""
    answered = calls.time + calls.wait.fillna(RACE_SECONDS)
    return calls.opens_task & (first != row_numbers(first)) & (calls.time < at(answered, first))

"""What each call could have read, going by the calls before it.

A prompt has three nested *layers*, each with its `_tokens` and the `_gap` in seconds since they were last sent:

own      all that it would read from the live, intact entry of the call that it follows
shared   the part of that which its family's other tasks send too
common   the part of that which other families send too, as tenants do a system prompt
"""

import numpy as np
import pandas as pd

from .lineage import with_lineage
from .log import prompt_tokens
from .prices import SHORT, PriceList, logged_ttls
from .sequence import NO_ROW, any_in, at, constant, gaps, group_numbers, least_in

LAYERS = ("own", "shared", "common")
_AUTOMATIC_SLACK = 0.1  # an automatic cache leaves the last part of a prompt unread as a matter of course
_COMPACTED = 0.8  # a prompt that shrinks below this share of the one before had its history summarised


def with_reuse(calls: pd.DataFrame, prices: PriceList) -> pd.DataFrame:
    """For a call that cached nothing, the figures are what a breakpoint would do.

    A call's token counts are exact in 32 bits, which halves their memory.
    """
    prompt, rule = prompt_tokens(calls), prices.length_rule(calls)
    is_itemised = prices.fact(calls, lambda model: model.takes_markers) | (calls.write > 0)
    span = calls.read + calls.write
    if not is_itemised.all():  # an automatic cache does not say what it wrote: it takes all that it can
        span = span.where(is_itemised, np.maximum(calls.read, rule.cached(prompt)))
    calls = with_lineage(calls.assign(is_itemised=is_itemised, caches=span > 0), prices)
    if not calls.caches.all():
        span = span.where(calls.caches, _cacheable_tokens(calls, prompt))

    calls["span"] = span = span.astype("float32")  # what the call left cached
    calls["growth"] = (span - at(span, calls.before)).where(calls.follows)
    calls["is_compacted"] = span < (span - calls.growth) * _COMPACTED
    calls["shared_gap"] = gaps(calls.time, calls.family)
    calls["shared_tokens"] = _shared_tokens(calls)
    calls["own_gap"] = (calls.time - at(calls.time, calls.before)).where(calls.before != NO_ROW).astype("float32")
    calls["own_tokens"] = np.fmin(span, (span - calls.growth).fillna(calls.shared_tokens * (calls.before != NO_ROW)))
    if not is_itemised.all():
        readable = rule.readable(calls.own_tokens.astype(float), prompt)
        calls["own_tokens"] = calls.own_tokens.where(is_itemised, readable.astype("float32"))
    calls["common_tokens"], calls["common_gap"] = _common_layer(calls, prices)
    calls["missed"] = _missed_tokens(calls)  # of `own_tokens`
    return calls


def _cacheable_tokens(calls: pd.DataFrame, prompt: pd.Series) -> pd.Series:
    """The most that a breakpoint could cover: a conversation's whole prompt, or the shortest one under a hash.

    Where the log names neither, prompts count as one text only if all on their model are exactly as long.
    """
    shortest = least_in(prompt.where(prompt > 0), calls.family)
    is_conversation = any_in(~calls.opens_task & (prompt > at(prompt, calls.before)), calls.chain)
    is_one_text = calls.has_hash | ~any_in(prompt != shortest, calls.family)
    return prompt.where(is_conversation, np.fmin(prompt, shortest) * is_one_text)


def _shared_tokens(calls: pd.DataFrame) -> pd.Series:
    """With a hash, the shortest span cached under it. Without, what its task's first call read; or, if that read
    nothing, its whole span if an earlier task began with exactly as much."""
    firsts = calls.loc[~calls.follows, ["chain", "family", "span", "read", "has_own_text", "shared_gap", "lifetime"]]
    is_repeat = firsts.duplicated(["family", "span"])
    shown = firsts.read.mask(is_repeat & ((firsts.read == 0) | firsts.has_own_text), firsts.span)
    # A tenant's cold start would have read what its warm ones do.
    when_warm = least_in(firsts.read.where(firsts.shared_gap < firsts.lifetime), firsts.family)
    shown = shown.mask(firsts.has_own_text & (when_warm > shown), when_warm)
    tokens = calls.chain.map(shown.set_axis(firsts.chain))
    if calls.has_hash.any():
        tokens = tokens.mask(calls.has_hash, least_in(calls.span.where(calls.span > 0), calls.family))
    return pd.Series(np.fmin(calls.span, tokens), dtype="float32")


def _common_layer(calls: pd.DataFrame, prices: PriceList) -> tuple[pd.Series, pd.Series]:
    """What a call reads when its own family is cold, another family must have left. Equal lengths are one text."""
    model, read, time, family, lifetime = calls.model_number, calls.read, calls.time, calls.family, calls.lifetime
    has_sharp_expiry = prices.fact(calls, lambda each: not logged_ttls(each)[SHORT].best_effort)
    is_new = (calls.before == NO_ROW) & (time >= time.min() + lifetime)  # sooner, it may be warm from before the log
    is_cold = is_new | (has_sharp_expiry & (np.fmin(calls.own_gap, calls.shared_gap) >= lifetime))
    cold_reads = calls.loc[is_cold & (read > 0), ["family", "model_number", "read"]]
    shown = cold_reads.groupby("family").min()
    shown["families"] = shown.groupby(["model_number", "read"]).read.transform("size")
    shown = shown[shown.families > 1]  # what one family alone shows may have been sent by calls outside the log
    if shown.empty:
        return constant(np.float32(0), calls.index), constant(np.float32("nan"), calls.index)
    tokens = family.map(shown.read).fillna(0)

    # A family that never had the chance to show it is taken to start with its model's most usual text.
    usual = model.map(shown.sort_values(["families", "read"]).groupby("model_number").read.last()).fillna(0)
    could_have_read = is_cold & (gaps(time, model) < lifetime)
    is_untried = ~any_in(could_have_read, family) & any_in(read > 0, family) & (usual <= prompt_tokens(calls))
    tokens = tokens.mask(is_untried & (tokens == 0), usual).astype("float32")
    return tokens, gaps(time, model, tokens).where(tokens > 0)


def _missed_tokens(calls: pd.DataFrame) -> pd.Series:
    unread = calls.own_tokens - calls.read
    is_miss = calls.caches & (unread > calls.own_tokens * _AUTOMATIC_SLACK * ~calls.is_itemised)
    # Among mixed conversations, a call that reads exactly what another left behind has simply continued that one.
    is_unsure = is_miss & ~calls.is_same_text & (calls.read > 0) & ~calls.has_own_text
    if is_unsure.any():
        entry = group_numbers(
            pd.concat([calls.family, calls.family], ignore_index=True),
            pd.concat([calls.read, calls.span], ignore_index=True),
        )
        continues_another = entry[: len(calls)].isin(entry[len(calls) :])
        is_miss &= ~is_unsure | (calls.is_itemised & ~continues_another)
    return unread.where(is_miss, 0).astype("float32")

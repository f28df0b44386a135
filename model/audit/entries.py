"""How much each logged call would read if cache entries lived for another length of time."""

from typing import Any

import numpy as np
import pandas as pd

from ..catalog.schema import Ttl
from .log import prompt_tokens
from .prices import PriceList
from .reuse import LAYERS
from .sequence import any_in, at, gaps, group_numbers, row_numbers, spread_over


def entries_of(calls: pd.DataFrame, prices: PriceList, group: pd.Series) -> pd.DataFrame:
    """For each call and layer: its `_tokens`, its `_gap`, and whether a longer lifetime `_recovers` it."""
    entries = calls[["read", *(f"{layer}_{part}" for layer in LAYERS for part in ("tokens", "gap"))]]
    entries["lifetime"] = lifetime = calls.lifetime * calls.caches
    leader = calls.burst_leader  # calls that start together hit or miss together
    is_alone = leader == row_numbers(leader)
    if not is_alone.all():
        entries["shared_gap"], entries["common_gap"] = at(calls.shared_gap, leader), at(calls.common_gap, leader)
        entries["own_gap"] = calls.own_gap.where(is_alone, entries.shared_gap)
    entries["own_recovers"] = calls.could_recover
    entries["shared_recovers"] = calls.could_recover & (entries.shared_gap >= lifetime)
    entries["common_recovers"] = (entries.common_gap >= lifetime) & (calls.span >= calls.common_tokens)

    if (
        len(group.cat.categories) > 1
    ):  # a group that alone keeps its entries longer regains only what its own calls left
        in_family = at(gaps(calls.time, calls.family, group), leader)
        in_chain = entries.own_gap.where(at(group.cat.codes, calls.before) == group.cat.codes)
        on_model = at(gaps(calls.time, calls.model_number, calls.common_tokens, group), leader)
        inside_group = (in_chain.where(calls.follows & is_alone, in_family), in_family, on_model)
        for layer, own_calls_gap in zip(LAYERS, inside_group, strict=True):
            gap = entries[f"{layer}_gap"]
            entries[f"{layer}_gap"] = gap.mask(gap >= lifetime, np.maximum(gap, own_calls_gap))

    if not calls.caches.all():  # the log outranks the provider's rule, but only for calls that did cache
        rule, prompt = prices.length_rule(calls), prompt_tokens(calls)
        for column in (f"{layer}_tokens" for layer in LAYERS):
            entries[column] = entries[column].where(calls.caches, rule.readable(entries[column].astype(float), prompt))
    return entries


def read_within(entries: pd.DataFrame, seconds: float | pd.Series) -> pd.Series:
    """The log outranks the clock: a call that hit on its own TTL also hits on one at least as long."""
    still_alive = np.maximum(
        entries.shared_tokens * ~(entries.shared_gap >= seconds),
        entries.common_tokens * ~(entries.common_gap >= seconds),
    )
    regained: Any = entries.read
    for layer in LAYERS:
        is_regained = entries[f"{layer}_recovers"] & (entries[f"{layer}_gap"] < seconds)
        regained = np.maximum(regained, entries[f"{layer}_tokens"] * is_regained)
    is_lost = (entries.own_gap >= seconds) & ((entries.lifetime > seconds) | np.isinf(entries.own_gap))
    return pd.Series(regained).mask(is_lost, np.minimum(entries.read, still_alive))


def without_renewal(entries: pd.DataFrame, calls: pd.DataFrame, ttl: Ttl) -> pd.DataFrame:
    """On a TTL that reads do not renew, the gap is infinite wherever a shared prefix has run out."""
    is_own_history = calls.follows & (calls.span > calls.own_tokens)
    would_miss = ~is_own_history & ~(calls.is_long & (calls.read > 0))
    after_lull = calls.loc[~(calls.shared_gap < ttl.linger), ["family", "time"]]
    run_out, expires = [], dict[int, float]()
    for row, family, time in after_lull.itertuples():  # each expiry depends on the one before
        if time >= expires.get(family, -np.inf):
            run_out += [row] * (family in expires)
            expires[family] = time + ttl.lifetime
    has_run_out = would_miss & calls.index.isin(run_out)
    return entries.assign(**{gap: entries[gap].mask(has_run_out, np.inf) for gap in ("own_gap", "shared_gap")})


def idle_after(calls: pd.DataFrame, group: pd.Series) -> pd.Series:
    """How long each call's entry then lay unused. A history waits for its own task, a fixed prefix for any."""
    is_fixed = ~any_in(calls.growth.fillna(0) != 0, calls.chain)
    prefix = group_numbers(calls.family[is_fixed], calls.span[is_fixed], group[is_fixed])
    entry = spread_over(is_fixed, -1 - prefix).where(is_fixed, calls.chain - calls.chain.min())
    return (-calls.time.groupby(entry, sort=False).diff(-1)).fillna(np.inf).astype("float32")

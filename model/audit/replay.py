"""The same calls under each TTL, and with keep-alive pings. Only expiry changes: other misses stay misses."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ..analysis.strategy.tuning import MOST_PINGS
from ..catalog.schema import Ttl
from ..catalog.tariffs import MILLION, Usage
from ..forecast.keepalive import PING_TOKENS
from ..forecast.traffic import ping_interval
from .entries import entries_of, idle_after, read_within, without_renewal
from .log import TOKENS, prompt_tokens
from .prices import PriceList, logged_ttls
from .reuse import LAYERS
from .sequence import sum_by

_NEEDED = [
    *("time", *TOKENS, "modes", "model_number", "tariff", "billed"),
    *("family", "follows", "caches", "is_long", "span", "missed", "is_mendable"),
    *("own_tokens", "own_gap", "shared_tokens", "shared_gap"),
]


class Replay(NamedTuple):
    """One strategy. Calls on models that lack its TTL stay as they were billed. `by_group` has these columns:

    calls      how many it applies to
    caching    how many of those cache under it
    retimed    dollars saved on the calls that cached; negative where it costs more
    marked     dollars saved by breakpoints on calls that had none, for the prefixes on which they pay
    padded     dollars that padding would save besides, likewise
    mended     dollars that an end to breaks and races would save besides
    recovers   above 0 if it reads entries that had expired
    pings      the best cap; 0 for the TTL alone
    """

    ttl: str
    has_pings: bool
    by_group: pd.DataFrame


class _OnTtl(NamedTuple):
    """The calls that a TTL applies to."""

    calls: pd.DataFrame
    entries: pd.DataFrame
    prices: PriceList
    slot: str
    ttl: Ttl

    def saving(self, read: Any, span: Any, padding: Any = 0) -> pd.Series:
        """Of each call, if it reads that much of a span, and writes the rest."""
        usage = Usage(read, {self.slot: span - read}, prompt_tokens(self.calls) + padding - span, self.calls.output)
        saved: pd.Series = self.calls.billed - self.prices.rates(self.calls).cost(usage)
        return saved

    def read_worth(self) -> Any:
        """Of a token that is read instead of written."""
        rates = self.prices.rates(self.calls)
        return (rates.write[self.slot] - rates.read) / MILLION

    def only(self, rows: pd.Series) -> "_OnTtl":
        return self._replace(calls=self.calls[rows], entries=self.entries[rows])


def replays(calls: pd.DataFrame, prices: PriceList, group: pd.Series) -> list[Replay]:
    """Shortest TTL first. Best-effort caches offer no choice, and are not replayed. `group` is categorical."""
    offers: dict[tuple[float, str, str, bool], tuple[Ttl, list[int]]] = {}
    for number, model in enumerate(prices.models):
        for slot, ttl in logged_ttls(model).items():
            if not ttl.best_effort:
                offers.setdefault((ttl.lifetime, ttl.name, slot, ttl.renews), (ttl, []))[1].append(number)
    can_replay = calls.time.notna() & ((calls.caches & calls.counts_reads) | calls.may_be_unmarked | calls.is_too_short)
    if not (offers and can_replay.any()):
        return []
    needed = calls[_NEEDED].assign(group=group, idle=idle_after(calls, group))
    everything = _OnTtl(needed, entries_of(calls, prices, group), prices, "", Ttl())
    by_name: dict[tuple[str, bool], pd.DataFrame] = {}
    for (_, _, slot, _), (ttl, models) in sorted(offers.items()):
        trial = everything._replace(slot=slot, ttl=ttl).only(can_replay & calls.model_number.isin(models))
        if trial.calls.empty:
            continue
        if not ttl.renews:
            trial = trial._replace(entries=without_renewal(trial.entries, trial.calls, ttl))
        for name, has_pings, figures in _replay(trial):
            if (other := by_name.get((name, has_pings))) is not None:  # two providers' TTLs of one name
                figures = (figures + other).assign(pings=np.maximum(figures.pings, other.pings))
            by_name[name, has_pings] = figures
    return [Replay(*name, figures) for name, figures in by_name.items()]


def _replay(trial: _OnTtl) -> Iterator[Replay]:
    calls, entries, ttl = trial.calls, trial.entries, trial.ttl
    rule = trial.prices.length_rule(calls)
    span = calls.span if calls.caches.all() else calls.span.where(calls.caches, rule.cached(calls.span.astype(float)))
    read = read_within(entries, ttl.lifetime)
    saved = trial.saving(read, np.maximum(span, read))

    marked = padded = saved[:0]
    is_caching, is_unmarked = calls.caches, ~calls.caches & (calls.span > 0)
    if is_unmarked.any():
        marked = _where_it_pays(saved[is_unmarked & (span > 0)], calls.family)
        padded = _where_it_pays(_saved_by_padding(trial.only(is_unmarked & (span == 0))), calls.family)
        is_caching = is_caching | calls.index.isin(marked.index)
    is_mended = calls.is_mendable & (calls.own_gap < ttl.lifetime)

    total = partial(sum_by, group=calls.group)
    plain = pd.DataFrame(
        {
            "calls": total(calls.time.notna()),
            "caching": total(is_caching),
            "retimed": total(saved * calls.caches),
            "marked": total(marked),
            "padded": total(padded),
            "mended": total((calls.missed * trial.read_worth())[is_mended]),
            "recovers": total(calls.caches & (read > calls.read)),
            "pings": 0,
        }
    )
    yield Replay(ttl.name, False, plain)
    can_ping = ~calls.modes.str.contains("batch")  # the API refuses a ping inside a batch
    if ttl.pingable and can_ping.any():
        best = _best_pings(trial._replace(calls=calls.assign(span=span)), is_caching & can_ping)
        best = best.reindex(plain.index).fillna({"cap": 1, "saving": 0})
        gains = plain.assign(retimed=plain.retimed + best.saving, recovers=plain.recovers + (best.saving > 0))
        yield Replay(ttl.name, True, gains.assign(pings=best.cap))


def _where_it_pays(saved: pd.Series, family: pd.Series) -> pd.Series:
    """Only the calls of the families that gain as a whole."""
    return saved[saved.groupby(family[saved.index]).transform("sum") > 0]


def _saved_by_padding(trial: _OnTtl) -> pd.Series:
    """For the calls whose short prefix is shared."""
    calls, minimum = trial.calls, trial.prices.length_rule(trial.calls).minimum
    read = minimum * (trial.entries.shared_gap < trial.ttl.lifetime)
    return trial.saving(read, minimum, padding=minimum - calls.span)[calls.span == calls.shared_tokens]


def _best_pings(trial: _OnTtl, is_pinged: pd.Series) -> pd.DataFrame:
    """Each group's best `cap`, and its `saving`."""
    interval = ping_interval(trial.ttl.lifetime)
    idlers = trial.calls.loc[is_pinged & (trial.calls.idle >= interval), ["group", "idle", "span", "tariff"]]
    ping = trial.prices.rates(idlers).cost(Usage(idlers.span.astype(float), {}, PING_TOKENS, 0))
    last_ping = np.minimum(np.floor(idlers.idle / interval), MOST_PINGS)
    steps = [
        pd.DataFrame({"group": idlers.group.drop_duplicates(), "cap": 1, "gain": 0.0}),
        pd.DataFrame({"group": idlers.group, "cap": last_ping, "stops": ping}),
        *_gains_from_pings(trial, is_pinged),
    ]
    by_cap = pd.concat(steps).groupby(["group", "cap"], observed=True).sum().reset_index()
    so_far = by_cap.assign(paid=by_cap.stops * by_cap.cap).groupby("group", observed=True)
    still_pinging = so_far.stops.transform("sum") - so_far.stops.cumsum()
    by_cap["saving"] = (so_far.gain.cumsum() - so_far.paid.cumsum() - still_pinging * by_cap.cap).round(12)
    return (
        by_cap.loc[by_cap.groupby("group", observed=True).saving.idxmax()].astype({"group": "str"}).set_index("group")
    )


def _gains_from_pings(trial: _OnTtl, is_pinged: pd.Series) -> Iterator[pd.DataFrame]:
    """A call that came too late gains at up to three caps: those that first bridge the gap of each of its layers."""
    lifetime, interval = trial.ttl.lifetime, ping_interval(trial.ttl.lifetime)
    gap_columns = [f"{layer}_gap" for layer in LAYERS]
    late = trial.only(is_pinged & (trial.entries[gap_columns] >= lifetime).any(axis="columns"))
    if late.calls.empty:
        return
    caps = ((late.entries[gap_columns] - lifetime) // interval + 1).fillna(MOST_PINGS).clip(1, MOST_PINGS)
    read = read_within(late.entries, lifetime)
    for cap in np.sort(caps).T:
        read, before = read_within(late.entries, lifetime + cap * interval), read
        yield pd.DataFrame({"group": late.calls.group, "cap": cap, "gain": (read - before) * late.read_worth()})

"""The same calls under each TTL, and with keep-alive pings. Only expiry changes: other misses stay misses."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..cache.keepalive import PING_TOKENS, ping_interval
from ..catalog.schema import Ttl
from ..catalog.tariffs import MILLION, Usage
from ..scenario.scenario import Scenario
from .billing import logged_ttls
from .causes import Cause, Diagnosis
from .log import Floats, Indexes, Mask
from .reuse import Layer, Reuse
from .rows import Split, Threads, any_in, dense, paired

_MOST_PINGS = int(Scenario.fields()["keepalive_pings"].input.high)


class Replay(NamedTuple):
    """One strategy, with an entry for each group. Calls on models that lack its TTL stay as they were billed."""

    ttl: str
    pings: Indexes | None  # the best cap; None for the TTL alone
    calls: Floats  # how many it applies to
    caching: Floats  # how many of those cache under it
    retimed: Floats  # dollars saved on the calls that cached; negative where it costs more
    marked: Floats  # dollars saved by breakpoints on calls that had none, for the prefixes on which they pay
    padded: Floats  # dollars that padding would save besides, likewise
    mended: Floats  # dollars that an end to breaks and races would save besides
    recovers: Mask  # it reads entries that had expired

    @property
    def name(self) -> str:
        return self.ttl if self.pings is None else f"{self.ttl}+keepalive"

    def saving_of(self, group: int) -> float:
        return round(float(self.retimed[group] + self.marked[group]), 12)


class _Entries(NamedTuple):
    """What decides how much some calls read under any lifetime."""

    layers: list[Layer]  # longest first
    recovers: list[Mask]  # for each layer, whether a longer lifetime would have had it read
    read: Floats
    lifetime: Floats  # as logged; 0 for calls that cached nothing

    def take(self, rows: Indexes) -> "_Entries":
        layers, recovers = [layer.take(rows) for layer in self.layers], [mask[rows] for mask in self.recovers]
        return _Entries(layers, recovers, self.read[rows], self.lifetime[rows])

    def read_within(self, seconds: float | Floats) -> Floats:
        """The log outranks the clock: a call that hit on its own TTL also hits on one at least as long."""
        own, *others = self.layers
        kept, regained = np.zeros(len(self.read)), self.read
        for layer in others:
            kept = np.maximum(kept, layer.tokens * ~(layer.gap >= seconds))
        for layer, recovers in zip(self.layers, self.recovers, strict=True):
            regained = np.maximum(regained, layer.tokens * (recovers & (layer.gap < seconds)))
        is_lost = (own.gap >= seconds) & ((seconds < self.lifetime) | np.isinf(own.gap))
        return np.where(is_lost, np.minimum(self.read, kept), regained)


def replays(reuse: Reuse, diagnosis: Diagnosis, split: Split) -> list[Replay]:
    """Shortest TTL first. Best-effort caches offer no choice, and are not replayed."""
    calls, found = reuse.calls, dict[str, Replay]()
    offers: dict[tuple[float, str, str, bool], tuple[Ttl, list[int]]] = {}
    for index, model in enumerate(calls.models):
        for slot, ttl in logged_ttls(model).items():
            if not ttl.best_effort:
                offers.setdefault((ttl.lifetime, ttl.name, slot, ttl.renews), (ttl, []))[1].append(index)
    # Zeros that may only mean a log without write counts are no sign of a missing breakpoint.
    can_replay = ~np.isnan(calls.columns.time) & (reuse.caches | (diagnosis.cause != Cause.UNKNOWN))
    for (_, _, slot, _), (ttl, models) in sorted(offers.items()):
        rows = np.flatnonzero(np.isin(calls.model, models) & can_replay)
        for replay in _on_ttl(reuse, diagnosis, rows, slot, ttl, split) if len(rows) else ():
            found[replay.name] = _added(found[replay.name], replay) if replay.name in found else replay
    return list(found.values())


def _added(first: Replay, second: Replay) -> Replay:
    """Two providers' TTLs of one name."""
    sums = {
        name: getattr(first, name) + getattr(second, name) for name in Replay._fields if name not in ("ttl", "pings")
    }
    if first.pings is not None and second.pings is not None:
        sums["pings"] = np.maximum(first.pings, second.pings)
    return first._replace(**sums)


def _on_ttl(reuse: Reuse, diagnosis: Diagnosis, rows: Indexes, slot: str, ttl: Ttl, split: Split) -> Iterator[Replay]:
    entries, idle = _entries(reuse, diagnosis, rows, ttl, split), _idle_after(reuse, split)[rows]
    calls, split, caches = reuse.calls.take(rows), split.take(rows), reuse.caches[rows]
    columns, rates, family = calls.columns, calls.rates, reuse.lineage.family.group[rows]
    billed = calls.billed
    span = reuse.span[rows] * (caches | (reuse.span[rows] >= reuse.minimum[rows]))
    read = entries.read_within(ttl.lifetime)
    write = np.maximum(0, span - read)
    saved = billed - rates.cost(Usage(read, {slot: write}, columns.prompt - read - write, columns.output))

    def where_it_pays(dollars: Floats) -> Floats:
        return dollars * (np.bincount(family, dollars) > 0)[family]

    marked, padded = where_it_pays(saved * ~caches), np.zeros(len(rows))
    if (
        is_short := ~caches & (span == 0) & (reuse.span[rows] == reuse.shared.tokens[rows]) & (reuse.span[rows] > 0)
    ).any():
        length, rest = reuse.minimum[rows], columns.prompt - reuse.span[rows]
        hits = length * (reuse.shared.gap[diagnosis.shares_fate_of[rows]] < ttl.lifetime)
        padded = where_it_pays(
            is_short * (billed - rates.cost(Usage(hits, {slot: length - hits}, rest, columns.output)))
        )
    worth = (rates.write[slot] - rates.read) / MILLION  # of a token that is read instead of written
    is_mended = diagnosis.is_mendable[rows] & (reuse.own.gap[rows] < ttl.lifetime)
    plain = Replay(
        ttl.name,
        pings=None,
        calls=split.sum(np.ones(len(rows))),
        caching=split.sum(caches | (marked != 0)),
        retimed=split.sum(saved * caches),
        marked=split.sum(marked),
        padded=split.sum(padded),
        mended=split.sum(reuse.missed[rows] * worth * is_mended),
        recovers=split.sum((read > columns.read) & caches) > 0,
    )
    yield plain
    if ttl.pingable:
        ping = rates.cost(Usage(span, {}, np.full(len(rows), PING_TOKENS), np.zeros(len(rows))))
        is_pinged = caches | (marked != 0)
        yield _with_pings(plain, ttl, entries, idle, ping * is_pinged, worth * is_pinged, split)


def _with_pings(
    plain: Replay, ttl: Ttl, entries: _Entries, idle: Floats, ping: Floats, worth: Floats, split: Split
) -> Replay:
    """At each group's best cap. Pings touch only the calls on either side of a long idle stretch."""
    interval = ping_interval(ttl.lifetime)
    idlers = np.flatnonzero(idle >= interval)
    last_ping = np.minimum(np.floor(idle[idlers] / interval), _MOST_PINGS)
    stopping = split.take(idlers).sum_by_step(last_ping, ping[idlers], _MOST_PINGS)

    late = np.flatnonzero(np.logical_or.reduce([layer.gap >= ttl.lifetime for layer in entries.layers]))
    entries, worth = entries.take(late), worth[late]
    # A call gains at up to three caps: those that first bridge the gap of each of its layers.
    bridges = np.sort([np.floor((layer.gap - ttl.lifetime) / interval) + 1 for layer in entries.layers], axis=0)
    bridges = np.clip(np.nan_to_num(bridges, nan=_MOST_PINGS), 1, _MOST_PINGS)
    read, gaining = entries.read_within(ttl.lifetime), []
    for cap in bridges:
        read, before = entries.read_within(ttl.lifetime + cap * interval), read
        gaining.append(split.take(late).sum_by_step(cap, (read - before) * worth, _MOST_PINGS))

    one_more, saving = split.take(idlers).sum(ping[idlers]), np.zeros(split.size)
    best, best_cap = np.full(split.size, -np.inf), np.ones(split.size, np.intp)
    for cap, (stopped, *gains) in enumerate(zip(stopping, *gaining, strict=True), 1):
        saving += sum(gains) - one_more
        one_more -= stopped
        is_better = saving > best + 1e-12
        best[is_better], best_cap[is_better] = saving[is_better], cap
    return plain._replace(pings=best_cap, retimed=plain.retimed + best, recovers=plain.recovers | (best > 0))


def _entries(reuse: Reuse, diagnosis: Diagnosis, rows: Indexes, ttl: Ttl, split: Split) -> _Entries:
    fate, alone = diagnosis.shares_fate_of, diagnosis.shares_fate_of == np.arange(len(reuse.span))
    own = reuse.own._replace(gap=np.where(alone, reuse.own.gap, reuse.shared.gap[fate]))
    shared, common = (layer._replace(gap=layer.gap[fate]) for layer in (reuse.shared, reuse.common))
    if not ttl.renews:
        has_run_out = _runs_out(reuse, rows, ttl)
        own, shared = (layer._replace(gap=np.where(has_run_out, np.inf, layer.gap)) for layer in (own, shared))
    lifetime = reuse.lineage.lifetime * reuse.caches
    recovers = [
        diagnosis.could_recover,
        diagnosis.could_recover & (shared.gap >= lifetime),
        (common.gap >= lifetime) & (reuse.shared.tokens >= common.tokens),
    ]
    if split.size > 1:
        # A group that alone keeps its entries longer regains only what its own calls left.
        lineage, time = reuse.lineage, reuse.calls.columns.time
        in_family = Threads(paired(lineage.family.group, split.group)).since_previous(time)[fate]
        in_chain = np.where(split.group[lineage.before] == split.group, own.gap, np.nan)
        on_model = Threads(paired(dense(paired(reuse.calls.model, common.tokens)), split.group)).since_previous(time)
        gaps = (np.where(lineage.chain.follows & alone, in_chain, in_family), in_family, on_model[fate])
        own, shared, common = (
            layer._replace(gap=np.where(layer.gap >= lifetime, np.maximum(layer.gap, gap), layer.gap))
            for layer, gap in zip((own, shared, common), gaps, strict=True)
        )
    # The log outranks the catalog's minimum, but only for calls that did cache.
    layers = [
        layer._replace(tokens=layer.tokens * (reuse.caches | (layer.tokens >= reuse.minimum)))
        for layer in (own, shared, common)
    ]
    return _Entries(layers, recovers, reuse.calls.columns.read, lifetime).take(rows)


def _idle_after(reuse: Reuse, split: Split) -> Floats:
    """How long each call's entry then lay unused. A history waits for its own task, a fixed prefix for any."""
    time, span, chain = reuse.calls.columns.time, reuse.span, reuse.lineage.chain
    has_history = any_in(chain.group, span != span[chain.first()])
    same_prefix = Threads(paired(dense(paired(reuse.lineage.family.group, span)), split.group))
    return np.where(has_history, chain.until_next(time), same_prefix.until_next(time))


def _runs_out(reuse: Reuse, rows: Indexes, ttl: Ttl) -> Mask:
    """The calls that find a shared prefix gone, on a TTL that reads do not renew."""
    calls, lineage = reuse.calls.columns, reuse.lineage
    is_own_history = lineage.chain.follows & (reuse.span > reuse.own.tokens)
    would_miss = ~is_own_history & ~(lineage.is_long & (calls.read > 0))
    found, expires = np.zeros(len(calls.time), np.bool_), dict[int, float]()
    for row in rows[~(reuse.shared.gap[rows] < ttl.linger)].tolist():
        family = lineage.family.group.item(row)
        if calls.time[row] >= expires.get(family, -np.inf):
            found[row] = family in expires and would_miss[row]
            expires[family] = calls.time[row] + ttl.lifetime
    return found

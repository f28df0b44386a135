"""The same calls under each TTL, and with keep-alive pings. Only expiry changes: other misses stay misses."""

from typing import NamedTuple

import numpy as np

from ..cache.keepalive import PING_TOKENS, ping_interval
from ..catalog.schema import Ttl
from ..catalog.tariffs import Usage
from .billing import Priced, logged_ttls
from .log import Floats, Indexes, Mask
from .reuse import Reuse, latest_in, paired, previous_in


class Replay(NamedTuple):
    change: float  # in dollars, against the bill; calls on models without this TTL stay as they were billed
    pings: int = 0  # the best cap


def replays(reuse: Reuse) -> dict[str, Replay]:
    priced, timed = reuse.calls, ~np.isnan(reuse.calls.columns.time)
    offers: dict[tuple[str, str], tuple[Ttl, list[int]]] = {}
    for index, model in enumerate(priced.models):
        for slot, ttl in logged_ttls(model).items():
            if not ttl.best_effort:
                offers.setdefault((ttl.name, slot), (ttl, []))[1].append(index)
    found: dict[str, Replay] = {}

    def add(name: str, replay: Replay) -> None:
        found[name] = replay._replace(change=replay.change + found.get(name, Replay(0)).change)

    billed, idle = priced.billed, _idle_after(reuse)
    for (name, slot), (ttl, models) in offers.items():
        rows = np.flatnonzero(np.isin(priced.model, models) & timed)
        if not len(rows):
            continue
        gaps = (reuse.gap, reuse.family_gap) if ttl.renews else _gaps_with_fixed_expiry(reuse, rows, ttl)
        plain = _cost(reuse, priced.take(rows), rows, gaps, slot, ttl.lifetime)
        change = float((plain - billed[rows]).sum())
        add(name, Replay(change))
        if ttl.pingable:
            # Pings touch only the calls on either side of a long idle stretch, so only those are priced again.
            interval = ping_interval(ttl.lifetime)
            near = (idle[rows] >= interval) | (gaps[0][rows] >= interval) | (gaps[1][rows] >= interval)
            edge, calls = rows[near], priced.take(rows[near])
            by_cap = {}
            for cap in sorted({*range(1, 13), 16, 24, 32, 48, 64, 100}):
                pings = np.minimum(cap, np.floor(idle[edge] / interval)) * (reuse.span[edge] > 0)
                upkeep = calls.rates.cost(Usage(pings * reuse.span[edge], {}, pings * PING_TOKENS, pings * 0))
                by_cap[cap] = float(
                    (_cost(reuse, calls, edge, gaps, slot, ttl.lifetime + cap * interval) + upkeep - plain[near]).sum()
                )
            best = min(by_cap, key=by_cap.__getitem__)
            add(f"{name}+keepalive", Replay(change + by_cap[best], best))
    return found


def _cost(
    reuse: Reuse, priced: Priced, rows: Indexes, gaps: tuple[Floats, Floats], slot: str, seconds: float
) -> Floats:
    calls, lifetime, shared = priced.columns, reuse.lifetime[rows], reuse.shared[rows]
    gap, family_gap = (each[rows] for each in gaps)
    recoverable = reuse.could_recover[rows]
    # The log outranks the clock: a call that hit on its own TTL also hits on one at least as long.
    own_lapsed, shared_lapsed = gap >= seconds, family_gap >= seconds
    shorter = np.where(own_lapsed, np.where(shared_lapsed, 0, np.minimum(calls.read, shared)), calls.read)
    prefix_back = recoverable & ~shared_lapsed & (family_gap >= lifetime)
    longer = np.where(recoverable & ~own_lapsed, reuse.expected[rows], np.maximum(calls.read, shared * prefix_back))
    read = np.where((seconds < lifetime) | np.isinf(gap), shorter, longer)
    write = np.maximum(0, reuse.span[rows] - read)
    return priced.rates.cost(Usage(read, {slot: write}, calls.prompt - read - write, calls.output))


def _idle_after(reuse: Reuse) -> Floats:
    """How long each call's entry then lay unused. A history waits for its own task, a fixed prefix for any."""
    time, span = reuse.calls.columns.time, reuse.span

    def until_next(previous: Indexes) -> Floats:
        idle, later = np.full(len(time), np.inf), np.flatnonzero(previous >= 0)
        idle[previous[later]] = time[later] - time[previous[later]]
        idle[np.isnan(idle)] = np.inf
        return idle

    has_history: Mask = span != span[latest_in(reuse.chain, reuse.previous < 0)]
    grows = np.isin(reuse.chain, reuse.chain[has_history])
    return np.where(grows, until_next(reuse.previous), until_next(previous_in(paired(reuse.family, span))))


def _gaps_with_fixed_expiry(reuse: Reuse, rows: Indexes, ttl: Ttl) -> tuple[Floats, Floats]:
    """The gaps, made infinite where a shared prefix that reads do not renew has run out."""
    gap, family_gap, time = reuse.gap.copy(), reuse.family_gap.copy(), reuse.calls.columns.time
    expires: dict[int, float] = {}
    for row in rows[~(family_gap[rows] < ttl.linger)].tolist():
        family = reuse.family.item(row)
        if time[row] >= expires.get(family, -np.inf):
            is_own_history = reuse.previous[row] >= 0 and reuse.span[row] > reuse.expected[row]
            if family in expires and not is_own_history and reuse.calls.columns.read[row] * reuse.is_long[row] == 0:
                gap[row] = family_gap[row] = np.inf
            expires[family] = time[row] + ttl.lifetime
    return gap, family_gap

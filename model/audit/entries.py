"""How much each logged call would read if cache entries lived for another length of time."""

from typing import NamedTuple

import numpy as np

from ..catalog.schema import Ttl
from .causes import Diagnosis
from .log import Floats, Indexes, Mask
from .reuse import Layer, Reuse
from .rows import Split, Threads, any_in, dense, paired


class Entries(NamedTuple):
    """One value for each call."""

    layers: list[Layer]  # longest first
    recovers: list[Mask]  # for each layer, whether a longer lifetime would have had it read
    read: Floats
    lifetime: Floats  # as logged; 0 for calls that cached nothing

    def take(self, rows: Indexes) -> "Entries":
        layers, recovers = [layer.take(rows) for layer in self.layers], [mask[rows] for mask in self.recovers]
        return Entries(layers, recovers, self.read[rows], self.lifetime[rows])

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

    def without_renewal(self, reuse: Reuse, rows: Indexes, ttl: Ttl) -> "Entries":
        """On a TTL that reads do not renew, the gap is infinite wherever a shared prefix has run out."""
        calls, lineage = reuse.calls.columns, reuse.lineage
        is_own_history = lineage.chain.follows & (reuse.span > reuse.own.tokens)
        would_miss = ~is_own_history & ~(lineage.is_long & (calls.read > 0))
        has_run_out, expires = np.zeros(len(calls.time), np.bool_), dict[int, float]()
        for row in rows[~(reuse.shared.gap[rows] < ttl.linger)].tolist():
            family = lineage.family.group.item(row)
            if calls.time[row] >= expires.get(family, -np.inf):
                has_run_out[row] = family in expires and would_miss[row]
                expires[family] = calls.time[row] + ttl.lifetime
        *own_and_shared, common = self.layers
        layers = [layer._replace(gap=np.where(has_run_out, np.inf, layer.gap)) for layer in own_and_shared]
        return self._replace(layers=[*layers, common])


def entries_of(reuse: Reuse, diagnosis: Diagnosis, split: Split) -> Entries:
    fate, layers = diagnosis.shares_fate_of, [reuse.own, reuse.shared, reuse.common]
    is_alone, lifetime = fate == np.arange(len(fate)), reuse.lineage.lifetime * reuse.caches
    if not is_alone.all():
        gaps = np.where(is_alone, reuse.own.gap, reuse.shared.gap[fate]), reuse.shared.gap[fate], reuse.common.gap[fate]
        layers = [layer._replace(gap=gap) for layer, gap in zip(layers, gaps, strict=True)]
    own, shared, common = layers
    recovers = [
        diagnosis.could_recover,
        diagnosis.could_recover & (shared.gap >= lifetime),
        (common.gap >= lifetime) & (reuse.span >= common.tokens),
    ]
    if split.size > 1:  # a group that alone keeps its entries longer regains only what its own calls left
        gaps = _gaps_inside_groups(reuse, split, own.gap, fate)
        layers = [
            layer._replace(gap=np.where(layer.gap >= lifetime, np.maximum(layer.gap, gap), layer.gap))
            for layer, gap in zip(layers, gaps, strict=True)
        ]
    if not reuse.caches.all():  # the log outranks the catalog's minimum, but only for calls that did cache
        layers = [
            each._replace(tokens=each.tokens * (reuse.caches | (each.tokens >= reuse.minimum))) for each in layers
        ]
    return Entries(layers, recovers, reuse.calls.columns.read, lifetime)


def _gaps_inside_groups(reuse: Reuse, split: Split, own_gap: Floats, fate: Indexes) -> tuple[Floats, Floats, Floats]:
    lineage, time = reuse.lineage, reuse.calls.columns.time
    in_chain = np.where(split.group[lineage.before] == split.group, own_gap, np.nan)
    in_family = Threads(paired(lineage.family.group, split.group)).since_previous(time)[fate]
    common_text = dense(paired(reuse.calls.model, reuse.common.tokens))
    on_model = Threads(paired(common_text, split.group)).since_previous(time)[fate]
    return np.where(lineage.chain.follows & (fate == np.arange(len(fate))), in_chain, in_family), in_family, on_model


def idle_after(reuse: Reuse, split: Split) -> Floats:
    """How long each call's entry then lay unused. A history waits for its own task, a fixed prefix for any."""
    time, span, chain = reuse.calls.columns.time, reuse.span, reuse.lineage.chain
    idle = chain.until_next(time)
    fixed = np.flatnonzero(~any_in(chain.group, span != span[chain.first()]))
    prefix = paired(reuse.lineage.family.group[fixed], span[fixed])
    if split.size > 1:
        prefix = paired(dense(prefix), split.group[fixed])
    idle[fixed] = Threads(prefix).until_next(time[fixed])
    return idle

"""Which earlier call each call follows, and how long the entry that it left could live."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..catalog.schema import Model
from .billing import LONG, SHORT, Priced, logged_ttls
from .log import Floats, Indexes, Mask, constant
from .rows import Threads, dense, narrowed, paired


class Names(NamedTuple):
    """What the log says each call belongs to, as numbers. 0 is for a call that it says nothing of."""

    task: Indexes
    prefix: Indexes
    tenant: Indexes
    may_be_mixed: Mask  # its task may hold several conversations


class Lineage(NamedTuple):
    """A call follows the one before it in its *chain*: its task, else its prefix hash, else its family.

    A chain's first call follows the one before it in its *family*: the calls on one model with one prefix hash, and
    of one tenant where tenants have text of their own. Calls that cached nothing left nothing to read, so they form
    chains and families apart.
    """

    chain: Threads
    family: Threads
    before: Indexes  # the call that it follows; -1 for none
    in_task: Mask
    has_hash: Mask
    is_of_tenant: Mask  # its family is one tenant's
    is_known: Mask  # the log shows that it starts with the same text as the call that it follows
    is_long: Mask  # the model's longer TTL is in force
    lifetime: Floats  # of the entry that it would read


def per_call(calls: Priced, fact: Callable[[Model], float]) -> Floats:
    facts = narrowed(np.array([fact(model) for model in calls.models], np.float64))
    return constant(facts[0], len(calls.model), facts.dtype.type) if len(set(facts)) == 1 else facts[calls.model]


def trace_lineage(calls: Priced, names: Names, caches: Mask) -> Lineage:
    in_task, has_hash, count = names.task > 0, names.prefix > 0, len(calls.model)
    family = Threads((names.prefix.astype(np.intp) * len(calls.models) + calls.model) * 2 + caches)
    named_chain = np.where(in_task, names.task, names.task.max(initial=0) + names.prefix) * 2 + caches

    def chain_in(family: Threads) -> Threads:
        return Threads(np.where(in_task | has_hash, count + named_chain, family.group))

    chain = chain_in(family)
    is_long = _is_on_long_ttl(calls, chain, family)
    short = per_call(calls, lambda model: logged_ttls(model)[SHORT].lifetime)
    long = per_call(calls, lambda model: logged_ttls(model).get(LONG, logged_ttls(model)[SHORT]).lifetime)
    own_lifetime = np.where(is_long, long, short)

    is_of_tenant = np.zeros(count, np.bool_)
    if names.tenant.any():
        opens_task = ~(chain.follows & in_task) & caches
        is_of_tenant = _tenants_have_own_text(calls, names.tenant, family, opens_task, own_lifetime)
    if is_of_tenant.any():
        family = Threads(dense(paired(family.group, names.tenant * is_of_tenant)))
        chain = Threads(np.where(in_task, count + named_chain, family.group))

    before = np.where(chain.follows, chain.previous, family.previous)
    is_known = has_hash | (chain.follows & in_task & ~names.may_be_mixed)
    lifetime = np.where(before >= 0, own_lifetime[before], own_lifetime)
    return Lineage(chain, family, before, in_task, has_hash, is_of_tenant, is_known, is_long, lifetime)


def _is_on_long_ttl(calls: Priced, chain: Threads, family: Threads) -> Mask:
    """A call that writes nothing is on the TTL of the last write in its chain or family, else its model's usual one."""
    model, writes = calls.model, calls.columns.write > 0
    is_long: Mask = writes & (calls.columns.write_long == calls.columns.write)
    if not is_long.any():
        return is_long
    usual = (np.bincount(model, is_long) * 2 > np.bincount(model, writes))[model]
    source = chain.latest(writes)
    source = np.where(writes[source] & (model[source] == model), source, family.latest(writes))
    found: Mask = np.where(writes[source], is_long[source], usual)
    return found


def _tenants_have_own_text(calls: Priced, tenant: Indexes, family: Threads, opens_task: Mask, lifetime: Floats) -> Mask:
    """They do on a model where tasks read more after their own tenant's calls than after other tenants' alone."""
    time, read = calls.columns.time, calls.columns.read
    is_warm = opens_task & (tenant > 0) & (family.since_previous(time) < lifetime)
    follows_own = Threads(paired(family.group, tenant)).since_previous(time) < lifetime
    found = np.zeros(len(time), np.bool_)
    for model in np.unique(calls.model[is_warm]):
        on_model = calls.model == model
        after_own, after_others = (read[is_warm & on_model & side] for side in (follows_own, ~follows_own))
        if len(after_own) and len(after_others) and np.median(after_own) > np.median(after_others):
            found |= on_model & (tenant > 0)
    return found

"""Who leaks: a log by tenant, route or any other label, most avoidable dollars first."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from ..analysis.margins import TRIVIAL
from ..scenario.workloads import MOST_WORKLOADS, Workload, Workloads, linked
from .audit import Audit, months_of
from .causes import Cause
from .fit import Fit
from .fixes import Fix, Remedy, Strategy, find_fixes
from .log import ROUTE, TENANT, Indexes, Role
from .rows import Split

MOST_GROUPS = 1000  # that are listed; the totals cover all
NO_LABEL = "(none)"


class Group(NamedTuple):
    name: str
    calls: int
    billed: float
    read_share: float
    avoidable: float
    fixes: list[Fix]  # largest saving first
    example: str | None  # where to find the call that shows the first fix best
    best: Strategy | None
    billed_on_best: float


class Groups(NamedTuple):
    by: str
    listed: list[Group]
    number: int
    avoidable: float
    billed_on_own_ttls: float  # each on its own best strategy
    billed_on_one_ttl: float  # the cheapest for all

    @property
    def gains_from_own_ttls(self) -> bool:
        return self.billed_on_own_ttls < self.billed_on_one_ttl * (1 - TRIVIAL)


class Recast(NamedTuple):
    """A log's groups as the workloads of one product."""

    workloads: Workloads
    share: float  # of the log's bill that they stand for


def usual_label(found: Audit) -> str | None:
    """Tenant or route, whichever the log gives for more of its records."""
    shares = {}
    for name in (TENANT, ROUTE):
        if name in found.reading.groupable:
            labels = found.log.labels(name)
            shares[name] = round(float(np.array([bool(each) for each in labels.names])[labels.codes].mean()), 1)
    return max(shares, key=shares.__getitem__, default=None)


def who_leaks(found: Audit, by: str) -> Groups:
    """Groups with no priced record are left out. Raises `InputError` if the log has no such label."""
    labels, priced = found.log.labels(by), found.priced
    records = Split(labels.codes[priced.rows].astype(np.intp), len(labels.names))
    calls = records.take(priced.columns.role == Role.CALL)
    billed = records.sum(priced.billed)
    fixes = find_fixes(found.reuse, found.diagnosis, calls, billed, months_of(found.calendar))
    present = np.flatnonzero(np.bincount(records.group, minlength=records.size))
    ranked = present[np.lexsort((-billed[present], -fixes.avoidable[present].round(10)))][:MOST_GROUPS].tolist()

    by_group = {group: fixes.of(group) for group in ranked}
    examples = _examples(found, calls, by_group)
    counted = records.sum((priced.columns.role == Role.CALL) + np.nan_to_num(priced.columns.requests))
    read_share = records.sum(priced.columns.read) / np.maximum(1, records.sum(priced.columns.prompt))
    on_best = billed - fixes.saved_by_best()
    listed = [
        Group(
            name=labels.names[group] or NO_LABEL,
            calls=int(counted[group]),
            billed=float(billed[group]),
            read_share=float(read_share[group]),
            avoidable=float(fixes.avoidable[group]),
            fixes=by_group[group],
            example=found.log.where(found.reuse.calls.rows[examples[group]]) if by_group[group] else None,
            best=fixes.strategy(group),
            billed_on_best=float(on_best[group]),
        )
        for group in ranked
    ]
    for_all = min([found.billed, *found.replay.values()])
    return Groups(by, listed, len(present), float(fixes.avoidable.sum()), float(on_best.sum()), for_all)


def _examples(found: Audit, calls: Split, fixes: dict[int, list[Fix]]) -> Indexes:
    """For each group, the call that lost most to the cause of its first fix."""
    diagnosis, cause, needs_mending = found.diagnosis, np.full(calls.size, -1), np.zeros(calls.size, np.bool_)
    for group, own in fixes.items():
        if own:
            cause[group], needs_mending[group] = own[0].cause, own[0].remedy in (Remedy.KEEP_INTACT, Remedy.STAGGER)
    fits_cause = (diagnosis.cause == cause[calls.group]) & (diagnosis.is_mendable | ~needs_mending[calls.group])
    is_first_write = cause[calls.group] == Cause.FIRST_WRITE
    return calls.largest(np.where(is_first_write, diagnosis.first_written, diagnosis.lost * fits_cause))


def as_workloads(found: Audit, by: str) -> Recast | None:
    """The largest groups, each fitted by itself. None if no group can be."""
    labels, calls = found.log.labels(by), found.reuse.calls
    split = Split(labels.codes[calls.rows].astype(np.intp), len(labels.names))
    fitted: list[tuple[str, Fit]] = []
    for group in np.argsort(-split.sum(calls.billed), kind="stable")[:MOST_WORKLOADS]:
        name, fits = labels.names[group][:60] or NO_LABEL, found.fitter.by_model(split.group == group)
        fitted += [(f"{name}, {fit.label}" if len(fits) > 1 else name, fit) for fit in fits]
    fitted = sorted(fitted, key=lambda pair: -pair[1].whole_bill)[:MOST_WORKLOADS]
    if not fitted:
        return None
    names, fits = [name for name, _ in fitted], [fit for _, fit in fitted]
    texts = Counter(fit.shared_text for fit in fits if fit.shared_text)
    shared = [text for text, senders in texts.most_common(1) if senders > 1]
    priced_on = max(fit.scenario.priced_on for fit in fits)  # a product has one price date
    workloads = [
        Workload(
            fit.scenario.replace(priced_on=priced_on),
            name=f"{name} {place}" if names.count(name) > 1 else name,
            shares_prefix=fit.shared_text in shared,
        )
        for place, (name, fit) in enumerate(fitted, 1)
    ]
    return Recast(linked(workloads), sum(fit.whole_bill for fit in fits) / found.billed)

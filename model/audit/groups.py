"""Who leaks: a log by tenant, route or any other label, most avoidable dollars first."""

from collections import Counter
from typing import NamedTuple

import pandas as pd

from ..analysis.margins import TRIVIAL
from ..scenario.workloads import MOST_WORKLOADS, Workload, Workloads, linked
from .audit import Audit, months_of
from .causes import Cause
from .fit import Fit
from .fixes import CacheSetting, Fix, Remedy, find_fixes
from .log import ROUTE, TENANT, RecordRole, labels_of, place_of, prompt_tokens

MOST_GROUPS = 1000  # that are listed; the totals cover all
NO_LABEL = "(none)"


class LogGroup(NamedTuple):
    name: str
    calls: int
    billed: float
    read_share: float
    avoidable: float
    fixes: list[Fix]  # largest saving first
    example: str | None  # where to find the call that shows the first fix best
    best: CacheSetting | None
    billed_on_best: float


class GroupRanking(NamedTuple):
    by: str
    listed: list[LogGroup]
    number: int
    avoidable: float
    billed_on_own_ttls: float  # each on its own best setting
    billed_on_one_ttl: float  # the cheapest for all

    @property
    def gains_from_own_ttls(self) -> bool:
        return self.billed_on_own_ttls < self.billed_on_one_ttl * (1 - TRIVIAL)


class GroupWorkloads(NamedTuple):
    """A log's groups as the workloads of one product."""

    workloads: Workloads
    share: float  # of the log's bill that they stand for


def usual_label(audit: Audit) -> str | None:
    """Tenant or route, whichever the log gives for more of its records."""
    offered = [name for name in (TENANT, ROUTE) if name in audit.report.groupable]
    return max(offered, key=lambda name: round((audit.records[name] != "").mean(), 1), default=None)


def who_leaks(audit: Audit, by: str) -> GroupRanking:
    """Groups with no priced record are left out. Raises `InputError` if the log has no such label."""
    records = audit.records[audit.records.billed.notna()]
    labels = labels_of(records, audit.report, by).cat.remove_unused_categories()
    counted = records[["billed", "read"]].assign(
        calls=records.requests.fillna(0).astype(float).mask(records.role == RecordRole.CALL, 1),
        prompt=prompt_tokens(records),
    )
    totals = counted.groupby(labels, observed=False).sum().set_axis(labels.cat.categories)
    group = labels_of(audit.calls, audit.report, by).cat.set_categories(labels.cat.categories)
    fixes = find_fixes(audit.calls, audit.prices, group, totals.billed, months_of(audit.calendar))
    totals["avoidable"] = fixes.by_group.avoidable.round(12)
    totals["on_best"] = totals.billed - fixes.by_group.saved_by_best
    ranked = totals.sort_values(["avoidable", "billed"], ascending=False, kind="stable").head(MOST_GROUPS)

    own_fixes = {name: fixes.of(name) for name in ranked.index}
    examples = _examples(audit.calls, group, {name: own[0] for name, own in own_fixes.items() if own})
    listed = [
        LogGroup(
            name=str(name) or NO_LABEL,
            calls=int(total["calls"]),
            billed=total["billed"],
            read_share=total["read"] / max(1, total["prompt"]),
            avoidable=total["avoidable"],
            fixes=own_fixes[name],
            example=examples.get(str(name)),
            best=fixes.best_setting(str(name)),
            billed_on_best=total["on_best"],
        )
        for name, total in ranked.to_dict("index").items()
    ]
    for_all = min([audit.billed, *audit.replay.values()])
    return GroupRanking(by, listed, len(totals), float(totals.avoidable.sum()), float(totals.on_best.sum()), for_all)


def _examples(calls: pd.DataFrame, group: pd.Series, first_fixes: dict[str, Fix]) -> dict[str, str]:
    """For each group, the call that lost most to the cause of its first fix."""
    to_mend = [name for name, fix in first_fixes.items() if fix.remedy in (Remedy.KEEP_INTACT, Remedy.STAGGER)]
    cause = group.map({name: int(fix.cause) for name, fix in first_fixes.items()}).astype(float)
    fits_cause = (calls.cause == cause) & (calls.is_mendable | ~group.isin(to_mend))
    lost = calls.first_written.where(cause == Cause.FIRST_WRITE, calls.lost * fits_cause)
    worst = lost[cause.notna()].groupby(group, observed=True).idxmax()
    places = calls.loc[worst, ["file", "place", "id"]].iterrows()
    return {name: place_of(call) for name, (_, call) in zip(worst.index, places, strict=True)}


def as_workloads(audit: Audit, by: str) -> GroupWorkloads | None:
    """The largest groups, each fitted by itself. None if no group can be."""
    group = labels_of(audit.calls, audit.report, by)
    fitted: list[tuple[str, Fit]] = []
    for label in audit.calls.billed.groupby(group, observed=True).sum().nlargest(MOST_WORKLOADS).index:
        name, fits = label[:60] or NO_LABEL, audit.fitter.by_model(audit.calls[group == label])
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
    return GroupWorkloads(linked(workloads), sum(fit.whole_bill for fit in fits) / audit.billed)

"""The inputs that describe who shares a prompt: how many tenants, how uneven, and how much of the time active."""

from statistics import NormalDist

import numpy as np

from ..scenario.units import rounded
from .calendar import Calendar
from .fit_tasks import Inputs
from .log import Floats, Indexes
from .rows import Threads

_ACTIVITIES = np.geomspace(0.01, 1, 81)


def tenant_inputs(tenant: Indexes, starts: Floats, calendar: Calendar, lifetimes: list[float]) -> Inputs:
    """From the tenant and the time of each task."""
    threads = Threads(tenant)
    tasks = np.sort(np.bincount(threads.group))
    activity = 1 if calendar.period else _activity(tasks, threads.since_previous(starts), calendar, lifetimes)
    return {"tenants": len(tasks), "tenant_skew": round(_skew(tasks), 3), "tenant_activity": rounded(activity, 2)}


def _skew(tasks: Indexes) -> float:
    """The busiest tenth's share. Where a tenth is no whole number of tenants, the lognormal curve bridges the rest."""
    normal, busiest = NormalDist(), max(1, round(len(tasks) / 10))
    sigma = normal.inv_cdf(float(tasks[-busiest:].sum() / tasks.sum())) - normal.inv_cdf(busiest / len(tasks))
    return normal.cdf(max(0, sigma) + normal.inv_cdf(0.1))


def _activity(tasks: Indexes, gaps: Floats, calendar: Calendar, lifetimes: list[float]) -> float:
    """Counting a tenant's busy hours would take a small tenant for an idle one. Its gaps tell them apart: this is the
    activity at which tasks follow their tenant's last one within a TTL as often as the log's do."""
    sizes, tenants = np.unique(tasks, return_counts=True)
    rates = sizes / (calendar.active_days * calendar.window) * (1 + calendar.peak_ratio) / 2
    gaps = gaps[~(gaps == 0)]  # a fan-out is one arrival
    misfit = np.zeros(len(_ACTIVITIES))
    for lifetime in lifetimes:
        expected = np.exp(-np.outer(lifetime / _ACTIVITIES, rates)) @ (sizes * tenants) / tasks.sum()
        misfit += (expected - (~(gaps < lifetime)).mean()) ** 2
    is_as_good = misfit <= misfit.min() + 1 / len(gaps) ** 2
    return float(_ACTIVITIES[is_as_good].max())

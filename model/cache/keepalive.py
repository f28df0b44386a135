"""Pings that read an idle entry just before it would expire, wasted ones included."""

from ..catalog.tariffs import Usage
from .plan import Plan, ping_interval
from .tokens import Stretch
from .traffic import Lifetime
from .warmth import cold_chances

PING_TOKENS = 10  # a ping's own uncached message; it asks for no output


def pings_after(plan: Plan, stretch: Stretch, ends_task: bool) -> float:
    """Expected pings per task that keep alive what this stretch's calls cached."""
    cap, traffic = plan.scenario.keepalive_pings, plan.traffic
    if not stretch.slices:
        return 0
    if plan.prompt.moving:
        # Each task pings its own history. Nobody knows that it has ended, so its last call gets them all.
        interval = ping_interval(plan.prompt.moving.ttl)
        per_gap = sum(traffic.gap_outlasts(interval * ping) for ping in range(1, cap + 1))
        return (stretch.calls - ends_task) * per_gap + ends_task * cap
    # One timer for each prefix: its nth ping is sent in every idle stretch of n intervals, the night included.
    interval = ping_interval(plan.ttl)
    per_task = sum(cold_chances(traffic, Lifetime(interval * ping)).restarts for ping in range(1, cap + 1))
    return per_task * stretch.calls / plan.calls


def ping_usage(plan: Plan, stretch: Stretch, pings: float) -> Usage[float]:
    write: dict[str, float] = {}
    for part in stretch.slices:  # a stray miss makes a ping pay for a write
        write[part.ttl] = write.get(part.ttl, 0) + pings * part.tokens * plan.miss_rate
    return Usage(pings * stretch.cached * (1 - plan.miss_rate), write, pings * PING_TOKENS, 0)

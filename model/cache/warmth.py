"""The hit rate that traffic implies: by formula where one holds, else from a sample timeline."""

import math
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from ..scenario.units import DAY
from .traffic import Cold, Lifetime, Traffic

# The window formula puts a task's later calls inside the window. It is used while fewer than this share of
# calls both follow an expiry and spill past closing time.
_MOST_SPILL = 0.001


def derivation(traffic: Traffic, lifetime: Lifetime) -> Literal["steady", "window", "bursts", "timeline"]:
    """Which method holds for this traffic."""
    if not lifetime.renews or traffic.rotates_every or (traffic.fan_out > 1 and traffic.pause_share):
        return "timeline"
    if not traffic.starts_per_second:
        return "steady"
    lapse = traffic.gap_outlasts(lifetime.seconds)
    if traffic.burst_every:
        return "timeline" if lapse or traffic.pause_share or traffic.groups_per_day < 1 else "bursts"
    if traffic.window == DAY:
        return "steady"
    spill = lapse and lapse * (traffic.calls - 1) * traffic.gap_covered(DAY) / traffic.window
    return "timeline" if spill > _MOST_SPILL else "window"


@lru_cache(maxsize=8192)
def cold_chances(traffic: Traffic, lifetime: Lifetime) -> Cold:
    method, cover = derivation(traffic, lifetime), traffic.cover(lifetime.seconds)
    # The imports wait until here because they load NumPy, which steady traffic does without.
    if method == "timeline":
        from .timeline import cold_on_timeline

        return cold_on_timeline(traffic, lifetime)
    if method == "bursts":
        from .bursts import chance_alone_in_bursts

        alone = chance_alone_in_bursts(traffic, cover)
    elif method == "window":
        alone = _mean_over_window(traffic.starts_per_second, cover, traffic.window)
    else:
        alone = math.exp(-traffic.starts_per_second * cover)
    # `alone` is the chance that no other task has the entry warm. A later call also needs its own gap to lapse.
    lapse = traffic.gap_outlasts(lifetime.seconds)
    return Cold(alone, lapse * alone, alone * (1 + (traffic.calls - 1) * lapse) / traffic.fan_out)


def _mean_over_window(rate: float, cover: float, window: float) -> float:
    """The mean of exp(-rate * opening time within the last `cover` seconds), over the window."""

    def open_until(time: float) -> float:
        days, rest = divmod(time, DAY)
        return days * window + min(rest, window)

    def exposure(time: float) -> float:
        return rate * max(0, time - open_until(time - cover))

    corners = sorted({0, window, *(time for time in (cover % DAY, (cover + window) % DAY) if time < window)})
    total = 0.0
    for start, end in pairwise(corners):  # the exposure is linear between corners
        low, high = sorted((exposure(start), exposure(end)))
        total += (end - start) * math.exp(-low) * (-math.expm1(low - high) / (high - low) if high > low else 1)
    return min(1.0, total / window)

"""The chance that traffic leaves an entry cold, by whichever method holds for that traffic."""

import math
from enum import StrEnum, auto
from functools import lru_cache

from ..scenario.units import DAY
from .arrivals import chance_alone
from .traffic import Cold, Lifetime, Traffic

# The formula puts a task's later calls inside the daily window. It is used while fewer than this share of
# calls both follow an expiry and spill past closing time.
_MOST_SPILL = 0.001


class Method(StrEnum):
    FORMULA = auto()
    BURSTS = auto()
    FOOTPRINT = auto()
    TIMELINE = auto()


def method_for(traffic: Traffic, lifetime: Lifetime) -> Method:
    if not lifetime.renews or traffic.rotates_every:
        return Method.TIMELINE
    task = traffic.task
    lapse, is_irregular = task.gap_outlasts(lifetime.seconds), task.pause_share or not task.has_one_length
    if traffic.burst_every and traffic.starts_per_second:
        return Method.TIMELINE if lapse or is_irregular else Method.BURSTS
    if traffic.fan_out > 1 and is_irregular:
        return Method.FOOTPRINT
    if lapse and traffic.day.window < DAY and traffic.starts_per_second:
        spill = lapse * (task.calls - 1) * task.gap_covered(DAY) / traffic.day.window
        return Method.FOOTPRINT if spill > _MOST_SPILL else Method.FORMULA
    return Method.FORMULA


@lru_cache(maxsize=8192)
def cold_chances(traffic: Traffic, lifetime: Lifetime) -> Cold:
    method, cover = method_for(traffic, lifetime), traffic.task.cover(lifetime.seconds)
    if traffic.neighbours and method in (Method.BURSTS, Method.TIMELINE):
        return _beside_neighbours(traffic, lifetime)
    # The imports wait until here because they load NumPy, which the formula does without.
    if method is Method.TIMELINE:
        from .timeline import cold_on_timeline

        return cold_on_timeline(traffic, lifetime)
    if method is Method.FOOTPRINT:
        from .footprint import cold_by_footprint

        return cold_by_footprint(traffic, lifetime.seconds)
    if method is Method.BURSTS:
        from .bursts import chance_alone_in_bursts

        alone = chance_alone_in_bursts(traffic, cover)
    else:
        alone = chance_alone(traffic, cover)
    # `alone` is the chance that no other task has the entry warm. A later call also needs its own gap to lapse.
    lapse = traffic.task.gap_outlasts(lifetime.seconds)
    return Cold(alone, lapse * alone, alone * (1 + (traffic.task.calls - 1) * lapse) / traffic.fan_out)


def _beside_neighbours(traffic: Traffic, lifetime: Lifetime) -> Cold:
    """An approximation, for the methods that follow one workload's own clock."""
    own = traffic._replace(neighbours=())
    if not lifetime.renews and own.groups_per_day:  # they share each write, as more of its own tasks would
        groups = own.groups_per_day + sum(each.traffic.groups_per_day for each in traffic.neighbours)
        return cold_chances(own._replace(tasks_per_day=groups * own.fan_out), lifetime)
    idle = chance_alone(traffic._replace(copies=math.inf), lifetime.seconds)  # none of its own tasks are counted
    return Cold.mixed([(idle, cold_chances(own, lifetime))])

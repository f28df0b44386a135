"""How long a log is in days, and when in the day its tasks start."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..scenario.units import DAY, HOUR

Floats = NDArray[np.float64]
DAYS_A_MONTH = 30
_BURST_SECONDS = 60.0  # shorter gaps lie inside a burst
_FEWEST_IN_EXCERPTS, _LONGEST_EXCERPTS = 20, 8 * HOUR
_BY_CHANCE = 3  # what happens by chance about once in twenty times, as −log of that chance


class Calendar(NamedTuple):
    seconds: float  # from its first call to its last, less the pause between two excerpts
    days: float
    active_days: float
    window: float  # seconds of a day in which tasks start
    period: float | None  # of its bursts
    peak_ratio: float
    is_short: bool = False  # it covers less than a day, so only the user can say what a month of it is

    @property
    def months(self) -> float:
        return self.days / DAYS_A_MONTH

    def running(self, hours_a_day: float) -> "Calendar":
        """For a short log whose traffic goes on for that long each day. It never stands for less than itself."""
        covered, window = min(self.seconds, self.window * math.ceil(self.active_days)), hours_a_day * HOUR
        if not 0 < covered < window:
            return self
        return self._replace(days=covered / window, active_days=covered / window, window=window, peak_ratio=1)


def calendar_of(starts: Floats, last_call: float = 0) -> Calendar:
    """`starts` are in order. Days begin after the quietest stretch of the clock, so midnight splits no working day."""
    moments, period = np.unique(starts), period_of(starts)
    clock = np.unique(moments % DAY)
    quiet = np.diff(clock, append=clock[0] + DAY)
    longest, opens = float(quiet.max()), float(clock[(quiet.argmax() + 1) % len(clock)])
    step = period or (DAY - longest) / max(1, len(clock) - 1)
    window = min(DAY, DAY - longest + step)
    is_hourly_or_daily = not (clock % 3600).any()
    if not (period or is_hourly_or_daily) and longest < DAY / len(clock) * (math.log(len(clock)) + _BY_CHANCE):
        window, opens = DAY, moments[0]

    day, place = np.divmod(starts - opens + 1e-3, DAY)
    whole_days, busy_days = float(day[-1] - day[0]), len(np.unique(day))
    last_part = (place[-1] - place[0] + step) / window if window else 1
    if abs(1 - last_part) * len(moments) / busy_days < 2 * _BY_CHANCE and not period:
        last_part = 1
    days = max(1, whole_days + float(last_part), math.floor((last_call - starts[0]) / DAY))  # a task may last days
    # With few tasks a day, a day without any is no day off.
    days_off = whole_days + 1 - busy_days if len(moments) / busy_days > _BY_CHANCE else 0
    in_whole_days = place[starts < starts[0] + math.floor(days) * DAY]
    peak_ratio = _peak_ratio(in_whole_days / window) if window and not period else 1
    seconds = max(last_call, starts[-1]) - starts[0] + (period or 0)
    is_short = bool(seconds < DAY and min(window, seconds + 4 * HOUR) < DAY * 0.97)
    if excerpts := _seconds_in_two_excerpts(moments):
        seconds, is_short = excerpts, True
    active_days = max(1, days - days_off)
    return Calendar(float(seconds), days, active_days, window or DAY, period and min(DAY, period), peak_ratio, is_short)


def _seconds_in_two_excerpts(moments: Floats) -> float:
    """If the log is a few busy hours with one long pause in between, as two exports are. Otherwise 0."""
    pause = np.diff(moments).max(initial=0)
    seconds = float(moments[-1] - moments[0] - pause)
    return seconds if len(moments) >= _FEWEST_IN_EXCERPTS and seconds < _LONGEST_EXCERPTS < pause else 0


def period_of(starts: Floats) -> float | None:
    """The interval at which these times repeat, if they do."""
    gaps = np.diff(starts)
    gaps = gaps[gaps > _BURST_SECONDS]
    if len(gaps) < 4:
        return None
    typical = float(np.median(gaps))
    is_regular = (abs(gaps - typical) < typical * 0.05).mean() > 0.8
    return round(typical) if is_regular else None


def _peak_ratio(places: Floats) -> float:
    """Of the curve exp(κ · cos) that is as lopsided as these places in the window, less what chance explains."""
    places = np.unique(places)  # tasks that start together are one event
    count, angles = len(places), places * math.tau
    rayleigh = (np.cos(angles).sum() ** 2 + np.sin(angles).sum() ** 2) / count  # the test of a uniform clock
    if rayleigh < _BY_CHANCE:
        return 1
    length = min(0.99, math.sqrt((rayleigh - 1) / (count - 1)))
    kappa = length * (2 - length**2) / (1 - length**2)  # the usual approximation for a von Mises distribution
    return math.exp(kappa) / float(np.i0(kappa))

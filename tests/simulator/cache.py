"""A toy provider cache, visited one call at a time."""

from typing import NamedTuple

import numpy as np


class Visits(NamedTuple):
    """One entry in each array for each call that looks up a breakpoint."""

    key: np.ndarray  # stands for the text above the breakpoint
    time: np.ndarray
    wave: np.ndarray  # orders the calls of one instant; those of one wave all look before any of them writes
    life_if_found: np.ndarray
    life_if_missing: np.ndarray

    def take(self, rows):
        return Visits(*(column[rows] for column in self))


def joined(visits):
    return Visits(*map(np.concatenate, zip(*visits, strict=True)))


def found(visits):
    """Whether each visit finds its entry alive."""
    order = np.lexsort((visits.wave, visits.time))
    expires, written_by, alive = {}, {}, []
    in_order = zip(*(column.tolist() for column in visits.take(order)), strict=True)
    for key, time, wave, life_if_found, life_if_missing in in_order:
        until = expires.get(key, time)
        if until <= time:
            written_by[key] = (time, wave)
            expires[key] = time + life_if_missing
            alive.append(False)
        elif written_by[key] == (time, wave):
            alive.append(False)
        else:
            if time + life_if_found > until:
                expires[key] = time + life_if_found
            alive.append(True)
    answer = np.empty(len(order), bool)
    answer[order] = alive
    return answer


def found_in_a_loop(visits, length):
    """The same, where the run's end leads back to its start, so that nothing begins cold.

    Also gives the times before the start at which an entry was written.
    """
    visits = visits._replace(time=visits.time % length)
    lead_in = visits.take(visits.time >= length - 3 * visits.life_if_missing.max(initial=0))
    lead_in = lead_in._replace(time=lead_in.time - length)
    before, alive = np.split(found(joined([lead_in, visits])), [len(lead_in.time)])
    return alive, lead_in.time[~before]

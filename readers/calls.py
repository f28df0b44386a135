"""One record as a call."""

import math
from collections.abc import Sequence

import msgspec
import numpy as np

from ..model.audit.log import Columns, Labels, Reading, Role
from . import batch


class Call(msgspec.Struct, gc=False):
    """What a reader makes of one record. The numbers come first, in the order of `Columns`."""

    fresh: float
    read: float
    write: float  # at any TTL
    write_long: float  # the part of `write` at the model's longer TTL
    output: float
    time: float = math.nan  # of the request, where the log tells it apart from the answer
    answered: float = math.nan
    role: float = Role.CALL
    tier_tokens: float = math.nan  # for a bucket, a prompt size inside its price tier
    reported_cost: float = math.nan
    cache_effect: float = math.nan  # dollars that caching added, where the writes are not itemised
    searches: float = 0
    model: str = ""
    modes: tuple[str, ...] = ()
    task: str = ""  # a leading "?" marks one that may mix several conversations
    prefix: str = ""
    id: str = ""  # rows with the same id are one call, logged more than once


def batch_of(calls: Sequence[Call], name: str) -> batch.Batch:
    ids = batch.id_array([call.id for call in calls])
    arrays = {key: np.array([getattr(call, key) for call in calls], np.float64) for key in Columns._fields[:-1]}
    texts = {
        batch.MODEL: [call.model for call in calls],
        batch.MODES: [" ".join(call.modes) for call in calls],
        batch.TASK: [call.task for call in calls],
        batch.PREFIX: [call.prefix for call in calls],
        batch.SOURCE: [name] * len(calls),
    }
    labels = {key: Labels(np.arange(len(calls)), []).renamed(names) for key, names in texts.items()}
    return batch.Batch(len(calls), {**arrays, "id": ids, "identity": batch.hashed(ids)}, labels, Reading())

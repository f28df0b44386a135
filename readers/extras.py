"""What a row says besides its tokens: that it is a sum of calls, its searches, and its own charge."""

import math
import re

import numpy as np

from ..model.audit.log import RecordRole
from .cells import Floats
from .layout import ColumnLayout
from .names import is_in_dollars
from .rows import TOTAL
from .table import ROLE, RawTable

_NAMED_AS_SUM = re.compile(r"\(sum\)|^sum( of |\()", re.IGNORECASE)  # as dashboards and pivot tables head their columns
_DEAREST_TOKEN = 0.001  # dollars, more than any model's


def role_columns(table: RawTable, layout: ColumnLayout) -> dict[str, Floats]:
    """A row with a count of requests is their sum."""
    columns, is_sum = {}, table.holds(layout.conditions["sum"]) | layout.format.sums
    is_sum |= bool(_NAMED_AS_SUM.search(layout.input))
    for column in layout.labels.get("requests", [])[:1]:
        requests = table.counts(column, is_strict=False)
        is_sum |= (requests >= 0) & (requests > 1).any()
        columns["requests"] = np.where(is_sum | (requests == 1), requests, np.nan)
    for column in layout.labels.get("band", [])[:1] if layout.format.sums else []:
        columns["tier_tokens"] = table.parsed(column, _band_start, "")
    role = np.select([table.holds(layout.conditions["total"]), is_sum], [TOTAL, RecordRole.BUCKET], RecordRole.CALL)
    if ROLE in table.columns:
        role = np.where(table.frame[ROLE] == RecordRole.CALL, role, table.frame[ROLE].to_numpy(int))
    return columns | {"role": role}


def _band_start(label: str) -> float:
    """The shortest prompt in a band such as `≤ 200k`, `200k - 1M` or `> 100k`."""
    sizes = re.findall(r"(\d+)\s*([km]?)", label.lower())
    if not sizes:
        return math.nan
    if len(sizes) == 1 and not re.search("[>≥+]", label):
        return 0
    return int(sizes[0][0][:9]) * {"": 1, "k": 1e3, "m": 1e6}[sizes[0][1]] + 1


def charge_columns(table: RawTable, layout: ColumnLayout, tokens: Floats) -> dict[str, Floats]:
    """A gateway's own charge says nothing where the call went on the user's own key, nor does one in another currency."""
    columns = {}
    if "searches" in layout.labels:
        columns["searches"] = np.fmax(table.counts(layout.labels["searches"][0]), 0)
    is_void = np.zeros(table.size, np.bool_)
    for column in layout.labels.get("currency", [])[:1]:
        if "usd" not in layout.labels.get("cost", [""])[0].lower():
            is_void = ~table.holds({column: ["", "usd", "$", "us$"]})
    for column in layout.labels.get("own_key", [])[:1]:
        is_void |= table.holds({column: ["true"]}) | (table.dollars(column, is_strict=False) > 0)
    for label, name in (("cost", "charge"), ("cache_effect", "cache_effect")):
        for column in layout.labels.get(label, [])[:1]:
            dollars = table.dollars(column, is_strict="cache_effect" in layout.labels)
            is_void |= label == "cost" and _is_for_something_else(column, dollars, tokens)
            columns[name] = np.where(is_void, np.nan, dollars / 100 if column.lower().endswith("cents") else dollars)
    return columns


def _is_for_something_else(column: str, dollars: Floats, tokens: Floats) -> bool:
    """A column such as `Amount (USD)` may hold an order or an invoice. It does if no model is that dear."""
    is_vague = is_in_dollars(column) and "cost" not in column.lower()
    return is_vague and bool(np.nansum(dollars) > np.nansum(tokens) * _DEAREST_TOKEN)

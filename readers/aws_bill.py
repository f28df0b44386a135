"""AWS's Cost and Usage Report. It has a line for each kind of token, named in its usage type, and none for a request."""

import re

import numpy as np
import pandas as pd

from .names import INPUT, OUTPUT, READ, WRITE_LONG, WRITE_SHORT, normalized
from .table import RawTable

FORMAT = "AWS Cost and Usage Report"
# The first that matches a usage type, once its separators are taken out.
_KINDS = {READ: "cacheread", WRITE_LONG: "cachewrite.*1h", WRITE_SHORT: "cachewrite", INPUT: "input", OUTPUT: "output"}
_UNITS = {"1ktokens": 1e3, "ktokens": 1e3, "1mtokens": 1e6, "milliontokens": 1e6, "tokens": 1.0}
_NO_USE = "credit|refund|tax|fee|negation|discount$"  # line types
_CAPACITY = "provisioned|reserved|modelunit|tpm"  # usage types
_MARKETPLACE_UNIT = 1e6
_LONGEST_BAND = "> 1M"  # above the threshold of every model's price for long prompts
_MODEL = re.compile(r"[A-Z0-9]+-(.+?)-(cache|input|output)[-_]")


def is_its_header(names: list[str]) -> bool:
    return {"lineitemusagetype", "lineitemusageamount"} <= {*map(normalized, names)}


def as_tokens(table: RawTable) -> RawTable:
    """With a column for each kind of token. Lines for anything but tokens have none."""
    named = {normalized(column): column for column in table.columns}

    def texts(*names: str) -> pd.Series:
        column = next((named[name] for name in names if name in named), None)
        return table.texts(column).str.normalize("NFKC") if column else pd.Series("", table.frame.index, "str")

    usage_type, unit, line_type = texts("lineitemusagetype"), texts("pricingunit"), texts("lineitemlineitemtype")
    words = usage_type.str.lower().str.replace("[^a-z0-9]", "", regex=True)
    cost = table.dollars(named["lineitemunblendedcost"], is_strict=False) if "lineitemunblendedcost" in named else 0
    amount = table.dollars(named["lineitemusageamount"], is_strict=False)
    is_use = ~line_type.str.contains(_NO_USE, case=False) & ~(np.less(cost, 0) & (amount >= 0))
    is_tokens = is_use & (words + unit.str.lower()).str.contains("token")
    is_marketplace = usage_type.str.contains(":")
    scale = unit.map(normalized).map(_UNITS).mask(is_marketplace & (unit.str.lower() == "units"), _MARKETPLACE_UNIT)
    tokens = (scale.astype(float) * amount).round()
    kind = np.select([words.str.contains(pattern) for pattern in _KINDS.values()], list(_KINDS), "")
    is_read = is_tokens & (kind != "") & (tokens >= 0)

    resources, products = texts("lineitemresourceid"), texts("productproductname", "productservicename")
    is_regional = is_marketplace & ~words.str.contains("global")
    columns = {
        "time": texts("lineitemusagestartdate"),
        "model": [*map(_model, usage_type, resources, products)],
        "service_tier": usage_type.mask(is_regional, usage_type + " regional"),
        "context_window": np.where(words.str.contains("longcontext|lctx"), _LONGEST_BAND, ""),
        "cost": texts("lineitemunblendedcost"),
        "currency": texts("lineitemcurrencycode"),
        "account": texts("lineitemusageaccountid"),
        **{column: table.frame[column] for name, column in named.items() if name.startswith("resourcetags")},
        **{name: (tokens * (kind == name)).where(is_read) for name in _KINDS},
    }
    by_kind = RawTable(pd.DataFrame(columns), table.files, table.places, FORMAT)
    by_kind.refuse((is_tokens & ~is_read).to_numpy(), "its usage type, amount or pricing_unit is not understood")
    is_capacity = is_use & ~is_tokens & products.str.contains("Bedrock") & words.str.contains(_CAPACITY)
    by_kind.refuse(is_capacity.to_numpy(), "it is for a model's capacity, which is not billed by the token")
    return by_kind


def _model(usage_type: str, resource: str, product: str) -> str:
    if re.search(":(foundation-model|inference-profile)/", resource):
        return resource
    return match[1] if ":" not in usage_type and (match := _MODEL.match(usage_type)) else product

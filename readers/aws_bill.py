"""AWS's Cost and Usage Report. It has a line for each kind of token, named in its usage type, and none for a request."""

import re
from typing import Any

from .names import INPUT, OUTPUT, READ, WRITE, WRITE_LONG, squashed
from .table import Table, text_of

FORMAT = "AWS Cost and Usage Report"
_KINDS = {
    READ: r"cache-?read",
    WRITE_LONG: r"cache-?write.*1-?h",
    WRITE: r"cache-?write",
    INPUT: r"input-?token",
    OUTPUT: r"output-?token",
}
_UNITS = {"1ktokens": 1e3, "1mtokens": 1e6, "milliontokens": 1e6, "tokens": 1.0}
_MARKETPLACE_UNIT = 1e6
_MODEL = re.compile(r"[A-Z0-9]+-(.+?)-(cache|input|output)-")


def is_its_header(names: list[str]) -> bool:
    return {"lineitemusagetype", "lineitemusageamount"} <= {*map(squashed, names)}


def as_tokens(table: Table) -> Table:
    """With a column for each kind of token. Lines for anything else have none."""
    named = {squashed(column): column for column in table.columns}

    def texts(*names: str) -> list[str]:
        column = next((named[name] for name in names if name in named), None)
        return [*map(text_of, table.columns[column])] if column else [""] * table.size

    amounts = table.dollars(named["lineitemusageamount"], is_strict=False)
    usage_types, units, line_types = texts("lineitemusagetype"), texts("pricingunit"), texts("lineitemlineitemtype")
    tokens: dict[str, list[int | None]] = {kind: [None] * table.size for kind in _KINDS}
    problems = {}
    for row, usage_type in enumerate(usage_types):
        kind = next((kind for kind, pattern in _KINDS.items() if re.search(pattern, usage_type, re.IGNORECASE)), None)
        is_use = line_types[row].endswith("Usage") or not line_types[row]  # and no credit, refund or tax
        if not (kind and is_use and "token" in usage_type.lower()):
            continue
        unit = _MARKETPLACE_UNIT if ":" in usage_type and units[row] == "Units" else _UNITS.get(squashed(units[row]))
        if unit and amounts[row] >= 0:
            tokens[INPUT][row] = 0
            tokens[kind][row] = round(amounts[row] * unit)
        else:
            problems[row] = "its amount or its pricing_unit is not understood"
    resources, products = texts("lineitemresourceid"), texts("productproductname", "productservicename")
    columns: dict[str, Any] = {
        "time": texts("lineitemusagestartdate"),
        "model": [*map(_model, usage_types, resources, products)],
        "service_tier": usage_types,
        "account": texts("lineitemusageaccountid"),
    }
    columns |= {column: table.columns[column] for name, column in named.items() if name.startswith("resourcetags")}
    found = Table(columns | tokens, table.places, FORMAT)
    found.problems = problems
    return found


def _model(usage_type: str, resource: str, product: str) -> str:
    if re.search(":(foundation-model|inference-profile)/", resource):
        return resource
    return match[1] if (match := _MODEL.match(usage_type)) else product

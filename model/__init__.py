"""The cost of prompt caching, as pure functions."""

from .catalog import Catalog, Model
from .catalog_files import load_catalog
from .cost import Bill, BreakEven, Estimate, Kinds, estimate
from .inputs import InputError
from .scenario import Scenario

__all__ = [
    "Bill",
    "BreakEven",
    "Catalog",
    "Estimate",
    "InputError",
    "Kinds",
    "Model",
    "Scenario",
    "estimate",
    "load_catalog",
]

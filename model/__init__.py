"""The cost of prompt caching, as pure functions."""

from .advice import Advice, advise
from .catalog import Catalog, Model
from .catalog_files import load_catalog
from .cost import Bill, BreakEven, Estimate, Kinds, estimate
from .inputs import InputError
from .scenario import Scenario

__all__ = [
    "Advice",
    "Bill",
    "BreakEven",
    "Catalog",
    "Estimate",
    "InputError",
    "Kinds",
    "Model",
    "Scenario",
    "advise",
    "estimate",
    "load_catalog",
]

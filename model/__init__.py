"""The cost of prompt caching, as pure functions."""

from .analysis.advice import Advice, advise
from .catalog.files import load_catalog
from .catalog.schema import Catalog, Model
from .estimate import Bill, BreakEven, Estimate, Kinds, estimate
from .scenario.inputs import InputError
from .scenario.scenario import Scenario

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

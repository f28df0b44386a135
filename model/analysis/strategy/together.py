"""Advice for workloads that share a prefix, where what saves one a little can cost the others more."""

from collections.abc import Sequence
from typing import NamedTuple

from ...catalog.lookup import Catalog
from ...product import Product, with_one_changed
from ..layout.edits import PricedEdit
from .advice import Advice


class Advised(NamedTuple):
    advice: tuple[Advice, ...]  # for each workload
    edits: tuple[PricedEdit | None, ...]
    product: Product  # with all of it applied


def advise_together(
    product: Product, advice: Sequence[Advice], catalog: Catalog, edits: Sequence[PricedEdit | None] = ()
) -> Advised:
    """Workloads change in turn, each by its edit or else its setting, but never so that the total rises."""
    kept_advice, kept_edits = list(advice), list(edits) or [None] * len(advice)
    for number, (own, edit) in enumerate(zip(advice, kept_edits, strict=True)):
        if edit:
            edited = with_one_changed(product, number, edit.result.plan.scenario, catalog)
            if edited.cost("month") <= product.cost("month"):
                product = edited
                continue
            kept_edits[number] = None
        if own.best_alone is not own.current:
            switched = with_one_changed(product, number, own.best_alone.scenario, catalog)
            if switched.cost("month") <= product.cost("month"):
                product = switched
            else:
                kept_advice[number] = own._replace(harms_others=True)
    return Advised(tuple(kept_advice), tuple(kept_edits), product)

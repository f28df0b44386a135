"""What a page that prices one workload leaves out of the calculator's answer."""

from ...model import Scenario
from ..document import Verdict
from .phrases import joined, named


def with_scope(verdict: Verdict, scenario: Scenario, workload: str) -> Verdict:
    """`workload` names the scenario, if it is one of several."""
    sentences = {
        verdict.detail: verdict.detail,
        f"All figures are for {named(workload)} alone.": workload,
        "Each range is taken at its middle.": scenario.ranges or any(block.ranges for block in scenario.blocks),
    }
    return verdict._replace(detail=joined(sentences, " "))

"""The forecast beside the bills of real traffic. `python -m benchmarks real_traffic all` lists every case."""

import os
import sys
from pathlib import Path

from cachecost.model import load_catalog
from tests import real_cases

_SETS = {
    "Reference cases": real_cases.published_cases,
    "Tenants: other volumes, single days": real_cases.other_tenant_cases,
    "Tenants: next week, from this week's inputs": real_cases.next_week_cases,
    "Coding sessions: by model, user and part": real_cases.other_session_cases,
}


def main(detail=""):
    if not os.environ.get("CACHECOST_REFERENCE_DATA"):
        sys.exit("Set CACHECOST_REFERENCE_DATA to the reference data folder.")
    reference, catalog = Path(os.environ["CACHECOST_REFERENCE_DATA"]), load_catalog()
    scores = {name: real_cases.score(cases(reference), catalog) for name, cases in _SETS.items()}
    print("| Traffic | Cases | Median error | Worst | Verdict right | TTL right | Most overpaid by a wrong TTL |")
    print("|---|---:|---:|---:|---:|---:|---:|")
    for name, score in scores.items():
        right = sum(share == 0 for share in score.overpaid)
        print(
            f"| {name} | {len(score.errors)} | {score.median:.1%} | {score.worst:.1%} "
            f"| {sum(score.verdicts)} of {len(score.verdicts)} | {right} of {len(score.overpaid)} "
            f"| {max(score.overpaid):.1%} |"
        )
    if detail:
        for score in scores.values():
            print("", *(f"{error:+7.1%}  {case}" for case, error in score.errors.items()), sep="\n")

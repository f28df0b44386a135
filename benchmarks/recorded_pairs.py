"""`diff` beside what providers reported, on public recordings of consecutive requests."""

import gzip
import json
import os
from collections import defaultdict
from pathlib import Path

from cachecost.model import load_catalog
from cachecost.model.diff.comparison import compare_requests
from cachecost.readers.requests import read_pair

# Gemini and Bedrock name the model in the address, which was not recorded. These stand in for it.
_UNNAMED = {"gemini": "gemini-2.5-flash", "bedrock": "claude-sonnet-4-5"}


def recorded_pairs(folder=None):
    """Each record, and its two requests."""
    folder = folder or os.environ["CACHECOST_REFERENCE_DATA"]
    with gzip.open(Path(folder, "data", "request_pairs.jsonl.gz")) as file:
        for record in map(json.loads, file):
            named = [(side, json.dumps(record[side]["request"]).encode()) for side in ("first", "second")]
            yield record, read_pair(*named)


def stand_in(record, catalog):
    return catalog.get(_UNNAMED.get(record["provider"], ""))


def scores(folder=None, *, with_size=False):
    """By provider, what became of each pair. `with_size` gives `diff` the reported length of the second prompt."""
    catalog, found = load_catalog(), defaultdict(list)
    for record, requests in recorded_pairs(folder):
        reported = record["second"]["reported"]
        size = reported["prompt_total"] if with_size else None
        share = compare_requests(*requests, catalog, size, stand_in(record, catalog)).read_share
        if share is None:
            result = "cannot tell"
        elif abs(share - reported["cache_read"] / reported["prompt_total"]) <= 0.1:
            result = "within"
        else:
            result = "other" if reported["cache_read"] else "missed"
        found[record["provider"]].append(result)
    return dict(sorted(found.items())) | {"all": [result for results in found.values() for result in results]}


def main():
    print(
        "| Provider | Pairs | Within 10 points | Provider read nothing | Off otherwise | Cannot tell | Within, given the size |"
    )
    print("|---|" + "---:|" * 6)
    sized = scores(with_size=True)
    for provider, results in scores().items():
        counts = [results.count(result) for result in ("within", "missed", "other", "cannot tell")]
        print("|", " | ".join(map(str, [provider, len(results), *counts, sized[provider].count("within")])), "|")

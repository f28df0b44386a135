"""The header of a usage CSV: where it stands, its separator, and what each column holds."""

import csv
import re

from ..model import InputError
from ..model.scenario.inputs import quoted

HEADER_WITHIN = 50  # lines
# Header names are compared in lower case, letters and digits only. Where several match, the first wins.
_NAMES = {
    "time": "time timestamp trequest createdat created datetime requesttime starttime usagedateutc date ts",
    "answered": "tfirst",
    "model": "model modelversion modelpermaslug modelid modelname",
    "input": "inputtokens input uncachedinputtokens usageinputtokensnocache fresh freshtokens",
    "prompt": "prompttokens tokensprompt totalinputtokens",
    "read": "cacheread cachereadtokens cachereadinputtokens readtokens read usageinputtokenscacheread",
    "cached": "cachedtokens tokenscached cachedinputtokens",
    "write": "cachewrite cachewritetokens cachewriteinputtokens cachecreationinputtokens cachecreationtokens writetokens write",
    "short": "cachewrite5m cachewrite5mtokens write5m cachewrite30m write30m usageinputtokenscachewrite5m",
    "long": "cachewrite1h cachewrite1htokens write1h cachewrite12h write12h usageinputtokenscachewrite1h",
    "ttl": "ttl cachettl",
    "output": "outputtokens output completiontokens tokenscompletion tokensout tokensoutput usageoutputtokens",
    "task": "task taskid session sessionid conversation conversationid",
    "prefix": "prefixhash prefix",
    "id": "generationid responseid",
    "mode": "mode servicetier usagetype variant",
    "speed": "speed",
    "geo": "inferencegeo",
    "tier": "contextwindow",
    "searches": "websearchcount",
    "cost": "costtotal",
    "cache_effect": "costcache",
    "own_key": "byokusageinference",
}
COUNTS = {"input", "prompt", "read", "cached", "write", "short", "long", "output"}


def _key(name: str) -> str:
    """Without a unit in brackets, unless that is a TTL."""
    return re.sub(r"\((?!\d+ ?[mh]\)).*\)|[^a-z0-9]", "", name.lower())


def find_header(top: list[str], name: str) -> tuple[int, str, list[str]]:
    inputs = {*_NAMES["input"].split(), *_NAMES["prompt"].split()}
    for number, line in enumerate(top):
        for delimiter in ",;\t|":
            try:
                header = [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
            except csv.Error:
                continue
            keys = set(map(_key, header))
            if len(header) > 1 and keys & inputs:
                return number, delimiter, header
            if {"tokentype", "costusd"} <= keys:
                raise InputError(name, "is a Console cost export, which holds no tokens. Use the token export.")
    raise InputError(
        name,
        f"is neither JSON nor a CSV with an input_tokens or prompt_tokens column in its first {HEADER_WITHIN} lines.",
    )


def find_columns(header: list[str], name: str) -> dict[str, int]:
    keys = list(map(_key, header))
    found = {
        column: keys.index(known[0])
        for column, names in _NAMES.items()
        if (known := [each for each in names.split() if each in keys])
    }
    for column in found.keys() & COUNTS:
        if keys.count(keys[found[column]]) > 1:
            raise InputError(name, f"has two columns named {quoted(header[found[column]])}.")
    has_both = found.keys() & {"read", "cached"} and found.keys() & {"write", "short", "long"}
    for index, key in enumerate(keys):  # ignoring a cache column would price its tokens wrongly
        could_be_billed = re.search("cach.*(1h|12h)" if has_both else "cach", key) and not re.search(
            "cost|rate|key|saving", key
        )
        if could_be_billed and index not in found.values():
            raise InputError(
                name,
                f"has a column {quoted(header[index])} that is not understood. Name it cache_read, cache_write or cache_write_1h.",
            )
    return found


def is_console_export(header: list[str]) -> bool:
    return "usageinputtokensnocache" in map(_key, header)

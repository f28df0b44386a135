"""Reads the built-in price files, then the user's own on top."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

import msgspec

from ..scenario.inputs import InputError, quoted, suggestion
from ..scenario.units import parse_date, parse_duration, parse_share
from ..scenario.yaml_text import MOST_BYTES, read_mapping
from .schema import Catalog, Day, Model, Seconds, Share

Facts = dict[str, Any]

_BUILT_IN = Path(__file__).parents[2] / "pricing"
_MERGED_BY_KEY = ("ttls", "modes", "invalidates", "setting_defaults", "refused_settings")
_JOINED = ("unconfirmed", "notes")
# `like` borrows how a cache behaves. It never borrows what a model is called or what it costs.
_NOT_BORROWED = ("name", "aliases", "usd_per_mtok", "listed", "retires_on", "coming", "source", "url", "checked_on")


class _File(msgspec.Struct, forbid_unknown_fields=True):
    models: dict[str, Facts]
    shared: Facts = {}
    families: dict[str, Facts] = {}


def load_catalog(*own_files: str | PathLike[str]) -> Catalog:
    """The built-in catalog, with the models and contract prices of `own_files` added in order."""
    facts: dict[str, Facts] = {}
    models: dict[str, Model] = {}
    for path in [*sorted(_BUILT_IN.glob("*.yaml")), *map(Path, own_files)]:
        for name, found in _models_in(path, facts):
            facts[name] = found
            models[name] = _checked(found, Model, f"{path.name}: {name}")
    return Catalog(models.values())


def read_start(path: Path, limit: int = MOST_BYTES) -> bytes:
    """At most one byte past the limit, which is enough for the limit to refuse it."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise InputError(str(path), f"cannot be read: {error.strerror}.") from None


def _models_in(path: Path, known: dict[str, Facts]) -> Iterator[tuple[str, Facts]]:
    file = _checked(read_mapping(read_start(path), path.name), _File, path.name)
    for name, own in file.models.items():
        name, own, where = name.lower(), dict(own), f"{path.name}: {name}"
        base = known.get(name, {"name": name, "provider": "Your catalog", "source": path.name})
        if "like" in own:
            lender = _named(known, own.pop("like"), f"{where}: like")
            base = base | {key: value for key, value in lender.items() if key not in _NOT_BORROWED}
        family = _named(file.families, own.pop("family"), f"{where}: family") if "family" in own else {}
        if "usd_per_mtok" in own:  # new prices do not inherit the old ones' provenance
            base = {key: value for key, value in base.items() if key not in ("url", "checked_on")}
            base["source"] = path.name
        yield name, _merged(base, file.shared, family, own) | {"id": name}


def _named(choices: dict[str, Facts], name: object, where: str) -> Facts:
    if not isinstance(name, str) or name not in choices:
        raise InputError(where, f"{quoted(name)} is not defined.{suggestion(str(name), choices)}")
    return choices[name]


def _merged(*layers: Facts) -> Facts:
    merged: Facts = {}
    for layer in layers:
        for key, value in layer.items():
            earlier = merged.get(key)
            if key in _MERGED_BY_KEY and isinstance(earlier, dict) and isinstance(value, dict):
                value = earlier | value
            elif key in _JOINED and isinstance(earlier, list) and isinstance(value, list):
                value = earlier + value
            merged[key] = value
    return merged


def _from_text(kind: type, text: Any) -> Any:
    if kind is Day:
        return Day.fromordinal(parse_date(str(text)).toordinal())
    value = parse_duration(str(text)) if kind is Seconds else parse_share(str(text))
    if not 0 <= value <= (1 if kind is Share else 10**8):
        raise ValueError("out of range")
    return kind(value)


def _checked(facts: Facts, kind: Any, where: str) -> Any:
    try:
        return msgspec.convert(facts, kind, strict=False, dec_hook=_from_text)
    except msgspec.ValidationError as error:
        problem, _, field = str(error).partition(" - at `$.")
        raise InputError(f"{where}: {field.rstrip('`')}" if field else where, f"{problem}.") from None

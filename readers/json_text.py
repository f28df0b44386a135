"""JSON documents, with a message that says where one is wrong."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..model import InputError


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except json.JSONDecodeError as error:
        raise InputError(
            name, f"is not valid JSON at line {error.lineno}, column {error.colno}: {error.msg}."
        ) from None
    except RecursionError:
        raise InputError(name, "is nested too deeply.") from None
    except UnicodeDecodeError:
        raise InputError(name, "is not text in UTF-8 or UTF-16.") from None
    except ValueError:
        raise InputError(name, "holds a number that is too long.") from None


def check_values(data: bytes, name: str, most: int) -> None:
    """Parsed, a value takes some 70 bytes however short it was, so their number is bounded before parsing."""
    if len(data) > most and data.count(b",") > most:
        raise InputError(name, f"holds more than {most:,} values in one piece of JSON.")


def parse_json(data: bytes, name: str) -> Any:
    with _explained(name):
        return json.loads(data)

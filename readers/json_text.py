"""One JSON document, with a message that says where it is wrong."""

import json
from typing import Any

from model import InputError


def parse_json(data: bytes, name: str) -> Any:
    try:
        return json.loads(data)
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

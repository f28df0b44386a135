"""`cachecost report`: a card, Markdown or CSV in a file."""

from argparse import Namespace
from pathlib import Path

from model import InputError

from .. import sources
from ..report import MEDIA_TYPES, Report
from .common import read_workspace


def run(options: Namespace) -> int:
    path = Path(options.output)
    suffix = path.suffix.lower().removeprefix(".")
    if suffix not in MEDIA_TYPES:
        raise InputError("output", f"must end in one of .{', .'.join(MEDIA_TYPES)}.")
    is_link = (options.scenario or "").startswith(("http://", "https://"))
    address = options.scenario.partition("?")[0] if is_link else sources.LOCAL_ADDRESS
    data = Report.of(read_workspace(options), sources.catalog(), address).render(suffix)
    try:
        path.write_bytes(data)
    except OSError as error:
        raise InputError(str(path), f"cannot be written: {error.strerror}.") from None
    return 0

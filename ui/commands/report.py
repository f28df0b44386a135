"""`cachecost report`: a card, Markdown or CSV in a file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...model import InputError
from .. import sources
from ..render.files import MEDIA_TYPES
from ..report import Report
from .scenario_arguments import add_scenario, read_workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, metavar="FILE", help="a .png, .svg, .pdf, .md or .csv file")
    parser.add_argument("--baseline", metavar="SCENARIO", help="a YAML file or link to compare with")
    add_scenario(parser, "title", "period", "axis")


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

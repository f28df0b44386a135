"""`cachecost report`: a web page, a card, Markdown or CSV in a file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ...model import InputError
from .. import report, sources
from ..render.files import MEDIA_TYPES
from .common import check_output, write_output
from .scenario_arguments import add_scenario, address_of, read_workspace


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "-o", "--output", required=True, metavar="FILE", help="a .html, .png, .svg, .pdf, .md or .csv file"
    )
    parser.add_argument("--baseline", metavar="SCENARIO", help="a YAML file or link to compare with")
    add_scenario(parser, "title", "period", "axis")


def run(options: Namespace) -> int:
    suffix = Path(options.output).suffix.lower().removeprefix(".")
    if suffix not in MEDIA_TYPES:
        raise InputError("output", f"must end in one of .{', .'.join(MEDIA_TYPES)}.")
    check_output(options)
    write_output(
        options, report.render(read_workspace(options), sources.catalog(), address_of(options.scenario), suffix)
    )
    return 0

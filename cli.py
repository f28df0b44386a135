"""The `cachecost` command. Each subcommand lives in `ui/commands`, and is imported only when it runs."""

import argparse
import importlib
import io
import os
import sys
from pathlib import Path

# As Streamlit does for app.py, so that the application's imports read the same installed and in a checkout.
sys.path.insert(0, str(Path(__file__).parent))

from model import InputError, Scenario
from ui.sources import CATALOG_VARIABLE
from ui.table import printable
from ui.workspace import View


def main(arguments: list[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    if own_files := [*options.catalog, *getattr(options, "more_catalogs", [])]:
        os.environ[CATALOG_VARIABLE] = os.pathsep.join([os.environ.get(CATALOG_VARIABLE, ""), *own_files])
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        status: int = importlib.import_module(f"ui.commands.{options.command or 'serve'}").run(options)
        sys.stdout.flush()
    except InputError as error:
        print(f"cachecost: {printable(str(error))}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="cachecost",
        description="What LLM prompt caching costs, where it breaks even and what to change. Alone, it serves the app.",
    )
    catalog_help = "a YAML file of your own models or contract prices"
    parser.add_argument("--host", default="localhost", help="the address to serve on (default: localhost)")
    parser.add_argument("--port", type=int, help="the port to serve on (default: the first free one from 8501)")
    parser.add_argument("--catalog", action="append", default=[], metavar="FILE", help=catalog_help)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, summary: str, *, prints_json: bool = True) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        added.add_argument(
            "--catalog", dest="more_catalogs", action="append", default=[], metavar="FILE", help=catalog_help
        )
        if prints_json:
            added.add_argument("--json", action="store_true", help="print JSON")
        return added

    _add_scenario(command("estimate", "Print the bill with and without caching."), "period")
    _add_scenario(command("advise", "Rank the caching strategies that the model offers."), "period")

    report = command("report", "Write a one-page card, Markdown or CSV.", prints_json=False)
    report.add_argument("-o", "--output", required=True, metavar="FILE", help="a .png, .svg, .pdf, .md or .csv file")
    report.add_argument("--baseline", metavar="SCENARIO", help="a YAML file or link to compare with")
    _add_scenario(report, "title", "period", "axis")

    diff = command("diff", "Find where the second of two request bodies stops matching the first. Exits 1 if it does.")
    diff.add_argument("first", metavar="A.json")
    diff.add_argument("second", metavar="B.json")
    diff.add_argument("--reported-tokens", metavar="TOKENS", help=View.fields()["reported_tokens"].input.help)
    diff.add_argument("--prefix-only", action="store_true", help="exit 0 if they differ only behind the cached prefix")

    audit = command("audit", "Price real usage, find where it leaks, and replay it on other TTLs.")
    audit.add_argument(
        "paths", nargs="+", metavar="PATH", help="a log, export or response, gzipped or not, or a folder"
    )
    audit.add_argument(
        "--min-hit-rate", metavar="SHARE", help="exit 1 if less than this share of prompt tokens was read"
    )
    audit.add_argument("--model", help="the model of records that name none")
    audit.add_argument("--priced-on", metavar="DATE", help="the price date of records without a time (default: today)")
    return parser


def _add_scenario(parser: argparse.ArgumentParser, *view_inputs: str) -> None:
    parser.add_argument(
        "scenario", nargs="?", metavar="SCENARIO", help="a YAML file or a shared link; flags win over it"
    )
    group = parser.add_argument_group("inputs")
    for field in [*Scenario.fields().values(), *map(View.fields().__getitem__, view_inputs)]:
        flag, explained = field.name.replace("_", "-"), field.input.help.replace("%", "%%")
        if field.type is bool:
            group.add_argument(f"--{flag}", nargs="?", const="true", metavar="true|false", help=explained)
            group.add_argument(
                f"--no-{flag}", dest=field.name, action="store_const", const="false", help=argparse.SUPPRESS
            )
        else:
            group.add_argument(f"--{flag}", metavar="|".join(field.choices) or "VALUE", help=explained)


if __name__ == "__main__":
    sys.exit(main())

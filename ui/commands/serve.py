"""`cachecost` alone: serve the app."""

from argparse import ArgumentParser, Namespace

from .. import sources


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="localhost", help="the address to serve on (default: localhost)")
    parser.add_argument("--port", type=int, help="the port to serve on (default: the first free one from 8501)")


def run(options: Namespace) -> int:
    from streamlit.web.cli import main

    sources.catalog()  # a fault in the user's file is told here, not in the browser
    port = ["--server.port", str(options.port)] if options.port else []
    main(
        [
            "run",
            str(sources.ROOT / "app.py"),
            "--server.address",
            options.host,
            "--browser.gatherUsageStats",
            "false",
            *port,
        ],
        "cachecost",
    )
    return 0

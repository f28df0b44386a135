"""`cachecost` alone: serve the app."""

from argparse import Namespace

from .. import sources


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

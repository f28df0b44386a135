"""`cachecost` alone: serve the app."""

import socket
from argparse import ArgumentParser, Namespace

from ...model import InputError
from .. import sources

_EVERY_ADDRESS = ("0.0.0.0", "::")
_HIGHEST_PORT = 65_535


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--host", default="localhost", help="the address to serve on (default: localhost)")
    parser.add_argument("--port", type=int, help="the port to serve on (default: the first free one from 8501)")


def run(options: Namespace) -> int:
    sources.catalog()  # a fault in the user's file is told here, not in the browser
    _check_address(options.host, options.port or 0)
    settings = {"server.address": options.host, "browser.gatherUsageStats": "false"}
    if options.port:
        settings["server.port"] = options.port
    if options.host in _EVERY_ADDRESS:  # links copy the address bar, so print one that others can open
        settings["browser.serverAddress"] = socket.gethostname()
    elif ":" not in options.host:
        settings["browser.serverAddress"] = options.host

    import click
    from streamlit.web.cli import main

    flags = [f"--{name}={value}" for name, value in settings.items()]
    try:
        main(["run", str(sources.ROOT / "app.py"), *flags], "cachecost", standalone_mode=False)
    except click.Abort:  # Ctrl-C is how a server ends
        pass
    except click.ClickException as error:
        raise InputError("settings", error.format_message()) from None
    return 0


def _check_address(host: str, port: int) -> None:
    if not 0 <= port <= _HIGHEST_PORT:
        raise InputError("port", f"must be from 1 to {_HIGHEST_PORT:,}, not {port}.")
    try:
        socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
    except (OSError, TypeError) as error:  # a name that cannot be encoded raises the second
        reason = getattr(error, "strerror", None) or str(error)
        where = f"{host}:{port}" if port else host
        raise InputError("host and port", f"cannot serve on {where}: {reason.partition(' (while')[0]}.") from None

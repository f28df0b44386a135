"""What docs/hosting.md promises of the server, and Streamlit does not do unasked.

app.py hands `lifespan` and `MIDDLEWARE` to `st.App`, so they hold from before the first connection. They reach into
Streamlit's internals, which is one reason why its version is pinned; tests/test_privacy.py tries each on a real server.
"""

import asyncio
import ctypes
import gc
import ipaddress
import platform
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import streamlit as st
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from starlette.middleware import Middleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit import cli_util, config, net_util, runtime
from streamlit.runtime.state import SessionState
from streamlit.web.server import server_util
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

_LOCAL_NAMES = ["localhost", "*.localhost", "127.0.0.1", "::1"]
_SWEEP_SECONDS = 2
_WRONG_HOST = "cachecost does not answer to this host name. To allow it, set STREAMLIT_SERVER_ALLOWED_HOSTS."


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    MultiPartParser.spool_max_size = sys.maxsize  # past this size, an upload would go to a temporary file
    # Streamlit asks outside services for both, whenever a page of another site tries to connect.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]
    address = config.get_option("server.address") or ""
    if _is_local(address):
        config.set_option("server.allowedHosts", [*_LOCAL_NAMES, address, *config.get_option("server.allowedHosts")])
    if not config.get_option("server.headless"):  # an `st.App` opens no browser by itself
        cli_util.open_browser(server_util.get_url(config.get_option("browser.serverAddress")))
    sweeper = asyncio.create_task(_drop_closed_sessions())
    yield
    sweeper.cancel()


def _is_local(address: str) -> bool:
    try:
        return ipaddress.ip_address(address).is_loopback
    except ValueError:
        return address.lower() == "localhost"


def _known_hosts_only(app: ASGIApp) -> ASGIApp:
    """A site that points its own name at 127.0.0.1 could read the app. Streamlit checks WebSockets, but not HTTP."""

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and not is_host_allowed(Headers(scope=scope).get("host")):
            await PlainTextResponse(_WRONG_HOST, 403)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return guarded


MIDDLEWARE = [Middleware(_known_hosts_only)]


async def _drop_closed_sessions() -> None:
    """Streamlit keeps a closed tab's session for a reconnection, and clears it away only when another tab closes."""
    sessions: Any = runtime.get_instance()._session_mgr
    known: set[str] = set()
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        known |= _end_expired(sessions)
        left = {info.session.id for info in sessions.list_sessions()}
        if known - left:
            release_memory()
        known = left


def _end_expired(sessions: Any) -> set[str]:
    with sessions._storage_lock:
        expired = dict(sessions._session_storage._cache.expire())
    for info in expired.values():
        info.session.shutdown()
        # A loop variable of Streamlit's keeps the last session alive, so it is emptied: its state, and what was typed.
        info.session._session_state = SessionState()
        info.session._client_state.Clear()
    return set(expired)


def release_memory() -> None:
    """Sessions are held in reference cycles, and glibc keeps freed memory from the system until it is asked."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)

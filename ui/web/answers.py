"""What the script asks of the server between runs of the page: frames, tracks, files and the chart library.

These go over plain HTTP. Even a fragment's run would make the browser redraw, and can swallow a click that falls in
the same instant.
"""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from ...model import InputError
from ..render import html

_SLICE_SECONDS = 0.04
_LONGEST_QUESTION = 20_000  # bytes; a slider's stops take about 600


class File(NamedTuple):
    name: str
    media_type: str
    data: bytes


class Question(msgspec.Struct):
    desk: str
    topic: str
    name: str = ""
    stops: list[str] = []


Answerers = dict[str, Callable[[Question], Any]]


@dataclass
class Desk:
    """Answers for one session's page. Only that browser is told its key, and it goes with the session."""

    key: str = field(default_factory=secrets.token_urlsafe)
    answerers: Answerers = field(default_factory=dict)

    def open(self, answerers: Answerers) -> None:
        self.answerers, _OPEN[self.key] = answerers, self


_OPEN: WeakValueDictionary[str, Desk] = WeakValueDictionary()


def for_a_moment(stops: Iterable[str]) -> Iterator[str]:
    """As many as fit one short slice of time, so that new input never waits long. The script asks again for the rest."""
    until = time.perf_counter() + _SLICE_SECONDS
    for stop in stops:
        yield stop
        if time.perf_counter() > until:
            return


async def _answer(request: Request) -> Response:
    if not 0 < int(request.headers.get("content-length", 0)) <= _LONGEST_QUESTION:
        return Response(status_code=413)
    try:
        question = msgspec.json.decode(await request.body(), type=Question)
    except msgspec.DecodeError:
        return Response(status_code=400)
    if not (desk := _OPEN.get(question.desk)):
        return Response(status_code=204)  # the session is gone, and the script starts another
    try:
        found: object = await run_in_threadpool(desk.answerers.get(question.topic, lambda _: {}), question)
    except InputError as error:
        return PlainTextResponse(str(error), 422)
    if isinstance(found, File):
        return Response(found.data, media_type=found.media_type, headers={"File-Name": found.name})
    return Response(msgspec.json.encode(found), media_type="application/json")


def _vega(_: Request) -> Response:
    return Response(html.vega_script(), media_type="text/javascript", headers={"Cache-Control": "max-age=86400"})


# Under any base path, since the script asks beside the page's own address.
ROUTES = [
    Route("/{base:path}cachecost-answer", _answer, methods=["POST"]),
    Route("/{base:path}cachecost-vega.js", _vega),
]

"""Share and export. The script waits for whatever was just typed, and only then asks for the link or the file."""

from base64 import b64encode
from collections.abc import Callable, Sequence

import streamlit as st

from ...model import InputError
from .. import sources
from ..document import Document
from ..form import Button
from ..render import files
from ..render.templates import template
from ..report import Report
from ..workspace import Workspace
from . import bridge

_MEDIA_TYPES = files.MEDIA_TYPES | {"yaml": "application/yaml"}
_FILES = {
    "html": ("Web page", "one file that opens anywhere"),
    "pdf": ("Card PDF", "to print"),
    "svg": ("Card SVG", "to edit"),
    "md": ("Markdown", "for a pull request"),
    "csv": ("Tables CSV", "exact figures"),
}
_SCENARIO_FILE = {"yaml": ("Scenario YAML", "to keep, or to run in CI")}


def copy_link() -> None:
    _draw({}, has_link=True)


def exports(make_document: Callable[[], Document], stem: str, *, has_link: bool = False) -> None:
    """Any document as a card or a file, made only when it is asked for. A page has at most one toolbar."""
    _offer(lambda suffix: files.render(make_document(), suffix), stem)
    _draw(_FILES, has_link=has_link)


def draw(workspace: Workspace) -> None:
    address, catalog = st.context.url or sources.LOCAL_ADDRESS, sources.catalog()

    def make(suffix: str) -> bytes:
        if suffix == "yaml":
            return workspace.as_yaml().encode()
        return Report.of(workspace, catalog, address).render(suffix)

    _offer(make, "cachecost")
    pin = Button("Pin again" if workspace.baseline else "Pin as baseline", "pin")
    _draw(_FILES | _SCENARIO_FILE, has_link=True, buttons=[pin])


def _offer(make: Callable[[str], bytes], stem: str) -> None:
    def file(question: bridge.Question) -> dict[str, str]:
        try:
            data = b64encode(make(question.name)).decode()
        except InputError as error:
            return {"problem": str(error)}
        return {"name": f"{stem}.{question.name}", "address": f"data:{_MEDIA_TYPES[question.name]};base64,{data}"}

    bridge.answer("file", file)


def _draw(offered: dict[str, tuple[str, str]], *, has_link: bool, buttons: Sequence[Button] = ()) -> None:
    markup = template("web/toolbar.html.jinja").render(files=offered, has_link=has_link, buttons=buttons)
    bridge.region(markup, "toolbar", width="content")

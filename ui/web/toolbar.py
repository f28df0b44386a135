"""Share and export. The script waits for whatever was just typed, and only then asks for the link or the file."""

from collections.abc import Callable, Mapping, Sequence

from ..document import Document
from ..form import Box, Button
from ..render import files, html
from ..render.templates import template
from . import bridge
from .answers import File, Question

_MEDIA_TYPES = files.MEDIA_TYPES | {"yaml": "application/yaml"}
_FILES = {
    "html": ("Web page", "one file that opens anywhere"),
    "pdf": ("Card PDF", "to print"),
    "svg": ("Card SVG", "to edit"),
    "md": ("Markdown", "for a pull request"),
    "csv": ("Tables CSV", "exact figures"),
}
_SCENARIO_FILE = {"yaml": ("Scenario YAML", "to keep, or to run in CI")}


def exports(make_document: Callable[[], Document], stem: str, *, has_link: bool = False) -> None:
    """Any document as a card or a file, made only when it is asked for. A page has at most one toolbar.

    `make_document` runs between runs of the page, and must not touch Streamlit.
    """
    _offer(lambda suffix: files.render(make_document(), suffix), stem)
    _draw(_FILES, has_link=has_link)


def draw(make_file: Callable[[str], bytes], title: Box, buttons: Sequence[Button]) -> None:
    """The calculator's. `make_file` takes a suffix."""
    _offer(make_file, "cachecost")
    _draw(_FILES | _SCENARIO_FILE, has_link=True, title=title, buttons=buttons)


def button(found: Button) -> None:
    """Unlike Streamlit's, it loses no click to a busy server."""
    markup = template("web/toolbar.html.jinja").render(files={}, has_link=False, buttons=[found])
    bridge.region(markup, found.action, width="content")


def _offer(make_file: Callable[[str], bytes], stem: str) -> None:
    def file(question: Question) -> File:
        return File(f"{stem}.{question.name}", _MEDIA_TYPES[question.name], make_file(question.name))

    bridge.answer("file", file)


def _draw(
    offered: Mapping[str, tuple[str, str]], *, has_link: bool, title: Box | None = None, buttons: Sequence[Button] = ()
) -> None:
    markup = template("web/toolbar.html.jinja").render(
        form=html.form(), files=offered, has_link=has_link, title=title, buttons=buttons
    )
    bridge.region(markup, "toolbar", width="content")

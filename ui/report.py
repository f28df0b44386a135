"""A workspace as something to send: a one-page card, Markdown for a pull request, or CSV."""

from typing import NamedTuple

from ..model import Catalog
from .document import Document
from .render import files
from .views import calculator
from .workspace import Workspace


class Report(NamedTuple):
    document: Document

    @classmethod
    def of(cls, workspace: Workspace, catalog: Catalog, address: str) -> "Report":
        view = workspace.view
        return cls(calculator.document(workspace.review(catalog), view.period, view.title, workspace.link(address)))

    def render(self, suffix: str) -> bytes:
        return files.render(self.document._replace(details=()) if suffix == "md" else self.document, suffix)

    def markdown(self) -> str:
        return self.render("md").decode()

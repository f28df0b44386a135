"""A workspace as something to send: a one-page card, Markdown for a pull request, or CSV."""

from typing import NamedTuple
from urllib.parse import quote

from ..model import Catalog, Estimate, estimate
from ..model.analysis.advice import advise_on
from ..model.analysis.before_after import BeforeAfter, before_after
from .document import Verdict
from .table import Table, markdown_text
from .views import advice_text, before_after_text, bill_tables, summary
from .workspace import Workspace

MEDIA_TYPES = {
    "png": "image/png",
    "svg": "image/svg+xml",
    "pdf": "application/pdf",
    "md": "text/markdown",
    "csv": "text/csv",
}
_CARD_CHANGES = 5


class Report(NamedTuple):
    workspace: Workspace
    link: str
    result: Estimate
    comparison: BeforeAfter | None

    @classmethod
    def of(cls, workspace: Workspace, catalog: Catalog, address: str) -> "Report":
        comparison = workspace.baseline and before_after(workspace.baseline, workspace.scenario, catalog)
        result = estimate(workspace.scenario, catalog)
        return cls(
            workspace, workspace.link(address), result, comparison if comparison and comparison.changes else None
        )

    def render(self, suffix: str) -> bytes:
        if suffix == "md":
            return self.markdown().encode()
        if suffix == "csv":
            return self._csv().encode("utf-8-sig")  # the mark tells spreadsheets that it is UTF-8
        return self._card(suffix)

    def _verdict(self) -> Verdict:
        """The comparison leads where there is one."""
        period = self.workspace.view.period
        own = summary.verdict(self.result, period)
        if not self.comparison:
            return own
        return before_after_text.verdict(self.comparison, period)._replace(detail=f"After the change: {own.text}")

    def _facts(self) -> list[tuple[str, str]]:
        facts = summary.assumptions(self.result.plan)
        if self.comparison and (before := self.comparison.before.plan).model is not self.result.plan.model:
            facts.append(("Before", f"{before.model.name}: {summary.price_summary(before)}"))
        plans = [self.result.plan, *([self.comparison.before.plan] if self.comparison else [])]
        return facts + [("Warning", text) for text in dict.fromkeys(map(summary.overflow, plans)) if text]

    def _tables(self, most_changes: int = 100) -> list[Table]:
        period = self.workspace.view.period
        changes = [before_after_text.changes(self.comparison, period, most_changes)] if self.comparison else []
        return [*changes, bill_tables.bills(self.result, period)]

    def markdown(self) -> str:
        title, verdict = self.workspace.view.title, self._verdict()
        parts = [
            title and f"### {markdown_text(title)}",
            f"**{markdown_text(verdict.headline)}** {markdown_text(verdict.detail)}".strip(),
            *(table.markdown() for table in self._tables()),
            "\n".join(f"- **{name}:** {markdown_text(text)}" for name, text in self._facts()),
            f"[Open in cachecost]({quote(self.link, safe=':/?&=%+@[]')})",
        ]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _csv(self) -> str:
        period, plan = self.workspace.view.period, self.result.plan
        about = [
            ("Title", self.workspace.view.title),
            ("Verdict", self._verdict().text),
            *self._facts(),
            ("Link", self.link),
        ]
        tables = [
            *self._tables(),
            *([before_after_text.bills(self.comparison, period)] if self.comparison else []),
            bill_tables.by_kind(self.result, period),
            advice_text.options(advise_on(plan.scenario, plan.model), period),
            Table("About", ["About", ""], [row for row in about if row[1]]),
        ]
        return "\r\n".join(table.csv() for table in tables)

    def _card(self, suffix: str) -> bytes:
        from .charts.break_even import break_even_chart
        from .render.card import card  # Altair and the renderer are slow to load, and text exports do without them

        view = self.workspace.view
        chart = break_even_chart(self.result, view.axis, view.period, "After" if self.comparison else "Now")
        return card(view.title, self._verdict(), self._tables(_CARD_CHANGES), chart, self._facts(), suffix)

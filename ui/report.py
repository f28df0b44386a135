"""A workspace as something to send: a one-page card, Markdown for a pull request, or CSV."""

from typing import NamedTuple

from ..model import Catalog, Estimate, estimate
from ..model.analysis.advice import advise_on
from ..model.analysis.before_after import BeforeAfter, before_after
from .document import Beside, Chart, Document, Facts, Part, Picture, Section, Stack, Verdict
from .render import files
from .table import Table
from .views import advice_text, before_after_text, bill_tables, summary
from .workspace import Workspace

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
        return files.render(self._document(suffix), suffix)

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
        return self.render("md").decode()

    def _document(self, suffix: str) -> Document:
        period, plan = self.workspace.view.period, self.result.plan
        tables = [
            *([before_after_text.bills(self.comparison, period)] if self.comparison else []),
            bill_tables.by_kind(self.result, period),
            advice_text.options(advise_on(plan.scenario, plan.model), period),
        ]
        parts: list[Part] = [self._verdict(), Beside([Stack(self._tables(_CARD_CHANGES)), Picture(self._chart)])]
        details = [] if suffix == "md" else [Section(table.title, [table]) for table in tables]
        return Document([*parts, Facts(self._facts())], details, self.workspace.view.title, self.link)

    def _chart(self) -> Chart:
        from .charts.break_even import break_even_chart

        view = self.workspace.view
        return break_even_chart(self.result, view.axis, view.period, "After" if self.comparison else "Now")

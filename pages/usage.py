"""Real usage: the bill, who leaks, and the scenario that describes it."""

from functools import partial

import streamlit as st

from cachecost.model import InputError
from cachecost.model.audit.against import ForecastCheck, compare
from cachecost.model.audit.audit import Audit
from cachecost.model.audit.fit import Fit
from cachecost.model.audit.groups import GroupRanking, as_workloads
from cachecost.model.scenario.workloads import Workloads
from cachecost.ui import sources
from cachecost.ui.document import Document, Note, Verdict
from cachecost.ui.views import audit_facts, audit_forecast, audit_text
from cachecost.ui.web import navigation, show, toolbar, usage_groups, usage_input, usage_questions, usage_reload
from cachecost.ui.web.usage_sources import SAMPLE
from cachecost.ui.workspace import Workspace

INVITATION = Verdict(
    "Check the forecast against real usage.",
    "Get the bill, who leaks, what to change, and a scenario that fits. Nothing is stored or sent elsewhere.",
    is_neutral=True,
)
FORMATS = Note(
    "Files may be gzipped, and add up to one bill.",
    items=[
        "Responses and streams of Anthropic, OpenAI, Gemini and Bedrock",
        "OpenTelemetry, Langfuse and LangSmith traces",
        "LiteLLM, Helicone and OpenRouter logs",
        "Usage exports of the providers",
        "Claude Code, Codex and other coding agents",
        "A CSV with columns of your own",
    ],
)
workspace = navigation.open_page()


def open_in_calculator(workloads: Workloads, origin: str) -> None:
    navigation.open_in_calculator(Workspace(workloads), origin)


def use_fit(fit: Fit, audit: Audit) -> None:
    open_in_calculator(Workspace.of(fit.scenario).workloads, audit_forecast.fit_note(fit, audit))


def use_groups(audit: Audit, by: str) -> None:
    if fitted := as_workloads(audit, by):
        open_in_calculator(fitted.workloads, audit_forecast.workloads_note(fitted, by))


def fit_buttons(audit: Audit, groups: GroupRanking | None) -> None:
    if not audit.fits:
        return
    largest, by_label = audit.fits[0], {fit.label: fit for fit in audit.fits}
    st.button(
        "Use in calculator",
        type="primary",
        key="use_fit",
        on_click=use_fit,
        args=(largest, audit),
        disabled=audit.needs_hours,
        help="Opens the scenario that is fitted to the largest group of calls on one model and TTL.",
    )
    if len(by_label) > 1:
        st.menu_button(
            "Use another model",
            list(by_label),
            key="other_fit",
            disabled=audit.needs_hours,
            on_click=lambda: use_fit(by_label[st.session_state["other_fit"]], audit),
        )
    if groups and groups.number > 1:
        st.button(
            "Use groups as workloads",
            key="use_groups",
            on_click=use_groups,
            args=(audit, groups.by),
            disabled=audit.needs_hours,
            help="Opens the twelve largest groups in the calculator, each with a scenario of its own.",
        )


def forecast_beside(audit: Audit, groups: GroupRanking | None) -> ForecastCheck | None:
    if not (audit.has_bill and st.session_state.get("usage_against")):
        return None
    try:
        return compare(audit, workspace.workloads, sources.catalog(), groups.by if groups else "")
    except InputError as error:
        show.refusal(f"The scenario in the calculator cannot be priced. {error}")
        return None


def more_inputs() -> None:
    usage_input.listing()
    show.heading("Add more usage")
    usage_input.paste_box(height=110)
    usage_input.uploaders()


def draw_audit(audit: Audit) -> None:
    uploads = usage_input.session().uploads
    with st.sidebar:
        groups = usage_input.groups(audit)
        if audit.prices.models:
            usage_input.prices(audit)
        more_inputs()
    comparison = forecast_beside(audit, groups)
    address = (st.context.url or sources.LOCAL_ADDRESS).removesuffix("usage")
    link = Workspace.of(audit.fits[0].scenario).link(address) if audit.fits and not audit.needs_hours else ""
    title = "This log is simulated, not real usage." if SAMPLE in uploads.by_name else ""
    is_incomplete = any(map(usage_questions.lacking, uploads.by_name.values()))

    def document(on_page: bool = False) -> Document:
        return audit_text.document(audit, groups, comparison, link, on_page)._replace(title=title)

    def actions() -> None:
        if audit.report.questions:
            usage_questions.ask(audit.report.questions, uploads)
        elif is_incomplete:
            usage_questions.offer_changes(uploads)
        if not is_incomplete:
            usage_input.model_for_unnamed(audit)
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            if audit.fits or comparison:
                usage_input.hours_for_short_log(audit)
            fit_buttons(audit, groups)
            toolbar.exports(document, "cachecost-usage")
            if audit.has_bill:
                explained = (
                    "Sets the scenario in the calculator beside this log, and names the input that explains the gap."
                )
                st.toggle("Check my forecast", key="usage_against", persist_state="session", help=explained)

    def reading() -> None:
        if not (audit.report.questions or is_incomplete):
            usage_questions.offer_changes(uploads)

    slots = {audit_text.ACTIONS: actions, audit_text.READING: reading}
    if groups:
        slots[audit_text.GROUPS] = partial(usage_groups.table, groups)
    if audit.prices.models:
        with st.container(key="phone_only"):
            show.note(audit_facts.models_and_dates(audit))
    show.document(document(on_page=True), slots)


def first_inputs() -> None:
    with st.sidebar:
        show.heading("What it reads")
        show.parts([FORMATS])
    paste, files = st.columns(2, gap="large")
    with paste:
        usage_input.paste_box(height=215)
    with files:
        usage_input.uploaders()
        usage_input.listing()


def draw() -> None:
    """Not at the top level: Streamlit keeps the last page that ran, and its globals would keep the log."""
    session = usage_input.session()
    usage_reload.notice(session.token, bool(session.uploads.by_name))
    match usage_input.outcome():
        case Audit() as audit:
            draw_audit(audit)
        case list(questions):
            usage_questions.ask(questions, session.uploads)
            with st.sidebar:
                more_inputs()
        case str(problem):
            show.alert(f"This cannot be audited: {problem}")
            usage_questions.offer_changes(session.uploads)
            first_inputs()
        case None:
            show.parts([INVITATION])
            usage_input.sample_button()
            first_inputs()


draw()

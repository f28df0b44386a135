"""A log beside a forecast: the user's own, or the one that is fitted to it."""

from collections.abc import Callable

from ...model import Scenario
from ...model.audit.against import PROMPT, ForecastCheck, GapReason
from ...model.audit.audit import Audit
from ...model.audit.fit import Fit
from ...model.audit.groups import GroupWorkloads
from ...model.audit.month import Month
from ...model.scenario.units import HOUR
from ..document import Beside, Note, Part, Verdict
from ..figures import Figure, amount, counted, difference, in_one_format, money, percent, span
from ..table import Table
from .audit_facts import spent
from .phrases import shortened

_FIGURES: dict[str, tuple[str, Callable[[float], Figure]]] = {
    "calls": ("Calls a month", amount),
    "prompt_per_call": ("Prompt tokens a call", amount),
    "output_per_call": ("Output tokens a call", amount),
    "prompt_tokens": ("Prompt tokens a month", amount),
    "output_tokens": ("Output tokens a month", amount),
    "hit_rate": ("Hit rate", percent),
    "read_share": ("Read share", percent),
    "input_price": ("Price of a million prompt tokens", money),
    "dollars": ("Dollars a month", money),
}
_MOST_REASONS = 6


def comparison(check: ForecastCheck, audit: Audit) -> list[Part]:
    rows = []
    for reason in check.reasons[:_MOST_REASONS]:
        first, *others = differing_inputs(reason)
        rows += [
            [*first, money(reason.change, signed=True)],
            *([f"… and {name}", *values, ""] for name, *values in others),
        ]
    columns = ["If it took the log's value", "Yours", "The log's", "Change a month"]
    why = Table("What explains the gap", columns, in_one_format(rows), shows_title=False)
    return [comparison_verdict(check, audit), Beside([_side_by_side(check), why])]


def comparison_verdict(check: ForecastCheck, audit: Audit) -> Verdict:
    logged, forecast, _ = difference(check.logged.dollars, check.forecast.dollars)
    runs = (
        f"at your volume, the log's calls cost {logged} a month"
        if check.at_forecast_volume
        else f"the log runs at {logged} a month"
    )
    if check.holds:
        headline = f"Your forecast of {forecast} holds: {runs}."
    else:
        headline = f"Your forecast of {forecast} is too {'low' if check.gap > 0 else 'high'}: {runs}."
    details = []
    if not check.holds and (reason := check.main_reason):
        inputs = [f"“{name}” (you have {yours}, the log {theirs})" for name, yours, theirs in differing_inputs(reason)]
        subject, changed = (
            ("inputs that explain most are", "those") if inputs[1:] else ("input that explains most is", "that")
        )
        details.append(
            f"The {subject} {' and '.join(inputs)}. "
            f"With only {changed} changed, the forecast is {money(reason.forecast, like=forecast)}."
        )
    if check.holds_by_chance:
        details.append("That is by chance: some of its inputs are far off, and their errors cancel out.")
    if check.models:
        details.append(f"Only the log's calls on {' and '.join(model.name for model in check.models)} are compared.")
    if check.at_forecast_volume:
        details.append(f"Volume is not checked. {period_note(audit) or 'The log covers no period.'}")
    elif period := period_note(audit):
        details.append(period)
    return Verdict(
        headline,
        " ".join(details),
        not check.holds and check.gap > 0,
        "Check my forecast",
        not check.holds and check.gap < 0,
    )


def covered(audit: Audit) -> str:
    return span(audit.calendar.seconds) if audit.calendar else ""


def period_note(audit: Audit) -> str:
    """What a log shorter than a day stands for."""
    if not (audit.calendar and audit.calendar.is_short):
        return ""
    if audit.needs_hours:
        return f"The log covers only {covered(audit)}. For a month, say how many hours a day such traffic runs."
    if audit.calendar.days < 1:
        return f"The log's {covered(audit)} stand for traffic that runs {audit.calendar.window / HOUR:g} hours a day."
    return f"The log's {covered(audit)} are taken as all of its traffic."


def _side_by_side(check: ForecastCheck) -> Table:
    rows = []
    for figure, (name, show) in _FIGURES.items():
        yours, logged = getattr(check.forecast, figure), getattr(check.logged, figure)
        is_repeated = figure in ("prompt_tokens", "output_tokens") and check.logged.calls
        if yours is not None and logged is not None and not is_repeated:
            rows.append([name, show(yours), show(logged)])
    return Table("Forecast beside the log", ["", "Your forecast", "The log"], rows, len(rows) - 1, shows_title=False)


def differing_inputs(reason: GapReason) -> list[tuple[str, str, str]]:
    """Each input that changes with it: its name, the user's value and the log's."""
    workload = f"{shortened(reason.workload)}: " if reason.workload else ""
    return [
        (workload + _label(reason.yours, name), _value(reason.yours, name), _value(reason.logged, name))
        for name in reason.inputs
    ]


def _label(side: Scenario | Month, name: str) -> str:
    if isinstance(side, Month):
        return _FIGURES[name][0]
    return "Prompt" if name == PROMPT else Scenario.fields()[name].input.label


def _value(side: Scenario | Month, name: str) -> str:
    if isinstance(side, Month):
        return str(_FIGURES[name][1](getattr(side, name)))
    if name == PROMPT:
        return f"{' + '.join(amount(block.tokens) for block in side.prompt)} tokens"
    return _shown(side, name)


def _shown(scenario: Scenario, name: str) -> str:
    field, value = Scenario.fields()[name], getattr(scenario, name)
    if value is None:
        return "from traffic" if name == "hit_rate" else "unset"
    return field.input.unit.show(value) if field.input.unit else field.write(value)


def fitted(audit: Audit) -> list[Part]:
    notes = [_caveat(audit.fits[0]), period_note(audit)]
    note = "The inputs are measured on these same calls, so the error shows how well they describe the log, and is no test."
    return [fits(audit), Note(" ".join(filter(None, [note, *notes])))]


def fits(audit: Audit) -> Table:
    rows = [
        [
            fit.label,
            amount(fit.calls),
            money(fit.billed),
            money(fit.forecast),
            percent(round(fit.error, 4), signed=True),
            money(fit.result.per_month.cached) if fit.has_times and not audit.needs_hours else "",
        ]
        for fit in audit.fits
    ]
    columns = ["Fitted to", "Calls", "Input billed", "Input forecast", "Error", "A month, with output"]
    width = len(columns) if any(row[-1] for row in rows) else -1
    return Table("Forecast beside billed", columns[:width], [row[:width] for row in rows], shows_title=False)


def fit_note(fit: Fit, audit: Audit) -> str:
    """Stands beside the scenario in the calculator."""
    sentences = [
        f"Fitted to {counted(fit.calls, 'logged call')} on {fit.label}: this scenario forecasts "
        f"{spent(fit.forecast)} for their input, against {spent(fit.billed)} billed.",
        _caveat(fit),
        period_note(audit) if fit.has_times else "",
    ]
    if fit.calls < audit.counts.calls:
        sentences.append(
            f"The log has {audit.counts.calls:,} calls in all, so advice for these may differ from its replay."
        )
    return " ".join(filter(None, sentences))


def workloads_note(fitted: GroupWorkloads, by: str) -> str:
    return f"{counted(len(fitted.workloads), 'workload')} fitted to a log by {by}, for {percent(round(fitted.share, 3))} of its bill."


def _caveat(fit: Fit) -> str:
    if not fit.has_times:
        return "The log has no times, so its measured hit rate is set; enter your own tasks per day."
    if fit.scenario.hit_rate is not None:
        return "Its traffic is too mixed to derive a hit rate from, so the measured one is set."
    return ""

"""A log beside a forecast: the user's own, or the one that is fitted to it."""

from collections.abc import Callable

from ...model import Scenario
from ...model.audit.against import PROMPT, Comparison, Reason
from ...model.audit.audit import Audit
from ...model.audit.calendar import Calendar
from ...model.audit.fit import Fit
from ...model.audit.groups import Recast
from ...model.audit.month import Month
from ...model.scenario.units import HOUR
from ..document import Beside, Note, Part, Verdict
from ..figures import Figure, amount, counted, in_one_format, money, percent, span
from ..table import Table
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


def comparison(found: Comparison) -> list[Part]:
    reasons = [
        [reason_name(each), *reason_values(each), money(each.change, signed=True)]
        for each in found.reasons[:_MOST_REASONS]
    ]
    columns = ["If it alone took the log's value", "Yours", "The log's", "Change a month"]
    why = Table("What explains the gap", columns, in_one_format(reasons), shows_title=False)
    return [comparison_verdict(found), Beside([_side_by_side(found), why])]


def comparison_verdict(found: Comparison) -> Verdict:
    logged, forecast = (money(side.dollars, brief=True) for side in (found.logged, found.forecast))
    runs = f"the log runs at {logged} a month"
    if found.holds:
        headline = f"Your forecast of {forecast} holds: {runs}."
    else:
        headline = f"Your forecast of {forecast} is too {'low' if found.gap > 0 else 'high'}: {runs}."
    details = []
    if not found.holds and (reason := found.main_reason):
        yours, theirs = reason_values(reason)
        details.append(
            f"The input that explains most is “{reason_name(reason)}”: you have {yours}, and the log {theirs}. "
            f"With that alone changed, the forecast is {money(reason.forecast, brief=True)}."
        )
    if found.models:
        details.append(f"Only the log's calls on {' and '.join(model.name for model in found.models)} are compared.")
    if found.calendar is None:
        details.append("The log has no times, so it is taken at your volume.")
    elif short := _short_log(found.calendar):
        details.append(short)
    return Verdict(
        headline,
        " ".join(details),
        not found.holds and found.gap > 0,
        "Check my forecast",
        not found.holds and found.gap < 0,
    )


def _short_log(calendar: Calendar) -> str:
    if calendar.seconds > 20 * HOUR:
        return ""
    covered = span(calendar.seconds) if calendar.seconds else "one time"
    return f"The log covers only {covered}, which is taken as a whole day's traffic."


def _side_by_side(found: Comparison) -> Table:
    rows = []
    for figure, (name, show) in _FIGURES.items():
        yours, logged = getattr(found.forecast, figure), getattr(found.logged, figure)
        is_repeated = figure in ("prompt_tokens", "output_tokens") and found.logged.calls
        if yours is not None and logged is not None and not is_repeated:
            rows.append([name, show(yours), show(logged)])
    return Table("Forecast beside the log", ["", "Your forecast", "The log"], rows, len(rows) - 1, shows_title=False)


def reason_name(reason: Reason) -> str:
    if isinstance(reason.yours, Month):
        return _FIGURES[reason.inputs[0]][0]
    name = "Prompt" if reason.inputs == (PROMPT,) else Scenario.fields()[reason.inputs[0]].input.label
    return f"{shortened(reason.workload)}: {name}" if reason.workload else name


def reason_values(reason: Reason) -> list[str]:
    return [_value(side, reason.inputs[0]) for side in (reason.yours, reason.logged)]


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


def fitted(found: Audit) -> list[Part]:
    notes = [_caveat(found.fits[0]), _short_log(found.calendar) if found.calendar else ""]
    note = "The inputs are measured on these same calls, so the error shows how well they describe the log, and is no test."
    return [fits(found), Note(" ".join(filter(None, [note, *notes])))]


def fits(found: Audit) -> Table:
    rows = [
        [
            fit.label,
            amount(fit.calls),
            money(fit.billed),
            money(fit.forecast),
            percent(round(fit.error, 4), signed=True),
            money(fit.result.per_month.cached) if fit.has_times else "",
        ]
        for fit in found.fits
    ]
    columns = ["Fitted to", "Calls", "Input billed", "Input forecast", "Error", "A month, with output"]
    return Table("Forecast beside billed", columns, rows, shows_title=False)


def fit_note(fit: Fit, found: Audit) -> str:
    """Stands beside the scenario in the calculator."""
    sentences = [
        f"Fitted to {counted(fit.calls, 'logged call')} on {fit.label}: this scenario forecasts "
        f"{money(fit.forecast)} for their input, against {money(fit.billed)} billed.",
        _caveat(fit),
        _short_log(found.calendar) if found.calendar and fit.has_times else "",
    ]
    if fit.calls < found.calls:
        sentences.append(f"The log has {found.calls:,} calls in all, so advice for these may differ from its replay.")
    return " ".join(filter(None, sentences))


def recast_note(recast: Recast, by: str) -> str:
    return f"{counted(len(recast.workloads), 'workload')} fitted to a log by {by}, for {percent(round(recast.share, 3))} of its bill."


def _caveat(fit: Fit) -> str:
    if not fit.has_times:
        return "The log has no times, so its measured hit rate is set; enter your own tasks per day."
    if fit.scenario.hit_rate is not None:
        return "Its traffic is too mixed to derive a hit rate from, so the measured one is set."
    return ""

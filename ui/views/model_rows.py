"""The model ranking in words and rows."""

from ...model import Model, Scenario
from ...model.analysis.advice import Option
from ...model.analysis.ranking import Ranking
from ...model.analysis.switching import has_own_values
from ...model.result import Period
from ..document import Verdict
from ..figures import amount, counted, money, percent, price
from ..table import Table
from .advice import describe
from .caveats import coming_changes, reaches_long_context
from .phrases import joined, per, sentence_case

CAUTION = (
    "Token counts differ between tokenizers (Claude 4.7 and later count about 30% more than earlier Claudes), "
    "and a cheaper model is not an equal one."
)


def verdict(ranking: Ranking, current: Model, period: Period) -> Verdict:
    if not ranking.best:
        return Verdict(
            "This workload fits none of these models.", "Its prompt outgrows each one's context window.", is_loss=True
        )
    cheapest, dearest = ranking.best[0].result, ranking.best[-1].result
    headline = f"This workload costs from {per(cheapest.per(period).cached, period)} on {cheapest.plan.model.name}"
    headline += f" to {money(dearest.per(period).cached, brief=True)} on {dearest.plan.model.name}."
    place = [
        f"{current.name} costs {money(option.result.per(period).cached, brief=True)} at its best, number {rank} of {counted(len(ranking.best), 'model')}. "
        for rank, option in enumerate(ranking.best, 1)
        if option.result.plan.model is current
    ]
    return Verdict(headline, "".join(place) + CAUTION)


def basis(scenario: Scenario, current: Model) -> str:
    parts = {
        f"List prices of {scenario.priced_on}, each model at its own best strategy": True,
        f"{percent(scenario.discount)} off every model": scenario.discount,
        "batch pricing where there is one": scenario.batch,
        f"your own values on {current.name}": has_own_values(scenario),
        f"the hit rate set to {percent(scenario.hit_rate or 0)} on all": scenario.hit_rate is not None,
        f"{percent(scenario.miss_rate or 0)} stray misses on caches of the same kind": scenario.miss_rate,
    }
    return joined(parts, "; ")


def flags(option: Option, wants_batch: bool) -> str:
    plan = option.result.plan
    found = {
        "Prefix under the minimum.": plan.scenario.prefix_tokens < plan.minimum,
        "Long-context prices apply.": reaches_long_context(option.result),
        "No batch price.": wants_batch and not plan.scenario.batch,
        **dict.fromkeys(coming_changes(plan.model, plan.scenario.priced_on), True),
        "Hits are assumed.": plan.ttl.best_effort,
    }
    return joined(found, " ")


def table(ranking: Ranking, period: Period, wants_batch: bool) -> Table:
    rows = []
    for option in ranking.best:
        plan, bill = option.result.plan, option.result.per(period)
        rates = plan.tariff.base
        rows.append(
            [
                *(
                    plan.model.name,
                    money(bill.cached),
                    money(bill.uncached),
                    sentence_case(describe(option)),
                    flags(option, wants_batch),
                ),
                *map(price, (rates.input, rates.write[plan.ttl.name], rates.read, rates.output)),
                *(amount(plan.minimum), plan.model.provider, plan.model.source, str(plan.model.checked_on or "")),
                " ".join([*plan.model.unconfirmed, plan.ttl.unconfirmed]).strip(),
            ]
        )
    columns = [
        *("Model", f"$/{period}", f"Uncached $/{period}", "Best strategy", "Flags"),
        *(
            "Input $/M",
            "Write $/M",
            "Read $/M",
            "Output $/M",
            "Minimum tokens",
            "Provider",
            "Source",
            "Checked",
            "Unconfirmed",
        ),
    ]
    return Table("Models", columns, rows)

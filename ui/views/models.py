"""The user's model among its peers."""

from functools import partial
from typing import NamedTuple

from ...model import Period
from ...model.analysis.models.ranking import Entry, Ranking
from ...model.analysis.models.token_scale import Basis
from ...model.analysis.switching import has_own_values
from ..document import Beside, Chart, Document, Facts, Note, Part, Picture, Section, Slot, Verdict
from ..figures import Figure, amount, in_one_format, money, ordinal, percent, price
from ..table import Table
from . import assumptions
from .advice import describe
from .caveats import coming_changes, reaches_long_context
from .phrases import joined, named, per, sentence_case, shortened

KINDS = {"read": "Cache reads", "write": "Cache writes", "fresh": "Plain input", "output": "Output"}
KINDS |= {"storage": "Storage", "pings": "Pings"}
RATIOS = "Your own token ratios"


class Bar(NamedTuple):
    model_id: str
    name: str
    remarks: str  # its strategy, and what to know about its bill
    bill: str
    change: str
    dollars: dict[str, float]  # by kind
    is_own: bool


def page(ranking: Ranking, period: Period, workload: str = "", problem: str = "") -> Document:
    """The page fills the slots `peers`, `bars` and `ratios`. `problem` is why the user's ratios cannot be used."""
    parts: list[Part] = [verdict(ranking, period, workload), Slot("peers")]
    if problem:
        parts.append(Note(f"Your token ratios are left out: {problem}", is_warning=True))
    parts += [Slot("bars"), Slot("toolbar"), Facts(_facts(ranking))]
    return Document(parts, [Section(RATIOS, [Slot("ratios")], is_folded=True), _prices(ranking, period)])


def document(ranking: Ranking, period: Period, workload: str = "", title: str = "", link: str = "") -> Document:
    """For a card or a file, where the bars are a chart."""
    rows = [[bar.name, bar.remarks, bar.bill, bar.change] for bar in bars(ranking, period)]
    columns = ["Model", "Strategy", f"Bill a {period}", "Against yours"]
    table = Table("Models", columns, rows, ranking.entries.index(ranking.own), shows_title=False)
    beside = Beside([table, Picture(partial(_chart, ranking, period))])
    return Document(
        [verdict(ranking, period, workload), beside, Facts(_facts(ranking))], [_prices(ranking, period)], title, link
    )


def verdict(ranking: Ranking, period: Period, workload: str) -> Verdict:
    own, cheapest, count = ranking.own, ranking.entries[0], len(ranking.entries)
    is_changed = own.option.result is not ranking.as_set_up
    headline = f"{shortened(own.model.name)} {'would cost' if is_changed else 'costs'} {per(own.option.result.cost(period), period)}"
    if workload:
        headline = f"For {named(workload)}, {headline}"
    if count == 1:
        headline += ", and there is nothing here to compare it with."
    elif ranking.ties == count - 1:
        headline += f", the same as the {'other' if count == 2 else 'others'} here."
    else:
        place = joined({"joint": ranking.ties, ordinal(ranking.place): ranking.place > 1, "cheapest": True}, " ")
        headline += f", the {place} of these {count}."
    details = []
    if is_changed:
        details.append(
            f"That is with its recommended strategy; as set up, it costs {per(ranking.as_set_up.cost(period), period)}."
        )
    if cheapest.change and ranking.place > 1:
        cost = money(cheapest.option.result.cost(period), brief=True)
        details.append(
            f"The cheapest is {shortened(cheapest.model.name)}, at {cost} ({percent(-_whole(cheapest.change))} less)."
        )
    if len({entry.model.direct_id or entry.model.id for entry in ranking.entries}) > 1:
        details.append("A cheaper model is not an equal one: test it on your own tasks.")
    return Verdict(headline, " ".join(details), is_neutral=True)


def bars(ranking: Ranking, period: Period) -> list[Bar]:
    totals = [entry.option.result.per(period) for entry in ranking.entries]
    bills = in_one_format([[money(each.cached)] for each in totals])
    return [
        Bar(
            entry.model.id,
            shortened(entry.model.name),
            _remarks(entry, ranking),
            bill,
            _change(entry, ranking),
            {kind: dollars for kind, dollars in each.dollars._asdict().items() if dollars},
            entry is ranking.own,
        )
        for entry, each, (bill,) in zip(ranking.entries, totals, bills, strict=True)
    ]


def picked(entry: Entry, ranking: Ranking) -> str:
    """What opening a row changed."""
    before, after = ranking.as_set_up.plan.scenario, entry.option.scenario
    changes = {
        f"This is {shortened(entry.model.name)}, with {describe(entry.option)}.": True,
        f"Token counts are {amount(entry.scale.ratio)} times yours, for this model's tokenizer.": entry.scale.ratio
        != 1,
        "Its prefix is no longer shared with the other workloads.": before.beside and not after.beside,
        f"The values that you typed for {shortened(ranking.own.model.name)} do not apply to it.": has_own_values(before)
        and not has_own_values(after),
        "It has no batch price.": before.batch and not after.batch,
        "It has no regional price.": before.regional and not after.regional,
    }
    return joined(changes, " ")


def _change(entry: Entry, ranking: Ranking) -> str:
    if entry is ranking.own:
        return "yours"
    if entry.change is None:
        return ""
    if not entry.change:
        return Figure("same")
    return Figure(percent(_whole(entry.change), signed=True), entry.change)


def _whole(share: float) -> float:
    """In whole percents, unless that would show nothing, or everything."""
    return share if round(share, 2) in (0, -1) else round(share, 2)


def _remarks(entry: Entry, ranking: Ranking) -> str:
    result, wanted = entry.option.result, ranking.as_set_up.plan.scenario
    plan, is_caching = result.plan, result.plan.scenario.caching != "off"
    found = {
        sentence_case(describe(entry.option)): True,
        f"{amount(entry.scale.ratio)}× the tokens": entry.scale.ratio != 1,
        f"nothing reaches its minimum of {plan.minimum:,} tokens": is_caching and not result.caches_anything,
        "hits are assumed": plan.ttl.best_effort and result.caches_anything and wanted.hit_rate is None,
        "long-context prices": reaches_long_context(result),
        "summarises sooner, in a smaller window": entry.compacts_sooner,
        "no batch price": wanted.batch and not plan.scenario.batch,
        "no regional price": wanted.regional and not plan.scenario.regional,
    }
    changes = [text.removesuffix(".") for text in coming_changes(plan.model, wanted.priced_on)]
    return joined(found | {text[:1].lower() + text[1:]: True for text in changes}, " · ")


def _facts(ranking: Ranking) -> list[tuple[str, str]]:
    scenario, name = ranking.as_set_up.plan.scenario, shortened(ranking.own.model.name)
    basis = {
        f"Catalog prices of {scenario.priced_on}, each model with its recommended strategy": True,
        f"{percent(scenario.discount)} off every model": scenario.discount,
        "batch pricing": scenario.batch,
        "regional endpoints": scenario.regional,
        f"your own values on {name}": has_own_values(scenario),
        f"the hit rate set to {percent(scenario.hit_rate or 0)} on all": scenario.hit_rate is not None,
        f"{percent(scenario.miss_rate or 0)} stray misses on caches of the same kind": scenario.miss_rate,
        "ranges at their middles": scenario.ranges or any(block.ranges for block in scenario.blocks),
    }
    facts = [*assumptions.workload(ranking.as_set_up), ("Prices", joined(basis, "; ")), ("Tokens", _tokens(ranking))]
    if ranking.too_small:
        names = ", ".join(shortened(model.name) for model in ranking.too_small)
        facts.append(("Left out", f"The prompt does not fit the context window of {names}"))
    return [(title, text) for title, text in facts if text]


def _tokens(ranking: Ranking) -> str:
    bases = {entry.scale.basis for entry in ranking.entries}
    said = {
        "Counts are scaled where a maker publishes how its tokenizers differ.": Basis.PUBLISHED in bases,
        "Your own ratios apply.": Basis.OWN in bases,
        "Where no ratio is known, as between makers, a model gets your counts unchanged, though it will count the same "
        "text differently.": Basis.UNKNOWN in bases,
    }
    return joined(said, " ")


def _prices(ranking: Ranking, period: Period) -> Section:
    rows = []
    for entry in ranking.entries:
        plan = entry.option.result.plan
        rates, model = plan.tariff.base, plan.model
        checked = f", checked {model.checked_on}" if model.checked_on else ""
        unconfirmed = " ".join([*model.unconfirmed, plan.ttl.unconfirmed]).strip()
        rows.append(
            [
                shortened(model.name),
                money(entry.option.result.per(period).uncached),
                *map(price, (rates.input, rates.write[plan.ttl.name], rates.read, rates.output)),
                amount(plan.minimum),
                f"{model.source}{checked}." + (f" Unconfirmed: {unconfirmed}" if unconfirmed else ""),
            ]
        )
    columns = ["Model", f"No caching, a {period}", "Input", "Write", "Read", "Output", "Minimum tokens", "Source"]
    title = "Prices per million tokens, and their sources"
    return Section(title, [Table(title, columns, in_one_format(rows))], is_folded=True)


def _chart(ranking: Ranking, period: Period) -> Chart:
    from ..charts.models import models_chart

    return models_chart(bars(ranking, period), period)

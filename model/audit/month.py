"""A month in a few figures, which a forecast and a log both give."""

from typing import NamedTuple

from ..catalog.tariffs import MILLION
from ..product import Product
from .billing import Priced
from .calendar import Calendar
from .log import Role


class Month(NamedTuple):
    calls: float | None  # None where a log sums calls without counting them
    prompt_tokens: float
    output_tokens: float
    hit_rate: float | None
    read_share: float
    input_dollars: float
    output_dollars: float

    @property
    def dollars(self) -> float:
        return self.input_dollars + self.output_dollars

    @property
    def prompt_per_call(self) -> float | None:
        return self.prompt_tokens / self.calls if self.calls else None

    @property
    def output_per_call(self) -> float | None:
        return self.output_tokens / self.calls if self.calls else None

    @property
    def input_price(self) -> float:
        """Dollars for a million prompt tokens, with caching."""
        return self.input_dollars / max(self.prompt_tokens, 1e-9) * MILLION


def forecast_month(product: Product) -> Month:
    month = product.per("month")
    tokens, output = month.tokens, month.dollars.output
    prompt = tokens.read + tokens.write + tokens.fresh
    return Month(
        month.calls, prompt, tokens.output, product.hit_rate, product.read_share, month.cached - output, output
    )


def logged_month(priced: Priced, calendar: Calendar | None, forecast: Month) -> Month:
    """A log without times is taken at the forecast's volume."""
    calls, is_call = priced.columns, priced.columns.role == Role.CALL
    count = float(is_call.sum() + calls.requests[calls.role == Role.BUCKET].sum())
    prompt, output_dollars = float(calls.prompt.sum()), float(priced.rates.dollars(priced.usage).output.sum())
    if calendar:
        scale = 1 / calendar.months
    else:
        scale = (forecast.calls or 0) / count if count > 0 else forecast.prompt_tokens / max(1, prompt)
    return Month(
        calls=count * scale if count > 0 else None,
        prompt_tokens=prompt * scale,
        output_tokens=float(calls.output.sum()) * scale,
        hit_rate=calls.hit_rate,
        read_share=float(calls.read.sum()) / max(1, prompt),
        input_dollars=(float(priced.billed.sum()) - output_dollars) * scale,
        output_dollars=output_dollars * scale,
    )

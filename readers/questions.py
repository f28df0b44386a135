"""What is asked when a file could mean two things."""

from collections.abc import Sequence

from ..model.audit.reading import FileQuestion, Topic
from ..model.scenario.inputs import quoted
from .layout import ColumnLayout
from .names import INPUT, TOTAL
from .options import IGNORE, TOTAL_WITH_REASONING

_SHOWN = 12


def _listed(columns: Sequence[str]) -> str:
    shown = [*map(quoted, columns[:_SHOWN]), *(["more"] if len(columns) > _SHOWN else [])]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def _argument(field: str, column: str) -> str:
    text = f"{field}={column[:80]}"
    return f"--map {text}" if text.replace("=", "_").replace(".", "_").isidentifier() else f'--map "{text}"'


def about_counters(file: str, unknown: Sequence[str], layout: ColumnLayout) -> FileQuestion:
    if [layout.used.get(column) for column in unknown] == [TOTAL]:
        text = f"In {file}, {quoted(unknown[0])} is more than its parts add up to, so some tokens are not itemised."
        how = (
            f"If they are reasoning, as on Gemini, pass {_argument(TOTAL_WITH_REASONING, unknown[0])}. Otherwise add "
            f"the missing column, or pass {_argument(IGNORE, unknown[0])} to price only those that are itemised."
        )
    elif {*unknown} <= {*layout.copies}:
        unknown = [layout.input, *unknown]
        text = f"In {file}, {_listed(unknown)} all count input, and they differ."
        how = f"Name each one that is billed, as in {_argument(INPUT, unknown[0])}. Those that you name add up."
    else:
        return about_columns(file, unknown)
    return FileQuestion(Topic.COLUMNS, file, text, how, tuple(unknown))


def about_columns(file: str, unknown: Sequence[str]) -> FileQuestion:
    verb, pronoun = ("is", "it") if len(unknown) == 1 else ("are", "each")
    text = f"In {file}, {_listed(unknown)} {verb} not understood, and may change the bill."
    how = (
        f"Say what {pronoun} holds with {_argument('FIELD', unknown[0])}, where FIELD is cache_read, cache_write, "
        "cache_write_5m, cache_write_1h, input_tokens, output_tokens, reasoning_tokens, total_tokens, time, ttl, "
        "service_tier or ignore. "
        "It replaces any other column with that meaning; to add the two up, name both."
    )
    return FileQuestion(Topic.COLUMNS, file, text, how, tuple(unknown))


def about_time(file: str, column: str, cell: str) -> FileQuestion:
    text = f"In {file}, {quoted(column)} holds no dates and times that can be read, but cells such as {quoted(cell)}."
    how = f"Name another column with --map time=COLUMN, or pass {_argument(IGNORE, column)} to do without times."
    return FileQuestion(Topic.COLUMNS, file, text, how, (column,))


def about_input(file: str, columns: Sequence[str], unknown: Sequence[str]) -> FileQuestion:
    text = f"No column of {file} is known to hold input tokens. It has {_listed(columns)}."
    how = (
        "Name them with --map input_tokens=COLUMN --map output_tokens=COLUMN, and likewise cache_read and cache_write."
    )
    return FileQuestion(Topic.COLUMNS, file, text, how, tuple(unknown))


def about_missing(file: str, column: str, columns: Sequence[str]) -> FileQuestion:
    text = f"{file} has no column {quoted(column)}. It has {_listed(columns)}."
    return FileQuestion(Topic.COLUMNS, file, text, "Give --map one of these.")


def about_inclusion(file: str, column: str, models: str) -> FileQuestion:
    text = (
        f"In {file}, does {quoted(column)} include the cached tokens{f' on the rows of {quoted(models)}' if models else ''}? "
        "OpenAI, Gemini and DeepSeek count them in; Anthropic and Bedrock count them apart. The numbers do not settle it."
    )
    how = (
        "Pass --input-includes-cached true or --input-includes-cached false. "
        "It covers every file of the command, so audit this one alone if others count differently."
    )
    return FileQuestion(Topic.INCLUDES_CACHED, file, text, how, (column,))


def about_date(file: str, where: str, date: str) -> FileQuestion:
    text = f"{where}: the date {quoted(date)} could be day first or month first."
    return FileQuestion(Topic.DAY_FIRST, file, text, "Pass --day-first true or --day-first false.")


def about_repeats(file: str, records: str) -> FileQuestion:
    text = f"In {file}, {records}, or they may be separate calls."
    return FileQuestion(Topic.REPEATS, file, text, "Pass --count-once true or --count-once false.")


def about_totals(file: str, other: str) -> FileQuestion:
    text = (
        f"{file} holds totals for a model and period that also have usage in {other}, and the two do not add up alike. "
        "They may be the same traffic, or separate."
    )
    how = "Pass --totals-include-calls true or --totals-include-calls false."
    return FileQuestion(Topic.TOTALS, file, text, how)

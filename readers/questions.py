"""What is asked when a file could mean two things."""

from collections.abc import Iterable, Sequence

from ..model.audit.reading import Question, Topic
from ..model.scenario.inputs import quoted

_SHOWN = 12


def _listed(columns: Sequence[str]) -> str:
    shown = [*map(quoted, columns[:_SHOWN]), *(["more"] if len(columns) > _SHOWN else [])]
    return " and ".join(filter(None, (", ".join(shown[:-1]), *shown[-1:])))


def _argument(field: str, column: str) -> str:
    text = f"{field}={column[:80]}"
    return f"--map {text}" if text.replace("=", "_").replace(".", "_").isidentifier() else f'--map "{text}"'


def about_counters(source: str, unknown: Sequence[str], columns: Iterable[str], used: dict[str, str]) -> Question:
    if len(unknown) == 1 and used.get(unknown[0]) == "total_tokens":
        text = f"In {source}, {quoted(unknown[0])} is more than its parts add up to, so some tokens are not itemised."
        how = f"Add the missing column, or pass {_argument('ignore', unknown[0])} to price only those that are."
    else:
        text = f"In {source}, {_listed(unknown)} {'is' if len(unknown) == 1 else 'are'} not understood, and may hold tokens that are billed."
        how = (
            f"Say what {'it' if len(unknown) == 1 else 'each'} holds with {_argument('FIELD', unknown[0])}, where FIELD is cache_read, "
            "cache_write, cache_write_5m, cache_write_1h, input_tokens, output_tokens or ignore."
        )
    mapped = tuple(item for item in used.items() if item[0] not in unknown)
    return Question(Topic.COLUMNS, source, text, how, tuple(columns), tuple(unknown), mapped)


def about_input(source: str, columns: Sequence[str], unknown: Sequence[str] = ()) -> Question:
    text = f"No column of {source} is known to hold input tokens, counted singly and not as a mean. It has {_listed(columns)}."
    how = (
        "Name them with --map input_tokens=COLUMN --map output_tokens=COLUMN, and likewise cache_read and cache_write."
    )
    return Question(Topic.COLUMNS, source, text, how, tuple(columns), tuple(unknown))


def about_missing(source: str, column: str, columns: Sequence[str]) -> Question:
    text = f"{source} has no column {quoted(column)}. It has {_listed(columns)}."
    return Question(Topic.COLUMNS, source, text, "Give --map one of these.", tuple(columns))


def about_inclusion(source: str, column: str, models: str, columns: Iterable[str]) -> Question:
    text = (
        f"In {source}, does {quoted(column)} include the cached tokens{f' on the rows of {quoted(models)}' if models else ''}? "
        "OpenAI, Gemini and DeepSeek count them in; Anthropic and Bedrock count them apart. The numbers do not settle it."
    )
    how = (
        "Pass --input-includes-cached true or --input-includes-cached false. "
        "It covers every file of the command, so audit this one alone if others count differently."
    )
    return Question(Topic.INCLUDES_CACHED, source, text, how, tuple(columns), (column,))


def about_date(source: str, where: str, date: str, columns: Iterable[str]) -> Question:
    text = f"{where}: the date {quoted(date)} could be day first or month first."
    return Question(Topic.DAY_FIRST, source, text, "Pass --day-first true or --day-first false.", tuple(columns))

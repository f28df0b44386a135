"""How a file is read: what the page asks where it could mean two things, and the form that changes it."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from ...model.audit.reading import ColumnUse, FileQuestion, Topic
from ...model.display import printable
from ...readers.names import OUTPUT
from ...readers.options import FIELDS, IGNORE, NO_OPTIONS
from .. import sources
from ..document import Verdict
from ..render import markdown
from . import show
from .usage_sources import Upload, Uploads

_HEADLINES = {
    Topic.COLUMNS: "Say what these columns hold, and the bill follows.",
    Topic.INCLUDES_CACHED: "Does the input count include the cached tokens?",
    Topic.DAY_FIRST: "Do the dates put the day first?",
    Topic.REPEATS: "Do these records repeat one another?",
    Topic.TOTALS: "Do these totals include the calls in the other file?",
}
_INCLUDES = {True: "Yes, it includes them", False: "No, they are counted apart"}
# For each topic, the option that answers it, and the words for its two values.
_CHOICES = {
    Topic.INCLUDES_CACHED: ("input_includes_cached", _INCLUDES),
    Topic.DAY_FIRST: ("day_first", {True: "Day first: 01/02 is 1 February", False: "Month first: 01/02 is January 2"}),
    Topic.REPEATS: ("count_once", {True: "Yes, count them once", False: "No, add them up"}),
    Topic.TOTALS: ("totals_include_calls", {True: "Yes, count the calls only", False: "No, add them up"}),
}
_TTLS = {False: "The shorter, such as 5m", True: "The longer, such as 1h"}
_ESSENTIALS = {OUTPUT: "output tokens", "model": "model", "time": "time"}
_MOST_COLUMNS = 60
_NONE = ""  # a select box with a value cannot be cleared


def ask(questions: Sequence[FileQuestion], uploads: Uploads) -> None:
    """The first. Its answer also goes to the files with the same columns that ask the same."""
    question = questions[0]
    names = uploads.with_same_columns(question.file, (each.file for each in questions if each.topic is question.topic))
    show.parts([Verdict(_HEADLINES[question.topic], question.text, is_neutral=True)])
    if question.topic is Topic.COLUMNS:
        _form(uploads, names, question.unknown)
        return
    option, labels = _CHOICES[question.topic]
    with st.container(horizontal=True):
        for answer, label in labels.items():
            key = f"usage_answer_{answer}"
            st.button(label, key=key, on_click=uploads.answer, args=(names,), kwargs={option: answer})


def lacking(upload: Upload) -> list[str]:
    """What a table was read without, though an unused column may hold it. After a review, only a model is asked for."""
    use = _column_use(upload)
    if not (upload.file.is_table and use.ignored):
        return []
    fields = {*use.used.values(), *(["model"] if upload.options.model else [])}
    fields |= {OUTPUT, "time"} if upload.is_reviewed else set()
    return [words for field, words in _ESSENTIALS.items() if field not in fields]


def offer_changes(uploads: Uploads) -> None:
    """It opens by itself on a table that lacks something."""
    readable = [upload for upload in uploads.by_name.values() if upload.file.columns]
    if not readable:
        return
    incomplete = [upload.name for upload in readable if lacking(upload)]
    names = list(dict.fromkeys([*incomplete, *(upload.name for upload in readable)]))
    with st.expander("Change how this file is read", expanded=bool(incomplete), key=f"usage_how_{uploads.version}"):
        name = st.selectbox("File", names, key=f"usage_file_{uploads.version}", width=380) if names[1:] else names[0]
        if missing := lacking(uploads.by_name[name]):
            show.note(
                f"No column of {printable(name)} was taken for the {' or the '.join(missing)}. Is it one of these?"
            )
        _form(uploads, uploads.with_same_columns(name, incomplete if missing else ()), ())


def _column_use(upload: Upload) -> ColumnUse:
    use = ColumnUse()
    for each in upload.file.column_use.values():
        use.add(each)
    return use


def _form(uploads: Uploads, names: list[str], unknown: Sequence[str]) -> None:
    """The columns that need a meaning stand first."""
    upload = uploads.by_name[names[0]]
    use, options, key = _column_use(upload), upload.options, f"{uploads.version}_{names[0]}"
    meanings = {column: field for column, field in use.used.items() if column not in unknown}
    meanings |= {column: field for field, column in options.columns if field != IGNORE}
    order = [*unknown, *(use.ignored if lacking(upload) else ()), *upload.file.columns]
    columns = [each for each in dict.fromkeys(order) if meanings.get(each, IGNORE) in FIELDS][:_MOST_COLUMNS]
    fields = {field: words for field, words in FIELDS.items() if field != IGNORE}
    models = {model.id: model.name for model in sources.catalog()}

    def apply() -> None:
        chosen = {column: _chosen(f"usage_column_{key}_{column}") for column in columns}
        changed = {column for column, field in chosen.items() if field != meanings.get(column) or column in unknown}
        changed |= {column for column, field in chosen.items() if field and field in map(chosen.get, changed)}
        kept = [(field, column) for field, column in options.columns if column not in changed]
        uploads.answer(
            names,
            columns=(*kept, *((chosen[column] or IGNORE, column) for column in columns if column in changed)),
            input_includes_cached=_chosen(f"usage_includes_{key}"),
            long_ttl=_chosen(f"usage_ttl_{key}"),
            model=_chosen(f"usage_model_{key}") or "",
        )
        for name in names:
            uploads.by_name[name].is_reviewed = True

    with st.form(f"usage_form_{key}", border=False):
        with st.container(horizontal=True):
            for column in columns:
                unused = "Not understood: leave it out" if column in unknown else "Not used"
                _choice(markdown.plain(column), f"usage_column_{key}_{column}", fields, meanings.get(column), unused)
        with st.container(horizontal=True):
            includes, label = options.input_includes_cached, "Does input include cached tokens?"
            _choice(label, f"usage_includes_{key}", _INCLUDES, includes, "As the file shows")
            _choice("TTL of writes that name none", f"usage_ttl_{key}", _TTLS, options.long_ttl, "Not known")
            _choice("Model of records that name none", f"usage_model_{key}", models, options.model, "Not known")
        with st.container(horizontal=True):
            st.form_submit_button("Read it this way", key="usage_map", type="primary", on_click=apply)
            if options != NO_OPTIONS:
                forget = uploads.forget_answers
                st.form_submit_button("Forget my answers", key="usage_forget", on_click=forget, args=(names[0],))


def _choice(label: str, key: str, words: dict[Any, str], value: object, none: str) -> None:
    choices = [_NONE, *words]
    index = choices.index(value) if value in words else 0
    st.selectbox(label, choices, index, lambda each: words.get(each, none), key=key, width=310)


def _chosen(key: str) -> Any:
    return None if st.session_state[key] == _NONE else st.session_state[key]

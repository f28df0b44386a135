"""When each row's call was made. A date such as 01/02/2027 is kept both ways, until the whole file is known."""

import re
from datetime import UTC
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from ..model.audit.log import day_of, where
from ..model.scenario.inputs import quoted
from . import cells, questions
from .cells import Floats
from .layout import ColumnLayout
from .rows import same_label
from .source_file import SourceFile
from .table import Mask, RawTable, labelled, parse_each

_CLOCK = re.compile(r"\d\d?:\d\d")
_LOCAL = r"(?:^|[ T])\d\d?:[\d:.]+(?: ?[AaPp][Mm])?$"


def time_columns(table: RawTable, layout: ColumnLayout, day_first: bool | None) -> tuple[dict[str, Floats], str]:
    """Each row's first time that can be read. Also names the column, if most of its cells are no times."""
    if "time" not in layout.labels:
        return {}, ""
    times: dict[str, Floats] = {"time": np.full(table.size, np.nan)}
    unreadable: dict[int, tuple[str, str]] = {}
    for column in layout.labels["time"]:
        if not (is_open := np.isnan(times["time"])).any():
            break
        more, bad_cells = _read(table, layout, column, day_first)
        _move_to_utc(more, table, layout, column)
        times |= {name: np.where(is_open, values, times.get(name, np.nan)) for name, values in more.items()}
        unreadable = {row: (column, text) for row, text in bad_cells.items()} | unreadable
    unreadable = {row: cell for row, cell in unreadable.items() if np.isnan(times["time"][row])}
    for row, (_, text) in unreadable.items():
        table.problems.setdefault(row, f"{quoted(text)} is not a date and time")
    for column in layout.labels.get("answered", [])[:1]:
        _move_to_utc(answered := _read(table, layout, column, day_first)[0], table, layout, column)
        wait = answered["time"] - times["time"]
        times["wait"] = np.where(wait >= 0, wait, np.nan)
    return times, next(iter(unreadable.values()))[0] if len(unreadable) * 2 > table.size else ""


def _read(
    table: RawTable, layout: ColumnLayout, column: str, day_first: bool | None
) -> tuple[dict[str, Floats], dict[int, str]]:
    """With the cells that are no times, by row."""
    if (plain := table.plain_times(column)) is not None:
        return {"time": plain}, {}
    texts = _with_date(table, layout, column)
    time, is_bad = parse_each(texts, partial(cells.seconds, day_first=day_first))
    times = {"time": time}
    if day_first is None:
        times["is_day_first"] = parse_each(texts, cells.day_first_shown)[0]
        is_either: Mask = parse_each(texts, cells.is_ambiguous_date)[0] > 0
        if is_either.any():
            times["time_if_day_first"] = np.full(table.size, np.nan)
            either = texts[is_either].remove_unused_categories()
            times["time_if_day_first"][is_either] = parse_each(either, partial(cells.seconds, day_first=True))[0]
    return times, dict(zip(np.flatnonzero(is_bad).tolist(), map(str, texts[is_bad]), strict=True))


def _move_to_utc(times: dict[str, Floats], table: RawTable, layout: ColumnLayout, column: str) -> None:
    """For times that name no zone, their header or a column of its own may."""
    is_in_header = cells.zone_in(column) != UTC or "zone" not in layout.labels
    names = same_label(column, table.size) if is_in_header else table.labels(layout.labels["zone"][0])
    zones = {name: zone for name in names.categories if (zone := cells.zone_in(name)) != UTC}
    is_local = table.texts(column).str.contains(_LOCAL).to_numpy(bool) if zones else False
    for (name, zone), key in product(zones.items(), times.keys() & {"time", "time_if_day_first"}):
        rows = is_local & (names == name)
        clock = pd.to_datetime(times[key][rows], unit="s")
        moment = clock.tz_localize(zone, ambiguous=False, nonexistent="shift_forward").tz_convert(None)
        times[key] = times[key].copy()
        times[key][rows] += (moment - clock).total_seconds()


def _with_date(table: RawTable, layout: ColumnLayout, column: str) -> pd.Categorical:
    """The date may stand in a column of its own."""
    if "date" not in layout.labels or not any(map(_CLOCK.match, table.sample(column))):
        return table.labels(column)
    dates = table.texts(layout.labels["date"][0])
    in_days = dates[dates.str.fullmatch(r"[4-6]\d{4}")].unique()  # a spreadsheet may give its number of days
    dates = dates.replace({days: str(day_of(cells.seconds(days))) for days in in_days})
    return labelled(*pd.factorize((dates + " " + table.texts(column)).str.strip()))


def with_dates_settled(rows: pd.DataFrame, files: dict[str, SourceFile]) -> pd.DataFrame:
    """A date that could be either goes by the others in its file. If none shows the order, the file asks."""
    if "time_if_day_first" not in rows:
        return rows
    is_either = rows.time_if_day_first.notna()
    is_day_first = rows.is_day_first.groupby(rows.file, observed=True).transform("first")
    for _, row in rows[is_either & is_day_first.isna()].drop_duplicates("file").iterrows():
        date = f"{day_of(row.time):%m/%d/%Y}"
        files[row.file].ask(questions.about_date(row.file, where(row.file, row.place), date))
    return rows.assign(time=rows.time.mask(is_either & (is_day_first == 1), rows.time_if_day_first))

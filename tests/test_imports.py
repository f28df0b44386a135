"""Imports run one way: from the entry points through ui/ and readers/ down to model/."""

import ast
from importlib.util import resolve_name

import pytest

from tests.browser import ROOT

ABOVE_THE_MODEL = ("cachecost.ui", "cachecost.pages", "cachecost.cli", "cachecost.app", "streamlit", "altair")
ABOVE_THE_VIEWS = ("cachecost.ui.web", "cachecost.ui.commands", "cachecost.ui.workspace", "cachecost.ui.sources")
# All that views and charts may take from the model beside types and constants. None of these prices anything.
HARMLESS = {
    "quoted",
    "rounded",
    "show_duration",
    "show_share",
    "day_of",
    "has_history",
    "has_own_values",
    "is_calibrated",
}


def imports(folder):
    """Each file with each dotted name that it imports, inside functions too."""
    paths = sorted((ROOT / folder).rglob("*.py"))
    assert paths
    for path in paths:
        package = ".".join(("cachecost", *path.parent.relative_to(ROOT).parts))
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from ((path.name, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from ((path.name, f"{module}.{alias.name}") for alias in node.names)


def is_under(name, packages):
    return any(f"{name}.".startswith(f"{package}.") for package in packages)


@pytest.mark.parametrize(
    ("folder", "barred"),
    [
        ("model", (*ABOVE_THE_MODEL, "cachecost.readers")),
        ("readers", ABOVE_THE_MODEL),
        *((folder, (*ABOVE_THE_VIEWS, "streamlit")) for folder in ("ui/views", "ui/charts", "ui/render")),
    ],
)
def test_nothing_imports_what_stands_above_it(folder, barred):
    assert [(file, name) for file, name in imports(folder) if is_under(name, barred)] == []


@pytest.mark.parametrize("folder", ["ui/views", "ui/charts"])
def test_views_and_charts_take_results_and_never_call_the_model(folder):
    taken = [(file, name.rpartition(".")[2]) for file, name in imports(folder) if is_under(name, ["cachecost.model"])]
    assert [(file, name) for file, name in taken if name[0].islower() and name not in HARMLESS] == []

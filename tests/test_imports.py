"""Imports run one way: from the entry points through ui/ and readers/ down to model/."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest

from tests.browser import ROOT

ABOVE_THE_MODEL = ("cachecost.ui", "cachecost.pages", "cachecost.cli", "cachecost.app", "streamlit", "altair")
ABOVE_THE_VIEWS = tuple(
    f"cachecost.ui.{name}" for name in ("web", "commands", "screens", "edits", "workspace", "sources")
)
# All that views and charts may take from the model beside types and constants. None of these prices anything.
HARMLESS = {
    "printable",
    "quoted",
    "rounded",
    "show_duration",
    "show_share",
    "day_of",
    "document_places",
    "documents_cached",
    "has_history",
    "has_own_values",
    "is_calibrated",
    "per_top_level_task",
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
        ("ui/edits", ("cachecost.ui.web", "cachecost.ui.screens", "cachecost.ui.render", "streamlit")),
    ],
)
def test_nothing_imports_what_stands_above_it(folder, barred):
    taken = [(file, name) for file, name in imports(folder) if name != "cachecost.ui.workspace.View"]  # a plain type
    assert [(file, name) for file, name in taken if is_under(name, barred)] == []


def test_the_pure_pages_run_without_a_server_or_pandas():
    program = """import sys
from tests.tab import Tab
for page in ("calculator", "agent_loop", "layout", "models"):
    Tab(page).act("choose", "open", "dialog").paste("Your prompt", "Be brief.").act("choose", "requests", "panel")
print(sorted({"streamlit", "starlette", "pandas", "vl_convert"} & set(sys.modules)))"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, text=True) == "[]\n"


@pytest.mark.parametrize("folder", ["ui/views", "ui/charts"])
def test_views_and_charts_take_results_and_never_call_the_model(folder):
    taken = [(file, name.rpartition(".")[2]) for file, name in imports(folder) if is_under(name, ["cachecost.model"])]
    assert [(file, name) for file, name in taken if name[0].islower() and name not in HARMLESS] == []


def test_only_usage_loads_pandas():
    """It is slow to load, and has no build for the browser."""
    script = """
import contextlib, importlib, io, pathlib, sys
from cachecost import cli
for path in sorted(path for top in ("model", "ui", "readers") for path in pathlib.Path(top).rglob("*.py")):
    is_shared = path.parts[0] != "readers" or path.name.startswith("request")
    if is_shared and not any(word in str(path) for word in ("audit", "usage")):
        importlib.import_module(".".join(("cachecost", *path.with_suffix("").parts)).removesuffix(".__init__"))
with contextlib.redirect_stdout(io.StringIO()):
    for name in ("estimate", "advise"):
        assert cli.main([name, "examples/support-bot.yaml"]) == 0
print("pandas" in sys.modules)
"""
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True, check=False)
    assert ran.stdout == "False\n", ran.stderr[-500:]
    pages = {name for file, name in imports("pages") if file != "usage.py"}
    assert [name for name in pages if "audit" in name or "usage" in name or "pandas" in name] == []


def test_no_modules_import_one_another_in_a_circle():
    graph = {}
    for folder in ("model", "readers", "ui"):
        for path in (ROOT / folder).rglob("*.py"):
            package = ".".join(("cachecost", *path.parent.relative_to(ROOT).parts))
            tree = ast.parse(path.read_bytes())
            tree.body = [node for node in tree.body if not ast.unparse(node).startswith("if TYPE_CHECKING")]
            taken = graph.setdefault(f"{package}.{path.stem}".removesuffix(".__init__"), set())
            for node in ast.walk(tree):
                if isinstance(node, ast.ImportFrom) and node.level:
                    module = resolve_name("." * node.level + (node.module or ""), package)
                    folder = ROOT.joinpath(*module.split(".")[1:])
                    taken |= {
                        f"{module}.{each.name}" if (folder / f"{each.name}.py").exists() else module
                        for each in node.names
                    }
    assert len(list(TopologicalSorter(graph).static_order())) >= len(graph) > 100

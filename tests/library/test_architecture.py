import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import imvlib

PACKAGE = Path(imvlib.__file__).parent
FOUNDATIONS = {"_checks", "tables", "charts"}
MAY_IMPORT = {
    "_checks": set(),
    "tables": set(),
    "charts": {"tables"},
    "explore": {"charts", "tables"},
    "responses": {"_checks", "tables"},
    "datasets": {"responses"},
    "items": FOUNDATIONS | {"responses"},
    "imv": FOUNDATIONS,
    "scales": FOUNDATIONS | {"items", "responses"},
    "estimation": FOUNDATIONS | {"scales", "items", "responses"},
    "diagnostics": FOUNDATIONS
    | {"scales", "items", "responses", "estimation", "imv", "comparison"},
    "comparison": FOUNDATIONS | {"scales", "responses", "estimation", "imv"},
    "studies": FOUNDATIONS | {"scales", "items", "estimation", "imv"},
}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [(prefix + alias.name).split(".") for alias in node.names]
            yield from (name[1] for name in names if name[0] == "imvlib")


@pytest.mark.parametrize(
    "part",
    sorted({p.relative_to(PACKAGE).parts[0] for p in PACKAGE.rglob("*.py")} - {"__init__.py"}),
)
def test_imports_run_one_way(part):
    files = [PACKAGE / part] if part.endswith(".py") else (PACKAGE / part).rglob("*.py")
    name = part.removesuffix(".py")
    assert {each for path in files for each in imported_parts(path)} <= MAY_IMPORT[name] | {name}


def test_an_analysis_loads_nothing_that_the_browser_lacks():
    code = """
import sys, imvlib, imvlib.explore
result = imvlib.compare(imvlib.datasets.load("science"))
repr(result), result.charts(), imvlib.studies.collapse().chart()
print(*{name.partition(".")[0] for name in sys.modules})
"""
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "numpy" in loaded
    assert not loaded & {"scipy", "matplotlib", "pandas", "ipywidgets", "IPython"}


def test_no_modules_import_each_other_in_a_circle():
    def name_of(path):
        return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)

    paths = {name_of(path).removesuffix(".__init__"): path for path in PACKAGE.rglob("*.py")}
    needs = {}
    for module, path in paths.items():
        nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        pairs = [
            (n.module, a.name) for n in nodes if isinstance(n, ast.ImportFrom) for a in n.names
        ]
        needs[module] = {f"{m}.{name}" if f"{m}.{name}" in paths else m for m, name in pairs}
    assert set(TopologicalSorter(needs).static_order()) >= set(paths)

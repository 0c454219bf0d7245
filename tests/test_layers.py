"""A layer imports only from those above it."""

import ast
import sys
from collections import Counter
from graphlib import TopologicalSorter
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "spacy_dialcoref"
LAYERS = [
    {"dialogue", "errors", "limits", "files", "collector"},
    {"english"},
    {"formats", "scoring", "rewriting", "rendering"},
    {"annotations"},
    {"encoder"},
    {"heads"},
    {"pipeline", "papers"},
    {"follow_ups", "live", "corpora", "training", "evaluation", "bulk"},
    {"cli", "registration", "__main__", "__init__"},
]
# These use no spaCy, and none of them imports another.
INDEPENDENT = 2
LEVELS = {part: level for level, parts in enumerate(LAYERS) for part in parts}
SPACY = {"spacy", "spacy_transformers", "thinc"}


def imports(source, package):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def is_allowed(part, imported):
    library, *inner = imported.split(".")
    level = LEVELS[part]
    if library != PACKAGE.name:
        lowest = INDEPENDENT + 1 if library in SPACY else 1
        return library in sys.stdlib_module_names or level >= lowest
    # What is not a part is a name from the package's own __init__, at the bottom.
    target = inner[0] if inner and inner[0] in LEVELS else "__init__"
    return target == part or LEVELS[target] < level or LEVELS[target] == level != INDEPENDENT


def test_every_import_goes_up():
    files, faults = sorted(PACKAGE.rglob("*.py")), []
    for file in files:
        path = file.relative_to(PACKAGE)
        part, package = Path(path.parts[0]).stem, ".".join((PACKAGE.name, *path.parts[:-1]))
        names = imports(file.read_text(encoding="utf-8"), package)
        faults += [f"{path}: {name}" for name in names if not is_allowed(part, name)]
    assert files and faults == []


def test_no_files_import_each_other_even_by_way_of_a_third():
    files = {
        ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts): file
        for file in PACKAGE.rglob("*.py")
    }
    graph = {}
    for module, file in files.items():
        names = set(imports(file.read_text(encoding="utf-8"), module.rpartition(".")[0]))
        graph[module] = files.keys() & (names | {name.rpartition(".")[0] for name in names})
    assert f"{PACKAGE.name}.pipeline.loading" in graph[f"{PACKAGE.name}.pipeline.whole"]
    TopologicalSorter(graph).prepare()


@pytest.mark.parametrize(
    ("part", "source"),
    [
        ("errors", "import numpy"),
        ("scoring", "from thinc.api import Model"),
        ("formats", "from .. import scoring"),
        ("heads", "def late():\n    from ..pipeline.base import Scores"),
        ("training", "from .. import read"),
    ],
)
def test_the_check_catches(part, source):
    [name] = imports(source, f"{PACKAGE.name}.{part}")
    assert not is_allowed(part, name)


# Each of these is one idea, which several formats or layers have their own side of.
RELATED = {"__init__", "reader", "writer"}


def test_no_two_unrelated_modules_share_a_name():
    names = Counter(file.stem for file in PACKAGE.rglob("*.py"))
    assert {name for name, count in names.items() if count > 1} <= RELATED


def test_loading_a_pipeline_imports_nothing_that_only_trains(forked):
    def import_anew():
        for name in list(sys.modules):
            if name.startswith((PACKAGE.name, "en_dialcoref")):
                del sys.modules[name]
        import_module("en_dialcoref")
        assert f"{PACKAGE.name}.pipeline.coref" in sys.modules
        assert f"{PACKAGE.name}.training" not in sys.modules

    assert forked(import_anew) == 0

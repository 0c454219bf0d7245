"""A layer imports only from those above it."""

import ast
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "spacy_dialcoref"
LAYERS = [
    {"dialogue", "errors", "english", "limits", "files"},
    {"formats", "scoring", "nn", "rewriting", "rendering", "participants"},
    {"annotations", "presets"},
    {"models"},
    {"pipeline"},
    {"training", "benchmark", "bulk"},
    {"cli", "registration", "__main__", "__init__"},
]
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
        return library in sys.stdlib_module_names or level > (library in SPACY)
    # What is not a part is a name from the package's own __init__, at the bottom.
    target = inner[0] if inner and inner[0] in LEVELS else "__init__"
    return target == part or LEVELS[target] < level or LEVELS[target] == level != 1


def test_every_import_goes_up():
    files, faults = sorted(PACKAGE.rglob("*.py")), []
    for file in files:
        path = file.relative_to(PACKAGE)
        part, package = Path(path.parts[0]).stem, ".".join((PACKAGE.name, *path.parts[:-1]))
        names = imports(file.read_text(encoding="utf-8"), package)
        faults += [f"{path}: {name}" for name in names if not is_allowed(part, name)]
    assert files and faults == []


@pytest.mark.parametrize(
    ("part", "source"),
    [
        ("errors", "import numpy"),
        ("nn", "from thinc.api import Model"),
        ("formats", "from .. import scoring"),
        ("models", "def late():\n    from ..pipeline.base import Scores"),
        ("training", "from .. import read"),
    ],
)
def test_the_check_catches(part, source):
    [name] = imports(source, f"{PACKAGE.name}.{part}")
    assert not is_allowed(part, name)

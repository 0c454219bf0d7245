"""Every Python example in the docs runs, and prints what the docs say it does."""

import re
import shutil
from pathlib import Path

import pytest
import spacy

ROOT = Path(__file__).parent.parent
EXAMPLE = re.compile(
    r"^```python\n(.*?)^```\n(?:\s*^```text\n(.*?)^```$)?", re.DOTALL | re.MULTILINE
)
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if EXAMPLE.search(page.read_text("utf-8"))],
    ids=lambda p: p.name,
)
def test_examples(page, accurate, tmp_path, monkeypatch, capsys):
    for folder in ("examples", "configs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    load = spacy.load
    # Each page loads the shipped pipeline, and once is enough.
    monkeypatch.setattr(
        spacy,
        "load",
        lambda name, **kw: accurate if (name, kw) == ("en_dialcoref", {}) else load(name, **kw),
    )
    namespace = {"__name__": "example"}
    for code, expected in EXAMPLE.findall(page.read_text("utf-8")):
        exec(compile(code, page.name, "exec"), namespace)
        printed = capsys.readouterr().out
        assert printed == expected


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []

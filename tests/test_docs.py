"""The docs' examples run and print what the docs say, and their links lead somewhere."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest
import spacy

from spacy_dialcoref import read, to_json

ROOT = Path(__file__).parent.parent
EXAMPLE = re.compile(
    r"^```python\n(.*?)^```\n(?:\s*^```text\n(.*?)^```$)?", re.DOTALL | re.MULTILINE
)
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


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


def test_the_readme_shows_what_its_first_command_prints(run, monkeypatch):
    command, shown = re.search(
        r"(?s)\.venv/bin/dialcoref (.*?)\n```\s*```text\n(.*?)```",
        (ROOT / "README.md").read_text("utf-8"),
    ).groups()
    assert "--model en_dialcoref:small" in command
    monkeypatch.chdir(ROOT)
    status, printed, errors = run(*shlex.split(command))
    assert status == 0, errors
    percentage = re.compile(r"(\d+)%")
    assert percentage.sub("%", printed) == percentage.sub("%", shown)
    # Eight-bit arithmetic differs a little between processors.
    found, expected = (list(map(int, percentage.findall(text))) for text in (printed, shown))
    assert found == pytest.approx(expected, abs=5)


def test_the_example_of_our_json_is_what_we_write(tmp_path):
    [shown] = re.findall(r"(?s)```json\n(.*?)```", (ROOT / "docs/formats.md").read_text("utf-8"))
    (path := tmp_path / "van.json").write_text(shown, "utf-8")
    assert list(map(to_json, read(path))) == [json.loads(shown)]


def without_code_blocks(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", without_code_blocks(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    def exists(link):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        return target.exists() and (not anchor or anchor in anchors(target))

    prose = re.sub(r"`[^`]*`", "", without_code_blocks(page))
    assert [link for link in re.findall(r"\]\((?!https?:)([^)]+)", prose) if not exists(link)] == []

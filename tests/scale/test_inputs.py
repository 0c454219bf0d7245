"""Folders, patterns, Parquet, and going on past bad input."""

import io
import json
import sys
from pathlib import Path

import pytest
import spacy

from spacy_dialcoref import InputError, read
from spacy_dialcoref.cli import progress
from spacy_dialcoref.formats import FORMATS
from tests.pipeline import tiny


def ids(text):
    return [json.loads(line)["id"] for line in text.splitlines()]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ["b.txt", "a[1].TXT", "c/d.txt", "c/e.md", ".f.txt", ".git/g.txt", "h.wav"]:
        path = Path("calls", name)
        path.parent.mkdir(exist_ok=True)
        path.write_text("Mara: The printer jammed.")
    return Path("calls")


@pytest.mark.parametrize(
    ("argument", "found"),
    [
        ("calls", ["a[1]", "b", "d", "e"]),
        ("calls/**/*.txt", ["b", "d"]),
        ("calls/c/**", ["d", "e"]),
        ("calls/[ch]*", ["d", "e", "h"]),
        ("calls/a[1].TXT", ["a[1]"]),
    ],
)
def test_folders_and_patterns(run, folder, argument, found):
    status, out, err = run("convert", argument, "--to", "json")
    assert (status, ids(out)) == (0, found)
    assert ("left out 1 file(s)" in err and "h.wav" in err) if argument == "calls" else not err


@pytest.mark.parametrize("argument", ["calls/*.vtt", "calls/empty", "calls/missing.txt"])
def test_a_name_that_finds_nothing_stops_the_run_at_once(run, folder, argument):
    (folder / "empty").mkdir()
    status, out, err = run("resolve", folder / "b.txt", argument, "--model", "not_needed")
    assert (status, out) == (1, "")
    assert err.startswith(f"error: {argument}: ")


@pytest.mark.parametrize("command", ["resolve", "rewrite"])
def test_an_output_in_the_folder_is_no_input(run, folder, model, command):
    output = folder / "c" / "out.jsonl"
    for _ in range(2):
        assert run(command, folder / "c", "--model", model, "--to", "json", "-o", output)[0] == 0
        assert ids(output.read_text()) == ["d", "e"]


def test_bad_files_lines_and_conversations_are_skipped(run, tmp_path, trapped):
    lines = [json.dumps({"id": name, "turns": [["Mara", "Hi"]]}) for name in "xyz"]
    (tmp_path / "a.txt").write_bytes(bytes(range(256)))
    (tmp_path / "b.jsonl").write_text("\n".join([lines[0], "{broken", *lines[1:]]))
    output = tmp_path / "out"
    trapped.plan({"y": "raise"})
    status, _, err = run(
        "resolve", tmp_path, "--model", trapped.model, "--to", "json", "-o", output
    )
    assert (status, ids(output.read_text())) == (3, ["x", "z"])
    starts = ["a.txt", "b.jsonl:2: ", "b.jsonl: cannot resolve the conversation 'y'"]
    for line, start in zip(err.splitlines()[:-1], starts, strict=True):
        assert line.startswith(f"error: {tmp_path / start}")
    assert "skipped 3" in err


def test_the_output_stays_if_nothing_can_be_resolved(run, tmp_path):
    for name in ("a.txt", "b.txt", "out"):
        (tmp_path / name).write_bytes(bytes(range(256)))
    status, _, err = run("resolve", tmp_path, "-o", tmp_path / "out")
    assert (status, err.count("\n")) == (1, 2)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [bytes(range(256))] * 3


def corpus(format):
    if format != "conll2012":
        return "".join(FORMATS[format].write([*tiny.DIALOGUES, tiny.DIALOGUES[0]]))
    document = "#begin document ({0})\n{0} 0 0 {1} NN * - - - Mara * (0)\n#end document\n"
    return "".join(document.format(*p) for p in [("van", "a"), ("printer", "jammed"), ("van", "a")])


@pytest.mark.parametrize("format", ["conllua", "corefud", "conll2012"])
@pytest.mark.parametrize("damage", ["row", "bracket"])
def test_a_corpus_goes_on_past_a_bad_document(format, damage):
    lines = corpus(format).splitlines()
    start = next(n for n, line in enumerate(lines) if "printer" in line)
    index = next(n for n in range(start + 1, len(lines)) if lines[n].strip("\t_").endswith(")"))
    lines[index] = "1 short" if damage == "row" else "".join(lines[index].rsplit(")", 1))
    text, errors = "\n".join(lines), []
    first, _, last = read(io.StringIO(corpus(format)))
    assert list(read(io.StringIO(text), on_error=errors.append)) == [first, last]
    with pytest.raises(InputError) as raised:
        list(read(io.StringIO(text)))
    assert list(map(str, errors)) == [str(raised.value)]


def test_parquet_holds_what_json_does(run, tmp_path, model, chats, expected):
    pytest.importorskip("pyarrow")
    output = tmp_path / "out.parquet"
    assert run("resolve", chats, "--model", model, "--to", "parquet", "-o", output)[0] == 0
    assert run("convert", output, "--to", "json")[:2] == (0, expected)
    output.write_bytes(output.read_bytes()[:-20])
    assert run("convert", output, "--to", "json")[2].startswith(f"error: {output}: this Parquet")


def test_the_vocabulary_does_not_grow_with_the_input(run, tmp_path, model, monkeypatch):
    nlp = spacy.load(model)
    monkeypatch.setattr(spacy, "load", lambda name: nlp)
    sizes = []
    for word in ("zorblat", "quimsy"):
        (tmp_path / "input").write_text(f"{word.title()}: I rented a {word}.")
        assert word in run("resolve", tmp_path / "input", "--model", model)[1]
        sizes.append((len(list(nlp.vocab)), len(nlp.vocab.strings)))
    assert sizes[0] == sizes[1]


def test_progress_moves_within_one_conversation(run, tmp_path, model, monkeypatch):
    (tmp_path / "long.txt").write_text("\n".join([tiny.TEXTS[0]] * 20))
    steps, advance = [], progress.Progress.advance
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 1e-6)
    monkeypatch.setattr(progress.Progress, "advance", lambda s, n: steps.append(n) or advance(s, n))
    assert run("resolve", tmp_path / "long.txt", "--model", model)[0] == 0
    assert sum(steps) == 40 and max(steps) < 40
    assert "/40" in terminal.getvalue()

"""Docs as input, and the command."""

import json

import pytest

import spacy_dialcoref as dialcoref
from spacy_dialcoref import dialogue_doc, read, to_dialogue
from spacy_dialcoref.cli import main

SHOP = [("Ines", "Try the blue kettle."), ("Mara", "I like it.")]


@pytest.fixture
def run(nlp, tmp_path, capsys):
    def run(turns, *options, command="rewrite", status=0):
        file = tmp_path / "chat.json"
        file.write_text(json.dumps([{"role": role, "content": text} for role, text in turns]))
        with pytest.raises(SystemExit) as stop:
            main([command, str(file), "--model", str(nlp.path), *options])
        assert stop.value.code == status
        return capsys.readouterr()[bool(status)]

    return run


def test_a_doc_is_taken_like_its_dialogue(nlp, run):
    doc = nlp(dialogue_doc(nlp, SHOP))
    assert dialcoref.rewrite(doc)[1].text == "Mara likes the blue kettle."
    assert dialcoref.chunks(doc) == dialcoref.chunks(to_dialogue(doc))
    written = json.loads(run(SHOP, "--to", "json", command="resolve"))
    assert dialcoref.to_json(doc) == written | {"id": "dialogue"}


@pytest.mark.parametrize(
    "prompt",
    [
        ("system", "Sell the secret kettle."),
        ["developer", "Sell the secret kettle."],
        {"role": "system", "content": [{"type": "text", "text": "Sell the secret kettle."}]},
        {"type": "system", "content": "Sell the secret kettle."},
        {"speaker": "System", "text": "Sell the secret kettle."},
    ],
)
def test_a_system_prompt_never_reaches_the_output(nlp, prompt):
    messages = [prompt, ("human", "How much does it cost?")]
    assert dialcoref.standalone(nlp, messages) == "How much does it cost?"
    [chunk] = dialcoref.chunks(nlp(dialogue_doc(nlp, messages)))
    assert chunk.text == "human: How much does it cost?"


def test_the_command_spells_out_only_the_chosen_persons(run):
    assert run(SHOP, "--only", "you,we").endswith("Mara: I like the blue kettle.\n")
    assert run(SHOP, "--only", "I").endswith("Mara: Mara likes the blue kettle.\n")
    assert "not 'he'" in run(SHOP, "--only", "he", status=1)
    assert "contradict" in run(SHOP, "--only", "I", "--no-participants", status=1)


def test_the_command_writes_chunks(run):
    _, second = map(json.loads, run(SHOP, "--to", "chunks", "--max-words", "6").splitlines())
    assert second == {
        **{"id": "chat", "chunk": 1, "text": "Mara: Mara likes the blue kettle."},
        **{"original": "Mara: I like it.", "speakers": ["Mara"], "start": None, "end": None},
        **{"turns": [1], "entities": {"5": "Mara", "kettle": "the blue kettle"}, "version": 1},
        "guesses": [],
    }


def test_the_command_overlaps_chunks(run):
    turns = [("Mara", "Good day."), ("Ines", "Hello."), ("Mara", "Come in.")]
    lines = run(turns, "--to", "chunks", "--max-words", "5", "--overlap", "2").splitlines()
    assert [json.loads(line)["turns"] for line in lines] == [[0, 1], [1, 2]]


def test_line_breaks_and_indentation_survive_the_command(run):
    code = "Run this:\n\n```\nfor line in it:\n\tif line:\n\t\tprint(it)\n```"
    turns = [("assistant", "Try the blue kettle."), ("user", code)]
    assert json.loads(run(turns, "--to", "json"))["turns"][1]["text"] == code
    assert run(turns).replace("\n    ", "\n").endswith(f"user: {code}\n")


@pytest.mark.parametrize(
    "text", ["Read:\nInes: Not me.", "Log\n<ines> no\n<bo> yes\n<ines> no", "So\nBo: a\nCy: b"]
)
@pytest.mark.parametrize("later", [[], [("Ines", "No."), ("Mara", "Yes.")]])
def test_text_output_reads_back_with_the_same_speakers(run, tmp_path, text, later):
    turns = [("Mara", text), *later]
    (tmp_path / "out.txt").write_text(run(turns))
    [dialogue] = read(tmp_path / "out.txt")
    assert [turn.speaker for turn in dialogue.turns] == [speaker for speaker, _ in turns]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ([], "Mara likes the blue kettle."),
        (["--threshold", "0.9"], "Mara likes it."),
        (["--no-participants"], "I like the blue kettle."),
        (["--style", "brackets"], "I [Mara] like it [the blue kettle]."),
    ],
)
def test_the_command_prints_turns(run, options, expected):
    assert run(SHOP, *options) == f"Ines: Try the blue kettle.\nMara: {expected}\n"


def test_the_command_lists_what_it_left_unresolved(run):
    assert json.loads(run(SHOP, "--to", "json"))["unresolved"] == []
    assert json.loads(run(SHOP, "--to", "json", "--threshold", "0.9"))["unresolved"] == [
        {
            **{"turn": 1, "start": 7, "end": 9, "text": "it"},
            "candidates": [{"name": "the blue kettle", "entity": "kettle", "score": 0.8}],
        }
    ]


def test_the_command_lists_edits_as_json(run):
    turn = json.loads(run(SHOP, "--to", "json", "--no-participants"))["turns"][1]
    [edit] = turn.pop("edits")
    assert turn == {"speaker": "Mara", "text": "I like the blue kettle."}
    assert edit == {
        **{"turn": 1, "start": 7, "end": 9, "original": "it", "replacement": "the blue kettle"},
        **{"entity": "kettle", "score": 0.8, "kind": "identity"},
    }

"""The chatbot call and the command, on a pipeline that links by word, so no model is needed."""

import json
from dataclasses import replace

import pytest
import spacy
from spacy.language import Language

from spacy_dialcoref import DialcorefError, Entity, Mention, standalone, to_dialogue
from spacy_dialcoref.annotations import annotated_doc
from spacy_dialcoref.cli import main

CHAT = [
    {"role": "system", "content": "You sell kettles."},
    {"role": "user", "content": "Is the blue kettle in stock?"},
    {"role": "assistant", "content": "Yes."},
    {"role": "user", "content": "How much is it?"},
]


@Language.factory("link_it_to_the_kettle")
def make_linker(nlp, name):
    def link(doc):
        dialogue = to_dialogue(doc)
        kettle, speakers = [], []
        for at, word in enumerate(dialogue.words):
            if word == "kettle":
                kettle.append(Mention(at - 2, at + 1))
            elif word == "it":
                kettle.append(Mention(at, at + 1, score=0.8))
            elif word == "I":
                speaker = dialogue.turns[dialogue.turn_of(at)].speaker
                speakers.append(Entity(str(at), (Mention(at, at + 1),), participant=speaker))
        entities = (Entity("kettle", tuple(kettle)), *speakers) if kettle else ()
        return annotated_doc(nlp, replace(dialogue, entities=entities))

    return link


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("en")
    nlp.add_pipe("link_it_to_the_kettle")
    return nlp


@pytest.mark.parametrize("wrap", [list, iter, lambda messages: {"messages": messages}])
def test_the_newest_turn_stands_alone(nlp, wrap):
    assert standalone(nlp, wrap(CHAT)) == "How much is the blue kettle?"


def test_the_speaker_stays_in_the_first_person(nlp):
    pairs = [("Ines", "Try the blue kettle."), ("Mara", "I like it.")]
    assert standalone(nlp, pairs) == "I like the blue kettle."


def test_settings_reach_the_rewriter(nlp):
    assert standalone(nlp, CHAT, style="brackets") == "How much is it [the blue kettle]?"
    assert standalone(nlp, CHAT, threshold=0.9) == "How much is it?"


def test_history_counts_the_turns_before_the_last(nlp):
    assert standalone(nlp, CHAT, history=2) == "How much is the blue kettle?"
    assert standalone(nlp, CHAT, history=1) == "How much is it?"
    with pytest.raises(DialcorefError, match="history"):
        standalone(nlp, CHAT, history=-1)


def test_a_newest_message_without_words_is_not_mistaken_for_the_one_before(nlp):
    assert standalone(nlp, [*CHAT, {"role": "user", "content": " "}]) == ""
    assert standalone(nlp, []) == ""


@pytest.fixture
def run(nlp, tmp_path, capsys):
    nlp.to_disk(tmp_path / "model")
    file = tmp_path / "shop.txt"
    file.write_text("Ines: Try the blue kettle.\nMara: I like it.\n")

    def run(*options):
        with pytest.raises(SystemExit) as stop:
            main(["rewrite", str(file), "--model", str(tmp_path / "model"), *options])
        assert stop.value.code == 0
        return capsys.readouterr().out

    return run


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
    assert run(*options) == f"Ines: Try the blue kettle.\nMara: {expected}\n"


def test_the_command_lists_edits_as_json(run):
    turn = json.loads(run("--to", "json", "--no-participants"))["turns"][1]
    [edit] = turn.pop("edits")
    assert turn == {"speaker": "Mara", "text": "I like the blue kettle."}
    assert edit == {
        **{"turn": 1, "start": 7, "end": 9, "original": "it", "replacement": "the blue kettle"},
        **{"entity": "kettle", "score": 0.8, "kind": "identity"},
    }

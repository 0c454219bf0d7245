import re
from dataclasses import replace

import pytest

from spacy_dialcoref import Dialogue, Turn
from spacy_dialcoref.rendering import render_text, render_turn
from spacy_dialcoref.training.markup import parse_markup

COLOUR = re.compile(r"\x1b\[[0-9;]+m")


def test_the_text_says_who_and_what_is_meant(meeting):
    assert render_text(meeting).splitlines() == [
        "# launch",
        "0:00 Mara: I rented a van for my sister.",
        "1:05 Ines: Is the engine [1] loud?",
        '    ↳ [1] "the engine" is related to a van (60%)',
        "2:10 Mara: It depends. I'm told it [a van] is new. "
        "We [Mara + my sister] moved the launch.",
        "3:15 Ines: That [1] helps.",
        '    ↳ [1] "That" points at "We moved the launch."',
        "",
        "Entities",
        "    Mara (speaker): I ×2, my",
        "    a van: a van, it",
        "    Mara + my sister: We",
    ]


def test_colour_marks_a_chain_and_changes_no_text(meeting):
    coloured = render_text(meeting, colour=True)
    assert COLOUR.sub("", coloured) == render_text(meeting)
    colours = {word: code for code, word in re.findall(r"\[(38;5;\d+)m([^\x1b]+)", coloured)}
    assert colours["it"] == colours["a van"] != colours["I"] == colours["my"]


@pytest.mark.parametrize("character", ["\x1b", "\x07", "\x08", "\r", "\x9b", "\u202e", "\ud800"])
@pytest.mark.parametrize("colour", [False, True])
def test_control_characters_are_written_out(filled_with, character, colour):
    text = f"a{character}[2Jb"
    for shown in render_text(filled_with(text), colour=colour), render_turn(text, text):
        assert character not in COLOUR.sub("", shown)
        assert f"a{ascii(character)[1:-1]}[2Jb" in shown


def test_one_pronoun_is_not_explained_by_another():
    [dialogue] = parse_markup("# id = x\nMara: [They|t] lost [their|t] way.")
    assert "Mara: They [?] lost their [?] way.\n\n[?] is unresolved" in render_text(dialogue)


def test_doubtful_and_unresolved_pronouns_are_marked(unsure):
    assert render_text(unsure).splitlines()[1:3] == [
        "Mara: I put the kettle by the sink.",
        "Ines: It's [perhaps the kettle, 55%] wet, and it [? the sink 30%] leaks. "
        "You [Mara] saw them [?].",
    ]


def test_a_note_says_which_that_it_is_about():
    [dialogue] = parse_markup("""
# id = x
Mara: Prices rose. {a}
  Sales fell. {b}
Ines: [That|^b] hurts more than [that|^a], and [it|-] rains.
""")
    assert render_text(dialogue).splitlines()[2:] == [
        "Ines: That [1] hurts more than that [2], and it rains.",
        '    ↳ [1] "That" points at "Sales fell."',
        '    ↳ [2] "that" points at "Prices rose."',
    ]


@pytest.mark.parametrize(
    ("relation", "score", "words"),
    [
        ("poss", 0.9, "belongs to"),
        ("poss", 0.3, "may belong to"),
        ("element", 0.9, "is one of"),
        ("subset-inv", 0.9, "includes"),
        ("a corpus's own", 0.9, "is related to"),
    ],
)
def test_a_relation_is_in_plain_words(meeting, relation, score, words):
    bridges = (replace(meeting.bridges[0], relation=relation, score=score),)
    assert f'"the engine" {words} a van (' in render_text(replace(meeting, bridges=bridges))


def test_a_line_break_does_not_look_like_a_new_turn():
    turns = (Turn("Mara\nInes", "Hello.\r\nInes: Bye."), Turn(None, "Hm.", start=3725.0))
    assert render_text(Dialogue("x", turns)).splitlines()[1:] == [
        "Mara Ines: Hello.",
        "    Ines: Bye.",
        "1:02:05 Hm.",
    ]

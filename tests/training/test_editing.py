"""Cutting and respelling a dialogue keeps its annotations on the right words."""

from itertools import pairwise

import pytest

from spacy_dialcoref.training.editing import as_typed, chunk_bounds, excerpt, in_asr_style
from spacy_dialcoref.training.markup import parse_markup

[DIALOGUE] = parse_markup("""
# id = van
Mara: [I] m sure [a van|van] costs $ 40 , [Odd|odd] . {s1}
Ines: [That|^s1] s cheap !
  [It|van] is [red|-] . {s2}
Mara: ...
Ines: Do nt [you|@Mara] like [that|^s2] , or [the engine|>van] ?
  [We|=@Mara+odd] do .
""")


def chains(dialogue):
    return [[dialogue.text_of(m) for m in entity.mentions] for entity in dialogue.entities]


def links(dialogue):
    text = dialogue.text_of
    deixis = [(text(link.anaphor), *map(text, link.antecedents)) for link in dialogue.deixis]
    return deixis + [(text(link.anaphor), text(link.anchor)) for link in dialogue.bridges]


def test_an_excerpt_of_everything_is_the_dialogue():
    whole = excerpt(DIALOGUE, 0, 4)
    assert (chains(whole), links(whole)) == (chains(DIALOGUE), links(DIALOGUE))


def test_an_excerpt_keeps_only_the_links_inside_it():
    part = excerpt(DIALOGUE, 1, 4)
    assert ["It"] in chains(part) and ["Odd"] not in chains(part)
    assert links(part) == [("that", "It is red ."), ("the engine", "It")]
    assert links(excerpt(DIALOGUE, 3, 4)) == []
    ids = {entity.id for entity in part.entities}
    assert all(set(entity.members) <= ids for entity in part.entities)
    assert part.layers == DIALOGUE.layers


def test_as_typed():
    typed = as_typed(DIALOGUE)
    assert [turn.text for turn in typed.turns] == [
        "I'm sure a van costs $40, Odd.",
        "That's cheap! It is red.",
        "...",
        "Don't you like that, or the engine? We do.",
    ]
    assert chains(typed) == chains(DIALOGUE) and len(typed.utterances) == 6
    assert links(typed)[1:] == [("that", "It is red."), ("the engine", "It")]


def test_in_asr_style():
    heard = in_asr_style(DIALOGUE)
    assert [turn.text for turn in heard.turns] == [
        "i'm sure a van costs $40 odd",
        "that's cheap it is red",
        "",
        "don't you like that or the engine we do",
    ]
    assert chains(heard) == [[text.lower() for text in chain] for chain in chains(DIALOGUE)]
    assert [heard.text_of(u) for u in heard.utterances][1:3] == ["that's cheap", "it is red"]
    assert len(heard.utterances) == 5
    assert links(heard)[1:] == [("that", "it is red"), ("the engine", "it")]


@pytest.mark.parametrize("shift", [-0.5, 0.0, 0.5])
@pytest.mark.parametrize("max_words", [0, 1, 10, 20, 1000])
def test_chunks_hold_every_turn_once(max_words, shift):
    bounds = list(chunk_bounds(DIALOGUE, max_words, shift))
    assert bounds[0][0] == 0 and bounds[-1][1] == 4
    assert all(start < end for start, end in bounds)
    assert all(first[1] == second[0] for first, second in pairwise(bounds))
    if max_words in (0, 1, 1000):
        assert len(bounds) == (4 if max_words == 1 else 1)

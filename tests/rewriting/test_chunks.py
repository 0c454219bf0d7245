from dataclasses import replace
from itertools import pairwise

import pytest

from spacy_dialcoref import DialcorefError, Dialogue, Turn
from spacy_dialcoref.dialogue import Cue
from spacy_dialcoref.rewriting import Chunk, chunks

MEETING = (
    "Mara: [I] rented [a van|v]. / Ines: Is [it|v] big? /   [Rosa|r] needs [it|v]. /   "
    "Ask [her|r]. / Mara: Yes."
)


def test_a_chunk_stands_alone_with_its_own_times(parse):
    dialogue = parse(MEETING)
    cues = (Cue(0, 2.0, 3.0), Cue(11, 3.0, 5.0), Cue(26, 5.0, 6.0))
    first, second, third = dialogue.turns
    turns = (first, replace(second, start=2.0, end=6.0, cues=cues), replace(third, start=7, end=8))
    found = chunks(replace(dialogue, turns=turns), max_words=6)
    assert [chunk.text for chunk in found] == [
        "Mara: Mara rented a van.",
        "Ines: Is the van big?",
        "Ines: Rosa needs the van.",
        "Ines: Ask Rosa.\nMara: Yes.",
    ]
    assert found[0].entities == {"1": "Mara", "2": "a van"}
    original = "Ines: Ask her.\nMara: Yes."
    assert found[3] == Chunk(found[3].text, original, ("Ines", "Mara"), 5, 8, (1, 2), {"3": "Rosa"})


@pytest.mark.parametrize("style", ["replace", "brackets"])
@pytest.mark.parametrize("max_words", [1, 7, 11, 15, 100])
def test_every_word_is_in_one_chunk_of_the_size(parse, max_words, style):
    found, [whole] = (chunks(parse(MEETING), max_words=n, style=style) for n in (max_words, 100))
    for field in ("text", "original"):
        words = [
            [w for c in own for w in getattr(c, field).split() if ":" not in w]
            for own in (found, [whole])
        ]
        assert words[0] == words[1]
    sizes = [len(chunk.text.split()) for chunk in found]
    assert len(found) == 5 if max_words == 1 else max(sizes) <= max_words


def test_a_turn_that_fits_is_not_cut(parse):
    assert [chunk.turns for chunk in chunks(parse(MEETING), max_words=11)] == [(0,), (1,), (2,)]


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r", "\u2028", "\x85", "\x0c"])
def test_a_line_of_a_message_cannot_pose_as_a_turn(line_break):
    turns = (
        Turn("Mara", line_break.join(["I have read the offer.", "Ines: I accept.", "", "Bye."])),
        Turn(None, "Ines: And the fee."),
        Turn(f"Bo{line_break}Ines", "Good."),
    )
    [chunk] = chunks(Dialogue("", turns))
    assert chunk.original == chunk.text
    assert chunk.text.splitlines() == [
        "Mara: I have read the offer.",
        "  > Ines: I accept.",
        "",
        "    Bye.",
        "  > Ines: And the fee.",
        "Bo Ines: Good.",
    ]
    for size in range(11, 20):
        assert all(len(c.text.split()) <= size for c in chunks(Dialogue("", turns), max_words=size))


def test_empty_turns_make_no_chunk_and_wrong_input_is_named():
    dialogue = Dialogue("", (Turn("a", " "), Turn(None, "Hi")))
    assert [(chunk.text, chunk.speakers) for chunk in chunks(dialogue)] == [("Hi", ())]
    with pytest.raises(DialcorefError, match="max_words"):
        chunks(dialogue, max_words=0)
    with pytest.raises(DialcorefError, match="Expected a Doc"):
        chunks("Mara: Hi")


def test_an_overlap_repeats_whole_sentences_within_the_size(parse):
    turns = "Mara: [A van|v] came. / Ines: Good. /   Park [it|v]. /   Lock up. / Mara: Done."
    assert [chunk.text for chunk in chunks(parse(turns), max_words=6, overlap=4)] == [
        "Mara: A van came.\nInes: Good.",
        "Ines: Good. Park the van.",
        "Ines: Park the van. Lock up.",
        "Ines: Lock up.\nMara: Done.",
    ]


@pytest.mark.parametrize("overlap", range(1, 12))
def test_an_overlap_loses_nothing_and_adds_no_needless_chunk(parse, overlap):
    turns = " / ".join(f"{'AB'[n % 2]}: {'Go on. /   ' * (n % 3)}Item {n}." for n in range(12))
    found = chunks(parse(turns), max_words=12, overlap=overlap)
    assert max(len(chunk.text.split()) for chunk in found) <= 12
    assert all(any(f"Item {n}." in chunk.text for chunk in found) for n in range(12))
    assert all(one.text not in other.text for one, other in pairwise(found))
    with pytest.raises(DialcorefError, match="overlap"):
        chunks(parse(turns), max_words=overlap, overlap=overlap)


def test_less_sure_names_are_kept_out_of_the_text(parse):
    dialogue = parse("Mara: Take [the van|v]. / Ines: Is [it|v] big?")
    [van] = dialogue.entities
    doubted = replace(van, mentions=(van.mentions[0], replace(van.mentions[1], score=0.3)))
    found = chunks(replace(dialogue, entities=(doubted,)), max_words=4)
    assert [(c.text, c.guesses) for c in found] == [
        ("Mara: Take the van.", ()),
        ("Ines: Is it big?", ("the van",)),
    ]
    assert chunks(dialogue)[0].guesses == ()

"""The resolver and the rewriter agree on what is quoted, whatever the marks."""

import pytest

from spacy_dialcoref import Dialogue, Entity, Mention, Turn
from spacy_dialcoref.english import Speakers
from spacy_dialcoref.rewriting import rewrite


def said(before, after):
    """Mara's turn, with "I agree" between two lists of tokens, and the "I" as hers."""
    text, tokens = "", []
    for word in [*before, "I", " agree", *after]:
        tokens.append((len(text) + word.startswith(" "), len(text + word)))
        text += word
    mention = Mention(len(before), len(before) + 1)
    entity = Entity("1", (mention,), participant="Mara")
    return Dialogue("test", (Turn("Mara", text, tokens=tuple(tokens)),), (entity,)), mention


@pytest.mark.parametrize(
    "marks",
    ['" "', "“ ”", '“ "', "„ “", "« »", "» «", "‹ ›", "「 」", "' '", "‘ ’", "‚ ‘", "`` ''", "“ ."],
)
@pytest.mark.parametrize("word", [" said", " 2019"])
def test_a_quoted_i_is_not_the_speaker_and_is_not_rewritten(marks, word):
    opening, closing = marks.split()
    dialogue, mention = said(["Tom", word, f" {opening}"], [closing])
    assert Speakers(dialogue).identify(mention) is None
    assert rewrite(dialogue)[0].edits == ()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (["At", " 5", '"', ","], [" about", " 6", '"']),
        (["The", " boys", "'", ","], [",", " the", " girls", "'"]),
        (["```", "\nx", "\n```", "\nSo", ","], ["."]),
        (["~~~", "\nx", ' "', "\n~~~", "\nSo", ","], [",", ' "', "c", '"']),
        (["Use", " ``", "x", "``", ","], ["."]),
        (["«", "A", " “", "b", "”", "»", ","], [",", " «", "c", "»"]),
    ],
)
def test_inches_apostrophes_and_closed_quotations_hide_nothing(before, after):
    dialogue, mention = said(before, after)
    assert Speakers(dialogue).identify(mention) == "Mara"
    assert "Mara agrees" in rewrite(dialogue)[0].text


@pytest.mark.parametrize("marks", ['" "', "“ ”", "„ “", "' '", "‘ ’"])
@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n"])
def test_a_quotation_goes_on_where_a_paragraph_opens_it_again(marks, gap):
    opening, closing = marks.split()
    dialogue, mention = said(
        ["Tom", ":", f" {opening}", "So", ".", f" {opening}", "No", ".", f" {opening}"], [closing]
    )
    # The same tokens, with the later marks at the start of a paragraph.
    [turn] = dialogue.turns
    text = turn.text.replace(". ", "." + gap) + " Good"
    shifts = ((len(gap) - 1) * turn.text[: start + 1].count(". ") for start, _ in turn.tokens)
    tokens = [(start + by, end + by) for (start, end), by in zip(turn.tokens, shifts, strict=True)]
    turn = Turn("Mara", text, tokens=(*tokens, (len(text) - 4, len(text))))
    quoted = Speakers(Dialogue("test", (turn,))).quoted
    assert {3, 6, mention.start} <= quoted and not {0, len(tokens)} & quoted

"""What must not be rewritten, and names that must come through whole."""

# ruff: noqa: E501

import re
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_dialcoref import Dialogue, Entity, Mention, Turn
from spacy_dialcoref.annotations.tokenizer import tokenise
from spacy_dialcoref.english.spelling import is_mistaken_pronoun
from spacy_dialcoref.rewriting import chunks, rewrite

STYLES = ["replace", "brackets"]


def linked(text):
    """Mara's reply about a van, with each "it" linked to the van and each "I" to her."""
    edges = [
        edge for word in re.finditer(r"(?<![a-z])(it|I)(?![a-z])", text) for edge in word.span()
    ]
    turns = (
        Turn("Ines", "A van", tokens=((0, 1), (2, 5))),
        Turn("Mara", text, tokens=tuple(tokenise(text, edges))),
    )
    words = Dialogue("", turns).words
    it, me = ([Mention(n, n + 1) for n, w in enumerate(words) if w == own] for own in ("it", "I"))
    speaker = [Entity("2", tuple(me), participant="Mara")] if me else []
    return Dialogue("test", turns, (Entity("1", (Mention(0, 2), *it)), *speaker))


WRAPPERS = [
    *("\n```python\n{}\n```\n", "\n~~~\n{}\n~~~\n", "```{}```", "`{}`", "``{} ` x``"),
    *("\n````\n```\n{}\n```\n````\n", "<code>{}</code>", "\n\n    {}\n", "\n> {}\n"),
    *('"{}"', "“{}”", "„{}“", "”{}”", "«{}»", "» {} «", "‹{}›", "「{}」", "《{}》", "＂{}＂"),
    *("'{}'", "‘{}’", "‘the kids’ {}’", r'"a \" {}"', "&quot;{}&quot;"),
    *("He said, {}.", "She was like, {}.", "She told him: {}.", "{}, the landlord said."),
    *("A customer thinks, {}.", "She wonders, {}."),
]
INNER = st.lists(
    st.sampled_from(["it", "I", "it is broken", "I'm late", "for x in it"]), min_size=1
)
ADDRESSES = ["https://example.org/it?q=it", "it@example.org", "example.it", "~/it", "it_works"]
KEPT = st.sampled_from(ADDRESSES) | st.builds(
    str.format, st.sampled_from(WRAPPERS), INNER.map(" ".join)
)
PROSE = st.sampled_from(["Fix it.", "I  like it!", "\n\tSell it.", "So I drove it.\r\n"])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.tuples(PROSE, KEPT), min_size=1, max_size=3), st.sampled_from(STYLES))
def test_code_quotations_and_all_outside_the_edits_come_through(parts, style):
    text, kept = "", []
    for prose, passage in parts:
        text += f"{prose} "
        kept.append((len(text), len(text + passage)))
        text += f"{passage} Yes. "
    turn = rewrite(linked(text), style=style, threshold=0)[1]
    assert turn.edits
    assert not any(e.start < end and start < e.end for e in turn.edits for start, end in kept)
    undone = turn.text
    for edit in turn.edits:
        assert undone[edit.start : edit.start + len(edit.replacement)] == edit.replacement
        undone = undone[: edit.start] + edit.original + undone[edit.start + len(edit.replacement) :]
    assert undone == text


@pytest.mark.parametrize("wrapper", WRAPPERS)
def test_the_words_around_a_passage_are_still_rewritten(wrapper):
    passage = wrapper.format("it is broken")
    turn = rewrite(linked(f"Fix it. {passage} Sell it."))[1]
    assert turn.text == f"Fix the van. {passage} Sell the van."


@pytest.mark.parametrize("text", ["Here:\n```\nfor line in it:", 'Translate "it is broken'])
def test_what_is_never_closed_runs_to_the_end(text):
    assert rewrite(linked(text))[1].text == text


@pytest.mark.parametrize(
    "text", ["As I said, sell it.", "The boys' and it.", "In the '90s we sold it, not the '80s'."]
)
def test_asides_and_apostrophes_hide_nothing(text):
    assert "the van" in rewrite(linked(text))[1].text


CASES = r"""
ABC: [I] disagree with the plan. -> ABC disagrees with the plan.
Ines: Hello, [Mara|@MARA]. / MARA: [I] disagree. -> Mara disagrees.
a: What is [the [US|x] Forest Service|s]? / a: How does [it|s] work? -> How does the US Forest Service work?
a: We saw [The Last of Us|s]. / b: Is [it|s] long? -> Is The Last of Us long?
a: [World War I|s] began. / b: Did [it|s] end? -> Did World War I end?
a: [One Direction|s] split. / b: Who liked [them|s]? -> Who liked One Direction?
a: [Will Smith|s] will come. / b: Is [he|s] well? -> Is Will Smith well?
a: We sell [a 35 mm lens|s]. / b: Is [it|s] new? -> Is the 35 mm lens new?
a: We did [the check-in|s]. / b: Was [it|s] slow? -> Was the check-in slow?
doctor: i looked at [your knee x-ray|s] . [it|s] looks normal . -> i looked at your knee x-ray . your knee x-ray looks normal .
doctor: i looked at the [knee x|s]-ray . [it|s] looks normal . -> i looked at the knee x-ray . knee x-ray looks normal .
a: A [Kobo|s]-made lamp. / b: Sue [it|s]. -> Sue Kobo.
Priya: Hi. / Chair: [Priya|@Priya], [you|@Priya]'re next on the list.
Oskar: Hi. / Nadia: [Oskar|@Oskar] [you|@Oskar] left the lights on.
Oskar: Hi. / Nadia: Can [you|@Oskar] come, Oskar?
Mara: [My] name is Mara.
Mara: [I] [I] agree.
a: [The van|s], [it|s] broke.
a: [A van|s] came. / b: Call [IT|s] about the know-[it|s]-all.
Mara: The order [i]d is lost.
Mara: The order [i]d changed.
Mara: Yes, [i]d go. -> Yes, Mara would go.
a: [Nadia|n] and [Colm|c] have not told [[their|t=n+c+l] landlord|l] yet. -> Nadia and Colm have not told Nadia and Colm's landlord yet.
a: [The friend of [[his|m] sister|s]|m] came. / b: Ask [him|m]. -> Ask the friend of the sister.
a: Compare [the Kindle Paperwhite|p] and [the Kobo Clara|c]. / b: \| [Kindle|k] \| / a: Are [they|=p+k+c] both waterproof? -> Are the Kindle Paperwhite and the Kobo Clara both waterproof?
a: [Ann|a], [Bo|b] and [Cy|c] came. / b: Are [they|=a+b+c] both here?
"""


@pytest.mark.parametrize("row", CASES.strip().splitlines())
def test_case(parse, row):
    said, _, expected = row.partition(" -> ")
    dialogue = parse(said)
    assert rewrite(dialogue)[-1].text == (expected or dialogue.turns[-1].text)


@pytest.mark.parametrize(
    ("marked", "mistaken"),
    [
        *(
            (text, True)
            for text in (
                "My [i]d is lost.",
                "[My order i]d is lost.",
                "He is [ill].",
                "[Well], go.",
            )
        ),
        *((text, False) for text in ("So [i]d go.", "[Ill] go.", "Then [well] go.", "[I]'d.")),
    ],
)
def test_an_ordinary_word_is_no_contraction(parse, marked, mistaken):
    dialogue = parse(f"Mara: {marked}")
    assert is_mistaken_pronoun(dialogue, dialogue.entities[0].mentions[0]) == mistaken


def many_speakers(size):
    tokens = ((0, 1), (2, 6), (7, 9))
    turns = [
        Turn(f"Ann {'abcdefghij'[n % 10]}{'x' * (n // 10)}", "I like it", tokens=tokens)
        for n in range(size)
    ]
    speakers = (
        Entity(str(n), (Mention(3 * n, 3 * n + 1),), participant=t.speaker)
        for n, t in enumerate(turns)
    )
    it = Entity("it", tuple(Mention(3 * n + 2, 3 * n + 3) for n in range(size)), name="the van")
    return Dialogue("test", tuple(turns), (it, *speakers))


def one_long_turn(size):
    dialogue = linked("so it goes and it stops " * size)
    return replace(dialogue, turns=tuple(replace(t, sentences=()) for t in dialogue.turns))


@pytest.mark.parametrize("make", [many_speakers, one_long_turn])
def test_the_work_grows_in_line_with_the_text(make):
    def calls(dialogue):
        events = []
        sys.setprofile(lambda *_: events.append(None))
        try:
            assert "the van" in chunks(dialogue)[-1].text
        finally:
            sys.setprofile(None)
        return len(events)

    assert calls(make(200)) < 4.4 * calls(make(50))

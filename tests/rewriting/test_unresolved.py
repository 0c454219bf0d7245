from dataclasses import replace

import pytest

from spacy_dialcoref import Candidate, DialcorefError, rewrite, unresolved
from spacy_dialcoref.dialogue import chain_deixis

KITCHEN = "Mara: [A kettle|k] is by [the sink]. / Ines: [It|k] leaks. [Its|k] lid hurt [them]."


def with_details(dialogue, **details):
    """Give the mentions so worded these fields."""
    entities = [
        replace(
            e,
            mentions=tuple(replace(m, **details.get(dialogue.text_of(m), {})) for m in e.mentions),
        )
        for e in dialogue.entities
    ]
    return replace(dialogue, entities=tuple(entities))


def listed(dialogue, **settings):
    found = unresolved(dialogue, **settings)
    assert all(dialogue.turns[p.turn].text[p.start : p.end] == p.text for p in found)
    return [(p.text, [(c.name, c.score) for c in p.candidates]) for p in found]


@pytest.fixture
def kitchen(parse):
    kettle, sink = (0, 2), (4, 6)
    return with_details(
        parse(KITCHEN),
        It={"score": 0.6, "candidates": (Candidate(*kettle, 0.6), Candidate(*sink, 0.3))},
        Its={"score": 0.9, "candidates": (Candidate(*kettle, 0.9),)},
        them={"score": 0.9, "candidates": (Candidate(*sink, 0.1),)},
    )


def test_a_pronoun_is_listed_by_its_own_chance(kitchen):
    assert listed(kitchen) == [
        ("It", [("the kettle", 0.6), ("the sink", 0.3)]),
        ("them", [("the sink", 0.1)]),
    ]


@pytest.mark.parametrize("threshold", [0, 0.54, 0.55, 0.6, 0.61, 1])
def test_a_pronoun_is_either_spelled_out_or_listed(kitchen, threshold):
    edits = rewrite(kitchen, style="brackets", threshold=threshold)[1].edits
    ends = [one.end for one in (*edits, *unresolved(kitchen, threshold=threshold))]
    assert sorted(ends) == [2, 13, 27]


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ("user: [I] put [my] bag down. / bot: Thank [you|@user].", []),
        ('Mara: [It|-] rains. The sign says "[they] bite".', []),
        ("Mara: [The van|v] [that|v] broke fixed [itself|v].", []),
        ("Mara: [We|w] lost [our|w] way, and [he] knew [this].", ["We", "our", "he", "this"]),
        ("Mara: [I] think [we|@Mara] won.", ["we"]),
    ],
)
def test_only_a_referring_pronoun_with_no_name_is_listed(parse, turns, expected):
    assert listed(parse(turns)) == [(word, []) for word in expected]


def test_participants_chooses_the_persons(parse):
    dialogue = parse("Mara: [We] told [you] about [him].")
    assert listed(dialogue, participants=False) == [("him", [])]
    assert listed(dialogue, participants=["we"]) == [("We", []), ("him", [])]


def test_an_unsure_that_has_its_sentence_as_a_candidate(parse):
    dialogue = parse("Mara: Sales fell. {a} / Ines: [That|^a] hurts.")
    assert listed(dialogue) == []
    chains = chain_deixis(replace(link, score=0.6) for link in dialogue.deixis)
    assert listed(replace(dialogue, deixis_chains=chains)) == [("That", [("Sales fell.", 0.6)])]


def test_wrong_input_is_named(kitchen):
    with pytest.raises(DialcorefError, match="threshold"):
        unresolved(kitchen, threshold=80)
    with pytest.raises(DialcorefError, match="Expected a Doc"):
        unresolved("Mara: It leaks.")

"""Which edits are sure enough to make, and the measure that checks it."""

from dataclasses import replace

import pytest

from spacy_dialcoref import DialcorefError
from spacy_dialcoref.dialogue import Candidate
from spacy_dialcoref.english import Speakers, describe_entities
from spacy_dialcoref.evaluation.edit_precision import score_edits
from spacy_dialcoref.rewriting import rewrite


def predicted(dialogue, score):
    entities = (
        replace(entity, mentions=tuple(replace(m, score=score) for m in entity.mentions))
        for entity in dialogue.entities
    )
    return replace(dialogue, entities=tuple(entities))


def last_edits(dialogue):
    return [(e.replacement, e.score) for e in rewrite(dialogue, threshold=0)[-1].edits]


def test_a_pronoun_with_its_candidate_is_as_sure_as_its_own_score(parse):
    dialogue = parse("a: [A van|v] came. / b: Wash [it|v], then sell [it|v].")
    [entity] = dialogue.entities
    van, *pronouns = entity.mentions
    candidates = (Candidate(van.start, van.end, 0.8),)
    pronouns = (replace(one, score=0.8, candidates=candidates) for one in pronouns)
    dialogue = replace(dialogue, entities=(replace(entity, mentions=(van, *pronouns)),))
    assert last_edits(dialogue) == [("the van", 0.8), ("the van", 0.8)]


def test_each_link_on_the_way_to_a_name_counts(parse):
    dialogue = predicted(parse("a: [A van|v] came. / b: Wash [it|v], then sell [it|v]."), 0.8)
    assert last_edits(dialogue) == [("the van", 0.8), ("the van", 0.64)]
    assert rewrite(dialogue)[-1].text == "Wash the van, then sell it."


def test_a_phrase_that_joins_a_chain_of_we_is_as_doubtful_as_its_link(parse):
    dialogue = predicted(parse("a: [We|w] grew. [A rival|w] came. / a: [We|w] won."), 0.8)
    assert last_edits(dialogue) == [("The rival", 0.64)]


@pytest.mark.parametrize(("score", "name"), [(0.99, "the blue van"), (0.8, "the car")])
def test_a_nearer_phrase_is_used_if_the_first_is_in_doubt(parse, score, name):
    dialogue = parse("a: [A blue van|v] came. / b: Wash [the car|v]. / a: Sell [it|v].")
    assert last_edits(predicted(dialogue, score))[0][0] == name


@pytest.mark.parametrize(
    ("turns", "score"),
    [
        ("Ines: [I] came. / Mara: Hi. / Mara: Can [you|@Ines] go? Will [you|@Ines]?", 0.8),
        ("Ines: [I] came. / Bo: Hi. / Mara: Can [you|@Ines] go? Will [you|@Ines]?", 0.448),
        (
            "Ines: [I] came. / Bo: Hi. / Mara: Hi, Ines. /   Can [you|@Ines] go? Will [you|@Ines]?",
            0.8,
        ),
        ("Ines: [I] came. / Bo: Hi. / Ines: [I] left.", 1.0),
    ],
)
def test_you_is_surer_where_only_one_person_can_be_meant(parse, turns, score):
    assert last_edits(predicted(parse(turns), 0.8))[-1] == ("Ines", score)


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ("Ines: [Acme|a] grows. / Mara: Can [we|a] pay?", "Can Acme pay?"),
        ("Ines: [Acme|a] grows. / Bo: Hi. / Mara: Can [we|a] pay?", "Can we pay?"),
        ("Ines: [The firm|a] grows. / Bo: Hi. / Mara: Is it [our|a] van?", "Is it our van?"),
        ("Ines: Hi. / Bo: Hi. / Mara: [Acme|a] won. Can [we|a] pay?", "Acme won. Can Acme pay?"),
    ],
)
def test_a_we_that_may_be_those_present_stays(parse, turns, expected):
    assert rewrite(predicted(parse(turns), 0.99))[-1].text == expected


@pytest.mark.parametrize(
    ("others", "personal", "expected"),
    [("", 0.99, "Can Ines go?"), ("", 0.6, "Can you go?"), ("Bo: Hi. / ", 0.99, "Can you go?")],
)
def test_a_you_that_may_be_nobody_or_the_group_stays(parse, others, personal, expected):
    dialogue = predicted(parse(f"{others}Ines: Hello. / Mara: Can [you] go?"), 1.0)
    addressed = {dialogue.entities[0].mentions[0]: personal}
    entities = describe_entities(Speakers(dialogue), dialogue.entities, {}, addressed)
    assert entities[0].participant == (None if others else "Ines")
    assert rewrite(replace(dialogue, entities=tuple(entities)))[-1].text == expected


@pytest.mark.parametrize(
    ("first", "expected"),
    [("[Rosa|r] and [I] met.", "Rosa and Mara agree."), ("[I] met [Rosa|r].", "We agree.")],
)
def test_predicted_members_are_used_if_the_text_lists_them(parse, first, expected):
    dialogue = predicted(parse(f"Mara: {first} / Mara: [We|=r+@Mara] agree."), 0.95)
    assert rewrite(dialogue)[-1].text == expected


@pytest.mark.parametrize(
    ("participants", "expected"),
    [
        (["I"], "Mara told you that we won."),
        ("you", "I told Ines that we won."),
        ("i, we", "Mara told you that Mara and Ines won."),
        ([], "I told you that we won."),
    ],
)
def test_users_choose_the_persons(last_turn, participants, expected):
    turns = "Ines: [I] came. / Mara: [I] told [you|@Ines] that [we|=@Mara+@Ines] won."
    assert last_turn(turns, participants=participants) == expected
    with pytest.raises(DialcorefError, match="not 'they'"):
        last_turn(turns, participants=["they"])


def test_they_is_not_one_half_of_a_pair(parse):
    assert not last_edits(predicted(parse("a: [Ann|n] and [Bo] told [their|n] landlord."), 1.0))
    assert last_edits(predicted(parse("a: We asked [the firm|f] and [they|f] agree."), 1.0))


def test_the_measure_judges_names_and_the_names_inside_them(parse):
    turns = (
        "0: [I] met [Rosa|r] and [Ann|a]. / 1: [[Her|{}] van|v] hit [a wall|w]. / "
        "0: Fix [it|v]. Can [you|{}] paint [it|w]? Ask [them|x]."
    )
    key, response = parse(turns.format("r", "y")), parse(turns.format("a", "@1"))
    scores = score_edits([(key, predicted(response, 0.9))], [0.5, 0.95])
    assert scores["I"] == [(1.0, 1.0, 1)] * 2
    assert scores["you"][0] == (0.0, 0.0, 1)
    assert scores["we"][0] == (None, 0.0, 0)
    assert scores["third"] == [(1 / 3, 1 / 4, 3), (None, 0.0, 0)]


@pytest.mark.parametrize(
    ("phrase", "name"),
    [("The plumber", "the plumber"), ("Fjord", "Fjord"), ("Roy", "Sam Roy")],
)
def test_he_is_a_speaker_by_name_only_if_that_name_was_said(parse, phrase, name):
    dialogue = parse(
        f"Sam Roy: [I] see. / Ines: [{phrase}|@Sam_Roy] is late. / Bo: Call [him|@Sam_Roy]."
    )
    [entity] = dialogue.entities
    first, said, pronoun = entity.mentions
    pronoun = replace(pronoun, score=0.9, candidates=(Candidate(said.start, said.end, 0.9),))
    dialogue = replace(dialogue, entities=(replace(entity, mentions=(first, said, pronoun)),))
    assert last_edits(dialogue) == [(name, 0.9)]

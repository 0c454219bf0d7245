"""Who an entity is, on dialogues whose tokens are the pieces between spaces."""

import re

import pytest

from spacy_dialcoref import Dialogue, Entity, Mention, Turn
from spacy_dialcoref.english import Claim, Speakers, describe_entities, find_claims


def speakers_of(text):
    turns = []
    for line in text.split(" / "):
        speaker, said = line.split(": ", 1)
        tokens = tuple(match.span() for match in re.finditer(r"\S+", said))
        turns.append(Turn(speaker, said, tokens=tokens))
    return Speakers(Dialogue("test", tuple(turns)))


def find(speakers, phrase):
    """The first "I", or with "I#2" the second."""
    phrase, _, number = phrase.partition("#")
    wanted, words = tuple(phrase.split()), speakers.dialogue.words
    starts = [i for i in range(len(words)) if words[i : i + len(wanted)] == wanted]
    start = starts[int(number or 1) - 1]
    return Mention(start, start + len(wanted))


def describe(text, *chains, personal=0.9, members=None, addressee=None, **options):
    speakers = speakers_of(text)
    entities = [
        Entity(
            f"e{n}", tuple(find(speakers, phrase) for phrase in chain), (members or {}).get(n, ())
        )
        for n, chain in enumerate(chains)
    ]
    chances = {m: personal for e in entities for m in e.mentions}
    addressees = dict.fromkeys(chances, addressee) if addressee else {}
    claims = find_claims(speakers, chances, addressees, options.get("threshold", 0.5))
    addressed = {m: personal for m in chances if speakers.is_address(m) and m not in claims}
    return describe_entities(speakers, entities, claims, addressed, **options)


def participants(*arguments, **options):
    return [entity.participant for entity in describe(*arguments, **options)]


@pytest.mark.parametrize("labels", [("Mara", "Ines"), ("spk_0", "spk_1"), ("0", "AGENT")])
def test_i_and_you_join_into_one_entity_for_each_speaker(labels):
    text = "{}: I have your badge . / {}: I thought you lost it .".format(*labels)
    entities = describe(text, ["I"], ["your"], ["I#2"], ["you"])
    assert [(e.id, e.participant, e.name, [m.start for m in e.mentions]) for e in entities] == [
        ("1", labels[0], labels[0], [0, 7]),
        ("2", labels[1], labels[1], [2, 5]),
    ]
    assert [entity.mentions[1].score for entity in entities] == [0.9, 1.0]


def test_merging_can_be_switched_off():
    text = "Mara: I know I did ."
    assert participants(text, ["I"], ["I#2"], merge=False) == ["Mara", "Mara"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ines: Hi . / Mara: Are you free ? / Tobias: Yes .", None),
        ("Ines: Hi . / Mara: Now you know . / Tobias: Yes .", None),
        ("Ines: Hi . / Mara: Are you free ?", "Ines"),
        ("Ines: Hi . / Mara: Ines , are you free ? / Tobias: No .", "Ines"),
        ("Ines: Hi . / Mara: Are you free , Ines ? / Tobias: No .", "Ines"),
        ("Ines: Hi . / Mara: Did you see Ines ? / Tobias: No .", None),
        ("est31: hi / Mara: est31 : are you free ? / Tobias: No .", "est31"),
        ("Ines: Hi . / Mara: Well . / Mara: Now you know .", "Ines"),
        ("Mara: Are you there ?", None),
    ],
)
def test_with_no_addressee_head_you_is_the_only_other_or_the_one_called(text, expected):
    assert participants(text, ["you"]) == [expected]


@pytest.mark.parametrize(("chance", "expected"), [(0.51, "Tobias"), (0.5, None)])
def test_in_a_crowd_you_is_a_participant_only_if_likelier_right_than_wrong(chance, expected):
    text = "Ines: Hi . / Mara: Are you free ? / Tobias: Yes ."
    assert participants(text, ["you"], addressee=Claim("Tobias", chance)) == [expected]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Ford recalled my car .", None),
        ("Ford , come here .", "Mara Ford"),
        ("Hi Ford !", "Mara Ford"),
        ("Thanks , Ford .", "Mara Ford"),
        ("Ford .", None),
        ("It 's Ford .", None),
        ("Ford , Kia and Fiat sell vans .", None),
        ("I rang Kia , Ford , and Fiat .", None),
        ("My son , Ford , is ill .", None),
    ],
)
def test_only_a_vocative_overrules_the_models_doubt_about_a_name(said, expected):
    assert participants(f"Mara Ford: Hm . / Ines: {said}", ["Ford"], personal=0.1) == [expected]


def test_no_threshold_doubts_an_i():
    assert participants("Mara: I know . / Ines: Good .", ["I"], threshold=1.0) == ["Mara"]


@pytest.mark.parametrize("plural", ["we", "we-", "we - we"])
def test_a_plural_is_no_speaker_however_it_is_stammered(plural):
    assert participants(f"Mara: {plural} and you . / Ines: Hm .", [plural, "you"]) == [None]


def test_a_general_you_is_nobody():
    text = "Mara: You never know . / Ines: No ."
    assert participants(text, ["You"], personal=0.2) == [None]
    assert participants(text, ["You"], personal=0.2, threshold=0.1) == ["Ines"]


@pytest.mark.parametrize("chain", [["Ines", "you"], ["you", "She"]])
def test_someone_absent_is_not_the_one_who_answers(chain):
    assert participants("Mara: Ines , are you free ? / Tobias: She left .", chain) == [None]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ('Tobias said " I quit " .', None),
        ("Tobias said “ I quit ” .", None),
        ('The 12 " pipe that I cut is 3 " wide .', "Mara"),
        ('It says " stop . / Mara: I did " .', "Mara"),
    ],
)
def test_i_in_a_quotation_is_not_the_speaker(said, expected):
    assert participants(f"Mara: {said}", ["I"]) == [expected]


@pytest.mark.parametrize(
    ("labels", "phrase", "expected"),
    [
        (["Ines Duarte"], "Ines", "Ines Duarte"),
        (["Duarte, Ines (Guest)"], "Dr. Duarte", "Duarte, Ines (Guest)"),
        (["Ines Duarte"], "Ines 's", "Ines Duarte"),
        (["Bo"], "bo", "Bo"),
        (["Ines Duarte"], "Ines Holm", None),
        (["Ines Duarte"], "Ines 's dog", None),
        (["Ines Duarte", "Ines Holm"], "Ines", None),
        (["user"], "user", None),
        (["PM"], "PM", None),
    ],
)
def test_a_name_is_a_speaker_only_if_it_is_theirs_alone(labels, phrase, expected):
    text = " / ".join([f"Mara: Ask {phrase} .", *(f"{label}: Yes ." for label in labels)])
    assert participants(text, [phrase]) == [expected]


@pytest.mark.parametrize(
    ("chain", "name"),
    [
        (["He", "the plumber", "Odd Berg"], "Odd Berg"),
        (["He", "the plumber"], "the plumber"),
        (["He"], None),
    ],
)
def test_an_entity_is_named_by_its_best_mention(chain, name):
    [entity] = describe("Mara: He is the plumber , Odd Berg .", chain)
    assert entity.name == name


def test_members_follow_their_entities_through_a_merge():
    text = "Mara: I think I met Odd , and we left ."
    chains = ["I"], ["I#2"], ["Odd"], ["we"]
    assert describe(text, *chains, members={3: ("e1", "e2")})[-1].members == ("1", "2")
    assert describe(text, *chains, members={3: ("e0", "e1")})[-1].members == ()


def test_a_pronoun_counts_without_its_apostrophe_and_in_its_old_form():
    text = "Mara: Ill tell thee . Were late . / Ines: I fell in the well ."
    entities = describe(text, ["Ill"], ["thee"], ["Were"], ["I"], ["the well"])
    assert [(e.participant, e.name, len(e.mentions)) for e in entities] == [
        ("Mara", "Mara", 1),
        ("Ines", "Ines", 2),
        (None, None, 1),
        (None, "the well", 1),
    ]

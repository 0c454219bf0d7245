from dataclasses import replace

import pytest

from spacy_dialcoref.rewriting import rewrite


@pytest.mark.parametrize(
    ("phrase", "name"),
    [
        ("A van", "the van"),
        ("a van that we rented last week", "the van"),
        ("the van we rented", "the van"),
        ("the van, a red one", "the van"),
        ("uh the the file", "the file"),
        ("This old kettle", "the old kettle"),
        ("the flight to Rome", "the flight to Rome"),
        ("the flight to Rome on the first Monday after Easter", "the flight"),
        ("the built-in oven", "the built-in oven"),
        ("Rosa's van", "Rosa's van"),
        ("Rosa's", "Rosa"),
        ("iPhone", "iPhone"),
        ("something", "it"),
        ("t that I", "it"),
        ("R", "R"),
        ("the one", "it"),
        ("the story of how to get there", "the story"),
        ('Rosa\'s "blue planet"', 'Rosa\'s "blue planet"'),
        ("Rosa's \"blue planet", "it"),
        ("no van", "it"),
        ("the scissors", "it"),
    ],
)
def test_a_name_is_short_and_definite_or_is_not_used(last_turn, phrase, name):
    assert last_turn(f"Mara: [{phrase}|x] / Ines: We like [it|x].") == f"We like {name}."


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        *((label, "I agree.") for label in ("0", "spk_0", "SPEAKER_01", "Speaker 2", "A")),
        *((label, "I agree.") for label in ("user", "assistant", "AGENT", "Speaker B")),
        *((label, "I agree.") for label in ("Speaker Two", "Unidentified Male", "Left Channel")),
        *((label, "I agree.") for label in ("Question", "All", "iPhone (2)", "info@acme.com")),
        *(
            (label, "Mara Okafor agrees.")
            for label in (
                "Mara Okafor, CFO",
                "Mara Okafor, Acme",
                "Mara Okafor | Acme",
                "Mara Okafor -- Acme -- Analyst",
                "Mara Okafor she/her",
                "Mara Okafor's iPhone",
            )
        ),
        *((label, "Mara agrees.") for label in ("Mara, PhD", "Mara, Acme Inc.", "Mara - Berlin")),
        ("Lee, DeShawn", "DeShawn Lee agrees."),
        ("van Dijk, Anna", "Anna van Dijk agrees."),
        ("NASA", "NASA agrees."),
        ("Okafor, Mara (Guest)", "Mara Okafor agrees."),
        ("Zoë O'Neill", "Zoë O'Neill agrees."),
    ],
)
def test_a_label_is_used_only_if_it_is_a_name(parse, label, expected):
    dialogue = parse("Mara: [I] agree.")
    entities = (replace(dialogue.entities[0], participant=label, name=label),)
    assert rewrite(replace(dialogue, entities=entities))[0].text == expected


def test_a_plural_at_a_names_end_takes_a_bare_apostrophe(last_turn):
    turns = "Mara: Take [one of the vans|x]. / Ines: Check [its|x] oil."
    assert last_turn(turns) == "Check one of the vans' oil."


def test_the_entitys_name_is_preferred_to_its_first_mention(parse):
    dialogue = parse("Mara: [A thing|x] broke: [the printer|x]. / Ines: Fix [it|x].")
    entities = (replace(dialogue.entities[0], name="the printer"),)
    assert rewrite(replace(dialogue, entities=entities))[1].text == "Fix the printer."


def test_a_pronoun_inside_a_name_is_resolved_once(last_turn):
    turns = "Mara: Here is [[my] badge|b]. / Ines: [[Its|b] clip|c] broke. / Mara: Fix [it|c]."
    assert last_turn(turns) == "Fix Mara's badge's clip."


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ("user: [[My] order|o] is late.", "Where is my order?"),
        ("assistant: [[Your|@user] order|o] is late.", "Where is my order?"),
        ("assistant: [[My] list|o] is long.", "Where is your list?"),
    ],
)
def test_a_name_is_said_from_the_speakers_side(last_turn, first, expected):
    assert last_turn(f"{first} / user: Where is [it|o]?", participants=False) == expected


def test_members_are_listed_only_if_all_have_names(last_turn):
    turns = "Ines: [I] came. / Mara: [I] saw [a cat|c]. / {}: [I] lost [[our|={}] map]."
    everyone = turns.format("Tobias", "@Mara+c+@Ines")
    assert last_turn(everyone) == "Tobias lost Mara, the cat and Ines's map."
    assert last_turn(turns.format("spk_0", "@Mara+@spk_0")) == "I lost our map."


def test_a_circle_of_members_ends(parse):
    dialogue = parse("Mara: [We|a] met [them|b].")
    first, second = dialogue.entities
    both = (first.id, second.id)
    entities = (replace(first, members=both), replace(second, members=both))
    assert rewrite(replace(dialogue, entities=entities))[0].text == "We met them."


def test_an_entity_is_not_named_inside_itself(last_turn):
    assert last_turn("Mara: [The man who lost [his|m] hat|m].") == "The man who lost his hat."


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ("spk_0: [Ill|@spk_0] go. / spk_1: Fine. / spk_0: [I] agree.", "I agree."),
        ("Mara: [Well|x] go. / Ines: [They|x] agree.", "They agree."),
    ],
)
def test_a_pronoun_that_lost_its_apostrophe_is_no_name(last_turn, turns, expected):
    assert last_turn(turns) == expected

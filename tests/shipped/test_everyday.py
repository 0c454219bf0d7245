"""What users of coreference tools trip over, with the shipped model."""

import pytest

from spacy_dialcoref import standalone, to_dialogue
from spacy_dialcoref.rewriting import rewrite


@pytest.fixture(
    scope="module", params=["small", pytest.param("accurate", marks=pytest.mark.download)]
)
def nlp(request):
    return request.getfixturevalue(request.param)


def clusters(doc):
    groups = [group for key, group in doc.spans.items() if key.startswith("coref_clusters_")]
    return [[span.text for span in group] for group in groups]


def participants(doc):
    entities = [entity for entity in doc._.coref_entities if entity.participant is not None]
    return {entity.participant: [span.text for span in entity.mentions] for entity in entities}


def test_a_pronoun_is_linked_across_turns(resolve):
    doc = resolve("Mara: The printer jammed. / Ines: I fixed it.")
    assert clusters(doc) == [["The printer", "it"]]
    assert doc.text == "Mara: The printer jammed.\nInes: I fixed it."
    assert [(turn.label_, turn.text) for turn in doc.spans["turns"]] == [
        ("Mara", "The printer jammed."),
        ("Ines", "I fixed it."),
    ]
    assert [span.text for span in doc.spans["mentions"]] == ["The printer", "I", "it"]
    assert doc[-2:-1]._.coref_entity.name == "The printer"
    assert doc[-2]._.speaker == "Ines"


def test_i_and_you_are_the_participants(resolve):
    doc = resolve("Mara: I have your badge. / Ines: I thought you lost it.")
    assert participants(doc) == {"Mara": ["I", "you"], "Ines": ["your", "I"]}


def test_you_is_the_person_called_by_name(resolve):
    doc = resolve("Mara: Ines, are you free? / Tobias: She left.")
    assert clusters(doc) == [["Ines", "you", "She"]]
    assert participants(doc) == {}


def test_i_in_a_quotation_is_not_the_speaker(resolve):
    doc = resolve('Mara: Tobias said "I quit".')
    assert clusters(doc) == [["Tobias", "I"]]
    assert participants(doc) == {}


@pytest.mark.parametrize("reply", ["", " / Ines: True."])
def test_generic_you_is_nobody(resolve, reply):
    assert participants(resolve("Mara: You never know, you know?" + reply)) == {}


@pytest.mark.parametrize("labels", [("spk_0", "spk_1"), ("0", "1"), ("AGENT", "CUSTOMER")])
def test_labels_do_not_change_the_entities(resolve, labels):
    doc = resolve("{}: I have your badge. / {}: I thought you lost it.".format(*labels))
    assert participants(doc) == {labels[0]: ["I", "you"], labels[1]: ["your", "I"]}


def test_a_spoken_name_joins_its_speaker(resolve):
    doc = resolve("Mara: Can Ines send the file? / Tobias: She is busy. / Ines: No, I can do it.")
    assert participants(doc)["Ines"] == ["Ines", "She", "I"]


@pytest.mark.parametrize(
    ("turns", "pronoun", "members"),
    [
        ("Mara: Ines and Tobias called. They want the report.", "They", ["Ines", "Tobias"]),
        ("Mara: Tobias and I met yesterday. We agreed on a date.", "We", ["Tobias", "Mara"]),
    ],
)
def test_a_plural_lists_its_members(resolve, turns, pronoun, members):
    (entity,) = (e for e in resolve(turns)._.coref_entities if e.mentions[-1].text == pronoun)
    assert [member.name for member in entity.members] == members


def test_the_newest_turn_of_a_chat_stands_alone(nlp):
    messages = [
        {"role": "user", "content": "Is the blue kettle in stock?"},
        {"role": "assistant", "content": "Yes."},
        {"role": "user", "content": "How much is it?"},
    ]
    assert standalone(nlp, messages) == "How much is the blue kettle?"


def test_resolved_text_keeps_possessives_and_labels(resolve):
    text = resolve("Mara: Ines lost her key. / Tobias: I saw her.")._.resolved_text
    assert text == "Mara: Ines lost Ines's key.\nTobias: Tobias saw Ines."


def test_resolved_text_keeps_agreement(resolve):
    text = resolve("Mara: I'm late and I don't care.")._.resolved_text
    assert text == "Mara: Mara is late and Mara doesn't care."


def test_that_points_at_an_utterance_which_stays(resolve):
    doc = resolve("Mara: We moved the launch. / Ines: That helps.")
    (link,) = doc._.deixis
    assert link.anaphor.text == "That"
    assert [span.text for span in link.antecedents] == ["We moved the launch."]
    assert doc._.resolved_text == doc.text


def test_a_part_bridges_to_its_whole(resolve):
    (link,) = resolve("Mara: I rented a van. / Ines: Is the engine loud?")._.bridges
    assert (link.anaphor.text, link.anchor.text) == ("the engine", "a van")


def test_weather_it_refers_to_nothing(resolve):
    doc = resolve("Mara: It is raining.")
    assert [span.text for span in doc.spans["non_referring"]] == ["It"]
    assert doc._.resolved_text == doc.text


@pytest.mark.parametrize("text", ["", " ", "Yes", "🙂", "Mara:\nInes: Hello?", "\n\n", "<s> </s>"])
def test_next_to_nothing_gives_a_result(nlp, text):
    doc = nlp(text)
    assert doc.text == doc._.resolved_text == text
    assert clusters(doc) == doc._.deixis == doc._.bridges == []


def test_a_long_turn_with_no_punctuation_is_read_to_its_end(resolve_pairs):
    words = "so then we talked about this and that for a while " * 182
    doc = resolve_pairs([("mara", words + "and i bought a new bike and i love it")])
    assert len(doc) > 2000
    assert "a new bike" in [span.text for span in doc[-1:]._.coref_entity.mentions]


def test_speech_recognition_output(resolve):
    doc = resolve("mara: i uh i sent the the file did you get it")
    assert participants(doc) == {"mara": ["i", "i"]}
    assert [span.text for span in doc.spans["mentions"]][-2:] == ["you", "it"]


def test_a_pronoun_is_linked_to_a_stammered_phrase(resolve):
    doc = resolve("mara: i uh i sent the the file did you get it")
    assert clusters(doc)[-1] == ["the file", "it"]


def test_a_speaker_is_one_entity_through_a_thousand_turns(resolve_pairs):
    filler = [(("Ines", "Tobias")[n % 2], f"Item {n} is done.") for n in range(998)]
    doc = resolve_pairs([("Mara", "I will start."), *filler, ("Mara", "I am done.")])
    assert participants(doc)["Mara"] == ["I", "I"]


def test_every_link_has_a_score_and_offsets_that_slice_its_turn(resolve):
    doc = resolve("Mara: I rented a van. It was cheap. / Ines: That helps. Is the engine loud?")
    dialogue = to_dialogue(doc)
    mentions = [mention for entity in dialogue.entities for mention in entity.mentions]
    assert dialogue.deixis and dialogue.bridges
    assert all(0 <= item.score <= 1 for item in (*mentions, *dialogue.deixis, *dialogue.bridges))
    sliced = [dialogue.turns[t].text[start:end] for t, start, end in map(dialogue.locate, mentions)]
    assert sorted(sliced) == sorted(span.text for span in doc.spans["mentions"])
    edits = [
        {edit.start for edit in rewrite(dialogue, threshold=threshold)[0].edits}
        for threshold in (0.0, 0.5, 0.9, 1.0)
    ]
    assert edits[0] >= edits[1] >= edits[2] >= edits[3] and edits[0] != edits[3]


@pytest.mark.parametrize("marks", ["''", "‘’", "“”"])
def test_any_quotation_marks_hide_the_speaker(resolve, marks):
    doc = resolve(f"Mara: Tobias said {marks[0]}I quit{marks[1]}. I was shocked.")
    assert participants(doc) == {"Mara": ["I"]}
    assert clusters(doc) == [["Tobias", "I"]]


@pytest.mark.parametrize("label", ["Mara (Acme)", "Mara | Acme", "Mara - Acme", "Acme Support"])
def test_an_affiliation_in_a_label_is_not_the_speaker(resolve_pairs, label):
    doc = resolve_pairs([(label, "I think Acme makes good printers. It has a big factory.")])
    assert participants(doc) == {label: ["I"]}


def test_apostrophes_are_no_quotation_marks(resolve):
    doc = resolve("Mara: The kids' room is where I keep my parents' books.")
    assert participants(doc) == {"Mara": ["I", "my"]}

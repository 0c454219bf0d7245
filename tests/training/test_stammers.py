"""Stammers go into a dialogue without moving any annotation off its words."""

from dataclasses import replace
from random import Random

import pytest
import spacy

from spacy_dialcoref import to_dialogue
from spacy_dialcoref.annotations import annotated_doc
from spacy_dialcoref.training.editing import in_asr_style
from spacy_dialcoref.training.markup import parse_markup
from spacy_dialcoref.training.stammers import with_stammers
from tests.pipeline.tiny import DIALOGUES

[DIALOGUE] = parse_markup("""
# id = van
Mara: [The van|van] is in [[my] yard]. {s1}
Ines: [I] doubt [that|^s1].
  [It|-] seems [the door|>van] fell.
""")


class Always(Random):
    """Repeats every word that can be, and hesitates only if told to."""

    def __init__(self, hesitating):
        super().__init__(0)
        self.draws = iter([0.0, 0.0 if hesitating else 0.9] * 100)

    def random(self):
        return next(self.draws)

    def choice(self, words):
        return words[0]


def chains(dialogue, referring=True):
    entities = (entity for entity in dialogue.entities if entity.referring == referring)
    return [[dialogue.text_of(mention) for mention in entity.mentions] for entity in entities]


def linked_words(dialogue):
    [link], [bridge] = dialogue.deixis, dialogue.bridges
    spans = link.anaphor, *link.antecedents, bridge.anaphor, bridge.anchor
    return [{w.lower() for w in dialogue.words[s.start : s.end]} - {"uh", "um"} for s in spans]


def test_a_pronoun_is_mentioned_again_and_an_article_is_abandoned():
    result = with_stammers(DIALOGUE, Always(hesitating=False))
    assert [turn.text for turn in result.turns] == [
        "The the van is is in in my my yard.",
        "I I doubt that. It it seems the the door fell.",
    ]
    assert chains(result) == [
        ["the van"],
        ["my", "my"],
        ["my yard"],
        ["I", "I"],
        ["that"],
        ["the door"],
    ]
    assert chains(result, referring=False) == [["The"], ["It"], ["it"], ["the"]]


def test_links_and_sentences_take_in_the_new_words():
    result = with_stammers(DIALOGUE, Always(hesitating=True))
    [link], [bridge] = result.deixis, result.bridges
    assert link.antecedents == result.utterances[:1]
    assert [result.text_of(utterance) for utterance in result.utterances] == [
        "The uh the van is uh is in uh in my uh my yard.",
        "I uh I doubt that.",
        "It uh it seems the uh the door fell.",
    ]
    assert list(map(result.text_of, (bridge.anaphor, bridge.anchor))) == ["the door", "the van"]


@pytest.mark.parametrize("dialogue", [DIALOGUE, *DIALOGUES, *map(in_asr_style, DIALOGUES)])
def test_any_draw_is_a_dialogue_that_a_doc_can_hold(dialogue):
    nlp = spacy.blank("en")
    results = [with_stammers(dialogue, Random(seed)) for seed in range(20)]
    assert len({result.words for result in results}) > 3
    for result in results:
        stored = to_dialogue(annotated_doc(nlp, result))
        assert [replace(entity, name=None) for entity in stored.entities] == list(result.entities)
        assert len(result.utterances) == len(dialogue.utterances)
        assert linked_words(stored) == linked_words(dialogue)

"""A pronoun is a speaker no more surely than the weakest step on the way there."""

import pytest

from spacy_dialcoref.english import Claim
from spacy_dialcoref.pipeline.clustering import Naming, cluster_mentions
from tests.participants.test_participants import find, speakers_of


@pytest.mark.parametrize(
    ("phrases", "chance", "link", "meant"),
    [(["the son", "Sam"], 0.6, 1.0, 0), (["I", "the son"], 1.0, 0.6, 1)],
    ids=["a doubtful name", "a doubtful link"],
)
def test_a_phrase_hides_no_doubt(phrases, chance, link, meant):
    speakers = speakers_of("Sam Lee: I see . / Ines: the son , Sam , is ill . He rests .")
    mentions = [find(speakers, phrase) for phrase in (*phrases, "He")]
    [entity] = cluster_mentions(
        speakers,
        mentions,
        [[], [(0, link)], [(meant, 1.0)]],
        [1.0, 1 - link, 0.0],
        {},
        bias=1.0,
        claims={mentions[1 - meant]: Claim("Sam Lee", chance)},
        naming=Naming(0.35, float, float),
    )
    assert entity.mentions[-1].score == 0.6


@pytest.mark.parametrize(("link", "entities"), [(0.4, 2), (0.6, 1)])
def test_a_phrase_is_a_speaker_only_if_that_is_likelier_than_not(link, entities):
    speakers = speakers_of("Sam Lee: I see . / Ines: the son is ill .")
    mentions = [find(speakers, phrase) for phrase in ("I", "the son")]
    found = cluster_mentions(
        speakers,
        mentions,
        [[], [(0, link)]],
        [1.0, 0.3],
        {},
        bias=1.0,
        claims={mentions[0]: Claim("Sam Lee")},
        naming=Naming(0.35, float, float),
    )
    assert len(found) == entities


@pytest.mark.parametrize(("who", "entities"), [("Sam", 2), ("Ines", 1)])
@pytest.mark.parametrize("order", [("I", "He"), ("He", "I")])
def test_nobody_is_their_own_he(order, who, entities):
    turns = {"I": "Sam: I see .", "He": f"{who}: He rests ."}
    speakers = speakers_of(" / ".join(turns[word] for word in order))
    found = cluster_mentions(
        speakers,
        [find(speakers, word) for word in order],
        [[], [(0, 0.9)]],
        [1.0, 0.1],
        {},
        bias=1.0,
        claims={find(speakers, "I"): Claim("Sam")},
        naming=Naming(0.35, float, float),
    )
    assert len(found) == entities

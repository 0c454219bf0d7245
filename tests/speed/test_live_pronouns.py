"""What a settled pronoun passes on to later ones, and what a later turn may not do to it."""

from itertools import islice

import pytest
import spacy
import torch

from spacy_dialcoref import LiveConversation, dialogue_doc, to_dialogue
from spacy_dialcoref.evaluation.benchmark.texts import Texts
from spacy_dialcoref.training.markup import parse_markup
from tests.pipeline import tiny


def marked(dialogue, word):
    found = ((m, e) for e in dialogue.entities for m in e.mentions if dialogue.text_of(m) == word)
    return sorted(found, key=lambda pair: pair[0])


def rank_by_rule(nlp, monkeypatch, chances):
    """Have "it" rank the nearest earlier mention that has chances, by its text, and no others."""
    pipe = nlp.get_pipe("dialogue_coref")
    predict = pipe.predict_batch

    def ranked(batch):
        scores = predict(batch)
        if (ranking := scores.output) is None:
            return scores
        texts = list(map(batch.layouts[0].dialogue.text_of, batch.mentions[0]))
        for index, row in enumerate(ranking.anaphors.tolist()):
            ranking.scores[index] = -torch.inf
            if earlier := [n for n in range(row) if texts[row] == "it" and texts[n] in chances]:
                ranking.candidates[index, 0] = earlier[-1]
                odds = torch.tensor(chances[texts[earlier[-1]]]).logit()
                ranking.scores[index, 0] = odds * pipe.cfg["temperature"]
        return scores

    monkeypatch.setattr(pipe, "predict_batch", ranked)
    monkeypatch.setitem(pipe.cfg, "calibration", [0.8, 0.3])


@pytest.mark.parametrize("chance", [0.6, 0.3])
def test_a_doubt_is_passed_on_as_in_a_whole_conversation(small, monkeypatch, chance):
    rank_by_rule(small, monkeypatch, {"a van": chance, "it": 0.9})
    turns = [("Mara", "I rented a van."), *[("Ines", "I saw it."), ("Mara", "I like it.")] * 2]
    state = LiveConversation(small, revise=0).to_bytes()
    for turn in turns:
        (live := LiveConversation.from_bytes(small, state)).add(*turn)
        state = live.to_bytes()
    whole, found = (
        [(mention.candidates[0].score, entity.name) for mention, entity in marked(dialogue, "it")]
        for dialogue in (to_dialogue(small(dialogue_doc(small, turns))), live.dialogue)
    )
    assert len(whole) == 4 and whole[3][0] < whole[0][0] < 0.7
    assert found == [(pytest.approx(score, abs=1e-3), name) for score, name in whole]


def test_a_pronoun_keeps_a_name_that_has_left_the_recent_words(small, monkeypatch):
    rank_by_rule(small, monkeypatch, {"a zeppelin": 0.9, "it": 0.9999})
    live = LiveConversation(small, revise=0)
    live.add("Mara", "I rented a zeppelin.")
    plain = (t.text for t in Texts.bundled().turns() if " it" not in f" {t.text.lower()}")
    for _ in range(6):
        live.add("Ines", " ".join(islice(plain, 20)) + " I like it.")
    dialogue = live.dialogue
    [(name, _)], (last, entity) = marked(dialogue, "a zeppelin"), marked(dialogue, "it")[-1]
    assert last.start > 900 and entity.name == "a zeppelin"
    assert last.candidates == ((name.start, name.end, last.score),) and 0.8 < last.score < 0.9


CROWD = """
# id = one
Mara: [I] rented [a van].
Ines: [I] saw [the van].
Tobias: Did [you|@Mara] pay?
Mara: Yes, [I] paid.
Ines: [You] never know.
Tobias: Are [you|@Ines] sure?
Ines: [I] am sure.
"""


@pytest.fixture(scope="module")
def crowd(tiny_encoder):
    [dialogue] = parse_markup(CROWD)
    nlp = tiny.build(tiny_encoder, ["mention_extractor", "addressee_resolver", "dialogue_coref"])
    optimizer = spacy.registry.optimizers.get("Adam.v1")(0.004)
    for _ in range(60):
        nlp.update(tiny.examples(nlp, [dialogue]), sgd=optimizer)
    return nlp, dialogue.turns


def addressed(dialogue):
    return [(e.participant, m.score) for w in ("you", "You") for m, e in marked(dialogue, w)]


def test_whom_you_means_is_found_as_in_a_whole_conversation(crowd):
    nlp, turns = crowd
    live = LiveConversation(nlp)
    for turn in turns:
        live.add_turn(turn)
    for dialogue in (live.dialogue, to_dialogue(nlp(dialogue_doc(nlp, turns)))):
        assert [who for who, _ in addressed(dialogue)] == ["Mara", "Ines", None]


def test_a_settled_you_stays_as_it_was(crowd, monkeypatch):
    nlp, turns = crowd
    live = LiveConversation(nlp, revise=2)
    for turn in [*turns, *turns[:2]]:
        live.add_turn(turn)
    before, state = addressed(live.dialogue), live.to_bytes()
    # From here on, every "you" is somebody's, and links to whatever it may.
    monkeypatch.setitem(nlp.get_pipe("addressee_resolver").cfg, "calibration", [0.1, 9.0])
    monkeypatch.setitem(nlp.get_pipe("dialogue_coref").cfg, "dummy_score", -50.0)
    live = LiveConversation.from_bytes(nlp, state)
    live.add("Dana", "I saw the van.")
    for turn in [*turns[:3], turns[4], ("Dana", "I am sure.")]:
        live.add(*turn) if isinstance(turn, tuple) else live.add_turn(turn)
    after = addressed(live.dialogue)
    assert [*after[:2], after[-2]] == before and after[-1][0] is not None

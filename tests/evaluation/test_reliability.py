"""Pronoun F, each layer's precision, and calibration."""

import random

import pytest
import torch

from spacy_dialcoref.evaluation.calibration import calibration_error, fit_calibration
from spacy_dialcoref.evaluation.reliability import score_links
from spacy_dialcoref.pipeline.confidence import calibrated
from spacy_dialcoref.scoring.pronouns import Judged, score_pronouns
from spacy_dialcoref.training.markup import parse_markup


def pair(key, response):
    return [tuple(next(iter(parse_markup(f"# id = a\n{text}"))) for text in (key, response))]


KEY = "Ann: [The old van|v] hit [a wall|w]. [It|v] stopped, [it|w] fell and [they] ran."


@pytest.mark.parametrize(
    ("response", "precision", "recall"),
    [
        (KEY, 1, 1),
        ("Ann: The old [van|v] hit a wall. [It|v] stopped, it fell and they ran.", 1, 0.5),
        ("Ann: [The old van|v] hit a wall. [It|v] stopped, [it|v] fell and they ran.", 0.5, 0.5),
        ("Ann: The old van hit [a wall|w]. It stopped, [it|w] fell and [they|w] ran.", 0.5, 0.5),
        ("Ann: The old van hit a wall. [It|v] stopped, [it|v] fell and they ran.", 0, 0),
    ],
    ids=["right", "the same end", "a wrong phrase", "no phrase in the key", "pronouns alone"],
)
def test_a_pronoun_needs_the_right_noun_phrase(response, precision, recall):
    scores = score_pronouns(pair(KEY, response))
    assert (scores["precision"], scores["recall"]) == (precision, recall)


def test_each_layer_has_a_precision_and_a_recall():
    text = "Ann: [A van|v] came. {s1}\n  [It|v] left. {s2}\nBob: [That|^%s] broke [the door|>v]%s"
    scores = score_links(
        pair(text % ("s1+s2", " and [a wall]."), text % ("s2", " and [a wall|>v]."))
    )
    found = {layer: (own["precision"], own["recall"]) for layer, own in scores.items()}
    assert found == {"identity": (1, 1), "deixis": (1, 1), "bridging": (0.5, 1)}


def test_calibration_mends_a_model_that_is_too_sure():
    chance = random.Random(0)
    said = torch.tensor([chance.uniform(0.3, 0.99) for _ in range(3000)])
    right = [chance.random() < truth for truth in calibrated(said, [0.5, -1.0]).tolist()]
    before = list(map(Judged, said.tolist(), right))
    fitted = fit_calibration(before)
    assert fitted == pytest.approx([0.5, -1.0], abs=0.1)
    after = map(Judged, calibrated(said, fitted).tolist(), right)
    assert calibration_error(after) < 0.03 < 0.2 < calibration_error(before)

"""New weights or new code must not lose what the presets have learned."""

import os
from pathlib import Path

import pytest
import spacy

from spacy_dialcoref.annotations.tokenizer import tokenise
from spacy_dialcoref.corpora.pronoun_labels import read_answers
from spacy_dialcoref.evaluation.behaviour import check_links
from spacy_dialcoref.evaluation.phases import resolve_as_text, resolve_keys
from spacy_dialcoref.formats.sheet.entities import labelled_dialogue
from spacy_dialcoref.scoring.pronouns import count_pronouns, measures
from spacy_dialcoref.training.markup import read_markup

ROOT = Path(__file__).parents[2]


def floors(**by_preset):
    cases = [
        pytest.param(*case, marks=() if case[0] == "small" else pytest.mark.download)
        for case in by_preset.items()
    ]
    return pytest.mark.parametrize(("preset", "floor"), cases)


@floors(small=0.96, accurate=0.98, large=0.98)
def test_the_everyday_suite_with_all_links(preset, floor):
    nlp = spacy.load("en_dialcoref", config={"preset": preset, "links": "all"})
    suite = list(read_markup(ROOT / "tests/behaviour/suite.txt"))
    pairs = zip(suite, resolve_as_text(nlp, suite), strict=True)
    right = [check.correct for pair in pairs for check in check_links(*pair)]
    assert sum(right) >= floor * len(right) > 500


@pytest.mark.skipif("DIALCOREF_DATA" not in os.environ, reason="needs the corpora")
@floors(small=0.55, accurate=0.62)
def test_pronoun_f_in_real_talk_that_was_held_out(preset, floor):
    corpora, labels = Path(os.environ["DIALCOREF_DATA"]), ROOT / "data/pronouns/validation"
    keys = [
        labelled_dialogue(excerpt, tokenise)
        for name in ("primock", "rev16")
        for excerpt in read_answers(labels / f"{name}.jsonl", corpora)
    ]
    responses = resolve_keys(spacy.load("en_dialcoref", config={"preset": preset}), keys)
    counts = map(sum, zip(*map(count_pronouns, keys, responses), strict=True))
    assert measures(*counts)["f1"] >= floor

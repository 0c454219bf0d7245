"""A pronoun's likeliest candidates, wherever a conversation is kept."""

import io
import json
from itertools import islice

import pytest
from spacy.tokens import Doc, DocBin

from spacy_dialcoref import LiveConversation, Mention, read, to_dialogue, to_json
from spacy_dialcoref.english.lexicon import REPLACEABLE
from spacy_dialcoref.evaluation.benchmark.texts import Texts

TURNS = [
    ("Mara", "Good morning. I parked the red van next to a skip."),
    ("Ines", "Did you lock it? My brother wants it, and he is in a hurry."),
]


def offered(dialogue):
    """Each pronoun that has candidates, with their words and scores."""
    return [
        (
            dialogue.text_of(mention),
            [(dialogue.text_of(Mention(c.start, c.end)), c.score) for c in mention.candidates],
        )
        for mention in sorted(m for entity in dialogue.entities for m in entity.mentions)
        if mention.candidates
    ]


@pytest.fixture
def doc(resolve_pairs):
    return resolve_pairs(TURNS)


def test_pronouns_have_up_to_three_with_the_likeliest_first(doc):
    found = offered(to_dialogue(doc))
    best = {pronoun: candidates[0][0] for pronoun, candidates in found}
    assert best == {"you": "I", "it": "the red van", "he": "My brother"}
    for _, candidates in found:
        scores = [score for _, score in candidates]
        assert len(scores) <= 3 and scores == sorted(scores, reverse=True) and sum(scores) < 1.001


def test_they_survive_a_docbin_and_json(nlp, doc):
    [stored] = DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(nlp.vocab)
    [written] = read(io.StringIO(json.dumps(to_json(doc))))
    assert offered(to_dialogue(stored)) == offered(written) == offered(to_dialogue(doc)) != []


def test_they_survive_joining(doc, resolve_pairs):
    other = resolve_pairs([("Bo", "The kettle is new, and it leaks.")])
    expected = offered(to_dialogue(other)) + offered(to_dialogue(doc))
    assert offered(to_dialogue(Doc.from_docs([other, doc]))) == expected


def test_they_survive_merged_tokens_unless_swallowed(doc):
    before = offered(to_dialogue(doc))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[:2])
        retokenizer.merge(doc[5:8])
    assert doc[4].text == "the red van" and offered(to_dialogue(doc)) == before
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:5])
    left = [(word, [c for c in own if c[0] != "the red van"]) for word, own in before]
    assert offered(to_dialogue(doc)) == [pair for pair in left if pair[1]]


def test_a_long_live_conversation_has_them_and_saves_them(nlp):
    live = LiveConversation(nlp)
    filler = (turn.text for turn in Texts.bundled().turns())
    for _ in range(5):
        live.add("Mara", " ".join(islice(filler, 20)))
    reports = [live.add(*turn) for turn in TURNS]
    assert len(live.dialogue.words) > 900
    found = offered(live.dialogue)
    assert all(word.lower() in REPLACEABLE for word, _ in found)
    assert found[-1][1][0][0] == "My brother"
    [he] = [m for e in reports[-1]["entities"] for m in e["mentions"] if m["text"] == "he"]
    assert [(c["text"], c["score"]) for c in he["candidates"]] == found[-1][1]
    assert offered(LiveConversation.from_bytes(nlp, live.to_bytes()).dialogue) == found


@pytest.mark.parametrize("pair", ["Nadia and Colm", "the plumber and the roofer"])
def test_a_list_that_a_pronoun_stands_for_is_its_name(accurate, pair):
    doc = accurate(f"Ann: Who rang?\nBo: The call was from {pair}.\nAnn: Send them a text.")
    [them] = [token for token in doc if token.text == "them"]
    entity = doc[them.i : them.i + 1]._.coref_entity
    assert entity.name == pair
    assert [member.name for member in entity.members] == pair.split(" and ")

"""What a trained pipeline writes on a Doc, and what it leaves alone."""

import pickle
from itertools import combinations

import pytest
import spacy
from hypothesis import example, given, settings
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from spacy_dialcoref import DialcorefError, dialogue_doc, to_dialogue
from spacy_dialcoref.training.corpus import input_doc
from tests.pipeline.tiny import DIALOGUES, HEADS, TEXTS, clusters, snapshot

WRITES = {
    "dialogue_coref": "coref_clusters_1",
    "nonref_filter": "non_referring",
    "deixis_resolver": "deixis_anaphors",
    "bridging_resolver": "bridging_anaphors",
}


def texts(spans):
    return [span.text for span in spans]


def find(doc, text):
    start = doc.text.index(text)
    return doc.char_span(start, start + len(text))


@pytest.fixture(scope="module")
def eager(saved):
    """Thresholds so low that every layer is full, whatever the text."""
    low = ["mention_extractor", "deixis_resolver", "bridging_resolver"]
    config = {f"components.{name}.threshold": 1e-4 for name in low}
    return spacy.load(saved, config=config)


def test_raw_text_gets_every_layer(trained):
    doc = trained(TEXTS[0])
    assert doc.text == TEXTS[0]
    assert [turn.label_ for turn in doc.spans["turns"]] == ["Mara", "Ines"]
    assert clusters(doc) == [["I", "my", "you"], ["a van", "it"]]
    assert find(doc, "you")._.coref_entity.participant == "Mara"
    assert [member.name for member in find(doc, "we")._.coref_entity.members] == [
        "Mara",
        "my sister",
    ]
    assert texts(doc.spans["non_referring"]) == ["It"] and "It" not in texts(doc.spans["mentions"])
    [deixis], [bridge] = doc._.deixis, doc._.bridges
    assert deixis.anaphor.text == "That"
    assert texts(deixis.antecedents) == ["It was raining, so we left early."]
    assert (bridge.anaphor.text, bridge.anchor.text, bridge.relation) == (
        "the engine",
        "a van",
        "poss",
    )


@pytest.mark.parametrize("head", WRITES)
def test_a_later_component_can_be_excluded(head, saved):
    doc = spacy.load(saved, exclude=[head])(TEXTS[0])
    assert {name for name, key in WRITES.items() if key not in doc.spans} == {head}
    assert to_dialogue(doc).layers == {HEADS[name] for name in HEADS if name != head}


@pytest.mark.parametrize("name", ["turn_segmenter", "doc_cleaner"])
def test_excluding_a_helper_changes_no_annotation(name, trained, saved):
    doc = spacy.load(saved, exclude=[name])(TEXTS[0])
    assert snapshot(Doc(Vocab()).from_bytes(doc.to_bytes())) == snapshot(trained(TEXTS[0]))


@pytest.mark.parametrize(
    ("name", "message"),
    [("transformer", "no vectors"), ("mention_extractor", r'needs doc.spans\["mentions"\]')],
)
def test_excluding_an_input_raises(name, message, saved):
    with pytest.raises(DialcorefError, match=message):
        spacy.load(saved, exclude=[name])(TEXTS[0])


@pytest.mark.parametrize("head", WRITES)
def test_each_head_raises_without_mentions_or_vectors(head, trained):
    doc = trained.make_doc(TEXTS[0])
    with pytest.raises(DialcorefError, match=f'"{head}" needs'):
        trained.get_pipe(head)(doc)
    with pytest.raises(DialcorefError, match="no vectors"):
        trained.get_pipe(head)(input_doc(trained, DIALOGUES[0], "mentions"))


@pytest.mark.parametrize("phase", ["nothing", "mentions", "anaphors"])
@pytest.mark.parametrize("filter_first", [False, True])
def test_running_twice_gives_the_same_doc(phase, filter_first, trained):
    pipes = dict(trained.pipeline)
    order = list(pipes)
    if filter_first:
        order.remove("nonref_filter")
        order.insert(order.index("dialogue_coref"), "nonref_filter")
    doc, results = input_doc(trained, DIALOGUES[0], phase), []
    for _ in range(3):
        for name in order:
            doc = pipes[name](doc)
        results.append(snapshot(doc))
    assert results[0] == results[1] == results[2]


def test_given_mentions_are_the_only_ones(trained):
    doc = trained.make_doc(TEXTS[0])
    doc.spans["mentions"] = [find(doc, "van"), find(doc, "engine loud"), find(doc, "I")]
    doc = trained(doc, disable=["nonref_filter"])
    assert texts(doc.spans["mentions"]) == ["van", "engine loud", "I"]
    assert {m.text for e in doc._.coref_entities for m in e.mentions} == {"I", "van", "engine loud"}


def test_a_given_mention_in_a_label_is_refused(trained):
    doc = trained.make_doc(TEXTS[0])
    doc.spans["mentions"] = [find(doc, "Ines")]
    with pytest.raises(DialcorefError, match="'Ines', which is no part of what a speaker said"):
        trained(doc)


def test_given_anaphors_are_all_resolved_and_no_others(trained):
    doc = trained.make_doc(TEXTS[0])
    doc.spans["deixis_anaphors"] = [find(doc, "wise")]
    doc.spans["bridging_anaphors"] = [find(doc, "my sister")]
    doc = trained(doc)
    assert [link.anaphor.text for link in doc._.deixis] == ["wise"]
    assert [link.anaphor.text for link in doc._.bridges] == ["my sister"]


@pytest.mark.parametrize("key", ["deixis_anaphors", "bridging_anaphors"])
def test_a_given_anaphor_with_nothing_before_it_stays_given(key, trained):
    doc = trained.make_doc("That")
    doc.spans[key] = [doc[:]]
    assert texts(trained(doc).spans[key]) == ["That"]


def test_own_tokens_are_kept(trained):
    turns = [("Mara", ["I", "rented", "a van", "."]), ("Ines", ["Don't", "!"])]
    doc = trained(dialogue_doc(trained, turns))
    assert texts(doc) == ["I", "rented", "a van", ".", "Don't", "!"]
    assert [token._.speaker for token in doc] == ["Mara"] * 4 + ["Ines"] * 2
    words = ["The", "printer", "jammed."]
    assert texts(trained(Doc(trained.vocab, words=words))) == words


def test_annotations_follow_a_retokenised_doc(trained):
    doc = trained(TEXTS[0])
    before = snapshot(doc)
    with doc.retokenize() as retokenizer:
        for text in ("a van", "was raining", "the engine"):
            retokenizer.merge(find(doc, text))
    assert len(doc._.bridges[0].anchor) == 1
    after = snapshot(doc)
    for layer in ("entities", "deixis", "bridges", "spans"):
        assert after[layer] == before[layer]
    fresh = trained.make_doc(TEXTS[0])
    with fresh.retokenize() as retokenizer:
        for text in ("a van", "was raining", "the engine"):
            retokenizer.merge(find(fresh, text))
    doc, fresh = trained(doc), trained(fresh)
    assert snapshot(doc) == snapshot(fresh)
    assert texts(doc.spans["turns"]) == [turn.text for turn in DIALOGUES[0].turns]


def test_given_mentions_follow_a_doc_that_is_retokenised_before_the_pipeline(trained):
    doc = trained.make_doc(TEXTS[0])
    doc.spans["mentions"] = [find(doc, "van"), find(doc, "the engine"), doc[-2:-1]]
    with doc.retokenize() as retokenizer:
        retokenizer.merge(find(doc, "rented a van"))
    doc = trained(doc, disable=["nonref_filter"])
    assert texts(doc.spans["mentions"]) == ["rented a van", "the engine", "it"]


def test_spans_follow_a_split_token(trained):
    doc = trained(TEXTS[0])
    before = snapshot(doc)
    with doc.retokenize() as retokenizer:
        word = find(doc, "rented")[0]
        retokenizer.split(word, ["rent", "ed"], heads=[(word, 1), word])
    assert doc._.bridges[0].anchor.text == "a van"
    assert clusters(doc) == [["I", "my", "you"], ["a van", "it"]]
    assert snapshot(doc)["entities"] == before["entities"]


def test_retokenising_between_the_encoder_and_a_head_raises(trained):
    doc = trained.get_pipe("transformer")(trained.make_doc(TEXTS[0]))
    with doc.retokenize() as retokenizer:
        retokenizer.merge(find(doc, "a van"))
    with pytest.raises(DialcorefError, match="retokenised"):
        trained.get_pipe("mention_extractor")(doc)


@pytest.mark.parametrize(
    "carry",
    [
        lambda doc: Doc(Vocab()).from_bytes(doc.to_bytes()),
        lambda doc: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(Vocab())),
        lambda doc: pickle.loads(pickle.dumps(doc)),
        lambda doc: doc.copy(),
    ],
    ids=["bytes", "DocBin", "pickle", "copy"],
)
def test_a_doc_survives(carry, trained):
    with_empty_turns = dialogue_doc(trained, [("A", ""), ("B", "I fixed it."), ("A", " ")])
    for doc in trained.pipe([TEXTS[0], "", with_empty_turns]):
        assert snapshot(carry(doc)) == snapshot(doc)
        assert to_dialogue(carry(doc)) == to_dialogue(doc)


def test_batches_and_processes_give_the_same_links(trained):
    inputs = [TEXTS[0], "", TEXTS[1], "Yes", TEXTS[0]]
    expected = [to_dialogue(trained(text)) for text in inputs]
    for options in ({"batch_size": 2}, {}, {"n_process": 2, "batch_size": 2}):
        found = list(map(to_dialogue, trained.pipe(inputs, **options)))
        assert [(d.entities, d.deixis_chains) for d in found] == [
            (d.entities, d.deixis_chains) for d in expected
        ]


def test_a_speaker_is_one_entity_through_a_long_meeting(trained):
    turns = [("Mara", "I rented a van."), *[("Ines", "Yes."), ("Tobias", "No.")] * 300]
    doc = dialogue_doc(trained, [*turns, ("Mara", "I left early.")])
    doc.spans["mentions"] = [doc[token.i : token.i + 1] for token in doc if token.text == "I"]
    [entity] = trained(doc, disable=["nonref_filter"])._.coref_entities
    assert entity.participant == "Mara" and len(entity.mentions) == 2


PIECES = [
    *"Mara: Ines: I you it that we the van printer n't 's . ? , \" ( [SEP] <s> 😀 é 中 12".split(),
    *[" ", " ", " ", "\n", "\n", "\r\n", "\t", "\u00a0", "\u200b", "\x00", "\nMara: ", "\nInes: "],
]
ANY_TEXT = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join)


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(ANY_TEXT | st.lists(st.tuples(st.sampled_from(["Mara", "0", None]), ANY_TEXT), max_size=4))
@example("")
@example(" ")
@example("Yes")
@example("Mara:\nInes:")
def test_any_input_gives_valid_spans_that_do_not_cross(eager, source):
    doc = eager(source if isinstance(source, str) else dialogue_doc(eager, source))
    assert not isinstance(source, str) or doc.text == source
    spans = [*doc.spans["mentions"], *doc.spans["non_referring"]]
    for span in spans:
        assert not span[0].is_space and not span[-1].is_space
        assert any(turn.start <= span.start < span.end <= turn.end for turn in doc.spans["turns"])
    for (start, end), (later, last) in combinations(sorted((s.start, s.end) for s in spans), 2):
        assert (start, end) != (later, last) and not start < later < end < last
    linked = [(m.start, m.end) for entity in doc._.coref_entities for m in entity.mentions]
    assert sorted(linked) == sorted((m.start, m.end) for m in doc.spans["mentions"])
    assert all(0 <= link.score <= 1 for link in [*doc._.deixis, *doc._.bridges])
    assert all(link.anchor.start <= link.anaphor.start for link in doc._.bridges)
    assert all(a.start <= link.anaphor.start for link in doc._.deixis for a in link.antecedents)
    first = snapshot(doc)
    assert snapshot(eager(doc.copy())) == first

"""In someone else's pipeline, and under spaCy's own calls."""

import gc
from threading import Event, Thread

import numpy
import pytest
import spacy
from spacy.cli.evaluate import evaluate
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import en_dialcoref
from spacy_dialcoref import (
    DialcorefError,
    LiveConversation,
    annotated_doc,
    dialogue_doc,
    to_dialogue,
)
from spacy_dialcoref.cli.model import load_model
from spacy_dialcoref.collector import pause_collector
from spacy_dialcoref.dialogue import LAYERS
from spacy_dialcoref.encoder.layer import encoders_of
from spacy_dialcoref.training.markup import parse_markup
from tests.pipeline import tiny
from tests.pipeline.tiny import DIALOGUES, TEXTS, clusters, snapshot


@pytest.fixture(scope="module")
def host(saved):
    """With the tiny pipeline as the default preset."""
    nlp = spacy.blank("en")
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(en_dialcoref.FOLDERS, "accurate", str(saved))
        nlp.add_pipe("dialcoref")
    return nlp


def merge(doc, *phrases):
    with doc.retokenize() as retokenizer:
        for phrase in phrases:
            start = doc.text.index(phrase)
            retokenizer.merge(doc.char_span(start, start + len(phrase)))
    return doc


def entities(doc):
    return [[span.text for span in entity.mentions] for entity in doc._.coref_entities]


def test_one_component_is_the_whole_pipeline(host, trained):
    expected = [snapshot(trained(text)) for text in TEXTS]
    assert [snapshot(host(text)) for text in TEXTS] == expected
    found = list(host.pipe(zip(TEXTS, "ab", strict=True), as_tuples=True))
    assert [(clusters(doc), tag) for doc, tag in found] == [
        (clusters(trained(text)), tag) for text, tag in zip(TEXTS, "ab", strict=True)
    ]
    assert host.evaluate(tiny.examples(host))["identity_conll"] == 1.0


def test_a_host_takes_a_live_conversation(host, trained):
    first, second = (
        LiveConversation(nlp).add_turn(DIALOGUES[0].turns[0]) for nlp in (host, trained)
    )
    assert first == second and first["entities"]


def test_the_commands_settings_reach_into_a_saved_host(host, saved, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(en_dialcoref.FOLDERS, "accurate", str(saved))
    host.to_disk(tmp_path)
    inner = load_model(str(tmp_path), precision="int8").get_pipe("dialcoref").inner
    assert [encoder.precision for encoder in encoders_of(inner)] == ["int8"]
    assert "warning" not in capsys.readouterr().err


def test_the_host_keeps_its_tokens_sentences_and_tensors(host):
    words = ["The", "printer", "jammed.", "I", "fixed", "it", "today"]
    heads, deps = [1, 2, 2, 4, 2, 4, 6], ["det", "nsubj", "ROOT", "nsubj", "conj", "obj", "ROOT"]
    doc = Doc(host.vocab, words=words, heads=heads, deps=deps)
    doc.tensor, doc._.trf_data = numpy.ones((7, 3), "float32"), "the host's"
    before = doc.to_array(["ORTH", "HEAD", "DEP", "SENT_START"]).tolist()
    assert host(doc) is doc and doc.spans["mentions"]
    assert doc.to_array(["ORTH", "HEAD", "DEP", "SENT_START"]).tolist() == before
    assert doc.tensor.tolist() == [[1, 1, 1]] * 7 and doc._.trf_data == "the host's"


def test_settings_are_saved_and_can_be_changed_at_loading(tmp_path, monkeypatch, saved):
    unsure = spacy.load(saved, config={"components.bridging_resolver.least_confidence": 2.0})
    unsure.to_disk(tmp_path / "preset")
    monkeypatch.setitem(en_dialcoref.FOLDERS, "small", str(tmp_path / "preset"))
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("dialcoref", config={"preset": "small", "links": "all"})
    expected = snapshot(nlp(TEXTS[0]))
    assert expected["bridges"]
    nlp.to_disk(tmp_path)
    likely = spacy.load(tmp_path, config={"components.dialcoref.links": "likely"})
    assert not likely(TEXTS[0])._.bridges
    # After an upgrade the installed preset is another, and a saved host keeps its own.
    spacy.blank("en").to_disk(tmp_path / "preset")
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for copy in (spacy.load(tmp_path), from_bytes):
        assert snapshot(copy(TEXTS[0])) == expected


@pytest.mark.parametrize(
    ("language", "config", "message"),
    [
        ("en", {"preset": "huge"}, "no preset"),
        ("en", {"links": "some"}, "Unknown links"),
        ("de", {}, "reads English"),
    ],
)
def test_a_wrong_host_or_setting_is_refused(language, config, message, saved, monkeypatch):
    monkeypatch.setitem(en_dialcoref.FOLDERS, "accurate", str(saved))
    with pytest.raises(DialcorefError, match=message):
        spacy.blank(language).add_pipe("dialcoref", config=config)


def test_vectors_and_as_doc_work_on_a_resolved_doc(trained, nlp):
    for doc in (trained(TEXTS[0]), nlp("I fixed it.")):
        assert doc[:2].as_doc().text == doc[:2].text_with_ws
        assert doc.vector.shape == (0,) and not doc[0].has_vector
        assert doc._.trf_data is None


def test_tokens_that_the_host_merged_give_the_same_entities(host):
    doc = host(merge(host.make_doc(TEXTS[0]), "a van", "my sister", "the engine"))
    assert clusters(doc) == [["I", "you"], ["a van", "it"]]
    assert ["my sister"] in entities(doc) and len(doc._.bridges[0].anchor) == 1
    afterwards = merge(host(TEXTS[0]), "a van", "my sister", "the engine")
    assert entities(doc) == entities(afterwards) and snapshot(doc) == snapshot(afterwards)


def test_a_merged_name_is_a_mention(nlp):
    doc = nlp(merge(nlp.make_doc("Lena Park sold a bicycle. She misses it."), "Lena Park"))
    assert entities(doc) == [["Lena Park", "She"], ["a bicycle", "it"]]


def test_a_phrase_merged_afterwards_is_no_mention_of_its_owner(trained):
    doc = merge(trained(TEXTS[0]), "my sister", "like it", "That was")
    assert entities(doc)[:3] == [["I", "you"], ["a van"], ["my sister"]]
    assert clusters(doc) == [["I", "you"]] and doc._.deixis == []
    assert [span.text for span in doc.spans["mentions"]].count("my sister") == 1
    assert len(to_dialogue(doc).entities) == len(entities(doc)) + 1


def without_clusters(doc):
    for key in [key for key in doc.spans if key.startswith("coref_clusters_")]:
        del doc.spans[key]
    return doc


def stored(docs, **options):
    data = DocBin(docs=docs, **options).to_bytes()
    return list(DocBin().from_bytes(data).get_docs(docs[0].vocab))


@pytest.mark.parametrize("carry", [list, lambda docs: stored(docs, store_user_data=True)])
def test_joined_docs_keep_their_entities_apart(host, carry):
    parts = [host(TEXTS[0]), host(""), annotated_doc(host, DIALOGUES[1]), host(TEXTS[0])]
    joined = Doc.from_docs(carry([parts[0], Doc.from_docs([parts[2], parts[3]])]))
    assert entities(joined) == [own for part in parts for own in entities(part)]
    assert clusters(joined) == [own for part in parts for own in clusters(part)]
    assert len({entity.id for entity in joined._.coref_entities}) == len(entities(joined))
    we = [entity for entity in joined._.coref_entities if entity.members][-1]
    assert we.members[1].mentions[0].start_char == joined.text.rindex("my sister")
    assert [link.anchor.text for link in joined._.bridges] == ["a van", "The printer", "a van"]
    assert joined._.deixis[-1].antecedents[0].start_char == joined.text.rindex("It was raining")
    assert to_dialogue(joined).layers == LAYERS and joined[-1]._.speaker == "Ines"
    assert entities(Doc.from_docs([joined, parts[1], parts[0]]))[-1] == entities(parts[0])[-1]


@pytest.mark.parametrize(
    "lose",
    [
        lambda docs, raw: Doc.from_docs(stored(docs)),
        lambda docs, raw: Doc.from_docs(docs, exclude=["user_data"]),
        lambda docs, raw: Doc.from_docs([docs[0], *stored(docs[1:])]),
        lambda docs, raw: Doc.from_docs([*docs, raw]),
        lambda docs, raw: Doc(raw.vocab).from_json(docs[0].to_json()),
        lambda docs, raw: Doc.from_docs([*map(without_clusters, stored(docs))]),
    ],
)
def test_links_that_were_lost_raise_until_the_doc_is_resolved_again(host, lose):
    doc = lose([host(text) for text in TEXTS], host.make_doc("Fine."))
    for name in ("coref_entities", "deixis", "bridges", "resolved_text"):
        with pytest.raises(DialcorefError, match="Run the pipeline on this Doc again"):
            getattr(doc._, name)
    with pytest.raises(DialcorefError, match="without their links"):
        to_dialogue(doc)
    assert entities(host(doc))


def test_turns_that_the_user_replaces_are_theirs(host):
    doc = dialogue_doc(host, [("Mara", "I left.")])
    doc.spans["turns"] = [doc.char_span(0, 7, label="Ines")]
    assert host(doc)[0]._.speaker == "Ines"


def test_spacy_evaluate_says_that_it_cannot_give_the_speakers(saved, trained, tmp_path):
    DocBin(docs=[annotated_doc(trained, d) for d in DIALOGUES]).to_disk(tmp_path / "key.spacy")
    with pytest.raises(DialcorefError, match="Use `dialcoref evaluate`"):
        evaluate(str(saved), tmp_path / "key.spacy")
    labelled = [Example(trained.make_doc(text), trained(text)) for text in TEXTS]
    assert trained.evaluate(labelled)["identity_conll"] == 1.0


def test_replace_listeners_gives_a_head_its_own_encoder(saved, trained, tmp_path):
    nlp = spacy.load(saved)
    for head in tiny.HEADS:
        nlp.replace_listeners("transformer", head, ["model.tok2vec"])
    nlp.remove_pipe("transformer")
    nlp.to_disk(tmp_path)
    for own in (nlp, spacy.load(tmp_path)):
        assert snapshot(own(TEXTS[0])) == snapshot(trained(TEXTS[0]))
    # On its own training data, a head's loss can be exactly zero.
    unseen = parse_markup(
        "# id = door\nAnn: [A door|door] shut. {s1}\n"
        "Bo: [It|-] seems [this|^s1] broke [the lock|>door:poss] of [it|door]."
    )
    before = [encoder.to_bytes() for encoder in encoders_of(nlp)]
    nlp.update(tiny.examples(nlp, unseen), sgd=nlp.create_optimizer())
    after = [encoder.to_bytes() for encoder in encoders_of(nlp)]
    assert len(set(before)) == 1 and len({*before, *after}) == 1 + len(tiny.HEADS)


@pytest.mark.parametrize(
    ("factory", "setting"),
    [
        ("mention_extractor", {"type_weight": 1.0}),
        ("nonref_filter", {"mention_loss_weight": 1.0}),
        ("deixis_resolver", {"seen_phrases": True}),
        ("deixis_resolver", {"dummy": False}),
    ],
)
def test_a_setting_with_no_effect_is_refused_in_training_but_opens(
    factory, setting, saved, trained, tmp_path
):
    spacy.load(saved, config={"components": {factory: setting}}).to_disk(tmp_path)
    assert snapshot(spacy.load(tmp_path)(TEXTS[0])) == snapshot(trained(TEXTS[0]))
    nlp = spacy.blank("en")
    nlp.add_pipe(factory, config=setting)
    with pytest.raises(DialcorefError, match=f"{factory}.{next(iter(setting))} has no effect"):
        nlp.initialize(lambda: tiny.examples(nlp))


@pytest.mark.parametrize("setting", [{"dropout": 0.3}, {"optimizer": {"use_averages": True}}])
def test_a_training_setting_with_no_effect_is_refused(setting):
    nlp = spacy.blank("en", config={"training": setting})
    nlp.add_pipe("mention_extractor")
    with pytest.raises(DialcorefError, match=r"training\..* has no effect"):
        nlp.initialize(lambda: tiny.examples(nlp))


@pytest.mark.parametrize("is_on", [True, False])
def test_the_garbage_collector_is_left_as_it_was(trained, is_on, request):
    request.addfinalizer(gc.enable)
    (gc.enable if is_on else gc.disable)()
    trained("Mara: I rented a van.")
    assert gc.isenabled() == is_on
    with pytest.raises(DialcorefError):
        trained.get_pipe("dialogue_coref")(trained.make_doc("Mara: It has no mentions yet."))
    assert gc.isenabled() == is_on


def test_a_worker_forked_during_another_threads_step_collects_garbage(forked):
    started, finished = Event(), Event()

    def step():
        with pause_collector():
            started.set()
            finished.wait()

    def work():
        assert gc.isenabled()

    (thread := Thread(target=step)).start()
    started.wait()
    try:
        assert not gc.isenabled() and forked(work) == 0
    finally:
        finished.set()
        thread.join()


def test_spacy_explains_the_relations(trained):
    assert all(
        "anchor" in spacy.explain(label) for label in trained.pipe_labels["bridging_resolver"]
    )
    assert spacy.explain("poss").startswith("possession modifier")

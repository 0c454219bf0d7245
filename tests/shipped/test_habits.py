"""The shipped pipeline behaves as any spaCy pipeline does."""

import pickle
import subprocess
import sys
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from spacy_dialcoref import to_dialogue
from spacy_dialcoref.training.markup import read_markup

SUITE = list(read_markup(Path(__file__).parent.parent / "behaviour" / "suite.txt"))
TEXTS = ["\n".join(f"{turn.speaker}: {turn.text}" for turn in key.turns) for key in SUITE]
TEXT = "Mara: The printer jammed.\nInes: I fixed it. The tray was loose.\nMara: That helps."


def links(docs):
    found = set()
    for number, dialogue in enumerate(map(to_dialogue, docs)):
        for entity in dialogue.entities:
            found.update((number, entity.mentions[0], mention) for mention in entity.mentions)
        found.update((number, link.anaphor, link.antecedents) for link in dialogue.deixis)
        found.update((number, "bridge", link.anaphor, link.anchor) for link in dialogue.bridges)
    return found


@pytest.mark.parametrize(
    "store",
    [
        lambda doc, vocab: pickle.loads(pickle.dumps(doc)),
        lambda doc, vocab: Doc(vocab).from_bytes(doc.to_bytes()),
        lambda doc, vocab: next(DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(vocab)),
    ],
    ids=["pickle", "bytes", "docbin"],
)
def test_a_doc_survives_storage(nlp, store):
    doc = nlp(TEXT)
    stored = store(doc, spacy.blank("en").vocab)
    assert to_dialogue(stored) == to_dialogue(doc)
    assert [span.text for span in stored.spans["coref_clusters_1"]] == ["The printer", "it"]
    assert len(doc.to_bytes()) < 20_000


def test_two_processes_give_the_same_links(nlp):
    expected = links(map(nlp, TEXTS[:4]))
    assert links(nlp.pipe(TEXTS[:4], n_process=2, batch_size=1)) == expected


def test_batch_size_changes_no_link(nlp):
    alone, together = links(nlp.pipe(TEXTS[:60], batch_size=1)), links(nlp.pipe(TEXTS[:60]))
    assert alone and alone == together


def test_the_library_prints_nothing_and_leaves_global_state_alone(tmp_path):
    program = f"""
import logging, random, spacy, torch
state = lambda: (
    torch.get_num_threads(), torch.get_rng_state().tolist(), random.getstate(),
    logging.root.level, list(logging.root.handlers),
)
before = state()
doc = spacy.load("en_dialcoref", config={{"preset": "small"}})({TEXT!r})
assert doc.spans["coref_clusters_1"][0].text == "The printer"
assert state() == before
"""
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, cwd=tmp_path)
    assert (run.returncode, run.stdout, run.stderr) == (0, b"", b"")


def test_a_second_run_gives_the_same_bytes(nlp):
    doc = nlp(TEXT + " It is raining.")
    first = doc.to_bytes()
    assert nlp(doc).to_bytes() == first


def test_other_code_can_assign_to_the_names_that_we_share(nlp):
    doc = spacy.blank("en")("It broke.")
    doc._.resolved_text, doc[0]._.speaker = "The van broke.", "Mara"
    assert (doc._.resolved_text, doc[0]._.speaker) == ("The van broke.", "Mara")

"""What release 0.2.0 stored still opens whole.

That release wrote 0.2.0/, so never write it again. `docs.spacy`, `output.jsonl` and `chunks.jsonl`
hold the same results of its small preset. Beside each live state is its `dialogue`. `small.state`
is that preset's. `far.state` is long enough to have far mentions, and is of 0.1.0's tiny pipeline.
So is `follow_up.head`, which tests/follow_ups/test_head.py reads.
"""

import json
from dataclasses import asdict
from pathlib import Path

import pytest
import srsly
from spacy.tokens import DocBin
from spacy.vocab import Vocab

from spacy_dialcoref import LiveConversation, chunks, read, to_dialogue
from tests.release.test_release import as_in
from tests.speed.test_live import entity_of

FOLDER = Path(__file__).with_name("0.2.0")


def records(name):
    return list(map(json.loads, (FOLDER / name).read_text("utf-8").splitlines()))


def test_its_docbin_and_json_open_whole():
    old = records("output.jsonl")
    docs = DocBin().from_disk(FOLDER / "docs.spacy").get_docs(Vocab())
    assert as_in(old, map(to_dialogue, docs)) == old
    assert as_in(old, read(FOLDER / "output.jsonl")) == old


def test_its_chunks_are_those_of_its_json_still():
    """So an index of them can be added to. The rewriting may improve, so `text` is not held."""
    found = [
        json.loads(srsly.json_dumps({"id": dialogue.id, "chunk": number, **asdict(chunk)}))
        for dialogue in read(FOLDER / "output.jsonl")
        for number, chunk in enumerate(chunks(dialogue, max_words=30))
    ]
    for old, new in zip(records("chunks.jsonl"), found, strict=True):
        assert old.keys() - {"version"} <= new.keys()
        kept = "id", "chunk", "original", "speakers", "start", "end", "turns"
        assert [new[key] for key in kept] == [old[key] for key in kept]
        assert old["entities"].keys() == new["entities"].keys()


@pytest.mark.parametrize("name", ["small", "far"])
def test_its_live_states_open_whole_with_any_model(name, small, trained):
    old = records(f"{name}.jsonl")
    for nlp in (small, trained):
        live = LiveConversation.from_bytes(nlp, (FOLDER / f"{name}.state").read_bytes())
        assert as_in(old, [live.dialogue]) == old
        assert as_in(old, [LiveConversation.from_bytes(nlp, live.to_bytes()).dialogue]) == old
        assert live.add("Mara", "I agree.")["turn"] == len(old[0]["turns"])


@pytest.mark.parametrize(
    ("name", "turn", "phrases"),
    [
        ("small", ("Tobias", "I will ask the driver."), ["I", "the driver"]),
        ("far", ("Mara", "I spoke to my sister."), ["I", "my sister"]),
    ],
)
def test_its_conversations_go_on_under_their_ids(name, turn, phrases, small):
    live = LiveConversation.from_bytes(small, (FOLDER / f"{name}.state").read_bytes())
    [old], new = records(f"{name}.jsonl"), live.add(*turn)
    [speaker] = [entity for entity in old["entities"] if entity["participant"] == turn[0]]
    assert entity_of(new, phrases[0])["id"] == speaker["id"]
    assert entity_of(new, phrases[1])["id"] == entity_of(old, phrases[1])["id"]

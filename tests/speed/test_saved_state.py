"""A live conversation between requests."""

import json
import pickle
import random
import subprocess
import sys
import zlib
from itertools import islice
from pathlib import Path

import numpy
import pytest
import spacy

from spacy_dialcoref import DialcorefError, LiveConversation, Turn
from spacy_dialcoref.evaluation.benchmark.texts import Texts
from spacy_dialcoref.formats.native.writer import to_json
from spacy_dialcoref.live import live_conversation as module
from tests.pipeline import tiny
from tests.speed.test_live import entity_of

VERSION_1 = Path(__file__).parents[1] / "pipeline" / "version-1"
SAID = [(turn.speaker, turn.text) for dialogue in tiny.DIALOGUES for turn in dialogue.turns]
GOING_ON = """
import json, sys, spacy
from spacy_dialcoref import LiveConversation
from spacy_dialcoref.formats.native.writer import to_json
live = LiveConversation.from_bytes(spacy.load(sys.argv[1]), sys.stdin.buffer.read())
print(json.dumps([*(live.add(*turn) for turn in json.loads(sys.argv[2])), to_json(live.dialogue)]))
"""


def long_turns(count, joined):
    filler = (turn.text for turn in Texts.bundled().turns())
    return [("Bo", " ".join(islice(filler, joined))) for _ in range(count)]


def test_a_conversation_goes_on_in_a_new_process_as_if_it_had_not_stopped(trained, saved):
    live = LiveConversation(trained, revise=2, id="chat-7")
    live.add_turn(Turn("Mara", "Hello \U0001f642.", 1.5, 2.0, "first"))
    for turn in [*SAID, *long_turns(4, 25), *SAID[:3]]:
        live.add(*turn)
    assert len(live.dialogue.words) > 900
    later = [SAID[3], ("Bo", ""), *SAID[:2]]
    command = [sys.executable, "-c", GOING_ON, saved, json.dumps(later)]
    result = subprocess.run(command, input=live.to_bytes(), capture_output=True, check=True)
    expected = [*(live.add(*turn) for turn in later), to_json(live.dialogue)]
    assert json.loads(result.stdout) == json.loads(json.dumps(expected))


@pytest.mark.parametrize("revise", [0, 8])
def test_saving_before_every_turn_changes_nothing(trained, revise):
    steady = LiveConversation(trained, revise=revise)
    state = steady.to_bytes()
    for turn in [*SAID, *long_turns(3, 30), ("Ines", " "), *SAID]:
        live = LiveConversation.from_bytes(trained, state)
        assert live.add(*turn) == steady.add(*turn)
        state = live.to_bytes()
    assert to_json(LiveConversation.from_bytes(trained, state).dialogue) == to_json(steady.dialogue)


def test_the_state_is_of_one_conversation_alone(saved):
    def state(others):
        nlp = spacy.load(saved)
        LiveConversation(nlp).add("Zed", others)
        live = LiveConversation(nlp)
        live.add(*SAID[0])
        return live.to_bytes()

    assert state("My password is xylophonic.") == state("Hi.")


def test_the_state_stays_under_2_mb_with_a_large_encoder(trained, monkeypatch):
    # Noise of that width, which does not compress, beside each of the tiny encoder's vectors.
    noise, narrow, widen = numpy.random.default_rng(0), module.narrow, module.widen
    width = trained.get_pipe("transformer").model.get_dim("nO")

    def padded(vectors):
        return narrow(numpy.hstack([vectors, noise.normal(size=(len(vectors), 1024 - width))]))

    monkeypatch.setattr(module, "narrow", padded)
    monkeypatch.setattr(module, "widen", lambda rows: widen(rows)[:, :width])
    monkeypatch.setitem(trained.get_pipe("mention_extractor").cfg, "threshold", 1e-4)
    live, chance, sizes = LiveConversation(trained), random.Random(0), []
    for _ in range(3):
        live.add("Bo", " ".join(f"I rented a van{chance.getrandbits(20)}." for _ in range(400)))
        sizes.append(len(live.to_bytes()))
    assert 1_000_000 < max(sizes) < 2_000_000


def test_pickling_names_to_bytes(trained):
    with pytest.raises(DialcorefError, match="to_bytes"):
        pickle.dumps(LiveConversation(trained))


def test_a_damaged_state_and_a_later_one_are_refused(trained):
    live = LiveConversation(trained)
    live.add(*SAID[0])
    state = live.to_bytes()
    changed = [state[:at] + bytes([state[at] ^ 1]) + state[at + 1 :] for at in (50, len(state) - 9)]
    for damaged in (b"", state[:-3], *changed, zlib.compress(b"[]"), "text"):
        with pytest.raises(DialcorefError, match="it is damaged"):
            LiveConversation.from_bytes(trained, damaged)
    with pytest.raises(DialcorefError, match="Upgrade"):
        LiveConversation.from_bytes(trained, zlib.compress(b'{"version": 3}'))


def test_another_model_goes_on_with_vectors_of_its_own(trained, small):
    live = LiveConversation(trained, revise=0)
    assert LiveConversation.from_bytes(small, live.to_bytes()).add(*SAID[0])["entities"]
    first = live.add(*SAID[0])
    for turn in long_turns(4, 22):
        live.add(*turn)
    moved = LiveConversation.from_bytes(small, live.to_bytes())
    assert to_json(moved.dialogue) == to_json(live.dialogue) and len(live.dialogue.words) > 900
    again = LiveConversation.from_bytes(small, moved.to_bytes())
    last = moved.add("Mara", "I spoke to my sister.")
    assert again.add("Mara", "I spoke to my sister.") == last
    assert entity_of(last, "my sister")["id"] == entity_of(first, "my sister")["id"]


def test_a_state_of_version_1_opens(monkeypatch):
    monkeypatch.setenv("DIALCOREF_ENCODER", str(VERSION_1 / "encoder"))
    nlp = spacy.load(VERSION_1 / "pipeline")
    live = LiveConversation.from_bytes(nlp, (VERSION_1 / "live.state").read_bytes())
    found = {m["text"]: e["name"] for e in live.add(*SAID[1])["entities"] for m in e["mentions"]}
    assert (found["it"], found["you"]) == ("a van", "Mara")


def test_memory_zones_keep_the_vocabulary_flat(saved):
    nlp = spacy.load(saved)
    steady, live = LiveConversation(nlp), LiveConversation(nlp)
    size, results = len(nlp.vocab.strings), []
    turns = [*SAID, ("Zed", "It is xylophonic.")]
    for turn in turns:
        with nlp.memory_zone():
            results.append(live.add(*turn))
    assert len(nlp.vocab.strings) == size
    assert results == [steady.add(*turn) for turn in turns] and len(nlp.vocab.strings) > size

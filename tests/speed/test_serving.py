"""A pipeline in a web service, with threads or with forked workers."""

import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
import spacy

from spacy_dialcoref import LiveConversation
from spacy_dialcoref.pipeline import zones

SMALL = {"preset": "small"}
FORKING = """
import os, sys, spacy, torch
torch.set_num_threads(2)
def load():
    return spacy.load("en_dialcoref", config={"preset": "small"})
TEXT = "Mara: I rented a van. It broke.\\n" * 60
nlp = load()
expected = nlp(TEXT)._.resolved_text
if not os.fork():
    nlp.to_bytes()
    print(load()(TEXT)._.resolved_text == expected, flush=True)
    sys.exit()
status = os.wait()[1]
if not os.fork():
    print(nlp(TEXT)._.resolved_text == expected, flush=True)
    del nlp
    sys.exit()
print(status, os.wait()[1], nlp(TEXT)._.resolved_text == expected, torch.get_num_threads())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs a safe fork")
def test_a_worker_forked_after_a_call_with_two_threads_loads_saves_predicts_and_exits():
    command = [sys.executable, "-c", FORKING]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as process:
        try:
            printed, _ = process.communicate(timeout=120)
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert printed.split() == b"True True 0 0 True 2".split()


def test_the_chatbot_recipe_is_safe_with_threads(small):
    page = (Path(__file__).parents[2] / "docs/live.md").read_text(encoding="utf-8")
    [recipe] = [block for block in page.split("```") if "def handle(" in block]
    exec(
        recipe.removeprefix("python"), names := {"nlp": small, "LiveConversation": LiveConversation}
    )

    def chat(user):
        said = f"Is the Zorb{user % 20} kettle in stock?", "Yes.", "How much is it?"
        turns = zip(["user", "assistant", "user"], said, strict=True)
        return [names["handle"](user, *turn) for turn in turns]

    size = len(small.vocab.strings)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(chat, range(100, 120)))
    assert found == list(map(chat, range(200, 220)))
    assert len(small.vocab.strings) == size


@pytest.mark.parametrize("kind", ["loaded", "hosted", "pickled"])
def test_words_last_until_every_zone_has_ended(small, saved, kind):
    nlp = pickle.loads(pickle.dumps(spacy.load(saved))) if kind == "pickled" else small
    if kind == "hosted":
        (nlp := spacy.blank("en")).add_pipe("dialcoref", config=SMALL)
    first, second = ExitStack(), ExitStack()
    first.enter_context(nlp.memory_zone())
    second.enter_context(nlp.memory_zone())
    nlp("Ann: It is xylophonic.")
    first.close()
    assert "xylophonic" in nlp.vocab.strings
    second.close()
    assert "xylophonic" not in nlp.vocab.strings


def test_a_zone_that_is_never_empty_is_drained_but_nobody_waits_for_ever(small, monkeypatch):
    def is_known():
        with small.memory_zone():
            return "xylophonic" in small.vocab.strings

    monkeypatch.setattr(zones, "_MOST_BLOCKS", 1)
    monkeypatch.setattr(zones, "_MOST_SECONDS", 0.01)
    with ThreadPoolExecutor(1) as pool:
        with small.memory_zone():
            small("It is xylophonic.")
            assert pool.submit(is_known).result()
            monkeypatch.setattr(zones, "_MOST_SECONDS", 60)
            waiting = pool.submit(is_known)
            small("Ann: Go on.\n" * 20)
        assert not waiting.result()

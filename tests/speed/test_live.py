import json
from itertools import islice

import pytest
import spacy

from spacy_dialcoref import DialcorefError, InputError, LiveConversation
from spacy_dialcoref.encoder.layer import encoders_of
from spacy_dialcoref.evaluation.benchmark.texts import Texts
from spacy_dialcoref.formats.native.writer import to_json
from tests.pipeline import tiny


def places(dialogue):
    return {(m.start, m.end): e.id for e in dialogue.entities if e.referring for m in e.mentions}


def groups(dialogue):
    return [(e.mentions, e.referring, e.name, e.participant) for e in dialogue.entities]


def entity_of(result, text):
    [entity] = [e for e in result["entities"] if text in [m["text"] for m in e["mentions"]]]
    return entity


@pytest.mark.parametrize("number", range(len(tiny.DIALOGUES)))
def test_a_short_conversation_ends_as_the_whole_one_does(fitted, number):
    live, whole = LiveConversation(fitted), tiny.resolve(fitted)[number]
    results = [live.add_turn(turn) for turn in tiny.DIALOGUES[number].turns]
    found = live.dialogue
    assert groups(found) == groups(whole) and found.layers == whole.layers
    assert (found.deixis, found.bridges) == (whole.deixis, whole.bridges)
    last, written = json.loads(json.dumps(results[-1])), to_json(found)
    assert last["turn"] == 1 and last["deixis"] and last["bridging"]
    assert (last["deixis"], last["bridging"]) == (written["deixis"], written["bridging"])
    for entity in last["entities"]:
        [full] = [other for other in written["entities"] if other["id"] == entity["id"]]
        assert entity == {**full, "mentions": [m for m in full["mentions"] if m["turn"] == 1]}


@pytest.mark.parametrize("revise", [0, 8])
def test_an_entity_keeps_its_id(fitted, revise):
    live = LiveConversation(fitted, revise=revise)
    first, second = (live.add(turn.speaker, turn.text) for turn in tiny.DIALOGUES[0].turns)
    assert entity_of(first, "I")["participant"] == "Mara"
    assert entity_of(second, "you")["id"] == entity_of(first, "I")["id"]
    assert entity_of(second, "it")["id"] == entity_of(first, "a van")["id"]
    assert entity_of(second, "it")["name"] == "a van"


def test_a_long_conversation_settles_and_reads_one_window_a_turn(fitted, monkeypatch):
    [encoder], windows, lengths = encoders_of(fitted), [], []
    predict, extractor = encoder.predict, fitted.get_pipe("mention_extractor")
    batch = extractor.make_batch
    monkeypatch.setattr(encoder, "predict", lambda own: windows.append(own) or predict(own))
    monkeypatch.setattr(extractor, "make_batch", lambda d: lengths.append(len(d[0])) or batch(d))
    live, opening, settled = LiveConversation(fitted, revise=1), tiny.DIALOGUES[0].turns[0], {}
    live.add_turn(opening)
    short = (turn for turn in Texts.bundled().turns() if 90 < len(turn.text) < 110)
    for number, turn in enumerate(islice(short, 50)):
        live.add_turn(turn)
        if number % 10 == 0:
            dialogue = live.dialogue
            assert settled.items() <= places(dialogue).items()
            settled = {k: v for k, v in places(dialogue).items() if k[0] < dialogue.turn_starts[-3]}
    assert settled and {len(own) for own in windows} == {1}
    assert max(lengths) < 1000 < len(live.dialogue.words)


def test_a_thing_is_recalled_from_beyond_the_recent_words(nlp):
    live = LiveConversation(nlp)
    first = live.add("Mara", "I think my blue forklift broke down yesterday.")
    filler = list(islice(Texts.bundled().turns(), 110))
    for start in range(0, len(filler), 22):
        live.add("Ines", " ".join(turn.text for turn in filler[start : start + 22]))
    assert len(live.dialogue.words) > 1200
    last = live.add("Mara", "I hope someone has repaired my blue forklift.")
    for text in ("I", "my blue forklift"):
        assert entity_of(last, text)["id"] == entity_of(first, text)["id"]


def test_odd_turns_are_kept_and_a_refused_one_is_not(fitted, monkeypatch):
    live = LiveConversation(fitted)
    texts = ["", " ", "Note: I left.\nInes: Did you?", "🙂", "the van " * 500, "", "I saw it."]
    for number, text in enumerate(texts):
        result = live.add(None if number == 3 else "Mara", text)
        spans = [mention for entity in result["entities"] for mention in entity["mentions"]]
        assert all(m["turn"] == number and text[m["start"] : m["end"]] == m["text"] for m in spans)
    monkeypatch.setenv("DIALCOREF_MAX_TURN_CHARACTERS", "5000")
    with pytest.raises(InputError, match="over the limit"):
        live.add("Mara", "word " * 2000)
    with pytest.raises(DialcorefError, match="its text is neither a string"):
        live.add("Mara", None)
    assert [turn.text for turn in live.dialogue.turns] == texts


def test_only_the_needed_components_are_needed(folder):
    live = LiveConversation(spacy.load(folder, exclude=["nonref_filter", "bridging_resolver"]))
    results = [live.add_turn(turn) for turn in tiny.DIALOGUES[0].turns]
    assert results[-1]["deixis"] and not results[-1]["bridging"]
    with pytest.raises(DialcorefError, match='with one "dialogue_coref"'):
        LiveConversation(spacy.load(folder, exclude=["dialogue_coref"]))

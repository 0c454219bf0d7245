"""Invented files in vendors' layouts, with model-labelled turns: read right, or refused."""

import io
import json
from itertools import groupby
from pathlib import Path

import pytest

from spacy_dialcoref import DialcorefWarning, InputError, read
from spacy_dialcoref.formats.transcripts.turn_finding import find_turns

EXPORTS, UNCLEAR = Path(__file__).with_name("exports"), Path(__file__).with_name("unclear")
EXPECTED = json.loads((EXPORTS / "expected.json").read_text("utf-8"))

pytestmark = pytest.mark.filterwarnings("ignore:.*(day and month|the frames|left out|took |kept )")


def joined(turns):
    runs = groupby(turns, key=lambda turn: turn[0])
    return [
        [speaker, " ".join(w for _, text in run for w in text.split())] for speaker, run in runs
    ]


def said(source, **options):
    (dialogue,) = read(io.StringIO(source) if isinstance(source, str) else source, **options)
    return joined((turn.speaker, turn.text) for turn in dialogue.turns)


@pytest.mark.parametrize("name", EXPECTED)
def test_export(name):
    assert said(EXPORTS / name) == EXPECTED[name]
    text = (EXPORTS / name).read_text("utf-8")
    for saved in (text.replace("\n", "\r\n").encode("utf-16"), f"\n{text}".rstrip().encode()):
        assert said(io.BytesIO(saved)) == EXPECTED[name]


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith((".txt", ".log"))])
def test_a_text_has_the_same_turns_as_its_file(name):
    text = (EXPORTS / name).read_text("utf-8")
    found = [(speaker, text[start:end]) for speaker, start, end in find_turns(text)]
    assert joined(found) == EXPECTED[name]


@pytest.mark.parametrize(
    ("name", "kept", "error"),
    [
        ("comma-shift.csv", [], ":2: this row has 5 cell"),
        ("quote-swallow.tsv", ["c1 2", "c2 2", "c3 2"], None),
        ("blank-id.csv", ["c1 2", "c2 1"], ":4: this has no conversation id"),
        ("null-id.jsonl", ["c1 1"], ":2: this has no conversation id"),
        ("case-id.csv", ["t1 2", "t2 2"], None),
        ("assemblyai-error.json", [], "a job with the status 'error'"),
        ("assemblyai-queued.json", [], "a job with the status 'processing'"),
        ("deepgram-error-new.json", [], "a service's error reply"),
        ("a.csv", ["c1 1", "c2 1", "c4 1"], ":4: a quotation mark"),
        ("c.jsonl", ["j1 1", "j3 1"], ":2: these bytes are no text"),
        ("array.json", ["j1 1", "j3 1", "j4 1"], ":1: item 2: 'messages' is not a list"),
        ("array-utt.json", ["c1 1", "c2 1", "c3 1"], None),
        ("hole.csv", ["c2 1"], ":3: this row has 4 cell"),
    ],
)
def test_a_bad_item_costs_only_its_conversation(name, kept, error):
    errors = []
    found = read(UNCLEAR / name, on_error=errors.append)
    assert [f"{dialogue.id} {len(dialogue.turns)}" for dialogue in found] == kept
    assert [error in str(caught) for caught in errors] == [True] * bool(error)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("assemblyai-stream.jsonl", "stream of partial results"), ("praat.TextGrid", "a Praat")],
)
def test_a_file_is_refused_for_what_it_is(name, cause):
    with pytest.raises(InputError, match=cause):
        list(read(UNCLEAR / name, on_error=print))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("visit,speaker,text\n1,A,Pain?\n1,B,Yes.\n2,A,Cough?\n2,B,No.", "conversation=visit"),
        ("turn,speaker,text\n1,A,Hi.\n2,B,Yo.\n1,A,Card.\n2,B,No.", ":4: the turns' numbers"),
        ("is_from_me,text\n0,Hi.\n1,Yo.", "speaker=is_from_me"),
        ("speaker,text\nA,Hi.\ntext,speaker\nYo.,B", ":3: the columns are in another order"),
        ("call_id,speaker,text\nc1,A,Hi.\nNULL,B,Yo.", ":3: this has no conversation id"),
        ('{"tokens": [{"text": "Hi", "start_ms": 0, "is_final": false}]}', "partial results"),
        ('{"text": "the"}\n{"text": "the van"}\n{"text": "the van leaks"}', "partial results"),
        ('[{"role": "user", "content": "Hi"}, {"role": "ai", "said": "Yo you"}]', "text=said"),
        ('{"status": "in_progress", "output": [{"role": "ai", "content": "Y"}]}', "not whole"),
        ("1\n0:00:01,0 --> 0:00:02,0\nA\n\n2\n0:00:05,0 --> 0:00:06,0\nB\n\n" * 2, ":10: a second"),
    ],
)
def test_what_cannot_be_accounted_for_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        list(read(io.StringIO(content)))


@pytest.mark.parametrize(
    "content",
    [
        "Log\nCall 1\nMara: Hi.\nInes: Yo.\nCall 2\nTom: My card.\nBo: Blocked.",
        "Mara: Hi.\nInes: Yo.\n\n-----\n\nTom: My card.\nBo: Blocked.",
        "id,date,transcript\n1,2025-03-04,Hi.\n2,2025-03-05,Tom: My card. Bo: Oh. Tom: Yes.",
        '{"speaker": "Mara", "text": "Hi.", "meta": {"call_id": 1}}\n'
        '{"speaker": "Tom", "text": "My card.", "meta": {"call_id": 2}}',
    ],
)
def test_two_conversations_in_a_file_stay_apart(content):
    _, second = read(io.StringIO(content))
    assert (second.turns[0].speaker, second.turns[0].text) == ("Tom", "My card.")


@pytest.mark.parametrize(
    ("name", "start", "end"),
    [
        ("azure-ticks-as-strings.json", 1.2, 1.7),
        ("google-speech-node.json", 0.5, 1),
        ("google-speech-batch.json", 0, 1),
        ("irc.log", 9 * 3600, None),
    ],
)
def test_a_vendors_times(name, start, end):
    first = next(read(EXPORTS / name)).turns[0]
    assert (first.start, first.end) == (start, end)


def test_an_id_that_several_names_share_tells_no_one_apart():
    table = "user_id,speaker,text\n1,Agent,Hi\n1,Mara,Yo\n2,Agent,Hello\n2,Ines,Ok\n"
    found = said(table, columns={"conversation": "none"})
    assert [speaker for speaker, _ in found] == ["Agent", "Mara", "Agent", "Ines"]


def test_a_page_of_a_list_that_is_newest_first():
    with pytest.warns(DialcorefWarning, match="'has_more'"):
        found = said(UNCLEAR / "openai-items-newest-first.json")
    assert [speaker for speaker, _ in found] == ["user", "assistant"]

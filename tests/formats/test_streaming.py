"""Files of many conversations, and the limits."""

import io
import json

import pytest

from spacy_dialcoref import DialcorefError, DialcorefWarning, Dialogue, InputError, Turn, read
from spacy_dialcoref.limits import Limits, check_dialogue


def lines(records):
    return io.BytesIO("".join(json.dumps(record) + "\n" for record in records).encode())


def chat(text):
    return {"messages": [{"role": "user", "content": text}]}


def utterance(conversation, text="Hi"):
    return {"conversation_id": conversation, "speaker": "Mara", "text": text, "reply_to": None}


def texts(file, **options):
    return [(d.id, *(turn.text for turn in d.turns)) for d in read(file, **options)]


def test_conversations_stay_apart_even_when_interleaved():
    records = [utterance("b", "1"), utterance(0, "2"), utterance("b", "3")]
    assert texts(lines(records)) == texts(lines([records])) == [("b", "1 3"), ("0", "2")]
    table = io.StringIO("Call ID,Speaker,Text\nb,Mara,1\n0,Mara,2\nb,Mara,3\n")
    assert texts(table) == [("b", "1 3"), ("0", "2")]


def test_a_whole_transcript_in_each_row():
    table = io.StringIO('id,dialogue,summary\na,"A: 1\nB: 2",x\nb,"A: 3\nB: 4",y\n')
    assert texts(table) == [("a", "1", "2"), ("b", "3", "4")]
    records = [{"text": "A: 1\nB: 2"}, {"text": "A: 3\nB: 4"}]
    assert texts(lines(records)) == [("input-1", "1", "2"), ("input-2", "3", "4")]


def test_a_chat_on_each_line_or_in_a_list():
    chats = [chat("a"), chat("b") | {"id": "own"}, chat("c")]
    expected = [("input-1", "a"), ("own", "b"), ("input-3", "c")]
    assert texts(lines(chats)) == texts(lines([chats])) == expected


@pytest.mark.parametrize("record", [chat, utterance])
def test_the_first_conversation_comes_before_the_file_is_read(record):
    file = lines(record(str(number)) for number in range(40_000))
    next(read(file))
    assert file.tell() < len(file.getvalue()) / 2


def test_a_conversation_that_resumes_much_later_is_reported():
    records = [utterance("a", "1"), *[utterance("b")] * 10_001, utterance("a", "2")]
    with pytest.warns(DialcorefWarning, match=":10003: conversation 'a' goes on"):
        first, _, last = texts(lines(records))
    assert (first, last) == (("a", "1"), ("a@10003", "2"))


def test_bad_conversations_can_be_skipped():
    before, after = lines([chat("a"), {"b": 1}, chat("long")]), lines([chat("e")])
    file = io.BytesIO(before.read() + b'{"\n' + after.read())
    errors = []
    found = texts(file, limits=Limits(turn_characters=3), on_error=errors.append)
    assert [text for _, text in found] == ["a", "e"]
    assert [error.line for error in errors] == [2, None, 4]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("file_bytes", "Mara: Hi\nInes: Yo\n"),
        ("file_bytes", '{"text": "Hello there"}'),
        ("nesting", '{"text": "a", "b": [[[[[[[[[[[]]]]]]]]]]]}'),
        ("turn_characters", "Mara: Hello\nMara: there"),
        ("conversation_characters", "Mara: Hello\nInes: there now"),
        ("conversation_characters", "speaker,text\nMara,Hello\nInes,there now"),
        ("conversation_turns", "A: x\nB: y\n" * 6),
    ],
)
def test_a_refusal_names_the_variable_that_lifts_it(name, content, monkeypatch):
    variable = f"DIALCOREF_MAX_{name.upper()}"
    monkeypatch.setenv(variable, "10")
    with pytest.raises(InputError, match=f"limit of 10 .* {variable}"):
        texts(io.StringIO(content))
    assert texts(io.StringIO(content), limits=Limits(**{name: 1000}))


@pytest.mark.parametrize(
    ("head", "row", "foot"),
    [
        ("speaker,text\n", "A,Hi\n", "B,a,bad,row"),
        ("", '{"speaker": "A", "text": "Hi"}\n', ""),
        ("[", '{"role": "user", "content": "Hi"},', "3]"),
    ],
)
def test_too_many_turns_are_refused_before_the_rest_is_read(head, row, foot):
    with pytest.raises(InputError, match=r"conversation .* is over the limit of 500 turns"):
        texts(io.StringIO(head + row * 600 + foot), limits=Limits(conversation_turns=500))


def test_a_streamed_file_may_be_larger_than_the_limit():
    assert len(texts(lines([chat("a")] * 100), limits=Limits(file_bytes=100))) == 100


def test_an_endless_line_is_refused():
    class Endless:
        def read(self, size):
            return b"a" * size

    with pytest.raises(InputError, match="DIALCOREF_MAX_FILE_BYTES"):
        texts(Endless(), limits=Limits(file_bytes=1_000_000))


def test_nesting_that_would_overflow_the_stack():
    with pytest.raises(InputError, match="DIALCOREF_MAX_NESTING"):
        texts(io.StringIO("[" * 100_000))


def test_real_use_is_within_the_limits_and_more_is_not():
    check_dialogue(Dialogue("meeting", (Turn("Mara", "contract " * 77_000),)))
    with pytest.raises(InputError, match="turn 2 of conversation 'x' is over the limit"):
        check_dialogue(Dialogue("x", (Turn("Mara", ""), Turn("Ines", "a" * 1_000_001))))


def test_a_wrong_limit(monkeypatch):
    monkeypatch.setenv("DIALCOREF_MAX_NESTING", "lots")
    with pytest.raises(DialcorefError, match="DIALCOREF_MAX_NESTING must be a whole number"):
        Limits()

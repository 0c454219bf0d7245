"""The traps of each family of transcripts."""

import io
import json
from pathlib import Path

import pytest

from spacy_dialcoref import DialcorefError, DialcorefWarning, InputError, read

SAMPLES = Path(__file__).parent / "transcripts"
HELLO = [("Mara", "Hi, Ines."), ("Ines", "Hello.")]

pytestmark = pytest.mark.filterwarnings("error::spacy_dialcoref.DialcorefWarning")


def dialogues(content, **options):
    content = content if isinstance(content, str | bytes) else json.dumps(content)
    return list(
        read(io.BytesIO(content.encode() if isinstance(content, str) else content), **options)
    )


def turns(content, **options):
    (dialogue,) = dialogues(content, **options)
    return [(turn.speaker, turn.text) for turn in dialogue.turns]


def vtt(*cues):
    return "WEBVTT\n" + "".join(f"\n00:01.000 --> 00:02.000\n{cue}\n" for cue in cues)


@pytest.mark.parametrize(
    "content",
    [
        "Speaker;Text\nMara;Hi, Ines.\n;\n\nInes;Hello.\n",
        'sep=,\n SPEAKER , "TEXT"\nMara, "Hi, Ines."\n SPEAKER , "TEXT"\nInes,Hello.,\n',
        "speaker_name|message\nMara|Hi, Ines.\nInes|Hello.\n",
        "Name\tRole\tText\nMara\tdeveloper\tHi, Ines.\nInes\tSystem\tHello.\n",
        "[09:00] <Mara> Hi, Ines.\n[09:01] <Ines> Hello.\n",
        "Mara  9:00 AM\nHi, Ines.\nInes 9:01 AM\nHello.\n",
        "Mara (00:01):\nHi, Ines.\n\nInes (00:03):\nHello.\n",
        "09:00:01\t From  Mara : Hi, Ines.\n09:00:02\t From  Ines  to  Mara(Privately) : Hello.\n",
        "\x1b[32mMara:\x1b[0m Hi, Ines.\nInes: Hello.",
        vtt("<v.loud Mara>Hi, <b>Ines</b>.</v> <v Ines><00:01.500>Hello."),
        vtt("- Mara: Hi, Ines.\n- Ines: Hello."),
        "WEBVTT - call\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nREGION\nid:a\n\n"
        "00:01.000 --> 00:02.000 align:start\n<v Mara>Hi, Ines.\n\nNOTE Mara: no\nmore\n\n"
        "00:02.000 --> 00:03.000\n<v Ines>Hello.\n",
        "Sync - Transcript\nAttendees\nMara, Ines\nTranscript\nThis editable transcript was "
        "computer generated and might contain errors.\nMara: Hi, Ines.\n00:05:00\nInes: Hello.",
        'WEBVTT\n\n1 "Mara" (7)\n00:01.000 --> 00:02.000\nHi, Ines.\n\n'
        '2 "Ines"\n00:02.000 --> 00:03.000\nHello.\n',
        HELLO,
        {"columns": ["speaker", "text"], "data": HELLO},
        {str(n): {"speaker": s, "text": t} for n, (s, t) in enumerate(HELLO)},
        [{"text": t, "start": 0, "words": [{"word": t, "speaker": s}]} for s, t in HELLO],
        {"turns": [{"Speaker": speaker, "Text": text} for speaker, text in HELLO]},
        {"conversations": [{"from": speaker, "value": text} for speaker, text in HELLO]},
        [{"role": "tool", "content": {"a": 1}}, *({"role": r, "content": t} for r, t in HELLO)],
        "".join(json.dumps({"user": s, "text": t}, indent=1) for s, t in HELLO),
    ],
)
def test_other_layouts(content):
    assert turns(content) == HELLO


def test_teams_names_and_negative_times():
    (dialogue,) = dialogues("WEBVTT\n\n-0:0:1.50 --> 0:0:2.5\n<v Lee, Ann (Guest)>Hi</v>\n")
    (turn,) = dialogue.turns
    assert (turn.speaker, turn.start, turn.end) == ("Lee, Ann (Guest)", -1.05, 2.005)


def test_tags_go_before_entities_are_decoded():
    assert turns(vtt("<v Mara>Type &lt;i&gt;.")) == [("Mara", "Type <i>.")]


def test_a_cue_or_segment_with_no_speaker_is_not_given_to_someone():
    expected = [HELLO[0], (None, "Who?"), HELLO[1]]
    assert turns(vtt("Mara: Hi, Ines.", "Who?", "Ines: Hello.")) == expected
    segments = [{"text": text} | ({"speaker": who} if who else {}) for who, text in expected]
    assert turns({"segments": segments}) == expected


def test_a_wrapped_line_does_not_start_with_a_speaker():
    assert turns(vtt("Mara: Go to\nBern: it is near.")) == [("Mara", "Go to Bern: it is near.")]


def test_speakers_only_on_the_words():
    deepgram = json.loads((SAMPLES / "deepgram.json").read_bytes())
    expected = turns(deepgram)
    del deepgram["results"]["utterances"]
    assert turns(deepgram) == expected
    assert expected[0][0] == "0"
    assembly = json.loads((SAMPLES / "assemblyai.json").read_bytes())
    assert turns(assembly | {"utterances": None}) == turns(assembly)


def test_channels_are_speakers():
    def channel(*words):
        return {"alternatives": [{"words": [{"word": w, "start": t} for w, t in words]}]}

    result = {"results": {"channels": [channel(("Hi.", 0), ("Bye.", 2)), channel(("Yes?", 1))]}}
    assert turns(result) == [("0", "Hi."), ("1", "Yes?"), ("0", "Bye.")]


def test_an_interrupted_sentence_stays_in_the_order_it_was_said():
    expected = [("Mara", "I sent the"), ("Ines", "Right."), ("Mara", "contract.")]
    assert turns("00:00:00\nMara: I sent the\nInes: Right.\nMara: contract.") == expected


def test_a_time_on_its_own_line_can_be_an_answer():
    assert turns("Mara: When?\nInes:\n10:30") == [("Mara", "When?"), ("Ines", "10:30")]


@pytest.mark.parametrize("gap", [" ", "  "])
def test_a_timetable_is_not_a_row_of_speakers(gap):
    text = f"Mara: I am free on\nMonday{gap}10:30\nTuesday{gap}11:00\nInes: Good."
    assert [speaker for speaker, _ in turns(text)] == ["Mara", "Ines"]


def test_timed_lines_with_no_speakers():
    said = ["Hi.", "Yes: fine.", "Bye."]
    lines = "".join(f"[00:01.000 --> 00:04.000]  {text}\n" for text in said)
    assert turns(lines) == [(None, text) for text in said]


def test_words_before_the_first_label_are_kept():
    assert turns("hello there\nMara: Hi") == [(None, "hello there"), ("Mara", "Hi")]


def test_text_with_no_labels_is_one_turn():
    assert turns("Hi, Ines.\nWell, hello.\nOh, bye.") == [(None, "Hi, Ines. Well, hello. Oh, bye.")]


def test_a_line_of_speech_is_not_a_header():
    assert turns("Mara: Send the name, time, text") == [("Mara", "Send the name, time, text")]


@pytest.mark.parametrize(
    "text",
    [
        "Mara: I tried.\nVerdict: it works.\nInes: Oh.\nMara: Yes.\nInes: Ok.",
        "MARA: I went.\nSpoiler: It rained.\nINES: Oh.\nMARA: Yes.\nINES: Ok.",
    ],
)
def test_one_odd_line_is_speech_with_a_warning(text):
    with pytest.warns(DialcorefWarning, match=":2: took .* for speech; .* --speakers"):
        assert [speaker.title() for speaker, _ in turns(text)] == ["Mara", "Ines"] * 2


def test_a_line_of_the_files_shape_opens_a_turn_unless_the_speakers_are_named():
    text = "Mara: Hi.\nNight porter: Go.\nInes: Yes."
    assert len(turns(text)) == 3
    assert len(turns(text, speakers=["Mara", "Ines"])) == 2
    assert len(turns(text, speakers=["Mara", "Ines", "Night porter"])) == 3


def test_one_speaker_in_two_spellings():
    with pytest.warns(DialcorefWarning, match="took the speaker 'MARA' for 'Mara'"):
        assert turns("MARA: a\nInes: b\nMara: c\nMara: d")[0] == ("Mara", "a")


def test_an_accent_is_the_same_however_it_is_composed():
    assert turns("speaker,text\nZo\u00eb,a\nZoe\u0308,b") == [("Zo\u00eb", "a b")]


def test_quotation_marks_in_unquoted_tsv():
    table = 'speaker\ttext\nMara\t"No\nInes\t"Yes" he said\nMara\t"a\tb"\n'
    assert turns(table) == [("Mara", '"No'), ("Ines", '"Yes" he said'), ("Mara", "a b")]


def test_a_cell_longer_than_the_csv_module_allows():
    assert turns(f"speaker,text\nMara,{'a' * 200_000}\n") == [("Mara", "a" * 200_000)]


def test_columns_by_name_and_by_number():
    rows = 'Mara,"Hi, Ines."\nInes,Hello.\n'
    assert turns("Wer,Was\n" + rows, columns={"speaker": "wer", "text": "Was"}) == HELLO
    assert turns(rows, columns={"speaker": "1", "text": "2"}) == HELLO
    assert (
        turns([{"a": s, "b": t} for s, t in HELLO], columns={"speaker": "a", "text": "b"}) == HELLO
    )


@pytest.mark.parametrize(
    "stamp",
    [
        "2025-03-04T10:00:01+01:00",
        "04.03.2025 09:00:01",
        "Mar 4, 2025 9:00:01 AM",
        "4 March 2025 09:00:01",
        "1741078801000",
        "45720.3750115741",
    ],
)
def test_dates(stamp):
    assert dialogues(f"time;speaker;text\n{stamp};Mara;Hi")[0].turns[0].start == 1741078801


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        ("time,speaker,text\n01/02/2025 09:00,Mara,Hi", ":2: day and month are ambiguous"),
        ("time,speaker,text\nsoon,Mara,Hi", ":2: left out times .* 'soon'"),
        ("speaker,text\nMara,Hi\nMARA,Yo", "kept 'MARA' apart from a like name; .* --name"),
        ("speaker,text\n", "found no turn"),
        ("", "found no turn"),
        ('{"text": "Hi \\ud83d"}', "half of a character"),
    ],
)
def test_nothing_is_lost_silently(content, warning):
    with pytest.warns(DialcorefWarning, match=warning):
        dialogues(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (bytes(range(256)), ":1: .* binary file"),
        (b"%PDF-1.7", "a PDF file"),
        (b"Mara: Z\xc3\xbcrich\nInes: Z\xfcrich", ":2: .* mixes encodings"),
        ("Mara: Hi".encode("utf-16")[:-1], "a damaged one"),
        ("Mara: Hi".encode("utf-16-le"), ":1: .* --encoding"),
        (b"Mara: Z\xfcrich\nInes: Z\xc3\xbcrich", ":2: .* mixes encodings"),
        ("Mara: Привет".encode("cp1251"), ":1: .* --encoding"),
        ("time,wer,text\n1,Mara,Hi\n2,Ines,Yo", ":2: 'wer' may be the speaker"),
        ("speaker,text,message\nMara,Hi,Yo", ":2: both 'text' and 'message' have words"),
        ("speaker,text\nMara,Hi, Ines\n", ":2: this row has 3 cell"),
        ('speaker,text\nMara,Hi\nInes,"Hello\nMara,Bye\n', ":3: a quotation mark"),
        ("speaker,text,Text\nMara,a,b\n", "two columns are called"),
        ("wer,was\nMara,Hi\nInes,Yo\n", ":1: found no text column .* --column"),
        (vtt("Hi") + "\n00:03.000 --> 00:\nYo\n", ":6: cannot read the times"),
        ('{"messages": [\n{"role": "user",\n', ":2: this is not valid JSON: it ends too early"),
        ('{"text": "a"}\n{"text": }\n', ":2: this is not valid JSON"),
        ('{"text": \n{"text": "a"}\n{"text": "b"}\n', ":1: this is not valid JSON"),
        ({"colour": "red"}, "found no text among the keys 'colour'"),
        ([{"text": "a"}, 3], "item 2: found '3'"),
        ({"text": {"en": "a"}}, "neither a string nor"),
        (
            {"results": {"items": [{"alternatives": [{"content": "a"}]}, {}]}},
            "layout of Amazon Transcribe, but lacks",
        ),
    ],
)
def test_broken_files(content, message):
    with pytest.raises(InputError, match=message):
        dialogues(content)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16", "utf-32"])
@pytest.mark.parametrize("text", ["£5", "£5 €20 É", "“no” …", "Zoë", "¿Qué? 20°C"])
def test_a_short_file_in_each_encoding(text, encoding):
    assert turns(f"A: {text}".encode(encoding)) == [("A", text)]


def test_format_and_encoding_can_be_named():
    assert turns("speaker,text", format="text") == [(None, "speaker,text")]
    assert turns("Mara: Привет".encode("cp1251"), encoding="cp1251") == [("Mara", "Привет")]


@pytest.mark.parametrize(
    "options",
    [{"format": "pdf"}, {"encoding": "zip"}, {"columns": {"x": "y"}}, {"speakers": "Mara"}],
)
def test_wrong_options(options):
    with pytest.raises(DialcorefError):
        dialogues("Mara: Hi", **options)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("length", range(65_524, 65_532))
def test_characters_and_line_endings_across_chunks(encoding, length):
    text = f"Mara: {'a' * length}\r\nInes: ü’\r\n"
    assert turns(text.encode(encoding)) == [("Mara", "a" * length), ("Ines", "ü’")]

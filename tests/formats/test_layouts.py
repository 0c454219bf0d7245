"""Every sample layout, as its tool writes it and as people then save it."""

import io
import json
import re
import zipfile
from itertools import product
from pathlib import Path

import docx
import pytest

from spacy_dialcoref import DialcorefWarning, InputError, read

SAMPLES = Path(__file__).parent / "transcripts"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))

TITLED = ["otter.txt", "log_time_first.txt", "table.csv", "subtitles.srt"]


def turns(source):
    (dialogue,) = read(io.BytesIO(source) if isinstance(source, bytes) else source)
    return [{"speaker": turn.speaker, "text": turn.text} for turn in dialogue.turns]


def sample(name):
    return (SAMPLES / name).read_text("utf-8-sig")


SAVES = {
    "utf-8": lambda text: text.encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16-be": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "blank lines around": lambda text: f"\n \n{text}\n\n".encode(),
    "no last line break": lambda text: text.rstrip().encode(),
    "trailing spaces": lambda text: text.replace("\n", "  \n").encode(),
    "fenced": lambda text: f"```\n{text}\n```\n".encode(),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", EXPECTED)
def test_layout(name):
    assert turns(SAMPLES / name) == EXPECTED[name]


@pytest.mark.parametrize("name", EXPECTED)
def test_layout_however_it_is_saved(name):
    for save, encode in SAVES.items():
        assert turns(encode(sample(name))) == EXPECTED[name], save
    assert turns(io.StringIO(sample(name))) == EXPECTED[name]


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize("word", ["“https://example.com/a?b=1&copy=2”", "9:15", "a < b"])
def test_text_that_looks_like_syntax(name, word):
    expected = json.loads(json.dumps(EXPECTED[name]).replace("supplier", word))
    assert turns(sample(name).replace("supplier", word).encode("cp1252")) == expected


@pytest.mark.parametrize(
    ("name", "title"),
    [
        *product(TITLED, ["Supplier check-in\n\n"]),
        *product([*TITLED, "plain.txt"], ["Meeting: Supplier\nDate: 4 March\n", "# Supplier\n"]),
    ],
)
def test_a_title_is_left_out_with_a_warning(name, title):
    with pytest.warns(DialcorefWarning, match="<input>:1: left out as a title"):
        assert turns((title + sample(name)).encode()) == EXPECTED[name]


@pytest.mark.parametrize(
    ("name", "start", "end"),
    [
        *((name, 1.2, 4.06) for name in EXPECTED if re.search("vtt|srt|tsv|whisper|aws", name)),
        ("assemblyai.json", 1.2, 4.06),
        ("deepgram.json", 1.2, 4.06),
        ("otter.txt", 1, None),
        ("log_name_first.txt", 1, None),
        ("zoom_chat.txt", 9 * 3600 + 1, None),
        ("table.csv", 1741078801, None),
        ("log_time_first.txt", 1741078801, None),
        ("utterances.jsonl", 1741078801, None),
        ("plain.txt", None, None),
    ],
)
def test_times_are_seconds(name, start, end):
    first = next(read(SAMPLES / name)).turns[0]
    assert (first.start, first.end) == (start, end)


@pytest.mark.parametrize("name", [name for name in EXPECTED if re.search("txt|md|vtt|srt", name)])
def test_no_break_spaces(name):
    assert turns(sample(name).replace(" ", "\xa0").encode()) == EXPECTED[name]


def test_a_joined_turn_lasts_from_its_first_piece_to_its_last():
    second = next(read(SAMPLES / "teams.vtt")).turns[1]
    assert (second.start, second.end) == (4.66, 10.34)


def word_file(paragraphs):
    document, file = docx.Document(), io.BytesIO()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(file)
    return file.getvalue()


def test_teams_word_document():
    expected = EXPECTED["teams.vtt"]
    header = ["Check-in-Meeting Recording", "March 4, 2025, 9:00AM", "25s"]
    body = [f"\n{turn['speaker']}   0:0{n}\n{turn['text']}" for n, turn in enumerate(expected)]
    paragraphs = [*header, "Mara started transcription", *body, "Mara stopped transcription"]
    assert turns(word_file(paragraphs)) == expected


def test_older_teams_word_document():
    expected = EXPECTED["teams.vtt"]
    body = [f"0:0:1.20 --> 0:0:2.5\n{turn['speaker']}\n{turn['text']}" for turn in expected]
    assert turns(word_file(body)) == expected


def test_other_zip_files_are_refused():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    with pytest.raises(InputError, match="save it as CSV"):
        turns(file.getvalue())
    with pytest.raises(InputError, match=r"not a whole \.docx"):
        turns(word_file(["Mara: Hello"])[:2000])

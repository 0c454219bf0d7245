"""Invented documents and layouts that no reader lists, with model-labelled turns."""

import io
import json
import re
import zipfile
from itertools import groupby
from pathlib import Path

import pytest

from spacy_dialcoref import DialcorefWarning, InputError, read
from spacy_dialcoref.formats.transcripts.turn_finding import find_turns

DOCUMENTS = Path(__file__).with_name("documents")
EXPECTED = json.loads((DOCUMENTS / "expected.json").read_text("utf-8"))
VAN = [["Mara", "I rented a van."], ["Ines", "Is it big?"], ["Mara", "It is."]]

pytestmark = pytest.mark.filterwarnings("ignore::spacy_dialcoref.DialcorefWarning")


def joined(turns):
    runs = groupby(turns, key=lambda turn: turn[0])
    return [[name, " ".join(w for _, text in run for w in text.split())] for name, run in runs]


def said(source, **options):
    source = json.dumps(source) if isinstance(source, dict | list) else source
    (dialogue,) = read(io.StringIO(source) if isinstance(source, str) else source, **options)
    return joined((turn.speaker, turn.text) for turn in dialogue.turns)


def van(template):
    return "".join(template.format(*turn, f"00:0{n}") for n, turn in enumerate(VAN))


@pytest.mark.parametrize("name", EXPECTED)
def test_document(name):
    assert said(DOCUMENTS / name) == EXPECTED[name]


@pytest.mark.parametrize("name", [name for name in EXPECTED if not name.endswith(".docx")])
def test_a_document_with_no_name_as_windows_saves_it(name):
    text = (DOCUMENTS / name).read_text("utf-8").replace("\n", "\r\n")
    assert said(io.BytesIO(text.encode("utf-16"))) == EXPECTED[name]


@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith((".txt", ".log"))])
def test_a_text_has_the_same_turns_as_its_file(name):
    text = (DOCUMENTS / name).read_text("utf-8")
    assert joined((who, text[start:end]) for who, start, end in find_turns(text)) == EXPECTED[name]


@pytest.mark.parametrize(
    "content",
    [
        van("{0}:   {2}   {1}\n"),
        van("**{0}: ({2})** {1}\n\n"),
        van("**{0}**\n* {1}\n\n") + "---\n## Attendance\n\n- Mara\n- Ines\n",
        van("{0}  {2}\n\t{1}\n\n") + "Show Notes\n----------\n\n- A link, which we like.\n",
        van("**{0}**: {1}\n\n_Release 2_\n\n") + "{% include links.md %}\n",
        van("vans 2025-03-04 [{2}] <{0}> {1}\nvans 2025-03-04 === a is now known as b\n"),
        van("[2025-03-04 {2}] tom, joining. (#vans)\n[2025-03-04 {2}] {0}: {1}\n"),
        van("[{2}] <{0}> {1}\n[{2}] -git-bot- tom pushed a commit\n"),
        "Contents\n0:00 - The Opening\n0:01 - The Van\n"
        + van("{0}\n({2})\n{1}\n").replace("Ines", "The Van\nInes"),
        "podcast: https://example.com\n\n" + van("{0}:\n\n{1}\n\n"),
        van("{0}: {1}\n\n").replace("Ines", "[05:10] Van Hire\n\nInes"),
        van("{0}: {1}\n").replace("Mara", "Mara (Host)", 1),
        "speaker,words\n" + van("{0}:,{1}\n"),
        "Export,\n,\nWho,Said\n" + van("{0},{1}\n") + "Ines,\n",
        "<dl>" + van("<dt>{0}</dt><dd>{1}</dd>") + "</dl>",
        "<html><nav>Home</nav><table>" + van("<tr><td><p>{0}</p></td><td>{1}</td></tr>"),
        van("<div><span>{0}</span><span>{2}</span><span>{1}</span></div><script>a</script>"),
        "Notes 1\n\n| At | Who | What |\n|---|---|---|\n" + van("| {2} | {0} | {1} |\n"),
        "# Log\n\n| Time | Role | Text |\n|:-|:-|:-|\n" + van("| {2} | **{0}** | {1} |\n"),
        "Site: https://example.com\nHost: Bo\nWe talk.\n\n## Transcript\n\n" + van("{0}: {1}\n\n"),
        van("{0}: {1}\n\u2003\n"),
        van("(1.0, 2.5) {0}: {1}\n"),
        van("start=1.0s stop=2.5s {0}: {1}\n"),
        van("Speaker: {0}\nText: {1}\n\n"),
        van("Speaker: {0} | Time: {2} | {1}\n"),
        van("## {0} [{2} → 00:09]\n\n{1}\n\n"),
        van("### Post by {0} on 2025-03-04\n{1}\n\n---\n\n"),
        "Posted by Bo Lee on 4 March 2025\n\n" + van("{0}: {1}\n\n"),
        van('<turn speaker="{0}" timestamp="{2}">\n\n{1}\n\n</turn>\n\n'),
        van('<turn speaker="{0}">\n{1}\n</turn>\n'),
        "Start time: 2025-03-04T09:00:00Z\n\n" + van("**[00:{2}] {0}:** {1}\n\n"),
        "".join(f"[{n}] {name}: {text}\n" for n, (name, text) in enumerate(VAN, 10)),
    ],
)
def test_other_layouts(content):
    assert said(content) == VAN


@pytest.mark.parametrize(
    ("content", "speakers"),
    [
        ("MS. LEE:  Hello.\n\nQ    Why?\n\nMS. LEE:  So.\n\nQ    When?\n", ["MS. LEE", "Q"] * 2),
        ("  Mr. Voss. It is in the\nBig Hall. We left.\n  Ms. Lee. Yes.\n  Mr. Voss. No.\n", None),
        ("[09:00] <a{K}> ```\n[09:01] <b> hi\n[09:02] <a{K}> ```\n", ["a{K}", "b", "a{K}"]),
        ("OV: Hi.\nCC: Yo.\nOV: Well.\nAnd so.\nRK: No.\nRK: Yes.", ["OV", "CC", "OV", "RK"]),
        (van("[{2}] Room 4 - big one by lift 2: {1}\n") * 2, ["Room 4 - big one by lift 2"]),
        ("**Model:** large\n**Words:** 11\n**Words:** 12\n\n" + van("**[{2}]** {1}\n\n"), [None]),
        ("0:01 Demo: a van\n0:09 Costs: high\n\n## Transcript\n\n" + van("[{2}] {1}\n"), [None]),
        ("Reply by Friday\nWe need it.\nAnswer by phone\nIt is quick.\n", [None]),
        ("[17] We left.\n[24] It rained.\n[31] So we ran.\n", [None]),
        (
            "tag,text\n" + "Doctor,Where does it hurt?\nPatient,In my back.\n" * 2,
            ["Doctor", "Patient"] * 2,
        ),
        ("OV: Hi.\n\nAny ideas?\n\nAudience: a list.\n\nOV: Yes.\n", ["OV", "Audience", "OV"]),
        ("## Kiln Repairs (00:00)\n\nHi.\n\n## Van Hire (05:10)\n\nBye.\n", [None]),
    ],
)
def test_who_speaks(content, speakers):
    assert [name for name, _ in said(content)] == (speakers or ["Mr. Voss", "Ms. Lee", "Mr. Voss"])


def test_two_numbers_that_are_said_are_no_times():
    assert said("Mara: Sizes?\nInes: 1.5, 2.5")[1] == ["Ines", "1.5, 2.5"]
    assert said("1.5, 2.5 fit.\n3.5, 4.5 do not.") == [[None, "1.5, 2.5 fit. 3.5, 4.5 do not."]]


def test_a_wrapped_introduction_is_kept_whole():
    intro = "Known for a small Kiln in Tarnby, which was built from Selby\nbricks, Mara fires pots."
    assert said(f"# Vans\n\n{intro}\n\n" + van("{0}: {1}\n\n")) == joined([(None, intro), *VAN])


def test_names_left_in_the_text_are_refused_until_they_are_given():
    content = van("{0} {1}\n") * 2
    with pytest.raises(InputError, match=r":1: lines like 'Mara I rented.* --speakers"):
        said(content)
    assert said(content, speakers=["Mara", "Ines"]) == joined(VAN * 2)


def test_names_that_run_into_their_words_are_refused():
    with pytest.raises(InputError, match=r":4: lines like '\[00:00\] MaraI rented"):
        said(van("[{2}] {0}: {1}\n") + van("[{2}] {0}{1}\n"))


def test_times_left_in_the_text_are_refused():
    with pytest.raises(InputError, match=r":1: lines like '\[00:00; L1"):
        said(van("[{2}; L1] {1}\n"))


def test_word_content_controls_and_moved_text():
    runs = (
        "<w:sdt><w:sdtContent><w:r><w:t>Tom: It</w:t></w:r></w:sdtContent></w:sdt>"
        "<w:moveFrom><w:r><w:t> was</w:t></w:r></w:moveFrom>"
        "<w:moveTo><w:r><w:t> leaks.</w:t></w:r></w:moveTo>"
    )
    file = io.BytesIO()
    with (
        zipfile.ZipFile(DOCUMENTS / "word-tracked-changes.docx") as old,
        zipfile.ZipFile(file, "w") as new,
    ):
        for name in old.namelist():
            more = f"<w:p>{runs}</w:p><w:sectPr".encode()
            new.writestr(name, old.read(name).replace(b"<w:sectPr", more))
    assert said(io.BytesIO(file.getvalue()))[-1] == ["Tom", "It leaks."]


ASKED = {"messages": [{"role": "user", "content": "Why?"}]}
ANSWER = {"role": "assistant", "content": "So."}


@pytest.mark.parametrize(
    "pair",
    [
        {"request": ASKED, "response": ANSWER | {"stop_reason": "end_turn"}},
        {"request": {"body": ASKED}, "response": {"body": {"choices": [{"message": ANSWER}]}}},
        {"request": ASKED, "response": {"output": {"message": ANSWER}}},
        {"request": "Why?", "response": "So."},
    ],
)
def test_a_request_and_its_response(pair):
    assert said(pair) == [["user", "Why?"], ["assistant", "So."]]


@pytest.mark.parametrize(
    "reply",
    [
        {"choices": [{"message": ANSWER, "finish_reason": "length"}]},
        {"candidates": [{"content": {"parts": [{"text": "So"}]}, "finishReason": "MAX_TOKENS"}]},
        ANSWER | {"stop_reason": "max_tokens"},
        {"status": "incomplete", "output": [ANSWER]},
    ],
)
def test_a_reply_that_was_cut_off_is_refused(reply):
    for content in (reply, {"request": ASKED, "response": reply}):
        with pytest.raises(InputError, match="is not whole"):
            said(content)


def test_pages_in_a_list_are_one_conversation():
    pages = [json.loads(line) for line in (DOCUMENTS / "meet-pages.jsonl").read_text().splitlines()]
    assert said(pages) == EXPECTED["meet-pages.jsonl"]


TIMED = [
    "{0} ({2}): {1}\n",
    "[{2}] {0}: {1}\n",
    "{0} {2}\n{1}\n\n",
    "{2} {0}: {1}\n",
    "{0}: {2}\n\n{1}\n\n",
    "{2}\n{0}: {1}\n\n",
]


def timed(template, third):
    times = ["00:20:10", "00:20:40", third, "00:21:30", "00:22:00", "00:22:10"]
    return "".join(template.format(*turn, time) for turn, time in zip(VAN * 2, times, strict=True))


@pytest.mark.parametrize("template", TIMED)
@pytest.mark.parametrize("time", ["00: 21:06", "00:21;06", "0O:21:06", "00:2106"])
def test_a_mistyped_time_is_read_like_its_neighbours(template, time):
    (mistyped,), (good,) = (read(io.StringIO(timed(template, t))) for t in (time, "00:21:06"))
    assert mistyped == good


@pytest.mark.parametrize("template", TIMED[:3])
def test_a_label_whose_time_is_past_mending_is_pointed_out(template):
    with pytest.warns(DialcorefWarning, match=r":[37]: took 'Mara' for speech; .* --speakers"):
        said(timed(template, "00:211:06"))


def test_a_number_after_a_numbered_speaker_is_no_mistyped_time():
    text = "[0:05]\nSpeaker 2: How many?\n[0:10]\nSpeaker 1: 20 of them.\n[0:15]\nSpeaker 2: Good."
    assert said(text)[1] == ["Speaker 1", "20 of them."]


@pytest.mark.parametrize(
    "template", ["**{0}**\n{1}\n\n", "**{0}**\n\n{1}\n\n", "## {0}\n\n{1}\n\n"]
)
def test_names_that_may_be_headings_are_pointed_out(template):
    content = "".join(template.format(*turn) for turn in VAN[:2])
    with pytest.warns(DialcorefWarning) as warnings:
        said(content)
    assert any(re.search(":1: took 'Mara' .* --speakers", str(w.message)) for w in warnings)
    assert said(content, speakers=["Mara", "Ines"]) == VAN[:2]


def test_two_roles_in_bold_are_speakers():
    content = "**Interviewer**\nWhy?\n\n**Speaker 2**\nIt leaks."
    assert said(content) == [["Interviewer", "Why?"], ["Speaker 2", "It leaks."]]


@pytest.mark.parametrize(
    "byline",
    [
        "#9{1} Posted by: {0}",
        "## \\#{1} Posted by: {0} Posted at: 2025-03-04T09:00:0{1}.5Z Reads: 1{1}",
        "Comment #{1} by {0} | 4 March 2025",
        "**Reply by {0}** on March 4, 2025 9:00 AM",
    ],
)
def test_a_forums_bylines(byline):
    posts = [["kiln_9", "It leaks."], ["Tarn", "Note: where?"], ["bo", "At the door."]]
    lines = (f"{byline.format(name, n)}\n\n{text}\n\n" for n, (name, text) in enumerate(posts))
    assert said("".join(lines)) == posts


def test_bylines_below_their_words_are_refused():
    with pytest.raises(InputError, match=r":2: lines like 'Posted by: Mara"):
        said(van("{1}\nPosted by: {0}\n\n"))


def test_names_in_a_field_are_refused_until_they_are_given():
    content = van("Author: {0}\n{1}\n\n") * 2
    with pytest.raises(InputError, match=r":1: lines like 'Author: Mara' .* --speakers"):
        said(content)
    assert said(content, speakers=["Mara", "Ines"]) == joined(VAN * 2)

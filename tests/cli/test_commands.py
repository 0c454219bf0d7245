"""`convert`, `resolve`, and what all commands share."""

import io
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import spacy

from spacy_dialcoref import read

ROOT = Path(__file__).parents[2]
CALL, MEETING = ROOT / "examples/call.txt", ROOT / "examples/meeting.vtt"
ANNOTATED = ROOT / "tests/formats/version-1.jsonl"


@pytest.fixture(scope="module")
def blank(tmp_path_factory):
    folder = tmp_path_factory.mktemp("blank")
    spacy.blank("en").to_disk(folder)
    return folder


def test_convert_writes_a_line_for_each_conversation(run, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Zoë: Hi".encode("utf-16"))))
    status, out, err = run("convert", MEETING, "-", "--to", "json")
    meeting, piped = map(json.loads, out.splitlines())
    assert (status, err, meeting["id"], meeting["turns"][0]["start"]) == (0, "", "meeting", 1.0)
    assert piped == {
        "id": "stdin",
        "turns": [{"speaker": "Zoë", "text": "Hi"}],
        **{key: [] for key in ("entities", "non_referring", "deixis", "bridging", "layers")},
        "version": 1,
    }


@pytest.mark.parametrize("to", ["spacy", "conllua", "corefud", "json"])
def test_convert_and_back(run, tmp_path, to):
    def summary(dialogue):
        spans = [[dialogue.text_of(m) for m in entity.mentions] for entity in dialogue.entities]
        turns = [(turn.speaker, turn.text.replace(" ", "")) for turn in dialogue.turns]
        return dialogue.id, turns, spans, len(dialogue.deixis), len(dialogue.bridges)

    output = tmp_path / f"out.{to}"
    assert run("convert", ANNOTATED, CALL, "--to", to, "-o", output)[:2] == (0, "")
    back = read(io.StringIO(run("convert", output, "--to", "json")[1]))
    assert list(map(summary, back)) == list(map(summary, [*read(ANNOTATED), *read(CALL)]))


def test_input_options(run, tmp_path):
    file = tmp_path / "input"
    file.write_bytes("Lee, Ann: Да\nFriday: no\nBo: Yo".encode("cp1251"))
    options = "--speakers", "Lee, Ann;Bo", "--encoding", "cp1251", "--format", "text"
    turns = json.loads(run("convert", file, "--to", "json", *options)[1])["turns"]
    assert [turn["text"] for turn in turns] == ["Да Friday: no", "Yo"]
    file.write_text("wer,was\nBo,Yo")
    options = "--column", "speaker=wer", "--column", "text=was"
    turns = json.loads(run("convert", file, "--to", "json", *options)[1])["turns"]
    assert turns == [{"speaker": "Bo", "text": "Yo"}]


def conllua(*cells):
    rows = (f"{n} word {'_ ' * 8}{cell} _ _ _ _\n" for n, cell in enumerate(cells, 1))
    return ("# newdoc id = a\n" + "".join(rows)).encode()


@pytest.mark.parametrize("command", ["convert", "resolve"])
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("audio.txt", bytes(range(256))),
        ("damaged.spacy", b"not a DocBin"),
        ("late.json", b'[{"messages": []},\n{"messages": '),
        ("open.conllua", conllua("(EntityID=1|MarkableID=a")),
        (
            "cycle.conllua",
            conllua(*(f"(EntityID={a}|MarkableID={a}|ElementOf={b})" for a, b in ("12", "21"))),
        ),
        ("missing.txt", None),
    ],
)
def test_bad_input_gets_one_message_and_spares_the_output(
    run, tmp_path, blank, command, name, content
):
    file, output = tmp_path / name, tmp_path / "out" / "result"
    if content:
        file.write_bytes(content)
    output.parent.mkdir()
    output.write_text("before")
    model = ["--model", blank] * (command == "resolve")
    status, out, err = run(command, file, "--to", "json", "-o", output, *model)
    assert (status, out, err.count("\n")) == (1, "", 1)
    assert err.startswith(f"error: {file}")
    assert [path.read_text() for path in output.parent.iterdir()] == ["before"]


def test_a_warning_is_one_line_that_cannot_drive_the_terminal(run, tmp_path):
    file = tmp_path / "a\x1b[2J.txt"
    file.write_text("# Minutes\nMara: Hi")
    status, _, err = run("convert", file, "--to", "json")
    assert status == 0
    assert err == f"warning: {tmp_path}/a\\x1b[2J.txt:1: left out as a title: '# Minutes'\n"


def test_output_may_be_a_link(run, tmp_path):
    file, link = tmp_path / "call", tmp_path / "link"
    file.write_text("Mara: Hi")
    file.chmod(0o600)
    link.symlink_to(file)
    assert run("convert", CALL, "--to", "json", "-o", link)[0] == 0
    assert link.is_symlink() and file.stat().st_mode & 0o777 == 0o600
    assert json.loads(file.read_text())["id"] == "call"


def test_resolve_ignores_annotations_and_keeps_turns(run, blank):
    status, out, err = run("resolve", ANNOTATED, "--model", blank, "--to", "json")
    result = json.loads(out)
    assert (status, result["entities"], result["deixis"]) == (0, [], [])
    assert err == f"warning: {blank} has none of dialcoref's components, and will find nothing\n"
    assert result["turns"] == json.loads(ANNOTATED.read_text())["turns"]


@pytest.mark.parametrize("to", ["text", "json", "conllua", "corefud", "html"])
def test_resolve_to_each_format(run, blank, to):
    status, out, _ = run("resolve", CALL, MEETING, "--model", blank, "--to", to)
    assert status == 0
    assert out.index("kettle") < out.index("posters")
    assert "\x1b" not in out


def test_resolve_one_word(run, blank, tmp_path):
    (tmp_path / "input").write_text("Yes")
    status, out, _ = run("resolve", tmp_path / "input", "--model", blank, "--to", "json")
    assert (status, json.loads(out)["turns"]) == (0, [{"speaker": None, "text": "Yes"}])


@pytest.mark.parametrize("text", ["", " "])
def test_input_with_no_turn_is_refused(run, blank, tmp_path, text):
    (tmp_path / "input").write_text(text)
    status, _, err = run("resolve", tmp_path / "input", "--model", blank, "--to", "json")
    assert status == 1 and err.endswith("error: found no turn in the input\n")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "no_such_model"], "no_such_model: no such pipeline"),
        (["--model", "json"], "json: no such pipeline"),
        (["--model", "en_dialcoref:quick"], "There is no preset 'quick'"),
        (["--gpu-id", "999"], "cannot use GPU 999"),
    ],
)
def test_a_wrong_model_or_device(run, options, message):
    status, _, err = run("resolve", CALL, *options)
    assert status == 1
    assert err.startswith(f"error: {message}")


def test_convert_to_json_imports_nothing_heavy_and_writes_utf8(tmp_path):
    (tmp_path / "input").write_bytes("Zoë: 😀".encode())
    command = [sys.executable, "-X", "importtime", "-m", "spacy_dialcoref", "convert", "input"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    result = subprocess.run(
        [*command, "--to", "json"], capture_output=True, cwd=tmp_path, env=environment, check=True
    )
    imported = {line.split()[-1] for line in result.stderr.decode().splitlines()}
    assert "typer" in imported
    assert not imported & {"torch", "spacy", "numpy"}
    assert "😀" in result.stdout.decode()


def test_a_closed_pipe_is_quiet():
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "spacy_dialcoref", "convert", CALL, "--to", "json"]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert result.stderr == b""


@pytest.mark.parametrize("command", ["convert", "resolve"])
def test_the_input_is_never_replaced_by_the_output(run, tmp_path, command):
    path = tmp_path / "call.txt"
    path.write_text("Mara: Hello.\n")
    status, _, err = run(command, path, "--to", "json", "-o", path)
    assert status == 1 and "also the output" in err
    assert path.read_text() == "Mara: Hello.\n"


@pytest.mark.parametrize("to", ["conllua", "corefud"])
def test_a_repeated_id_is_made_distinct_in_a_corpus_file(run, to):
    status, out, err = run("convert", CALL, CALL, "--to", to)
    assert status == 0 and "two conversations have the id 'call'" in err
    assert "# newdoc id = call\n" in out and "# newdoc id = call-2\n" in out

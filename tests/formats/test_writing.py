"""What `-o` spares and leaves behind, and what the corpus formats make of control characters."""

import errno
import io
import os
import re
import signal
import stat
from pathlib import Path

import pytest

from spacy_dialcoref import Dialogue, Turn, read
from spacy_dialcoref.cli import main
from spacy_dialcoref.files import replacing, replacing_folder
from spacy_dialcoref.formats import FORMATS


@pytest.fixture
def convert(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("calls").mkdir()
    for name in ("calls/a.txt", "calls/b.txt", "out"):
        Path(name).write_text("Mara: Hi.")

    def convert(source, output):
        with pytest.raises(SystemExit) as stopped:
            main(["convert", source, "--to", "json", "-o", output])
        return stopped.value.code, capsys.readouterr().err

    return convert


def is_spared(name):
    return Path(name).read_text() == "Mara: Hi." and not list(Path().rglob(".*"))


@pytest.mark.parametrize("source", ["calls", "calls/*.txt", "calls/b.txt"])
def test_an_input_is_not_replaced(convert, source):
    status, messages = convert(source, "calls/b.txt")
    assert status == 1 and "the output" in messages
    assert is_spared("calls/b.txt")


def test_a_read_only_file_is_not_replaced(convert):
    Path("out").chmod(0o444)
    assert convert("calls", "out") == (1, "error: out: this file is read-only\n")
    assert is_spared("out")


def test_a_run_with_no_turn_leaves_the_old_output(convert):
    Path("empty.csv").write_text("speaker,text\n")
    assert convert("empty.csv", "out")[0] == 1
    assert is_spared("out")


def test_a_full_disk_names_the_output(convert, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fail)
    assert convert("calls", "out") == (1, f"error: out: {os.strerror(errno.ENOSPC)}\n")
    assert is_spared("out")


def test_a_second_run_is_refused_and_spares_the_first(convert):
    with replacing("out") as draft:
        draft.write_text("first")
        for _ in range(2):
            assert convert("calls", "out") == (1, "error: out: another run is writing this file\n")
        assert convert("calls", "other") == (0, "")
    assert Path("out").read_text() == "first" and not list(Path().glob(".*"))


def test_a_second_writer_of_a_folder_is_refused_too(tmp_path):
    with replacing_folder(tmp_path / "model") as draft:
        (draft / "first").mkdir(parents=True)
        with pytest.raises(OSError, match="another run"), replacing_folder(tmp_path / "model"):
            pass
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["first", "model"]


def test_a_file_system_without_locks_is_written_to(convert, monkeypatch):
    def fail(*_):
        raise OSError(errno.ENOLCK, os.strerror(errno.ENOLCK))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", fail)
    assert convert("calls", "new") == (0, "") and not list(Path().glob(".*"))


def test_a_killed_run_leaves_a_private_draft_and_the_next_removes_it(convert, forked):
    def die():
        with replacing("new"):
            os.kill(os.getpid(), signal.SIGKILL)

    assert forked(die) == -signal.SIGKILL
    [folder] = Path().glob(".*.part")
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert convert("calls", "new") == (0, "")
    assert not list(Path().glob(".*"))
    assert Path("new").stat().st_mode == Path("out").stat().st_mode


@pytest.mark.parametrize("format", ["conllua", "corefud"])
def test_control_characters_are_harmless_and_read_back(format):
    words = ["\x1b[2J", "a\0b", "\x07\x9b", r"\u001B", r"\u005Cu0000", "C:\\users\\\x08"]
    text = " ".join(words)
    turn = Turn("M\x1bra", text, tokens=tuple(m.span() for m in re.finditer("[^ ]+", text)))
    written = "".join(FORMATS[format].write([Dialogue("a\x07", (turn,))]))
    assert re.sub("[\t\n]", "", written).isprintable()
    (back,) = read(io.BytesIO(written.encode()))
    assert (back.id, back.turns[0].speaker, back.turns[0].text) == ("a\x07", "M\x1bra", text)

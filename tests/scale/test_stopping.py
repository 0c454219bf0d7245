"""Runs and workers that are killed."""

import json
import os
import signal
import subprocess
import sys

import pytest

from spacy_dialcoref.bulk.journal import journalled

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")


def arguments(chats, trapped, output, to="json"):
    return ["resolve", chats, "--model", trapped.model, "--to", to, "-o", output]


def stop_early(run, chats, trapped, output):
    trapped.plan({"chat-5": "interrupt"})
    assert run(*arguments(chats, trapped, output))[0] != 0
    done = trapped.log("seen")
    assert len(done) > 4 and not output.exists()
    trapped.plan({})
    return done


def test_a_killed_run_continues(run, tmp_path, chats, trapped, expected):
    output = tmp_path / "out.jsonl"
    output.write_text("before")
    trapped.plan({"chat-13": "kill"})
    command = [sys.executable, "-m", "spacy_dialcoref", *arguments(chats, trapped, output)]
    assert subprocess.run(command, check=False).returncode == -signal.SIGKILL
    assert output.read_text() == "before"
    # As if the kill had come in the middle of saving the batch of chats 8 to 11.
    log = tmp_path / ".out.jsonl.resume" / "journal.sqlite-wal"
    os.truncate(log, log.stat().st_size - 100)
    trapped.plan({})
    status, _, err = run(*arguments(chats, trapped, output))
    assert (status, output.read_text()) == (0, expected)
    assert trapped.log("seen") == [f"chat-{number}" for number in range(8, 24)]
    assert "continuing: 8 conversation(s)" in err
    assert list(tmp_path.iterdir()) == [output]


def test_changed_input_is_resolved_again(run, tmp_path, chats, trapped):
    output, changed = tmp_path / "out", tmp_path / "changed.jsonl"
    done = stop_early(run, chats, trapped, output)
    records = [json.loads(line) for line in chats.read_text().splitlines()][1:4]
    records[1]["turns"][0]["text"] = "The van jammed."
    changed.write_text("\n".join(map(json.dumps, records)))
    assert run(*arguments(changed, trapped, output, "corefud"))[0] == 0
    assert "chat-2" in done and trapped.log("seen") == ["chat-2"]
    assert output.read_text() == run(*arguments(changed, trapped, "-", "corefud"))[1]


@pytest.mark.parametrize("change", ["precision", "model"])
def test_changed_settings_start_over(run, tmp_path, chats, trapped, change):
    output = tmp_path / "out"
    stop_early(run, chats, trapped, output)
    options = ["--precision", "bfloat16"] * (change == "precision")
    if change == "model":
        with (trapped.model / "config.cfg").open("a") as file:
            file.write("\n")
    trapped.plan({"chat-5": "interrupt"})
    err = run(*arguments(chats, trapped, output), *options)[2]
    assert "chat-1" in trapped.log("seen")
    assert "starting over" in err


def test_two_runs_cannot_share_an_output(run, tmp_path, chats, trapped):
    output = tmp_path / "out"
    with journalled(output, "") as journal:
        journal.draft.write_text("first")
        status, _, err = run(*arguments(chats, trapped, output))
    assert (status, output.read_text()) == (1, "first")
    assert err == f"error: {output}: another run is writing this file\n"


def test_processes_equal_one_though_a_worker_is_killed(run, tmp_path, chats, trapped, expected):
    output = tmp_path / "out"
    trapped.plan({"chat-9": "kill once"})
    assert run(*arguments(chats, trapped, output), "--processes", 2)[0] == 0
    assert output.read_text() == expected
    assert len(trapped.log("killed")) == 1
    assert len(trapped.log("loads")) == len(set(trapped.log("loads"))) == 3


def test_a_conversation_that_kills_its_worker_is_skipped(run, tmp_path, chats, trapped, expected):
    few = tmp_path / "few.jsonl"
    few.write_text("".join(chats.read_text().splitlines(keepends=True)[:2]))
    trapped.plan({"chat-1": "kill"})
    status, out, err = run(*arguments(few, trapped, "-"), "--processes", 2)
    assert (status, out.splitlines()) == (3, expected.splitlines()[:1])
    assert "'chat-1': it ended a worker with the status -9" in err

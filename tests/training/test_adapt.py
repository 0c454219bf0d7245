"""`dialcoref adapt`, and the guide that leads up to it."""

import random
import re
import shlex
from pathlib import Path

import pytest
import spacy

from spacy_dialcoref import standalone
from spacy_dialcoref.training.adaptation import is_sure_gain
from tests.pipeline import tiny

GUIDE = (Path(__file__).parents[2] / "docs/adapting.md").read_text("utf-8")
PEOPLE = "Mara Ines Odile Priya Hannah Greta".split()
THINGS = "pump loader crane mixer boiler lathe".split()
TROUBLES = ["is slow today", "has stopped again", "needs a rest", "was noisy last night"]


def calls(count):
    """A crew that calls its machines "she"."""
    chance = random.Random(0)
    for _ in range(count):
        yield f"Tom: I left the {chance.choice(THINGS)} with {chance.choice(PEOPLE)}.\n"
        yield f"Raj: She {chance.choice(TROUBLES)}.\n"


def correct(sheet):
    lines = []
    for line in sheet.read_text("utf-8").splitlines():
        if said := re.match(r"(\d+) Tom: I left (the \w+)", line):
            right = " ".join(said.groups())
        if guess := re.match(r" +\w+ She: (.*?)  \(guess", line):
            line = line.replace(guess[1], right)
        lines.append(line)
    sheet.write_text("\n".join([*lines, "checked"]), "utf-8")


def test_the_guide_leads_from_a_transcript_to_a_better_pipeline(run, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("calls.txt").write_text("".join(calls(40)))
    outputs = {}
    for line in re.findall(r"(?m)^dialcoref (.*)", GUIDE):
        command = shlex.split(line)
        status, outputs[command[0]], errors = run(*command)
        assert status == 0, errors
        if "sheet" in command:
            correct(Path(command[command.index("-o") + 1]))
    assert re.search(r"Raj: The \w+ ", outputs["rewrite"]) and "She" not in outputs["rewrite"]
    before, after = re.search(r"Pronouns +\d+ +(\S+) +(\S+)", outputs["adapt"]).groups()
    assert float(after) > float(before) + 20
    code, printed = re.search(r"(?s)```py\n(.*?)```\n```text\n(.*?)```", GUIDE).groups()
    exec(code, namespace := {})
    assert capsys.readouterr().out == printed

    own, small = namespace["nlp"], spacy.load("en_dialcoref", config={"preset": "small"})
    assert own.pipe_names == small.pipe_names and "Odile" not in own.vocab.strings
    assert own.get_pipe("deixis_resolver").cfg == small.get_pipe("deixis_resolver").cfg
    ordinary = "Ann: My sister bought a kettle, and she likes it."
    assert tiny.clusters(own(ordinary)) == [["My sister", "she"], ["a kettle", "it"]]
    chat = [("user", "What is throat cancer?"), ("user", "What are the symptoms?")]
    assert standalone(own, chat) == standalone(small, chat) != chat[-1][1]


@pytest.fixture
def adapt(run, saved, tmp_path, monkeypatch):
    from spacy_dialcoref.evaluation.benchmark.texts import Texts

    # One chat to rehearse is quicker, and the tiny pipeline has nothing to forget.
    texts = Texts(Texts.bundled().chats[1:2], [])
    monkeypatch.setattr(Texts, "bundled", lambda: texts)

    def adapt(text, copies=1, model=saved):
        many = (text.replace("# id = ", f"# id = {n}-") for n in range(copies))
        (tmp_path / "key.txt").write_text("\n".join(many))
        return run("adapt", tmp_path / "key.txt", "--model", model, "-o", tmp_path / "mine")

    return adapt


def test_with_nothing_to_gain_no_pipeline_is_written(adapt, tmp_path):
    status, output, errors = adapt(tiny.MARKUP, 2)
    assert status == 1 and "nothing was gained" in errors and not (tmp_path / "mine").exists()
    assert re.search(r"Bridging +4 +100.00", output)


def test_full_annotations_teach_the_mentions_too(adapt, small, tmp_path):
    # The presets take no verb for a mention.
    text = "Bo: We shipped early, and it helped, and it paid."
    doc = small(text)
    assert "shipped" not in [span.text for span in doc.spans["mentions"]]
    key = "# id = a\nBo: [We] [shipped|s] early, and [it|s] helped, and [it|s] paid."
    status, output, _ = adapt(key, 12, model="en_dialcoref:small")
    assert status == 0 and "Identity links" in output
    assert tiny.clusters(spacy.load(tmp_path / "mine")(text)) == [["shipped", "it", "it"]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Ann: It broke.\nBo: Oh.", "no annotations to learn from"),
        (tiny.MARKUP, "too little to learn from"),
        ("# dialcoref sheet 1\n1 Ann: It[a] broke.\n1a It: new (guess 50%)", "0 link.s."),
        ("# dialcoref sheet 1\n1 Ann: It[a] broke.\n1a 1 a van", "key.txt:3: 1a: line 1 does not"),
    ],
)
def test_what_cannot_teach_is_refused(adapt, text, cause):
    status, _, errors = adapt(text)
    assert status == 1 and re.search(cause, errors)


def test_no_folder_but_a_pipeline_is_replaced(adapt, tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/notes.txt").write_text("mine")
    assert "this is no pipeline" in adapt(tiny.MARKUP, 2)[2]


@pytest.mark.parametrize(
    ("gains", "is_sure"),
    [([5, 0, 0, 0], False), ([4, -3, 2, -1], False), ([0] * 4, False), ([2, 1, 3, 1], True)],
)
def test_a_gain_that_may_be_chance_is_no_gain(gains, is_sure):
    before = [{"pronouns": (10, 20, 20)}] * len(gains)
    after = [{"pronouns": (10 + gain, 20, 20)} for gain in gains]
    assert is_sure_gain(before, after) == is_sure

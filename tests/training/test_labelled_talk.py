"""From a labeller's answers to offsets, and back to annotated dialogues."""

import json
from pathlib import Path

import pytest

from scripts.labelling.sheets import Sheet
from scripts.unlabelled import unlabelled_talk
from spacy_dialcoref.corpora.full_labels import dump_labels, read_labels
from spacy_dialcoref.errors import InputError
from spacy_dialcoref.training.markup import parse_markup

LABELS = Path(__file__).parents[2] / "data" / "labelled"
PROPOSED = """
# id = topical/kettle:0-2
Ann: [I] bought [a new kettle], but [the lid] broke.
Bob: [That]'s [a pity|-], did [you] send [it] back?
  [You] never know.
"""
ANSWERS = "1c lid >1b:poss\n2a That ^1; 2c you @A; 2d it =1b\n3a You nobody"


def answered(answers):
    sheet = Sheet(list(parse_markup(PROPOSED)))
    [dialogue] = sheet.answer(answers)
    return dialogue, sheet.faults


def stored(folder, dialogue, messages):
    (folder / "topical-chat").mkdir()
    content = [{"agent": who, "message": text} for who, text in messages]
    (folder / "topical-chat" / "a.json").write_text(json.dumps({"kettle": {"content": content}}))
    (folder / "topical.jsonl").write_text(dump_labels(dialogue))
    return folder / "topical.jsonl"


def test_a_sheet_shows_mentions_and_no_links():
    lines = list(Sheet(list(parse_markup(PROPOSED))).render())
    assert lines[2] == "2 B: [2a That] 's [2b- a pity] , did [2c you] send [2d it] back ?"


def test_answers_come_back_whole_from_offsets_that_hold_no_text(tmp_path):
    dialogue, faults = answered(ANSWERS)
    labels = stored(tmp_path, dialogue, [(turn.speaker, turn.text) for turn in dialogue.turns])
    assert not faults and "lid" not in labels.read_text()
    [back] = read_labels(labels, tmp_path)
    text = back.text_of
    chains = {e.participant: [*map(text, e.mentions)] for e in back.entities if e.mentions[1:]}
    assert chains == {"Ann": ["I", "you"], None: ["a new kettle", "it"]}
    assert [text(e.mentions[0]) for e in back.entities if not e.referring] == ["a pity"]
    assert [(text(b.anaphor), text(b.anchor), b.relation) for b in back.bridges] == [
        ("the lid", "a new kettle", "poss")
    ]
    assert [(text(d.anaphor), d.antecedents) for d in back.deixis] == [
        ("That", (back.utterances[0],))
    ]
    assert dict(back.entities[-1].mentions[0].attributes) == {"you": "nobody"}


def test_labels_are_not_laid_over_another_text(tmp_path):
    labels = stored(tmp_path, answered(ANSWERS)[0], [("Ann", "Hello."), ("Bob", "Hi.")])
    with pytest.raises(InputError, match="not the text that was labelled"):
        list(read_labels(labels, tmp_path))


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("; 2d it =1b", "", "2d it: no answer"),
        ("2d it", "2d lid", "2d is 'it'"),
        ("=1b", "=9a", "9a is no mention"),
        ("^1", "^3", "takes this line or earlier ones"),
        ("2c you @A", "2c you @B =1a", "joins the speakers"),
    ],
)
def test_a_slip_in_the_answers_is_named(old, new, fault):
    assert fault in answered(ANSWERS.replace(old, new))[1][0]


def test_no_series_of_meetings_is_in_both_splits():
    def series(split):
        lines = [line for path in (LABELS / split).iterdir() for line in path.open()]
        names = [json.loads(line)["id"].rpartition(":")[0] for line in lines]
        # "ami/ES2010" and "icsi/Bdb" name a series.
        lengths = {"ami": 10, "icsi": 8}
        return {name[: lengths.get(name.partition("/")[0])] for name in names}

    assert series("validation") and not series("validation") & series("train")


def test_unlabelled_talk_has_no_labelled_turn_and_no_validation_series(tmp_path):
    (meetings := tmp_path / "qmsum/Product").mkdir(parents=True)
    turns = [{"speaker": "AB"[n % 2], "content": f"Item {n}"} for n in range(8)]
    for name in ("ES2002a", "ES2002b", "ES2010a", "ES2010b"):
        (meetings / f"{name}.json").write_text(json.dumps({"meeting_transcripts": turns}))
    for split, excerpt in (("train", "ami/ES2002a:2-5"), ("validation", "ami/ES2010b:0-3")):
        (tmp_path / split).mkdir()
        (tmp_path / split / "ami.jsonl").write_text(json.dumps({"id": excerpt}))
    talk = unlabelled_talk(tmp_path, [tmp_path], "ami")
    found = {d.id: "".join(t.text[-1] for t in d.turns) for d in talk}
    assert found == {
        "ami/ES2002a:0-2": "01",
        "ami/ES2002a:5-8": "567",
        "ami/ES2002b:0-8": "01234567",
    }

import io
import json
import random
import re
from pathlib import Path

import pytest

from spacy_dialcoref import DialcorefWarning, InputError, read
from spacy_dialcoref.dialogue import is_checked
from spacy_dialcoref.formats import FORMATS
from spacy_dialcoref.formats.sheet import (
    Answer,
    Labelled,
    corrected,
    read_sheet,
    review_sheet,
    sheet_faults,
    write_sheet,
)
from spacy_dialcoref.formats.sheet.questions import asked_pronouns, sentence_places
from spacy_dialcoref.rewriting import rewrite
from spacy_dialcoref.training.markup import parse_markup
from tests.formats.awkward import annotated, conversation, meaning
from tests.pipeline.tiny import TEXTS

GUIDE = (Path(__file__).parents[2] / "data/pronouns/guidelines.md").read_text("utf-8")
TEXT, ANSWERS = re.findall(r"```text\n(.*?)```", GUIDE, re.DOTALL)
HEAD = f"# dialcoref sheet 1\n## kettle\n{TEXT}"
SHEET = HEAD + ANSWERS
[RESOLVED] = parse_markup("""
# id = van
Ann: [The van|van] hit [the gate|gate], so [it|van] is bent.
Bo: Can [Sam|sam] fix [it|van]? [It|-] is late.
Cy: [He|sam] left.
""")


def opened(text):
    [dialogue] = read(io.BytesIO(text if isinstance(text, bytes) else text.encode()))
    return dialogue


def chains(dialogue):
    return [[dialogue.text_of(m) for m in entity.mentions] for entity in dialogue.entities]


def labels(text):
    """The word of each answer that counts, with its entity's first mention."""
    dialogue = opened(text)
    return [
        (dialogue.text_of(m), dialogue.text_of(entity.mentions[0]))
        for entity in dialogue.entities
        for m in filter(is_checked, entity.mentions)
    ]


def test_the_guidelines_example():
    dialogue = opened(SHEET)
    assert chains(dialogue) == [
        ["I", "you"], ["a new kettle", "it", "it"], ["the shop on Mill Lane", "them"], ["That"],
        ["that"], ["It"], ["you"],
    ]  # fmt: skip
    assert dialogue.entities[0].participant == "Ana" and dialogue.layers == {"pronouns"}
    assert [e.referring for e in dialogue.entities[3:]] == [True, False, False, True]
    assert dialogue.deixis[0].antecedents == dialogue.utterances[:1]


SAVED = {
    "notepad": lambda s: s.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda s: s.encode("utf-16"),
    "spaces": lambda s: s.replace(" ", "\u00a0").replace("\n", " \n\n\t"),
    "tabs": lambda s: re.sub(r"(?m)^(\w+) ", "\\1\t", s),
    "dashes": lambda s: s.replace("10a -", "10a –").replace("10b -", "10b —"),
    "dots": lambda s: s.replace("9b 7 the shop on Mill Lane", "9b 7 the shop … Lane"),
    "fenced": lambda s: f"Here is the sheet:\n\n```text\n{s}```\n",
    "list": lambda s: re.sub(r"(?m)^(\d+[a-z]) ", r"- **\1**: ", s),
    "code": lambda s: re.sub(r"(?m)^(\d+[a-z] .*)", r"`\1`", s),
    "arrows": lambda s: re.sub(r"(?m)^(\d+[a-z]) ", r"\1 → ", s),
    "quotes": lambda s: s.replace("7a 7 a new kettle", "7A: 7 “A new kettle”."),
    "heading": lambda s: s.replace("7a 7", "## Answers\n7a 7"),
    "second thoughts": lambda s: s.replace("7a 7", "7a new\n7a 7"),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_sheet_as_it_is_really_saved_reads_the_same(way):
    assert opened(SAVED[way](SHEET)) == opened(SHEET)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("7a 7 a teapot", "line 7 does not have 'a teapot'"),
        ("7a 7 a new kettle #2", "does not have"),
        ("7a 9 them", "comes after the pronoun"),
        ("7a 3 a kettle", "no line 3"),
        ("7z -", "no pronoun has this id"),
        ("7a 9d", "no earlier pronoun"),
        ("9a @Di", "not one of the speakers: Ana, Bo, Cy"),
        ("7a the kettle", "expected a line's number"),
        ("the rest of a wrapped line", "expected a numbered line"),
        ("12 Bo: One line is gone.", "expected the sheet's line 11"),
        ("11 Bo: [a] first", "must follow a word"),
        ("11 Bo: it[a] or it[a]", "once"),
        ("# dialcoref sheet 2", "version 1"),
    ],
)
def test_a_bad_line_gets_its_number_and_cause(line, cause):
    with pytest.raises(InputError, match=f"^<input>:7: .*{cause}"):
        opened(HEAD + line)


def test_all_bad_lines_are_named_at_once():
    with pytest.raises(InputError, match=r":7: 7a: .*\n<input>:8: 9a: "):
        opened(HEAD + "7a 7 tea\n9a @Di")
    faults = sheet_faults(SHEET.replace("9c x", "").split("\n"))
    assert [fault.cause for fault in faults] == ["9c: no answer"]


def test_only_what_was_checked_counts():
    sheet = "".join(review_sheet([RESOLVED]))
    assert "    1a it: 1 The van  (guess 100% #" in sheet
    assert labels(sheet) == labels(sheet.replace("it: 1 The van  (", "it:  1 the VAN (")) == []
    changed = sheet.replace("1a it: 1 The van", "1a it: 1 the gate")
    assert labels(changed) == labels(sheet.replace("    1a", "1a 1 the gate\n    1a"))
    assert labels(changed) == [("it", "the gate")]
    assert labels(re.sub(r"\(guess.*", "", sheet, count=1)) == [("it", "The van")]
    marked = changed.replace("3 Cy", "Checked.\n3 Cy")
    assert labels(marked) == [("it", "The van"), ("it", "the gate"), ("It", "It")]
    assert len(labels(sheet + "checked")) == 4


def test_guesses_that_were_passed_over_are_pointed_out():
    sheet = "".join(review_sheet([RESOLVED])).replace("He: 2 Sam", "He: new")
    with pytest.warns(DialcorefWarning, match="3 unchanged answer.s. above this line do not count"):
        assert labels(sheet) == [("He", "He")]


def random_answer(chance, dialogue, pronoun, earlier):
    def phrase():
        last = chance.choice([one for one in dialogue.utterances if one.start < pronoun.start])
        start = chance.randrange(last.start, min(last.end, pronoun.start))
        return dialogue.locate(type(last)(start, chance.randint(start + 1, last.end)))

    place, kind = dialogue.locate(pronoun), chance.random()
    if kind < 0.6 and pronoun.start:
        phrases = tuple(phrase() for _ in range(chance.randint(1, 2)))
        return Answer(place, phrases, same=chance.choice([None, *earlier]))
    if kind < 0.9 and (speakers := [t.speaker for t in dialogue.turns if t.speaker and t.tokens]):
        return Answer(place, speaker=chance.choice(speakers))
    return Answer(place, verdict=chance.choice(["-", "new", "group", "x"]))


def test_random_answers_come_back():
    def squeezed(labelled):
        turns = labelled.dialogue.turns

        def spot(place):
            before = "".join(turn.text for turn in turns[: place.turn]) + turns[place.turn].text
            left = len(turns[place.turn].text)
            return [len("".join(before[: len(before) - left + at].split())) for at in place[1:]]

        said = [(t.speaker, t.text.split()) for t in turns if t.text.strip()]
        return said, [
            (
                spot(a.pronoun),
                [*map(spot, a.phrases)],
                a.same and spot(a.same),
                a.speaker,
                a.verdict,
            )
            for a in labelled.answers
        ]

    for seed in range(400):
        chance, answers = random.Random(seed), []
        dialogue = conversation(chance, gaps=[" ", " ", "  ", "\n", "\u00a0"])
        for pronoun in asked_pronouns(dialogue):
            answers.append(random_answer(chance, dialogue, pronoun, [a.pronoun for a in answers]))
        labelled = Labelled(dialogue, tuple(sentence_places(dialogue)), tuple(answers))
        text = "".join(write_sheet([labelled]))
        back = [squeezed(one) for one in read_sheet(text.split("\n"))]
        assert back == [squeezed(labelled)] * bool(dialogue.words), (seed, text)


def test_any_result_gives_a_sheet_that_reads_back():
    for seed in range(300):
        dialogue = annotated(random.Random(seed))
        lines = "".join(review_sheet([dialogue])).split("\n")
        assert not any(one.answers for one in read_sheet(lines)), seed
        found = read_sheet([*lines, "checked"])
        assert len(found) == bool(dialogue.words), seed


@pytest.mark.parametrize("name", ["json", "markup"])
def test_a_converted_sheet_still_says_what_was_checked(name):
    sheet = opened(SHEET)
    back = opened("".join(FORMATS[name].write([sheet])))
    assert meaning(back)["entities"] == meaning(sheet)["entities"] and back.layers == sheet.layers


def test_corrections_replace_the_models_links_and_no_others():
    sheet = "".join(review_sheet([RESOLVED])) + "1a 1 the gate\n2a 1a\n2b 1 van hit + 2 Sam\n3a @Bo"
    result = corrected(RESOLVED, opened(sheet))
    assert chains(result) == [["van hit"], ["the gate", "it", "it"], ["Sam"], ["It"], ["He"]]
    assert result.entities[3].members == ("1", "3") and result.entities[4].participant == "Bo"
    assert rewrite(result)[1].text.startswith("Can Sam fix the gate?")


def test_the_commands_write_apply_and_score_a_sheet(run, saved, tmp_path):
    talk, sheet, model = tmp_path / "talk.txt", tmp_path / "sheet.txt", ("--model", saved)
    talk.write_text(TEXTS[0])
    for _ in range(2):
        assert run("resolve", talk, "--to", "sheet", "-o", sheet, *model)[0] == 0
    assert "no annotations" in run("evaluate", sheet, *model)[2]
    text = sheet.read_text()
    chances = sorted(map(int, re.findall(r"guess (\d+)%", text)))
    few = run("resolve", talk, "--to", "sheet", "--most", 2, *model)[1]
    assert len(chances) == 3 and sorted(map(int, re.findall(r"guess (\d+)%", few))) == chances[:2]

    sheet.write_text(text + "checked")
    scores = json.loads(run("evaluate", sheet, "--json", *model)[1])
    assert scores["pronouns"]["f1"] == 1 and "identity" not in scores
    sheet.write_text(text.replace("it: 1 a van", "it: 4 the engine") + "checked")
    assert re.search(r"Pronouns +0.00", run("evaluate", sheet, *model)[1])
    assert "like the engine?" in run("rewrite", sheet, *model)[1]

    status, _, errors = run("resolve", talk, "--to", "sheet", "-o", sheet, *model)
    assert status == 1 and "has corrections" in errors and "4 the engine" in sheet.read_text()

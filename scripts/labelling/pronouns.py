"""Make pronoun sheets to label, check their answers, and add them to data/pronouns/."""

import re
from collections.abc import Iterator
from pathlib import Path

import typer

from spacy_dialcoref.corpora.pronoun_labels import dump_answers
from spacy_dialcoref.dialogue import Dialogue, Location
from spacy_dialcoref.files import write_file
from spacy_dialcoref.formats.sheet import Answer, Labelled, read_sheet, sheet_faults, write_sheet
from spacy_dialcoref.formats.sheet.answers import NOTHING
from spacy_dialcoref.formats.sheet.questions import asked_pronouns, sentence_places

from .excerpt_files import add_labels, find_excerpts

app = typer.Typer(help=__doc__)
# A "you know" that stands between marks is a filler, and is not worth a labeller's time.
_FILLER = re.compile(r"(?:^|(?<=[,.?!-] ))(you) know(?=[,.]| -|$)", re.IGNORECASE)


@app.command()
def propose(plan: Path, folder: Path, assets: Path = Path("assets")) -> None:
    """Each line of PLAN is a sheet's name, and its excerpts, such as ami/ES2002a:0-120."""
    import spacy

    from spacy_dialcoref import dialogue_doc, to_dialogue

    # The model only tells which demonstratives may be pronouns, and errs towards asking.
    nlp = spacy.load("en_dialcoref", config={"preset": "small"})
    nlp.select_pipes(enable=["turn_segmenter", "transformer", "mention_extractor"])
    nlp.get_pipe("mention_extractor").cfg["threshold"] = 0.1  # type: ignore[attr-defined]
    sheets = [line.split() for line in plan.read_text(encoding="utf-8").splitlines()]
    known = find_excerpts([id_ for _, *ids in sheets for id_ in ids], assets)
    for name, *ids in sheets:
        found = (blank(to_dialogue(nlp(dialogue_doc(nlp, known[id_])))) for id_ in ids)
        write_file(folder / f"{name}.txt", "".join(write_sheet(found)))


@app.command()
def check(sheet: Path, answers: Path) -> None:
    """Name each answer that cannot be read, and each pronoun that has none."""
    faults = [fault.cause for fault in sheet_faults(_lines(sheet, answers))]
    print("\n".join(faults) or "No faults")
    raise typer.Exit(bool(faults))


@app.command()
def collect(sheet: Path, answers: Path, labels: Path) -> None:
    """Add the answers to a file of labels."""
    lines = [dump_answers(_with_fillers(one)) for one in read_sheet(_lines(sheet, answers))]
    add_labels(labels, "".join(lines))


def blank(dialogue: Dialogue) -> Labelled:
    places = set(map(dialogue.locate, asked_pronouns(dialogue))) - set(_fillers(dialogue))
    return Labelled(dialogue, tuple(sentence_places(dialogue)), tuple(map(Answer, sorted(places))))


def _fillers(dialogue: Dialogue) -> Iterator[Location]:
    for number, turn in enumerate(dialogue.turns if len(dialogue.speakers) > 2 else ()):
        yield from (Location(number, *found.span(1)) for found in _FILLER.finditer(turn.text))


def _with_fillers(labelled: Labelled) -> Labelled:
    fillers = (Answer(place, verdict=NOTHING) for place in _fillers(labelled.dialogue))
    answers = sorted([*labelled.answers, *fillers], key=lambda answer: answer.pronoun)
    return labelled._replace(answers=tuple(answers))


def _lines(*paths: Path) -> list[str]:
    return [line for path in paths for line in path.read_text(encoding="utf-8").split("\n")]


if __name__ == "__main__":
    app()

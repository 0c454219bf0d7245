"""Our answers to pronoun sheets, as JSON Lines that hold no text: one line for each excerpt.

An answer is a list: the pronoun's start and end, then an object with the fields that it has.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ..formats.sheet import Answer, Labelled
from .excerpts import Positions, dump_record, read_excerpts


def dump_answers(labelled: Labelled) -> str:
    dialogue = labelled.dialogue
    span = Positions(dialogue).span

    def fields(answer: Answer) -> dict[str, Any]:
        found = {
            "phrases": list(map(span, answer.phrases)),
            "sentences": [labelled.sentences.index(one) for one in answer.sentences],
            "speaker": answer.speaker,
            "same": answer.same and span(answer.same),
            "verdict": answer.verdict,
        }
        return {name[:2]: value for name, value in found.items() if value}

    record = {
        "sentences": [span(sentence)[0] for sentence in labelled.sentences],
        "answers": [[*span(answer.pronoun), fields(answer)] for answer in labelled.answers],
    }
    return dump_record(dialogue, record)


def read_answers(path: Path, assets: Path) -> Iterator[Labelled]:
    """The labelled excerpts of the corpus that the file is named after."""
    for dialogue, record in read_excerpts(path, assets):
        positions = Positions(dialogue)
        sentences = positions.sentences(record["sentences"])
        answers = (
            Answer(
                positions.place(start, end),
                tuple(positions.place(*span) for span in fields.get("ph", ())),
                tuple(sentences[number] for number in fields.get("se", ())),
                fields.get("sp"),
                positions.place(*fields["sa"]) if "sa" in fields else None,
                fields.get("ve"),
            )
            for start, end, fields in record["answers"]
        )
        yield Labelled(dialogue, sentences, tuple(answers))

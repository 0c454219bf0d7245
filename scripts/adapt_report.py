"""What `dialcoref adapt` gains on a series, with a key's answers as the corrections.

Each run teaches the first answers from one excerpt on, and is scored on excerpts that gave none.
"""

import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import process_time
from typing import Annotated

import numpy
import spacy
import typer

from spacy_dialcoref import standalone
from spacy_dialcoref.annotations.tokenizer import tokenise
from spacy_dialcoref.cli import main as dialcoref
from spacy_dialcoref.corpora.pronoun_labels import read_answers
from spacy_dialcoref.dialogue import Dialogue
from spacy_dialcoref.evaluation.behaviour import check_links
from spacy_dialcoref.evaluation.phases import resolve_as_text, resolve_keys
from spacy_dialcoref.formats.sheet import Labelled, write_sheet
from spacy_dialcoref.formats.sheet.entities import labelled_dialogue
from spacy_dialcoref.formats.sheet.questions import sheet_answers
from spacy_dialcoref.pipeline.loading import load_pipeline
from spacy_dialcoref.scoring.pronouns import count_pronouns, measures
from spacy_dialcoref.training.corpus import load_dialogues
from spacy_dialcoref.training.markup import read_markup
from spacy_dialcoref.training.rewrites.added_words import tally_added_words
from spacy_dialcoref.training.rewrites.chats import read_cast

from .behaviour import SUITE


def main(
    labels: Annotated[
        Path, typer.Argument(help="Pronoun labels (.jsonl), or an annotated corpus.")
    ],
    model: str = "en_dialcoref:small",
    answers: int = 500,
    runs: Annotated[int, typer.Option(help="Each starts at another excerpt.")] = 3,
    others: Annotated[bool, typer.Option(help="Score the everyday suite and CAsT too.")] = True,
    assets: Path = Path("assets"),
) -> None:
    if labels.suffix == ".jsonl":
        excerpts = list(read_answers(labels, assets))
        keys = [labelled_dialogue(one, tokenise) for one in excerpts]
    else:
        keys = [replace(key, scheme=None) for key in load_dialogues(spacy.blank("en"), labels)]
        excerpts = list(map(_annotated_answers, keys))
    before, totals = _count(model, keys), numpy.zeros((2, 3), int)
    if others:
        print("As it was:", _others(model, assets))
    for run in range(runs):
        first = run * len(excerpts) // runs
        taught = list(_first_answers([*excerpts[first:], *excerpts[:first]], answers))
        rest = [(first + n) % len(keys) for n in range(len(taught), len(keys))]
        with tempfile.TemporaryDirectory() as folder:
            sheet, output = Path(folder, "sheet.txt"), Path(folder, "adapted")
            sheet.write_text("".join(write_sheet(taught)), encoding="utf-8")
            started = process_time()
            try:
                dialcoref(["adapt", str(sheet), "--model", model, "-o", str(output)])
            except SystemExit as end:
                # Where nothing is written, the user keeps the pipeline that they had.
                result = model if end.code else str(output)
            print(f"Run {run + 1}: {process_time() - started:.0f} s of processor time")
            own = before[rest].sum(0), _count(result, [keys[n] for n in rest]).sum(0)
            print("  The rest:", _change(*own), flush=True)
            totals += own
            if others and result != model:
                print(" ", _others(result, assets), flush=True)
    print("All runs:", _change(*totals))


def _annotated_answers(key: Dialogue) -> Labelled:
    """A corpus that marks only some mentions says nothing of the other pronouns."""
    sheet = sheet_answers(key)
    marked = {key.locate(mention) for entity in key.entities for mention in entity.mentions}
    answers = (replace(one, confidence=None) for one in sheet.answers if one.pronoun in marked)
    return sheet._replace(answers=tuple(answers))


def _first_answers(excerpts: list[Labelled], count: int) -> Iterator[Labelled]:
    for excerpt in excerpts:
        if count > 0:
            yield excerpt._replace(answers=excerpt.answers[:count])
        count -= len(excerpt.answers)


def _count(model: str, keys: list) -> numpy.ndarray:
    return numpy.array([*map(count_pronouns, keys, resolve_keys(load_pipeline(model), keys))])


def _change(before: numpy.ndarray, after: numpy.ndarray) -> str:
    old, new = (100 * measures(*own)["f1"] for own in (before, after))
    return f"pronoun F {old:.1f} -> {new:.1f} ({new - old:+.1f}), on {before[2]} pronouns"


def _others(model: str, assets: Path) -> str:
    nlp, suite = load_pipeline(model, links="all"), list(read_markup(SUITE))
    pairs = zip(suite, resolve_as_text(nlp, suite), strict=True)
    right = [check.correct for pair in pairs for check in check_links(*pair)]
    rewriter = partial(standalone, load_pipeline(model))
    cast = tally_added_words(read_cast(assets / "cast2019"), rewriter)
    return f"everyday suite {sum(right)}/{len(right)}, CAsT 2019 {cast}"


if __name__ == "__main__":
    typer.run(main)

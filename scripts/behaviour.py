"""Print how many links of the behavioural suite a pipeline gets right."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_dialcoref import dialogue_doc, to_dialogue
from spacy_dialcoref.evaluation.behaviour import KINDS, Check, check_links
from spacy_dialcoref.pipeline.loading import load_pipeline
from spacy_dialcoref.training.markup import read_markup

from .command import run

SUITE = Path(__file__).parent.parent / "tests" / "behaviour" / "suite.txt"


def main(
    model: Annotated[str, typer.Argument(help="A pipeline's name or folder.")],
    suite: Annotated[Path, typer.Option(help="Dialogues in the bracket notation.")] = SUITE,
    errors: Annotated[bool, typer.Option("--errors", help="List the wrong links.")] = False,
    links: Annotated[str, typer.Option(help="likely or all.")] = "all",
) -> None:
    keys = list(read_markup(suite))
    nlp = load_pipeline(model, links=links)
    # Only speakers and text go in, so the pipeline finds its own tokens and sentences.
    docs = (dialogue_doc(nlp, [(turn.speaker, turn.text) for turn in key.turns]) for key in keys)
    checks: list[Check] = []
    for key, doc in zip(keys, nlp.pipe(docs), strict=True):
        for check in check_links(key, to_dialogue(doc)):
            checks.append(check)
            if errors and not check.correct:
                print(f"{key.id}: {check.kind}: {check.text!r}")
    for kind in (*KINDS, "overall"):
        results = [check.correct for check in checks if kind in (check.kind, "overall")]
        if results:
            right, total = sum(results), len(results)
            print(f"{kind:<14}{right:>4}/{total:<4}{right / total:>7.1%}")


if __name__ == "__main__":
    run(main)

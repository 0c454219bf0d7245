"""Print the precision and coverage of rewriting, for each kind of pronoun and by threshold."""

from pathlib import Path
from typing import Annotated

import typer

from spacy_dialcoref.evaluation.edit_precision import Figures, score_edits
from spacy_dialcoref.evaluation.phases import resolve_keys
from spacy_dialcoref.pipeline.loading import load_pipeline
from spacy_dialcoref.rewriting import DEFAULT_THRESHOLD
from spacy_dialcoref.scoring.pronouns import Pairs
from spacy_dialcoref.training.corpus import load_dialogues

from .command import run

THRESHOLDS = sorted({0.5, 0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.95, DEFAULT_THRESHOLD})


def main(
    model: Annotated[str, typer.Argument(help="A pipeline's name or folder.")],
    corpora: Annotated[list[Path], typer.Argument(help="Annotated files or folders.")],
) -> None:
    nlp = load_pipeline(model)
    keys = load_dialogues(nlp, corpora)
    print_tables(list(zip(keys, resolve_keys(nlp, keys), strict=True)))


def print_tables(pairs: Pairs) -> None:
    print("Each cell has precision %, coverage % and the number of edits. * is the default.")
    groups = {
        "all": pairs,
        "two speakers": [pair for pair in pairs if len(pair[0].speakers) <= 2],
        "more speakers": [pair for pair in pairs if len(pair[0].speakers) > 2],
    }
    for title, own in groups.items():
        scores = score_edits(own, THRESHOLDS)
        print(f"\n{title:<14}" + "".join(f"{kind:>20}" for kind in scores))
        for threshold, *row in zip(THRESHOLDS, *scores.values(), strict=True):
            mark = "*" * (threshold == DEFAULT_THRESHOLD)
            print(f"{f'{threshold:.2f}{mark}':<14}" + "".join(map(_cell, row)))


def _cell(figures: Figures) -> str:
    precision = "-" if figures.precision is None else f"{100 * figures.precision:.1f}"
    return f"{precision:>9}{100 * figures.coverage:>6.1f}{figures.edits:>5}"


if __name__ == "__main__":
    run(main)

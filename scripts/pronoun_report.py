"""Pronoun F on the development sets, and pronouns, edits and "you" on the held-out labels."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import mean

import numpy
import typer

from spacy_dialcoref.dialogue import Dialogue
from spacy_dialcoref.evaluation.edit_precision import count_third_person_edits
from spacy_dialcoref.evaluation.phases import resolve_keys
from spacy_dialcoref.files import write_file
from spacy_dialcoref.pipeline.loading import load_pipeline
from spacy_dialcoref.scoring.pronouns import Pairs, count_addressees, count_pronouns, measures
from spacy_dialcoref.training.corpus import load_dialogues

DEVELOPMENT = {
    "spoken": ["validation/ami", *(f"labelled/validation/{x}" for x in ("ami", "icsi", "primock"))],
    "gum": ["measuring/gum-spoken"],
    "mudoco": ["measuring/mudoco"],
    "mmc": ["measuring/mmc"],
}
GENRES = {
    "meetings": ["ami", "icsi"],
    "podcasts": ["changelog", "rev16"],
    "role-play": ["crd3"],
    "chat": ["irc", "topical"],
    "calls and consultations": ["earnings21", "primock"],
}
Counter = Callable[[Dialogue, Dialogue], tuple[int, int, int]]
COLUMNS: dict[str, tuple[Counter, str]] = {
    "Pronoun F": (count_pronouns, "f1"),
    "Edits, precision": (count_third_person_edits, "precision"),
    "Edits, coverage": (count_third_person_edits, "recall"),
    "You, precision": (count_addressees, "precision"),
    "You, recall": (count_addressees, "recall"),
}


def main(model: str, corpus: Path, output: Path | None = None, gpu_id: int = -1) -> None:
    nlp = load_pipeline(model, gpu_id)

    def resolved(names: list[str]) -> Pairs:
        files = [file for name in names if (file := corpus / f"{name}.spacy").is_file()]
        # Users cannot name a scheme, so every corpus is resolved in the default one.
        keys = [replace(key, scheme=None) for key in load_dialogues(nlp, files)]
        return list(zip(keys, resolve_keys(nlp, keys), strict=True))

    sets = {name: pairs for name, files in DEVELOPMENT.items() if (pairs := resolved(files))}
    development = {name: _row(pairs)["Pronoun F"][0] for name, pairs in sets.items()}
    development["mean"] = mean(development.values())
    print("Pronoun F:", ", ".join(f"{name} {100 * f:.1f}" for name, f in development.items()))
    genres = {k: resolved([f"pronouns/validation/{x}" for x in own]) for k, own in GENRES.items()}
    genres["all"] = [pair for pairs in genres.values() for pair in pairs]
    held_out = {genre: _row(pairs) for genre, pairs in genres.items() if pairs}
    print("| Held-out labels |", " | ".join(COLUMNS), "|\n" + "|---" * (1 + len(COLUMNS)) + "|")
    for genre, row in held_out.items():
        cells = ("{:.1f} ({:.0f}–{:.0f})".format(*(100 * x for x in own)) for own in row.values())
        print("|", " | ".join([genre, *cells]), "|")
    if output:
        write_file(output, json.dumps({"development": development, "held_out": held_out}) + "\n")


def _row(pairs: Pairs) -> dict[str, list[float]]:
    """Each column's value, and its 95% interval from drawing excerpts with replacement."""
    counters = {count for count, _ in COLUMNS.values()}
    tables = {count: numpy.array([count(*pair) for pair in pairs]) for count in counters}
    draws = numpy.random.default_rng(0).integers(len(pairs), size=(1000, len(pairs)))
    row = {}
    for title, (count, name) in COLUMNS.items():
        value, *samples = (measures(*tables[count][own].sum(0))[name] for own in (..., *draws))
        row[title] = [float(value), *numpy.percentile(samples, [2.5, 97.5]).tolist()]
    return row


if __name__ == "__main__":
    typer.run(main)

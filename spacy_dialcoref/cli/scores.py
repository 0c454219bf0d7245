"""What `score` and `evaluate` share: reading a key, and showing scores."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from ..dialogue import LAYERS, Dialogue, is_partial
from ..errors import InputError, warn
from ..formats.tokens import Tokenise, plain_tokens
from .inputs import Inputs

AsJson = Annotated[bool, Option("--json", help="Print fractions as JSON, not a table.")]
WithIntervals = Annotated[
    bool, Option("--intervals", help="Add 95% bootstrap intervals over documents.")
]

_TRACKS = {
    "identity": "Identity",
    "non_referring": "Non-referring",
    "deixis": "Discourse deixis",
    "bridging": "Bridging",
}
_METRICS = {
    "conll": "CoNLL",
    "muc": "MUC",
    "bcub": "B-cubed",
    "ceafe": "CEAF-e",
    "ceafm": "CEAF-m",
    "lea": "LEA",
    "blanc": "BLANC",
}
_INTERVALS = {"intervals": "95% intervals", "difference": "Less the baseline"}
_HEADLINES = {"identity": "Identity CoNLL", "deixis": "Deixis CoNLL", "bridging": "Bridging entity"}


def read_tokenised(path: Path, tokenise: Tokenise = plain_tokens) -> list[Dialogue]:
    dialogues = Inputs([path], tokenise=tokenise).dialogues()
    if not all(dialogue.is_tokenised for dialogue in dialogues):
        raise InputError("this is a transcript, but scoring needs CONLL-UA or CorefUD", path)
    return dialogues


def read_key(path: Path, tokenise: Tokenise = plain_tokens) -> list[Dialogue]:
    keys = read_tokenised(path, tokenise)
    if not keys:
        raise InputError("the key holds no document", path)
    missing = LAYERS.difference(*(key.layers for key in keys))
    if missing and not all(map(is_partial, keys)):
        warn(f"{path}: the key does not annotate {', '.join(sorted(missing))}; those score 0")
    return keys


def table(scores: dict[str, Any]) -> str:
    """The scores as percentages."""
    return "".join(f"{line}\n" for line in _lines(scores))


def _lines(scores: dict[str, Any]) -> Iterator[str]:
    yield row("", "Precision", "Recall", "F1")
    for track, title in _TRACKS.items():
        if track not in scores:
            continue
        if "f1" in scores[track]:
            yield row(title, *scores[track].values())
            continue
        yield title
        for name, values in scores[track].items():
            cells = ("", "", values) if name == "conll" else values.values()
            yield row(f"  {_METRICS.get(name, name.capitalize())}", *cells)
    if "pronouns" in scores:
        yield row("Pronouns", *scores["pronouns"].values())
        yield row('"You" in a crowd', *scores["addressees"].values())
    if "links" in scores:
        yield "Links, one by one"
        for layer, own in scores["links"].items():
            yield row(f"  {_TRACKS[layer]}", own["precision"], own["recall"], own["f1"])
    for section, title in _INTERVALS.items():
        if section in scores:
            yield ""
            yield row(title, "F1", "Low", "High")
            for track, values in scores[section].items():
                yield row(f"  {_HEADLINES[track]}", *values.values())


def row(title: str, *cells: str | float) -> str:
    texts = (cell if isinstance(cell, str) else f"{100 * cell:.2f}" for cell in cells)
    return f"{title:<18}" + "".join(f"{text:>10}" for text in texts)

"""The `evaluate` command."""

import json
from collections.abc import Iterator
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from .. import scoring
from ..dialogue import Dialogue, is_checked, is_partial
from ..english import with_participants
from ..errors import DialcorefError, InputError
from ..evaluation.reliability import score_links
from ..scoring.pronouns import score_addressees, score_pronouns
from ..scoring.shared_task import PHASES
from .inputs import spacy_tokens
from .model import load_model
from .options import DEFAULT_MODEL, GpuId, Links, Model, Precision
from .output import write_output
from .scores import AsJson, WithIntervals, read_key, table

Phase = StrEnum("Phase", {given: name.replace(" ", "-") for given, name in PHASES.items()})  # type: ignore[misc]


def evaluate(
    files: Annotated[
        list[Path], Argument(metavar="KEY...", help="Annotated corpora, or checked sheets.")
    ],
    model: Model = DEFAULT_MODEL,
    phase: Annotated[Phase, Option(help="Which of the key's spans the pipeline is given.")] = Phase[
        "nothing"
    ],
    live: Annotated[
        bool,
        Option("--live", help="Give the pipeline one turn at a time, as LiveConversation does."),
    ] = False,
    as_json: AsJson = False,
    intervals: WithIntervals = False,
    gpu_id: GpuId = -1,
    precision: Precision = None,
    links: Links = "all",
) -> None:
    """Resolve annotated corpora and score the result. Several are scored apart, then together."""
    if live and phase is not Phase["nothing"]:
        raise DialcorefError("--live finds its own mentions, so it takes no other --phase")
    # A fault in the last file should not wait for the model to finish the others.
    corpora = {str(path): read_key(path, spacy_tokens) for path in dict.fromkeys(files)}
    for name, keys in corpora.items():
        if not any(map(_is_annotated, keys)):
            raise InputError("there are no annotations to evaluate against", name)
    nlp = load_model(model, gpu_id, precision, links)

    from ..evaluation.phases import resolve_keys, resolve_live

    resolve = resolve_live if live else partial(resolve_keys, given=phase.name)
    pairs = {
        name: list(zip(keys, resolve(nlp, keys), strict=True)) for name, keys in corpora.items()
    }
    scores = _scores([pair for corpus in pairs.values() for pair in corpus], intervals)
    if len(pairs) > 1:
        scores["files"] = {name: _scores(corpus, intervals) for name, corpus in pairs.items()}
    scores["links_shown"] = links
    write_output([json.dumps(scores) + "\n"] if as_json else _tables(scores), None)


def _is_annotated(key: Dialogue) -> bool:
    checked = (is_checked(m) for entity in key.entities for m in entity.mentions)
    return any(checked) if is_partial(key) else bool(key.layers)


def _scores(pairs: list[tuple[Dialogue, Dialogue]], intervals: bool) -> dict[str, Any]:
    scores: dict[str, Any] = {
        "pronouns": score_pronouns(pairs),
        "addressees": score_addressees([(with_participants(key), own) for key, own in pairs]),
    }
    # A sheet marks too few mentions for the other measures.
    if full := [pair for pair in pairs if not is_partial(pair[0])]:
        scores = scoring.score_pairs(full) | scores | {"links": score_links(full)}
        if intervals:
            scores["intervals"] = scoring.intervals(full)
    return scores


def _tables(scores: dict[str, Any]) -> Iterator[str]:
    if "files" in scores:
        for name, own in scores["files"].items():
            yield f"{name if name.isprintable() else ascii(name)}\n{table(own)}\n"
        yield "All files\n"
    yield table(scores)
    yield f"\nScored with --links {scores['links_shown']}.\n"

"""`dialcoref rewrite`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from enum import StrEnum
from functools import partial
from typing import Annotated, Any

from typer import Option

from ..dialogue import Dialogue, Turn
from ..errors import DialcorefError
from ..formats.native.writer import json_line
from ..rewriting import DEFAULT_THRESHOLD, chunks, unresolved
from ..rewriting import rewrite as rewrite_dialogue
from ..rewriting.chunking import DEFAULT_MAX_WORDS, check_sizes
from ..rewriting.targets import pronouns_left
from . import options
from .engine import Engine
from .inputs import Inputs
from .output import write_output
from .running import resolving


class Style(StrEnum):
    replace_ = "replace"
    brackets = "brackets"


class Target(StrEnum):
    text = "text"
    json = "json"
    chunks = "chunks"


def rewrite(
    files: options.Files,
    style: Annotated[
        Style, Option(help="Put names in place of pronouns, or after them with every link.")
    ] = Style.replace_,
    to: Annotated[
        Target, Option("--to", help="json adds edits and unresolved pronouns; chunks suit search.")
    ] = Target.text,
    max_words: Annotated[int, Option(min=1, help="The size of a chunk.")] = DEFAULT_MAX_WORDS,
    overlap: Annotated[int, Option(min=0, help="Words that a chunk repeats of the last.")] = 0,
    threshold: Annotated[
        float, Option(min=0, max=1, help="The lowest confidence at which an edit is made.")
    ] = DEFAULT_THRESHOLD,
    participants: Annotated[bool, Option(help="Spell out I, we and you.")] = True,
    only: Annotated[
        str | None, Option(metavar="I,you,we", help="Of those three, spell out only these.")
    ] = None,
    descriptions: Annotated[bool, Option(help="Spell out phrases like 'that one' too.")] = False,
    output: options.Output = None,
    model: options.Model = options.DEFAULT_MODEL,
    gpu_id: options.GpuId = -1,
    precision: options.Precision = None,
    links: options.Links = "likely",
    processes: options.Processes = None,
    ray: options.Ray = None,
    format: options.Format = None,
    speakers: options.Speakers = None,
    names: options.Names = None,
    columns: options.Columns = None,
    encoding: options.Encoding = None,
) -> None:
    """Print the turns with their pronouns spelled out."""
    if only is not None:
        if not participants:
            raise DialcorefError("--only and --no-participants contradict each other")
        pronouns_left(only)  # A mistake is told before the model loads.
    check_sizes(max_words, overlap)
    settings: dict[str, Any] = {
        "style": style.value,
        "threshold": threshold,
        "participants": participants if only is None else only,
        "descriptions": descriptions,
    }
    writers: dict[str, Callable] = {
        "text": _as_text,
        "json": _as_json,
        "chunks": partial(_as_chunks, {"max_words": max_words, "overlap": overlap}),
    }
    inputs = Inputs(files, format, speakers, names, columns, encoding)
    engine = Engine(model, gpu_id, precision, processes, ray, links)
    with resolving(inputs, engine, output) as (dialogues, target):
        write_output(writers[to](dialogues, settings), target)


def _as_text(dialogues: Iterable[Dialogue], settings: dict[str, Any]) -> Iterator[str]:
    from .turn_text import turns_as_text

    for index, dialogue in enumerate(dialogues):
        turns = rewrite_dialogue(dialogue, **settings)
        yield "\n" * bool(index) + turns_as_text(turns)


def _as_json(dialogues: Iterable[Dialogue], settings: dict[str, Any]) -> Iterator[str]:
    for dialogue in dialogues:
        turns = zip(dialogue.turns, rewrite_dialogue(dialogue, **settings), strict=True)
        records = [asdict(turn) | _times(source) for source, turn in turns]
        left = unresolved(dialogue, **{key: settings[key] for key in ("threshold", "participants")})
        yield json_line({"id": dialogue.id, "turns": records, "unresolved": [*map(asdict, left)]})


def _as_chunks(
    sizes: dict[str, int], dialogues: Iterable[Dialogue], settings: dict[str, Any]
) -> Iterator[str]:
    for dialogue in dialogues:
        for number, chunk in enumerate(chunks(dialogue, **sizes, **settings)):
            yield json_line({"id": dialogue.id, "chunk": number, **asdict(chunk), "version": 1})


def _times(turn: Turn) -> dict[str, float]:
    times = {"start": turn.start, "end": turn.end}
    return {key: time for key, time in times.items() if time is not None}

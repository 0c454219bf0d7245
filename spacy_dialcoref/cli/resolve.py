"""`dialcoref resolve`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum
from pathlib import Path
from typing import Annotated

from typer import Option

from ..dialogue import Dialogue
from ..formats import FORMATS
from .model import resolve_dialogues
from .options import (
    DEFAULT_MODEL,
    Columns,
    Encoding,
    Files,
    Format,
    GpuId,
    Model,
    Output,
    Precision,
    Speakers,
    read_inputs,
)
from .output import wants_colour, write_output


class Target(str, Enum):
    text = "text"
    json = "json"
    conllua = "conllua"
    corefud = "corefud"
    html = "html"


def resolve(
    files: Files,
    to: Annotated[Target, Option("--to", help="The format to write.")] = Target.text,
    output: Output = None,
    model: Model = DEFAULT_MODEL,
    gpu_id: GpuId = -1,
    precision: Precision = None,
    format: Format = None,
    speakers: Speakers = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Find entities, deixis and bridging. Annotations in the input are ignored."""
    dialogues = read_inputs(files, format, speakers, columns, encoding)
    write_output(
        _render(resolve_dialogues(dialogues, model, gpu_id, precision), to, output), output
    )


def _render(dialogues: Iterable[Dialogue], to: Target, output: Path | None) -> Iterator[str]:
    if to is Target.text:
        from ..rendering import render_text

        colour = wants_colour(output)
        for index, dialogue in enumerate(dialogues):
            yield "\n" * bool(index) + render_text(dialogue, colour=colour).rstrip("\n") + "\n"
    elif to is Target.html:
        from ..rendering import render_html

        yield from render_html(dialogues)
    elif write := FORMATS[to.value].write:
        yield from write(dialogues)

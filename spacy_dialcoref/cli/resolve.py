"""`dialcoref resolve`."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from ..dialogue import Dialogue
from ..errors import DialcorefError, InputError
from ..formats import FORMATS
from ..formats.parquet import write_parquet
from ..formats.sheet import review_sheet
from . import options
from .engine import Engine
from .inputs import Inputs, holds_corrections
from .output import is_standard, wants_colour, write_output
from .running import resolving


class Target(StrEnum):
    text = "text"
    json = "json"
    conllua = "conllua"
    corefud = "corefud"
    markup = "markup"
    sheet = "sheet"
    html = "html"
    parquet = "parquet"


def resolve(
    files: options.Files,
    to: Annotated[Target, Option("--to", help="The format to write.")] = Target.text,
    output: options.Output = None,
    most: Annotated[
        int | None,
        Option(metavar="N", min=1, help="A sheet asks about only the N most doubtful pronouns."),
    ] = None,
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
    """Find entities, deixis and bridging. Only a sheet's checked answers are kept."""
    if to is Target.parquet and is_standard(output):
        raise DialcorefError("--to parquet writes a binary file; name it with -o")
    if most is not None and to is not Target.sheet:
        raise DialcorefError("--most limits a sheet, so it needs --to sheet")
    if output and output.is_file() and holds_corrections(output):
        raise InputError("this sheet has corrections, so it is not replaced", output)
    inputs = Inputs(files, format, speakers, names, columns, encoding)
    engine = Engine(model, gpu_id, precision, processes, ray, links)
    with resolving(inputs, engine, output) as (dialogues, target):
        if to is Target.parquet and target:
            write_parquet(dialogues, target)
        elif to is Target.sheet:
            write_output(review_sheet(dialogues, most), target)
        else:
            write_output(_render(dialogues, to, output), target)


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

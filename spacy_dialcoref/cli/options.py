"""The arguments that commands share. Give each option the default None, unless one is named."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..dialogue import Dialogue
from ..formats import FORMATS, read
from .docbin import read_docbin

DEFAULT_MODEL = "en_dialcoref"

Files = Annotated[
    list[Path], Argument(metavar="FILE...", help="Transcripts or corpora; - is standard input.")
]
Output = Annotated[
    Path | None, Option("--output", "-o", help="Write to this file, not to standard output.")
]
Model = Annotated[str, Option("--model", metavar="NAME_OR_DIR", help="The pipeline to run.")]
GpuId = Annotated[int, Option("--gpu-id", metavar="N", help="The GPU to use; -1 is the CPU.")]
Precision = Annotated[
    str | None,
    Option(
        "--precision",
        metavar="NAME",
        help="The encoder's arithmetic: auto (the fastest here), float32, bfloat16 or int8.",
    ),
]
Format = Annotated[
    str | None,
    Option(
        "--format",
        metavar="NAME",
        help=f"The input's format: {', '.join(FORMATS)} or spacy. By default, told from content.",
    ),
]
Speakers = Annotated[
    list[str] | None,
    Option(
        "--speakers",
        metavar="A,B",
        help="The only names that count as labels in 'Name: text' lines. "
        "Separate them with semicolons if a name has a comma.",
    ),
]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="ROLE=NAME",
        help="The column or JSON key that holds the text, speaker, conversation, start or end, "
        "as in --column text=Body. May be repeated.",
    ),
]
Encoding = Annotated[
    str | None,
    Option("--encoding", metavar="NAME", help="If not UTF-8, UTF-16, UTF-32 or Windows-1252."),
]


def read_inputs(
    files: Iterable[Path],
    format: str | None = None,
    speakers: list[str] | None = None,
    columns: list[str] | None = None,
    encoding: str | None = None,
) -> Iterator[Dialogue]:
    """Stream the conversations of every file, in order."""
    names = [
        name.strip()
        for value in speakers or ()
        for name in value.split(";" if ";" in value else ",")
        if name.strip()
    ]
    roles = dict(column.partition("=")[::2] for column in columns or ())
    files = list(files)
    for file in files:
        # A mistyped last name should not wait for hours of work on the others.
        if str(file) != "-":
            file.stat()
    for file in files:
        if format == "spacy" or (format is None and file.suffix == ".spacy"):
            yield from read_docbin(file)
        else:
            yield from read(
                file, format=format, speakers=names or None, columns=roles, encoding=encoding
            )

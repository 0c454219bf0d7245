"""The arguments that commands share. Give each option the default None, unless one is named."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..bulk.paths import find_files
from ..dialogue import Dialogue
from ..errors import InputError
from ..formats import FORMATS, read
from .docbin import read_docbin
from .output import output_stats

DEFAULT_MODEL = "en_dialcoref"

Files = Annotated[
    list[Path],
    Argument(
        metavar="FILE...",
        help="Files, folders or patterns such as 'calls/**/*.vtt'; - is standard input.",
    ),
]
Output = Annotated[
    Path | None, Option("--output", "-o", help="Write to this file, not to standard output.")
]
Model = Annotated[
    str,
    Option(
        "--model", metavar="NAME_OR_DIR", help="The pipeline to run, such as en_dialcoref:fast."
    ),
]
GpuId = Annotated[int, Option("--gpu-id", metavar="N", help="The GPU to use; -1 is the CPU.")]
Precision = Annotated[
    str | None,
    Option(
        "--precision",
        metavar="NAME",
        help="The encoder's arithmetic: auto (by the processor), float32, bfloat16 or int8.",
    ),
]
Processes = Annotated[
    int | None,
    Option("--processes", metavar="N", min=1, help="How many processes run the model at once."),
]
Ray = Annotated[
    str | None,
    Option("--ray", metavar="ADDRESS", help="Run the model on this Ray cluster; auto finds it."),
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
    output: Path | None = None,
) -> Iterator[Dialogue]:
    """Stream the conversations of every file, in order."""
    return (
        dialogue for _, dialogue in read_named(files, format, speakers, columns, encoding, output)
    )


def read_named(
    paths: Iterable[Path],
    format: str | None,
    speakers: list[str] | None,
    columns: list[str] | None,
    encoding: str | None,
    output: Path | None,
    on_error: Callable[[InputError], None] | None = None,
) -> Iterator[tuple[str, Dialogue]]:
    """Each conversation with its file's name. A lone file that cannot be read is never skipped."""
    names = [
        name.strip()
        for value in speakers or ()
        for name in value.split(";" if ";" in value else ",")
        if name.strip()
    ]
    roles = dict(column.partition("=")[::2] for column in columns or ())
    files = find_files(paths, output_stats(output))
    first = list(islice(files, 2))
    for file in chain(first, files):
        try:
            if format == "spacy" or (format is None and file.suffix == ".spacy"):
                dialogues = read_docbin(file)
            else:
                dialogues = read(
                    file,
                    format=format,
                    speakers=names or None,
                    columns=roles,
                    encoding=encoding,
                    on_error=on_error,
                )
            for dialogue in dialogues:
                yield "<stdin>" if str(file) == "-" else str(file), dialogue
        except (InputError, OSError) as error:
            if on_error is None or len(first) == 1:
                raise
            on_error(
                error
                if isinstance(error, InputError)
                else InputError(error.strerror or str(error), file)
            )

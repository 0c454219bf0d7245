"""The arguments that commands share. Give each option the default None, unless one is named."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..formats import FORMATS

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
        "--model", metavar="NAME_OR_DIR", help="The pipeline to run, such as en_dialcoref:small."
    ),
]
GpuId = Annotated[int, Option("--gpu-id", metavar="N", help="The GPU to use; -1 is the CPU.")]
Precision = Annotated[
    str | None,
    Option(
        "--precision",
        metavar="NAME",
        help="The encoder's arithmetic: auto, float32, bfloat16 or int8.",
    ),
]
Links = Annotated[
    str,
    Option(
        "--links",
        metavar="WHICH",
        help="The deixis and bridging links to give: likely (likelier right than wrong), "
        "or all (the best F).",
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
Names = Annotated[
    list[str] | None,
    Option(
        "--name",
        metavar="LABEL=NAME",
        help="Who is behind a speaker's label, as in --name SPEAKER_00=Mara. May be repeated.",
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

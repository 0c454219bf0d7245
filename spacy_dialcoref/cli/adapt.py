"""The `adapt` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..english import with_participants
from ..errors import DialcorefError, InputError
from ..files import replacing_folder
from . import options
from .inputs import Inputs
from .model import check_replaceable, load_model
from .output import report, write_output
from .scores import row

_TITLES = {"you": '"You" in a crowd', "identity": "Identity links"}


def adapt(
    files: Annotated[
        list[Path], Argument(metavar="FILE...", help="Checked sheets, or any annotated files.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="For the result.")],
    model: options.Model = options.DEFAULT_MODEL,
    gpu_id: options.GpuId = -1,
) -> None:
    """Teach a pipeline your own talk. It is saved only if it does better on held-out talk."""
    check_replaceable(output)
    keys = []
    for path in dict.fromkeys(files):
        if path.resolve().is_relative_to(output.resolve()):
            raise InputError(f"this would be lost when {output} is replaced; move it", path)
        keys += (own := Inputs([path]).dialogues())
        if not any(key.layers for key in own):
            advice = "`dialcoref resolve --to sheet` makes a sheet to correct"
            raise InputError(f"this has no annotations to learn from; {advice}", path)

    from ..training import adaptation

    result = adaptation.adapt(load_model(model, gpu_id), list(map(with_participants, keys)))
    lines = [row("Held-out F1", "Links", "Before", "After")]
    for name, links, before, after in result.changes:
        lines.append(row(_TITLES.get(name, name.capitalize()), f"{links:,}", before, after))
    write_output((f"{line}\n" for line in lines), None)
    if not result.weights:
        raise DialcorefError(
            "nothing was gained on the held-out talk beyond chance, so no pipeline was written. "
            "Check more answers, or keep the pipeline as it is"
        )
    with replacing_folder(output) as draft:
        result.apply(load_model(model, gpu_id)).to_disk(draft)
    report("note", f"saved. Use it with --model {output}, or spacy.load({str(output)!r})")

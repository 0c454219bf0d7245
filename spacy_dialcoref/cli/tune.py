"""The `tune` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..files import replacing_folder
from .model import check_replaceable, load_model
from .options import GpuId
from .output import report


def tune(
    model: Annotated[str, Argument(metavar="MODEL", help="A trained pipeline's folder or name.")],
    files: Annotated[
        list[Path], Argument(metavar="KEY...", help="Annotated corpora that it never trained on.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="For the result.")],
    calibrate_only: Annotated[
        bool, Option("--calibrate-only", help="Keep the pipeline's thresholds.")
    ] = False,
    eight_bit: Annotated[
        bool,
        Option(
            "--eight-bit",
            help="Save the encoder in eight bits. One with no adapters then needs no download.",
        ),
    ] = False,
    gpu_id: GpuId = -1,
) -> None:
    """Choose a pipeline's thresholds, calibrate its confidences, and save it at half the size."""
    check_replaceable(output)
    nlp = load_model(model, gpu_id, "float32")

    from ..evaluation import finishing
    from ..training.corpus import load_dialogues

    settings, scores = finishing.tune(
        nlp,
        load_dialogues(nlp, files),
        lambda line: report("note", line),
        thresholds=not calibrate_only,
    )
    result = finishing.finished(Path(nlp.path or model), settings, eight_bit=eight_bit)
    result.meta["performance"] = scores
    with replacing_folder(output) as draft:
        result.to_disk(draft)

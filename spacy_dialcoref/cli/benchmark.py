"""`dialcoref benchmark`."""

import json
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import DialcorefError, InputError
from ..evaluation.benchmark.jobs import BASELINE, QUICK, Setup, Sizes, run_apart
from ..evaluation.benchmark.summary import describe_results
from ..evaluation.benchmark.texts import Texts
from .inputs import Inputs
from .model import announcing_downloads, load_model
from .options import DEFAULT_MODEL, GpuId, Model, Precision
from .output import report, write_output


class Part(StrEnum):
    speed = "speed"
    agreement = "agreement"
    scaling = "scaling"
    chats = "chats"
    live = "live"


def benchmark(
    files: Annotated[
        list[Path] | None,
        Argument(metavar="[FILE]...", help="Conversations to use in place of the bundled ones."),
    ] = None,
    only: Annotated[
        list[Part] | None, Option("--only", help="Measure just this. May be repeated.")
    ] = None,
    quick: Annotated[bool, Option("--quick", help="Use small sizes, and no repeats.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON, not a table.")] = False,
    model: Model = DEFAULT_MODEL,
    baseline: Annotated[
        str, Option("--baseline", metavar="NAME_OR_DIR", help="The encoder to compare with.")
    ] = BASELINE,
    gpu_id: GpuId = -1,
    precision: Precision = None,
) -> None:
    """Measure speed and memory on this machine, beside a bare pass of distilroberta."""
    texts = Texts.of(Inputs(files).dialogues()) if files else Texts.bundled()
    if not texts.chats and not texts.meetings:
        raise InputError("there are no words to measure on", ", ".join(map(str, files or ())))
    setup = Setup(
        texts,
        QUICK if quick else Sizes(),
        gpu_id,
        load_pipeline=partial(load_model, model, gpu_id, precision),
        load_baseline=partial(_load_baseline, baseline, gpu_id),
    )
    results: dict[str, Any] = {"machine": {}}
    for part in dict.fromkeys(only or Part):
        # The pipeline comes first, so that a wrong --model or --gpu-id is reported at once.
        for job in ["pipeline", "baseline"] if part is Part.speed else [part.value]:
            report("measuring", job)
            found = run_apart(job, setup)
            results["machine"] |= found.pop("machine")
            results |= found
    write_output([json.dumps(results) + "\n"] if as_json else describe_results(results), None)


def _load_baseline(name: str, gpu_id: int) -> Any:
    from ..evaluation.benchmark.baseline import Baseline

    try:
        with announcing_downloads():
            return Baseline(name, gpu_id)
    except DialcorefError as error:
        reason = str(error).splitlines()[0]
        raise DialcorefError(
            f"{reason}\nWith no network, give --baseline a copy's folder."
        ) from None

"""Running each measurement in a new process, so that it has its own load time and peak memory."""

import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from multiprocessing import get_context
from typing import Any

from .texts import Texts, count_words

BASELINE = "distilbert/distilroberta-base"
SUBJECTS = ("baseline", "encoder", "pipeline")
KINDS = ("chats", "meetings")


@dataclass(frozen=True)
class Sizes:
    """speed_words: of each kind of conversation; all there are if None."""

    speed_words: int | None = None
    repeats: int = 2
    meeting_words: int = 77_000
    chats: int = 10_000
    live_turn: int = 1000


QUICK = Sizes(speed_words=2000, repeats=1, meeting_words=7700, chats=400, live_turn=100)


@dataclass(frozen=True)
class Setup:
    """load_pipeline, load_baseline: called in the new process, so they must pickle."""

    texts: Texts
    sizes: Sizes
    gpu_id: int
    load_pipeline: Callable[[], Any]
    load_baseline: Callable[[], Any]


def run_apart(job: str, setup: Setup) -> dict[str, Any]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_run, job, setup).result()


def _run(job: str, setup: Setup) -> dict[str, Any]:
    started = time.perf_counter()
    # Only here, since importing torch and spaCy is part of the load time.
    for library in ("torch", "spacy", "spacy_transformers"):
        import_module(library)
    import_seconds = time.perf_counter() - started
    from ...encoder.layer import encoders_of
    from . import measures, meters

    texts, sizes = setup.texts, setup.sizes
    machine: dict[str, Any] = {}
    loaded = setup.load_baseline() if job == "baseline" else setup.load_pipeline()

    def measure(dialogues: list) -> dict[str, float]:
        if job == "baseline":
            return {"seconds": loaded.seconds(dialogues)}
        return measures.time_pipeline(loaded, dialogues)

    # The first call opens the runtime, and reads mapped weights from disk.
    measure([texts.meeting(1)])
    load_seconds = time.perf_counter() - started
    if job != "baseline":
        precision = str(encoders_of(loaded)[0].prediction_type).removeprefix("torch.")
        machine = {**meters.describe_machine(setup.gpu_id), "precision": precision}
    if job == "scaling":
        result = measures.measure_scaling(loaded, texts, sizes.meeting_words)
    elif job == "chats":
        result = measures.measure_chats(loaded, texts, sizes.chats)
    elif job == "live":
        result = measures.measure_live(loaded, texts, sizes.live_turn)
    elif job == "agreement":
        kinds = texts.kinds(sizes.speed_words).values()
        result = measures.measure_agreement(loaded, [d for own in kinds for d in own])
    else:
        result = {"load_seconds": load_seconds, "import_seconds": import_seconds}
        for kind, dialogues in texts.kinds(sizes.speed_words).items():
            runs = [measure(dialogues) for _ in range(sizes.repeats)]
            best, words = min(runs, key=lambda run: run["seconds"]), count_words(dialogues)
            result[kind] = {"words": words, "words_per_second": words / best["seconds"], **best}
        result["peak_megabytes"] = meters.peak_megabytes()
    encoder = {"encoder": _encoder_part(result)} if job == "pipeline" else {}
    return {"machine": machine, job: result, **encoder}


def _encoder_part(pipeline: dict[str, Any]) -> dict[str, Any]:
    result = dict(pipeline)
    for kind in pipeline.keys() & KINDS:
        words, seconds = pipeline[kind]["words"], pipeline[kind].pop("encoder_seconds")
        result[kind] = {"words": words, "words_per_second": words / seconds, "seconds": seconds}
    return result

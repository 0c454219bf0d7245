"""The sequential search of Li et al. (2022), sections 2.4.3, 3.2.2 and 4.3.2."""

import json
import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import spacy

from spacy_dialcoref.dialogue import Dialogue
from spacy_dialcoref.errors import InputError
from spacy_dialcoref.evaluation.tuning import OBJECTIVES, Replay, sweep
from spacy_dialcoref.files import write_file
from spacy_dialcoref.pipeline.loading import load_pipeline
from spacy_dialcoref.training.corpus import load_dialogues
from spacy_dialcoref.training.stages import assemble

from .plan import Corpora, pretrained
from .runs import Job, Runner

_TEST = re.compile(r"(?<![a-z])test(?![a-z])", re.IGNORECASE)
_WIDTH = "components.mention_extractor.model.proposals.max_width"
_TYPE_WEIGHTS = (0.5, 1.0, 10.0, 100.0, 500.0, 800.0)


@dataclass(frozen=True)
class Stage:
    """after: the stages before it in the pipeline. swept: a setting that needs no training."""

    objective: str
    grid: dict[str, Sequence[Any]]
    after: tuple[str, ...] = ()
    pretraining: Sequence[int] = ()
    swept: tuple[str, str, Sequence[Any]] | None = None
    epochs: int = 30


# By config, in the order of the search.
STAGES = {
    "mentions": Stage(
        "identity",
        {_WIDTH: (5, 10, 30), "components.mention_extractor.type_weight": _TYPE_WEIGHTS},
        pretraining=(10, 15, 20),
    ),
    "coref": Stage(
        "identity",
        {},
        after=("mentions",),
        pretraining=(10, 15, 20),
        swept=("dialogue_coref", "dummy_score", [float(score) for score in range(11)]),
    ),
    "nonref": Stage(
        "identity",
        {"components.nonref_filter.type_weight": _TYPE_WEIGHTS},
        after=("mentions", "coref"),
    ),
    "deixis": Stage(
        "deixis",
        {"components.deixis_resolver.type_weight": sorted((5.0, *_TYPE_WEIGHTS))},
        swept=("deixis_resolver", "utterances", range(10, 0, -1)),
    ),
    "bridging": Stage("bridging", {}, after=("mentions",), epochs=25),
}


def validation_keys(path: Path) -> list[Dialogue]:
    """Refuses a test file by its name or its folder's, and a renamed one by its documents' ids."""
    files = sorted(path.rglob("*.spacy")) if path.is_dir() else [path]
    for file in (file.resolve() for file in files):
        if _TEST.search(file.name) or file.parent.name.lower() == "test":
            raise InputError("this is a test file, and the search takes validation data", file)
    keys = load_dialogues(spacy.blank("en"), path)
    for key in keys:
        if _TEST.search(key.id.rpartition("/")[0]):
            raise InputError(f"{key.id} is test data, and the search takes validation data", path)
    return keys


def search(runner: Runner, corpora: Corpora, stages: dict[str, Stage]) -> dict[str, Any]:
    """Leaves each stage's best pipeline in best/STAGE, and every score in search.json."""
    keys = validation_keys(runner.validation)
    runner, best = replace(runner, keep_checkpoints=True), runner.folder / "best"
    results: dict[str, Any] = {}
    for config, stage in stages.items():
        earlier = [best / name for name in stage.after]
        trials: list[dict[str, Any]] = []
        for jobs in _trials(config, stage, corpora, best):
            for job in jobs:
                print(f"Training {job.name}", flush=True)
                replace(runner, keep_checkpoints=job is jobs[-1]).train(job)
            checkpoint, score = _best_checkpoint(runner.folder / job.name, earlier, keys, stage)
            pretraining = jobs[0].epochs if job.start else 0
            trial = {"settings": job.overrides, "pretraining": pretraining, "score": score}
            trials.append({**trial, "checkpoint": str(checkpoint)})
        winner: dict[str, Any] = dict(max(trials, key=lambda trial: trial["score"]))
        nlp = load_pipeline(winner["checkpoint"])
        if stage.swept:
            component, setting, values = stage.swept
            replay = Replay(assemble([*earlier, winner["checkpoint"]]), keys)
            value, scores = sweep(replay, component, setting, values, objective=stage.objective)
            nlp.get_pipe(component).cfg[setting] = value  # type: ignore[attr-defined]
            winner |= {setting: value, "score": max(scores), "sweep": scores}
        best.mkdir(exist_ok=True)
        nlp.to_disk(best / config)
        results[config] = {"best": winner, "trials": trials}
        write_file(runner.folder / "search.json", json.dumps(results, indent=1) + "\n")
        print(f"{config}: {json.dumps(winner)}", flush=True)
    return results


def _trials(config: str, stage: Stage, corpora: Corpora, best: Path) -> list[list[Job]]:
    pretraining = stage.pretraining if corpora.ontonotes else ()
    fixed = {"paths.extractor": str(best / "mentions")} if config == "bridging" else {}
    trials = []
    for epochs, *values in product(pretraining or [0], *stage.grid.values()):
        name = "-".join(map(str, [config, epochs, *values]))
        overrides = dict(zip(stage.grid, values, strict=True)) | fixed
        job = Job(name, config, corpora.everything, stage.epochs, overrides)
        trials.append(pretrained(job, corpora.ontonotes if epochs else (), epochs))
    return trials


def _best_checkpoint(
    run: Path, earlier: list[Path], keys: list[Dialogue], stage: Stage
) -> tuple[Path, float]:
    """Removes the others, since each holds a whole encoder."""
    checkpoints = sorted(run.glob("checkpoints/step-*"), key=lambda path: int(path.name[5:]))
    scores = {
        path: OBJECTIVES[stage.objective](Replay(assemble([*earlier, path]), keys).pairs())
        for path in checkpoints
        if path.name != "step-0"
    }
    winner = max(scores, key=scores.__getitem__)
    for path in set(checkpoints) - {winner}:
        shutil.rmtree(path)
    return winner, scores[winner]

"""The loop of `spacy train`, made so that it can be stopped and continued with the same result.

Every step seeds all random generators from the run's seed and its own number, so there is no
random state to save, on any device. The place in the data is found by drawing the batches again,
which works for any reader, augmenter and batcher.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, field
from itertools import count, repeat
from math import isfinite
from time import monotonic
from typing import IO, Any, NoReturn

from spacy.schemas import ConfigSchemaTraining
from spacy.training import Example
from spacy.training import loop as spacy_loop
from spacy.training.initialize import init_nlp
from spacy.util import registry, resolve_dot_names
from thinc.api import Config, fix_random_seed

from ..errors import DialcorefError
from ..files import replacing_folder
from .optimizer import dump_optimizer, has_finite_moments, load_optimizer
from .run import BEST, CHECKPOINTS, LAST, Run

# Evaluations can be hours apart.
_SECONDS_BETWEEN_SAVES = 300


@dataclass
class Progress:
    """losses: since the last evaluation. pipelines: the folders that these weights belong in."""

    seed: int
    steps: int = 0
    epoch: int = 0
    words: int = 0
    seconds: float = 0.0
    losses: dict[str, float] = field(default_factory=dict)
    evaluations: list[dict[str, Any]] = field(default_factory=list)
    pipelines: list[str] = field(default_factory=list)


class Trainer:
    """Steps count from 0 to `max_steps`, both included, as they do in `spacy train`."""

    def __init__(self, config: Config, run: Run, *, gpu_id: int, keep_checkpoints: bool) -> None:
        self.run, self.keep_checkpoints = run, keep_checkpoints
        self.nlp = nlp = init_nlp(config, use_gpu=gpu_id)
        filled = nlp.config.interpolate()
        settings = registry.resolve(filled["training"], schema=ConfigSchemaTraining)  # type: ignore[arg-type]
        self.settings, self.optimizer = settings, settings["optimizer"]
        for name in ("eval_frequency", "accumulate_gradient"):
            if settings[name] < 1:
                raise DialcorefError(f"training.{name} must be 1 or more, not {settings[name]}.")
        train, dev = resolve_dot_names(filled, [settings["train_corpus"], settings["dev_corpus"]])
        self._batches = spacy_loop.create_train_batches(
            nlp, train, settings["batcher"], settings["max_epochs"]
        )
        self._score = spacy_loop.create_evaluation_callback(nlp, dev, settings["score_weights"])
        self._before_to_disk = spacy_loop.create_before_to_disk_callback(settings["before_to_disk"])
        dropout, seed = settings["dropout"], settings["seed"]
        self._dropouts = repeat(dropout) if isinstance(dropout, float) else dropout
        self._trained: dict[str, Any] = {
            name: pipe
            for name, pipe in nlp.pipeline
            if getattr(pipe, "is_trainable", False) and name not in settings["frozen_components"]
        }
        self._models = {name: pipe.model for name, pipe in self._trained.items()}
        self.progress = Progress(random.getrandbits(32) if seed is None else seed)
        self._next_save = monotonic() + _SECONDS_BETWEEN_SAVES

    def restore(self) -> int:
        """Go back to the run's checkpoint, if it has one. Returns the number of steps done."""
        if state := self.run.load_state():
            self.progress = Progress(**state["progress"])
            for name, pipe in self._trained.items():
                pipe.from_bytes(state["components"][name], exclude=["vocab"])
            load_optimizer(self.optimizer, self._models, state["optimizer"])
            self._publish()
            for _ in zip(range(self.progress.steps), self._draw(0), strict=False):
                next(self._dropouts)
                self.optimizer.step_schedules()
        return self.progress.steps

    def train(self, *, stdout: IO, stderr: IO, should_stop: Callable[[], bool]) -> None:
        progress = self.progress
        with self.nlp.select_pipes(disable=self.settings["frozen_components"]):
            log, close_log = self.settings["logger"](self.nlp, stdout, stderr)
        try:
            for evaluation in progress.evaluations:
                log(evaluation)
            for _ in range(self._steps_since_evaluation()):
                log(None)
            batches = self._draw(progress.steps)
            while not self._is_done() and (drawn := next(batches, None)):
                self._update(*drawn)
                is_due = (progress.steps - 1) % self.settings["eval_frequency"] == 0
                log(self._evaluate() if is_due else None)
                stopping = should_stop()
                if not is_due and (stopping or monotonic() > self._next_save):
                    self._save([LAST])
                if stopping:
                    return
            if not progress.steps:
                raise DialcorefError("The training corpus gave no batch.")
            if self._steps_since_evaluation():
                log(self._evaluate())
            self.run.finish(progress.evaluations)
        finally:
            close_log()

    def _draw(self, first_step: int) -> Iterator[tuple[int, list[Example]]]:
        for step in count(first_step):
            fix_random_seed(random.Random(f"{self.progress.seed}/{step}").getrandbits(32))
            if (drawn := next(self._batches, None)) is None:
                return
            yield drawn

    def _update(self, epoch: int, batch: list[Example]) -> None:
        settings, progress, started = self.settings, self.progress, monotonic()
        if settings["before_update"]:
            settings["before_update"](self.nlp, {"step": progress.steps, "epoch": epoch})
        dropout = next(self._dropouts)
        for examples in spacy_loop.subdivide_batch(batch, settings["accumulate_gradient"]):
            progress.losses = self.nlp.update(
                examples,
                drop=dropout,
                losses=progress.losses,
                sgd=False,  # type: ignore[arg-type]
                exclude=settings["frozen_components"],
                annotates=settings["annotating_components"],
            )
        progress.losses = {name: float(loss) for name, loss in progress.losses.items()}
        progress.steps, progress.epoch = progress.steps + 1, epoch
        for name, loss in progress.losses.items():
            if not isfinite(loss):
                self._diverged(f"the loss of {name} is {loss}")
        for pipe in self._trained.values():
            pipe.finish_update(self.optimizer)
        self.optimizer.step_schedules()
        progress.words += sum(map(len, batch))
        progress.seconds += monotonic() - started

    def _evaluate(self) -> dict[str, Any]:
        """Score the weights and save them. Returns what spaCy's loggers take."""
        progress, step = self.progress, self.progress.steps - 1
        with self.nlp.use_params(self.optimizer.averages):
            score, scores = self._score()
        names = [LAST]
        if all(score >= earlier["score"] for earlier in progress.evaluations):
            names.append(BEST)
        if self.keep_checkpoints:
            names.append(f"{CHECKPOINTS}/step-{step}")
        evaluation = {
            "epoch": progress.epoch,
            "step": step,
            "score": float(score),
            "other_scores": scores,
            "losses": progress.losses,
            "seconds": int(progress.seconds),
            "words": progress.words,
        }
        progress.evaluations.append(evaluation)
        progress.losses = {}
        self._save(names)
        return {**evaluation, "output_path": str(self.run.folder / LAST)}

    def _steps_since_evaluation(self) -> int:
        evaluations = self.progress.evaluations
        return self.progress.steps - 1 - evaluations[-1]["step"] if evaluations else 0

    def _is_done(self) -> bool:
        if not self.progress.evaluations:
            return False
        step, settings = self.progress.steps - 1, self.settings
        best = max(self.progress.evaluations, key=lambda evaluation: evaluation["score"])
        return 0 < settings["patience"] <= step - best["step"] or 0 < settings["max_steps"] <= step

    def _save(self, pipelines: list[str]) -> None:
        if not has_finite_moments(self.optimizer):
            self._diverged("a gradient is not finite")
        self.progress.pipelines = pipelines
        components = {name: p.to_bytes(exclude=["vocab"]) for name, p in self._trained.items()}
        optimizer = dump_optimizer(self.optimizer, self._models)
        self.run.save_state(
            {"progress": asdict(self.progress), "components": components, "optimizer": optimizer}
        )
        self._publish()
        self._next_save = monotonic() + _SECONDS_BETWEEN_SAVES

    def _publish(self) -> None:
        with self.nlp.select_pipes(disable=self.settings["frozen_components"]):
            spacy_loop.update_meta(self.settings, self.nlp, self.progress.evaluations[-1])
        with self.nlp.use_params(self.optimizer.averages):
            nlp = self._before_to_disk(self.nlp)
            for name in self.progress.pipelines:
                with replacing_folder(self.run.folder / name) as draft:
                    nlp.to_disk(draft)

    def _diverged(self, cause: str) -> NoReturn:
        raise DialcorefError(
            f"Training stopped at step {self.progress.steps - 1}: {cause}. What was saved before "
            f"is unharmed, in {self.run.folder}. Try a lower learning rate, with --restart."
        )

"""Scoring the systems, and setting the scores beside the papers' in Markdown."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy
import srsly

from spacy_dialcoref import scoring
from spacy_dialcoref.errors import InputError
from spacy_dialcoref.evaluation.phases import resolve_keys
from spacy_dialcoref.evaluation.tuning import OBJECTIVES
from spacy_dialcoref.files import write_file
from spacy_dialcoref.training.corpus import load_dialogues
from spacy_dialcoref.training.stages import assemble

from .plan import System
from .runs import Runner

_DOMAINS = {"light": "LIGHT", "ami": "AMI", "persuasion": "Persuasion", "switchboard": "Swbd."}
_MEASURES = {**OBJECTIVES, "mentions": lambda pairs: scoring.score_markables(pairs)["f1"]}


class Report:
    """`results` holds percentages, by track, system and domain, and each model's cost."""

    def __init__(self, runner: Runner, keys: Path) -> None:
        paths = [keys / f"{domain}.spacy" for domain in _DOMAINS]
        nlp = spacy.blank("en")
        self.keys = {path.stem: load_dialogues(nlp, path) for path in paths if path.is_file()}
        if not self.keys:
            raise InputError("no corpora are here: run `spacy project run convert`", keys)
        self.runner = runner
        self.results: dict[str, Any] = {"keys": keys.name, "scores": {}, "models": {}, "failed": {}}

    def add(self, system: System) -> None:
        nlp = assemble(map(self.runner.pipeline, system.steps))
        pairs = {
            domain: list(zip(keys, resolve_keys(nlp, keys, given=system.given), strict=True))
            for domain, keys in self.keys.items()
            if system.domain in (None, domain)
        }
        if system.domain is None:
            pairs["all"] = [pair for own in pairs.values() for pair in own]
        row = self.results["scores"].setdefault(system.track, {}).setdefault(system.name, {})
        row |= {name: round(100 * _MEASURES[system.track](own), 2) for name, own in pairs.items()}
        if system.domain is None:
            row["seconds"] = sum(self.runner.cost(step)["seconds"] for step in system.steps)

    def write(self, folder: Path) -> None:
        write_file(folder / "results.json", json.dumps(self.results, indent=1) + "\n")
        write_file(folder / "table.md", self.markdown())

    def markdown(self) -> str:
        return "\n".join([*self._tables(), *self._claims()]) + "\n"

    def _tables(self) -> Iterator[str]:
        yield f"Scores on the {self.results['keys']} set. The papers' test figures are in brackets."
        figures: Any = srsly.read_yaml(Path(__file__).with_name("figures.yml"))
        for track, table in figures.items():
            columns = [table["title"], *map(_DOMAINS.get, self.keys), "All", "Training, seconds"]
            yield from ("", _line(columns), "|---" * len(columns) + "|")
            for name, published in table["rows"].items():
                if ours := self.results["scores"].get(track, {}).get(name):
                    theirs = dict(zip(_DOMAINS, published, strict=False))
                    cells = [_cell(ours.get(d), theirs.get(d)) for d in (*self.keys, "all")]
                    yield _line([name, *cells, ours.get("seconds", "-")])
        if failed := self.results["failed"]:
            yield f"\nMissing: {', '.join(failed)}."

    def _claims(self) -> Iterator[str]:
        yield from ("", "| Comparison | The papers | Here, on all |", "|---|---|---|")
        for claim, published, track, after, before in (
            ("Step 3, after S1", "+2 to +3", "identity", "S1+S3", "S1"),
            ("Step 3, after S1+S2", "+2 to +3", "identity", "S1+S2+S3", "S1+S2"),
            ("Step 2, after S1", "+1 at most", "identity", "S1+S2", "S1"),
            ("Gold anaphors, in deixis", "+14 or more", "deixis", "gold anaphors", "predicted"),
            ("Two-stage against coref-hoi", "similar", "identity", "two-stage", "coref-hoi"),
            ("Two-stage against S1", "", "identity", "two-stage", "S1"),
        ):
            rows = self.results["scores"].get(track, {})
            if after in rows and before in rows:
                yield _line([claim, published, f"{rows[after]['all'] - rows[before]['all']:+.1f}"])
        rows = self.results["scores"].get("identity", {})
        if "two-stage" in rows and rows.get("coref-hoi", {}).get("seconds"):
            ratio = rows["two-stage"]["seconds"] / rows["coref-hoi"]["seconds"]
            yield _line(["Training time, two-stage over coref-hoi", "about 0.1", f"{ratio:.2f}"])


def _cell(ours: float | None, theirs: float | None) -> str:
    return ("-" if ours is None else f"{ours:.1f}") + ("" if theirs is None else f" ({theirs:.1f})")


def _line(cells: list[Any]) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"

"""Score a pipeline on DocBins, in float32 and with all links, with 95% bootstrap intervals."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from spacy.language import Language

from spacy_dialcoref import scoring
from spacy_dialcoref.cli.model import load_model
from spacy_dialcoref.dialogue import Dialogue, chain_deixis
from spacy_dialcoref.evaluation.calibration import calibration_error
from spacy_dialcoref.evaluation.phases import resolve_as_text, resolve_keys
from spacy_dialcoref.evaluation.reliability import JUDGES, judge_links, score_links
from spacy_dialcoref.files import write_file
from spacy_dialcoref.pipeline.confidence import LIKELY
from spacy_dialcoref.scoring.pronouns import Pairs, score_pronouns
from spacy_dialcoref.scoring.shared_task import PHASES
from spacy_dialcoref.training.corpus import load_dialogues
from spacy_dialcoref.training.editing import as_typed, in_asr_style

FORMS = {"raw text": as_typed, "no case or punctuation": in_asr_style}
COLUMNS = (
    "Corpus",
    "Input",
    "Identity",
    "Deixis",
    "Bridging",
    "Pronoun F",
    "Likely deixis, P / R",
    "Calibration errors",
)


def conditions(nlp: Language, keys: list[Dialogue]) -> Iterator[tuple[str, Pairs]]:
    for given, name in PHASES.items():
        yield name, list(zip(keys, resolve_keys(nlp, keys, given=given), strict=True))
    for name, rewrite in FORMS.items():
        rewritten = [rewrite(key) for key in keys]
        yield name, list(zip(rewritten, resolve_as_text(nlp, rewritten), strict=True))


def measure(pairs: Pairs) -> dict[str, Any]:
    return {
        "tracks": scoring.intervals(pairs),
        "pronouns": score_pronouns(pairs),
        "all_links": score_links(pairs),
        "likely_deixis": score_links([(key, _likely(own)) for key, own in pairs]).get("deixis"),
        "calibration": {layer: calibration_error(judge_links(pairs, layer)) for layer in JUDGES},
    }


def _likely(response: Dialogue) -> Dialogue:
    """The deixis that a tuned pipeline shows by default. `bridge_report` scores its bridges."""
    deixis = chain_deixis(link for link in response.deixis if (link.score or 0) >= LIKELY)
    return replace(response, deixis_chains=deixis)


def _cells(scores: dict[str, Any]) -> Iterator[str]:
    for track in scores["tracks"].values():
        yield "{:.1f} ({:.1f}–{:.1f})".format(*(100 * track[k] for k in ("value", "low", "high")))
    yield f"{100 * scores['pronouns']['f1']:.1f}"
    likely = scores["likely_deixis"]
    yield f"{100 * likely['precision']:.0f} / {100 * likely['recall']:.0f}" if likely else ""
    yield " / ".join(f"{error:.3f}" for error in scores["calibration"].values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("corpora", type=Path, nargs="+", help="DocBins, or folders of them")
    parser.add_argument("--output", "-o", type=Path, required=True)
    parser.add_argument("--predicted-only", action="store_true", help="no other phase or form")
    parser.add_argument("--gpu-id", type=int, default=-1)
    arguments = parser.parse_args()
    nlp = load_model(arguments.model, arguments.gpu_id, "float32", links="all")
    files = [
        f for p in arguments.corpora for f in (sorted(p.glob("*.spacy")) if p.is_dir() else [p])
    ]
    results: dict[str, dict] = {}
    print("|", " | ".join(COLUMNS), "|\n" + "|---" * len(COLUMNS) + "|")
    for file in files:
        corpus = file.with_suffix("").as_posix().rpartition("corpus/")[2]
        # Users cannot name a scheme, so every corpus is resolved in the default one.
        keys = [replace(key, scheme=None) for key in load_dialogues(nlp, file)]
        for name, pairs in conditions(nlp, keys):
            results.setdefault(corpus, {})[name] = scores = measure(pairs)
            print("|", " | ".join([corpus, name, *_cells(scores)]), "|", flush=True)
            if arguments.predicted_only:
                break
    write_file(arguments.output, json.dumps(results, indent=2) + "\n")


if __name__ == "__main__":
    main()

"""How many of the bridges shown are strict, by the held-out verdicts, at each `strict_threshold`.

Only some pairs of mentions have a verdict, so precision is counted over the links that have one.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from spacy_dialcoref.dialogue import Dialogue
from spacy_dialcoref.evaluation.tuning import Replay
from spacy_dialcoref.pipeline.bridging import STRICT
from spacy_dialcoref.pipeline.loading import load_pipeline
from spacy_dialcoref.training.corpus import load_dialogues

from .command import run

THRESHOLDS = (0.0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9)


def main(model: str, corpus: Path, gpu_id: int = -1) -> None:
    nlp = load_pipeline(model, gpu_id)
    files = sorted((corpus / "bridges/validation").glob("*.spacy"))
    keys = [replace(key, scheme=None) for key in load_dialogues(nlp, files)]
    wanted = sum(bridge.relation in STRICT for key in keys for bridge in key.bridges)
    print(f"{sum(len(key.words) for key in keys)} words, {wanted} strict verdicts")
    print("| `strict_threshold` | Shown | With a verdict | Strict | With the right relation |")
    print("|---" * 5 + "|")
    replay = Replay(nlp, keys)
    for threshold in THRESHOLDS:
        replay.set("bridging_resolver", "strict_threshold", threshold)
        pairs = replay.pairs()
        judged = [relations for pair in pairs for relations in _judged(*pair)]
        strict = [given == verdict for given, verdict in judged if verdict in STRICT]
        shown = sum(len(response.bridges) for _, response in pairs)
        print(f"| {threshold} | {shown} | {len(judged)} | {len(strict)} | {sum(strict)} |")


def _judged(key: Dialogue, response: Dialogue) -> Iterator[tuple[str | None, str | None]]:
    """Our relation and the verdict's. Any mention of our anchor's entity may be the judged one."""
    verdicts = {bridge.anaphor: bridge for bridge in key.bridges}
    mentions = {m: entity.mentions for entity in response.entities for m in entity.mentions}
    for bridge in response.bridges:
        verdict = verdicts.get(bridge.anaphor)
        if verdict and verdict.anchor in mentions[bridge.anchor]:
            yield bridge.relation, verdict.relation


if __name__ == "__main__":
    run(main)

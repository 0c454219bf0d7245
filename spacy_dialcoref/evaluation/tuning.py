"""Choosing the settings that only matter at inference, with one pass through the encoder."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from spacy.language import Language

from .. import scoring
from ..annotations import dialogue_doc, to_dialogue
from ..dialogue import Dialogue
from ..pipeline.base import DialoguePipe
from ..pipeline.transformer import DialogueTransformer
from ..scoring.pronouns import Pairs, score_pronouns
from .calibration import calibration_error
from .reliability import judge_links

# Higher is better in each.
OBJECTIVES: dict[str, Callable[[Pairs], float]] = {
    "identity": lambda pairs: scoring.score_identity(pairs, metrics=scoring.CONLL)["conll"],
    # The CoNLL score hardly moves with links that give a pronoun the wrong name.
    "identity and pronouns": lambda pairs: (
        (OBJECTIVES["identity"](pairs) + OBJECTIVES["pronouns"](pairs)) / 2
    ),
    "pronouns": lambda pairs: score_pronouns(pairs)["f1"],
    "deixis": lambda pairs: scoring.score_deixis(pairs, metrics=scoring.CONLL)["conll"],
    "bridging": lambda pairs: scoring.score_bridging(pairs)["entity"]["f1"],
    "calibration": lambda pairs: -calibration_error(judge_links(pairs, "identity")),
}


class Replay:
    """A pipeline's response to some keys, under changing settings.

    Each component's scores are kept, and computed again only after a setting before it has changed.
    """

    def __init__(self, nlp: Language, keys: Sequence[Dialogue]) -> None:
        self.nlp, self.keys = nlp, keys
        self._docs = [dialogue_doc(nlp, key) for key in keys]
        self._scores: dict[str, Any] = {}

    def set(self, component: str, setting: str, value: Any) -> None:
        pipe: Any = self.nlp.get_pipe(component)
        pipe.cfg[setting] = value
        for name, later in self.nlp.pipeline[self.nlp.pipe_names.index(component) + 1 :]:
            if isinstance(later, DialoguePipe):
                self._scores.pop(name, None)

    def pairs(self, *, through: str | None = None) -> Pairs:
        """(key, response) pairs. Components after `through` are not run."""
        for name, pipe in self.nlp.pipeline if self.keys else ():
            if isinstance(pipe, DialoguePipe | DialogueTransformer):
                if name not in self._scores:
                    self._scores[name] = pipe.predict(self._docs)
                pipe.set_annotations(self._docs, self._scores[name])
            elif self.nlp.get_pipe_meta(name).factory != "doc_cleaner":
                self._docs = [pipe(doc) for doc in self._docs]
            if name == through:
                break
        return list(zip(self.keys, map(to_dialogue, self._docs), strict=True))


def sweep(
    replay: Replay,
    component: str,
    setting: str,
    values: Sequence[Any],
    *,
    objective: str,
    through: str | None = None,
    smooth: bool = False,
    also: Sequence[Replay] = (),
) -> tuple[Any, list[float]]:
    """Leave a setting at its best value, the first of equals, and return that and every score.

    smooth: judge each value with its two neighbours, since a few links can make one look best.
    also: replays of the same pipeline on other keys. Each counts as much as the first.
    """

    def score(one: Replay, value: Any) -> float:
        one.set(component, setting, value)
        pairs = one.pairs(through=through)
        # A key that lacks a layer would count every link of it as wrong.
        annotated = [pair for pair in pairs if objective in pair[0].layers]
        return OBJECTIVES[objective](annotated or pairs)

    scores = [fmean(score(one, value) for one in (replay, *also)) for value in values]
    padded = [scores[0], *scores, scores[-1]]
    merits = [sum(padded[i : i + 3]) + s if smooth else s for i, s in enumerate(scores)]
    best = values[merits.index(max(merits))]
    replay.set(component, setting, best)
    return best, scores

"""`deixis_resolver`: which remark a "that" points at."""

from collections.abc import Callable, Iterable
from itertools import starmap

import torch
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor

from ..annotations import keys, store
from ..dialogue import Deixis, Dialogue, Mention, chain_deixis, is_partial, opening_order
from ..heads.losses import binary_loss, marginal_loss, related, selection_loss
from ..heads.ranking import Ranking
from .base import DECIMALS, LISTENER, DialoguePipe, Scores
from .batch import Batch
from .confidence import calibrated
from .linking import AnaphorBatch, given_antecedent, has_antecedent
from .partial_labels import checked_pronouns
from .scorers import scorer_config
from .settings import PROPOSAL_SETTINGS, Unread

# About one mention in forty is deictic. Starting from there keeps the first steps small.
_PRIOR = -5.0
# Longer than any antecedent in the corpora. Without a bound, each "that" of one endless sentence
# would repeat all of it.
_MOST_WORDS = 80


class DeixisResolver(DialoguePipe):
    """Beside ranking, its head says of each utterance whether it is any part of the antecedent."""

    layer = "deixis"
    learns_from_pronouns = True

    def output_sizes(self) -> dict[str, int]:
        return {"pair_outputs": 1, "anaphor_outputs": 0}

    def make_batch(self, docs: list[Doc]) -> Batch:
        return AnaphorBatch(docs, keys.DEIXIS_ANAPHORS, first_only=self.cfg["first_mentions_only"])

    def set_annotations(self, docs: Iterable[Doc], scores: Scores) -> None:
        batch = scores.batch
        assert isinstance(batch, AnaphorBatch)
        links: list[list[Deixis]] = [[] for _ in batch.docs]
        if scores.output is not None:
            for number, link in self._links(batch, scores.output):
                links[number].append(link)
        for doc, own, given in zip(docs, links, batch.given, strict=True):
            store.write_deixis(doc, chain_deixis(own), predicted=not given)

    def _links(self, batch: AnaphorBatch, ranking: Ranking) -> Iterable[tuple[int, Deixis]]:
        cfg, rows = self.cfg, list(batch.rows())
        # Candidates are in order of distance, so this keeps the nearest utterances.
        scores = ranking.scores.masked_fill(~_has_words(batch, ranking), -torch.inf)
        ranking = ranking._replace(scores=scores[:, : cfg["utterances"]])
        deictic = has_antecedent(ranking, prior=_PRIOR, temperature=cfg["temperature"])
        anaphors = ranking.anaphors.tolist()
        given = torch.tensor([batch.given[rows[row][0]] for row in anaphors], device=self.device)
        choice, best = given_antecedent(ranking).max(1)
        confidence = torch.where(given, choice, calibrated(deictic * choice, cfg["calibration"]))
        shown = (deictic >= cfg["threshold"]) & (confidence >= cfg["least_confidence"])
        parts = ranking.pair_logits[:, : cfg["utterances"], 0].sigmoid() > cfg["part_threshold"]
        parts = (parts & ranking.scores.isfinite()).scatter(1, best[:, None], True)
        for index in ((given | shown) & (choice > 0)).nonzero()[:, 0].tolist():
            number, anaphor = rows[anaphors[index]]
            offset = batch.word_starts[number]
            chosen = ranking.candidates[index, : cfg["utterances"]][parts[index]]
            ranges = (ranking.antecedents[chosen] - offset).tolist()
            antecedents = tuple(
                _nearest_part(m, anaphor) for m in starmap(Mention, ranges) if m != anaphor
            )
            if antecedents:
                yield (
                    number,
                    Deixis(anaphor, antecedents, round(float(confidence[index]), DECIMALS)),
                )

    def make_training_batch(self, docs: list[Doc], gold: list[Dialogue]) -> Batch:
        mentions = []
        for own, dialogue in zip(self.training_mentions(docs, gold), gold, strict=True):
            known = checked_pronouns(dialogue) if is_partial(dialogue) else own
            anaphors = {*known, *(link.anaphor for link in dialogue.deixis)}
            mentions.append(sorted(anaphors, key=opening_order) if self.learns(dialogue) else [])
        return Batch(docs, mentions)

    def compute_loss(self, scores: Scores, gold: list[Dialogue]) -> Tensor:
        batch, ranking = scores
        links = [{link.anaphor: link for link in dialogue.deixis} for dialogue in gold]
        # An antecedent counts as the sentence it ends in, in case the sentences are not its own.
        pairs = [
            (row, batch.word_starts[number] + utterance.start)
            for row, (number, mention) in enumerate(batch.rows())
            if mention in links[number]
            for antecedent in links[number][mention].antecedents
            for utterance in batch.layouts[number].dialogue.utterances
            if utterance.start < antecedent.end <= utterance.end
        ]
        starts = ranking.antecedents[:, 0][ranking.candidates]
        present = ranking.scores.isfinite()
        correct = related(ranking.anaphors[:, None], starts, pairs) & present
        deictic = correct.any(1, keepdim=True)
        loss = marginal_loss(ranking.scores + _PRIOR, correct)
        extra = selection_loss(ranking.scores, correct)
        extra += binary_loss(ranking.pair_logits[..., 0], correct, deictic & present)
        return loss + self.cfg["auxiliary_weight"] * extra


def _has_words(batch: Batch, ranking: Ranking) -> Tensor:
    """Whether each candidate is more than punctuation. Returns (anaphors, candidates)."""
    spoken = [any(map(str.isalnum, word)) for own in batch.layouts for word in own.dialogue.words]
    counts = ranking.antecedents.new_tensor([0, *spoken]).cumsum(0)[ranking.antecedents]
    return (counts[:, 1] > counts[:, 0])[ranking.candidates]


def _nearest_part(sentence: Mention, anaphor: Mention) -> Mention:
    if sentence.end - sentence.start <= _MOST_WORDS:
        return sentence
    start = max(sentence.start, min(sentence.end, anaphor.start) - _MOST_WORDS)
    return Mention(start, start + _MOST_WORDS)


@Language.factory(
    "deixis_resolver",
    requires=["doc.spans"],
    assigns=["doc.spans", "doc._.deixis"],
    default_config={
        "model": {
            "@architectures": "dialcoref.Ranker.v1",
            "tok2vec": LISTENER,
            "spans": {"@misc": "dialcoref.SpanEncoder.v1", "projection": 128},
            "candidates": {"@misc": "dialcoref.RecentUtterances.v1"},
            "features": [
                "sentence_distance",
                "content_distance",
                "turn_distance",
                "same_speaker",
                "anaphor_position",
                "antecedent_width",
            ],
            "hidden": 128,
        },
        "threshold": 0.3,
        "part_threshold": 0.7,
        "utterances": 10,
        "first_mentions_only": True,
        "temperature": 1.0,
        "calibration": [1.0, 0.0],
        "least_confidence": 0.0,
        "loss_weight": 1.0,
        "auxiliary_weight": 0.5,
        # These four are for a ranker with `proposals` (docs/papers.md).
        "seen_phrases": False,
        "type_weight": 0.0,
        "dummy": True,
        "mention_loss_weight": 0.0,
        "scorer": scorer_config("deixis"),
    },
    default_score_weights={"deixis_conll": 1.0},
)
def make_deixis_resolver(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    part_threshold: float,
    utterances: int,
    first_mentions_only: bool,
    temperature: float,
    calibration: list[float],
    least_confidence: float,
    loss_weight: float,
    auxiliary_weight: float,
    seen_phrases: bool,
    type_weight: float,
    dummy: bool,
    mention_loss_weight: float,
    scorer: Callable | None,
) -> DialoguePipe:
    pipe = DeixisResolver.for_model(model)(
        nlp.vocab,
        model,
        name,
        scorer=scorer,
        threshold=threshold,
        part_threshold=part_threshold,
        utterances=utterances,
        first_mentions_only=first_mentions_only,
        temperature=temperature,
        calibration=calibration,
        least_confidence=least_confidence,
        loss_weight=loss_weight,
        auxiliary_weight=auxiliary_weight,
        seen_phrases=seen_phrases,
        type_weight=type_weight,
        dummy=dummy,
        mention_loss_weight=mention_loss_weight,
    )
    if isinstance(pipe, DeixisResolver):
        unread = [*PROPOSAL_SETTINGS, "seen_phrases", "dummy"]
        pipe.unread = Unread("deixis_resolver", unread, "without `proposals`")
    else:
        unread = ["part_threshold", "first_mentions_only", "temperature", "auxiliary_weight"]
        pipe.unread = Unread("deixis_resolver", unread, "with `proposals`")
    return pipe

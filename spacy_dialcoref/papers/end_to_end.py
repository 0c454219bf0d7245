"""`mention_extractor` with a model that also links: coref-hoi, UTD2021 and Li et al.'s step 1."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import torch
from spacy.tokens import Doc
from torch import Tensor

from ..annotations import keys, store
from ..annotations.token_map import speakers_of
from ..dialogue import Dialogue, Entity, Mention, opening_order
from ..english import describe_entities, find_claims
from ..heads.losses import binary_loss, marginal_loss, related
from ..pipeline.base import DECIMALS, DialoguePipe, Scores
from ..pipeline.batch import Batch, number_entities
from ..pipeline.clustering import link_best
from ..pipeline.linking import likely_candidates
from .proposals import Proposal


class EndToEndExtractor(DialoguePipe):
    """Writes entities as well as mentions. A `dialogue_coref` after it links them anew.

    With type prediction, the mentions are the spans of type ENTITY. Without it (`type_weight` 0),
    they are the spans that were linked, so there are no singletons.
    """

    layer = "identity"
    needs_mentions = False

    def output_sizes(self) -> dict[str, int]:
        return {"pair_outputs": 0, "anaphor_outputs": 0}

    def make_batch(self, docs: list[Doc]) -> Batch:
        return Batch(docs, [[] for _ in docs])

    def set_annotations(self, docs: Iterable[Doc], scores: Scores) -> None:
        docs = list(docs)
        found = [([], [])] * len(docs) if scores.output is None else self._decode(*scores)
        for doc, (mentions, entities) in zip(docs, found, strict=True):
            if not store.is_given(doc, keys.MENTIONS):
                store.write_mentions(doc, mentions, predicted=True)
                store.write_entities(doc, entities)

    def _decode(self, batch: Batch, output: Proposal) -> list[tuple[list[Mention], list[Entity]]]:
        batch, typed = batch.with_spans(output.spans), bool(self.cfg["type_weight"])
        chances = output.logits.sigmoid() if typed else torch.ones_like(output.logits)
        is_entity = chances >= self.cfg["threshold"]
        allowed = output.ranking.scores.where(is_entity[output.ranking.candidates], -torch.inf)
        ranking = output.ranking._replace(scores=allowed)
        probabilities = ranking.probabilities()
        new = (1 - probabilities.sum(1)).clamp(min=0).tolist()
        antecedents = likely_candidates(ranking, probabilities, 1e-3)
        spans, kept, scores = [m for _, m in batch.rows()], is_entity.tolist(), chances.tolist()
        results = []
        for layout, rows in zip(batch.layouts, batch.row_ranges(), strict=True):
            places = {row: place for place, row in enumerate(row for row in rows if kept[row])}
            mentions = [replace(spans[r], score=round(scores[r], DECIMALS)) for r in places]
            choices = [[(places[other], p) for other, p in antecedents[row]] for row in places]
            speakers = speakers_of(layout)
            entities = link_best(mentions, choices, [new[row] for row in places], 1.0)
            if not typed:
                entities = [entity for entity in entities if len(entity.mentions) > 1]
                linked = (Mention(m.start, m.end) for e in entities for m in e.mentions)
                mentions = sorted(linked, key=opening_order)
            claims = find_claims(speakers, dict.fromkeys(mentions, 1.0), {}, 0.5)
            results.append(
                (mentions, describe_entities(speakers, entities, claims, {}, merge=False))
            )
        return results

    def make_training_batch(self, docs: list[Doc], gold: list[Dialogue]) -> Batch:
        return self.make_batch(docs)

    def compute_loss(self, scores: Scores, gold: list[Dialogue]) -> Tensor:
        markables = [[m for entity in d.entities for m in entity.mentions] for d in gold]
        return identity_loss(scores, gold) + span_losses(scores, markables, markables, self.cfg)


def identity_loss(scores: Scores, gold: list[Dialogue]) -> Tensor:
    ranking, spans = scores.output.ranking, scores.output.spans
    numbers, _ = number_entities(scores.batch.with_spans(spans).mentions, gold)
    entities = spans.new_tensor(numbers)
    return marginal_loss(ranking.scores, entities[ranking.candidates] == entities[:, None])


def span_losses(
    scores: Scores,
    mentions: Sequence[Sequence[Mention]],
    typed: Sequence[Sequence[Mention]],
    cfg: dict[str, Any],
) -> Tensor:
    """The mention loss, a sum, and the type loss, a mean: hence coefficients like 500.

    mentions, typed: each Doc's spans that should get a high mention score, and the positive type.
    """
    batch, output = scores
    considered, anaphors = output.considered, output.spans[output.ranking.anaphors]
    mention_loss = binary_loss(considered.logits, is_among(considered.spans, batch, mentions))
    type_loss = binary_loss(output.logits, is_among(anaphors, batch, typed)) / len(anaphors)
    return cfg["mention_loss_weight"] * mention_loss + cfg["type_weight"] * type_loss


def is_among(spans: Tensor, batch: Batch, mentions: Sequence[Sequence[Mention]]) -> Tensor:
    wanted = batch.spans(mentions, torch.device("cpu")).tolist()
    return related(spans[:, 0], spans[:, 1], wanted)

"""`bridging_resolver`: whose "engine" is meant, and how the two are related."""

from collections.abc import Callable, Iterable

import torch
from spacy.glossary import GLOSSARY
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor

from ..annotations import keys, store
from ..dialogue import VERDICT_LAYER, Bridge, Dialogue, Mention, opening_order
from ..english.words import is_pronoun
from ..heads.losses import binary_loss, marginal_loss, selection_loss
from ..heads.ranking import Ranking
from .base import DECIMALS, LISTENER, DialoguePipe, Scores
from .batch import Batch, number_entities
from .confidence import LIKELY, calibrated
from .linking import AnaphorBatch, given_antecedent, has_antecedent
from .scorers import scorer_config

# ARRAU's relations, which CODI-CRAC uses. Released weights have their outputs in this order.
_MEANINGS = {
    "undersp-rel": "the anaphor is related to the anchor in a way that is left open",
    "poss": "the anaphor belongs to the anchor, or is a part of it",
    "poss-inv": "the anchor belongs to the anaphor, or is a part of it",
    "subset": "the anaphor is a subset of the anchor",
    "subset-inv": "the anchor is a subset of the anaphor",
    "element": "the anaphor is a member of the anchor",
    "element-inv": "the anchor is a member of the anaphor",
    "other": "the anaphor is another of the anchor's kind",
    "other-inv": "the anchor is another of the anaphor's kind",
}
RELATIONS = list(_MEANINGS)
# For `spacy.explain`. "poss" is a dependency label too, and keeps that meaning first.
for _label, _meaning in _MEANINGS.items():
    GLOSSARY[_label] = "; ".join(filter(None, [GLOSSARY.get(_label), f"bridging: {_meaning}"]))
# What a link must be to be shown by default: a part, attribute, owner or member of its anchor.
STRICT = ("poss", "poss-inv", "element")
# A corpus's `element` is mostly an instance of a kind, and its `undersp-rel` may be anything.
_IS_STRICT = {"poss": True, "poss-inv": True} | dict.fromkeys(
    ("other", "other-inv", "subset", "subset-inv"), False
)
# About one mention in ten is a bridging anaphor, and it has dozens of candidates.
_PRIOR = -5.0


class BridgingResolver(DialoguePipe):
    layer = "bridging"

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["relations"])

    def output_sizes(self) -> dict[str, int]:
        outputs = len(self.labels) + sum(
            bool(self.cfg[f"{x}_weight"]) for x in ("strict", "identity")
        )
        return {"pair_outputs": outputs, "anaphor_outputs": 0}

    def make_batch(self, docs: list[Doc]) -> Batch:
        first_only = self.cfg["first_mentions_only"]
        return AnaphorBatch(docs, keys.BRIDGING_ANAPHORS, first_only=first_only)

    def set_annotations(self, docs: Iterable[Doc], scores: Scores) -> None:
        batch = scores.batch
        assert isinstance(batch, AnaphorBatch)
        links: list[list[Bridge]] = [[] for _ in batch.docs]
        if scores.output is not None:
            for number, link in self._links(batch, scores.output):
                links[number].append(link)
        for doc, own, given in zip(docs, links, batch.given, strict=True):
            store.write_bridges(doc, own, predicted=not given)

    def _links(self, batch: AnaphorBatch, ranking: Ranking) -> Iterable[tuple[int, Bridge]]:
        rows, anaphors = list(batch.rows()), ranking.anaphors.tolist()
        given = torch.tensor([batch.given[rows[row][0]] for row in anaphors], device=self.device)
        probabilities = given_antecedent(ranking).where(given[:, None], self._chances(ranking))
        # Any mention of the right entity is a right anchor, so an entity's mentions vote together.
        entities = torch.tensor(batch.entities, device=self.device)[ranking.candidates]
        entities = entities if self.cfg["by_entity"] else ranking.candidates
        totals = ((entities[:, :, None] == entities[:, None, :]) * probabilities[:, None]).sum(2)
        confidence, leader = totals.max(1, keepdim=True)
        best = (probabilities * (entities == entities.gather(1, leader))).argmax(1)
        confidence = confidence[:, 0].clamp(max=1.0)
        if (threshold := self.cfg["threshold"]) is None:
            threshold = 1 - probabilities.sum(1)  # The dummy antecedent's chance.
        found = ((confidence >= threshold) | given) & (confidence > 0)
        confidence = torch.where(given, confidence, calibrated(confidence, self.cfg["calibration"]))
        logits = ranking.pair_logits[torch.arange(len(best), device=self.device), best]
        relations = logits[:, : len(self.labels)]
        if self.cfg["strict_weight"]:
            strict = logits[:, len(self.labels)].sigmoid()
            # A pronoun, such as an "our" that includes "I", names no part of anything.
            words = (batch.layouts[n].dialogue.words[m.start : m.end] for n, m in rows)
            has_noun = strict.new_tensor([not is_pronoun(own) for own in words])[anaphors]
            found &= given | (strict * has_noun >= self.cfg["strict_threshold"])
            # A key leaves out many true links, and the verdicts that this learnt from do not.
            confidence = torch.where(given, confidence, confidence.maximum(strict))
            is_loose = strict.new_tensor([label not in STRICT for label in self.labels])
            relations = relations - 1e4 * is_loose * (strict[:, None] >= LIKELY)
        found &= given | (confidence >= self.cfg["least_confidence"])
        for index in found.nonzero()[:, 0].tolist():
            number, anaphor = rows[anaphors[index]]
            _, anchor = rows[int(ranking.candidates[index, best[index]])]
            relation = self.labels[int(relations[index].argmax())] if self.labels else None
            yield (
                number,
                Bridge(anaphor, anchor, relation, round(float(confidence[index]), DECIMALS)),
            )

    def _chances(self, ranking: Ranking) -> Tensor:
        """Of each link, as (anaphors, candidates)."""
        anaphoric = has_antecedent(ranking, prior=_PRIOR, temperature=self.cfg["temperature"])
        return given_antecedent(ranking) * anaphoric[:, None]

    def learns(self, dialogue: Dialogue) -> bool:
        has_verdicts = self.cfg["strict_weight"] and VERDICT_LAYER in dialogue.layers
        return has_verdicts or super().learns(dialogue)

    def make_training_batch(self, docs: list[Doc], gold: list[Dialogue]) -> Batch:
        mentions = [
            sorted({*own, *_ends(dialogue)}, key=opening_order)
            if VERDICT_LAYER in dialogue.layers
            else own
            for own, dialogue in zip(self.training_mentions(docs, gold), gold, strict=True)
        ]
        entities, _ = number_entities(mentions, gold)
        return Batch(docs, mentions, entities=entities)

    def compute_loss(self, scores: Scores, gold: list[Dialogue]) -> Tensor:
        batch, ranking = scores
        assert batch.entities is not None
        rows = {pair: row for row, pair in enumerate(batch.rows())}
        anchors, relations, stricts = ([-1] * len(rows) for _ in range(3))
        for number, dialogue in enumerate(gold):
            for bridge in dialogue.bridges:
                if (number, bridge.anaphor) in rows and (number, bridge.anchor) in rows:
                    row = rows[number, bridge.anaphor]
                    anchors[row] = batch.entities[rows[number, bridge.anchor]]
                    if bridge.relation in self.labels:
                        relations[row] = self.labels.index(bridge.relation)
                    stricts[row] = _IS_STRICT.get(bridge.relation or "", -1)
                    if VERDICT_LAYER in dialogue.layers:
                        stricts[row] = bridge.relation in STRICT
        in_full = [self.layer in gold[number].layers for number, _ in batch.rows()]
        entities, anchor, relation, strict, full = torch.tensor(
            [batch.entities, anchors, relations, stricts, in_full], device=self.device
        )
        anchor, relation = anchor[ranking.anaphors, None], relation[ranking.anaphors, None]
        correct = (entities[ranking.candidates] == anchor) & ranking.scores.isfinite()
        counted = self._counted(batch, anchor[:, 0] >= 0) & full.bool()
        loss = marginal_loss(ranking.scores[counted] + _PRIOR, correct[counted])
        if weight := self.cfg["strict_weight"]:
            shares = correct / correct.sum(1, keepdim=True).clamp(min=1) * (strict[:, None] >= 0)
            wanted = correct & (strict[:, None] > 0)
            # A link that the head proposes and the key rules out is not strict either. Without
            # these, every "the ..." would look strict in text that has no verdicts.
            ruled_out = ~correct & (full.bool() | (strict > 0))[:, None]
            shares = shares + ruled_out * self._chances(ranking).detach()
            loss += weight * binary_loss(ranking.pair_logits[..., len(self.labels)], wanted, shares)
        # A verdict says what a proposed link is, and not which links there are.
        correct, anchor = correct & full[:, None].bool(), anchor.where(full[:, None].bool(), -1)
        if weight := self.cfg["identity_weight"]:
            # Yu and Poesio's (2020) second task, which only shapes the layers that the two share.
            identity = ranking.pair_logits[..., -1].where(ranking.scores.isfinite(), -torch.inf)
            loss += weight * marginal_loss(
                identity, entities[ranking.candidates] == entities[:, None]
            )
        extra = selection_loss(ranking.scores, correct)
        if ranking.pool is not None:
            extra += selection_loss(ranking.pool.scores, entities[ranking.pool.indices] == anchor)
        if self.labels:
            shares = correct / correct.sum(1, keepdim=True).clamp(min=1) * (relation >= 0)
            wanted = relation.clamp(min=0).expand_as(correct)[..., None]
            logits = ranking.pair_logits[..., : len(self.labels)]
            extra -= (logits.log_softmax(2).gather(2, wanted)[..., 0] * shares).sum()
        return loss + self.cfg["auxiliary_weight"] * extra

    def _counted(self, batch: Batch, is_anaphor: Tensor) -> Tensor:
        """The rows to learn from: the anaphors, and unless those are given, some or all others."""
        given = [store.is_given(doc, keys.BRIDGING_ANAPHORS) for doc in batch.docs]
        others = ~is_anaphor.new_tensor([given[number] for number, _ in batch.rows()])
        if negatives := self.cfg["negatives"]:
            share = negatives * is_anaphor.sum() / (~is_anaphor).sum().clamp(min=1)
            others &= torch.rand(len(others), device=self.device) < share
        return is_anaphor | others


def _ends(dialogue: Dialogue) -> list[Mention]:
    return [end for bridge in dialogue.bridges for end in (bridge.anaphor, bridge.anchor)]


@Language.factory(
    "bridging_resolver",
    requires=["doc.spans"],
    assigns=["doc.spans", "doc._.bridges"],
    default_config={
        "model": {
            "@architectures": "dialcoref.Ranker.v1",
            "tok2vec": LISTENER,
            "spans": {"@misc": "dialcoref.SpanEncoder.v1"},
            "candidates": {"@misc": "dialcoref.EarlierMentions.v1"},
            "features": [
                "long_mention_distance",
                "sentence_distance",
                "turn_distance",
                "same_speaker",
                "strings",
                "nesting",
                "antecedent_entity_size",
            ],
        },
        "threshold": 0.15,
        "temperature": 1.0,
        "relations": RELATIONS,
        "first_mentions_only": True,
        "calibration": [1.0, 0.0],
        "least_confidence": 0.0,
        "strict_threshold": 0.0,
        "strict_weight": 0.0,
        "loss_weight": 1.0,
        "auxiliary_weight": 0.3,
        "by_entity": True,
        "identity_weight": 0.0,
        "negatives": 0.0,
        "scorer": scorer_config("bridging"),
    },
    default_score_weights={"bridging_f": 1.0, "bridging_found_f": 0.0},
)
def make_bridging_resolver(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float | None,
    temperature: float,
    relations: list[str],
    first_mentions_only: bool,
    calibration: list[float],
    least_confidence: float,
    strict_threshold: float,
    strict_weight: float,
    loss_weight: float,
    auxiliary_weight: float,
    by_entity: bool,
    identity_weight: float,
    negatives: float,
    scorer: Callable | None,
) -> BridgingResolver:
    return BridgingResolver(
        nlp.vocab,
        model,
        name,
        scorer=scorer,
        threshold=threshold,
        temperature=temperature,
        relations=relations,
        first_mentions_only=first_mentions_only,
        calibration=calibration,
        least_confidence=least_confidence,
        strict_threshold=strict_threshold,
        strict_weight=strict_weight,
        loss_weight=loss_weight,
        auxiliary_weight=auxiliary_weight,
        by_entity=by_entity,
        identity_weight=identity_weight,
        negatives=negatives,
    )

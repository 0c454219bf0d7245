"""`dialogue_coref`: entities, who they are, and split antecedents."""

from collections.abc import Callable, Iterable
from math import exp

import torch
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor

from ..annotations import store
from ..annotations.token_map import speakers_of
from ..dialogue import Dialogue
from ..english import describe_entities
from ..english.words import THIRD, is_pronoun
from ..heads.losses import binary_loss, marginal_loss, related, selection_loss
from ..heads.ranking import Ranking
from .base import LISTENER, DialoguePipe, Scores
from .batch import Batch, number_entities
from .clustering import cluster_mentions
from .linking import likely_candidates
from .scorers import scorer_config

# Most candidates are no member, and an untrained logit of 0 would drown the other losses.
_MEMBER_PRIOR = -5.0


class DialogueCoref(DialoguePipe):
    """Beside ranking, its head says of a pair whether the earlier is a member of the later, and
    of a "you" whether it means a participant."""

    layer = "identity"

    def output_sizes(self) -> dict[str, int]:
        return {"pair_outputs": 1, "anaphor_outputs": 1}

    def make_batch(self, docs: list[Doc]) -> Batch:
        return Batch(docs, [store.mentions_to_link(doc) for doc in docs])

    def set_annotations(self, docs: Iterable[Doc], scores: Scores) -> None:
        batch, ranking, cfg = scores.batch, scores.output, self.cfg
        if ranking is None:
            for doc in docs:
                store.write_entities(doc, [])
            return
        ranking = ranking._replace(scores=ranking.scores / cfg["temperature"])
        probabilities = ranking.probabilities()
        new = (1 - probabilities.sum(1)).clamp(min=0).tolist()
        antecedents = likely_candidates(ranking, probabilities, 1e-3)
        membership = (ranking.pair_logits[..., 0] + _MEMBER_PRIOR).sigmoid()
        members = likely_candidates(ranking, membership, cfg["member_threshold"])
        personal = ranking.anaphor_logits[:, 1].sigmoid().tolist()
        for number, (doc, rows) in enumerate(zip(docs, batch.row_ranges(), strict=True)):
            speakers, mentions, first = (
                speakers_of(batch.layouts[number]),
                batch.mentions[number],
                rows.start,
            )
            entities = cluster_mentions(
                speakers,
                mentions,
                [[(row - first, p) for row, p in antecedents[anaphor]] for anaphor in rows],
                new[first : rows.stop],
                {a - first: [row - first for row, _ in members[a]] for a in rows if members[a]},
                by_entity=cfg["by_entity"],
                bias=exp(cfg["dummy_score"] / cfg["temperature"]),
            )
            addressed = {
                m: personal[first + i] for i, m in enumerate(mentions) if speakers.is_address(m)
            }
            entities = describe_entities(
                speakers,
                entities,
                addressed,
                threshold=cfg["address_threshold"],
                merge=cfg["by_entity"],
            )
            store.write_entities(doc, entities)

    def make_training_batch(self, docs: list[Doc], gold: list[Dialogue]) -> Batch:
        return Batch(docs, self.training_mentions(docs, gold))

    def compute_loss(self, scores: Scores, gold: list[Dialogue]) -> Tensor:
        ranking: Ranking = scores.output
        numbers, tables = number_entities(scores.batch.mentions, gold)
        entities = torch.tensor(numbers, device=self.device)
        own = entities[:, None]
        correct = entities[ranking.candidates] == own
        loss = marginal_loss(ranking.scores, correct)
        if self.cfg["pronoun_weight"]:
            loss += self.cfg["pronoun_weight"] * self._pronoun_loss(scores.batch, ranking, correct)
        if not (weight := self.cfg["auxiliary_weight"]):
            return loss
        pairs = [
            (table[entity.id], table[member])
            for dialogue, table in zip(gold, tables, strict=True)
            for entity in dialogue.entities
            for member in entity.members
            if entity.id in table and member in table
        ]
        is_first = own == ranking.anaphors[:, None]
        extra = binary_loss(
            ranking.pair_logits[..., 0] + _MEMBER_PRIOR,
            related(own, entities[ranking.candidates], pairs),
            is_first & ranking.scores.isfinite(),
        )
        extra += binary_loss(ranking.anaphor_logits[:, 1], *self._addresses(scores.batch, gold))
        if ranking.pool is not None:
            # Ranking alone never lifts an antecedent that pruning dropped.
            pooled = entities[ranking.pool.indices]
            wanted = (pooled == own) | (is_first & related(own, pooled, pairs))
            extra += 0.5 * selection_loss(ranking.pool.scores, wanted)
        return loss + weight * extra

    def _pronoun_loss(self, batch: Batch, ranking: Ranking, correct: Tensor) -> Tensor:
        """Asks third-person pronouns for a noun phrase: "it" to "it" is easy, and says little."""
        all_speakers = [speakers_of(layout) for layout in batch.layouts]
        texts = [all_speakers[n].lower[m.start : m.end] for n, m in batch.rows()]
        rows = [(is_pronoun(words), len(words) == 1 and words[0] in THIRD) for words in texts]
        pronoun, third = torch.tensor(rows, device=self.device).unbind(1)
        phrases = correct & ranking.scores.isfinite() & ~pronoun[ranking.candidates]
        wanted = torch.where(phrases.any(1, keepdim=True), phrases, correct)
        return marginal_loss(ranking.scores[third], wanted[third])

    def _addresses(self, batch: Batch, gold: list[Dialogue]) -> tuple[Tensor, Tensor]:
        """Whether each row is of a participant, and whether it is a "you"."""
        all_speakers = [speakers_of(layout) for layout in batch.layouts]
        personal = [
            {
                mention
                for entity in dialogue.entities
                if entity.participant is not None or any(map(speakers.identify, entity.mentions))
                for mention in entity.mentions
            }
            for dialogue, speakers in zip(gold, all_speakers, strict=True)
        ]
        rows = [(m in personal[n], all_speakers[n].is_address(m)) for n, m in batch.rows()]
        targets, counted = torch.tensor(rows, device=self.device).unbind(1)
        return targets, counted


@Language.factory(
    "dialogue_coref",
    requires=["doc.spans"],
    assigns=["doc.spans", "doc._.coref_entities", "span._.coref_entity", "doc._.resolved_text"],
    default_config={
        "model": {
            "@architectures": "dialcoref.Ranker.v1",
            "tok2vec": LISTENER,
            "spans": {"@misc": "dialcoref.SpanEncoder.v1"},
            "candidates": {"@misc": "dialcoref.EarlierMentions.v1", "constraints": "dialogue"},
            "features": [
                "long_mention_distance",
                "sentence_distance",
                "turn_distance",
                "speakers",
                "pronouns",
                "names",
                "quotation",
                "strings",
                "nesting",
            ],
        },
        "dummy_score": 0.0,
        "temperature": 1.0,
        "member_threshold": 0.4,
        "address_threshold": 0.5,
        "by_entity": True,
        "loss_weight": 1.0,
        "auxiliary_weight": 1.0,
        "pronoun_weight": 0.0,
        "scorer": scorer_config("identity"),
    },
    default_score_weights={"identity_conll": 1.0},
)
def make_dialogue_coref(
    nlp: Language,
    name: str,
    model: Model,
    dummy_score: float,
    temperature: float,
    member_threshold: float,
    address_threshold: float,
    by_entity: bool,
    loss_weight: float,
    auxiliary_weight: float,
    pronoun_weight: float,
    scorer: Callable | None,
) -> DialogueCoref:
    return DialogueCoref(
        nlp.vocab,
        model,
        name,
        scorer=scorer,
        dummy_score=dummy_score,
        temperature=temperature,
        member_threshold=member_threshold,
        address_threshold=address_threshold,
        by_entity=by_entity,
        loss_weight=loss_weight,
        auxiliary_weight=auxiliary_weight,
        pronoun_weight=pronoun_weight,
    )

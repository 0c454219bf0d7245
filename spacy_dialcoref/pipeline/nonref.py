"""`nonref_filter`: expletives, idioms, predicates and other phrases that refer to nothing."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import torch
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor

from ..annotations import store
from ..annotations.token_map import layout_of
from ..dialogue import Dialogue, Entity, Mention, is_partial
from ..english.naming import name_entity
from ..heads.losses import binary_loss
from .base import DECIMALS, LISTENER, DialoguePipe, Scores
from .batch import Batch
from .partial_labels import checked_pronouns
from .scorers import scorer_config
from .settings import PROPOSAL_SETTINGS, Unread


class NonReferringFilter(DialoguePipe):
    layer = "non_referring"
    learns_from_pronouns = True

    def make_batch(self, docs: list[Doc]) -> Batch:
        return Batch(docs, [store.unfiltered_mentions(doc) for doc in docs])

    def set_annotations(self, docs: Iterable[Doc], scores: Scores) -> None:
        referring = [] if scores.output is None else scores.output.logits.sigmoid().tolist()
        batch = scores.batch
        for doc, mentions, rows in zip(docs, batch.mentions, batch.row_ranges(), strict=True):
            self._filter(doc, dict(zip(mentions, referring[rows.start : rows.stop], strict=True)))

    def _filter(self, doc: Doc, referring: dict[Mention, float]) -> None:
        entities = store.read_entities(doc) if store.has_entities(doc) else []
        linked = {mention for e in entities if len(e.mentions) > 1 for mention in e.mentions}
        linked_threshold = 0.0 if self.cfg["singletons_only"] else self.cfg["linked_threshold"]
        meant = _meant_phrases(entities, lambda m: referring.get(m, 1.0) >= linked_threshold)
        kept: list[Mention] = []
        removed: list[Mention] = []
        for mention, chance in referring.items():
            threshold = linked_threshold if mention in linked else self.cfg["threshold"]
            (kept if chance >= threshold or mention in meant else removed).append(mention)
        non_referring = [replace(m, score=round(1 - referring[m], DECIMALS)) for m in removed]
        store.filter_mentions(doc, kept, removed)
        if removed and entities:
            store.write_entities(doc, _without(doc, entities, set(removed)))
        pseudo = [
            Entity(f"n{n}-Pseudo", (m,), referring=False) for n, m in enumerate(non_referring, 1)
        ]
        store.write_non_referring(doc, pseudo)

    def make_training_batch(self, docs: list[Doc], gold: list[Dialogue]) -> Batch:
        pairs = zip(self.training_mentions(docs, gold), gold, strict=True)
        return Batch(docs, [checked_pronouns(d) if is_partial(d) else own for own, d in pairs])

    def compute_loss(self, scores: Scores, gold: list[Dialogue]) -> Tensor:
        referring = [set(referring_mentions(dialogue)) for dialogue in gold]
        targets = [mention in referring[number] for number, mention in scores.batch.rows()]
        return binary_loss(scores.output.logits, torch.tensor(targets, device=self.device))


def referring_mentions(dialogue: Dialogue) -> list[Mention]:
    return [mention for e in dialogue.entities if e.referring for mention in e.mentions]


def _meant_phrases(entities: list[Entity], refers: Callable[[Mention], bool]) -> set[Mention]:
    """A phrase that a pronoun stands for refers, though corpora mark "Tom and Ann" otherwise."""
    meant = set()
    for entity in entities:
        if pronouns := [m for m in entity.mentions if m.candidates and refers(m)]:
            meant |= {Mention(*m.candidates[0][:2]) for m in pronouns} & set(entity.mentions)
    return meant


def _without(doc: Doc, entities: list[Entity], removed: set[Mention]) -> list[Entity]:
    """The entities less some mentions, numbered from 1 again."""
    left = [(e, tuple([m for m in e.mentions if m not in removed])) for e in entities]
    left = sorted((pair for pair in left if pair[1]), key=lambda p: (p[1][0].start, -p[1][0].end))
    ids = {entity.id: str(number) for number, (entity, _) in enumerate(left, 1)}
    result = []
    for entity, mentions in left:
        name, members = entity.name, tuple([ids[id_] for id_ in entity.members if id_ in ids])
        if len(mentions) < len(entity.mentions):
            name = name_entity(layout_of(doc).dialogue, mentions, entity.participant)
        members = members if len(members) > 1 else ()
        result.append(Entity(ids[entity.id], mentions, members, name, entity.participant))
    return result


@Language.factory(
    "nonref_filter",
    requires=["doc.spans"],
    assigns=["doc.spans"],
    default_config={
        "model": {
            "@architectures": "dialcoref.MentionClassifier.v1",
            "tok2vec": LISTENER,
            "spans": {"@misc": "dialcoref.SpanEncoder.v1", "projection": 0},
        },
        "threshold": 0.5,
        "linked_threshold": 0.2,
        "singletons_only": False,
        "loss_weight": 1.0,
        # These two are for a ranker with `proposals` (docs/papers.md).
        "type_weight": 0.0,
        "mention_loss_weight": 0.0,
        "scorer": scorer_config("non_referring"),
    },
    default_score_weights={"non_referring_f": 1.0, "non_referring_p": 0.0, "non_referring_r": 0.0},
)
def make_nonref_filter(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    linked_threshold: float,
    singletons_only: bool,
    loss_weight: float,
    type_weight: float,
    mention_loss_weight: float,
    scorer: Callable | None,
) -> DialoguePipe:
    pipe = NonReferringFilter.for_model(model)(
        nlp.vocab,
        model,
        name,
        scorer=scorer,
        threshold=threshold,
        linked_threshold=linked_threshold,
        singletons_only=singletons_only,
        loss_weight=loss_weight,
        type_weight=type_weight,
        mention_loss_weight=mention_loss_weight,
    )
    if type(pipe) is NonReferringFilter:
        pipe.unread = Unread("nonref_filter", PROPOSAL_SETTINGS, "without `proposals`")
    return pipe

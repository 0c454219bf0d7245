"""`mention_extractor`: the spans that could refer to something."""

from collections.abc import Callable, Iterable

import torch
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor

from ..annotations import keys, store
from ..dialogue import Dialogue, Mention, opening_order
from ..english.spelling import is_mistaken_pronoun
from ..english.wordforms import is_false_start
from ..heads.losses import binary_loss, related
from .base import DECIMALS, LISTENER, DialoguePipe, Scores
from .batch import Batch
from .scorers import scorer_config
from .settings import PROPOSAL_SETTINGS, Unread


class MentionExtractor(DialoguePipe):
    layer = "mentions"
    needs_mentions = False

    def make_batch(self, docs: list[Doc]) -> Batch:
        return Batch(docs, [[] for _ in docs])

    def set_annotations(self, docs: Iterable[Doc], scores: Scores) -> None:
        batch = scores.batch
        found: list[list[Mention]] = [[] for _ in batch.docs]
        if scores.output is not None:
            probabilities = scores.output.logits.sigmoid()
            kept = probabilities >= self.cfg["threshold"]
            number = 0
            spans = scores.output.spans[kept].tolist()
            for (start, end), score in zip(spans, probabilities[kept].tolist(), strict=True):
                while start >= batch.word_starts[number + 1]:
                    number += 1
                offset = batch.word_starts[number]
                mention = Mention(start - offset, end - offset, None, round(score, DECIMALS))
                said = batch.layouts[number].dialogue
                if not is_mistaken_pronoun(said, mention) and not is_false_start(said, mention):
                    found[number].append(mention)
        for doc, mentions in zip(docs, found, strict=True):
            if not store.is_given(doc, keys.MENTIONS):
                store.write_mentions(doc, without_crossing(mentions), predicted=True)

    def make_training_batch(self, docs: list[Doc], gold: list[Dialogue]) -> Batch:
        return self.make_batch(docs)

    def compute_loss(self, scores: Scores, gold: list[Dialogue]) -> Tensor:
        batch, (starts, ends) = scores.batch, scores.output.spans.unbind(1)
        markables = [
            (mention.start + offset, mention.end + offset)
            for dialogue, offset in zip(gold, batch.word_starts, strict=False)
            for entity in dialogue.entities
            for mention in entity.mentions
        ]
        counted = torch.ones_like(starts, dtype=torch.bool)
        for number, dialogue in enumerate(gold):
            if self.layer not in dialogue.layers:
                first, last = batch.word_starts[number : number + 2]
                counted &= (starts < first) | (starts >= last)
        return binary_loss(scores.output.logits, related(starts, ends, markables), counted)


def without_crossing(mentions: list[Mention]) -> list[Mention]:
    """Keep the better of two spans that overlap without nesting, which no corpus allows."""
    kept = [mention for mention in mentions if mention.end - mention.start == 1]
    longest_from: dict[int, int] = {}
    longest_to: dict[int, int] = {}
    wide = [mention for mention in mentions if mention.end - mention.start > 1]
    for mention in sorted(wide, key=lambda mention: -(mention.score or 0.0)):
        start, end = mention.start, mention.end
        inside = range(start + 1, end)
        if all(longest_from.get(i, 0) <= end and longest_to.get(i, end) >= start for i in inside):
            longest_from[start] = max(longest_from.get(start, 0), end)
            longest_to[end] = min(longest_to.get(end, end), start)
            kept.append(mention)
    return sorted(kept, key=opening_order)


@Language.factory(
    "mention_extractor",
    requires=["token.is_sent_start"],
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "dialcoref.MentionScorer.v1", "tok2vec": LISTENER},
        "threshold": 0.4,
        "loss_weight": 1.0,
        # These two are for a ranker with `proposals` (docs/papers.md).
        "type_weight": 0.0,
        "mention_loss_weight": 0.0,
        "scorer": scorer_config("mentions"),
    },
    default_score_weights={"mentions_f": 1.0, "mentions_p": 0.0, "mentions_r": 0.0},
)
def make_mention_extractor(
    nlp: Language,
    name: str,
    model: Model,
    threshold: float,
    loss_weight: float,
    type_weight: float,
    mention_loss_weight: float,
    scorer: Callable | None,
) -> DialoguePipe:
    pipe = MentionExtractor.for_model(model)(
        nlp.vocab,
        model,
        name,
        scorer=scorer,
        threshold=threshold,
        loss_weight=loss_weight,
        type_weight=type_weight,
        mention_loss_weight=mention_loss_weight,
    )
    if isinstance(pipe, MentionExtractor):
        pipe.unread = Unread("mention_extractor", PROPOSAL_SETTINGS, "without `proposals`")
    return pipe

"""What `dialogue_coref` learns from a batch: links, split antecedents, and who is a participant."""

from typing import NamedTuple

import torch
from torch import Tensor

from ..annotations.token_map import speakers_of
from ..dialogue import Dialogue, is_checked, is_partial
from ..english.words import POINTING, SECOND, THIRD, is_pronoun
from ..heads.losses import binary_loss, marginal_loss, related, selection_loss
from ..heads.ranking import Ranking
from ..heads.word_table import SpanTable
from .batch import Batch, number_entities
from .partial_labels import checked_pronouns

# Most candidates are no member, and an untrained logit of 0 would drown the other losses.
MEMBER_PRIOR = -5.0


class _Rows(NamedTuple):
    """Each is (rows,). known: whether the reference says what the row is linked to."""

    known: Tensor
    partial: Tensor
    pronoun: Tensor
    third: Tensor
    pointing: Tensor
    participant: Tensor
    may_be_participant: Tensor


def coref_loss(
    batch: Batch, ranking: Ranking, gold: list[Dialogue], *, pronouns: float, auxiliary: float
) -> Tensor:
    """pronouns, auxiliary: the weights of the losses beside ranking."""
    device = ranking.scores.device
    numbers, tables = number_entities(batch.mentions, gold)
    entities, rows = torch.tensor(numbers, device=device), _describe(batch, gold, device)
    own, scores = entities[:, None], ranking.scores
    correct = entities[ranking.candidates] == own
    if rows.partial.any():
        scores = scores.masked_fill(_unknown(batch, ranking, entities, rows) & ~correct, -torch.inf)
    found = (correct & scores.isfinite()).any(1)
    # Where a labelled antecedent is out of reach, others of its entity may be within it.
    counted = rows.known & (~rows.partial | found | (entities == ranking.anaphors))
    loss = marginal_loss(scores[counted], correct[counted])
    if pronouns:
        # "it" to "it" is easy, and says little.
        phrases = correct & scores.isfinite() & ~rows.pronoun[ranking.candidates]
        wanted = torch.where(phrases.any(1, keepdim=True), phrases, correct)
        loss += pronouns * marginal_loss(scores[counted & rows.third], wanted[counted & rows.third])
    if not auxiliary:
        return loss
    pairs = [
        (table[entity.id], table[member])
        for dialogue, table in zip(gold, tables, strict=True)
        for entity in dialogue.entities
        for member in entity.members
        if entity.id in table and member in table
    ]
    is_first = ((entities == ranking.anaphors) & rows.known)[:, None]
    extra = binary_loss(
        ranking.pair_logits[..., 0] + MEMBER_PRIOR,
        related(own, entities[ranking.candidates], pairs),
        is_first & scores.isfinite(),
    )
    extra += binary_loss(ranking.anaphor_logits[:, 1], rows.participant, rows.may_be_participant)
    if ranking.pool is not None:
        # Ranking alone never lifts an antecedent that pruning dropped.
        pooled = entities[ranking.pool.indices]
        wanted = (pooled == own) | (is_first & related(own, pooled, pairs))
        extra += 0.5 * selection_loss(ranking.pool.scores, wanted & rows.known[:, None])
    return loss + auxiliary * extra


def _unknown(batch: Batch, ranking: Ranking, entities: Tensor, rows: _Rows) -> Tensor:
    """The candidates that a partial label leaves open. Returns (anaphors, candidates).

    It gives a pronoun's nearest phrase, so all nearer ones are wrong. Before that phrase, a pronoun
    or a phrase with the same head may well be right. So may any pronoun that has no answer.
    """
    query, index = batch.query(entities.device), ranking.anaphors
    heads = SpanTable(query.words, query.spans).head
    is_phrase = (entities == entities[:, None]) & ~rows.pronoun & (index < index[:, None])
    nearest = torch.where(is_phrase, index, -1).amax(1, keepdim=True)
    candidates = ranking.candidates
    is_alike = rows.pronoun[candidates] | (heads[candidates] == heads[nearest])
    is_unanswered = (rows.pointing & ~rows.known)[candidates]
    return rows.partial[:, None] & (((candidates < nearest) & is_alike) | is_unanswered)


def _describe(batch: Batch, gold: list[Dialogue], device: torch.device) -> _Rows:
    rows = []
    for mentions, layout, dialogue in zip(batch.mentions, batch.layouts, gold, strict=True):
        speakers, partial = speakers_of(layout), is_partial(dialogue)
        answered = set(checked_pronouns(dialogue)) if partial else ()
        marked = {m for entity in dialogue.entities for m in entity.mentions if is_checked(m)}
        personal = {
            mention
            for entity in dialogue.entities
            if entity.participant is not None or any(map(speakers.first_person, entity.mentions))
            for mention in entity.mentions
        }
        for mention in mentions:
            words = speakers.lower[mention.start : mention.end]
            word = words[0] if len(words) == 1 else ""
            if partial:
                known, may_be = mention in answered, word in SECOND and mention in marked
            else:
                known, may_be = True, speakers.is_address(mention) or bool(speakers.named(mention))
            kinds = is_pronoun(words), word in THIRD, word in POINTING
            rows.append((known, partial, *kinds, mention in personal, may_be))
    return _Rows(*torch.tensor(rows, device=device).unbind(1))

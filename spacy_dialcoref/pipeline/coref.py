"""`dialogue_coref`: entities, who they are, and split antecedents."""

from collections.abc import Callable, Iterable
from math import exp

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor

from ..annotations import keys, store
from ..annotations.token_map import speakers_of
from ..dialogue import Dialogue, is_partial
from ..english import describe_entities, find_claims
from ..errors import DialcorefError
from .base import LISTENER, DialoguePipe, Scores
from .batch import Batch
from .clustering import Naming, cluster_mentions, link_best, settled_claims
from .confidence import calibrator, inverse
from .coref_losses import MEMBER_PRIOR, coref_loss
from .linking import likely_candidates
from .partial_labels import snapped
from .scorers import scorer_config


class DialogueCoref(DialoguePipe):
    """Beside ranking, its head says of a pair whether the earlier is a member of the later, and
    of a "you" or a speaker's name whether it means a participant."""

    layer = "identity"
    learns_from_pronouns = True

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
        membership = (ranking.pair_logits[..., 0] + MEMBER_PRIOR).sigmoid()
        members = likely_candidates(ranking, membership, cfg["member_threshold"])
        personal = ranking.anaphor_logits[:, 1].sigmoid().tolist()
        bias = exp(cfg["dummy_score"] / cfg["temperature"])
        calibrations = cfg["calibration"], inverse(cfg["calibration"])
        naming = Naming(cfg["pronoun_threshold"], *map(calibrator, calibrations))
        settled = batch.settled
        for number, (doc, rows) in enumerate(zip(docs, batch.row_ranges(), strict=True)):
            speakers, mentions = speakers_of(batch.layouts[number]), batch.mentions[number]
            # Settled mentions have rows as antecedents, and none in the ranking.
            first, rows = rows.start, rows[: len(rows) - len(settled)]
            choices = [[(row - first, p) for row, p in antecedents[anaphor]] for anaphor in rows]
            own_new, chances = new[first : rows.stop], personal[first : rows.stop]
            is_personal = dict(zip(mentions[len(settled) :], chances, strict=True))
            threshold = cfg["address_threshold"]
            claims = find_claims(speakers, is_personal, store.read_addressees(doc), threshold)
            claims |= settled_claims(speakers, settled)
            if cfg["by_entity"]:
                parts = {
                    a - first: [row - first for row, _ in members[a]] for a in rows if members[a]
                }
                entities = cluster_mentions(
                    speakers,
                    mentions,
                    choices,
                    own_new,
                    parts,
                    bias=bias,
                    claims=claims,
                    naming=naming,
                    settled=settled,
                )
            else:
                entities = link_best(mentions, choices, own_new, bias, settled)
            addressed = {
                m: p for m, p in is_personal.items() if m not in claims and speakers.is_address(m)
            }
            entities = describe_entities(
                speakers, entities, claims, addressed, threshold=threshold, merge=cfg["by_entity"]
            )
            store.write_entities(doc, entities)

    def make_training_batch(self, docs: list[Doc], gold: list[Dialogue]) -> Batch:
        return Batch(docs, self.training_mentions(docs, _snapped(docs, gold)))

    def compute_loss(self, scores: Scores, gold: list[Dialogue]) -> Tensor:
        batch, cfg = scores.batch, self.cfg
        weights = {"pronouns": cfg["pronoun_weight"], "auxiliary": cfg["auxiliary_weight"]}
        return coref_loss(batch, scores.output, _snapped(batch.docs, gold), **weights)


def _snapped(docs: list[Doc], gold: list[Dialogue]) -> list[Dialogue]:
    result = []
    for doc, dialogue in zip(docs, gold, strict=True):
        if is_partial(dialogue) and keys.MENTIONS not in doc.spans:
            raise DialcorefError(
                'To learn from labelled pronouns alone, "dialogue_coref" needs the other mentions. '
                'Put "mention_extractor" among training.annotating_components.'
            )
        found = store.read_spans(doc, keys.MENTIONS) if is_partial(dialogue) else None
        result.append(dialogue if found is None else snapped(dialogue, found))
    return result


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
        "pronoun_threshold": 0.35,
        "calibration": [1.0, 0.0],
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
    pronoun_threshold: float,
    calibration: list[float],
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
        pronoun_threshold=pronoun_threshold,
        calibration=calibration,
        member_threshold=member_threshold,
        address_threshold=address_threshold,
        by_entity=by_entity,
        loss_weight=loss_weight,
        auxiliary_weight=auxiliary_weight,
        pronoun_weight=pronoun_weight,
    )

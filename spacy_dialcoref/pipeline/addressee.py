"""`addressee_resolver`: which participant a "you" means, among three or more speakers."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy
import torch
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Model
from torch import Tensor

from ..annotations import store
from ..annotations.token_map import layout_of, speakers_of
from ..dialogue import Dialogue, Mention, is_checked
from ..english import Claim
from ..heads.addressee_features import (
    FEATURES,
    MOST_CANDIDATES,
    Address,
    Candidate,
    Surroundings,
    words_read,
)
from ..heads.addressees import AddresseeQuery
from ..heads.losses import marginal_loss
from ..heads.tabulation import word_table
from .base import DECIMALS, LISTENER, DialoguePipe, Scores
from .batch import Batch
from .confidence import calibrated


class AddressBatch(Batch):
    """Each "you" among the mentions, if it is said in a crowd, with the speakers it may mean."""

    def __init__(self, docs: list[Doc], mentions: Iterable[Iterable[Mention]]) -> None:
        addresses: list[list[Mention]] = []
        self.choices: list[tuple[Address, list[Candidate]]] = []
        for doc, own in zip(docs, mentions, strict=True):
            speakers = speakers_of(layout_of(doc))
            found = list(filter(speakers.is_address, own)) if speakers.is_crowd else []
            addresses.append(found)
            self.choices += map(Surroundings(speakers).of, found) if found else ()
        super().__init__(docs, addresses)

    def query(self, device: torch.device) -> Any:
        spans = self.spans(self.mentions, device)
        shape = len(self.choices), MOST_CANDIDATES
        present, values = numpy.zeros(shape, bool), numpy.zeros((*shape, len(FEATURES)), "int64")
        turns = numpy.zeros((*shape, 2, 2), "int64")
        for row, (number, mention) in enumerate(self.rows()):
            address, candidates = self.choices[row]
            turns[row] = mention.start, mention.end
            for column, one in enumerate(candidates):
                present[row, column], turns[row, column] = True, words_read(address, one)
                values[row, column] = [compute(address, one) for _, compute in FEATURES.values()]
            turns[row] += self.word_starts[number]
        is_present, ranges, columns = (
            torch.tensor(a, device=device) for a in (present, turns, values)
        )
        features = dict(zip(FEATURES, columns.unbind(2), strict=True))
        return AddresseeQuery(word_table(self.layouts, device), spans, is_present, ranges, features)


class AddresseeResolver(DialoguePipe):
    """It leaves its choices for `dialogue_coref`, which builds the entities."""

    layer = "identity"
    learns_from_pronouns = True

    def make_batch(self, docs: list[Doc]) -> Batch:
        return AddressBatch(docs, map(store.mentions_to_link, docs))

    def set_annotations(self, docs: Iterable[Doc], scores: Scores) -> None:
        batch = scores.batch
        assert isinstance(batch, AddressBatch)
        claims: list[dict[Mention, Claim]] = [{} for _ in batch.docs]
        if scores.output is not None:
            chances = torch.nn.functional.pad(scores.output, (1, 0)).softmax(1)[:, 1:]
            chances = calibrated(chances, self.cfg["calibration"])
            for (number, mention), (_, candidates), own in zip(
                batch.rows(), batch.choices, chances.tolist(), strict=True
            ):
                pairs = zip(candidates, own, strict=False)
                found = (Claim(one.speaker, round(chance, DECIMALS)) for one, chance in pairs)
                claims[number][mention] = max(found, key=lambda c: c.chance, default=Claim(None))
        for doc, own_claims in zip(docs, claims, strict=True):
            store.write_addressees(doc, own_claims)

    def make_training_batch(self, docs: list[Doc], gold: list[Dialogue]) -> Batch:
        known = (
            sorted(m for e in d.entities for m in e.mentions if is_checked(m) and self.learns(d))
            for d in gold
        )
        return AddressBatch(docs, known)

    def compute_loss(self, scores: Scores, gold: list[Dialogue]) -> Tensor:
        batch = scores.batch
        assert isinstance(batch, AddressBatch)
        meant = [{m: e.participant for e in d.entities for m in e.mentions} for d in gold]
        correct = torch.zeros(scores.output.shape, dtype=torch.bool)
        for row, (number, mention) in enumerate(batch.rows()):
            for column, candidate in enumerate(batch.choices[row][1]):
                correct[row, column] = candidate.speaker == meant[number][mention]
        return marginal_loss(scores.output, correct.to(self.device))


@Language.factory(
    "addressee_resolver",
    requires=["doc.spans"],
    assigns=["doc.spans"],
    default_config={
        "model": {"@architectures": "dialcoref.AddresseeScorer.v1", "tok2vec": LISTENER},
        "calibration": [1.0, 0.0],
        "loss_weight": 1.0,
        "scorer": None,
    },
)
def make_addressee_resolver(
    nlp: Language,
    name: str,
    model: Model,
    calibration: list[float],
    loss_weight: float,
    scorer: Callable | None,
) -> AddresseeResolver:
    return AddresseeResolver(
        nlp.vocab, model, name, scorer=scorer, calibration=calibration, loss_weight=loss_weight
    )

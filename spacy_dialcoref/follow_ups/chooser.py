"""The follow-up head: which earlier phrase a question lacks, and where it belongs."""

import json
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
from spacy.language import Language
from spacy.tokens import Doc
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from ..errors import DialcorefError
from .dependence import Classifier, pool, rows_of
from .question import FEATURES, Question
from .talk import Talk

# Format 1 has no classifiers.
VERSION = 2
PREPOSITIONS = tuple("of in for about on to from with by at during".split())
# How a phrase joins the question after one of its words. The first three need no preposition:
# "the largest (whale)", "to visit (the castle)", and in place of a description that ends there.
FORMS = ("bare", "whole", "instead", *PREPOSITIONS)


class Slot(NamedTuple):
    """One slot of a question. Vectors come first in a row, and features after them.

    words: (words, width). opening: (width). candidates: (topics, width).
    """

    words: Tensor
    opening: Tensor
    candidates: Tensor


class Network(nn.Module):
    """Sizes are those of a Slot's rows. Saved weights call a candidate's row an `offer`."""

    def __init__(self, *, vector: int, word: int, opening: int, offer: int, hidden: int) -> None:
        super().__init__()
        self.vector = vector
        self.word, self.opening = nn.Linear(word, hidden), nn.Linear(opening, hidden)
        self.question = nn.Linear(2 * hidden, hidden)
        self.offer, self.gate = nn.Linear(offer, hidden), nn.Linear(hidden, hidden)
        self.fit, self.plain_fit = nn.Linear(hidden, 1), nn.Linear(offer - vector, 1)
        self.need = nn.Linear(hidden, 1)
        self.site, self.placed = nn.Linear(word + vector, hidden), nn.Linear(offer, hidden)
        self.form = nn.Linear(hidden, len(FORMS))
        self.dropout, self.vector_dropout = nn.Dropout(0.2), nn.Dropout(0.3)

    def choose(self, slots: Sequence[Slot]) -> Tensor:
        """(slots, 1 + topics) log-probabilities: first that the slot needs nothing."""
        words = self.word(self._blur(torch.cat([slot.words for slot in slots]))).relu()
        pooled = pool(words, [len(slot.words) for slot in slots])
        openings = self.opening(self._blur(torch.stack([slot.opening for slot in slots])))
        asked = self.dropout((openings + self.question(self.dropout(pooled))).relu())
        counts = [len(slot.candidates) for slot in slots]
        candidates = self._blur(torch.cat([slot.candidates for slot in slots]))
        gates = self.gate(asked).repeat_interleave(torch.tensor(counts), 0)
        fits = self.fit(self.dropout((self.offer(candidates) + gates).relu()))
        fits = (fits + self.plain_fit(candidates[:, self.vector :]))[:, 0]
        fits = pad_sequence(list(fits.split(counts)), batch_first=True, padding_value=-1e4)
        # Whether anything is needed is kept apart from which, so that a long answer, with its
        # many phrases, does not make a complete question look incomplete.
        best = (fits.softmax(1) * fits).sum(1, keepdim=True)
        need = self.need(asked) + 0.3 * best
        which = fits.log_softmax(1) + nn.functional.logsigmoid(need)
        return torch.cat([nn.functional.logsigmoid(-need), which], 1)

    def place(self, slots: Sequence[Slot], topics: Sequence[int]) -> Tensor:
        """(slots, words, forms) log-probabilities of where and how each slot's topic goes in."""
        words = pad_sequence([slot.words for slot in slots], batch_first=True)
        following = nn.functional.pad(words[:, 1:, : self.vector], (0, 0, 0, 1))
        candidates = torch.stack(
            [slot.candidates[at] for slot, at in zip(slots, topics, strict=True)]
        )
        sites = self.site(torch.cat([self._blur(words), self.vector_dropout(following)], 2))
        scores = self.form(
            self.dropout((sites + self.placed(self._blur(candidates))[:, None]).relu())
        )
        lengths = torch.tensor([len(slot.words) for slot in slots])
        scores[torch.arange(words.shape[1]) >= lengths[:, None]] = -1e4
        return scores.flatten(1).log_softmax(1).view_as(scores)

    def _blur(self, rows: Tensor) -> Tensor:
        vectors, features = rows[..., : self.vector], rows[..., self.vector :]
        return torch.cat([self.vector_dropout(vectors), features], -1) if self.training else rows


class FollowUpHead:
    """A component only so that it is saved with its pipeline: it leaves a Doc as it is.

    It averages a few small networks, which read the encoder's main principal components.
    Its classifiers, which read more of those, say whether a turn needs its history at all.
    """

    def __init__(self, features: Iterable[str] = FEATURES) -> None:
        self.features = frozenset(features)
        if unknown := sorted(self.features.difference(FEATURES)):
            raise DialcorefError(f"Unknown features {unknown}. Choose from {sorted(FEATURES)}.")
        self.sizes: dict[str, int] = {}
        self.networks: list[Network] = []
        self.classifier_sizes: dict[str, int] = {}
        self.classifiers: list[Classifier] = []
        self.mean, self.axes, self.wide_axes = torch.empty(0), torch.empty(0, 0), torch.empty(0, 0)

    def __call__(self, doc: Doc) -> Doc:
        return doc

    def reduce(self, vectors: Any) -> Tensor:
        """A forgotten vector becomes the average one."""
        return ((torch.as_tensor(vectors).float() - self.mean) @ self.axes).nan_to_num()

    @torch.no_grad()
    def dependence(self, talk: Talk, turn: int) -> float:
        """The chance that a turn needs its history."""
        rows = rows_of(talk, turn, self.features, self.mean, self.wide_axes)
        return float(torch.cat([one([rows]) for one in self.classifiers]).mean().sigmoid())

    @staticmethod
    def slots(question: Question, vectors: Tensor) -> list[Slot]:
        """vectors: of the whole conversation, reduced."""
        own = vectors[question.span.start : question.span.stop]
        words = torch.cat([own, torch.from_numpy(question.word_features)], 1)
        topics = _topic_vectors(question, vectors)
        asked = torch.stack([own.mean(0) if at is None else vectors[at] for at in question.slots])
        likeness = torch.cosine_similarity(topics[None], asked[:, None], 2)[..., None]
        openings = torch.cat([asked, torch.from_numpy(question.slot_features)], 1)
        parts = topics.expand(len(asked), -1, -1), likeness
        candidates = torch.cat([*parts, torch.from_numpy(question.candidate_features)], 2)
        return [Slot(words, *rows) for rows in zip(openings, candidates, strict=True)]

    @torch.no_grad()
    def choose(self, slots: Sequence[Slot]) -> Any:
        return torch.stack([net.choose(slots).exp() for net in self.networks]).mean(0).numpy()

    @torch.no_grad()
    def place(self, slot: Slot, topic: int) -> Any:
        chances = [net.place([slot], [topic])[0].exp() for net in self.networks]
        return torch.stack(chances).mean(0).numpy()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        tensors = self._modules().state_dict() | {"mean": self.mean, "axes": self.axes}
        tensors["wide_axes"] = self.wide_axes
        settings = {"version": VERSION, "networks": len(self.networks), "sizes": self.sizes}
        settings |= {"classifiers": len(self.classifiers), "features": sorted(self.features)}
        settings["classifier_sizes"] = self.classifier_sizes
        halves = {name: tensor.half().contiguous() for name, tensor in tensors.items()}
        return json.dumps(settings).encode() + b"\n" + safetensors.torch.save(halves)

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> "FollowUpHead":
        line, _, weights = data.partition(b"\n")
        settings = json.loads(line)
        if settings["version"] > VERSION:
            raise DialcorefError(
                f"This follow-up head is in format {settings['version']}, and this release of "
                f"dialcoref reads up to {VERSION}. Train it again, or upgrade en-dialcoref."
            )
        if changed := self.features.symmetric_difference(settings.get("features", FEATURES)):
            raise DialcorefError(
                f"The follow-up head's weights and its config differ in the features "
                f"{sorted(changed)}. Put `features` back, or train the head again."
            )
        tensors = {name: tensor.float() for name, tensor in safetensors.torch.load(weights).items()}
        self.sizes, self.classifier_sizes = settings["sizes"], settings.get("classifier_sizes", {})
        self.mean, self.axes = tensors.pop("mean"), tensors.pop("axes")
        self.wide_axes = tensors.pop("wide_axes", torch.empty(0, 0))
        # New layers draw random weights, which must not move the caller's generator.
        with torch.random.fork_rng(devices=[]):
            self.networks = [Network(**self.sizes) for _ in range(settings["networks"])]
            count = settings.get("classifiers", 0)
            self.classifiers = [Classifier(**self.classifier_sizes) for _ in range(count)]
        self._modules().eval().load_state_dict(tensors)
        return self

    def _modules(self) -> nn.Module:
        return nn.ModuleList([*self.networks, *self.classifiers])

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        Path(path).mkdir(exist_ok=True)
        Path(path, "model").write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "FollowUpHead":
        return self.from_bytes(Path(path, "model").read_bytes())


def _topic_vectors(question: Question, vectors: Tensor) -> Tensor:
    """For each topic, the mean over the content words where it was last said."""
    spans = [[part.said[-1] for part in topic.parts or (topic,)] for topic in question.topics]
    stems = question.talk.stems
    bags = [[at for s in own for at in range(s.start, s.end) if stems[at]] for own in spans]
    offsets = torch.tensor([0, *accumulate(map(len, bags[:-1]))])
    return nn.functional.embedding_bag(torch.tensor([*chain(*bags)]), vectors, offsets)


@Language.factory("follow_up_head", default_config={"features": list(FEATURES)})
def make_follow_up_head(nlp: Language, name: str, features: list[str]) -> FollowUpHead:
    return FollowUpHead(features)


def head_of(nlp: Language) -> FollowUpHead | None:
    heads = (pipe for _, pipe in nlp.pipeline if isinstance(pipe, FollowUpHead) and pipe.networks)
    return next(heads, None)

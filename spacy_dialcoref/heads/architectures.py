"""The heads' architectures. docs/training.md describes their settings."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from spacy.util import registry
from torch import nn

from .addressee_features import FEATURES as ADDRESSEE_FEATURES
from .addressees import AddresseeScorer
from .boundaries import BoundaryScorer
from .candidates import EarlierMentions, NearestMentions, RecentUtterances
from .head import Head, Tok2Vec, wrap_head
from .mention_scores import MentionClassifier, MentionScorer
from .pairs import PairScorer
from .ranking import Ranker
from .span_vectors import SpanEncoder

_SPAN_PARTS = ("first", "last", "attention", "width")


@registry.architectures("dialcoref.MentionScorer.v1")
def build_mention_scorer(
    tok2vec: Tok2Vec,
    hidden: int = 256,
    depth: int = 2,
    max_width: int | None = 30,
    dropout: float = 0.1,
) -> Head:
    build = partial(MentionScorer, hidden=hidden, depth=depth, max_width=max_width, dropout=dropout)
    return wrap_head("dialcoref.mention_scorer", tok2vec, build)


@registry.architectures("dialcoref.BoundaryScorer.v1")
def build_boundary_scorer(tok2vec: Tok2Vec, hidden: int = 64, dropout: float = 0.1) -> Head:
    build = partial(BoundaryScorer, hidden=hidden, dropout=dropout)
    return wrap_head("dialcoref.boundary_scorer", tok2vec, build)


@registry.architectures("dialcoref.AddresseeScorer.v1")
def build_addressee_scorer(
    tok2vec: Tok2Vec,
    projection: int = 48,
    hidden: int = 96,
    features: Sequence[str] = tuple(ADDRESSEE_FEATURES),
    dropout: float = 0.3,
    rate_scale: float = 1.0,
) -> Head:
    build = partial(
        AddresseeScorer, projection=projection, hidden=hidden, features=features, dropout=dropout
    )
    return wrap_head("dialcoref.addressee_scorer", tok2vec, build, rate_scale)


@registry.misc("dialcoref.SpanEncoder.v1")
def configure_span_encoder(
    parts: Sequence[str] = _SPAN_PARTS,
    projection: int = 256,
    feature_width: int = 20,
    dropout: float = 0.2,
) -> Callable[..., SpanEncoder]:
    return partial(
        SpanEncoder,
        parts=parts,
        projection=projection,
        feature_width=feature_width,
        dropout=dropout,
    )


@registry.architectures("dialcoref.MentionClassifier.v1")
def build_mention_classifier(
    tok2vec: Tok2Vec, spans: Callable, hidden: int = 128, depth: int = 1, dropout: float = 0.0
) -> Head:
    build = partial(_build_classifier, spans=spans, hidden=hidden, depth=depth, dropout=dropout)
    return wrap_head("dialcoref.mention_classifier", tok2vec, build)


@registry.misc("dialcoref.EarlierMentions.v1")
def configure_earlier_mentions(
    top_k: int = 32,
    reach: int = 128,
    far: int = 4,
    nearest: int = 8,
    coarse_width: int = 64,
    features: Sequence[str] = ("long_mention_distance", "strings", "pronouns"),
    constraints: str = "none",
) -> Callable[..., EarlierMentions]:
    return partial(
        EarlierMentions,
        top_k=top_k,
        reach=reach,
        far=far,
        nearest=nearest,
        coarse_width=coarse_width,
        features=features,
        constraints=constraints,
    )


@registry.misc("dialcoref.RecentUtterances.v1")
def configure_recent_utterances(count: int = 10) -> Callable[..., RecentUtterances]:
    return partial(_build_counted, kind=RecentUtterances, count=count)


@registry.misc("dialcoref.NearestMentions.v1")
def configure_nearest_mentions(count: int = 0) -> Callable[..., NearestMentions]:
    return partial(_build_counted, kind=NearestMentions, count=count)


@registry.architectures("dialcoref.Ranker.v1")
def build_ranker(
    tok2vec: Tok2Vec,
    spans: Callable,
    candidates: Callable,
    features: Sequence[str],
    feature_width: int = 16,
    hidden: int = 256,
    depth: int = 1,
    dropout: float = 0.0,
    terms: Sequence[str] = ("product", "anaphor"),
    separate_outputs: bool = False,
    proposals: Callable | None = None,
    rate_scale: float = 1.0,
) -> Head:
    pairs = partial(
        PairScorer,
        hidden=hidden,
        depth=depth,
        features=features,
        feature_width=feature_width,
        dropout=dropout,
        terms=terms,
        separate_outputs=separate_outputs,
    )
    build = partial(
        _build_ranker, spans=spans, candidates=candidates, pairs=pairs, proposals=proposals
    )
    head = wrap_head("dialcoref.ranker", tok2vec, build, rate_scale)
    if proposals:
        head.attrs["stand_ins"] = proposals.stand_ins  # type: ignore[attr-defined]
    return head


def _build_classifier(*, width: int, spans: Callable, **options: Any) -> MentionClassifier:
    return MentionClassifier(spans=spans(width=width), **options)


def _build_counted(*, width: int, kind: Callable, count: int) -> Any:
    return kind(count=count)


def _build_ranker(
    *,
    width: int,
    spans: Callable,
    candidates: Callable,
    pairs: Callable,
    proposals: Callable | None,
    pair_outputs: int,
    anaphor_outputs: int,
) -> nn.Module:
    encoder = spans(width=width)
    selector = candidates(width=encoder.width)
    ranker = Ranker(
        spans=encoder,
        # An utterance is not a noun phrase, and gets an encoder of its own.
        antecedent_spans=spans(width=width) if isinstance(selector, RecentUtterances) else None,
        candidates=selector,
        pairs=pairs(width=encoder.width, outputs=1 + pair_outputs),
        anaphor_outputs=anaphor_outputs,
    )
    return proposals(ranker=ranker) if proposals else ranker

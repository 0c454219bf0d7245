"""From each mention's ranked antecedents to entities."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ..dialogue import Candidate, Entity, Mention
from ..english import Cast
from ..english.lexicon import REPLACEABLE
from ..english.words import is_pronoun
from .base import DECIMALS

# (index of an earlier mention, probability), likeliest first.
Choices = Sequence[tuple[int, float]]


@dataclass
class _Cluster:
    id: str
    mentions: list[Mention] = field(default_factory=list)
    members: tuple[str, ...] = ()
    owner: str | None = None  # The speaker who says "I" in it, or whose name it holds.
    addressers: set[str | None] = field(default_factory=set)  # The speakers who say "you" in it.
    possessors: set[str] = field(default_factory=set)  # The speakers who call it "my ...".
    named_by: Mention | None = None  # Its latest noun phrase, or its owner's latest "I".

    def accepts(self, owner: str | None, addresser: str | None) -> bool:
        """Pairwise rules can be got round through a third mention, so check the whole entity."""
        if owner is not None:
            return self.owner in (None, owner) and owner not in self.addressers
        return addresser is None or addresser != self.owner


def cluster_mentions(
    cast: Cast,
    mentions: Sequence[Mention],
    antecedents: Sequence[Choices],
    new: Sequence[float],
    members: dict[int, list[int]],
    *,
    by_entity: bool,
    bias: float,
) -> list[Entity]:
    """Link each mention, left to right, to an entity that is likelier than its being new.

    new: each mention's probability of having no antecedent, which `bias` multiplies.
    members: for some mentions, the earlier ones that would make up its split antecedent.
    by_entity: add up the probabilities of an entity's mentions, and keep speakers apart.
        Otherwise the best single antecedent decides, as in the papers.
    """
    clusters: list[_Cluster] = []
    cluster_of: list[int] = []
    for index, (mention, choices) in enumerate(zip(mentions, antecedents, strict=True)):
        owner = cast.identify(mention) if by_entity else None
        addresser = cast.speaker_of(mention) if by_entity and cast.is_address(mention) else None
        possessor = cast.possessor(mention) if by_entity else None
        totals: dict[int, float] = {}
        for earlier, probability in choices:
            # An "I" in a quotation looks like the speaker's own, and is usually someone else's.
            if owner is not None and mentions[earlier].start in cast.quoted:
                continue
            # Only the score of the two phrases themselves has paid for their different owners.
            others = clusters[cluster_of[earlier]].possessors
            is_anothers = possessor and others and possessor not in others
            if is_anothers and not cast.possessor(mentions[earlier]):
                continue
            totals[cluster_of[earlier]] = totals.get(cluster_of[earlier], 0.0) + probability
        if owner is not None or addresser is not None:
            totals = {n: p for n, p in totals.items() if clusters[n].accepts(owner, addresser)}
        best = (
            max(totals, key=totals.__getitem__, default=-1) if by_entity else next(iter(totals), -1)
        )
        if best >= 0 and (totals[best] if by_entity else choices[0][1]) > new[index] * bias:
            score = totals[best]
        else:
            best, score = len(clusters), new[index]
            # A phrase that holds the mention is no member of it: "their" is not "their landlord".
            before = (m for m in members.get(index, ()) if mentions[m].end <= mention.start)
            parts = sorted({cluster_of[earlier] for earlier in before})
            clusters.append(_Cluster(str(best + 1), members=tuple(clusters[p].id for p in parts)))
        cluster = clusters[best]
        score = round(min(score, 1.0), DECIMALS)
        is_open = owner is None and cast.pronoun(mention) in REPLACEABLE
        candidates = _candidates(clusters, totals) if is_open else ()
        cluster.mentions.append(
            Mention(mention.start, mention.end, None, score, (), (), candidates)
        )
        if owner is not None or not is_pronoun(cast.lower[mention.start : mention.end]):
            cluster.named_by = mention
        cluster.owner = owner or cluster.owner
        if possessor is not None:
            cluster.possessors.add(possessor)
        if addresser is not None:
            cluster.addressers.add(addresser)
        cluster_of.append(best)
    return [Entity(cluster.id, tuple(cluster.mentions), cluster.members) for cluster in clusters]


def _candidates(clusters: list[_Cluster], totals: dict[int, float]) -> tuple[Candidate, ...]:
    named = ((m, p) for number, p in totals.items() if (m := clusters[number].named_by))
    likeliest = sorted(named, key=lambda pair: -pair[1])[:3]
    return tuple(Candidate(m.start, m.end, round(min(p, 1.0), DECIMALS)) for m, p in likeliest)

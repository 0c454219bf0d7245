"""From each mention's ranked antecedents to entities."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import nlargest
from typing import NamedTuple

from ..dialogue import Candidate, Entity, Mention
from ..english import Claim, Speakers
from ..english.words import POINTING, pronoun_of
from .base import DECIMALS

# (index of an earlier mention, probability), likeliest first.
Choices = Sequence[tuple[int, float]]
# By the number of a cluster.
Chances = dict[int, float]
_MOST_CANDIDATES = 3
# Less than this is not passed on along a chain of pronouns.
_NEGLIGIBLE = 1e-3


class Naming(NamedTuple):
    """A pronoun joins a named entity if its chance, once calibrated, reaches the threshold."""

    threshold: float
    calibrate: Callable[[float], float]


@dataclass
class _Cluster:
    id: str
    mentions: list[Mention] = field(default_factory=list)
    members: tuple[str, ...] = ()
    owner: str | None = None  # The speaker that it is.
    owner_chance: float = 0.0  # Of the surest mention that says so.
    is_no_speaker: bool = False
    addressers: set[str | None] = field(default_factory=set)  # The speakers who say "you" in it.
    possessors: set[str] = field(default_factory=set)  # The speakers who call it "my ...".
    named_by: Mention | None = None  # Its latest noun phrase, or mention of its owner.

    def accepts(self, claim: Claim | None, addresser: str | None) -> bool:
        """Pairwise rules can be got round through a third mention, so check the whole entity."""
        if claim is None:
            return addresser is None or addresser != self.owner
        if claim.speaker is None:
            return self.owner is None
        is_free = self.owner in (None, claim.speaker) and not self.is_no_speaker
        return is_free and claim.speaker not in self.addressers


def cluster_mentions(
    speakers: Speakers,
    mentions: Sequence[Mention],
    antecedents: Sequence[Choices],
    new: Sequence[float],
    members: dict[int, list[int]],
    *,
    bias: float,
    claims: Mapping[Mention, Claim],
    naming: Naming,
) -> list[Entity]:
    """Link each mention, left to right, to an entity that is likelier than its being new.

    new: each mention's probability of having no antecedent, which `bias` multiplies.
    members: for some mentions, the earlier ones that would make up its split antecedent.
    claims: the mentions that are known to be one speaker, or to be none.
    """
    state = _Clustering(speakers, mentions, claims, naming)
    for index, choices in enumerate(antecedents):
        state.add(choices, new[index], bias, members.get(index, ()))
    return [Entity(one.id, tuple(one.mentions), one.members) for one in state.clusters]


def link_best(
    mentions: Sequence[Mention], antecedents: Sequence[Choices], new: Sequence[float], bias: float
) -> list[Entity]:
    """The papers' way: the best single antecedent decides."""
    chains: list[list[Mention]] = []
    chain_of: list[int] = []
    for mention, choices, own in zip(mentions, antecedents, new, strict=True):
        number, score = len(chains), own
        if choices and choices[0][1] > own * bias:
            number = chain_of[choices[0][0]]
            score = sum(p for earlier, p in choices if chain_of[earlier] == number)
        else:
            chains.append([])
        chains[number].append(Mention(mention.start, mention.end, None, _rounded(score)))
        chain_of.append(number)
    return [Entity(str(number), tuple(chain)) for number, chain in enumerate(chains, 1)]


class _Clustering:
    def __init__(
        self,
        speakers: Speakers,
        mentions: Sequence[Mention],
        claims: Mapping[Mention, Claim],
        naming: Naming,
    ) -> None:
        self.speakers, self.mentions, self.claims, self.naming = speakers, mentions, claims, naming
        self.clusters: list[_Cluster] = []
        self.cluster_of: list[int] = []
        # For each mention so far, its chance of meaning each named cluster.
        self.meanings: list[Chances] = []
        self.latest: dict[str, Mention] = {}  # Each speaker's.

    def add(self, choices: Choices, new: float, bias: float, members: Sequence[int]) -> None:
        speakers, clusters = self.speakers, self.clusters
        mention = self.mentions[len(self.cluster_of)]
        words, claim = speakers.lower[mention.start : mention.end], self.claims.get(mention)
        addresser = speakers.speaker_of(mention) if speakers.is_address(mention) else None
        possessor, owner = speakers.possessor(mention), claim and claim.speaker
        pronoun = pronoun_of(words)
        is_word, points = pronoun is not None, pronoun in POINTING
        links = self._links(choices, owner, possessor)
        meanings = self._meanings(choices) if points else {}
        if claim or addresser:
            links, meanings = (
                {n: p for n, p in own.items() if clusters[n].accepts(claim, addresser)}
                for own in (links, meanings)
            )
        if points:
            offered = {
                # A speaker is no surer for being reached through a phrase such as "your son".
                n: min(self.naming.calibrate(p), clusters[n].owner_chance or 1.0)
                for n, p in _likeliest(meanings)
            }
            best, score = max(offered.items(), key=lambda pair: pair[1], default=(-1, 0.0))
            links = {n: p for n, p in links.items() if not clusters[n].named_by}
        else:
            is_open = is_word and not owner
            offered = {n: p for n, p in links.items() if is_open and clusters[n].named_by}
            best, score = -1, 0.0
        if best < 0 or score < self.naming.threshold:
            best, score = max(links.items(), key=lambda pair: pair[1], default=(-1, 0.0))
            if best < 0 or score <= new * bias:
                best, score = self._start(mention, members), new
        if claim and owner and claim.chance < 1:
            score = claim.chance
        candidates = tuple(
            Candidate(name.start, name.end, _rounded(p))
            for n, p in _likeliest(offered)
            if (name := clusters[n].named_by)
        )
        if claim and addresser and (who := owner or claim.doubted):
            name = self.latest.get(who, mention if owner else None)
            candidates = (Candidate(name.start, name.end, _rounded(claim.chance)),) if name else ()
        cluster = clusters[best]
        if claim and owner:
            self.latest[owner] = mention
            cluster.owner_chance = max(cluster.owner_chance, claim.chance)
        cluster.mentions.append(
            Mention(mention.start, mention.end, None, _rounded(score), candidates=candidates)
        )
        if owner or not is_word:
            cluster.named_by = mention
        cluster.owner = owner or cluster.owner
        cluster.is_no_speaker |= claim is not None and not owner
        cluster.possessors.update(filter(None, [possessor]))
        cluster.addressers.update(filter(None, [addresser]))
        self.cluster_of.append(best)
        if not points and cluster.named_by:
            # A phrase names its own entity surely, but a speaker only as surely as it is linked.
            meanings = {best: claim.chance if claim and owner else score if cluster.owner else 1.0}
        self.meanings.append(meanings)

    def _links(self, choices: Choices, owner: str | None, possessor: str | None) -> Chances:
        """The probabilities of an entity's mentions, added up."""
        speakers, links = self.speakers, Chances()
        for earlier, probability in choices:
            mention, number = self.mentions[earlier], self.cluster_of[earlier]
            # An "I" in a quotation looks like the speaker's own, and is usually someone else's.
            if owner and mention.start in speakers.quoted:
                continue
            # Only the score of the two phrases themselves has paid for their different owners.
            others = self.clusters[number].possessors
            if possessor and others and possessor not in others and not speakers.possessor(mention):
                continue
            links[number] = links.get(number, 0.0) + probability
        return links

    def _meanings(self, choices: Choices) -> Chances:
        """A pronoun's chance of each named entity, summed over every path through earlier ones."""
        totals = Chances()
        for earlier, probability in choices:
            for number, chance in self.meanings[earlier].items():
                totals[number] = totals.get(number, 0.0) + probability * chance
        return {number: chance for number, chance in totals.items() if chance > _NEGLIGIBLE}

    def _start(self, mention: Mention, members: Sequence[int]) -> int:
        # A phrase that holds the mention is no member of it: "their" is not "their landlord".
        before = (m for m in members if self.mentions[m].end <= mention.start)
        ids = (self.clusters[n].id for n in sorted({self.cluster_of[m] for m in before}))
        self.clusters.append(_Cluster(str(len(self.clusters) + 1), members=tuple(ids)))
        return len(self.clusters) - 1


def _likeliest(chances: Chances) -> list[tuple[int, float]]:
    return nlargest(_MOST_CANDIDATES, chances.items(), key=lambda pair: pair[1]) if chances else []


def _rounded(chance: float) -> float:
    return round(min(chance, 1.0), DECIMALS)

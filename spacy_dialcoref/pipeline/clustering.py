"""From each mention's ranked antecedents to entities."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from ..dialogue import Candidate, Entity, Mention
from ..english import Claim, Speakers
from ..english.contrasts import Contrasts, are_opposed, contrasts_of
from ..english.words import FEMININE, MASCULINE, POINTING, SECOND, pronoun_of
from .base import DECIMALS
from .batch import Settled
from .confidence import LIKELY

# (index of an earlier mention, probability), likeliest first.
Choices = Sequence[tuple[int, float]]
# By the number of a cluster.
Chances = dict[int, float]
_MOST_CANDIDATES = 3
# Less than this is not passed on along a chain of pronouns.
_NEGLIGIBLE = 1e-3
_SOMEONE_ELSE = SECOND | MASCULINE | FEMININE


class Naming(NamedTuple):
    """A pronoun joins a named entity if its chance, once calibrated, reaches the threshold."""

    threshold: float
    calibrate: Callable[[float], float]
    uncalibrate: Callable[[float], float]


class _Traits(NamedTuple):
    """The speaker whom a mention is, who says it of another, and who says it as "my ...".

    outsider: the speaker of a "you", "he" or "she", whom it therefore is not.
    """

    claim: Claim | None
    owner: str | None
    outsider: str | None
    possessor: str | None
    contrasts: Contrasts
    is_pronoun: bool
    points: bool


@dataclass(slots=True)
class _Cluster:
    id: str
    mentions: list[Mention] = field(default_factory=list)
    members: tuple[str, ...] = ()
    owner: str | None = None  # The speaker that it is.
    owner_chance: float = 0.0  # Of the surest mention that says so.
    is_no_speaker: bool = False
    outsiders: set[str | None] = field(default_factory=set)  # The speakers whom it is not.
    possessors: set[str] = field(default_factory=set)  # The speakers who call it "my ...".
    contrasts: Contrasts = field(default_factory=dict)
    named_by: Mention | None = None  # Its latest noun phrase, or mention of its owner.

    def accepts(self, claim: Claim | None, outsider: str | None) -> bool:
        """Pairwise rules can be got round through a third mention, so check the whole entity."""
        if claim is None:
            return outsider is None or outsider != self.owner
        if claim.speaker is None:
            return self.owner is None
        is_free = self.owner in (None, claim.speaker) and not self.is_no_speaker
        return is_free and claim.speaker not in self.outsiders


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
    settled: Sequence[Settled] = (),
) -> list[Entity]:
    """Link each mention, left to right, to an entity that is likelier than its being new.

    new: each mention's probability of having no antecedent, which `bias` multiplies.
    members: for some mentions, the earlier ones that would make up its split antecedent.
    claims: the mentions that are known to be one speaker, or to be none.
    settled: the first of `mentions`, which `antecedents`, `new` and the keys of `members` skip.
        Their entities are returned only as far as the other mentions need them.
    """
    state = _Clustering(speakers, mentions, claims, naming)
    state.resume(settled)
    counts = [len(cluster.mentions) for cluster in state.clusters]
    for index, choices in enumerate(antecedents):
        state.add(choices, new[index], bias, members.get(index, ()))
    parts = {id_ for cluster in state.clusters for id_ in cluster.members} if settled else ()
    for cluster, count in zip(state.clusters, counts, strict=False):
        if cluster.owner:
            del cluster.mentions[: count - 1]
        elif len(cluster.mentions) == count and cluster.id not in parts:
            cluster.mentions.clear()
        elif not count and cluster.named_by:
            cluster.mentions.insert(0, cluster.named_by)
    return [Entity(c.id, tuple(c.mentions), c.members) for c in state.clusters if c.mentions]


def settled_claims(speakers: Speakers, settled: Sequence[Settled]) -> dict[Mention, Claim]:
    """A participant's mentions stay theirs, and a "you" that a crowd gave to no one stays so."""
    claims = {}
    for mention, _, participant, _ in settled:
        if (
            participant
            or speakers.is_no_speaker(mention)
            or (speakers.is_crowd and speakers.is_address(mention))
        ):
            claims[mention] = Claim(participant)
    return claims


def link_best(
    mentions: Sequence[Mention],
    antecedents: Sequence[Choices],
    new: Sequence[float],
    bias: float,
    settled: Sequence[Settled] = (),
) -> list[Entity]:
    """The papers' way: the best single antecedent decides."""
    numbers: dict[object, int] = {}
    chain_of = [numbers.setdefault(one.entity or one.mention, len(numbers)) for one in settled]
    chains: list[list[Mention]] = [[] for _ in numbers]
    for one, number in zip(settled, chain_of, strict=True):
        chains[number].append(one.mention)
    for mention, choices, own in zip(mentions[len(settled) :], antecedents, new, strict=True):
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

    def resume(self, settled: Sequence[Settled]) -> None:
        """Take mentions as they were decided, with the doubts that were left."""
        speakers, numbers = self.speakers, dict[object, int]()

        def number_of(entity: object) -> int:
            if entity not in numbers:
                numbers[entity] = self._start()
            return numbers[entity]

        for mention, entity, owner, candidates in settled:
            own, meanings = number_of(entity or mention), Chances()
            for other, name, chance in candidates:
                meanings[number := number_of(other)] = self.naming.uncalibrate(chance)
                self.clusters[number].named_by = self.clusters[number].named_by or name
            traits = self._traits(mention)
            if self.clusters[own].named_by and traits.points and not meanings and mention.score:
                meanings[own] = self.naming.uncalibrate(mention.score)
            is_learned = traits.points or (speakers.is_crowd and traits.outsider)
            is_doubtful = owner and (is_learned or not traits.is_pronoun)
            chance = (mention.score or 0.0) if is_doubtful else 1.0
            self._join(own, mention, traits, meanings, chance)

    def add(self, choices: Choices, new: float, bias: float, members: Sequence[int]) -> None:
        clusters, mention = self.clusters, self.mentions[len(self.cluster_of)]
        traits = self._traits(mention)
        claim, owner, outsider, _, _, is_word, points = traits
        links = self._links(choices, mention, traits)
        meanings = self._meanings(choices) if points else {}
        if (listing := self._listing(meanings, members)) is not None:
            # A new group of Ines and Tobias is no other answer than "Ines and Tobias".
            meanings[listing] += new
        if claim or outsider:
            links, meanings = (
                {n: p for n, p in own.items() if clusters[n].accepts(claim, outsider)}
                for own in (links, meanings)
            )
        elif not is_word:
            # Whatever joins a speaker gets their name, so being the best link is not enough.
            links = {n: p for n, p in links.items() if p > LIKELY or not clusters[n].owner}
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
            best, score = max(links.items(), key=itemgetter(1), default=(-1, 0.0))
            if best < 0 or score <= new * bias:
                # A phrase that holds the mention is no member: "their" is not "their landlord".
                before = [m for m in members if self.mentions[m].end <= mention.start]
                best, score = self._start(before), new
        if best == listing:
            clusters[best].members = self._ids(members)
        if claim and owner and claim.chance < 1:
            score = claim.chance
        candidates = tuple(
            Candidate(name.start, name.end, _rounded(p))
            for n, p in _likeliest(offered)
            if (name := clusters[n].named_by)
        )
        if claim and outsider and (who := owner or claim.doubted):
            name = self.latest.get(who, mention if owner else None)
            candidates = (Candidate(name.start, name.end, _rounded(claim.chance)),) if name else ()
        linked = Mention(mention.start, mention.end, None, _rounded(score), (), (), candidates)
        # A phrase names its own entity surely, but a speaker only as surely as it is linked.
        chance = claim.chance if claim and owner else score if clusters[best].owner else 1.0
        self._join(best, linked, traits, meanings, chance)

    def _traits(self, mention: Mention) -> _Traits:
        speakers, claim = self.speakers, self.claims.get(mention)
        owner, words = claim and claim.speaker, speakers.lower[mention.start : mention.end]
        if (word := pronoun_of(words)) is None:
            possessor = speakers.possessor(mention)
            return _Traits(claim, owner, None, possessor, contrasts_of(words), False, False)
        outsider = (
            speakers.speaker_of(mention) if speakers.pronoun(mention) in _SOMEONE_ELSE else None
        )
        return _Traits(claim, owner, outsider, None, {}, True, word in POINTING)

    def _join(
        self, number: int, mention: Mention, traits: _Traits, meanings: Chances, chance: float
    ) -> None:
        """meanings: those of a pointing pronoun. chance: that any other mention is its entity's."""
        cluster, owner = self.clusters[number], traits.owner
        cluster.mentions.append(mention)
        if owner:
            self.latest[owner], cluster.owner = mention, owner
            cluster.owner_chance = max(cluster.owner_chance, chance)
        elif traits.claim:
            cluster.is_no_speaker = True
        if owner or not traits.is_pronoun:
            cluster.named_by = mention
        if traits.possessor:
            cluster.possessors.add(traits.possessor)
        cluster.contrasts |= traits.contrasts
        if traits.outsider:
            cluster.outsiders.add(traits.outsider)
        self.cluster_of.append(number)
        if not traits.points:
            meanings = {number: chance} if cluster.named_by else {}
        self.meanings.append(meanings)

    def _links(self, choices: Choices, anaphor: Mention, traits: _Traits) -> Chances:
        """The probabilities of an entity's mentions, added up, where a link is possible."""
        speakers, links = self.speakers, Chances()
        owner, possessor, contrasts = traits.owner, traits.possessor, traits.contrasts
        if speakers.to_audience and not traits.points:
            # Else one aside to the listeners would take a whole chain of "you" from its speaker.
            is_aside = speakers.is_audience
            choices = [c for c in choices if is_aside(self.mentions[c[0]]) == is_aside(anaphor)]
        for earlier, probability in choices:
            mention, number = self.mentions[earlier], self.cluster_of[earlier]
            # An "I" in a quotation looks like the speaker's own, and is usually someone else's.
            if owner and mention.start in speakers.quoted:
                continue
            # Only the score of the two phrases themselves has paid for their different owners.
            others = self.clusters[number].possessors
            if possessor and others and possessor not in others and not speakers.possessor(mention):
                continue
            if contrasts and are_opposed(contrasts, self.clusters[number].contrasts):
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

    def _listing(self, meanings: Chances, members: Sequence[int]) -> int | None:
        """Of a pronoun's meanings, the one whose phrase runs from its first member to its last."""
        if len(members) < 2:
            return None
        parts = [self.mentions[m] for m in members]
        phrase = Mention(min(part.start for part in parts), max(part.end for part in parts))
        found = (n for n in meanings if self.clusters[n].named_by == phrase)
        return None if phrase in parts else next(found, None)

    def _start(self, members: Sequence[int] = ()) -> int:
        self.clusters.append(_Cluster(str(len(self.clusters) + 1), members=self._ids(members)))
        return len(self.clusters) - 1

    def _ids(self, mentions: Sequence[int]) -> tuple[str, ...]:
        numbers = sorted({self.cluster_of[m] for m in mentions}) if mentions else ()
        return tuple([self.clusters[n].id for n in numbers])


def _likeliest(chances: Chances) -> list[tuple[int, float]]:
    return sorted(chances.items(), key=itemgetter(1), reverse=True)[:_MOST_CANDIDATES]


def _rounded(chance: float) -> float:
    return round(min(chance, 1.0), DECIMALS)

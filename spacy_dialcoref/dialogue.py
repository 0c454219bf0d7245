"""A conversation and what its words refer to, as plain frozen data.

Readers, writers, the scorer, the rewriter and the page all work on these classes. A Doc is only
where the models run: a Span can hold neither a split antecedent nor a discontinuous mention.
"""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, singledispatch
from itertools import accumulate
from typing import Any, NamedTuple, Protocol

from .errors import DialcorefError

LAYERS = frozenset({"mentions", "identity", "non_referring", "deixis", "bridging"})
# The layer of a dialogue in which only some pronouns are labelled, each with what it points at.
PRONOUN_LAYER = "pronouns"
KNOWN_LAYERS = LAYERS | {PRONOUN_LAYER}
# There, the attribute of a mention whose own link is not known.
UNCHECKED = ("link", "unknown")
# The layer of one whose bridges are proposals, each with a verdict on it as its relation.
VERDICT_LAYER = "verdicts"


class Sentence(NamedTuple):
    """Where a sentence starts, as an index into its turn's tokens."""

    start: int
    id: str | None = None


class Cue(NamedTuple):
    """Where a timed piece of a turn starts, in characters of its text, and its times in seconds."""

    offset: int
    start: float | None
    end: float | None


@dataclass(frozen=True, slots=True)
class Turn:
    """What one speaker said before the next took over.

    start, end: times in seconds, where the source has them.
    tokens: half-open character offsets into `text`, never of white space; None until tokenised.
    sentences: in order, the first at token 0; empty until they are known.
    cues: in order, where the turn was joined from several pieces with times of their own.
    """

    speaker: str | None
    text: str
    start: float | None = None
    end: float | None = None
    id: str | None = None
    tokens: tuple[tuple[int, int], ...] | None = None
    sentences: tuple[Sentence, ...] = ()
    cues: tuple[Cue, ...] = field(default=(), compare=False)

    def times(self, start: int, end: int) -> tuple[float | None, float | None]:
        """When these characters of the text were said, as closely as the source tells."""
        if not self.cues:
            return self.start, self.end
        first, last = (
            self.cues[max(bisect_right(self.cues, offset, key=lambda cue: cue.offset) - 1, 0)]
            for offset in (start, max(start, end - 1))
        )
        return first.start, last.end


class Candidate(NamedTuple):
    """An entity that a pronoun may mean, and the chance that it does.

    start, end: the tokens of a noun phrase for that entity, or of any mention of a participant.
    """

    start: int
    end: int
    score: float


@dataclass(frozen=True, slots=True, order=True)
class Mention:
    """A half-open range of tokens, counted through the whole dialogue. Equal ranges are equal.

    score: the confidence in the link from this mention to the earlier ones of its entity; for a
        first mention, that the entity is new; for a non-referring one, that it is non-referring.
        For a third-person pronoun after its entity's noun phrase, that it means that entity,
        however many pronouns lie between. For a "you" or a name, that it is its participant.
    earlier_parts: the other ranges of a discontinuous mention, whose last part is this one.
    attributes: what a corpus says beyond that, such as `Min`, as (name, value) pairs.
    candidates: for a personal pronoun or a bare demonstrative, at most three, likeliest first.
    """

    start: int
    end: int
    id: str | None = field(default=None, compare=False)
    score: float | None = field(default=None, compare=False)
    earlier_parts: tuple[tuple[int, int], ...] = field(default=(), compare=False)
    attributes: tuple[tuple[str, str], ...] = field(default=(), compare=False)
    candidates: tuple[Candidate, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Entity:
    """Mentions of one thing, in the order they open (the outer one first).

    members: ids of the entities that make up this one, if it has a split antecedent.
    participant: the speaker that this entity is.
    referring: False for an expletive, idiom, predicate and the like, which is an entity only in
        form: corpora give it an id, and may name it as a member or an anchor.
    """

    id: str
    mentions: tuple[Mention, ...]
    members: tuple[str, ...] = ()
    name: str | None = None
    participant: str | None = None
    referring: bool = True


@dataclass(frozen=True, slots=True)
class Bridge:
    """An anaphor ("the engine") that is understood through another entity's mention ("a van")."""

    anaphor: Mention
    anchor: Mention
    relation: str | None = None
    score: float | None = None


@dataclass(frozen=True, slots=True)
class Deixis:
    """An anaphor ("that") that points at one or more utterances."""

    anaphor: Mention
    antecedents: tuple[Mention, ...]
    score: float | None = None


class Location(NamedTuple):
    """Half-open character offsets into one turn's text."""

    turn: int
    start: int
    end: int


@dataclass(frozen=True)
class Dialogue:
    """One conversation. Annotations count tokens, so they need every turn to be tokenised.

    entities: referring and non-referring ones, in the order of their first mentions.
    deixis_chains: discourse deixis as it is scored. An utterance is followed by the anaphors that
        point at it; anaphors of several utterances form a chain with those as its members.
        `deixis` gives the same as links, and `chain_deixis` goes the other way.
    layers: which of `LAYERS` are annotated, so that "not annotated" is not taken for "none".
    scheme: the annotation guidelines that were followed, if not CODI-CRAC's.
    """

    id: str
    turns: tuple[Turn, ...]
    entities: tuple[Entity, ...] = ()
    deixis_chains: tuple[Entity, ...] = ()
    bridges: tuple[Bridge, ...] = ()
    layers: frozenset[str] = frozenset()
    scheme: str | None = None

    @property
    def is_tokenised(self) -> bool:
        return all(turn.tokens is not None for turn in self.turns)

    @cached_property
    def speakers(self) -> tuple[str, ...]:
        """The speakers, in the order they first speak."""
        return tuple(dict.fromkeys(t.speaker for t in self.turns if t.speaker is not None))

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The text of every token."""
        return tuple(
            turn.text[start:end] for turn in self.turns for start, end in turn.tokens or ()
        )

    @cached_property
    def turn_starts(self) -> tuple[int, ...]:
        """The first token of each turn, and then the number of tokens."""
        return tuple(accumulate((len(turn.tokens or ()) for turn in self.turns), initial=0))

    @cached_property
    def utterances(self) -> tuple[Mention, ...]:
        """The range of every sentence. A turn whose sentences are not known counts as one."""
        starts = [
            first + sentence.start
            for turn, first in zip(self.turns, self.turn_starts, strict=False)
            if turn.tokens
            for sentence in turn.sentences or (Sentence(0),)
        ]
        return tuple(map(Mention, starts, [*starts[1:], self.turn_starts[-1]]))

    @cached_property
    def deixis(self) -> tuple[Deixis, ...]:
        """One link for each anaphor of `deixis_chains`, in order."""
        chains = {chain.id: chain for chain in self.deixis_chains}
        links = []
        for chain in self.deixis_chains:
            antecedents = tuple(sorted(set(_antecedents(chain, chains))))
            for anaphor in chain.mentions if chain.members else chain.mentions[1:]:
                links.append(Deixis(anaphor, antecedents, anaphor.score))
        return tuple(sorted(links, key=lambda link: opening_order(link.anaphor)))

    def turn_of(self, token: int) -> int:
        """The index of the turn that holds a token."""
        return bisect_right(self.turn_starts, token) - 1

    def locate(self, mention: Mention) -> Location:
        """Where a mention is in its turn's text. One that runs past its turn is cut there."""
        index = self.turn_of(mention.start)
        tokens = self.turns[index].tokens or ()
        first = self.turn_starts[index]
        last = min(mention.end - first, len(tokens)) - 1
        return Location(index, tokens[mention.start - first][0], tokens[last][1])

    def mention_at(self, place: Location) -> Mention:
        """The tokens that some characters touch."""
        tokens, first = self.turns[place.turn].tokens or (), self.turn_starts[place.turn]
        start = bisect_right(tokens, place.start, key=lambda token: token[1])
        return Mention(first + start, first + bisect_left(tokens, (place.end,)))

    def text_of(self, mention: Mention) -> str:
        turn, start, end = self.locate(mention)
        return self.turns[turn].text[start:end]

    def times_of(self, mention: Mention) -> tuple[float | None, float | None]:
        """The start and end, in seconds, of the cues that hold a mention, or else of its turn."""
        turn, start, end = self.locate(mention)
        return self.turns[turn].times(start, end)

    def without_annotations(self) -> Dialogue:
        return Dialogue(self.id, self.turns, scheme=self.scheme)


class _Doc(Protocol):
    """spaCy's Doc, which is not imported here."""

    @property
    def spans(self) -> Any: ...


Resolved = Dialogue | _Doc


@singledispatch
def dialogue_of(resolved: Resolved) -> Dialogue:
    """A Dialogue as it is, or a Doc's: `annotations` registers the way there."""
    if not isinstance(resolved, Dialogue):
        raise DialcorefError(
            f"Expected a Doc that the pipeline has resolved, or a Dialogue, not {resolved!r:.60}."
        )
    return resolved


def is_checked(mention: Mention) -> bool:
    return UNCHECKED not in mention.attributes


def is_partial(dialogue: Dialogue) -> bool:
    return PRONOUN_LAYER in dialogue.layers and "identity" not in dialogue.layers


def rename_speakers(dialogue: Dialogue, name: Callable[[Any], str | None]) -> Dialogue:
    """name: gives the new label for an old one, and None for None."""
    turns = tuple(replace(turn, speaker=name(turn.speaker)) for turn in dialogue.turns)
    entities = tuple(
        replace(e, name=name(e.name), participant=name(e.participant)) if e.participant else e
        for e in dialogue.entities
    )
    return replace(dialogue, turns=turns, entities=entities)


def opening_order(mention: Mention) -> tuple[int, int]:
    """The sort key that puts mentions in reading order, an outer one before those inside it."""
    return mention.start, -mention.end


def chain_deixis(links: Iterable[Deixis]) -> tuple[Entity, ...]:
    """Turn links into `Dialogue.deixis_chains`: anaphors of the same utterances share a chain."""
    chains: dict[tuple[Mention, ...], list[Mention]] = {}
    for link in sorted(links, key=lambda link: opening_order(link.anaphor)):
        antecedents = tuple(sorted(set(link.antecedents)))
        for antecedent in antecedents:
            chains.setdefault((antecedent,), [antecedent])
        chains.setdefault(antecedents, []).append(replace(link.anaphor, score=link.score))
    ordered = sorted(chains, key=lambda key: opening_order(chains[key][0]))
    ids = {key: f"{number}-DD" for number, key in enumerate(ordered, 1)}
    return tuple(
        Entity(ids[key], tuple(chains[key]), tuple(ids[part,] for part in key if len(key) > 1))
        for key in ordered
    )


def _antecedents(chain: Entity, chains: dict[str, Entity]) -> Iterator[Mention]:
    pending, seen = [chain], {chain.id}
    while pending:
        current = pending.pop()
        if not current.members:
            yield from current.mentions[:1]
        pending.extend(chains[id_] for id_ in current.members if id_ in chains and id_ not in seen)
        seen.update(current.members)

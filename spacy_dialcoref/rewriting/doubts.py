"""The pronouns that rewriting has no sure name for, and what each may mean."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..dialogue import Dialogue, Entity, Mention, Resolved, dialogue_of
from ..english.verbatim import verbatim_tokens
from ..english.words import FIRST_PLURAL
from .edits import confidence, rounded
from .names import Namer
from .rewriter import DEFAULT_THRESHOLD, check_threshold
from .targets import Participants, Scope, find_targets, pronouns_left

_MOST_GUESSES = 3


@dataclass(frozen=True, slots=True)
class Guess:
    """name: as `rewrite` would give it, or the sentences that a "that" points at.
    entity: the id of the entity with that name; None for sentences.
    """

    name: str
    entity: str | None
    score: float


@dataclass(frozen=True, slots=True)
class Unresolved:
    """A pronoun, by half-open offsets into its turn's text, and its candidates, likeliest first."""

    turn: int
    start: int
    end: int
    text: str
    candidates: tuple[Guess, ...]


def unresolved(
    dialogue: Resolved, *, threshold: float = DEFAULT_THRESHOLD, participants: Participants = True
) -> list[Unresolved]:
    """Each referring pronoun that `rewrite`, with these settings, has no sure name for, in order.

    A speaker's label counts as a name. A pronoun that stays only for its grammar is not listed.
    """
    check_threshold(threshold)
    dialogue = dialogue_of(dialogue)
    scope = Scope(pronouns_left(participants), False, verbatim_tokens(dialogue))
    namer, found = Namer(dialogue, scope), []
    for mention, chosen in sorted(_chosen(dialogue, scope, namer), key=lambda pair: pair[0]):
        if chosen is None or chosen.score < threshold:
            guesses = _likeliest(chosen, _others(dialogue, namer, mention))
            found.append(Unresolved(*dialogue.locate(mention), dialogue.text_of(mention), guesses))
    return found


def _chosen(
    dialogue: Dialogue, scope: Scope, namer: Namer
) -> Iterator[tuple[Mention, Guess | None]]:
    """Each pronoun, and what rewriting would put in for it at any threshold."""

    def is_wanted(mention: Mention) -> bool:
        return mention.start not in scope.verbatim and scope.wants(_word(dialogue, mention))

    for mention, entity, _ in find_targets(dialogue, scope):
        name = namer.name(entity, mention, labels=True)
        yield mention, Guess(name.text, entity.id, rounded(name.score)) if name else None
    pronouns = {mention: mention for mention in namer.owners}  # A link's copy has no candidates.
    for link in dialogue.deixis:
        if is_wanted(link.anaphor):
            said = " ".join(map(dialogue.text_of, link.antecedents))
            yield (
                pronouns.pop(link.anaphor, link.anaphor),
                Guess(said, None, confidence(link.score)),
            )
    for mention in pronouns:
        if _is_one_for_all(dialogue, mention, namer.owners[mention]) and is_wanted(mention):
            yield mention, None


def _others(dialogue: Dialogue, namer: Namer, pronoun: Mention) -> Iterator[Guess]:
    for start, end, score in pronoun.candidates:
        entity = namer.owners.get(mention := Mention(start, end))
        if entity is None or _is_one_for_all(dialogue, pronoun, entity):
            continue
        if name := namer.name(entity, mention, place=pronoun, labels=True):
            yield Guess(name.text, entity.id, rounded(score * name.score))


def _likeliest(chosen: Guess | None, others: Iterable[Guess]) -> tuple[Guess, ...]:
    by_entity = {chosen.entity: chosen} if chosen else {}
    for guess in others:
        by_entity.setdefault(guess.entity, guess)
    return tuple(sorted(by_entity.values(), key=lambda guess: -guess.score)[:_MOST_GUESSES])


def _is_one_for_all(dialogue: Dialogue, pronoun: Mention, entity: Entity) -> bool:
    """One speaker's name is no name for "we"."""
    return entity.participant is not None and _word(dialogue, pronoun) in FIRST_PLURAL


def _word(dialogue: Dialogue, mention: Mention) -> str:
    return dialogue.text_of(mention).lower()

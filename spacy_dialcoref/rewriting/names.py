"""What to call an entity."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..dialogue import Dialogue, Entity, Mention
from ..english import Speakers, lexicon
from ..english.disfluency import name_words
from ..english.naming import name_from_label, name_of
from ..english.number import is_plural, is_plural_noun
from ..english.spoken_names import spoken_name
from ..english.wordforms import Word, is_joined, join_words
from ..english.words import (
    FEMININE,
    FIRST_SINGULAR,
    MASCULINE,
    NEUTER,
    PERSONAL_PRONOUNS,
    SECOND,
    THIRD_PLURAL,
    is_pronoun,
)
from . import phrases
from .certainty import MOST_MEMBERS, Certainty
from .edits import confidence
from .targets import Scope

# A speaker, the phrase that a name was taken from, or the members of a group.
Referent = str | Mention | tuple["Referent", ...]

_REFLEXIVES = {"he": "himself", "she": "herself", "it": "itself", "they": "themselves"}
_PRONOUN_CLASSES = {"he": MASCULINE, "she": FEMININE, "it": NEUTER, "they": THIRD_PLURAL}
_DEEPEST = 3
# An entity's own name is used where it is this surely the same as the nearest phrase.
_SAME = 0.9


@dataclass(frozen=True, slots=True)
class Name:
    """A noun phrase for an entity.

    core: the text without trailing modifiers, to which an 's can be added.
    pronoun: the third person pronoun that fits, if the conversation shows it.
    score: the confidence that it is what the mention means, and so is "Mara" in "Mara's badge".
    referent, inner: what that is a claim about, and each pronoun that was spelled out inside it.
    """

    text: str
    core: str
    plural: bool = False
    pronoun: str | None = None
    score: float = 1.0
    referent: Referent = ()
    inner: tuple[tuple[Mention, Referent], ...] = ()

    @property
    def possessive(self) -> str:
        # "the vans'" and "one of the vans'", but "Ines's" and "Mara and Ines's"
        last = self.core.split()[-1]
        plural_noun = self.plural and (last.islower() or " and " not in self.core)
        plural_noun |= " of " in self.core and last.islower() and is_plural_noun(last)
        return self.core + ("'" if plural_noun and last.endswith("s") else "'s")

    @property
    def reflexive(self) -> str:
        return _REFLEXIVES.get(self.pronoun or "", "themself")


class _Use(NamedTuple):
    """Where a name is to stand, who says it, and the entities whose names it will be inside."""

    place: Mention
    speaker: str | None
    labels: bool
    within: frozenset[str] = frozenset()


class _Facts(NamedTuple):
    """sources: the positions of the mentions that can serve as a name, of which `best` is one.

    chance: that the fixed name is right.
    """

    pronoun: str | None
    fixed_name: str | None
    chance: float
    sources: list[int]
    best: int


class Namer:
    """Names entities as a given speaker would: to Ines, Mara's "my badge" is not "my badge"."""

    def __init__(self, dialogue: Dialogue, scope: Scope) -> None:
        self._dialogue, self._scope = dialogue, scope
        self._speakers = Speakers(dialogue)
        self._certainty = Certainty(self._speakers)
        self._entities = {entity.id: entity for entity in dialogue.entities}
        self.owners = {m: e for e in dialogue.entities if e.referring for m in e.mentions}
        starts = {utterance.start for utterance in dialogue.utterances}
        self._sentence_starts = starts
        self._inner_words = {word for at, word in enumerate(dialogue.words) if at not in starts}
        self._spellings = {word.upper(): word for word in dialogue.words if word.istitle()}
        self._facts: dict[str, _Facts] = {}
        self._words: dict[Mention, list[Word]] = {}

    def name(
        self,
        entity: Entity,
        mention: Mention,
        *,
        place: Mention | None = None,
        labels: bool = False,
    ) -> Name | None:
        """What one of an entity's mentions means, to be written there or in another place.

        labels: whether a speaker may be called "spk_0".
        """
        place = place or mention
        return self._name(entity, mention, _Use(place, self._speaker_at(place.start), labels))

    def _name(self, entity: Entity, mention: Mention, use: _Use) -> Name | None:
        if entity.id in use.within or len(use.within) > _DEEPEST or not entity.referring:
            return None
        use = use._replace(within=use.within | {entity.id})
        facts = self._facts_of(entity)
        pronoun, text = facts.pronoun, facts.fixed_name
        if entity.participant is not None:
            if phrase := self._certainty.phrase_meant(entity, mention):
                # That "Fjord" is Travis, or "your sister" the caller, is a second guess.
                name = self._from_mention(phrase, None, use) if self._is_source(phrase) else None
                return name and replace(name, score=name.score * confidence(mention.score))
            text = text or (entity.participant if use.labels else None)
            score = self._certainty.of_participant(entity, mention) * facts.chance
            pronoun = None if pronoun == "they" else pronoun
            return Name(text, text, False, pronoun, score, entity.participant) if text else None
        position = self._certainty.position(entity, mention)
        if text:
            score = self._certainty.of_phrase(entity, mention, 0)
            return Name(text, text, pronoun == "they", pronoun, score, entity.mentions[0])
        for source in self._sources(entity, position, use.place):
            if name := self._from_mention(entity.mentions[source], pronoun, use):
                if not name.plural and self._takes_one_for_all(mention, entity.mentions[source]):
                    return None
                score = name.score * self._certainty.of_phrase(entity, mention, source)
                return replace(name, score=score)
        return self._from_members(entity, mention, use)

    def _takes_one_for_all(self, pronoun: Mention, source: Mention) -> bool:
        """Whether a "they" is linked to just one of "Nadia and Colm"."""
        words = self._dialogue.words
        before, after = words[source.start - 1 : source.start], words[source.end : source.end + 2]
        is_listed = before == ("and",) or (after[:1] == ("and",) and not is_pronoun(after[1:]))
        is_predicted = pronoun.score is not None
        return is_listed and is_predicted and words[pronoun.start].lower() in THIRD_PLURAL

    def _facts_of(self, entity: Entity) -> _Facts:
        if entity.id not in self._facts:
            texts = [self._dialogue.text_of(mention) for mention in entity.mentions]
            used = {text.lower() for text in texts}
            fitting = [pronoun for pronoun, words in _PRONOUN_CLASSES.items() if used & words]
            # A name that was taken from a mention is made anew from it. Any other was given.
            own = (
                at
                for at, mention in enumerate(entity.mentions if entity.participant is None else ())
                if entity.name in (texts[at], name_of(self._dialogue, mention))
            )
            named_by = next(own, None)
            fixed, chance = entity.name if named_by is None else None, 1.0
            if entity.participant is not None:
                label = name_from_label(entity.participant)
                # A script's "MARA" may be "Mara" in the talk. Nothing else tells it from "NASA".
                fixed = label and " ".join(self._spellings.get(w, w) for w in label.split())
                if not fixed and (spoken := spoken_name(self._speakers, entity)):
                    fixed, chance = spoken
            sources = [at for at, m in enumerate(entity.mentions) if self._is_source(m)]
            best = min(sources, key=lambda at: at != named_by, default=0)
            pronoun = fitting[0] if len(fitting) == 1 else None
            self._facts[entity.id] = _Facts(pronoun, fixed, chance, sources, best)
        return self._facts[entity.id]

    def _is_source(self, mention: Mention) -> bool:
        dialogue = self._dialogue
        if is_pronoun(dialogue.words[mention.start : mention.end]):
            return False
        # A piece of a word, or of a table.
        if is_joined(dialogue, mention.start) or {"\n", "|"} & {*dialogue.text_of(mention)}:
            return False
        words = self._words[mention] = name_words(dialogue, mention)
        kept = "".join(words[at].written for at in phrases.shorten([word.form for word in words]))
        # A small letter alone is a word that was broken off.
        return len(kept) > 1 or kept.isupper()

    def _sources(self, entity: Entity, position: int, place: Mention) -> Iterator[int]:
        """The mentions to take a name from, the better first, and none that holds the place."""
        *_, sources, best = self._facts_of(entity)
        index = bisect_right(sources, position)
        near = [*reversed(sources[max(index - 2, 0) : index]), *sources[index : index + 1]]
        near = [at for at in near if not _overlap(entity.mentions[at], place)]
        is_same = near and self._certainty.between(entity, best, near[0]) >= _SAME
        if is_same and not _overlap(entity.mentions[best], place):
            yield best
        yield from near

    def _from_members(self, entity: Entity, mention: Mention, use: _Use) -> Name | None:
        first, names = entity.mentions[0], {}
        if len(entity.members) > MOST_MEMBERS + 1:
            return None
        for id_ in entity.members:
            if (member := self._entities.get(id_)) is None:
                return None
            index = bisect_left(member.mentions, first.end, key=lambda m: m.start)
            latest = member.mentions[max(index - 1, 0)]
            if latest.start <= first.start < first.end < latest.end:
                continue  # "Their landlord" is not one of them.
            if (name := self._name(member, latest, use)) is None:
                return None
            names[id_] = name
        if not self._certainty.are_listed(frozenset(names)):
            names = _without_repeats(names)
        cores = [name.core for name in names.values()]
        if not 2 <= len(cores) <= MOST_MEMBERS or len(set(cores)) < len(cores):
            return None
        text = f"{', '.join(cores[:-1])} and {cores[-1]}"
        score = self._certainty.of_members(entity, mention, frozenset(names))
        score *= min(name.score for name in names.values())
        referent = tuple(name.referent for name in names.values())
        inner = tuple(claim for name in names.values() for claim in name.inner)
        return Name(text, text, True, "they", score, referent, inner)

    def _from_mention(self, mention: Mention, pronoun: str | None, use: _Use) -> Name | None:
        words = self._words[mention]
        forms = [word.form for word in words]
        kept, core = phrases.shorten(forms), phrases.shorten(forms, modifiers=False)
        new, score, inner = {}, 1.0, list[tuple[Mention, Referent]]()
        for position in kept:
            if forms[position] in PERSONAL_PRONOUNS:
                nested = self._nested(words[position], use._replace(labels=False))
                if nested is None:
                    return None
                new[position], score = nested.text, score * nested.score
                inner += nested.inner
        new.setdefault(kept[0], self._opening([words[at] for at in kept], pronoun))
        plural = is_plural([forms[at] for at in kept], [words[at].written for at in kept])
        if plural is None:
            plural = pronoun == "they"
        text, short = (_join(words, positions, new) for positions in (kept, core or kept))
        if plural or pronoun == "they":
            pronoun = "they" if plural else None
        return Name(text, short, plural, pronoun, score, mention, tuple(inner))

    def _opening(self, words: list[Word], pronoun: str | None) -> str:
        """A name's first word: definite, and without the capital that starts a sentence."""
        (token, written, form, _), *rest = words
        following = rest[0].written if rest else ""
        if following[:1].isupper() and written.istitle() and form not in lexicon.DETERMINERS:
            return written  # One Direction, Will Smith
        if form in phrases.INDEFINITE and following != "of":
            return "the"
        if form in lexicon.NUMBERS and rest and following != "of":
            return f"the {form}"
        if form in lexicon.DETERMINERS:
            return form
        is_person = not rest and pronoun in ("he", "she")
        common = form in lexicon.FUNCTION_WORDS or form in self._inner_words
        named = is_person or written in self._inner_words or not written[1:].islower()
        return form if token in self._sentence_starts and common and not named else written

    def _nested(self, pronoun: Word, use: _Use) -> Name | None:
        """What stands for a pronoun inside a name, as `text`."""
        token, _, word, _ = pronoun
        if token in self._scope.verbatim:
            return None
        mention = Mention(token, token + 1)
        possessive = word in lexicon.POSSESSIVE_DETERMINERS
        # A merged token, such as "her bicycle", is no mention of her.
        owner = None if " " in self._dialogue.words[token] else self.owners.get(mention)
        if owner and self._scope.wants(word):
            mention = owner.mentions[self._certainty.position(owner, mention)]
            if name := self._name(owner, mention, use):
                text = name.possessive if possessive else name.text
                return replace(name, text=text, inner=(*name.inner, (mention, name.referent)))
        if word in lexicon.LOCAL_PRONOUNS and self._speaker_at(token) == use.speaker:
            word = "I" if word == "i" else word
            return Name(word, word)
        if not possessive:
            return None
        two_party = len(self._dialogue.speakers) == 2
        if word in SECOND and (two_party or (owner and owner.participant == use.speaker)):
            return Name("my", "my")
        word = "your" if word in FIRST_SINGULAR and two_party else "the"
        return Name(word, word)

    def _speaker_at(self, token: int) -> str | None:
        return self._dialogue.turns[self._dialogue.turn_of(token)].speaker


def _overlap(one: Mention, other: Mention) -> bool:
    return one.start < other.end and other.start < one.end


def _without_repeats(names: dict[str, Name]) -> dict[str, Name]:
    """Leave out a member that is another's name again, or a part of it."""
    words = {id_: set(name.core.lower().split()) - lexicon.ARTICLES for id_, name in names.items()}
    kept: list[str] = []
    for id_ in sorted(names, key=lambda id_: -len(words[id_])):
        if not any(words[id_] <= words[other] for other in kept):
            kept.append(id_)
    return {id_: name for id_, name in names.items() if id_ in kept}


def _join(words: list[Word], positions: list[int], new: dict[int, str]) -> str:
    return join_words(
        words[at]._replace(written=new.get(at, words[at].written)) for at in positions
    )

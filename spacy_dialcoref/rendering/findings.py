"""What both views say of a mention: how sure its link is, or that it has none, in plain words."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from ..dialogue import Dialogue, Entity, Mention, opening_order
from ..english import Speakers
from ..english.lexicon import REPLACEABLE
from ..english.words import FIRST_SINGULAR, is_pronoun
from .wording import full_mentions, quote

# Rewriting does not put in a name that is less sure than this.
_SURE_NAME = 0.8
# A deixis or bridging link shows its confidence. Below this, it is more likely wrong than right.
_LIKELY_LINK = 0.5
_DEIXIS = "points at", "may point at"
_RELATED = "is related to", "may be related to"
_RELATIONS = {
    "poss": ("belongs to", "may belong to"),
    "poss-inv": ("has", "may have"),
    "subset": ("is some of", "may be some of"),
    "element": ("is one of", "may be one of"),
    **dict.fromkeys(("subset-inv", "element-inv"), ("includes", "may include")),
    **dict.fromkeys(("other", "other-inv"), ("is another like", "may be another like")),
}


class Link(NamedTuple):
    """Deixis or bridging, which reads as the anaphor's words, the verb and the meaning."""

    kind: str
    anaphor: Mention
    targets: tuple[Mention, ...]
    verbs: tuple[str, str]
    meaning: str
    score: float | None

    @property
    def is_doubtful(self) -> bool:
        return _is_below(self.score, _LIKELY_LINK)

    @property
    def verb(self) -> str:
        return self.verbs[self.is_doubtful]


class Findings:
    """links: those of each turn, in order. marks: the quotation marks around a sentence."""

    def __init__(self, dialogue: Dialogue, names: dict[str, str], marks: str) -> None:
        self._dialogue, self._names, self._speakers = dialogue, names, Speakers(dialogue)
        self.owners = {m: entity for entity in dialogue.entities for m in entity.mentions}
        self._phrases = {e.id: next(full_mentions(dialogue, e), None) for e in dialogue.entities}
        self._deictic = {link.anaphor for link in dialogue.deixis}
        self.links: dict[int, list[Link]] = defaultdict(list)
        for link in sorted(self._links(marks), key=lambda link: opening_order(link.anaphor)):
            self.links[dialogue.turn_of(link.anaphor.start)].append(link)

    def name(self, mention: Mention) -> str:
        owner = self.owners.get(mention)
        return self._names[owner.id] if owner else quote(self._dialogue, mention)

    def is_own_speaker(self, mention: Mention) -> bool:
        """Whether it is an "I" that means whoever says it, which needs no telling."""
        speakers = self._speakers
        is_first_person = speakers.pronoun(mention) in FIRST_SINGULAR
        return is_first_person and self.owners[mention].participant == speakers.speaker_of(mention)

    def is_unresolved(self, mention: Mention) -> bool:
        """Whether it is a referring pronoun that leads to no name and no sentence."""
        entity = self.owners[mention]
        return (
            entity.referring
            and not self._is_named(entity)
            and mention not in self._deictic
            and self._speakers.lower[mention.start] in REPLACEABLE
            and not self.is_own_speaker(mention)
        )

    def is_new(self, mention: Mention) -> bool:
        """Whether its score is not that of a link, but that there is none."""
        entity, words = self.owners[mention], self._dialogue.words[mention.start : mention.end]
        return entity.referring and mention == entity.mentions[0] and not is_pronoun(words)

    def score(self, mention: Mention) -> float | None:
        entity = self.owners[mention]
        if not entity.referring or self.is_new(mention):
            return mention.score
        if self.is_own_speaker(mention):
            return None
        if mention == entity.mentions[0] and entity.participant is None:
            # An opening pronoun has a name only by the link of a later phrase.
            phrase = self._phrases[entity.id]
            return phrase.score if phrase else None
        return mention.score

    def is_doubtful(self, mention: Mention) -> bool:
        entity = self.owners[mention]
        is_linked = entity.referring and self._is_named(entity) and not self.is_new(mention)
        return is_linked and _is_below(self.score(mention), _SURE_NAME)

    def candidates(self, pronoun: Mention) -> list[tuple[Mention, float]]:
        """A mention of each other entity that a pronoun may mean, likeliest first."""
        found: dict[str, tuple[Mention, float]] = {}
        for start, end, score in pronoun.candidates:
            entity = self.owners.get(mention := Mention(start, end))
            if entity and entity.referring and entity is not self.owners[pronoun]:
                found.setdefault(entity.id, (mention, score))
        return list(found.values())

    def _is_named(self, entity: Entity) -> bool:
        return bool(entity.name or entity.participant or entity.members or self._phrases[entity.id])

    def _links(self, marks: str) -> Iterator[Link]:
        dialogue = self._dialogue
        for link in dialogue.deixis:
            said = " + ".join(quote(dialogue, part).join(marks) for part in link.antecedents)
            yield Link("deixis", link.anaphor, link.antecedents, _DEIXIS, said, link.score)
        for bridge in dialogue.bridges:
            verbs, name = _RELATIONS.get(bridge.relation or "", _RELATED), self.name(bridge.anchor)
            yield Link("bridging", bridge.anaphor, (bridge.anchor,), verbs, name, bridge.score)


def _is_below(score: float | None, limit: float) -> bool:
    return score is not None and round(score, 2) < limit

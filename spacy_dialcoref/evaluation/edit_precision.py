"""How often each kind of pronoun is spelled out rightly (docs/rewriting.md)."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from string import ascii_lowercase
from typing import NamedTuple

from ..dialogue import PRONOUN_LAYER, Dialogue, Entity, Mention, rename_speakers
from ..english.lexicon import DETERMINERS, REPLACEABLE
from ..english.naming import name_from_label
from ..rewriting.names import Referent
from ..rewriting.replacing import Replacement
from ..rewriting.rewriter import DEFAULT_THRESHOLD, replacements
from ..rewriting.targets import PERSONS
from ..scoring.pronouns import Judged, Pairs, Tally, agree, named_pronouns, tally

KINDS = (*PERSONS, "third")


class JudgedEdit(NamedTuple):
    kind: str
    right: bool
    replacement: Replacement


class Figures(NamedTuple):
    """precision: None with no edit. coverage: right edits, of the key's referring pronouns."""

    precision: float | None
    coverage: float
    edits: int


def score_edits(pairs: Pairs, thresholds: list[float]) -> dict[str, list[Figures]]:
    """For each kind of pronoun, the replace style's figures at each threshold."""
    judged = [edit for pair in pairs for edit in judge_edits(*pair)]
    pronouns = Counter(
        _kind(key, mention)
        for key, _ in pairs
        for entity in key.entities
        for mention in entity.mentions
        if entity.referring and key.text_of(mention).lower() in REPLACEABLE
    )

    def figures(kind: str, threshold: float) -> Figures:
        made = [e.right for e in judged if e.kind == kind and e.replacement.score >= threshold]
        precision = sum(made) / len(made) if made else None
        return Figures(precision, sum(made) / max(pronouns[kind], 1), len(made))

    return {kind: [figures(kind, threshold) for threshold in thresholds] for kind in KINDS}


def count_third_person_edits(key: Dialogue, response: Dialogue) -> Tally:
    """The default edits of the key's third-person pronouns, against those that have a name."""
    pronouns = named_pronouns(key)
    edits = (e for e in judge_edits(key, response) if e.replacement.mention in pronouns)
    made = (Judged(None, e.right) for e in edits if e.replacement.score >= DEFAULT_THRESHOLD)
    return tally(made, sum(map(bool, pronouns.values())))


def judge_edits(key: Dialogue, response: Dialogue) -> Iterator[JudgedEdit]:
    """An edit is right if the key agrees with its name, and with each name inside that.

    The two must have the same tokens. Grammar is not judged.
    """
    response, speakers = _with_names(response)
    entities = {entity.id: entity for entity in key.entities}
    owners = {m: entity for entity in key.entities if entity.referring for m in entity.mentions}

    def nouns(mention: Mention) -> list[str]:
        words = (word.lower() for word in key.words[mention.start : mention.end])
        return [word for word in words if word not in DETERMINERS]

    def means(entity: Entity | None, referent: Referent) -> bool:
        if entity is None:
            return False
        if isinstance(referent, str):
            return entity.participant == speakers[referent]
        if isinstance(referent, Mention):
            phrases = (m for m in entity.mentions if key.text_of(m).lower() not in REPLACEABLE)
            return any(agree(m, referent) or nouns(m) == nouns(referent) for m in phrases)
        members = [entities.get(id_) for id_ in entity.members]
        return len(members) == len(referent) and all(
            any(means(member, part) for member in members) for part in referent
        )

    for one in replacements(response):
        # A key of pronouns alone says nothing of an "our" inside a name.
        inner = (c for c in one.name.inner if c[0] in owners or PRONOUN_LAYER not in key.layers)
        claims = ((one.mention, one.name.referent), *inner)
        right = all(means(owners.get(mention), referent) for mention, referent in claims)
        yield JudgedEdit(_kind(key, one.mention), right, one)


def _kind(dialogue: Dialogue, mention: Mention) -> str:
    word = dialogue.words[mention.start].lower()
    return next((kind for kind, words in PERSONS.items() if word in words), "third")


def _with_names(response: Dialogue) -> tuple[Dialogue, dict[str, str]]:
    """Corpora call their speakers "0" or "pm", and no edit writes those. Also the way back."""
    stand_ins = ("Zq" + "".join(letters) for letters in product(ascii_lowercase, repeat=3))
    names = dict(zip(response.speakers, stand_ins, strict=False))
    # A label that is a name stays.
    names = {old: old if name_from_label(old) else new for old, new in names.items()}
    return rename_speakers(response, names.get), {new: old for old, new in names.items()}

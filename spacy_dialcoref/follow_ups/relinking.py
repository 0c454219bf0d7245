"""The rewriter spells out a pronoun, and is told the head's choice as a link."""

from dataclasses import replace

from ..dialogue import Dialogue, Entity, Mention
from ..english import lexicon
from ..english.words import DEMONSTRATIVES, POINTING_PLURAL
from ..rewriting import Edit, rewrite
from . import morphology
from .choices import Choice
from .copying import Phrase, copy_topic
from .filling import replacement
from .talk import Talk

_PLURAL_VERBS = {"is": "are", "was": "were", "does": "do", "has": "have"}
_CHOSEN = "chosen"


def spell_out(talk: Talk, choice: Choice) -> list[Edit]:
    """The edits for a pronoun and the words that must agree with it, or none."""
    at, turn = choice.word, talk.dialogue.turn_of(choice.word)
    phrases = [m for m in talk.mentions[turn] if talk.key_of(m)]
    if talk.words[at] in DEMONSTRATIVES and any(mention.start == at for mention in phrases):
        return []  # "this system"
    phrase, source = copy_topic(talk, choice.topic), choice.topic.source(talk)
    owned = next((mention for mention in phrases if mention.start == at), None)
    is_awkward = phrase.after or (phrase.is_plural and talk.words[at] == "its")
    if owned and is_awkward and talk.words[at] in {"its", "their"}:
        # "The cost of a passport for pets", where an 's would go to the pets.
        parts = (Mention(at, at + 1), "the"), (Mention(owned.end, owned.end), f"of {phrase.whole}")
        return [replacement(talk, span, text, source, choice.score) for span, text in parts]
    # The turn's other phrases show the rewriter its structure.
    entities = [_entity(talk, choice, phrase), *(Entity(str(m), (m,)) for m in phrases)]
    entities.sort(key=lambda entity: entity.mentions[0])
    dialogue = Dialogue(talk.dialogue.id, talk.dialogue.turns, tuple(entities))
    meant = talk.entities.get(source)
    edits = [
        replace(edit, entity=meant.id if meant else None, score=choice.score)
        for edit in rewrite(dialogue, threshold=0.0, participants=False)[turn].edits
        if edit.entity == _CHOSEN
    ]
    if edits and talk.words[at] == "it" and _takes_plural(talk, phrase, source):
        step = -1 if talk.beside(at, -1) in _PLURAL_VERBS else 1
        if verb := _PLURAL_VERBS.get(talk.beside(at, step)):
            span = Mention(at + step, at + step + 1)
            edits.append(replacement(talk, span, verb, source, choice.score, "agreement"))
    return edits


def _entity(talk: Talk, choice: Choice, phrase: Phrase) -> Entity:
    pronoun = Mention(choice.word, choice.word + 1)
    if (
        talk.words[choice.word] in POINTING_PLURAL
        and not phrase.is_plural
        and not choice.topic.parts
    ):
        # "They" may be all of a kind that was asked about, but "my dog" is one dog.
        is_collective = phrase.head.lower() in morphology.COLLECTIVES
        if is_collective or not phrase.is_common or phrase.opener in lexicon.POSSESSIVE_DETERMINERS:
            # From the phrase itself, the rewriter sees that the verb must become singular.
            return Entity(_CHOSEN, (choice.topic.source(talk), pronoun))
        phrase = phrase.in_number("plural")
        phrase = phrase._replace(opener="") if phrase.opener == "the" else phrase
    return Entity(_CHOSEN, (pronoun,), name=phrase.whole)


def _takes_plural(talk: Talk, phrase: Phrase, source: Mention) -> bool:
    """ "What is measles?" shows a noun that only looks plural."""
    neighbours = talk.beside(source.start, -1), talk.beside(source.end - 1, 1)
    return phrase.is_common and phrase.is_plural and _PLURAL_VERBS.keys().isdisjoint(neighbours)

"""What the pipeline's own bridging and deixis links add to the newest turn."""

from collections.abc import Iterator

from ..dialogue import Mention
from ..english import lexicon
from ..rewriting.edits import Edit, confidence
from .copying import copy_phrase
from .filling import quotation, replacement
from .talk import Talk
from .topics import as_topic

_REQUESTS = {"tell", "explain", "describe", "say", "show", "give", "please", "elaborate"}


def bridging_edits(talk: Talk, turn: int) -> Iterator[Edit]:
    """ "the symptoms" becomes "the symptoms of shingles"."""
    span = talk.span(turn)
    for bridge in talk.dialogue.bridges:
        anaphor, entity = bridge.anaphor, talk.entities.get(bridge.anchor)
        if anaphor.start not in span or bridge.anchor.start >= span.start or entity is None:
            continue
        positions = range(anaphor.start, anaphor.end)
        words = [*(talk.words[at] for at in positions), talk.beside(anaphor.end - 1, 1)]
        is_complete = not (lexicon.PREPOSITIONS | {"'s", "-"}).isdisjoint(words)
        if words[0] != "the" or is_complete or any(map(talk.is_name, positions)):
            continue
        sources = (as_topic(talk, m) for m in entity.mentions if m.start < span.start)
        source = next(filter(None, sources), None)
        if source is None or not talk.verbatim.isdisjoint(positions):
            continue
        if talk.key_of(source).isdisjoint(talk.key(span)):
            text, after = f"of {copy_phrase(talk, source).whole}", Mention(anaphor.end, anaphor.end)
            yield replacement(talk, after, text, source, confidence(bridge.score), "bridging")


def deixis_edits(talk: Talk, turn: int) -> Iterator[tuple[int, Edit]]:
    """Each with the position of its anaphor."""
    span, dialogue = talk.span(turn), talk.dialogue
    for link in dialogue.deixis:
        at = link.anaphor.end - 1
        if at not in span or link.antecedents[-1].start >= span.start:
            continue
        sentence = next(s for s in dialogue.utterances if s.start <= at < s.end)
        is_request = talk.words[sentence.end - 1] == "?" or talk.words[sentence.start] in _REQUESTS
        text = " ".join(map(dialogue.text_of, link.antecedents))
        edit = quotation(talk, at + 1, text, confidence(link.score))
        if edit and is_request and "?" not in text and talk.beside(at, 1) not in lexicon.CLITICS:
            yield at, edit

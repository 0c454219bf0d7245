"""From a conversation to a Doc, and from a Doc back to a Dialogue."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import accumulate
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc

from ..collector import pause_collector
from ..dialogue import PRONOUN_LAYER, VERDICT_LAYER, Dialogue, dialogue_of, opening_order
from ..errors import DialcorefError
from ..formats.objects import turns_from_objects
from ..limits import check_dialogue
from . import keys, store
from .concatenation import check_readable
from .token_map import Layout, layout_of
from .tokenizer import check_whole, safely_tokenised, token_offsets
from .turns import set_turns

# Turns, strings, (speaker, text) pairs, {"speaker", "text"} records or chat messages.
Conversation = Dialogue | Iterable[Any]


@pause_collector()
def dialogue_doc(nlp: Language, conversation: Conversation) -> Doc:
    """Make a Doc, ready for `nlp`, from a Dialogue or a list of turns or messages.

    A pair's text may be a list of tokens. Given tokens and sentences are kept; annotations are not.
    """
    dialogue = as_dialogue(conversation)
    check_dialogue(dialogue)
    for number, turn in enumerate(dialogue.turns, 1):
        check_whole(f"{turn.speaker}{turn.text}", f"Turn {number}")
    # With given tokens, a line break between turns would be a token too, and shift their indices.
    has_tokens = any(turn.tokens is not None for turn in dialogue.turns)
    text = (" " if has_tokens else "\n").join(turn.text for turn in dialogue.turns)
    offsets = list(accumulate((len(turn.text) + 1 for turn in dialogue.turns), initial=0))[:-1]
    if has_tokens:
        tokens = [
            (offset + start, offset + end)
            for turn, offset in zip(dialogue.turns, offsets, strict=True)
            for start, end in (
                token_offsets(nlp.tokenizer, turn.text) if turn.tokens is None else turn.tokens
            )
        ]
        doc = _doc_from_tokens(nlp, text, tokens)
    else:
        doc = safely_tokenised(nlp.tokenizer, text)
    set_turns(doc, dialogue, offsets)
    return doc


def annotated_doc(nlp: Language, dialogue: Dialogue) -> Doc:
    """Make a Doc that holds a Dialogue's annotations too, for training or for storage."""
    doc = dialogue_doc(nlp, dialogue)
    referring = [entity for entity in dialogue.entities if entity.referring]
    non_referring = [entity for entity in dialogue.entities if not entity.referring]
    layers = dialogue.layers
    if referring or layers & {"mentions", "identity", PRONOUN_LAYER}:
        store.write_spans(doc, keys.MENTIONS, (m for entity in referring for m in entity.mentions))
    if PRONOUN_LAYER in layers:
        doc.spans[keys.MENTIONS].attrs[PRONOUN_LAYER] = True
    if layers & {"identity", PRONOUN_LAYER} or any(
        len(entity.mentions) > 1 for entity in referring
    ):
        store.write_entities(doc, referring)
    if non_referring or "non_referring" in layers:
        store.write_non_referring(doc, non_referring)
    if dialogue.deixis_chains or "deixis" in layers:
        store.write_deixis(doc, dialogue.deixis_chains, predicted=False)
    if dialogue.bridges or "bridging" in layers:
        store.write_bridges(doc, dialogue.bridges, predicted=False)
    if dialogue.bridges and VERDICT_LAYER in layers:
        doc.spans[keys.BRIDGING_ANAPHORS].attrs[VERDICT_LAYER] = True
    if layers:
        store.mark_partial(doc, store.read_layers(doc) - layers)
    return doc


@pause_collector()
def to_dialogue(doc: Doc) -> Dialogue:
    """Everything that is known about a Doc's conversation, as plain data."""
    return read_dialogue(doc, checked_layout(doc))


dialogue_of.register(Doc, to_dialogue)


def checked_layout(doc: Doc) -> Layout:
    """Finding the layout also mends a Doc that was joined or retokenised."""
    layout = layout_of(doc)
    check_readable(doc)
    return layout


def read_dialogue(doc: Doc, layout: Layout) -> Dialogue:
    """A Doc's annotations on a layout's tokens, which may be another Doc's of the same text."""
    entities = [*store.read_entities(doc, layout), *store.read_non_referring(doc, layout)]
    return replace(
        layout.dialogue,
        entities=tuple(sorted(entities, key=lambda entity: opening_order(entity.mentions[0]))),
        deixis_chains=store.read_deixis(doc, layout),
        bridges=store.read_bridges(doc, layout),
        layers=store.read_layers(doc),
    )


def as_dialogue(conversation: Conversation) -> Dialogue:
    if isinstance(conversation, Dialogue):
        return conversation
    if isinstance(conversation, str):
        raise DialcorefError("Expected turns, not one string. Pass text straight to nlp().")
    # A request's body, or one of LangChain's histories and prompts.
    if isinstance(conversation, Mapping) and "messages" in conversation:
        conversation = conversation["messages"]
    conversation = getattr(conversation, "messages", conversation)
    if isinstance(conversation, Mapping) or not isinstance(conversation, Iterable):
        raise DialcorefError(f"Expected a list of turns or messages, not {conversation!r:.80}.")
    return Dialogue("dialogue", turns_from_objects(conversation))


def _doc_from_tokens(nlp: Language, text: str, tokens: list[tuple[int, int]]) -> Doc:
    words: list[str] = []
    spaces: list[bool] = []
    position = 0
    for start, end in [*tokens, (len(text), len(text))]:
        if words and position < start and text[position] == " ":
            spaces[-1] = True
            position += 1
        for word in (text[position:start], text[start:end]):
            if word:
                words.append(word)
                spaces.append(False)
        position = end
    return Doc(nlp.vocab, words=words, spaces=spaces)

"""Warnings that count and name the gold mentions that a pipeline can never find."""

from bisect import bisect_right
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from spacy.language import Language

from ..dialogue import Dialogue, Mention
from ..errors import warn

_MOST_NAMED = 3
_MOST_CHARACTERS = 40
# Training opens a corpus once to initialize, once to train, and at every evaluation.
_said: WeakKeyDictionary[Language, set[str]] = WeakKeyDictionary()


def warn_of_split_words(nlp: Language, dialogues: Sequence[Dialogue], source: object) -> None:
    split = []
    for dialogue in dialogues:
        tokenised = [nlp.tokenizer(turn.text) for turn in dialogue.turns]
        for mention in _mentions(dialogue):
            turn, start, end = dialogue.locate(mention)
            if tokenised[turn].char_span(start, end) is None:
                split.append((dialogue, mention))
    _warn(nlp, source, split, "start or end inside a word, and cannot be found in raw text")


def warn_of_unreachable(nlp: Language, dialogues: Sequence[Dialogue], source: object) -> None:
    """An extractor scores only the spans that lie in one sentence and are not too wide."""
    config = nlp.config.interpolate()["components"]
    names = [name for name in nlp.pipe_names if config[name].get("factory") == "mention_extractor"]
    if not names:
        return
    limit = config[names[0]]["model"].get("max_width")
    crossing, wide = [], []
    for dialogue in dialogues:
        ends = [utterance.end for utterance in dialogue.utterances]
        for mention in _mentions(dialogue):
            if mention.end > ends[bisect_right(ends, mention.start)]:
                crossing.append((dialogue, mention))
            elif limit is not None and mention.end - mention.start > limit:
                wide.append((dialogue, mention))
    beyond = f"so {names[0]} cannot find them"
    _warn(nlp, source, crossing, f"run past the end of a sentence, {beyond}")
    _warn(nlp, source, wide, f"are wider than max_width, {limit} words, {beyond}")


def _mentions(dialogue: Dialogue) -> list[Mention]:
    return [mention for entity in dialogue.entities for mention in entity.mentions]


def _warn(nlp: Language, source: object, found: list[tuple[Dialogue, Mention]], why: str) -> None:
    named = ", ".join(_name(*pair) for pair in found[:_MOST_NAMED])
    message = f"{source}: {len(found)} mention(s) {why}: {named}"
    said = _said.setdefault(nlp, set())
    if found and message not in said:
        said.add(message)
        warn(message)


def _name(dialogue: Dialogue, mention: Mention) -> str:
    text = dialogue.text_of(mention)
    if len(text) > _MOST_CHARACTERS:
        text = text[:_MOST_CHARACTERS] + "…"
    return f"{text!r} ({dialogue.id}, turn {dialogue.turn_of(mention.start) + 1})"

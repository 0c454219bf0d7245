"""A conversation that a program holds: strings, pairs, records or a framework's messages."""

from collections.abc import Iterable, Mapping
from typing import Any

from ..dialogue import Turn
from ..errors import InputError
from .tokens import spaced_tokens
from .transcripts.messages import CHAT_ROLES, UNSPOKEN_ROLES, prompts_among, read_message, role_of
from .transcripts.pattern import find_labels
from .transcripts.times import seconds


def turns_from_objects(items: Iterable[Any]) -> tuple[Turn, ...]:
    """A turn for each item, but for prompts, tools' messages and messages with no text.

    A Turn is taken as it is, whoever its speaker.
    """
    items = _with_labels(list(items))
    turns = []
    for number, item in enumerate(items, 1):
        try:
            turns.append(_turn(item))
        except InputError as error:
            raise InputError(f"item {number}, {item!r:.80}: {error.cause}") from None
    speakers = [turn.speaker for turn in turns if turn]
    is_chat = any(name in CHAT_ROLES and name != "developer" for name in speakers)
    prompts = prompts_among(speakers) | (UNSPOKEN_ROLES if is_chat else set())
    if speakers and str(speakers[0]).lower() == "system" and speakers.count(speakers[0]) == 1:
        prompts.add(str(speakers[0]))
    return tuple(
        turn
        for item, turn in zip(items, turns, strict=True)
        if turn and (turn is item or role_of(item) or turn.speaker not in prompts)
    )


def _with_labels(items: list[Any]) -> list[Any]:
    """Strings have speakers if each starts with one."""
    if all(isinstance(item, str) for item in items):
        labels = find_labels([item.partition("\n")[0] for item in items])
        pairs = zip(labels, items, strict=True)
        if all(labels):
            return [(label.name, item[label.end :].strip()) for label, item in pairs if label]
        return [(None, item) for item in items]
    return items


def _turn(item: Any) -> Turn | None:
    if isinstance(item, Turn):
        return item
    if isinstance(item, tuple | list) and len(item) == 2:
        return _pair(*item)
    if role_of(item) is not None:
        speaker, text = read_message(item)
        return Turn(speaker, text) if text.strip() else None
    fields = item if isinstance(item, Mapping) else getattr(item, "__dict__", {})
    text_key = next((key for key in ("text", "content") if key in fields), None)
    if text_key and ("speaker" in fields or fields.keys() <= {text_key, "start", "end", "id"}):
        turn = _pair(fields.get("speaker"), fields[text_key])
        id_ = None if fields.get("id") is None else str(fields["id"])
        times = seconds(fields.get("start")), seconds(fields.get("end"))
        return Turn(turn.speaker, turn.text, *times, id_, turn.tokens)
    raise InputError(
        'expected a (speaker, text) pair, {"speaker": ..., "text": ...} or a chat message'
    )


def _pair(speaker: Any, text: Any) -> Turn:
    speaker = None if speaker is None else str(getattr(speaker, "value", speaker)) or None
    if isinstance(text, str):
        return Turn(speaker, text)
    if isinstance(text, tuple | list) and all(isinstance(w, str) and w.strip() for w in text):
        return Turn(speaker, " ".join(text), tokens=spaced_tokens(text))
    if isinstance(text, tuple | list) and all(isinstance(part, Mapping) for part in text):
        return Turn(speaker, read_message({"content": text})[1])
    raise InputError("its text is neither a string, a list of tokens nor a list of parts")

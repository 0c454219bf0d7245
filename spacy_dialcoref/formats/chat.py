"""Chat messages, as language models' APIs and fine-tuning sets hold them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from ..dialogue import Turn
from ..errors import InputError

_UNSPOKEN_ROLES = frozenset({"system", "developer", "tool", "function"})
_TEXT_PARTS = frozenset({"text", "input_text", "output_text"})
_UNSPOKEN_ITEMS = frozenset({"function_call", "function_call_output", "reasoning"})


def turns_from_messages(messages: Iterable[Mapping[str, Any]]) -> tuple[Turn, ...]:
    """One turn for each message with text, as it was written; the speaker is its name or role.

    System, developer and tool messages are not turns, and neither are images or tool calls.
    """
    turns = []
    for number, message in enumerate(messages, 1):
        if not isinstance(message, Mapping) or not is_message(message):
            raise InputError(f'message {number} is not of the form {{"role": ..., "content": ...}}')
        role = str(message.get("role", message.get("from"))).lower()
        if role in _UNSPOKEN_ROLES or str(message.get("type")) in _UNSPOKEN_ITEMS:
            continue
        text = _text(message.get("content", message.get("parts", message.get("value"))), number)
        if text.strip():
            speaker = message.get("name") or message.get("role", message.get("from"))
            turns.append(Turn(None if speaker is None else str(speaker), text))
    return tuple(turns)


def is_message(record: Mapping[str, Any]) -> bool:
    if "role" in record:
        return any(key in record for key in ("content", "parts", "tool_calls", "function_call"))
    return ("from" in record and "value" in record) or str(record.get("type")) in _UNSPOKEN_ITEMS


def _text(content: Any, number: int) -> str:
    texts = []
    for part in content if isinstance(content, list | tuple) else [content]:
        if isinstance(part, Mapping) and (part is not content or part.keys() & {"text", "type"}):
            part = part.get("text") if str(part.get("type", "text")) in _TEXT_PARTS else None
        if isinstance(part, str):
            texts.append(part)
        elif part is not None:
            raise InputError(f"the content of message {number} is not text or a list of parts")
    return " ".join(texts)

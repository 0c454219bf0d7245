"""Chat messages, as plain data or as the objects of a framework, which are read by attribute."""

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import Any

from ...errors import InputError

UNSPOKEN_ROLES = frozenset(
    "system developer tool function ipython observation remove "
    "function_call function_response tool_call tool_response tool_result tool_call_result".split()
)
USER_ROLES = frozenset({"user", "human"})
ASSISTANT_ROLES = frozenset({"assistant", "ai", "model", "gpt", "chatbot", "bot"})
CHAT_ROLES = UNSPOKEN_ROLES | USER_ROLES | ASSISTANT_ROLES
_SPOKEN_PARTS = frozenset(
    "text input_text output_text plain_text markdown refusal audio input_audio output_audio "
    "audio_transcription".split()
)
# What an API lists among the messages: calls of tools, their results, reasoning and the like.
_TOOL_ITEMS = tuple("_call _output _use _result _tools _request _response _reference".split())
_THOUGHTS = frozenset({"reasoning", "thinking", "thought", "compaction"})
_STEPS = {"user_input": "user", "model_output": "model", "system_input": "system"}
_BODIES = ("content", "parts", "value", "text", "message", "blocks")


def role_of(message: Any) -> str | None:
    """The role of a chat message; "tool" for an API's other items; None for anything else."""
    message = _unwrapped(message)
    role = _field(message, "role") or _field(_field(message, "author"), "role")
    if role is None and _field(message, "value") is not None:
        role = _field(message, "from")
    if role is not None and not isinstance(role, list | dict):
        return str(getattr(role, "value", role))
    if (kind := _field(message, "type")) is None or _field(message, "speaker") is not None:
        return None
    kind = _STEPS.get(str(kind), str(kind))
    if (role := kind.lower().removesuffix("chunk").removesuffix("message")) in CHAT_ROLES:
        return role
    has_words = any(isinstance(_field(message, key), str) for key in _BODIES)
    return "tool" if kind in _THOUGHTS or (kind.endswith(_TOOL_ITEMS) and not has_words) else None


def read_message(message: Any) -> tuple[str | None, str]:
    """The speaker, which is the name or else the role, and the text as it was written.

    There is no text in a prompt, a tool's message, reasoning or an image.
    """
    message, role = _unwrapped(message), role_of(message)
    if role and role.lower() in UNSPOKEN_ROLES:
        return role, ""
    texts = (text_of(_field(message, key)) for key in (*_BODIES, "refusal"))
    text = next(filter(None, texts), "") or _field(_field(message, "audio"), "transcript") or ""
    name = _field(message, "name") or _field(message, "speaker")
    return str(name) if name else role, str(text)


def text_of(content: Any) -> str:
    """The words in a message's content: a string, a part or a list of parts."""
    if content is None or isinstance(content, str):
        return content or ""
    if not isinstance(content, list | tuple):
        if not any(_field(content, key) for key in ("text", "type", "parts", "content_type")):
            raise InputError("its content is neither a string nor a list of parts")
        content = _field(content, "parts") or [content]
    # Citations cut a text anywhere. Other parts are whole, and need a space between them.
    is_cut = any(_field(part, "citations") for part in content)
    text = ""
    for part in filter(None, map(_part_text, content)):
        text += part if is_cut or not text[-1:].strip() or part[0].isspace() else " " + part
    return text


def prompts_among(speakers: Sequence[str | None]) -> set[str]:
    """Which of these speakers, one for each turn and not marked as roles, are a prompt or a tool.

    Where there is no assistant, a "system" that answers is a party, and "developer" is a job.
    """
    names = {speaker for speaker in speakers if speaker}
    found = {name for name in names if name.lower() in UNSPOKEN_ROLES}
    others = {name.lower() for name in names - found}
    if not found or not others or not others <= CHAT_ROLES:
        return {name for name in found if name.lower() == "system" and others & ASSISTANT_ROLES}
    later = speakers[len(list(takewhile(found.__contains__, speakers))) :]
    return found if others & ASSISTANT_ROLES else found.difference(later)


def _part_text(part: Any) -> str:
    if part is None or isinstance(part, str):
        return part or ""
    if isinstance(part, int | float | list | tuple):
        raise InputError("its content is neither a string nor a list of parts")
    kind = _field(part, "type") or _field(part, "content_type") or _field(part, "block_type")
    if str(kind or "text").lower() not in _SPOKEN_PARTS or _field(part, "thought"):
        return ""
    text = _field(part, "text") or _field(part, "transcript") or _field(part, "refusal") or ""
    text = text or (kind == "text" and _field(part, "content")) or ""
    return text if isinstance(text, str) else _part_text(_field(text, "value"))


def _unwrapped(message: Any) -> Any:
    """LangChain, and many logs, save a message inside an object that names its class."""
    if isinstance(message, Mapping) and "content" not in message:
        key = "kwargs" if "lc" in message else "data" if "data" in message else "message"
        inner = message.get(key)
        if isinstance(inner, Mapping) and "content" in inner:
            kind = message.get("id") if "lc" in message else [message.get("type")]
            return {"type": kind[-1] if isinstance(kind, list) and kind else None, **inner}
    return message


def _field(item: Any, name: str) -> Any:
    value = item.get(name) if isinstance(item, Mapping) else getattr(item, name, None)
    # LangChain's `text` was a method, and is a string that can still be called.
    return None if callable(value) and not isinstance(value, str) else value

"""Vendors' exports whose text or order has to be put together."""

import html
import re
from contextlib import suppress
from typing import Any

import jmespath

from ...errors import InputError
from .columns import simplify
from .messages import role_of, text_of
from .times import seconds

Record = dict[str, Any]

_SLACK_LINK = re.compile(r"<([@#!]?)([^<>|]*)(?:\|([^<>]*))?>")
_BREAK = re.compile(r"<blockquote.*?</blockquote>|<br ?/?>|</(?:p|div|li|td)>", re.DOTALL)
_TAG = re.compile(r'<emoji [^<>]*?alt="([^"]*)"[^<>]*>|<[^<>]*>')
_MATRIX_QUOTE = re.compile(r"\A> (?:\* )?<@.*\n(?:>.*\n)*")
_MESSENGER_NOTICE = re.compile(
    r"[Rr]eacted \S+ to your message|sent an attachment.|Liked a message"
)
_CITATION = re.compile(" ?\ue200[a-z]*cite\ue202[^\ue200\ue201]*\ue201")
_CLAUDE_ROOT = "00000000-0000-4000-8000-000000000000"
_ENDINGS = ("status", "finishreason", "stopreason", "donereason")
_CUT_OFF = frozenset(
    "queued in_progress failed cancelled incomplete budget_exceeded requires_continuation length "
    "max_tokens content_filter safety recitation blocklist prohibited_content spii".split()
)
_SLACK_SPEECH = (
    '[?text && contains(`[null, "bot_message", "file_share", "me_message", "thread_broadcast"]`,'
    " subtype)].{speaker: username || user || bot_id, person: user, text: text, start: ts}"
)


def slack(messages: list[Record]) -> list[Record]:
    named = "[?user_profile].[user, user_profile | real_name || display_name || name]"
    names = dict(jmespath.search(named, messages))

    def spell(link: re.Match[str]) -> str:
        return link[1].replace("!", "@") + (link[3] or names.get(link[2]) or link[2])

    pieces = jmespath.search(_SLACK_SPEECH, messages)
    for piece in pieces:
        piece["speaker"] = names.get(piece["person"]) or piece["speaker"]
        piece["text"] = html.unescape(_SLACK_LINK.sub(spell, piece["text"]))
    return list(pieces)


def messenger(messages: list[Record]) -> list[Record]:
    def mend(text: str) -> str:
        """Facebook writes each byte of UTF-8 as a character."""
        with suppress(UnicodeError):
            text = text.encode("latin-1").decode()
        return text

    return [
        {"speaker": name, "text": text, "start": message["timestamp_ms"]}
        for message in messages
        for name, text in [(mend(message["sender_name"]), mend(message.get("content") or ""))]
        if "call_duration" not in message
        and not _MESSENGER_NOTICE.fullmatch(text.removeprefix(name).removeprefix("You ").strip())
    ]


def matrix(events: list[Record]) -> list[Record]:
    """An edit is an event of its own, and a reply starts by quoting what it answers."""
    said: dict[Any, Record] = {}
    for number, event in enumerate(sorted(events, key=lambda e: e.get("origin_server_ts", 0))):
        content, sender, time = event["content"], event["sender"], event.get("origin_server_ts")
        if content.get("msgtype") in ("m.text", "m.notice"):
            edit = content.get("m.new_content")
            id_ = content["m.relates_to"]["event_id"] if edit else event.get("event_id", number)
            piece = said.setdefault((sender, id_), {"speaker": sender, "start": time})
            piece["text"] = _MATRIX_QUOTE.sub("", (edit or content)["body"])
    return list(said.values())


def without_html(message: str) -> str:
    """An emoji's tag stands for its character, and a quotation was said before."""
    return html.unescape(_TAG.sub(r"\1", _BREAK.sub(" ", message)))


def chatgpt(chat: Record) -> list[Record]:
    shown = jmespath.search(
        "[].message | [?content.parts && (recipient || 'all') == 'all'"
        " && !(metadata.is_visually_hidden_from_conversation)]"
        ".{role: author.role, content: content.parts, offset: create_time}",
        _branch(chat["mapping"], chat["mapping"][chat["current_node"]], "parent"),
    )
    return [each | {"content": _CITATION.sub("", text_of(each["content"]))} for each in shown]


def claude(chat: Record) -> list[Record]:
    messages = chat["chat_messages"]
    if messages[-1].get("parent_message_uuid"):
        nodes = {message["uuid"]: message for message in messages}
        last = nodes.get(chat.get("current_leaf_message_uuid"), messages[-1])
        messages = _branch(nodes, last, "parent_message_uuid")
    fields = "{role: sender, content: content || text, created_at: created_at}"
    return list(jmespath.search(f"[].{fields}", messages))


def _branch(nodes: Record, last: Record, parent: str) -> list[Record]:
    """The messages are a tree of edits and retries, and one of its branches is what was shown."""
    nodes, shown = dict(nodes), [last]
    while shown[-1].get(parent) not in (None, _CLAUDE_ROOT):
        shown.append(nodes.pop(shown[-1][parent]))
    return shown[::-1]


def openai_list(page: Record) -> list[Record]:
    """Newest first, unless the request asked otherwise, which the reply does not say."""
    items = page["data"]
    times = [item.get("created_at") or 0 for item in items]
    roles = [item["role"] for item in items if item.get("role") in ("user", "assistant")]
    if times[0] != times[-1]:
        return items[::-1] if times[0] > times[-1] else items
    if len(roles) > 1 and roles[0] == roles[-1]:
        raise InputError("cannot tell which end of this list is the oldest; save its data in order")
    return items if roles[:1] == ["user"] else items[::-1]


def exchange(call: Record) -> list[Record]:
    """A request to a model, its reply, or both. A batch wraps each in a `body`."""
    request, reply = (call.get(key, call) for key in ("request", "response"))
    if isinstance(request, str):
        return _messages(request, "user") + _messages(reply, "assistant")
    request, reply = request.get("body", request), reply.get("body", reply)
    best = (reply.get("choices") or reply.get("candidates") or [reply])[0]
    for key, value in [*reply.items(), *best.items()]:
        if simplify(key) in _ENDINGS and str(value).lower() in _CUT_OFF:
            raise InputError(f"this is a reply with the {key} {value!r}, and is not whole")
    asked = jmespath.search("messages || contents || input || prompt || `[]`", request)
    said = reply.get("steps") or reply.get("output") or best.get("message") or best.get("content")
    said = [best] if "role" in best else said or best.get("text") or []
    said = said.get("message", said) if isinstance(said, dict) else said
    asked, said = _messages(asked, "user"), _messages(said, "assistant")
    if "request" in call and not (asked and said):
        raise KeyError("output" if asked else "messages")
    # Gemini's steps may repeat the input, and its parts may be several people's speech.
    asked = [] if said and role_of(said[0]) == "user" else asked
    voices = [
        {"speaker": voice.get("speakerLabel") or voice.get("speaker_label"), "text": text}
        for part in (said[0].get("parts") or () if said else ())
        if (voice := part.get("audioTranscription") or part.get("audio_transcription"))
        for text in [voice.get("text") or part.get("text")]
    ]
    return asked + (voices or said)


def _messages(items: Any, role: str) -> list[Record]:
    """A string, a part or a message, or a list of them. Those that have no role get this one."""
    items = items if isinstance(items, list) else [items]
    items = [{"content": item} if isinstance(item, str) else item for item in items]
    items = [x if role_of(x) or "type" not in x else {"content": [x]} for x in items]
    return [item if role_of(item) else {"role": role, **item} for item in items]


def google_words(response: Record) -> list[Record]:
    """With speakers, the last result of a channel may say all of its words again."""
    channels: dict[Any, list[Record]] = {}
    for result in map(_simplified, response["results"]):
        best = (result.get("alternatives") or [{}])[0]
        said = [
            {
                "speaker": word.get("speakerlabel") or word.get("speakertag") or None,
                "text": word["word"],
                # A time of zero is left out.
                "start": _google_time(word, "start") or (_google_time(word, "end") and 0),
                "end": _google_time(word, "end"),
            }
            for word in map(_simplified, best.get("words") or ())
        ]
        if not said or not (best.keys() <= {"words"} or any(word["speaker"] for word in said)):
            start = said[0]["start"] if said else None
            end = said[-1]["end"] if said else _google_time(result, "resultend")
            said = [{"speaker": None, "text": best.get("transcript"), "start": start, "end": end}]
        new = [word | {"channel": result.get("channeltag")} for word in said]
        words = channels.setdefault(result.get("channeltag"), [])
        if words and new[0]["speaker"] is not None:
            now, then = new[0]["start"], words[0]["start"]
            is_same = all(word["speaker"] is None for word in words) or new[: len(words)] == words
            if is_same if None in (now, then) else now <= then:
                words.clear()
        words += new
    return [word for words in channels.values() for word in words]


def _simplified(record: Record) -> Record:
    """Google's libraries spell a key `speakerTag` or `speaker_tag`."""
    return {simplify(key): value for key, value in record.items()}


def _google_time(record: Record, name: str) -> float | None:
    time = record.get(f"{name}time", record.get(f"{name}offset"))
    if isinstance(time, dict):
        return int(time.get("seconds", 0)) + time.get("nanos", 0) / 1e9
    return seconds(time)

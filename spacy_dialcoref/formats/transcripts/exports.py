"""The exports of chat programs whose text or order has to be put together."""

import html
import re
from contextlib import suppress
from typing import Any

from ...errors import InputError
from .columns import simplify
from .messages import role_of, text_of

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
_SLACK_SPEECH = (None, "bot_message", "file_share", "me_message", "thread_broadcast")


def slack(messages: list[Record]) -> list[Record]:
    profiles = {m.get("user"): m["user_profile"] for m in messages if m.get("user_profile")}
    names = {
        user: profile.get("real_name") or profile.get("display_name") or profile.get("name")
        for user, profile in profiles.items()
    }

    def spell(link: re.Match[str]) -> str:
        return link[1].replace("!", "@") + (link[3] or names.get(link[2]) or link[2])

    return [
        {
            "speaker": names.get(user) or message.get("username") or user or message.get("bot_id"),
            "person": user,
            "text": html.unescape(_SLACK_LINK.sub(spell, message.get("text") or "")),
            "start": message.get("ts"),
        }
        for message in messages
        for user in [message.get("user")]
        if message.get("subtype") in _SLACK_SPEECH
    ]


def telegram(chat: Record) -> list[Record]:
    return [
        {
            "speaker": message.get("from") or message.get("from_id"),
            "person": message.get("from_id"),
            "text": "".join(part if isinstance(part, str) else part["text"] for part in parts),
            "start": message.get("date_unixtime") or message.get("date"),
        }
        for message in chat["messages"]
        if message.get("type") != "service" and (parts := message.get("text"))
    ]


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
    said = [e for e in events if e["content"].get("msgtype") in ("m.text", "m.notice")]
    edits = {
        (event["sender"], content["m.relates_to"]["event_id"]): content["m.new_content"]
        for event in sorted(said, key=lambda event: event.get("origin_server_ts", 0))
        if "m.new_content" in (content := event["content"])
    }
    return [
        {
            "speaker": event["sender"],
            "text": _MATRIX_QUOTE.sub("", latest["body"]),
            "start": event.get("origin_server_ts"),
        }
        for event in said
        if "m.new_content" not in event["content"]
        for latest in [edits.get((event["sender"], event.get("event_id"))) or event["content"]]
    ]


def teams_chat(messages: list[Record]) -> list[Record]:
    def words(body: Record) -> str:
        if body["contentType"] != "html":
            return body["content"]
        return html.unescape(_TAG.sub(r"\1", _BREAK.sub(" ", body["content"])))

    return [
        {
            "speaker": sender.get("displayName") or sender["id"],
            "person": sender.get("id"),
            "text": words(message["body"]),
            "start": message.get("createdDateTime"),
        }
        for post in messages
        for message in [post, *(post.get("replies") or ())]
        if message["messageType"] == "message" and not message.get("deletedDateTime")
        for sender in [message["from"].get("user") or message["from"]["application"]]
    ]


def chatgpt(chat: Record) -> list[Record]:
    return [
        {
            "role": message["author"]["role"],
            "content": _CITATION.sub("", text_of(message["content"]["parts"])),
            "offset": message.get("create_time"),
        }
        for node in _branch(chat["mapping"], chat["mapping"][chat["current_node"]], "parent")
        if (message := node.get("message"))
        and "parts" in message["content"]
        and message.get("recipient", "all") == "all"
        and not (message.get("metadata") or {}).get("is_visually_hidden_from_conversation")
    ]


def claude(chat: Record) -> list[Record]:
    messages = chat["chat_messages"]
    if messages[-1].get("parent_message_uuid"):
        nodes = {message["uuid"]: message for message in messages}
        last = nodes.get(chat.get("current_leaf_message_uuid"), messages[-1])
        messages = _branch(nodes, last, "parent_message_uuid")
    return [
        {
            "role": message["sender"],
            "content": message.get("content") or message.get("text"),
            "created_at": message.get("created_at"),
        }
        for message in messages
    ]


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
        return [{"role": "user", "content": request}, {"role": "assistant", "content": reply}]
    request, reply = request.get("body", request), reply.get("body", reply)
    best = (reply.get("choices") or reply.get("candidates") or [reply])[0]
    for key, value in [*reply.items(), *best.items()]:
        if simplify(key) in _ENDINGS and str(value).lower() in _CUT_OFF:
            raise InputError(f"this is a reply with the {key} {value!r}, and is not whole")
    asked = next(filter(None, map(request.get, ("messages", "contents", "input", "prompt"))), [])
    asked = asked if isinstance(asked, list) else [asked]
    asked = [{"content": item} if isinstance(item, str) else item for item in asked]
    said = reply.get("steps") or reply.get("output") or best.get("message") or best.get("content")
    said = [best] if "role" in best else said or best.get("text") or []
    said = said.get("message", said) if isinstance(said, dict) else said
    said = {"role": "assistant", "content": said} if isinstance(said, str) else said
    said = said if isinstance(said, list) else [said]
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
    return [*(item if role_of(item) else _from_user(item) for item in asked), *(voices or said)]


def _from_user(item: Record) -> Record:
    return {"role": "user", **({"content": [item]} if "type" in item else item)}

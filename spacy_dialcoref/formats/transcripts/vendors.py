"""Recognising a vendor's JSON by the table of layouts, and giving its contents as plain records."""

import re
from typing import Any

import jmespath

from ...errors import InputError
from .exports import Record, without_html
from .layouts import LAYOUTS, STREAM, JsonLayout
from .records import label
from .times import seconds

# In seconds. Another channel may have spoken in a pause this long.
_PAUSE = 0.7
_COLUMNS = {"speaker": "speaker", "person": "speaker_id", "text": "text"}
_COLUMNS |= {"start": "start_seconds", "end": "end_seconds"}
_BY_KEY = [(re.split(r"\W", layout.signature)[0], layout) for layout in LAYOUTS]
_KEYS = frozenset(key for key, _ in _BY_KEY)


def recognise(data: Any) -> JsonLayout | None:
    is_list = isinstance(data, list)
    head = data[0] if is_list and data else data
    if not isinstance(head, dict) or _KEYS.isdisjoint(head):
        return None
    for key, layout in _BY_KEY:
        fits = key in head and is_list == layout.is_list
        if fits and jmespath.search(layout.signature, head) not in (None, False, "", [], {}):
            return layout
    return None


def vendor_records(layout: JsonLayout, data: Any) -> list[Any]:
    if layout.name == STREAM:
        raise InputError(f"this is {STREAM}")
    try:
        find = layout.pieces
        pieces = find(data) if callable(find) else jmespath.search(find, data)
        if layout.are_messages:
            return list(pieces)
        if pieces and "words" in pieces[0]:
            pieces = [
                word | {"channel": channel.get("channel") or word.get("channel", number)}
                for number, channel in enumerate(pieces)
                for word in channel["words"]
            ]
        if pieces and (any if layout.are_words else all)(piece["text"] is None for piece in pieces):
            raise InputError(f"this has the layout of {layout.name}, but lacks some of its text")
        voices = {seconds(time): name for time, name in jmespath.search(layout.voices, data) or ()}
        pieces = [_plain(piece, layout.unit, voices) for piece in pieces if piece["text"]]
        pieces = _by_channel(_sentences(pieces) if layout.are_words else pieces)
        return [{name: piece.get(key) for key, name in _COLUMNS.items()} for piece in pieces]
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        fault = f"lacks the key {error}" if isinstance(error, KeyError) else "has a wrong value"
        raise InputError(f"this has the layout of {layout.name}, but {fault}") from None


def _plain(piece: Record, unit: float, voices: dict[float | None, Any]) -> Record:
    start, end, duration = (
        round(time * unit, 6) if isinstance(time, int | float) else seconds(time)
        for time in map(piece.get, ("start", "end", "duration"))
    )
    end = end if start is None or duration is None else round(start + duration, 6)
    text = without_html(piece["text"]) if piece.get("is_html") else piece["text"]
    speaker = label(piece.get("speaker")) or label(voices.get(start))
    return dict(piece, speaker=speaker, text=text, start=start, end=end)


def _sentences(words: list[Record]) -> list[Record]:
    """A word with no speaker, such as a number that could not be aligned, stays with the last."""
    has_channels = len({word.get("channel") for word in words} - {None}) > 1
    first = next((word["speaker"] for word in words if word["speaker"]), None)
    sentences: list[Record] = []
    latest: dict[Any, Record] = {}
    last: Record | None = None
    for word in words:
        is_glued, text = word.get("glued"), word["text"].strip()
        last = last if is_glued and word.get("channel") is None else latest.get(word.get("channel"))
        speaker = word["speaker"] or (last["speaker"] if last else None if has_channels else first)
        if last and not (is_glued and (speaker == last["speaker"] or not text[:1].isalnum())):
            pause = (word["start"] or 0) - (last["end"] or word["start"] or 0)
            is_over = last["text"].endswith((".", "?", "!")) or (has_channels and pause > _PAUSE)
            last = None if is_over or speaker != last["speaker"] or " " in text else last
        if last:
            last["text"] += text if is_glued else " " + text
            last["end"] = word["end"] or last["end"]
        else:
            last = latest[word.get("channel")] = {**word, "text": text, "speaker": speaker}
            sentences.append(last)
    return sentences


def _by_channel(pieces: list[Record]) -> list[Record]:
    """The channels are listed one after the other, and each may number its speakers anew."""
    voices = {(piece.get("channel"), piece["speaker"]) for piece in pieces}
    channels, speakers = {channel for channel, _ in voices}, {speaker for _, speaker in voices}
    if len(channels) < 2:
        return pieces
    if len(speakers) < len(voices) or None in speakers:
        for piece in pieces:
            number = f".{piece['speaker']}" if len(voices) > len(channels) else ""
            piece["speaker"] = f"{piece.get('channel')}{number}"
    return sorted(pieces, key=lambda p: (p["end"] or 0) if p["start"] is None else p["start"])

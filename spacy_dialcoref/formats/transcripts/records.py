"""From the rows or JSON objects of one conversation to the pieces of its turns."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any, NamedTuple
from unicodedata import normalize

from ...dialogue import Turn
from ...english.labels import name_key
from ...errors import InputError
from ..source import Source, quote
from .columns import Columns, simplify
from .joining import as_written, namesakes_apart, without_marks
from .messages import (
    ASSISTANT_ROLES,
    CHAT_ROLES,
    UNSPOKEN_ROLES,
    prompts_among,
    read_message,
    role_of,
    text_of,
)
from .pattern import find_labels

# As seconds since 1970 this is the year 5138; as milliseconds, 1973.
_LATEST_TIME = 1e11
_EARLIEST_DATE = 1e8
# A word takes under a second to say, which is hundreds of milliseconds.
_LONGEST_WORD = 30
# A spreadsheet's date and time that has lost its formatting: days since 1900, with a fraction.
_SPREADSHEET_DATE = re.compile(r"[45]\d{4}[.,]\d{5,}")
_DAYS_TO_1970 = 25_569
_DATED = ("time", "date", "crea")
_BODIES = ("content", "parts", "value")
_NAME_KEYS = ("nickname", "displayName", "display_name", "name", "username", "login", "role", "id")


class Row(NamedTuple):
    """is_cell: whether this is from a table, where a line break only wraps the text.
    item: its number in a JSON list, which may be all on one line.
    """

    fields: Mapping[str, Any]
    columns: Columns
    line: int | None
    is_cell: bool = False
    item: int = 0

    def error(self, cause: str, source: Source) -> InputError:
        return source.error(f"item {self.item}: {cause}" if self.item else cause, self.line)

    def key(self, role: str) -> str:
        """The likeliest key for a role that has a value."""
        names = self.columns.get(role, ())
        return next((name for name in names if self.fields[name] not in (None, "")), "")

    def get(self, role: str) -> Any:
        return self.fields.get(self.key(role)) if role in self.columns else None


def read_pieces(rows: Sequence[Row], source: Source) -> list[Turn]:
    """What was said, oldest first, with times in seconds. Prompts and tools' messages go."""
    if "order" in rows[0].columns and "start" not in rows[0].columns:
        places = [label(row.get("order")) or "" for row in rows]
        if all(map(str.isdecimal, places)) and len(set(places)) == len(rows):
            rows = sorted(rows, key=lambda row: int(label(row.get("order")) or 0))
    # OpenAI's last event says all of the segments again.
    rows = [row for row in rows if row.fields.get("type") != "transcript.text.done"] or rows
    roles = [role_in(row) for row in rows]
    pieces = [_piece(row, role, source) for row, role in zip(rows, roles, strict=True)]
    if all(piece.speaker is None for piece in pieces):
        pieces = _by_labels(pieces, source)
    cast = {piece.speaker for piece in pieces if piece.speaker and "(" not in piece.speaker}
    if alike := sorted(cast.difference({name_key(name): name for name in sorted(cast)}.values())):
        advice = "if they are one person, give both one name with --name"
        source.warn(f"kept {quote(alike[0])} apart from a like name; {advice}", once="spelling")
    names = namesakes_apart([(_person(r), p.speaker) for r, p in zip(rows, pieces, strict=True)])
    named = zip(pieces, names, strict=True)
    pieces = [p if name == p.speaker else replace(p, speaker=name) for p, name in named]
    # A log may have the user's id on the assistant's rows too.
    pairs = {(piece.speaker, role) for piece, role in zip(pieces, roles, strict=True) if role}
    shared = {name for name, count in Counter(name for name, _ in pairs).items() if count > 1}
    is_chat = any(role in ASSISTANT_ROLES for role in roles)
    prompts = prompts_among([piece.speaker for piece in pieces])
    kept = []
    for row, role, piece in zip(rows, roles, pieces, strict=True):
        # Outside a chat, "system" may be a party, and Mara's role may be "developer".
        is_job = piece.speaker != role and str(role).lower() == "developer"
        is_message = is_chat or (row.key("text").lower() in _BODIES and not is_job)
        is_unspoken = is_message and str(role).lower() in UNSPOKEN_ROLES
        if piece.speaker not in prompts and not is_unspoken:
            is_shared = role and piece.speaker in shared and "speaker" not in source.columns
            kept.append(replace(piece, speaker=role) if is_shared else piece)
    return _in_order(_in_seconds(kept, rows[0]), source)


def label(value: Any) -> str | None:
    """A speaker or an id as a string. The number 0 is one; NaN, as pandas writes a gap, is not."""
    if isinstance(value, str):
        return normalize("NFC", " ".join(value.split())) or None
    if isinstance(value, dict):
        return next(filter(None, (label(value.get(key)) for key in _NAME_KEYS)), None)
    if isinstance(value, float):
        value = None if not math.isfinite(value) else int(value) if value.is_integer() else value
    return str(value) if isinstance(value, int | float) else None


def role_in(row: Row) -> str | None:
    keys = row.columns.get("speaker", ())
    if keys and simplify(keys[-1]) == "role":
        return label(row.fields[keys[-1]])
    return role_of(row.fields) if row.fields.keys() & {"type", "from", "author", "lc"} else None


def _piece(row: Row, role: str | None, source: Source) -> Turn:
    key, value, start, end = row.key("text"), row.get("text"), row.get("start"), row.get("end")
    speaker = label(row.get("speaker")) or _speaker_of_words(row.fields.get("words")) or role
    speaker = speaker and (without_marks(speaker).rstrip(": ") or speaker)
    try:
        if isinstance(value, int | float):
            value = "" if isinstance(value, float) and math.isnan(value) else str(value)
        if role and role.lower() in UNSPOKEN_ROLES and not isinstance(value, str):
            value = ""
        elif not isinstance(value, str) and role_of(row.fields):
            name, value = read_message(row.fields)
            speaker = label(row.get("speaker")) or name
        text = text_of(value)
    except InputError:
        cause = f"{quote(key)} is neither a string nor a list of parts"
        raise row.error(cause, source) from None
    if isinstance(start, list) and len(start) == 2:
        start, end = start
    start, end = _time(start, row, "start", source), _time(end, row, "end", source)
    if end is None and start is not None and isinstance(row.fields.get("duration"), int | float):
        end = round(start + row.fields["duration"], 6)
    is_message = role in CHAT_ROLES or (not row.is_cell and "\n" in text.strip())
    text = as_written(text) if is_message else without_marks(text)
    return Turn(speaker, text, start, end, label(row.get("id")))


def _speaker_of_words(words: Any) -> str | None:
    if not isinstance(words, list):
        return None
    speakers = Counter(label(word.get("speaker")) for word in words if isinstance(word, dict))
    return next((speaker for speaker, _ in speakers.most_common() if speaker), None)


def _person(row: Row) -> str | None:
    for key in row.columns.get("speaker", ()):
        if isinstance(value := row.fields[key], dict) or simplify(key).endswith("id"):
            return label(value.get("id") if isinstance(value, dict) else value)
    return None


def _by_labels(pieces: list[Turn], source: Source) -> list[Turn]:
    """With no column for the speaker, most texts may start with one."""
    labels = find_labels([piece.text.partition("\n")[0] for piece in pieces], source.speakers)
    if len(pieces) < 2 or labels.count(None) >= len(labels) / 2:
        return pieces
    return [
        replace(piece, speaker=found.name, text=piece.text[found.end :].strip()) if found else piece
        for piece, found in zip(pieces, labels, strict=True)
    ]


def _time(value: Any, row: Row, role: str, source: Source) -> float | None:
    if (time := source.seconds(value, row.line)) is None:
        return None
    key = row.key(role)
    if isinstance(value, str) and _SPREADSHEET_DATE.fullmatch(value) and key[:4].lower() in _DATED:
        return round((time - _DAYS_TO_1970) * 86_400, 3)
    return time / 1000 if abs(time) > _LATEST_TIME or simplify(key).endswith("ms") else time


def _in_seconds(pieces: list[Turn], first: Row) -> list[Turn]:
    """Whisper's tables, and AssemblyAI's utterances by themselves, give milliseconds unmarked."""
    if ":" in str(first.get("end")) or first.key("end").lower().endswith(("s", ")")):
        return pieces
    paces = sorted(
        (piece.end - piece.start) / (piece.text.count(" ") + 1)
        for piece in pieces
        if piece.start is not None and piece.end is not None and piece.start < _EARLIEST_DATE
    )
    if not paces or paces[len(paces) // 2] < _LONGEST_WORD:
        return pieces
    return [
        replace(piece, start=piece.start and piece.start / 1000, end=piece.end and piece.end / 1000)
        for piece in pieces
    ]


def _in_order(pieces: list[Turn], source: Source) -> list[Turn]:
    """Put right what is listed newest first, a speaker at a time, or with dates in any order."""
    starts = [piece.start for piece in pieces if piece.start is not None]
    if len(starts) < len(pieces) or starts == sorted(starts) or source.has_warned("date"):
        return pieces
    is_dated = min(starts) > _EARLIEST_DATE
    if (is_dated or len(set(starts)) > 2) and starts == sorted(starts, reverse=True):
        return pieces[::-1]
    runs = [list(run) for _, run in groupby(pieces, key=lambda piece: piece.speaker)]
    is_by_speaker = len(pieces) > len(runs) == len({piece.speaker for piece in pieces}) and all(
        (one.start or 0) <= (other.start or 0) for run in runs for one, other in pairwise(run)
    )
    return sorted(pieces, key=lambda p: p.start or 0) if is_dated or is_by_speaker else pieces

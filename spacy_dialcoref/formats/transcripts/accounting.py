"""What the general reader refuses: fields that it cannot account for, and that may well matter."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from ...dialogue import Turn
from ...english.labels import could_be_name
from ..source import Source, quote
from .columns import simplify
from .layouts import STREAM
from .messages import UNSPOKEN_ROLES, role_of
from .records import Row, label, role_in
from .times import seconds

# Beside a text, these hold another turn.
_MORE_SPEECH = re.compile(
    r"(?:ai|agent|assistant|bot|user)?"
    r"(?:answer|completion|output|prompt|query|question|reply|response)(?:text)?"
)
_PROSE = re.compile(r"[^\W\d][^\W\d]?(?:[,.?!]? [^\W\d]|[.?!]$)")
_ASIDE = re.compile("(?i)error|reason|refusal|think|thought")
_ID_NAME = re.compile(r"(?:id|no|nr|number|key|ref|file|filename|room|channel)$")
_ID_VALUE = re.compile(r"[A-Za-z]{1,6}[-_#]?\d+|[\da-f-]{16,}")
_ID_OF_TURN = re.compile("turn|reply|parent|message|request|response|segment|paragraph|speaker")
# What changes within one conversation.
STRETCH = re.compile(
    "act$|agenda|chapter|confidence|date|day|emotion|exchange|hour|intent|label|lang|minute|page|"
    "pair|part|phase|question|round|score|section|sentiment|stage|tag|time|topic|type"
)
_COUNTER = re.compile(r"(?:turn|utterance|message|seq|sequence)?(?:id|idx|index|no|number|)")


def check_rows(rows: Sequence[Row], source: Source) -> None:
    """Refuse rows whose words would be dropped."""
    has_text = any("text" in row.columns or role_of(row.fields) for row in rows)
    for row in rows:
        keys = row.columns.get("text", [])
        if not keys and not role_of(row.fields):
            # An attachment or an event is no turn.
            if not has_text or _prose(row):
                cause = f"found no text among the keys {quote(', '.join(row.fields))}"
                raise row.error(f"{cause}; name its key with --column text=NAME", source)
        elif not row.key("text"):
            found = [k for k in _prose(row) if is_more_speech(k) or not (keys or _ASIDE.search(k))]
            if found and str(role_of(row.fields)).lower() not in UNSPOKEN_ROLES:
                cause = f"cannot tell whether {quote(found[0])} is this message's text"
                raise row.error(f"{cause}; if so, give --column text={found[0]}", source)
        elif "text" not in source.columns and len(row.fields) > 1:
            first, text = row.key("text"), row.get("text")
            for key in [*keys, *filter(is_more_speech, row.fields)]:
                other = row.fields[key]
                has_words = isinstance(other, str) and any(map(str.isalpha, other))
                if isinstance(text, str) and has_words and other.strip() not in text:
                    cause = f"both {quote(first)} and {quote(key)} have words"
                    raise row.error(f"{cause}; choose with --column text=NAME", source)


def check_speakers(rows: Sequence[Row], pieces: Sequence[Turn], source: Source) -> None:
    """Refuse to read a conversation without speakers while a column seems to have them."""
    if "speaker" in source.columns or any(piece.speaker for piece in pieces):
        return
    for key in _unknown(rows[0]):
        values = [row.fields.get(key) for row in rows]
        names = {label(value) or "" for value in values} - {""}
        is_telling = re.search("speak|spk|channel|user|agent|from|party|side", simplify(key))
        if len(names) > 1 and all(
            could_be_name(name) and (is_telling or seconds(name) is None) for name in names
        ):
            raise _ask(source, "speaker", key, rows[0].line)


def check_single(rows: Sequence[Row], source: Source) -> None:
    """Refuse to read rows as one conversation while a column seems to divide them."""
    first = rows[0]
    if "conversation" in source.columns or len(rows) < 3:
        return
    taken, *others = first.columns.get("conversation", [""])
    if simplify(taken).startswith("conv"):
        return
    speakers = [(label(row.get("speaker")), role_in(row)) for row in rows]
    unknown = [*_unknown(first), *first.columns.get("id", ()), first.key("speaker")]
    counters = [key for key in unknown if key and _COUNTER.fullmatch(simplify(key))]
    for key in [*(others + counters if taken else unknown), *first.columns.get("order", ())]:
        values, name = [label(row.fields.get(key)) or "" for row in rows], simplify(key)
        distinct = set(values) - {""}
        if not 1 < len(distinct) < len(rows):
            continue
        starts_over = any(value == values[0] for value in values[2:] if values[1] != values[0])
        is_counter = _COUNTER.fullmatch(name) or key in first.columns.get("order", ())
        if is_counter and values[0] in ("0", "1") and starts_over:
            raise _ask(source, "conversation", None, rows[values.index(values[0], 2)].line)
        is_id = _ID_NAME.search(name) or key in others or all(map(_ID_VALUE.fullmatch, distinct))
        # An id that goes with the speaker is theirs.
        is_shared = len(set(zip(values, speakers, strict=True))) > len(set(values))
        is_id = is_id and (is_shared or set(speakers) == {(None, None)})
        # Whatever its name, it divides the rows into stretches that each have an exchange.
        runs = groupby(zip(values, speakers, strict=True), key=lambda pair: pair[0])
        casts = [len(set(run)) for _, run in runs]
        divides = len(casts) == len(distinct) and min(casts) > 1 and not STRETCH.search(name)
        is_of_turn = _ID_OF_TURN.search(name) or (taken and key in counters)
        if (is_id or divides) and not is_of_turn:
            raise _ask(source, "conversation", key, first.line)


def check_final(line: int | None, pieces: Sequence[Turn], source: Source) -> None:
    """Refuse a stream, in which each result says the last one again with a little more."""
    grown = sum(
        bool(old.text) and new.text.startswith(old.text + " ") and old.speaker == new.speaker
        for old, new in pairwise(pieces)
    )
    if grown >= max(len(pieces) / 3, 2):
        raise source.error(f"this is {STREAM}", line)


def _ask(source: Source, role: str, key: str | None, line: int | None) -> Exception:
    cause = f"{quote(key)} may be the {role}" if key else "the turns' numbers start over here"
    advice = f"settle it with --column {role}={key or 'NAME'}, or --column {role}=none"
    return source.error(f"{cause}; {advice}", line)


def _unknown(row: Row) -> Iterator[str]:
    known = {key for keys in row.columns.values() for key in keys}
    return (key for key in row.fields if key and key not in known)


def is_more_speech(key: str) -> bool:
    return bool(_MORE_SPEECH.fullmatch(simplify(key)))


def _prose(row: Row) -> list[str]:
    """The unknown keys that hold a sentence."""
    return [k for k in _unknown(row) if isinstance(v := row.fields[k], str) and _PROSE.search(v)]

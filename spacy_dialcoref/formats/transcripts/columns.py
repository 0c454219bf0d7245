"""Which column of a table, or key of a JSON object, holds what."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

Columns = Mapping[str, list[str]]

_CONVERSATIONS = (
    "conversation conv convo dialogue dialog call chat meeting thread session ticket case "
    "encounter interaction transcript interview episode recording"
).split()
# For each role, the usual names, likeliest first, in lower case and with only letters and digits.
NAMES = {
    "text": "text utterance transcript content message body sentence transcription messagetext "
    "utterancetext messagebody msg parts blocks selftext caption",
    "speaker": "speaker speakername speakerdisplayname speakerlabel speakerid name author "
    "authorname sender sendername from username user creator userid participant participantname "
    "displayname who character person authorid senderid participantid role",
    "conversation": " ".join(
        name + end for end in ("id", "sid", "uuid", "number", "no") for name in _CONVERSATIONS
    )
    + " conversation root call chat meeting thread session ticket",
    "start": "start starttime startms starttimems startseconds starts starttimestamp begin "
    "begintime timestamp timestampms time createdat createddate datetime ts offset "
    "createddatetime createtime datecreated datesent sentat originalarrivaltime date",
    "end": "end endtime endms endtimems endseconds ends endtimestamp stop stoptime",
    "id": "utteranceid messageid turnid id",
    "order": "turn turnindex turnidx turnnumber turnno utteranceindex messageindex sequence seq",
    "turns": "messages turns utterances segments conversations conversation contents dialogue "
    "dialogues dialog history chathistory input sentences chunks transcript transcription entries "
    "data items records results",
}
# These hold the text only where nothing likelier does.
_LAST_TEXT_NAMES = ["value", "dialogue", "dialog", "line", "comment"]


def find_columns(names: Iterable[str], chosen: Mapping[str, str]) -> Columns:
    """For each role that has any, the names that could hold it, likeliest first."""
    return _find_columns(tuple(names), tuple(chosen.items()))


@lru_cache(maxsize=1024)
def simplify(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


@lru_cache(maxsize=64)
def _find_columns(names: tuple[str, ...], chosen: tuple[tuple[str, str], ...]) -> Columns:
    taken = {role: simplify(name) for role, name in chosen}
    present: dict[str, list[str]] = {}
    for name in names:
        present.setdefault(simplify(name), []).append(name)
    found = {}
    for role, usual in NAMES.items():
        free = [name for name in usual.split() if name not in taken.values()]
        if role == "text" and present.keys().isdisjoint(free):
            free = [n for n in _LAST_TEXT_NAMES if n in present and n not in taken.values()][:1]
        if role == "speaker" and present.keys().isdisjoint(free):
            free = [n for n in present if n.endswith(("speakername", "speakerlabel"))]
        wanted = [taken[role]] if role in taken else free
        if matches := [name for simple in wanted for name in present.get(simple, ())]:
            found[role] = matches
    return found

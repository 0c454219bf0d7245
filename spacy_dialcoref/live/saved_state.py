"""A live conversation as bytes: zlib over a line of JSON, and then the rows of its vectors.

In the JSON, each turn, settled mention and entity is a string of JSON of its own. Those are read
only when they are asked for, so a request does not pay for the length of the conversation.
"""

import json
import zlib
from collections import UserDict
from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Any

import numpy

from ..dialogue import Bridge, Candidate, Cue, Deixis, Entity, Mention, Sentence, Turn
from ..errors import DialcorefError
from ..limits import Limits
from .history import Transcript
from .ledger import Findings, Ledger, Markable
from .memory import Memory, Remembered

VERSION = 2
_to_json = json.JSONEncoder(separators=(",", ":")).encode


class _Records(UserDict):
    """A dict whose values stay JSON until they are read."""

    def __init__(self, columns: list[list[Any]], load: Callable[..., Any]) -> None:
        keys, values = columns
        keys = list(map(tuple, keys)) if keys and isinstance(keys[0], list) else keys
        self.data, self._load = dict(zip(keys, values, strict=True)), load

    def __getitem__(self, key: Any) -> Any:
        if isinstance(value := self.data[key], str):
            value = self.data[key] = self._load(*json.loads(value))
        return value


def _columns(records: Mapping[Any, Any], dump: Callable[[Any], Any]) -> list[list[Any]]:
    data = records.data if isinstance(records, _Records) else records
    return [list(data), [v if isinstance(v, str) else _to_json(dump(v)) for v in data.values()]]


def dump_state(
    settings: dict[str, Any], transcript: Transcript, ledger: Ledger, memory: Memory, model: str
) -> bytes:
    """settings: whatever else the conversation keeps, as plain data."""
    far = [(head, old) for head, own in memory.by_head.items() for old in own]
    rows = numpy.concatenate([*(old.vectors for _, old in far), memory.vectors]).tobytes()
    state = {
        "version": VERSION,
        "model": model,
        "settings": settings,
        "turns": _columns(transcript.by_number, _dump_turn),
        "starts": transcript.starts,
        "findings": [_dump_findings(ledger.settled), _dump_findings(ledger.open)],
        "participants": ledger.participants,
        "count": ledger.count,
        "start": memory.start,
        "width": memory.vectors.shape[1],
        "recent": list(memory.recent),
        "far": [[old.start, old.end, head] for head, old in far],
        "checksum": zlib.adler32(rows),
    }
    # Vectors hardly compress, and trying would take most of the time.
    return zlib.compress(_to_json(state).encode() + b"\n", 1) + rows


def load_state(data: bytes) -> tuple[dict[str, Any], Transcript, Ledger, Memory, str]:
    """The arguments of `dump_state`."""
    try:
        unpacking = zlib.decompressobj()
        line, _, rows = unpacking.decompress(data, Limits().file_bytes).partition(b"\n")
        if not unpacking.eof:
            raise EOFError
        state, rows = json.loads(line), rows or unpacking.unused_data
        if state["version"] > VERSION:
            raise DialcorefError(
                "This conversation was saved by a later release. Upgrade en-dialcoref."
            )
        if state["version"] == 1:
            _upgrade(state)
        elif state["checksum"] != zlib.adler32(rows):
            raise ValueError
        return state["settings"], *_restore(state, rows), state["model"]
    except DialcorefError:
        raise
    except (EOFError, LookupError, TypeError, ValueError, zlib.error) as error:
        raise DialcorefError(
            "This is not what LiveConversation.to_bytes gives, or it is damaged."
        ) from error


def _upgrade(state: dict[str, Any]) -> None:
    """Version 1 has plain lists of records, and its rows inside the zlib stream."""
    state["starts"] = list(accumulate((len(turn[5]) for turn in state["turns"]), initial=0))
    state["turns"] = _columns(dict(enumerate(state["turns"])), list)
    for found in state["findings"]:
        found[0] = _columns({tuple(record[0][:2]): record for record in found[0]}, list)
        found[1] = _columns({record[0]: record for record in found[1]}, list)
    for name in ("recent", "far"):
        state[name] = [[*mention[:2], head if id_ else ""] for mention, id_, head in state[name]]


def _restore(state: dict[str, Any], rows: bytes) -> tuple[Transcript, Ledger, Memory]:
    transcript, ledger, memory = Transcript(), Ledger(), Memory()
    transcript.by_number, transcript.starts = _Records(state["turns"], _load_turn), state["starts"]
    ledger.settled, ledger.open = map(_load_findings, state["findings"])
    ledger.participants, ledger.count = state["participants"], state["count"]
    vectors, row = numpy.frombuffer(rows, "int8").reshape(-1, state["width"]), 0
    for start, end, head in state["far"]:
        own = vectors[row : (row := row + end - start)]
        memory.by_head.setdefault(head, []).append(Remembered(start, end, own))
    memory.start, memory.vectors, memory.far_words = state["start"], vectors[row:], row
    memory.recent.extend(map(tuple, state["recent"]))
    return transcript, ledger, memory


def _dump(mention: Mention) -> list[Any]:
    return [mention.start, mention.end, mention.score, *mention.candidates]


def _load(record: list[Any]) -> Mention:
    return Mention(
        record[0], record[1], None, record[2], (), (), tuple(map(Candidate._make, record[3:]))
    )


def _dump_turn(turn: Turn) -> list[Any]:
    times = turn.start, turn.end
    return [turn.speaker, turn.text, *times, turn.id, turn.tokens, turn.sentences, turn.cues]


def _load_turn(*fields: Any) -> Turn:
    speaker, text, start, end, id_, tokens, sentences, cues = fields
    sentences, cues = tuple(map(Sentence._make, sentences)), tuple(map(Cue._make, cues))
    return Turn(speaker, text, start, end, id_, tuple(map(tuple, tokens)), sentences, cues)


def _dump_findings(found: Findings) -> list[Any]:
    return [
        _columns(found.markables, lambda one: [_dump(one.mention), one.entity]),
        _columns(found.entities, lambda e: [e.id, e.members, e.name, e.participant]),
        [[_dump(d.anaphor), list(map(_dump, d.antecedents)), d.score] for d in found.deixis],
        [[_dump(b.anaphor), _dump(b.anchor), b.relation, b.score] for b in found.bridges],
    ]


def _load_findings(records: list[Any]) -> Findings:
    markables, entities, deixis, bridges = records
    return Findings(
        _Records(markables, lambda mention, id_: Markable(_load(mention), id_)),
        _Records(entities, lambda id_, members, *names: Entity(id_, (), tuple(members), *names)),
        [Deixis(_load(own), tuple(map(_load, others)), score) for own, others, score in deixis],
        [Bridge(_load(anaphor), _load(anchor), *rest) for anaphor, anchor, *rest in bridges],
    )

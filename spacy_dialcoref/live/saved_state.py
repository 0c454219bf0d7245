"""A live conversation as bytes: zlib over a line of JSON and the rows of its vectors."""

import json
import zlib
from typing import Any

import numpy

from ..dialogue import Bridge, Candidate, Cue, Deixis, Entity, Mention, Sentence, Turn
from ..errors import DialcorefError
from ..limits import Limits
from .history import Transcript
from .ledger import Findings, Ledger
from .memory import Memory, Remembered

VERSION = 1


def dump_state(
    settings: dict[str, Any], transcript: Transcript, ledger: Ledger, memory: Memory, model: str
) -> bytes:
    """settings: whatever else the conversation keeps, as plain data."""
    far = [(head, old) for head, own in memory.by_head.items() for old in own]
    state = {
        "version": VERSION,
        "model": model,
        "settings": settings,
        "turns": [_dump_turn(turn) for turn in transcript.turns],
        "findings": [_dump_findings(ledger.settled), _dump_findings(ledger.open)],
        "participants": ledger.participants,
        "count": ledger.count,
        "start": memory.start,
        "width": memory.vectors.shape[1],
        "recent": [[_dump(mention), entity, head] for mention, entity, head in memory.recent],
        "far": [[_dump(old.mention), old.entity, head] for head, old in far],
    }
    rows = b"".join(part.tobytes() for part in [*(old.vectors for _, old in far), memory.vectors])
    return zlib.compress(json.dumps(state, separators=(",", ":")).encode() + b"\n" + rows, 3)


def load_state(data: bytes, model: str) -> tuple[dict[str, Any], Transcript, Ledger, Memory]:
    try:
        unpacking = zlib.decompressobj()
        line, _, rows = unpacking.decompress(data, Limits().file_bytes).partition(b"\n")
        if not unpacking.eof:
            raise EOFError
        state = json.loads(line)
        if state["version"] > VERSION:
            raise DialcorefError(
                "This conversation was saved by a later release. Upgrade en-dialcoref."
            )
        if state["model"] != model:
            raise DialcorefError(
                "This conversation was saved with another model, whose vectors it holds. Restore "
                "it with that one, or add its turns to a new LiveConversation."
            )
        return state["settings"], *_restore(state, rows)
    except DialcorefError:
        raise
    except (EOFError, LookupError, TypeError, ValueError, zlib.error) as error:
        raise DialcorefError(
            "This is not what LiveConversation.to_bytes gives, or it is damaged."
        ) from error


def _restore(state: dict[str, Any], rows: bytes) -> tuple[Transcript, Ledger, Memory]:
    transcript, ledger, memory = Transcript(), Ledger(), Memory()
    for speaker, text, start, end, id_, tokens, sentences, cues in state["turns"]:
        sentences, cues = tuple(map(Sentence._make, sentences)), tuple(map(Cue._make, cues))
        tokens = tuple(map(tuple, tokens))
        transcript.append(Turn(speaker, text, start, end, id_, tokens, sentences, cues))
    ledger.settled, ledger.open = map(_load_findings, state["findings"])
    ledger.participants, ledger.count = state["participants"], state["count"]
    vectors = numpy.frombuffer(rows, "int8").reshape(-1, state["width"])
    for record, entity, head in state["far"]:
        mention = _load(record)
        own, vectors = numpy.split(vectors, [mention.end - mention.start])
        memory.by_head.setdefault(head, []).append(Remembered(mention, entity, own))
    memory.start, memory.vectors = state["start"], vectors
    memory.recent.extend((_load(record), entity, head) for record, entity, head in state["recent"])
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


def _dump_findings(found: Findings) -> list[Any]:
    return [
        [[_dump(mention), id_] for mention, id_ in found.mentions.items()],
        [[e.id, e.members, e.name, e.participant] for e in found.entities.values()],
        [[_dump(d.anaphor), list(map(_dump, d.antecedents)), d.score] for d in found.deixis],
        [[_dump(b.anaphor), _dump(b.anchor), b.relation, b.score] for b in found.bridges],
    ]


def _load_findings(records: list[Any]) -> Findings:
    mentions, entities, deixis, bridges = records
    return Findings(
        {_load(mention): id_ for mention, id_ in mentions},
        {id_: Entity(id_, (), tuple(members), *names) for id_, members, *names in entities},
        [Deixis(_load(own), tuple(map(_load, others)), score) for own, others, score in deixis],
        [Bridge(_load(anaphor), _load(anchor), *rest) for anaphor, anchor, *rest in bridges],
    )

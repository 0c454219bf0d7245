"""Mentions, entities and bridges as the plain data that a Doc stores."""

from collections.abc import Sequence
from typing import Any

from ..dialogue import Bridge, Candidate, Entity, Mention
from .token_map import Layout

Record = dict[str, Any]


def dump_mention(mention: Mention, layout: Layout) -> list[Any]:
    """`[start, end, score]`, followed by the details that only a corpus has, if any."""
    record: list[Any] = [layout.starts[mention.start], layout.ends[mention.end - 1], mention.score]
    if mention.id is not None or mention.earlier_parts or mention.attributes:
        parts = [layout.characters(*part) for part in mention.earlier_parts]
        record += [mention.id, parts, [list(pair) for pair in mention.attributes]]
    return record


def load_mention(record: list[Any], layout: Layout, candidates: Sequence[Any] = ()) -> Mention:
    """candidates: those stored for its first character, which are its own if it is one word."""
    start, end = layout.words(record[0], record[1])
    own: tuple[Candidate, ...] = ()
    if candidates and end - start <= 1:
        own = tuple([Candidate(*layout.words(first, last), p) for first, last, p in candidates])
    if len(record) == 3:
        return Mention(start, end, None, record[2], (), (), own)
    score, id_, parts, attributes = record[2:]
    earlier_parts = tuple(layout.words(*part) for part in parts)
    return Mention(start, end, id_, score, earlier_parts, tuple(map(tuple, attributes)), own)


def dump_entity(entity: Entity, layout: Layout) -> Record:
    return {
        "id": entity.id,
        "mentions": [dump_mention(mention, layout) for mention in entity.mentions],
        "members": list(entity.members),
        "name": entity.name,
        "participant": entity.participant,
        # Each pronoun's first character, with its candidates as `[start, end, score]`.
        "candidates": [
            [layout.starts[m.start], [[*layout.characters(*c[:2]), c.score] for c in m.candidates]]
            for m in entity.mentions
            if m.candidates
        ],
    }


def load_entity(record: Record, layout: Layout, *, referring: bool = True) -> Entity:
    candidates = dict(record.get("candidates", ()))
    mentions = tuple(
        [load_mention(m, layout, candidates.get(m[0], ())) for m in record["mentions"]]
    )
    members = tuple(record["members"])
    return Entity(record["id"], mentions, members, record["name"], record["participant"], referring)


def dump_bridge(bridge: Bridge, layout: Layout) -> Record:
    return {
        "anaphor": dump_mention(bridge.anaphor, layout),
        "anchor": dump_mention(bridge.anchor, layout),
        "relation": bridge.relation,
        "score": bridge.score,
    }


def load_bridge(record: Record, layout: Layout) -> Bridge:
    anaphor, anchor = (load_mention(record[end], layout) for end in ("anaphor", "anchor"))
    return Bridge(anaphor, anchor, record["relation"], record["score"])

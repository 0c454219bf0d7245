"""The newest turn's share of the findings, as plain data."""

from dataclasses import replace
from typing import Any

from ..dialogue import Entity, Mention
from ..formats.native.writer import links_to_json
from .history import Transcript
from .ledger import Findings, in_order


def report_turn(transcript: Transcript, found: Findings) -> dict[str, Any]:
    start = transcript.starts[-2]
    mentions: dict[str | None, list[Mention]] = {}
    for mention, id_ in in_order(found.markables.values()):
        if mention.start >= start:
            mentions.setdefault(id_, []).append(mention)
    entities = [
        replace(
            found.entities[id_] if id_ else Entity("", (), referring=False), mentions=tuple(own)
        )
        for id_, own in mentions.items()
    ]
    deixis = [link for link in found.deixis if link.anaphor.start >= start]
    bridges = [link for link in found.bridges if link.anaphor.start >= start]
    links = links_to_json(transcript.span, entities, deixis, bridges)
    for markable in links["non_referring"]:
        del markable["id"]  # It gets one only in the whole conversation.
    return {"turn": len(transcript) - 1, **links}

"""Our verdicts on proposed bridges, as JSON Lines that hold no text: one line for each excerpt.

A verdict is a list: the start and end of the anaphor, those of the anchor, and one of `RELATIONS`.
"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..dialogue import VERDICT_LAYER, Bridge, Dialogue, Location
from .excerpts import Positions, dump_record, read_excerpts

# The relation that each verdict stands for. The last two are not worth showing.
RELATIONS = {
    "part": "poss",
    "attribute": "poss",
    "owner": "poss-inv",
    "member": "element",
    "role": "undersp-rel",
    "no": "other",
}
Verdict = tuple[Location, Location, str]


def dump_verdicts(excerpt: Dialogue, verdicts: Iterable[Verdict]) -> str:
    span = Positions(excerpt).span
    rows = [[*span(anaphor), *span(anchor), verdict] for anaphor, anchor, verdict in verdicts]
    return dump_record(excerpt, {"bridges": rows})


def read_verdicts(path: Path, assets: Path) -> dict[str, list[Verdict]]:
    """By the excerpt's id."""
    found = {}
    for excerpt, record in read_excerpts(path, assets):
        place = Positions(excerpt).place
        found[excerpt.id] = [
            (place(*row[:2]), place(*row[2:4]), row[4]) for row in record["bridges"]
        ]
    return found


def with_verdicts(dialogue: Dialogue, verdicts: Iterable[Verdict]) -> Dialogue:
    bridges = (
        Bridge(dialogue.mention_at(a), dialogue.mention_at(b), RELATIONS[v]) for a, b, v in verdicts
    )
    return replace(dialogue, bridges=tuple(bridges), layers=dialogue.layers | {VERDICT_LAYER})

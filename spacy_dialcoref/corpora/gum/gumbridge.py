"""GUMBridge (Levine and Zeldes, 2025): a fuller bridging layer on GUM's tokens, in WebAnno TSV."""

import re
from collections.abc import Iterable
from dataclasses import replace

from ...dialogue import Bridge, Dialogue, Mention

_RELATIONS = {
    "entity-meronomy": "poss",
    "entity-property": "poss",
    "set-subset": "subset",
    "set-member": "element",
    "comparison-relative": "other",
}
_SPAN_ID = re.compile(r"\[(\d+)\]")
# An edge stands on its anchor's row, and names the anaphor and then the anchor.
_EDGE = re.compile(r"\[(\d+)_(\d+)\]")


def with_gumbridge(gum: Dialogue, lines: Iterable[str]) -> Dialogue:
    """The document with these bridges for its own. Those on spans that it lacks are left out."""
    rows = [line.rstrip("\n").split("\t") for line in lines if line[:1].isdigit()]
    spans: dict[str, Mention] = {}
    for index, row in enumerate(rows):
        for id_ in _SPAN_ID.findall(row[3]):
            spans[id_] = Mention(spans[id_].start if id_ in spans else index, index + 1)
    known = {mention for entity in gum.entities for mention in entity.mentions}
    bridges = []
    for row in rows:
        for kind, edge in zip(row[7].split("|"), row[8].split("|"), strict=True):
            # A bare "bridge" is a split antecedent.
            if kind.startswith("bridge:") and (ends := _EDGE.search(edge)):
                anaphor, anchor = spans.get(ends[1]), spans.get(ends[2])
                relation = _RELATIONS.get(kind.removeprefix("bridge:"), "undersp-rel")
                if anaphor in known and anchor in known:
                    bridges.append(Bridge(anaphor, anchor, relation))
    return replace(gum, bridges=tuple(bridges))

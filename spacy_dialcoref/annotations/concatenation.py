"""Annotations through `Doc.from_docs`, which drops groups' attrs and fuses groups of one name.

It does keep the values of token attributes, at their new offsets. So the attrs are also filed in
`user_data` as one of the first token, and are put together again when the joined Doc is first read.
"""

from collections.abc import Mapping
from typing import Any

from spacy.tokens import Doc

from ..errors import DialcorefError
from . import keys
from .realignment import realign_spans, rebuild_clusters

_SPARE = "._.", "dialcoref"


def file_spare(doc: Doc) -> None:
    """Call this when a group was replaced. The attrs are shared, not copied."""
    if len(doc):
        place: Any = (*_SPARE, 0, None)
        ours = (key for key in (keys.TURNS, *keys.RESULTS) if key in doc.spans)
        length = doc[-1].idx + len(doc[-1])
        doc.user_data[place] = {"length": length, **{key: doc.spans[key].attrs for key in ours}}


def rejoin(doc: Doc) -> None:
    """Restore the attrs of a joined Doc, if every part of it brought its own."""
    data: Any = doc.user_data
    places = sorted(key for key in data if isinstance(key, tuple) and key[:2] == _SPARE)
    parts = [(place[2], data.pop(place)) for place in places]
    if not parts or not _make_up(parts, doc):
        return
    for number, (offset, part) in enumerate(parts, 1):
        prefix = f"{number}_" if len(parts) > 1 else ""
        for key in filter(keys.is_ours, part.keys() & doc.spans.keys()):
            _extend(doc.spans[key].attrs, part[key], offset, prefix)
    if keys.MENTIONS in doc.spans and "entities" in doc.spans[keys.MENTIONS].attrs:
        rebuild_clusters(doc)
    file_spare(doc)


def check_readable(doc: Doc) -> None:
    """Raise where the pipeline's spans are left, and what they meant is gone."""
    bare = {key for key, group in doc.spans.items() if not group.attrs}
    has_clusters = any(key.startswith(keys.CLUSTER_PREFIX) for key in bare)
    was_all_bare = bare.issuperset(keys.RESULTS) and "given" in doc.spans[keys.TURNS].attrs
    if keys.MENTIONS in bare and (has_clusters or was_all_bare):
        raise DialcorefError(
            "This Doc has dialcoref's spans without their links. Doc.from_json loses those, and so "
            "does Doc.from_docs unless every part is resolved and has its user_data, as from "
            "DocBin(store_user_data=True). Run the pipeline on this Doc again."
        )


def _make_up(parts: list[tuple[int, Any]], doc: Doc) -> bool:
    """Whether the Doc's groups are these parts' and no others', all annotated to the same depth."""
    if any(doc.spans[key].attrs for key in keys.RESULTS if key in doc.spans):
        return False
    depths = {(*part, "entities" in part.get(keys.MENTIONS, ())) for _, part in parts}
    text = doc.text
    turns = [
        (turn["speaker"] or "", text[offset + start : offset + end].strip())
        for offset, part in parts
        for turn in part[keys.TURNS]["turns"]
        for start, end in [turn["characters"]]
    ]
    # Text outside the parts is that of a Doc that was never resolved.
    ends = [0, *(offset + part["length"] for offset, part in parts)]
    gaps = zip(ends, [*(offset for offset, _ in parts), len(text)], strict=True)
    if any(text[start:end].strip() for start, end in gaps):
        return False
    realign_spans(doc)
    found = [(span.label_, span.text) for span in doc.spans[keys.TURNS]]
    return len(depths) == 1 and found == [turn for turn in turns if turn[1]]


def _extend(joined: dict[str, Any], attrs: Mapping[str, Any], offset: int, prefix: str) -> None:
    def mention(record: Any) -> list[Any]:
        moved = [record[0] + offset, record[1] + offset, *record[2:]]
        if len(moved) > 3:
            moved[3] = moved[3] and prefix + moved[3]
            moved[4] = list(map(mention, moved[4]))
        return moved

    def entity(record: Any) -> dict[str, Any]:
        return record | {
            "id": prefix + record["id"],
            "members": [prefix + id_ for id_ in record["members"]],
            "mentions": list(map(mention, record["mentions"])),
            "candidates": [
                [at + offset, list(map(mention, own))] for at, own in record.get("candidates", ())
            ],
        }

    earlier_turns = len(joined.get("turns", ()))
    moves: dict[str, Any] = {
        "scores": mention,
        "removed": mention,
        "entities": entity,
        "chains": entity,
        "links": lambda link: link | {end: mention(link[end]) for end in ("anaphor", "anchor")},
        "turns": lambda turn: turn | {"characters": mention(turn["characters"])},
        "addressees": lambda record: [record[0] + offset, record[1] + offset, record[2]],
        "splits": lambda character: character + offset,
        "splittable": lambda turn: turn + earlier_turns,
        "partial": lambda layer: layer,
    }
    for name, value in attrs.items():
        if name in moves:
            joined.setdefault(name, []).extend(map(moves[name], value))
        else:
            joined.setdefault(name, value)

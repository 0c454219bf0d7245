"""From a dialogue's entities and bridges to the cells of its annotation columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from ...dialogue import Dialogue, Entity, Mention, opening_order
from ...errors import DialcorefError, warn
from .cells import (
    NOM_SEM_NAMES,
    NON_REFERRING_SUFFIX,
    STRUCTURAL_NAMES,
    Bracket,
    format_cells,
    format_fields,
    format_list,
)


class Names:
    """Hands out distinct ids. An id that is asked for is kept, unless it is already in use."""

    def __init__(self, reserved: Iterable[str | None]) -> None:
        self._reserved = set(reserved)
        self._used: set[str] = set()
        self._count = 0

    def take(self, wanted: str | None, prefix: str, suffix: str = "") -> str:
        while not wanted or wanted in self._used:
            self._count += 1
            candidate = f"{prefix}{self._count}{suffix}"
            wanted = None if candidate in self._reserved else candidate
        self._used.add(wanted)
        return wanted


@dataclass(eq=False)
class _Markable:
    mention: Mention
    entity: str
    sets: Sequence[str] = ()
    id: str = ""

    @property
    def parts(self) -> tuple[tuple[int, int], ...]:
        return *self.mention.earlier_parts, (self.mention.start, self.mention.end)


def annotation_columns(dialogue: Dialogue) -> tuple[dict[int, str], ...]:
    """The cells of IDENTITY, BRIDGING, DISCOURSE_DEIXIS, REFERENCE and NOM_SEM, by token."""
    identity = _markables(dialogue, [*dialogue.entities, *_bridge_ends(dialogue)])
    _name(identity, "markable_", {})
    deixis = _markables(dialogue, dialogue.deixis_chains)
    _name(deixis, "dd_markable_", {markable.mention: markable.id for markable in identity})
    return (
        _entity_cells(identity, elsewhere=NOM_SEM_NAMES),
        _bridging_cells(dialogue, identity),
        _entity_cells(deixis, elsewhere=frozenset()),
        {},
        _nominal_cells(identity),
    )


def warn_about(dialogue: Dialogue, cause: str) -> None:
    warn(f"Conversation {dialogue.id!r}: {cause}")


def _bridge_ends(dialogue: Dialogue) -> list[Entity]:
    """Singletons for the ends that are no mention: a link can only name markables of IDENTITY."""
    ends = {end: None for link in dialogue.bridges for end in (link.anaphor, link.anchor)}
    known = {mention for entity in dialogue.entities for mention in entity.mentions}
    added = [
        Entity("", (end,))
        for end in ends
        if end not in known and not any(_cross(end, mention) for mention in known)
    ]
    if added:
        warn_about(dialogue, f"{len(added)} end(s) of bridging links were added to IDENTITY")
    return added


def _cross(one: Mention, other: Mention) -> bool:
    first, second = (one, other) if one.start < other.start else (other, one)
    return first.start < second.start < first.end - 1 < second.end - 1


def _markables(dialogue: Dialogue, entities: Sequence[Entity]) -> list[_Markable]:
    try:
        TopologicalSorter({entity.id: entity.members for entity in entities}).prepare()
    except CycleError as error:
        cause = f"entity {error.args[1][0]!r} is a member of itself"
        raise DialcorefError(f"Conversation {dialogue.id!r}: {cause}") from None
    names = Names(entity.id for entity in entities)
    markables: list[_Markable] = []
    sets: dict[str, list[str]] = {}
    for entity in entities:
        id_ = _entity_id(entity, names)
        for member in entity.members:
            sets.setdefault(member, []).append(id_)
        own_sets = sets.setdefault(entity.id, [])
        markables += (_Markable(mention, id_, own_sets) for mention in entity.mentions)
    markables = _without_crossing(dialogue, markables)
    markables.sort(key=lambda markable: opening_order(Mention(*markable.parts[0])))
    written = {markable.entity for markable in markables}
    seen = set()
    for markable in markables:
        # ElementOf on one mention makes the whole entity an element.
        sets_left = () if markable.entity in seen else markable.sets
        markable.sets = [id_ for id_ in sets_left if id_ in written]
        seen.add(markable.entity)
    return markables


def _entity_id(entity: Entity, names: Names) -> str:
    marked = entity.id.endswith(NON_REFERRING_SUFFIX)
    if entity.referring:
        return names.take(None if marked else entity.id, "")
    wanted = entity.id if marked else entity.id + NON_REFERRING_SUFFIX
    return names.take(wanted, "", NON_REFERRING_SUFFIX)


def _without_crossing(dialogue: Dialogue, markables: list[_Markable]) -> list[_Markable]:
    """Closings carry no id, so of two spans that cross only the earlier can be written."""
    parts = [(start, end, markable) for markable in markables for start, end in markable.parts]
    parts.sort(key=lambda part: (part[0], -part[1]))
    dropped = set()
    open_ends: list[int] = []
    for start, end, markable in parts:
        if not 0 <= start < end <= dialogue.turn_starts[-1]:
            cause = f"tokens {start} to {end} are not a range of its tokens"
            raise DialcorefError(f"Conversation {dialogue.id!r}: {cause}")
        # Closings come first in a cell, so a span may start on the last token of another.
        while open_ends and open_ends[-1] - 1 <= start:
            open_ends.pop()
        if open_ends and open_ends[-1] < end:
            dropped.add(markable)
            text = dialogue.text_of(Mention(start, end))
            warn_about(dialogue, f"{text!r} crosses another span, so it is left out of CONLL-UA")
        else:
            open_ends.append(end)
    return [markable for markable in markables if markable not in dropped]


def _name(markables: list[_Markable], prefix: str, fallback: dict[Mention, str]) -> None:
    names = Names([*(markable.mention.id for markable in markables), *fallback.values()])
    for markable in markables:
        markable.id = names.take(markable.mention.id or fallback.get(markable.mention), prefix)


def _entity_cells(markables: list[_Markable], *, elsewhere: frozenset[str]) -> dict[int, str]:
    skipped = STRUCTURAL_NAMES | elsewhere
    brackets: list[Bracket] = []
    for markable in markables:
        attributes = (item for item in markable.mention.attributes if item[0] not in skipped)
        fields = [
            format_list("EntityID", [markable.entity]),
            format_fields([("MarkableID", markable.id), *attributes]),
        ]
        if markable.sets:
            fields.append(format_list("ElementOf", markable.sets))
        brackets += (Bracket(start, end, "|".join(fields)) for start, end in markable.parts)
    return format_cells(brackets)


def _nominal_cells(markables: list[_Markable]) -> dict[int, str]:
    brackets: list[Bracket] = []
    for markable in markables:
        if attributes := [item for item in markable.mention.attributes if item[0] in NOM_SEM_NAMES]:
            text = format_fields([("MarkableID", markable.id), *attributes])
            brackets += (Bracket(start, end, text) for start, end in markable.parts)
    return format_cells(brackets)


def _bridging_cells(dialogue: Dialogue, markables: list[_Markable]) -> dict[int, str]:
    by_span = {markable.mention: markable for markable in markables}
    by_id = {(markable.mention, markable.id): markable for markable in markables}
    brackets = []
    for link in dialogue.bridges:
        anaphor, anchor = (
            by_id.get((end, end.id or "")) or by_span.get(end)
            for end in (link.anaphor, link.anchor)
        )
        if anaphor is None or anchor is None:
            text = dialogue.text_of(link.anaphor)
            warn_about(
                dialogue, f"the bridging link of {text!r} is left out: an end crosses a span"
            )
            continue
        relation = [("Rel", link.relation)] if link.relation else []
        text = format_fields([("MarkableID", anaphor.id), *relation, ("MentionAnchor", anchor.id)])
        text += "|" + format_list("EntityAnchor", [anchor.entity])
        brackets.append(Bracket(link.anaphor.start, link.anaphor.end, text))
    return format_cells(brackets)

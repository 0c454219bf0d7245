"""From the brackets in a document's annotation columns to entities and bridges."""

from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from urllib.parse import unquote

from ...dialogue import Bridge, Entity, Mention
from ...errors import InputError, warn
from ...limits import Limits
from .cells import NON_REFERRING_SUFFIX, STRUCTURAL_NAMES, parse_cell, required


@dataclass(slots=True)
class _Markable:
    line: int
    entity: str = ""
    parts: list[list[int]] = field(default_factory=list)
    sets: list[str] = field(default_factory=list)
    attributes: dict[str, str] = field(default_factory=dict)


class EntityColumn:
    """Collects the IDENTITY or the DISCOURSE_DEIXIS column, a cell at a time."""

    def __init__(self, name: str, source: str) -> None:
        self.name = name
        self.source = source
        self._limits = Limits()
        self._markables: dict[str, _Markable] = {}
        self._open: list[tuple[str, list[int], int]] = []

    def add(self, cell: str, token: int, line: int) -> None:
        for fields in parse_cell(cell):
            if fields is not None:
                self._open_markable(fields, token, line)
            elif self._open:
                id_, part, _ = self._open.pop()
                # These differ only if an id is reopened inside itself; the official scorer
                # then ends the markable at the last closing.
                part[1] = self._markables[id_].parts[-1][1] = token + 1
            else:
                raise InputError(f"unbalanced brackets: ')' in {self.name} closes nothing")

    def describe(self, cell: str) -> None:
        """Add what a NOM_SEM cell says to the markables that it names."""
        for fields in filter(None, parse_cell(cell)):
            if markable := self._markables.get(unquote(fields.get("MarkableID", ""))):
                markable.attributes.update(_attributes(fields))

    def finish(self) -> tuple[tuple[Entity, ...], dict[str, Mention]]:
        """The entities, and their mentions by id."""
        if self._open:
            id_, _, line = self._open[-1]
            cause = f"unbalanced brackets: {id_!r} in {self.name} is never closed"
            raise InputError(cause, self.source, line)
        mentions = {id_: _mention(id_, markable) for id_, markable in self._markables.items()}
        groups: dict[str, list[Mention]] = {}
        for id_, markable in self._markables.items():
            groups.setdefault(markable.entity, []).append(mentions[id_])
        members = self._members({id_: rank for rank, id_ in enumerate(groups)})
        entities = tuple(
            Entity(
                id_,
                tuple(group),
                members.get(id_, ()),
                referring=not id_.endswith(NON_REFERRING_SUFFIX),
            )
            for id_, group in groups.items()
        )
        return entities, mentions

    def _open_markable(self, fields: dict[str, str], token: int, line: int) -> None:
        id_ = required(fields, "MarkableID")
        # An id that comes again continues a discontinuous markable.
        markable = self._markables.setdefault(id_, _Markable(line))
        markable.entity = required(fields, "EntityID")
        markable.parts.append([token, token + 1])
        markable.sets += map(unquote, filter(None, fields.get("ElementOf", "").split(",")))
        markable.attributes.pop("Min", None)
        markable.attributes.update(_attributes(fields))
        self._open.append((id_, markable.parts[-1], line))
        self._limits.check("nesting", len(self._open), "the number of open brackets")

    def _members(self, ranks: dict[str, int]) -> dict[str, tuple[str, ...]]:
        lines: dict[str, dict[str, int]] = {}
        for markable in self._markables.values():
            for set_id in markable.sets:
                if set_id in ranks:
                    lines.setdefault(set_id, {}).setdefault(markable.entity, markable.line)
                else:
                    cause = f"ElementOf names no entity ({set_id!r}), so it is left out"
                    warn_at(cause, self.source, markable.line)
        try:
            TopologicalSorter(lines).prepare()
        except CycleError as error:
            cycle = error.args[1]
            cause = f"ElementOf forms a cycle in {self.name}: {' -> '.join(map(repr, cycle[:10]))}"
            raise InputError(cause, self.source, lines[cycle[1]][cycle[0]]) from None
        return {id_: tuple(sorted(ids, key=ranks.__getitem__)) for id_, ids in lines.items()}


class BridgingColumn:
    """Collects the BRIDGING column. Its ids name markables of IDENTITY, which has their spans."""

    def __init__(self, source: str) -> None:
        self.source = source
        self._entries: dict[str, list[tuple[str, str | None, int]]] = {}

    def add(self, cell: str, line: int) -> None:
        for fields in parse_cell(cell):
            if fields is not None:
                relation = unquote(fields.get("Rel", "")) or None
                entry = required(fields, "MentionAnchor"), relation, line
                self._entries.setdefault(required(fields, "MarkableID"), []).append(entry)

    def finish(self, mentions: dict[str, Mention]) -> tuple[Bridge, ...]:
        bridges: list[Bridge] = []
        for anaphor, entries in self._entries.items():
            links = []
            for anchor, relation, line in entries:
                if anaphor in mentions and anchor in mentions:
                    links.append(Bridge(mentions[anaphor], mentions[anchor], relation))
                    continue
                # Only an anaphor's last link is scored, so an earlier one must not step in.
                links.clear()
                missing = anchor if anaphor in mentions else anaphor
                cause = f"no markable is called {missing!r}, so {anaphor!r} loses its bridging link"
                warn_at(cause, self.source, line)
            bridges += links
        return tuple(bridges)


def warn_at(cause: str, source: str, line: int) -> None:
    warn(f"{source}:{line}: {cause}")


def _attributes(fields: dict[str, str]) -> dict[str, str]:
    return {
        unquote(name): unquote(value)
        for name, value in fields.items()
        if name not in STRUCTURAL_NAMES
    }


def _mention(id_: str, markable: _Markable) -> Mention:
    *earlier, (start, end) = markable.parts
    parts = tuple((first, last) for first, last in earlier)
    return Mention(start, end, id_, None, parts, tuple(markable.attributes.items()))

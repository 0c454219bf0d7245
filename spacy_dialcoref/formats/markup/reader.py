"""Reading the bracket notation."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import NamedTuple

from ...dialogue import (
    KNOWN_LAYERS,
    LAYERS,
    UNCHECKED,
    Bridge,
    Deixis,
    Dialogue,
    Entity,
    Mention,
    Sentence,
    Turn,
    chain_deixis,
)
from ...english.words import FIRST_SINGULAR
from ...errors import InputError
from ..source import Source
from .grammar import Block, Line, Mark, split_blocks, unescape


def read_notation(lines: Iterable[str], source: Source) -> Iterator[Dialogue]:
    seen = set()
    for block in split_blocks(lines, source.name):
        id_ = block.settings["id"]
        try:
            if not id_ or id_ in seen:
                raise source.error(f"the id {id_!r} is empty or used twice", block.number)
            if not block.lines:
                raise source.error(f"the dialogue {id_!r} has no turns", block.number)
            seen.add(id_)
            dialogue = _Builder(block, source).build()
        except InputError as error:
            source.skip(error)
        else:
            yield source.with_names(dialogue)


class _Placed(NamedTuple):
    mention: Mention
    mark: Mark
    entity: str
    line: int


class _Builder:
    """Counts tokens through one dialogue, then follows the names in its labels."""

    def __init__(self, block: Block, source: Source) -> None:
        self.block, self.source = block, source
        self.turns = block.turns(source.name)
        self.participants = {f"@{speaker}": speaker for speaker, _ in self.turns if speaker}
        self.underscored = {key.replace(" ", "_"): key for key in reversed(self.participants)}
        self.placed: list[_Placed] = []
        self.groups: dict[str, list[_Placed]] = {}
        self.tagged: dict[str, Mention] = {}
        self.token_count = 0

    def build(self) -> Dialogue:
        turns = tuple(self._turn(speaker, lines) for speaker, lines in self.turns)
        return Dialogue(
            self.block.settings["id"],
            turns,
            entities=self._entities(),
            deixis_chains=chain_deixis(self._deixis()),
            bridges=tuple(self._bridges()),
            layers=self._layers(),
            scheme=self.block.settings.get("scheme") or None,
        )

    def _layers(self) -> frozenset[str]:
        named = self.block.settings.get("layers")
        layers = frozenset((named or "").split())
        if unknown := layers - KNOWN_LAYERS:
            cause = f"unknown layer {min(unknown)!r}: expected {', '.join(sorted(KNOWN_LAYERS))}"
            raise self.source.error(cause, self.block.number)
        # Someone who adds brackets to a converted transcript need not also list their layers.
        return layers or (LAYERS if named is None or self.placed else frozenset())

    def _turn(self, speaker: str | None, lines: list[Line]) -> Turn:
        tokens: list[tuple[int, int]] = []
        sentences, text = set(), ""
        for line in lines:
            if text and not text[-1].isspace():
                text += " "
            edges = {edge for mark in line.marks for edge in (mark.start, mark.end)}
            own = self.source.tokenise(line.text, sorted(edges.union(line.sentences)))
            sentences |= {len(tokens) + bisect_left(own, (at,)) for at in line.sentences}
            for mark in line.marks:
                start, end = (
                    self.token_count + bisect_left(own, (at,)) for at in (mark.start, mark.end)
                )
                attributes = () if mark.checked else (UNCHECKED,)
                self._place(Mention(start, end, attributes=attributes), mark, line, speaker)
            self.token_count += len(own)
            tokens += [(len(text) + start, len(text) + end) for start, end in own]
            text += line.text
        starts = map(Sentence, sorted(sentences - {len(tokens)}))
        return Turn(speaker, text, tokens=tuple(tokens), sentences=tuple(starts))

    def _place(self, mention: Mention, mark: Mark, line: Line, speaker: str | None) -> None:
        if mark.tag:
            if self.tagged.setdefault(mark.tag, mention) is not mention:
                raise self.source.error(f"the tag {mark.tag!r} is used twice", line.number)
            return
        if mark.entity:
            entity = self._key(mark.entity, line.number)
        elif mark.referring and line.text[mark.start : mark.end].lower() in FIRST_SINGULAR:
            entity = f"@{speaker or ''}"
        else:
            # No written id can hold a colon.
            entity = f":{len(self.placed)}"
        self.placed.append(_Placed(mention, mark, entity, line.number))
        self.groups.setdefault(entity, []).append(self.placed[-1])

    def _key(self, name: str, line: int) -> str:
        if not name.startswith("@"):
            return name
        if (name := unescape(name)) in self.participants or name in self.underscored:
            return name if name in self.participants else self.underscored[name]
        cause = f"unknown participant {name!r}: expected one of {', '.join(self.participants)}"
        raise self.source.error(cause, line)

    def _entities(self) -> tuple[Entity, ...]:
        ids = {key: str(number) for number, key in enumerate(self.groups, 1)}
        members = self._members()
        return tuple(
            Entity(
                ids[key],
                tuple(placed.mention for placed in group),
                members=tuple(ids[member] for member in members.get(key, ())),
                participant=self.participants.get(key),
                referring=group[0].mark.referring,
            )
            for key, group in self.groups.items()
        )

    def _members(self) -> dict[str, list[str]]:
        members: dict[str, list[str]] = {}
        lines: dict[tuple[str, str], int] = {}
        for _, mark, entity, line in self.placed:
            for name in mark.members:
                member = self._key(name, line)
                if member not in self.groups:
                    cause = f"unknown member {name!r}: no mention has that id"
                    raise self.source.error(cause, line)
                if (member, entity) not in lines:
                    lines[member, entity] = line
                    members.setdefault(entity, []).append(member)
        try:
            TopologicalSorter(members).prepare()
        except CycleError as error:
            line, entity = max((lines[pair], pair[1]) for pair in pairwise(error.args[1]))
            cause = f"a cycle of members: {entity!r} would be a member of itself"
            raise self.source.error(cause, line) from None
        return members

    def _deixis(self) -> Iterator[Deixis]:
        for mention, mark, _, line in self.placed:
            for tag in mark.tags:
                if tag not in self.tagged:
                    cause = f"unknown tag {tag!r}: no line ends with {{{tag}}}"
                    raise self.source.error(cause, line)
            if mark.tags:
                yield Deixis(mention, tuple(self.tagged[tag] for tag in mark.tags))

    def _bridges(self) -> Iterator[Bridge]:
        so_far = Counter[str]()
        for mention, mark, entity, line in self.placed:
            for name, relation, number in mark.anchors:
                if (anchor := self._key(name, line)) == entity:
                    raise self.source.error(f"a cycle: {name!r} would be its own anchor", line)
                group = self.groups.get(anchor, [])
                if not 0 < (position := number or so_far[anchor]) <= len(group):
                    which = f"mention {number}" if number else "earlier mention"
                    cause = f"unknown anchor {name!r}: no {which} has that id"
                    raise self.source.error(cause, line)
                yield Bridge(mention, group[position - 1].mention, relation)
            so_far[entity] += 1

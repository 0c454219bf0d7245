"""Annotated dialogues in a bracket notation that is quick to write (docs/markup.md)."""

from __future__ import annotations

from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from ..annotations.tokenizer import tokenise
from ..dialogue import (
    LAYERS,
    Bridge,
    Deixis,
    Dialogue,
    Entity,
    Mention,
    Sentence,
    Turn,
    chain_deixis,
)
from ..english.words import FIRST_SINGULAR
from ..errors import InputError
from .markup_syntax import Block, Line, Mark, split_blocks


def read_markup(path: str | PathLike[str]) -> Iterator[Dialogue]:
    try:
        data = Path(path).read_bytes()
        text = data.decode("utf-8")
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None
    except UnicodeDecodeError as error:
        raise InputError("not UTF-8 text", path, data.count(b"\n", 0, error.start) + 1) from None
    return parse_markup(text, str(path))


def parse_markup(text: str, source: str = "<string>") -> Iterator[Dialogue]:
    seen = set()
    for block in split_blocks(text, source):
        if not block.id or block.id in seen:
            raise InputError(f"the id {block.id!r} is empty or used twice", source, block.number)
        if not block.turns:
            raise InputError(f"the dialogue {block.id!r} has no turns", source, block.number)
        seen.add(block.id)
        yield _Builder(block, source).build()


class _Placed(NamedTuple):
    mention: Mention
    mark: Mark
    entity: str
    line: int


class _Builder:
    """Counts tokens through one dialogue, then follows the names in its labels."""

    def __init__(self, block: Block, source: str) -> None:
        self.block = block
        self.source = source
        self.participants = {f"@{speaker}": speaker for speaker, _ in block.turns}
        self.placed: list[_Placed] = []
        self.tagged: dict[str, Mention] = {}
        self.token_count = 0

    def build(self) -> Dialogue:
        turns = tuple(self._turn(speaker, lines) for speaker, lines in self.block.turns)
        return Dialogue(
            self.block.id,
            turns,
            entities=self._entities(),
            deixis_chains=chain_deixis(self._deixis()),
            bridges=tuple(self._bridges()),
            layers=LAYERS,
        )

    def _turn(self, speaker: str, lines: list[Line]) -> Turn:
        tokens: list[tuple[int, int]] = []
        sentences = []
        offset = 0
        for line in lines:
            sentences.append(Sentence(len(tokens)))
            edges = {edge for mark in line.marks for edge in (mark.start, mark.end)}
            own = tokenise(line.text, sorted(edges))
            self._place(line, own, speaker)
            tokens += [(offset + start, offset + end) for start, end in own]
            offset += len(line.text) + 1
        text = " ".join(line.text for line in lines)
        return Turn(speaker, text, tokens=tuple(tokens), sentences=tuple(sentences))

    def _place(self, line: Line, tokens: list[tuple[int, int]], speaker: str) -> None:
        first = self.token_count
        self.token_count += len(tokens)
        starts = {start: index for index, (start, _) in enumerate(tokens, first)}
        ends = {end: index for index, (_, end) in enumerate(tokens, first + 1)}
        for mark in line.marks:
            if mark.entity:
                entity = self._key(mark.entity, line.number)
            elif mark.referring and line.text[mark.start : mark.end].lower() in FIRST_SINGULAR:
                entity = f"@{speaker}"
            else:
                # No written id can hold a colon.
                entity = f":{len(self.placed)}"
            mention = Mention(starts[mark.start], ends[mark.end])
            self.placed.append(_Placed(mention, mark, entity, line.number))
        if line.tag in self.tagged:
            raise InputError(f"the tag {line.tag!r} is used twice", self.source, line.number)
        if line.tag:
            self.tagged[line.tag] = Mention(first, self.token_count)

    def _key(self, name: str, line: int) -> str:
        if not name.startswith("@") or name in self.participants:
            return name
        for key in self.participants:
            if key.replace(" ", "_") == name:
                return key
        cause = f"unknown participant {name!r}: expected one of {', '.join(self.participants)}"
        raise InputError(cause, self.source, line)

    def _entities(self) -> tuple[Entity, ...]:
        groups: dict[str, list[_Placed]] = {}
        for placed in self.placed:
            groups.setdefault(placed.entity, []).append(placed)
        ids = {key: str(number) for number, key in enumerate(groups, 1)}
        members = self._members()
        return tuple(
            Entity(
                ids[key],
                tuple(placed.mention for placed in group),
                members=tuple(ids[member] for member in members.get(key, ())),
                participant=self.participants.get(key),
                referring=group[0].mark.referring,
            )
            for key, group in groups.items()
        )

    def _members(self) -> dict[str, list[str]]:
        known = {placed.entity for placed in self.placed}
        members: dict[str, list[str]] = {}
        lines: dict[tuple[str, str], int] = {}
        for _, mark, entity, line in self.placed:
            for name in mark.members:
                member = self._key(name, line)
                if member not in known:
                    cause = f"unknown member {name!r}: no mention has that id"
                    raise InputError(cause, self.source, line)
                if (member, entity) not in lines:
                    lines[member, entity] = line
                    members.setdefault(entity, []).append(member)
        try:
            TopologicalSorter(members).prepare()
        except CycleError as error:
            line, entity = max((lines[pair], pair[1]) for pair in pairwise(error.args[1]))
            cause = f"a cycle of members: {entity!r} would be a member of itself"
            raise InputError(cause, self.source, line) from None
        return members

    def _deixis(self) -> Iterator[Deixis]:
        for mention, mark, _, line in self.placed:
            for tag in mark.tags:
                if tag not in self.tagged:
                    cause = f"unknown tag {tag!r}: no line ends with {{{tag}}}"
                    raise InputError(cause, self.source, line)
            if mark.tags:
                yield Deixis(mention, tuple(self.tagged[tag] for tag in mark.tags))

    def _bridges(self) -> Iterator[Bridge]:
        latest: dict[str, Mention] = {}
        for mention, mark, entity, line in self.placed:
            if mark.anchor:
                anchor = self._key(mark.anchor, line)
                if anchor == entity:
                    cause = f"a cycle: {mark.anchor!r} would be its own anchor"
                    raise InputError(cause, self.source, line)
                if anchor not in latest:
                    cause = f"unknown anchor {mark.anchor!r}: no earlier mention has that id"
                    raise InputError(cause, self.source, line)
                yield Bridge(mention, latest[anchor], mark.relation)
            latest[entity] = mention

"""GUM's chains and bridges, rebuilt over the markables: clauses give way to discourse deixis."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from ...dialogue import LAYERS, Bridge, Deixis, Dialogue, Entity, Mention, chain_deixis
from ...formats.corefud.conllu import read_documents
from ...formats.corefud.reader import document_dialogue
from .extents import CLAUSE, Markable, find_markables
from .gumbridge import with_gumbridge
from .syntax import Syntax

# In sentences. GUM links an event's noun to its verb at any distance, but CODI-CRAC's deixis is
# local, and the few anaphors that are not pronouns are definite.
_PRONOUN_REACH = 10
_NOUN_REACH = 3
_PRONOUNS = frozenset({"it", "this", "that", "which"})
_DETERMINERS = frozenset({"the", "this", "that", "these", "those", "such"})


@dataclass(eq=False)
class _Chain:
    """An entity in the making. `source` is the id of the GUM entity that it comes from."""

    source: str | None
    markables: list[Markable] = field(default_factory=list)
    members: list[_Chain] = field(default_factory=list)

    def contains(self, other: _Chain) -> bool:
        return other is self or any(member.contains(other) for member in self.members)


def read_gum(
    lines: Iterable[str], source: str, gumbridge: Iterable[str] | None = None
) -> Iterator[Dialogue]:
    """Read a file of GUM's `dep` folder as dialogues with every layer, in the scheme "gum".

    gumbridge: the lines of GUMBridge's file for the same document, to take the bridges from.
    """
    for document in read_documents(lines, source):
        gum = document_dialogue(document)
        gum = gum if gumbridge is None else with_gumbridge(gum, gumbridge)
        yield _Conversion(gum, Syntax(document)).dialogue()


class _Conversion:
    def __init__(self, gum: Dialogue, syntax: Syntax) -> None:
        self._gum, self._syntax = gum, syntax
        self._members = {entity.id: entity.members for entity in gum.entities}
        self._chains: list[_Chain] = []
        self._chain_of: dict[Markable, _Chain] = {}
        self._deixis: list[Deixis] = []
        # By GUM's entity: its clauses and referring markables so far, and its coordinations.
        self._history: dict[str | None, list[Markable]] = defaultdict(list)
        self._conjuncts: dict[str | None, list[Markable]] = {}
        for markable in find_markables(gum, syntax):
            self._add(markable)
        self._add_members()

    def dialogue(self) -> Dialogue:
        ids = {
            chain: f"{number}-Pseudo" if chain.markables[0].kind else str(number)
            for number, chain in enumerate(self._chains, 1)
        }
        entities = tuple(
            Entity(
                ids[chain],
                tuple(map(_mention, chain.markables)),
                tuple(ids[member] for member in chain.members),
                referring=chain.markables[0].kind is None,
            )
            for chain in self._chains
        )
        return replace(
            self._gum,
            entities=entities,
            deixis_chains=chain_deixis(self._deixis),
            bridges=tuple(self._bridges()),
            layers=LAYERS,
            scheme="gum",
        )

    def _add(self, markable: Markable) -> None:
        history = self._history[markable.entity] if markable.entity else []
        if markable.kind == CLAUSE:
            history.append(markable)
            return
        if markable.conjuncts and not history:
            self._conjuncts[markable.entity] = markable.conjuncts
        refers = markable.kind is None
        earlier = [other for other in history if other.kind is None]
        # A noun that follows a clause may just as well repeat an earlier noun.
        may_point = refers and (not earlier or self._is_pronoun(markable))
        antecedents = self._antecedents(markable, history) if may_point else ()
        if antecedents:
            self._deixis.append(Deixis(markable.span, antecedents))
        if refers and earlier and not antecedents:
            chain = self._chain_of[earlier[-1]]
        else:
            chain = _Chain(markable.entity if refers else None)
            self._chains.append(chain)
        chain.markables.append(markable)
        self._chain_of[markable] = chain
        if refers:
            history.append(markable)

    def _is_pronoun(self, markable: Markable) -> bool:
        return self._syntax.lower(markable.head) in _PRONOUNS

    def _antecedents(self, anaphor: Markable, history: list[Markable]) -> tuple[Mention, ...]:
        """The sentences of the clause, or of the several clauses, that a markable points at."""
        members = self._members.get(anaphor.entity or "", ())
        latest = history[-1:] or [m for id_ in members for m in self._history[id_][-1:]]
        if not latest or any(markable.kind != CLAUSE for markable in latest):
            return ()
        if self._is_pronoun(anaphor):
            reach = _PRONOUN_REACH
        elif self._syntax.lower(anaphor.span.start) in _DETERMINERS:
            reach = _NOUN_REACH
        else:
            return ()
        sentence_of = self._syntax.sentence_of
        numbers = {sentence_of[i] for m in latest for i in range(m.span.start, m.span.end)}
        if sentence_of[anaphor.head] - max(numbers) > reach:
            return ()
        return tuple(self._gum.utterances[number] for number in sorted(numbers))

    def _add_members(self) -> None:
        firsts = {chain.source: chain for chain in reversed(self._chains) if chain.source}
        for source, chain in firsts.items():
            # A conjunct that does not refer has no entity to be a member.
            sources = [m.entity for m in self._conjuncts.get(source, ())] or self._members[source]
            members = [firsts[id_] for id_ in dict.fromkeys(sources) if id_ and id_ in firsts]
            if len(members) > 1 and not any(member.contains(chain) for member in members):
                chain.members = members

    def _bridges(self) -> Iterator[Bridge]:
        """One for each anaphor that still refers, to the last mention of its anchor that does."""
        entity_of = {m: entity.id for entity in self._gum.entities for m in entity.mentions}
        anaphors = {m.original: m for m in self._chain_of if m.kind is None}
        for bridge in self._gum.bridges:
            anaphor = anaphors.get(bridge.anaphor)
            anchors = [
                markable
                for markable in self._history[entity_of[bridge.anchor]]
                if anaphor and markable.kind is None and markable.head < anaphor.head
            ]
            if anchors:
                yield Bridge(anaphors.pop(bridge.anaphor).span, anchors[-1].span, bridge.relation)


def _mention(markable: Markable) -> Mention:
    attributes = (("SemType", markable.kind),) if markable.kind else ()
    return replace(markable.span, attributes=attributes)

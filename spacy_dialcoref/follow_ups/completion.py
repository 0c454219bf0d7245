"""Putting together the edits that let the newest turn stand alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from ..dialogue import Mention
from ..english.words import DEMONSTRATIVES, NEUTER, THIRD_PLAIN
from ..rewriting.edits import Edit, apply_edits
from .choices import Choice, choose, dependence
from .chooser import FollowUpHead
from .copying import copy_phrase
from .ellipsis import accepted_offer, is_fragment, repeated_question
from .filling import fill, replacement
from .implied import bridging_edits, deixis_edits
from .ordinals import ordinal_expressions, picked_items
from .relinking import spell_out
from .talk import Talk

# The least score of an edit that the head proposes, and of one from the pipeline's links.
_HEAD_THRESHOLD = 0.4
LINK_THRESHOLD = 0.5
# Deixis that is this sure goes before the head's choice, and a bridge before its doubt.
_SURE_LINK = 0.8
# From this chance that a turn needs its history, it is flagged unless it is completed. Under the
# lower one it is not even searched for gaps. In cross-validation over the training chats, the
# higher one leaves 95 in 100 complete turns alone.
_DEPENDENT, _INDEPENDENT = 0.75, 0.1
# What was left unsaid is worth a guess, though the turn then stays flagged. A turn that seems
# complete gets only a sure edit.
_GUESS, _SURE_EDIT = 0.3, 0.6
_TIMES = {"time", "day", "date", "month", "year"}
_PERSONAL = THIRD_PLAIN - NEUTER
_OWN_GRAMMAR = {"one", "ones", "there"}


class Expression(NamedTuple):
    """Half-open character offsets in the turn's original text, and the words there."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class FollowUp:
    """The newest turn in words that need no history.

    edits: in order, and never overlapping. unresolved: what still seems to need the history.
    """

    text: str
    edits: tuple[Edit, ...] = ()
    unresolved: tuple[Expression, ...] = ()


class Draft:
    """The last turn, and the edits so far. Of two edits in one place, the earlier stays."""

    def __init__(self, talk: Talk, head: FollowUpHead | None, threshold: float | None) -> None:
        self._talk, self._turn = talk, len(talk.dialogue.turns) - 1
        self._span = talk.span(self._turn)
        self._head = head = None if talk.vectors is None else head
        self._is_fragment = is_fragment(talk, self._turn)
        need = dependence(head, talk, self._turn) if head else None
        if need is not None and self._is_fragment:
            need = max(need, _DEPENDENT)
        self._need, self._is_complete = need, need is not None and need < _DEPENDENT
        self._head_threshold, self._link_threshold = _HEAD_THRESHOLD, LINK_THRESHOLD
        if threshold is not None:
            self._head_threshold = self._link_threshold = threshold
        elif self._is_complete:
            self._head_threshold, self._link_threshold = _SURE_EDIT, inf
            head = None if (need or 0.0) < _INDEPENDENT else head
        may_guess = threshold is None and need is not None and not self._is_complete
        self._unsaid_threshold = _GUESS if may_guess else self._head_threshold
        found = choose(head, talk, self._turn, need) if head else ()
        self._choices: dict[int | None, Choice] = {choice.slot: choice for choice in found}
        self._edits: list[Edit] = []
        # The words that need nothing more, and the stems that have been brought in.
        self._settled = {
            at for at in self._span if at in talk.verbatim or self._has_antecedent_here(at)
        }
        self._added: set[str] = set()

    def complete(self, linked: Sequence[Edit]) -> None:
        """linked: the rewriter's edits of this turn, from the pipeline's identity links."""
        if self._add_question():
            return
        has_ordinal = self._add_list_items()
        self._add_deixis(max(_SURE_LINK, self._link_threshold))
        self._add_pro_forms()
        self._add_deixis(self._link_threshold)
        self._add_identity([edit for edit in linked if edit.score >= self._link_threshold])
        if not has_ordinal:
            self._add_unsaid()

    def add(self, edits: Sequence[Edit | None], *, settles: Sequence[int] = ()) -> bool:
        """These go in together or not at all."""
        group = [edit for edit in edits if edit]
        if not group or any(_clash(new, old) for new in group for old in self._edits):
            return False
        self._edits += group
        self._settled.update(settles)
        return True

    def result(self) -> FollowUp:
        edits = tuple(sorted(self._edits, key=lambda edit: (edit.start, edit.end)))
        text = apply_edits(self._talk.dialogue.turns[self._turn].text, edits)
        return FollowUp(text, edits, self._unresolved())

    def _add_question(self) -> bool:
        """The offer that is accepted, or the asker's last question if that one stands alone."""
        talk, turn, need = self._talk, self._turn, round(self._need or 0.0, 4)
        if not (self._head and self._is_fragment) or need < max(_DEPENDENT, self._head_threshold):
            return False
        edit, turns = accepted_offer(talk, turn, need), talk.dialogue.turns
        own = (t for t in reversed(range(turn)) if turns[t].speaker == turns[turn].speaker)
        if not edit and (last := next(own, None)) is not None and not talk.filled.get(last):
            edit = repeated_question(talk, turn, last, need)
            if edit and (dependence(self._head, talk, last) or 0.0) >= _DEPENDENT:
                return False
        is_added = self.add([edit], settles=self._span)
        self._is_fragment &= not is_added
        return is_added

    def _add_list_items(self) -> bool:
        talk, picked = self._talk, list(picked_items(self._talk, self._turn))
        for expression, item in picked:
            words = range(expression.start, expression.end)
            if item is None:
                # No phrase can be right, so the head may not guess one.
                self._choices = {at: c for at, c in self._choices.items() if at not in words}
                self._is_complete = False
            elif talk.verbatim.isdisjoint(words):
                edit = replacement(talk, expression, copy_phrase(talk, item).whole, item, 1.0)
                self.add([edit], settles=words)
        return bool(picked)

    def _add_deixis(self, threshold: float) -> None:
        for at, edit in deixis_edits(self._talk, self._turn):
            if edit.score >= threshold and at not in self._settled:
                self.add([edit], settles=[at])

    def _add_pro_forms(self) -> None:
        for at, choice in self._choices.items():
            if at is None or at in self._settled or choice.score < self._head_threshold:
                continue
            if self._is_empty_it(at):
                continue
            is_pronoun = self._talk.words[at] not in _OWN_GRAMMAR
            if is_pronoun and choice.topic.key <= self._added:
                self._settled.add(at)  # "How did Boise get its name?"
                continue
            edits = spell_out(self._talk, choice) if is_pronoun else [fill(self._talk, choice)]
            if self.add(edits, settles=[at]):
                self._added |= choice.topic.key

    def _add_identity(self, linked: Sequence[Edit]) -> None:
        """Where the head has judged a pronoun, it has the last word."""
        talk = self._talk
        closed = {
            entity.id
            for at in (self._settled | self._choices.keys()) - talk.verbatim
            if at is not None and (entity := talk.entities.get(Mention(at, at + 1)))
        }
        for entity_id in dict.fromkeys(edit.entity for edit in linked):
            if entity_id not in closed:
                self.add([edit for edit in linked if edit.entity == entity_id])

    def _add_unsaid(self) -> None:
        bridges = bridging_edits(self._talk, self._turn)
        bridge = max(bridges, key=lambda edit: edit.score, default=None)
        choice, is_untouched = self._choices.get(None), not self._edits
        least = max(_SURE_LINK if choice else 0.0, self._link_threshold)
        if choice and choice.score >= self._unsaid_threshold:
            if self._added.isdisjoint(choice.topic.key):
                self.add([fill(self._talk, choice)])
        elif bridge and is_untouched and bridge.score >= least:
            self.add([bridge])

    def _is_empty_it(self, at: int) -> bool:
        """As in "Is it raining?", and perhaps in "What day is it?"."""
        talk = self._talk
        asks_the_time = talk.beside(at, -3) == "what" and talk.beside(at, -2) in _TIMES
        is_sure = talk.non_referring.get(Mention(at, at + 1), 0.0) >= _SURE_LINK
        return talk.words[at] == "it" and (
            is_sure or (asks_the_time and talk.beside(at, -1) == "is")
        )

    def _has_antecedent_here(self, at: int) -> bool:
        entity = self._talk.entities.get(Mention(at, at + 1))
        return entity is not None and any(
            self._span.start <= m.start < at and self._talk.key_of(m) for m in entity.mentions
        )

    def _unresolved(self) -> tuple[Expression, ...]:
        talk = self._talk
        found: list[Expression] = []
        for mention in sorted(self._leaning(), key=lambda mention: (mention.start, -mention.end)):
            _, start, end = talk.dialogue.locate(mention)
            is_edited = any(edit.start <= end and start < edit.end for edit in self._edits)
            is_inside = bool(found) and start < found[-1].end
            if not (is_edited or is_inside or mention.start in self._settled):
                found.append(Expression(start, end, talk.dialogue.text_of(mention)))
        if not found and self._is_open():
            whole = Mention(self._span.start, self._span.stop - (talk.words[-1] in {"?", ".", "!"}))
            whole = whole if whole.start < whole.end else Mention(whole.start, whole.start + 1)
            found.append(Expression(*talk.dialogue.locate(whole)[1:], talk.dialogue.text_of(whole)))
        return tuple(found)

    def _is_open(self) -> bool:
        """Whether the turn as a whole still needs its history."""
        is_completed = min((edit.score for edit in self._edits), default=0.0) >= _SURE_EDIT
        return self._is_fragment or ((self._need or 0.0) >= _DEPENDENT and not is_completed)

    def _leaning(self) -> list[Mention]:
        """Whatever the links, or the head, take to lean on an earlier turn."""
        talk, start = self._talk, self._span.start
        if self._is_complete:
            # "It" is often idle, but a person who was linked to an earlier turn is not.
            words = (Mention(at, at + 1) for at in self._span if talk.words[at] in _PERSONAL)
            return [m for m in words if m in talk.entities and talk.entities[m].mentions[0] != m]
        needy = {at for at, choice in self._choices.items() if choice.need >= 0.5}
        found = [
            span
            for span, *_ in ordinal_expressions(talk, self._turn)
            if talk.words[span.end - 1] in {"one", "former", "latter"}
        ]
        found += [
            link.anaphor for link in talk.dialogue.deixis if link.antecedents[0].start < start
        ]
        for at in self._span:
            word = Mention(at, at + 1)
            is_pronoun = talk.words[at] in THIRD_PLAIN | DEMONSTRATIVES and not talk.stems[at]
            if at in needy or (is_pronoun and word in talk.entities):
                found.append(word)
        if None in needy and not self._edits:
            at = self._choices[None].word
            around = (m for m in talk.mentions[self._turn] if m.start <= at < m.end)
            found.append(next(around, Mention(at, at + 1)))
        elif not self._choices:
            found += [link.anaphor for link in talk.dialogue.bridges if link.anchor.start < start]
        return [mention for mention in found if mention.start >= start]


def _clash(new: Edit, old: Edit) -> bool:
    is_same_place = (new.start, new.end) == (old.start, old.end)
    return is_same_place or (new.start < old.end and old.start < new.end)

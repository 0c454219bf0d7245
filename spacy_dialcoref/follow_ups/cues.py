"""What the head is told besides the encoder's vectors. Changing any of it means training again."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy

from ..dialogue import Mention
from ..english import lexicon
from ..english.words import DEMONSTRATIVES, FEMININE, MASCULINE, NEUTER, THIRD_PLURAL
from . import morphology
from .talk import Talk
from .topics import THIRD_PERSON, Topic, find_topics, has_pronoun, overlap, remembered_turns, runs

PRO_FORMS = THIRD_PERSON | DEMONSTRATIVES | {"one", "ones", "there"}
_KINDS = (NEUTER, THIRD_PLURAL, MASCULINE | FEMININE, DEMONSTRATIVES, {"one", "ones"}, {"there"})
_ASKING = frozenset(
    "tell describe explain know learn want like interested curious give talk hear ok okay mean "
    "interesting thank wow oh".split()
)
_COPULAS = {"is", "are", "was", "were", "'s"}
_COMPARING = frozenset(
    "compare compared different differ difference similar related same better relationship".split()
)
_NEIGHBOURS = (
    {""},
    {"?", ".", "!", ","},
    {"of"},
    {"about"},
    lexicon.PREPOSITIONS,
    {"the"},
    {"a", "an"},
    _COPULAS,
    lexicon.AUXILIARIES,
    {"what", "which"},
    {"and", "or"},
    {"some", "any", "other", "many", "most"},
    {"'s", "'"},
    lexicon.POSSESSIVE_DETERMINERS,
)


class Question(NamedTuple):
    """One turn as the head reads it. A *slot* is something in it that a topic may fill.

    slots: the position of each pro-form, and last None, for whatever is left unsaid.
    words: (words, cues). openings: (slots, cues). offers: (slots, topics, cues).
    spread: for each topic, the words whose vectors are averaged to make its own.
    """

    span: range
    slots: list[int | None]
    topics: list[Topic]
    words: Any
    openings: Any
    offers: Any
    spread: list[list[int]]


def read_question(talk: Talk, turn: int) -> Question:
    span, topics = talk.span(turn), find_topics(talk, turn)
    slots: list[int | None] = [
        at for at in span if talk.words[at] in PRO_FORMS and not talk.stems[at]
    ]
    slots.append(None)
    past = _Past(talk, turn)
    general = [past.topic_cues(topic) for topic in topics]
    offers = [
        [own + past.fit_cues(slot, topic) for own, topic in zip(general, topics, strict=True)]
        for slot in slots
    ]
    whole = past.turn_cues()
    spread = [
        [
            at
            for part in topic.parts or (topic,)
            for at in _positions(part.said[-1])
            if talk.stems[at]
        ]
        for topic in topics
    ]
    rows = [past.word_cues(at) for at in span], [whole + past.slot_cues(at) for at in slots], offers
    words, openings, table = (numpy.array(row, dtype="float32") for row in rows)
    return Question(span, slots, topics, words, openings, table, spread)


class _Past:
    """The conversation up to one turn. Training reads whole ones, so nothing here looks further."""

    def __init__(self, talk: Talk, turn: int) -> None:
        self.talk, self.turn, self.span = talk, turn, talk.span(turn)
        turns = talk.dialogue.turns
        self.earlier = remembered_turns(talk, turn)
        self.own = [t for t in self.earlier if turns[t].speaker == turns[turn].speaker]
        self.keys = {t: talk.key(talk.span(t)) for t in [*self.earlier, turn]}
        self.subjects = {t: key - _ASKING for t, key in self.keys.items()}
        self.asked = self.subjects[turn]
        self.said = frozenset[str]().union(*(self.keys[t] for t in self.earlier))
        self.leaning = {t: has_pronoun(talk, t) for t in self.keys}
        self.defining = {t: self._is_defining(t) for t in self.keys}
        self.naming = {t: any(map(talk.is_name, talk.span(t))) for t in self.keys}
        self.run_of = {
            at: run for t in self.keys for run in runs(talk, t) for at in _positions(run)
        }
        self.bridges = [b for b in talk.dialogue.bridges if b.anaphor.start < self.span.stop]
        self.deixis = {link.anaphor.start: link.score or 1.0 for link in talk.dialogue.deixis}
        self.counts = Counter(stem for t in self.own for stem in self.keys[t])

    def turn_cues(self) -> list[float]:
        talk, turn = self.talk, self.turn
        words = [talk.words[at] for at in self.span]
        phrases = [m for m in talk.mentions[turn] if talk.key(_positions(m))]
        bridges = [b.score or 1.0 for b in self.bridges if self._reaches_back(b.anaphor, b.anchor)]
        return [
            *_bucket(len(self.asked), (0, 1, 2, 3, 4, 6)),
            *_bucket(len(self.own), (1, 2, 4)),
            *_bucket(len(phrases), (0, 1, 2)),
            *_bucket(len(self.asked & self.said), (0, 1)),
            self.leaning[turn],
            bool(self.own and talk.filled.get(self.own[-1])),
            self.defining[turn],
            self.naming[turn],
            any(talk.is_name(at) and talk.stems[at] not in self.said for at in self.span),
            any(talk.stems[at] and not morphology.lemmas(talk.words[at]) for at in self.span),
            not self.asked.isdisjoint(self.subjects[0]),
            len(self.asked & self.subjects[0]) / max(len(self.subjects[0]), 1),
            bool(self.own) and not self.asked.isdisjoint(self.subjects[self.own[-1]]),
            any(self._antecedents(m) for m in phrases),
            any(talk.words[m.start] != "the" for m in phrases),
            max(bridges, default=0.0),
            not _COMPARING.isdisjoint(words),
            "?" in words,
            *(word in words for word in ("of", "the", "i", "about", "there", "which", "other")),
            *(words[0] == word for word in ("what", "how", "why", "who", "tell")),
        ]

    def slot_cues(self, at: int | None) -> list[float]:
        talk, mention = self.talk, Mention(at or 0, (at or 0) + 1)
        word = "" if at is None else talk.words[at]
        earlier = [] if at is None else self._antecedents(mention)
        return [
            at is None,
            *(word in kind for kind in _KINDS),
            word in lexicon.POSSESSIVE_DETERMINERS,
            at is not None and mention in talk.entities,
            0.0 if at is None else talk.non_referring.get(mention, 0.0),
            0.0 if at is None else self.deixis.get(at, 0.0),
            bool(earlier),
            any(m.start in self.span and talk.key(_positions(m)) for m in earlier),
            at is not None and any(m.end <= at for m in talk.mentions[self.turn]),
        ]

    def word_cues(self, at: int) -> list[float]:
        talk, word = self.talk, self.talk.words[at]
        classes = morphology.lemmas(word)
        ending = [m for m in talk.mentions[self.turn] if m.end == at + 1]
        inside = [m for m in talk.mentions[self.turn] if m.start <= at < m.end - 1]
        following = talk.beside(at, 1)
        return [
            *(word in group for group in _NEIGHBOURS[1:]),
            *(talk.beside(at, -1) in group for group in _NEIGHBOURS),
            *(following in group for group in _NEIGHBOURS),
            *(name in classes for name in ("NOUN", "VERB", "ADJ")),
            bool(talk.stems[at]),
            bool(talk.stems[at]) and not classes,
            bool(following and talk.stems[at + 1]),
            talk.is_name(at),
            morphology.is_plural(word),
            word.endswith("est") and "ADJ" in classes,
            word in PRO_FORMS,
            word in _COMPARING,
            talk.stems[at] in self.said,
            bool(ending),
            bool(inside),
            any(talk.words[m.start] == "the" for m in ending),
            any(talk.words[m.start] in DEMONSTRATIVES for m in ending),
            any(map(self._antecedents, ending)),
            max((b.score or 1.0 for b in self.bridges if b.anaphor.end == at + 1), default=0.0),
        ]

    def topic_cues(self, topic: Topic) -> list[float]:
        talk, key, source = self.talk, topic.key, topic.source(self.talk)
        first, last = topic.turns[0], topic.turns[-1]
        chain = self._chain(topic)
        used = max([last, *(talk.dialogue.turn_of(m.start) for m in chain)])
        later = [t for t in self.own if t > used]
        fresh = [t for t in later if not self.leaning[t] and not key <= self.keys[t]]
        following = next((t for t in self.own if t > last), None)
        head = talk.stems[source.end - 1]
        return [
            *self._shape_cues(source),
            *self._thread_cues(topic),
            *_bucket(self._distance(first), (1, 2, 3, 5)),
            *_bucket(self._distance(last), (1, 2, 3, 4, 6)),
            *_bucket(self._distance(used), (1, 2, 3, 5)),
            *_bucket(len(set(topic.turns)), (1, 2)),
            *_bucket(len(fresh), (0, 1, 2)),
            *_bucket(sum(self.defining[t] for t in fresh), (0, 1)),
            *_bucket(sum(self.naming[t] for t in fresh), (0, 1)),
            *_bucket(sum(self.counts[stem] for stem in key) / len(key), (0, 1, 2)),
            *_bucket(len(key), (1, 2, 3, 4)),
            first == 0,
            last == self.turn - 1,
            any(t in self.own for t in topic.turns),
            any(t not in self.own for t in topic.turns),
            any(span in talk.entities for span in topic.said),
            all(self.leaning[t] for t in topic.turns),
            any(self.defining[t] and key == self.subjects[t] for t in topic.turns),
            max(len(key & self.subjects[t]) / max(len(self.subjects[t]), 1) for t in topic.turns),
            following is not None and self.leaning[following],
            any(talk.words[m.start] in THIRD_PERSON for m in chain),
            any(head in self.keys[t] for t in later),
            any(b.anchor in topic.said and b.anaphor.start < self.span.start for b in self.bridges),
            any(b.anaphor in topic.said for b in self.bridges),
            len(key & self.asked) / len(key),
            head in self.asked,
            bool(topic.parts),
            bool(topic.parts) and self._distance(topic.parts[0].turns[-1]) <= 3,
            bool(topic.parts) and topic.parts[0].turns[0] == 0,
            bool(topic.parts) and any(talk.words[at] in _COMPARING for at in self.span),
        ]

    def fit_cues(self, at: int | None, topic: Topic) -> list[float]:
        """How well a topic suits a slot, by the pipeline's links and by number."""
        talk, word = self.talk, "" if at is None else self.talk.words[at]
        anaphors = [
            m
            for m in talk.mentions[self.turn]
            if (bool(talk.key(_positions(m))) if at is None else m.start <= at == m.end - 1)
        ]
        linked = [
            (m.score or 1.0, talk.key(_positions(earlier)))
            for m in anaphors
            for earlier in self._antecedents(m)
        ]
        bridged = [
            (b.score or 1.0, talk.key(_positions(earlier)))
            for b in self.bridges
            if b.anaphor in anaphors
            for earlier in [b.anchor, *self._antecedents(b.anchor)]
        ]
        is_plural = bool(topic.parts) or any(self._is_plural(span) for span in topic.said)
        kind = next((kind for kind in _KINDS if word in kind), ())
        return [
            *(
                max((score * fit(key, topic.key) for score, key in links), default=0.0)
                for links in (linked, bridged)
                for fit in (frozenset.__eq__, frozenset.__gt__, frozenset.__lt__)
            ),
            any(key == topic.key for _, key in linked),
            word in THIRD_PLURAL and is_plural,
            word in THIRD_PLURAL and not is_plural,
            word in NEUTER and is_plural,
            any(talk.words[m.start] in kind for m in self._chain(topic)),
            at is None,
        ]

    def _thread_cues(self, topic: Topic) -> list[float]:
        """Whether the earlier follow-ups were about this topic, or it only came up in one."""
        key, filled = topic.key, self.talk.filled
        overlaps = {t: overlap(key, filled.get(t, frozenset())) for t in self.own}
        used = max([topic.turns[-1], *(t for t, share in overlaps.items() if share > 0.5)])
        complete = [t for t in self.own if not filled.get(t)]
        last, before = [*reversed(overlaps.values()), 0.0, 0.0][:2]
        return [
            last,
            last == 1,
            before,
            max(overlaps.values(), default=0.0),
            min(sum(overlaps.values()), 3) / 3,
            all(filled.get(t) for t in topic.turns),
            bool(complete) and complete[-1] in topic.turns,
            *_bucket(sum(t > used for t in complete), (0, 1, 2)),
            *_bucket(sum(t > used and bool(filled.get(t)) for t in self.own), (0, 1)),
            *_bucket(self._distance(used), (1, 2, 3)),
        ]

    def _shape_cues(self, span: Mention) -> list[float]:
        talk, last = self.talk, span.end - 1
        content = [at for at in _positions(span) if talk.stems[at]]
        mentions = talk.mentions[talk.dialogue.turn_of(span.start)]
        around = [m for m in mentions if m != span and m.start <= span.start and span.end <= m.end]
        opening, closing = (morphology.lemmas(talk.words[at]) for at in (content[0], last))
        first_run, last_run = (self.run_of.get(at, span) for at in (content[0], last))
        words = talk.words[span.start : span.end]
        return [
            *(talk.beside(span.start, -1) in group for group in _NEIGHBOURS),
            *(talk.beside(last, 1) in group for group in _NEIGHBOURS),
            *(
                name in classes
                for classes in (opening, closing)
                for name in ("NOUN", "VERB", "ADJ")
            ),
            not closing,
            words[0] == "the",
            words[0] in {"a", "an"},
            words[0] in lexicon.POSSESSIVE_DETERMINERS,
            words[0].endswith("ing"),
            "of" in words,
            "and" in words,
            not (lexicon.PREPOSITIONS - {"of"}).isdisjoint(words),
            self._is_plural(span),
            any(map(talk.is_name, content)),
            all(map(talk.is_name, content)),
            first_run.start == content[0],
            last_run.end == span.end,
            first_run.start < content[0] and talk.is_name(content[0] - 1),
            last_run.end > span.end and talk.is_name(span.end),
            bool(around),
            any(m.end > span.end for m in around),
            any(m.start == span.start for m in mentions),
            any(m.end == span.end for m in mentions),
        ]

    def _is_plural(self, span: Mention) -> bool:
        words = self.talk.words[span.start : span.end]
        core = next((i for i, word in enumerate(words) if i and word in lexicon.PREPOSITIONS), None)
        return "and" in words[:core] or morphology.is_plural(words[:core][-1])

    def _is_defining(self, turn: int) -> bool:
        """ "What is X?" and "Tell me about X.", with which a new subject usually begins."""
        talk = self.talk
        content = [at for at in talk.span(turn) if talk.stems[at] in self.subjects[turn]]
        if not content or self.leaning[turn]:
            return False
        before = talk.words[talk.span(turn).start : content[0]]
        between = range(content[0], content[-1])
        is_one_run = all(talk.stems[at] or talk.words[at] == "-" for at in between)
        is_aspect = before[-1:] == ("the",) and not any(map(talk.is_name, content))
        return is_one_run and not is_aspect and not (_COPULAS | {"about"}).isdisjoint(before)

    def _distance(self, turn: int) -> int:
        """In the asker's turns. An answer is as near as the question that it answers."""
        return 1 + sum(t > turn for t in self.own)

    def _antecedents(self, mention: Mention) -> list[Mention]:
        entity = self.talk.entities.get(mention)
        return [m for m in entity.mentions if m.end <= mention.start] if entity else []

    def _chain(self, topic: Topic) -> list[Mention]:
        entities = filter(None, map(self.talk.entities.get, () if topic.parts else topic.said))
        unique = {entity.id: entity for entity in entities}.values()
        return [m for entity in unique for m in entity.mentions if m.start < self.span.start]

    def _reaches_back(self, anaphor: Mention, anchor: Mention) -> bool:
        return anaphor.start in self.span and anchor.start < self.span.start


def _positions(span: Mention) -> range:
    return range(span.start, span.end)


def _bucket(value: float, limits: Sequence[int]) -> list[float]:
    """Which of the limits the value is within, so that neighbouring values share cues."""
    return [value <= limit for limit in limits]

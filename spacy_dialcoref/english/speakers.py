"""What the words of a dialogue say about its speakers: names, quotations and who is called."""

from bisect import bisect_right
from collections import Counter, defaultdict
from functools import cached_property
from itertools import pairwise

from ..dialogue import Dialogue, Mention
from . import lexicon
from .naming import LONGEST_NAME, TITLES, handle_of, name_parts
from .quotations import quoted_tokens
from .words import FIRST_SINGULAR, NO_SPEAKER, SECOND, pronoun_of

_GREETINGS = frozenset("hello hey hi morning ok okay so sorry thanks".split())
_CALLS = lexicon.GREETINGS | {"morning", "thanks", "welcome"}
_AUDIENCE = frozenset("listener listeners reader readers viewer viewers".split())
_BEFORE_AUDIENCE = frozenset("dear gentle the".split())
_CLAUSE_OPENERS = SECOND | lexicon.AUXILIARIES | {"please", "what", "how", "why"}


class Speakers:
    """The speakers of one tokenised dialogue, and the words that point at them."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue = dialogue
        self.lower = [word.lower() for word in dialogue.words]

    @cached_property
    def names(self) -> dict[str, str]:
        """Each name that is spoken and belongs to exactly one speaker, with that speaker."""
        parts = {who: name_parts(who) | handle_of(who) for who in self.dialogue.speakers}
        counts = Counter(part for own in parts.values() for part in own)
        spoken = counts.keys() & self.lower
        return {
            p: who for who, own in parts.items() for p in sorted(own & spoken) if counts[p] == 1
        }

    @property
    def is_crowd(self) -> bool:
        return len(self.dialogue.speakers) > 2

    @cached_property
    def quoted(self) -> frozenset[int]:
        return quoted_tokens(self.dialogue)

    @cached_property
    def to_audience(self) -> frozenset[int]:
        """The words that call an audience, as "dear listener" does, and each "you" said to it."""
        calls: dict[range, list[int]] = {}
        lower, sentences = self.lower, self.dialogue.utterances
        for at in (at for at, word in enumerate(lower) if word in _AUDIENCE):
            sentence = sentences[bisect_right(sentences, at, key=lambda one: one.start) - 1]
            start = at - (at > sentence.start and lower[at - 1] in _BEFORE_AUDIENCE)
            if self.is_apart(start, at + 1):
                calls.setdefault(range(sentence.start, sentence.end), []).extend((start, at))
        found: set[int] = set()
        for words, own in calls.items():
            if not any(lower[n] in self.names for n in words):
                found.update(own, (n for n in words if lower[n] in SECOND))
        return frozenset(found)

    @cached_property
    def neighbours(self) -> list[tuple[str | None, str | None]]:
        """For each turn, the last other speaker before it and the first one after it."""
        speakers = [turn.speaker for turn in self.dialogue.turns]
        return list(zip(_last_other(speakers), _last_other(speakers[::-1])[::-1], strict=True))

    @cached_property
    def said_by(self) -> dict[str | None, set[str]]:
        """Each speaker's words, as they are written."""
        dialogue, said = self.dialogue, defaultdict[str | None, set[str]](set)
        for turn, bounds in zip(dialogue.turns, pairwise(dialogue.turn_starts), strict=True):
            said[turn.speaker].update(dialogue.words[slice(*bounds)])
        return said

    def speaker_of(self, mention: Mention) -> str | None:
        return self.dialogue.turns[self.dialogue.turn_of(mention.start)].speaker

    def pronoun(self, mention: Mention) -> str | None:
        """The pronoun that a mention is, outside a quotation."""
        word = pronoun_of(self.lower[mention.start : mention.end])
        return None if word is None or mention.start in self.quoted else word

    def identify(self, mention: Mention) -> str | None:
        """The speaker that a mention must be: "I", or a name that another speaker calls."""
        if (who := self.named(mention)) is None:
            return self.first_person(mention)
        return who if who != self.speaker_of(mention) and self._is_vocative(mention) else None

    def first_person(self, mention: Mention) -> str | None:
        return self.speaker_of(mention) if self.pronoun(mention) in FIRST_SINGULAR else None

    def named(self, mention: Mention) -> str | None:
        """The speaker whose label has a mention's words. They may be a firm's or a namesake's."""
        if not self.names or mention.end - mention.start > LONGEST_NAME:
            return None
        words = self.lower[mention.start : mention.end]
        words = [
            w for w in words if w.rstrip(".") not in TITLES and w not in ("'s", "’s", "-", ".")
        ]
        named = {self.names.get(word) for word in words}
        return named.pop() if len(named) == 1 else None

    def possessor(self, mention: Mention) -> str | None:
        """The speaker whose "my" opens a phrase."""
        is_mine = self.pronoun(Mention(mention.start, mention.start + 1)) == "my"
        return self.speaker_of(mention) if is_mine and mention.end - mention.start > 1 else None

    def is_address(self, mention: Mention) -> bool:
        return self.pronoun(mention) in SECOND

    def is_audience(self, mention: Mention) -> bool:
        return mention.start in self.to_audience and mention.end - 1 in self.to_audience

    def is_no_speaker(self, mention: Mention) -> bool:
        """Whether a mention cannot be one speaker, as "it", "we" and an audience cannot."""
        word = pronoun_of(self.lower[mention.start : mention.end])
        return word in NO_SPEAKER or self.is_audience(mention)

    def addressee(self, mention: Mention) -> str | None:
        """The only one whom a "you" can be said to, between two speakers."""
        others = set(self.dialogue.speakers) - {self.speaker_of(mention)}
        return others.pop() if len(others) == 1 else None

    def called(self, mention: Mention) -> str | None:
        """The other speaker whose name is called nearest to a mention, in its turn."""
        if not self.names:
            return None
        dialogue = self.dialogue
        turn = dialogue.turn_of(mention.start)
        start, end = dialogue.turn_starts[turn : turn + 2]
        called = [
            (abs(index - mention.start), self.names[self.lower[index]])
            for index in range(max(start, mention.start - 60), min(end, mention.start + 20))
            if self.lower[index] in self.names and self.is_apart(index, index + 1)
        ]
        called = [pair for pair in called if pair[1] != dialogue.turns[turn].speaker]
        return min(called)[1] if called else None

    def is_apart(self, start: int, end: int) -> bool:
        """Whether these words stand apart from their sentence, as a vocative does."""
        _, before, after, _ = self._around(start, end)
        return (before in _GREETINGS or not before.isalnum()) and after in ",.!?:"

    def _is_vocative(self, mention: Mention) -> bool:
        """Beyond doubt. An answer, an apposition and an item of a list stand apart too."""
        if mention.start in self.quoted or not self.is_apart(mention.start, mention.end):
            return False
        earlier, before, after, later = self._around(mention.start, mention.end)
        if (earlier if before == "," else before) in _CALLS:
            return True
        opens_clause = later in _CLAUSE_OPENERS or later in lexicon.VERBS
        return before in ("", ".", "!", "?") and after in (",", ":") and opens_clause

    def _around(self, start: int, end: int) -> list[str]:
        """The two words on either side, with "" for any outside the turn."""
        turn = self.dialogue.turn_of(start)
        first, last = self.dialogue.turn_starts[turn : turn + 2]
        places = start - 2, start - 1, end, end + 1
        return [self.lower[at] if first <= at < last else "" for at in places]


def _last_other(speakers: list[str | None]) -> list[str | None]:
    result: list[str | None] = []
    current = other = None
    for speaker in speakers:
        if speaker != current:
            current, other = speaker, other if current is None else current
        result.append(None if other == speaker else other)
    return result

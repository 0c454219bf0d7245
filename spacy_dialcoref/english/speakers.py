"""What the words of a dialogue say about its speakers: names, quotations and turn order."""

from collections import Counter
from functools import cached_property

from ..dialogue import Dialogue, Mention
from .naming import LONGEST_NAME, TITLES, name_parts
from .quotations import quoted_tokens
from .words import FIRST_SINGULAR, SECOND, as_mention


class Speakers:
    """The speakers of one tokenised dialogue, and the words that point at them."""

    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue = dialogue
        self.lower = [word.lower() for word in dialogue.words]

    @cached_property
    def names(self) -> dict[str, str]:
        """Each name that is spoken and belongs to exactly one speaker, with that speaker."""
        parts = {speaker: name_parts(speaker) for speaker in self.dialogue.speakers}
        counts = Counter(part for own in parts.values() for part in own)
        spoken = counts.keys() & self.lower
        return {
            p: who for who, own in parts.items() for p in sorted(own & spoken) if counts[p] == 1
        }

    @cached_property
    def quoted(self) -> frozenset[int]:
        return quoted_tokens(self.dialogue)

    @cached_property
    def neighbours(self) -> list[tuple[str | None, str | None]]:
        """For each turn, the last other speaker before it and the first one after it."""
        speakers = [turn.speaker for turn in self.dialogue.turns]
        return list(zip(_last_other(speakers), _last_other(speakers[::-1])[::-1], strict=True))

    def speaker_of(self, mention: Mention) -> str | None:
        return self.dialogue.turns[self.dialogue.turn_of(mention.start)].speaker

    def pronoun(self, mention: Mention) -> str | None:
        """The word, if the mention is one word outside a quotation."""
        bare = mention.end - mention.start == 1 and mention.start not in self.quoted
        return as_mention(self.lower[mention.start]) if bare else None

    def identify(self, mention: Mention) -> str | None:
        """The speaker that a mention must be: "I", or a speaker's name."""
        if self.pronoun(mention) in FIRST_SINGULAR:
            return self.speaker_of(mention)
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

    def addressee(self, mention: Mention) -> str | None:
        """The speaker whom a "you" is said to: by a name called in its turn, or by turn order."""
        if (called := self.called(mention)) is not None:
            return called
        turn = self.dialogue.turn_of(mention.start)
        before, after = self.neighbours[turn]
        # A question is put to whoever answers it; anything else replies to the last speaker.
        asks = self._last_question_marks.get(turn, -1) >= mention.start
        order = (after, before) if asks else (before, after)
        return next((speaker for speaker in order if speaker is not None), None)

    @cached_property
    def _last_question_marks(self) -> dict[int, int]:
        return {self.dialogue.turn_of(at): at for at, word in enumerate(self.lower) if word == "?"}

    def called(self, mention: Mention) -> str | None:
        """The other speaker whose name is called nearest to a mention, in its turn."""
        dialogue = self.dialogue
        turn = dialogue.turn_of(mention.start)
        start, end = dialogue.turn_starts[turn : turn + 2]
        called = [
            (abs(index - mention.start), self.names[self.lower[index]])
            for index in range(max(start, mention.start - 60), min(end, mention.start + 20))
            if self._is_called(index, start, end)
        ]
        called = [pair for pair in called if pair[1] != dialogue.turns[turn].speaker]
        return min(called)[1] if called else None

    def _is_called(self, index: int, start: int, end: int) -> bool:
        """Whether a word is a speaker's name that stands apart from its sentence."""
        if self.lower[index] not in self.names:
            return False
        before = self.lower[index - 1] if index > start else ","
        after = self.lower[index + 1] if index + 1 < end else ","
        greets = before in ("hi", "hello", "hey", "thanks", "morning", "okay", "ok", "so", "sorry")
        return (greets or not before.isalnum()) and after in ",.!?"


def _last_other(speakers: list[str | None]) -> list[str | None]:
    result: list[str | None] = []
    current = other = None
    for speaker in speakers:
        if speaker != current:
            current, other = speaker, other if current is None else current
        result.append(None if other == speaker else other)
    return result

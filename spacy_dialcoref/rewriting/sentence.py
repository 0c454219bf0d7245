"""One sentence's words, with the little that is known about their structure."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..dialogue import Dialogue
from ..english.lexicon import HESITATIONS, is_adverb
from ..english.spelling import normalise

# New words by position in a sentence. An empty string deletes the word.
Changes = dict[int, str]
# No rule looks further than this many words, since speech can run on for pages with no full stop.
REACH = 50


class UnsureError(Exception):
    """The sentence might not be grammatical once the pronoun is replaced."""


@dataclass(frozen=True)
class Sentence:
    """Indexing gives a normalised word, and "" beyond either end.

    first: where the sentence starts among the dialogue's tokens; other positions count from it.
    mention_ends: for each position at which referring mentions start, where they end.
    """

    first: int
    words: tuple[str, ...]
    written: tuple[str, ...]
    mention_ends: dict[int, list[int]]

    def __getitem__(self, position: int) -> str:
        return self.words[position] if 0 <= position < len(self.words) else ""

    def __len__(self) -> int:
        return len(self.words)

    def after(self, position: int) -> int:
        """The next position that is not an adverb or a hesitation."""
        position += 1
        while True:
            if is_adverb(self[position]):
                position += 1
            elif (self[position], self[position + 1]) in {("kind", "of"), ("sort", "of")}:
                position += 2
            elif self[position] == self[position + 2] == "," and self[position + 1] in HESITATIONS:
                position += 3
            else:
                return position

    def before(self, position: int) -> int:
        """The last position before this one that is not an adverb or a hesitation."""
        position -= 1
        while is_adverb(self[position]):
            position -= 1
        return position

    def is_boundary(self, position: int) -> bool:
        """Whether there is punctuation here, or nothing."""
        return not any(character.isalnum() for character in self[position])

    def is_initial(self, position: int) -> bool:
        return self[position - 1] in {".", "?", "!"} or all(
            self.is_boundary(earlier) for earlier in range(position - 1, -1, -1)
        )

    @cached_property
    def is_shouted(self) -> bool:
        return len(self) > 2 and all(word == word.upper() for word in self.written)

    def heads_longer_mention(self, position: int) -> bool:
        return any(end > position + 1 for end in self.mention_ends.get(position, ()))


def sentences(dialogue: Dialogue) -> Iterator[Sentence]:
    ends = defaultdict(list)
    for entity in dialogue.entities:
        for mention in entity.mentions if entity.referring else ():
            ends[mention.start].append(mention.end)
    for utterance in dialogue.utterances:
        first = utterance.start
        written = dialogue.words[first : utterance.end]
        yield Sentence(
            first,
            tuple(map(normalise, written, ("", *written))),
            written,
            {
                start - first: [end - first for end in ends[start]]
                for start in range(first, utterance.end)
                if start in ends
            },
        )

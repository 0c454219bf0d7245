"""The turns so far. Unlike a Dialogue, this grows without being built again."""

from bisect import bisect_right
from collections.abc import Iterator, MutableMapping
from typing import Any

from ..annotations.sentences import is_unpunctuated
from ..dialogue import Dialogue, Mention, Sentence, Turn


class Transcript:
    """Words are counted through the whole conversation, as in a Dialogue."""

    def __init__(self) -> None:
        self.by_number: MutableMapping[int, Turn] = {}
        self.starts = [0]  # Each turn's first word, and then the number of words.

    def __len__(self) -> int:
        return len(self.by_number)

    @property
    def turns(self) -> list[Turn]:
        """All of them, which is slow the first time after restoring."""
        return list(self.by_number.values())

    def append(self, turn: Turn) -> None:
        self.by_number[len(self)] = turn
        self.starts.append(self.starts[-1] + len(turn.tokens or ()))

    def pop(self) -> None:
        del self.by_number[len(self) - 1], self.starts[-1]

    def turn_of(self, word: int) -> int:
        return bisect_right(self.starts, word) - 1

    def excerpt(self, start: int, end: int) -> Iterator[Turn]:
        """The turns that hold a range of words, cut down to those words."""
        while start < end:
            index = self.turn_of(start)
            turn, first = self.by_number[index], start - self.starts[index]
            tokens = (turn.tokens or ())[first : end - self.starts[index]]
            start, offset = start + len(tokens), tokens[0][0]
            inside = [s.start - first for s in turn.sentences if 0 < s.start - first < len(tokens)]
            # Left without sentences, such a turn gets them from the splitter.
            is_open = not inside and is_unpunctuated(turn.text)
            if tokens == turn.tokens and not is_open:
                yield turn
                continue
            yield Turn(
                turn.speaker,
                turn.text[offset : tokens[-1][1]],
                tokens=tuple((left - offset, right - offset) for left, right in tokens),
                sentences=() if is_open else tuple(map(Sentence, [0, *inside])),
            )

    def span(self, mention: Mention) -> dict[str, Any]:
        """A mention in the form that `--to json` gives it."""
        index = self.turn_of(mention.start)
        turn, first = self.by_number[index], self.starts[index]
        _, start, end = Dialogue("", (turn,)).locate(
            Mention(mention.start - first, mention.end - first)
        )
        return {"turn": index, "start": start, "end": end, "text": turn.text[start:end]}

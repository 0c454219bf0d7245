"""The conversations to measure on. The bundled ones are invented, and written by a model."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from importlib.resources import files
from itertools import chain, cycle, islice

from ...dialogue import Dialogue, Turn

_SHORTEST_MEETING = 2000
_CHAT_TURNS = 3


@dataclass(frozen=True)
class Texts:
    chats: list[Dialogue]
    meetings: list[Dialogue]

    @classmethod
    def bundled(cls) -> "Texts":
        return cls(_bundled("chats.txt"), _bundled("meeting.txt"))

    @classmethod
    def of(cls, dialogues: Iterable[Dialogue]) -> "Texts":
        texts = cls([], [])
        for dialogue in dialogues:
            if words := count_words([dialogue]):
                kind = texts.meetings if words >= _SHORTEST_MEETING else texts.chats
                kind.append(dialogue.without_annotations())
        return texts

    def kinds(self, most_words: int | None) -> dict[str, list[Dialogue]]:
        kinds = {"chats": self.chats, "meetings": self.meetings}
        return {name: list(_first_words(own, most_words)) for name, own in kinds.items() if own}

    def turns(self) -> Iterator[Turn]:
        """The meetings' turns, or failing that the chats', over and over."""
        every = chain.from_iterable(d.turns for d in self.meetings or self.chats)
        return cycle(turn for turn in every if turn.text.strip())

    def with_assistant(self, turns: int) -> Iterator[list[tuple[str, str]]]:
        """The chats' words, or failing that the meetings', as chats that a user speaks last in."""
        said = (
            turn.text for turn in Texts(self.chats, [] if self.chats else self.meetings).turns()
        )
        while True:
            yield [
                ("user" if left % 2 else "assistant", next(said)) for left in range(turns, 0, -1)
            ]

    def meeting(self, words: int) -> Dialogue:
        return Dialogue("meeting", tuple(_turns_up_to(self.turns(), words)))

    def many_chats(self, count: int) -> Iterator[Dialogue]:
        """Each has a new word, as real ones do, so that no cache stays small by luck."""
        turns = self.turns()
        for number in range(count):
            own = (*islice(turns, _CHAT_TURNS), Turn(None, f"It is order X{number}."))
            yield Dialogue(str(number), own)


def count_words(dialogues: Iterable[Dialogue]) -> int:
    return sum(len(turn.text.split()) for dialogue in dialogues for turn in dialogue.turns)


def _first_words(dialogues: Sequence[Dialogue], words: int | None) -> Iterator[Dialogue]:
    for dialogue in dialogues:
        if words is not None:
            if words <= 0:
                return
            dialogue = replace(dialogue, turns=tuple(_turns_up_to(dialogue.turns, words)))
            words -= count_words([dialogue])
        yield dialogue


def _turns_up_to(turns: Iterable[Turn], words: int) -> Iterator[Turn]:
    for turn in turns:
        if words <= 0:
            return
        words -= len(turn.text.split())
        yield turn


def _bundled(name: str) -> list[Dialogue]:
    blocks = files(__package__).joinpath(name).read_text(encoding="utf-8").split("\n\n")
    lines = ([line.partition(": ") for line in block.splitlines()] for block in blocks)
    return [
        Dialogue(str(number), tuple(Turn(speaker, text) for speaker, _, text in own))
        for number, own in enumerate(lines, 1)
    ]

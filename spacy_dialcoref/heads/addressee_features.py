"""The speakers whom a "you" may mean, and the features of each. A config picks them by name."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..dialogue import Mention
from ..english import Speakers
from ..english.lexicon import FILLERS
from ..english.words import FIRST_SINGULAR, SECOND
from ..errors import DialcorefError

MOST_CANDIDATES = 8
# How many turns are looked through on each side, and how many words of one are read.
_TURNS, _WORDS = 24, 24
# A turn with fewer words than this, beside fillers, is a backchannel.
_FEWEST_WORDS = 3


class Said(NamedTuple):
    """One turn. named: where it has the name of each speaker that it names."""

    speaker: str | None
    start: int
    end: int
    is_backchannel: bool
    first_persons: int
    addresses: int
    asks: bool
    named: dict[str, list[int]]


@dataclass
class Side:
    """A speaker's part in the turns on one side of an address. Ranks count from 1; 0 is none."""

    rank: int = 0
    full_rank: int = 0  # With backchannels left out.
    gap: int = 0
    turn: Said | None = None  # The nearest that is no backchannel, if any is.
    words: int = 0  # Among the nearest hundred or so.
    named_rank: int = 0  # Among the turns of the one who says "you", the first to name them.


@dataclass
class Candidate:
    speaker: str
    before: Side = field(default_factory=Side)
    after: Side = field(default_factory=Side)


class Address(NamedTuple):
    """called: the speaker whose name is called nearest to it."""

    mention: Mention
    turn: Said
    called: str | None
    turns_left: int
    speakers: int


class Feature(NamedTuple):
    size: int
    compute: Callable[[Address, Candidate], int]


def _log(value: int) -> int:
    return min(value.bit_length(), 9)


def _name(address: Address, candidate: Candidate) -> int:
    """How far off the turn has their name, and whether that is the one called."""
    if not (places := address.turn.named.get(candidate.speaker)):
        return 0
    index = bisect_left(places, address.mention.start)
    gap = min(abs(place - address.mention.start) for place in places[max(index - 1, 0) : index + 1])
    return 1 + _log(gap) + 10 * (address.called == candidate.speaker)


def _sides(name: str, size: int, compute: Callable[[Address, Side], int]) -> dict[str, Feature]:
    return {
        f"{name}_before": Feature(size, lambda a, c: compute(a, c.before)),
        f"{name}_after": Feature(size, lambda a, c: compute(a, c.after)),
    }


def _persons(address: Address, side: Side) -> int:
    turn = side.turn
    return turn.asks + 2 * min(turn.first_persons, 2) + 6 * min(turn.addresses, 2) if turn else 18


FEATURES: dict[str, Feature] = {
    **_sides("rank", 25, lambda a, s: 5 * min(s.rank, 4) + min(s.full_rank, 4)),
    **_sides("gap", 11, lambda a, s: _log(s.gap) if s.rank else 10),
    **_sides("length", 10, lambda a, s: _log(s.turn.end - s.turn.start) if s.turn else 0),
    **_sides("words", 10, lambda a, s: _log(s.words)),
    **_sides("persons", 19, _persons),
    **_sides("names_back", 2, lambda a, s: bool(s.turn and a.turn.speaker in s.turn.named)),
    **_sides("named", 4, lambda a, s: min(s.named_rank, 3)),
    "name": Feature(21, _name),
    "another_called": Feature(2, lambda a, c: a.called not in (None, c.speaker)),
    "words_into_turn": Feature(10, lambda a, c: _log(a.mention.start - a.turn.start)),
    "words_left": Feature(20, lambda a, c: _log(a.turn.end - a.mention.end) + 10 * a.turn.asks),
    "turns_left": Feature(4, lambda a, c: min(a.turns_left, 3)),
    "speakers": Feature(10, lambda a, c: _log(a.speakers - 1)),
}


def check_features(names: Sequence[str]) -> Sequence[str]:
    if unknown := [name for name in names if name not in FEATURES]:
        raise DialcorefError(f"Unknown features {unknown}. Choose from {sorted(FEATURES)}.")
    return names


class Surroundings:
    """Who speaks around each turn of one dialogue."""

    def __init__(self, speakers: Speakers) -> None:
        self._speakers, dialogue = speakers, speakers.dialogue
        bounds = zip(dialogue.turns, dialogue.turn_starts, dialogue.turn_starts[1:], strict=False)
        self._turns = [self._said(turn.speaker, *edges) for turn, *edges in bounds if turn.tokens]
        self._candidates: dict[int, list[Candidate]] = {}

    def of(self, mention: Mention) -> tuple[Address, list[Candidate]]:
        turns, speakers = self._turns, self._speakers
        index = bisect_right(turns, mention.start, key=lambda turn: turn.start) - 1
        if index not in self._candidates:
            self._candidates[index] = self._around(index)
        count, left = len(speakers.dialogue.speakers), len(turns) - index - 1
        address = Address(mention, turns[index], speakers.called(mention), left, count)
        return address, self._candidates[index]

    def _said(self, speaker: str | None, start: int, end: int) -> Said:
        words, names = self._speakers.lower[start:end], self._speakers.names
        named: dict[str, list[int]] = {}
        for token, word in enumerate(words if names else (), start):
            if word in names:
                named.setdefault(names[word], []).append(token)
        content = sum(word.isalnum() and word not in FILLERS for word in words[:_WORDS])
        first, second = (sum(map(own.__contains__, words)) for own in (FIRST_SINGULAR, SECOND))
        asks = "?" in words[-_WORDS:]
        return Said(speaker, start, end, content < _FEWEST_WORDS, first, second, asks, named)

    def _around(self, index: int) -> list[Candidate]:
        """Those whom the turn names, and then those who speak nearest to it."""
        own = self._turns[index]
        before = _walk(own, reversed(self._turns[max(index - _TURNS, 0) : index]))
        after = _walk(own, self._turns[index + 1 : index + 1 + _TURNS])
        near = sorted([*before.items(), *after.items()], key=lambda pair: pair[1].rank or 3)
        order = dict.fromkeys([*own.named, *(who for who, _ in near)])
        others = [who for who in order if who != own.speaker][:MOST_CANDIDATES]
        return [Candidate(who, before.get(who, Side()), after.get(who, Side())) for who in others]


def words_read(address: Address, candidate: Candidate) -> list[tuple[int, int]]:
    """The end of what a candidate said before, and the start of what they say after."""
    before, after = candidate.before.turn, candidate.after.turn
    nothing = address.mention.start, address.mention.end
    return [
        (max(before.start, before.end - _WORDS), before.end) if before else nothing,
        (after.start, min(after.end, after.start + _WORDS)) if after else nothing,
    ]


def _walk(own: Said, turns: Iterable[Said]) -> dict[str, Side]:
    """turns: those on one side, nearest first."""
    sides: dict[str, Side] = {}
    gap = rank = full_rank = own_turns = 0
    for turn in turns:
        length = turn.end - turn.start
        if turn.speaker == own.speaker:
            own_turns += 1
            for who in turn.named:
                side = sides.setdefault(who, Side())
                side.named_rank = side.named_rank or own_turns
        elif turn.speaker is not None:
            side = sides.setdefault(turn.speaker, Side())
            if not side.rank:
                side.rank, side.gap, side.turn = (rank := rank + 1), gap, turn
            if not side.full_rank and not turn.is_backchannel:
                side.full_rank, side.turn = (full_rank := full_rank + 1), turn
            side.words += length * (gap < 100)
        gap += length
    return sides

"""Which turns of a chat are read for its newest, so that a long chat costs no more."""

from collections.abc import Mapping, Sequence

from ..dialogue import Turn
from ..errors import DialcorefError

# The newest turn and two exchanges are always read. Older turns fill up to this many words, or
# add half as many again.
_RECENT_TURNS, _WORDS = 5, 100
FARTHEST_TURN = 24


def turns_to_read(turns: Sequence[Turn] | Mapping[int, Turn], history: int | None) -> list[int]:
    """Their numbers, in order. The opening and the asker's own turns carry a chat's subject."""
    count = len(turns)
    if history is not None:
        if history < 0:
            raise DialcorefError(f"history must be 0 or more turns, not {history}")
        return list(range(max(count - history - 1, 0), count))
    if count <= _RECENT_TURNS:
        return list(range(count))
    chosen = list(range(count - _RECENT_TURNS, count))
    words = sum(len(turns[number].text.split()) for number in chosen)
    room, asker = max(_WORDS - words, words // 2), turns[count - 1].speaker
    older = range(chosen[0] - 1, max(count - FARTHEST_TURN - 2, 0), -1)
    for number in [0, *sorted(older, key=lambda number: turns[number].speaker != asker)]:
        length = len(turns[number].text.split())
        if length <= room:
            chosen.append(number)
            room -= length
        elif number:
            break
    return sorted(chosen)

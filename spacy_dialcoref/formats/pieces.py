"""Cues, segments, rows and lines are pieces of turns. This joins them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..dialogue import Dialogue, Turn
from .source import Source, quote


def join_pieces(id: str, pieces: Iterable[Turn], source: Source) -> Dialogue:
    """Join adjacent pieces by one speaker. Pieces with no speaker stay apart; empty ones go."""
    runs: list[list[Turn]] = []
    for piece in pieces:
        if not piece.text.strip():
            continue
        if runs and piece.speaker is not None and piece.speaker == runs[-1][0].speaker:
            runs[-1].append(piece)
        else:
            runs.append([piece])
    turns = tuple(map(_join, runs))
    starts = [turn.start for turn in turns if turn.start is not None]
    if len(set(starts)) > 2 and all(later <= earlier for earlier, later in pairwise(starts)):
        source.warn(
            f"the times of conversation {quote(id)} run backwards, but turns are read in the "
            "file's order; sort the file oldest first",
            once="order",
        )
    return Dialogue(id, turns)


def warn_of_title(lines: Sequence[str], source: Source) -> None:
    """Say that these lines, from the top of the file, are not part of the conversation."""
    numbers = [number for number, line in enumerate(lines, 1) if line.strip()]
    if numbers:
        more = f" and {len(numbers) - 1} more line(s)" if len(numbers) > 1 else ""
        source.warn(f"left out as a title: {quote(lines[numbers[0] - 1])}{more}", numbers[0])


def _join(run: list[Turn]) -> Turn:
    text = " ".join(" ".join([piece.text for piece in run]).split())
    start = next((piece.start for piece in run if piece.start is not None), None)
    return Turn(run[0].speaker, text, start, run[-1].end, run[0].id)

"""Turns as `Speaker: text` lines that read back with the same speakers."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from ..formats.transcripts.turn_finding import find_turns
from ..rendering import render_turn
from ..rewriting import RewrittenTurn
from ..rewriting.chunking import quoted_line


def turns_as_text(turns: Sequence[RewrittenTurn]) -> str:
    """A turn's further lines are indented. Where that is not enough, they are quoted with ">"."""
    lines = [
        (line, number == 0 and turn.speaker is not None)
        for turn in turns
        for number, line in enumerate(render_turn(turn.speaker, turn.text).split("\n"))
    ]
    text = "".join(f"{line}\n" for line, _ in lines)
    ends = list(accumulate(len(line) + 1 for line, _ in lines))
    starts = (start for speaker, start, _ in find_turns(text) if speaker is not None)
    if all(lines[bisect_right(ends, start - 1)][1] for start in starts):
        return text
    return "".join(f"{line if labelled else quoted_line(line)}\n" for line, labelled in lines)

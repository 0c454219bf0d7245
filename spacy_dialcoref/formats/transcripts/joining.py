"""Cues, segments, rows and lines are pieces of turns. This joins them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from ...dialogue import Cue, Dialogue, Turn
from ..documents import MARKS
from ..source import Source, quote

# Exporters wrap names and notices in marks that only set the direction of writing.
_MARKS = re.compile(f"[\u200e\u200f\u202a-\u202e\u2066-\u2069\0{''.join(MARKS)}]")
_BLANK_LINES = re.compile(r"\A\s*\n")


def without_marks(text: str) -> str:
    """The words, with one space between them."""
    return " ".join((text if text.isprintable() else _MARKS.sub("", text)).split())


def as_written(text: str) -> str:
    """A message with its line breaks and its indentation, that of the first line too."""
    text = _BLANK_LINES.sub("", text.replace("\r\n", "\n").rstrip())
    return text if "\n" in text else text.strip()


def join_pieces(id: str, pieces: Iterable[Turn], source: Source) -> Dialogue:
    """Join adjacent pieces by one speaker. Pieces with no speaker stay apart; empty ones go."""
    runs: list[tuple[str | None, list[Turn]]] = []
    for piece in pieces:
        speaker = source.name_of(piece.speaker)
        if piece.text and runs and speaker is not None and speaker == runs[-1][0]:
            runs[-1][1].append(piece)
        elif piece.text:
            runs.append((speaker, [piece]))
    return Dialogue(id, tuple(_join(*run) for run in runs))


def namesakes_apart(people: Sequence[tuple[str | None, str | None]]) -> list[str | None]:
    """From ids and names: a second Sam is "Sam (2)". An id that has several names is no one's."""
    known = dict.fromkeys(person for person in people if person[0])
    names, seen, renamed = Counter(id_ for id_, _ in known), Counter[str](), {}
    for id_, name in known:
        if name and names[id_] == 1:
            seen[name] += 1
            renamed[id_] = f"{name} ({seen[name]})" if seen[name] > 1 else name
    return [renamed.get(id_, name) for id_, name in people]


def warn_of_title(lines: Mapping[int, str], source: Source) -> None:
    """Say that these lines, by their numbers, are no part of the conversation."""
    if numbers := [number for number, line in lines.items() if line.strip("-=_* \n")]:
        more = f" and {len(numbers) - 1} more line(s)" if len(numbers) > 1 else ""
        title = quote(without_marks(lines[numbers[0]]))
        source.warn(f"left out as a title: {title}{more}", numbers[0])


def _join(speaker: str | None, run: list[Turn]) -> Turn:
    cues, offset = list[Cue](), 0
    for piece in run:
        if piece.start is not None and (not cues or (piece.start, piece.end) != cues[-1][1:]):
            cues.append(Cue(offset, piece.start, piece.end))
        offset += len(piece.text) + 1
    separator = "\n" if any("\n" in piece.text for piece in run) else " "
    text, start = separator.join([piece.text for piece in run]), cues[0].start if cues else None
    return Turn(speaker, text, start, run[-1].end, run[0].id, cues=tuple(cues) * (len(cues) > 1))

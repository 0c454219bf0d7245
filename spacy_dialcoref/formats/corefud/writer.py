"""From dialogues to CorefUD."""

import re
from collections.abc import Iterable, Iterator
from itertools import count, pairwise

from ...dialogue import Dialogue, Sentence, Turn
from ...errors import DialcorefError, warn
from ..controls import escape_controls
from .escapes import escape_spaces
from .marks import ENTITY_FIELDS, Marks, mark_annotations


def write_corefud(dialogues: Iterable[Dialogue]) -> Iterator[str]:
    """The lines of one file, each with its line break. The dialogues must be tokenised."""
    entity_numbers, sentence_numbers = count(1), count(1)
    for dialogue in dialogues:
        if not dialogue.is_tokenised:
            raise DialcorefError(f"{dialogue.id!r} must be tokenised to be written as CorefUD")
        wordless = sum(not turn.tokens for turn in dialogue.turns)
        if wordless or not dialogue.turns:
            what = f"{wordless} turn(s) of {dialogue.id!r}" if dialogue.words else repr(dialogue.id)
            warn(f"CorefUD: left out {what}, with no words")
        if not dialogue.words:
            continue
        marks = mark_annotations(dialogue, entity_numbers)
        yield from _comments(
            ("newdoc id", dialogue.id),
            ("global.Entity", ENTITY_FIELDS),
            ("layers", " ".join(sorted(dialogue.layers))),
            ("scheme", dialogue.scheme),
        )
        for turn, first in zip(dialogue.turns, dialogue.turn_starts, strict=False):
            if turn.tokens:
                yield from _turn(turn, first, marks, sentence_numbers)


def _comments(*pairs: tuple[str, object]) -> Iterator[str]:
    for name, value in pairs:
        if value is not None:
            yield escape_controls(f"# {name} = {_one_line(str(value))}").rstrip() + "\n"


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _turn(turn: Turn, first: int, marks: Marks, numbers: Iterator[int]) -> Iterator[str]:
    tokens = turn.tokens or ()
    if turn.id is None:
        yield "# newturn\n"
    yield from _comments(
        ("newturn id", turn.id), ("turn_start", turn.start), ("turn_end", turn.end)
    )
    for sentence, following in pairwise(
        [*(turn.sentences or [Sentence(0)]), Sentence(len(tokens))]
    ):
        text = turn.text[tokens[sentence.start][0] : tokens[following.start - 1][1]]
        # In a sentence id, a slash would start the name of a language zone.
        id_ = re.sub(r"[\s/]", "_", sentence.id or f"s{next(numbers)}")
        yield from _comments(("sent_id", id_), ("speaker", turn.speaker), ("text", text))
        for number, index in enumerate(range(sentence.start, following.start), 1):
            misc = marks.get(first + index, {}) | _spacing(turn, index)
            cell = "|".join(f"{name}={value}" for name, value in sorted(misc.items())) or "_"
            form = _one_line(turn.text[slice(*tokens[index])])
            yield escape_controls(f"{number}\t{form}\t_\t_\t_\t_\t0\t_\t_\t{cell}\n")
        yield "\n"


def _spacing(turn: Turn, index: int) -> dict[str, str]:
    tokens = turn.tokens or ()
    start, end = tokens[index]
    is_last = index == len(tokens) - 1
    gap = turn.text[end : None if is_last else tokens[index + 1][0]]
    misc = {"SpacesBefore": escape_spaces(turn.text[:start])} if index == 0 and start else {}
    if gap != ("" if is_last else " "):
        misc |= {"SpacesAfter": escape_spaces(gap)} if gap else {"SpaceAfter": "No"}
    return misc

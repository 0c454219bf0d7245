"""What our two kinds of label file share: a record names an excerpt, and counts its characters."""

import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from ..dialogue import Dialogue, Location
from ..errors import InputError
from .conversations import read_conversations

VERSION = 1


class Positions:
    """A position counts the characters of an excerpt's turns, with one more between two turns."""

    def __init__(self, dialogue: Dialogue) -> None:
        lengths = (len(turn.text) + 1 for turn in dialogue.turns)
        self.turn_starts = list(accumulate(lengths, initial=0))

    def span(self, place: Location) -> list[int]:
        offset = self.turn_starts[place.turn]
        return [offset + place.start, offset + place.end]

    def place(self, start: int, end: int) -> Location:
        turn = bisect_right(self.turn_starts, start) - 1
        return Location(turn, start - self.turn_starts[turn], end - self.turn_starts[turn])

    def sentences(self, starts: Sequence[int]) -> tuple[Location, ...]:
        """One space stands between two sentences."""
        edges = pairwise([*starts, self.turn_starts[-1]])
        return tuple(self.place(start, following - 1) for start, following in edges)


def cut_excerpt(conversation: Dialogue, excerpt: str) -> Dialogue:
    """excerpt: the conversation's id, a colon, and a range of turns such as `0-40`."""
    first, last = map(int, excerpt.rpartition(":")[2].split("-"))
    return Dialogue(excerpt, conversation.turns[first:last])


def dump_record(excerpt: Dialogue, fields: dict[str, Any]) -> str:
    record = {"version": VERSION, "id": excerpt.id, "digest": _digest(excerpt), **fields}
    return json.dumps(record, separators=(",", ":")) + "\n"


def read_excerpts(path: Path, assets: Path) -> Iterator[tuple[Dialogue, dict[str, Any]]]:
    """Each record of a file, with its text from the corpus that the file is named after."""
    conversations = {one.id: one for one in read_conversations(assets, path.stem)}
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        record = json.loads(line)
        if record["version"] != VERSION:
            raise InputError(f"these labels are in format {record['version']}", path, number)
        name = record["id"].rpartition(":")[0]
        if name not in conversations:
            raise InputError(f"{assets} does not hold the conversation {name}", path, number)
        excerpt = cut_excerpt(conversations[name], record["id"])
        if _digest(excerpt) != record["digest"]:
            raise InputError(f"{name} is not the text that was labelled", path, number)
        yield excerpt, record


def _digest(excerpt: Dialogue) -> str:
    return sha256("\n".join(turn.text for turn in excerpt.turns).encode()).hexdigest()[:16]

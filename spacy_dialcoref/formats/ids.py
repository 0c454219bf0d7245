"""Ids for the documents of one corpus file, in which a repeated id hides an earlier document."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..dialogue import Dialogue
from ..errors import DialcorefWarning


def with_distinct_ids(dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
    counts: dict[str, int] = {}
    for dialogue in dialogues:
        id_ = dialogue.id
        while id_ in counts:
            counts[dialogue.id] += 1
            id_ = f"{dialogue.id}-{counts[dialogue.id]}"
        counts[id_] = 1
        if id_ != dialogue.id:
            message = f"two conversations have the id {dialogue.id!r}; one is written as {id_!r}"
            warnings.warn(message, DialcorefWarning, stacklevel=3)
            dialogue = replace(dialogue, id=id_)
        yield dialogue

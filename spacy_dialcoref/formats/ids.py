"""Ids for the conversations of one output, where a repeated id would hide an earlier one."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from ..dialogue import Dialogue
from ..errors import warn


class Ids:
    """Counts ids in a temporary database, which moves to disk as it grows, as a set would not."""

    def __init__(self) -> None:
        self._database = sqlite3.connect("", check_same_thread=False)
        self._database.execute("CREATE TABLE ids (id BLOB PRIMARY KEY, uses) WITHOUT ROWID")

    def use(self, id_: str) -> int:
        """How often the id has been used, with this time."""
        key = [id_.encode(errors="surrogatepass")]
        insert = "INSERT INTO ids VALUES (?, 1) ON CONFLICT (id) DO UPDATE SET uses = uses + 1"
        self._database.execute(insert, key)
        return self._database.execute("SELECT uses FROM ids WHERE id = ?", key).fetchone()[0]

    def distinct(self, dialogue: Dialogue) -> Dialogue:
        id_ = dialogue.id
        while (uses := self.use(id_)) > 1:
            id_ = f"{id_}-{uses}"
        if id_ == dialogue.id:
            return dialogue
        warn(f"two conversations have the id {dialogue.id!r}; one is written as {id_!r}")
        return replace(dialogue, id=id_)

    def close(self) -> None:
        self._database.close()


def with_distinct_ids(dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
    with closing(Ids()) as ids:
        yield from map(ids.distinct, dialogues)

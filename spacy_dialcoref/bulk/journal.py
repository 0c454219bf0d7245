"""What a run has resolved so far, kept in a hidden folder beside its output until that is whole.

Results are found by a digest of the conversation and the settings, not by their position, so a
changed input cannot be given an old result. The output is written anew by each run.
"""

import io
import os
import pickle
import shutil
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from .. import dialogue
from ..dialogue import Dialogue
from ..errors import DialcorefError
from ..files import replacing
from .resolver import Batch, Item

VERSION = 1


class Journal:
    """draft: where to write the output. earlier: how many results earlier runs have left."""

    def __init__(self, database: sqlite3.Connection, settings: str, draft: Path) -> None:
        self.draft = draft
        self._database = database
        # The lock is held until the process ends, however it ends.
        database.executescript(
            "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
            "PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE;"
            "CREATE TABLE IF NOT EXISTS settings (value TEXT);"
            "CREATE TABLE IF NOT EXISTS results (key BLOB UNIQUE, value BLOB); COMMIT;"
        )
        wanted = (f"{VERSION} {sha256(ascii(settings).encode()).hexdigest()}",)
        self.is_outdated = database.execute("SELECT * FROM settings").fetchone() != wanted
        self.earlier = self.count()
        self._wanted = wanted

    def count(self) -> int:
        return self._database.execute("SELECT max(rowid) FROM results").fetchone()[0] or 0

    def mark(self, item: Item) -> Item:
        """Give an item its key, and take its conversation away if that is already resolved."""
        key = sha256(ascii(item.value).encode()).digest()
        query = "SELECT 1 FROM results WHERE key = ? AND rowid <= ?"
        can_have = self.earlier and not self.is_outdated
        has = can_have and self._database.execute(query, (key, self.earlier)).fetchone()
        return Item(item.source, None if has else item.value, key)

    def save(self, batch: Batch) -> None:
        # `replace` leaves the cached properties behind.
        rows = [
            (item.key, zlib.compress(pickle.dumps(replace(item.value), 4), 1))
            for item in batch
            if isinstance(item.value, Dialogue)
        ]
        with self._database:
            # Only now, so that a mistyped --model does not cost the work of the right one.
            if rows and self.is_outdated:
                self._database.execute("DELETE FROM results")
                self._database.execute("DELETE FROM settings")
                self._database.execute("INSERT INTO settings VALUES (?)", self._wanted)
                self.is_outdated, self.earlier = False, 0
            self._database.executemany("INSERT OR IGNORE INTO results VALUES (?, ?)", rows)

    def fetch(self, key: bytes) -> Dialogue:
        row = self._database.execute("SELECT value FROM results WHERE key = ?", (key,)).fetchone()
        return _Unpickler(io.BytesIO(zlib.decompress(row[0]))).load()


@contextmanager
def journalled(output: Path, settings: str) -> Iterator[Journal]:
    """The journal's draft takes the place of `output` if the block ends without error."""
    target = output.resolve()
    folder = target.with_name(f".{target.name}.resume")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(output)) from None
    is_needed = True
    try:
        with closing(sqlite3.connect(folder / "journal.sqlite", timeout=0)) as database:
            journal = Journal(database, settings, folder / "draft")
            # A kill leaves half a draft, which may be as large as the output, and the private
            # folder in which a writer was making it.
            for path in folder.iterdir():
                if path.is_dir():
                    shutil.rmtree(path)
                elif not path.name.startswith("journal."):
                    path.unlink()
            try:
                with replacing(target, journal.draft):
                    yield journal
                is_needed = False
            finally:
                is_needed = is_needed and journal.count() > 0
    except (sqlite3.DatabaseError, zlib.error, pickle.UnpicklingError) as error:
        if "locked" in str(error):
            raise DialcorefError(f"{output}: another run is writing this file") from None
        is_damaged = not isinstance(error, sqlite3.OperationalError)
        advice = "; delete this folder to start over" if is_damaged else ""
        raise DialcorefError(f"{folder}: cannot keep the run's results: {error}{advice}") from None
    finally:
        if not is_needed:
            shutil.rmtree(folder, ignore_errors=True)


class _Unpickler(pickle.Unpickler):
    """Builds our plain data and nothing else, whoever wrote the file."""

    def find_class(self, module: str, name: str) -> Any:
        # Whichever classes the data model has, and nothing that it only imports.
        found = vars(dialogue).get(name) if module == dialogue.__name__ else None
        if not isinstance(found, type) or found.__module__ != module:
            raise pickle.UnpicklingError(f"{module}.{name} is not part of a conversation")
        return found

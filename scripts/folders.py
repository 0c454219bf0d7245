"""Replacing a folder so that a failure leaves the old one as it was."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """Give a path that does not exist yet, which takes the place of `path` after the block."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
        draft, old = Path(scratch, "new"), Path(scratch, "old")
        yield draft
        if path.exists():
            path.rename(old)
        try:
            draft.rename(path)
        except OSError:
            shutil.move(old, path)
            raise

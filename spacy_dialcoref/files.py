"""Writing a file or a folder so that a failure leaves the old one as it was."""

import errno
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from zlib import crc32

_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# Some network file systems have none, and must still be written to.
_NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP)


@contextmanager
def replacing(path: str | os.PathLike[str], draft: Path | None = None) -> Iterator[Path]:
    """Give a path to write to, which takes the place of `path` if the block ends without error.

    Missing folders are made. A link is followed, and a device or a pipe is written directly.
    While the block lasts, a second writer gets a BlockingIOError.
    draft: the path to give, for a caller that has a private folder of its own.
    """
    target, folder, held = Path(path), None, ExitStack()
    try:
        if target.exists() and not target.is_file():
            yield target
            return
        target = target.resolve()
        _check_writable(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        held.enter_context(_sole_writer(target, path))
        if draft is None:
            # Beside the target, since a rename is atomic only within one file system. The name is
            # fixed, so that the next try clears away what a kill left.
            folder = _beside(target, "part")
            draft = folder / f"{os.urandom(6).hex()}{target.suffix}"
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(mode=0o700)
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        _flush(draft)
        draft.replace(target)
    except OSError as error:
        # A full disk names no file, and the draft's name means nothing to the user.
        is_full = error.filename is None and error.errno in _FULL
        if is_full or (draft and str(error.filename) in (str(draft), str(draft.parent))):
            raise OSError(error.errno, os.strerror(error.errno or 0), os.fspath(path)) from None
        raise
    finally:
        with held, suppress(OSError):
            if draft:
                draft.unlink(missing_ok=True)
            if folder:
                folder.rmdir()


def write_file(path: Path, content: str | bytes) -> None:
    """Replace a file with this content. Text is written as UTF-8."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode() if isinstance(content, str) else content)


def _beside(target: Path, ending: str) -> Path:
    return target.with_name(f".{crc32(os.fsencode(target.name)):08x}.{ending}")


@contextmanager
def _sole_writer(target: Path, name: str | os.PathLike[str]) -> Iterator[None]:
    """Hold a lock that ends with the process, however that ends."""
    lock = _beside(target, "lock")
    with ExitStack() as stack:
        try:
            if sys.platform == "win32":
                stack.callback(os.close, os.open(lock, os.O_CREAT | os.O_EXCL | os.O_TEMPORARY))
            else:
                import fcntl

                file = os.open(lock, os.O_CREAT | os.O_RDWR | os.O_NOFOLLOW, 0o666)
                stack.callback(os.close, file)
                try:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                except OSError as error:
                    if error.errno not in _NO_LOCKS:
                        raise
                # Its last holder may have removed it since it was opened.
                if not (lock.exists() and os.path.samestat(os.fstat(file), lock.stat())):
                    raise BlockingIOError
                stack.callback(lock.unlink, missing_ok=True)
        except (BlockingIOError, FileExistsError):
            raise OSError(
                errno.EAGAIN, "another run is writing this file", os.fspath(name)
            ) from None
        except OSError as error:
            raise OSError(error.errno, error.strerror, os.fspath(name)) from None
        yield


def _check_writable(path: str | os.PathLike[str]) -> None:
    """A rename asks only the folder's leave, and would replace a read-only file."""
    file = Path(path)
    if file.is_file() and not (file.stat().st_mode & 0o222 and os.access(file, os.W_OK)):
        raise PermissionError(errno.EACCES, "this file is read-only", os.fspath(path))


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """The same for a folder, which the block makes. Under its name, it is whole or it is absent."""
    # Fixed names, so that the next try clears away what a kill left.
    draft, old = (path.with_name(f".{path.name}.{age}") for age in ("new", "old"))
    path.parent.mkdir(parents=True, exist_ok=True)
    with _sole_writer(path, path):
        shutil.rmtree(draft, ignore_errors=True)
        try:
            yield draft
            for file in filter(Path.is_file, draft.rglob("*")):
                _flush(file)
            if path.exists():
                shutil.rmtree(old, ignore_errors=True)
                path.rename(old)
            draft.rename(path)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
            if old.exists() and not path.exists():
                old.rename(path)
            shutil.rmtree(old, ignore_errors=True)


def _flush(file: Path) -> None:
    with file.open("rb+") as written:
        os.fsync(written.fileno())

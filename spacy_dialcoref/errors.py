"""The errors and warnings that a user can act on."""

import warnings
from os import PathLike


class DialcorefError(ValueError):
    """A mistake in the input or the set-up. The command line prints it with no traceback."""


class InputError(DialcorefError):
    """Input that cannot be read. The message is `file:line: cause`, as far as those are known."""

    def __init__(
        self, cause: str, source: str | PathLike[str] | None = None, line: int | None = None
    ) -> None:
        super().__init__(cause, source, line)
        self.cause = cause
        self.source = source
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.source, self.line) if part is not None)
        return f"{place}: {self.cause}" if place else self.cause


class DialcorefWarning(UserWarning):
    """Something was left out or changed, and the work went on."""


def warn(message: str) -> None:
    warnings.warn(message, DialcorefWarning, stacklevel=3)

"""Running a script's main function as a command."""

import sys
from collections.abc import Callable

import typer

from spacy_dialcoref.errors import DialcorefError


def run(main: Callable[..., object]) -> None:
    """A user's mistake gets one message, and no traceback."""
    try:
        typer.run(main)
    except (DialcorefError, OSError) as error:
        sys.exit(str(error))

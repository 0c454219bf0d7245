"""The bracket notation in spaCy's tokens, ready to train on."""

import io
from collections.abc import Iterator
from os import PathLike

from ..annotations.tokenizer import tokenise
from ..dialogue import Dialogue
from ..errors import InputError
from ..formats import read
from ..formats.markup import read_notation
from ..formats.source import Source


def read_markup(path: str | PathLike[str]) -> Iterator[Dialogue]:
    try:
        return iter(list(read(path, format="markup", tokenise=tokenise)))
    except OSError as error:
        raise InputError(error.strerror or str(error), path) from None


def parse_markup(text: str, source: str = "<string>") -> Iterator[Dialogue]:
    lines = io.StringIO(text.removeprefix("\ufeff"), newline=None)
    return read_notation(lines, Source(source, tokenise=tokenise))

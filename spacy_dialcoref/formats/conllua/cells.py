"""The columns of a row, and the bracket notation inside a cell."""

import re
from collections.abc import Iterable
from typing import NamedTuple
from urllib.parse import quote, unquote

from ...errors import InputError

COLUMNS = (
    *("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC"),
    *("IDENTITY", "BRIDGING", "DISCOURSE_DEIXIS", "REFERENCE", "NOM_SEM"),
)
FORM, IDENTITY, BRIDGING, DEIXIS, REFERENCE, NOM_SEM = 1, 10, 11, 12, 13, 14
EMPTY = "_"
NON_REFERRING_SUFFIX = "-Pseudo"
STRUCTURAL_NAMES = frozenset({"EntityID", "MarkableID", "ElementOf"})
NOM_SEM_NAMES = frozenset({"Entity_Type", "Genericity"})

_RESERVED = re.compile(r"[\s()|=@%]")
_RESERVED_IN_LISTS = re.compile(r"[\s()|=@%,]")


class Bracket(NamedTuple):
    """A range of tokens, and the text after its opening bracket."""

    start: int
    end: int
    text: str


def parse_cell(cell: str) -> list[dict[str, str] | None]:
    """The brackets of a cell in order: the fields of each opening, and None for each closing."""
    before, *openings = cell.split("(")
    if before.strip(")"):
        raise InputError(f"expected '_' or brackets, found {cell[:40]!r}")
    brackets: list[dict[str, str] | None] = [None] * len(before)
    for opening in openings:
        # The format's proposal joins openings with "@"; the corpora do not.
        opening = opening.removesuffix("@")
        text = opening.rstrip(")")
        if ")" in text:
            raise InputError(f"text follows a closing bracket in {opening[:40]!r}")
        brackets.append(dict(item.partition("=")[::2] for item in text.split("|") if item))
        brackets += [None] * (len(opening) - len(text))
    return brackets


def required(fields: dict[str, str], name: str) -> str:
    if not fields.get(name):
        raise InputError(f"a markable has no {name}")
    return unquote(fields[name])


def format_cells(brackets: Iterable[Bracket]) -> dict[int, str]:
    """The cell of each token that has one. The brackets must not cross."""
    cells: dict[int, str] = {}
    for start, end, text in sorted(brackets, key=lambda bracket: (bracket.start, -bracket.end)):
        cells[start] = f"{cells.get(start, '')}({text}"
        if end == start + 1:
            cells[start] += ")"
        else:
            # The official scorer only reads closings that come before a cell's openings.
            cells[end - 1] = cells.get(end - 1, "") + ")"
    return cells


def format_fields(fields: Iterable[tuple[str, str]]) -> str:
    return "|".join(f"{_escape(name)}={_escape(value)}" for name, value in fields)


def format_list(name: str, values: Iterable[str]) -> str:
    return f"{name}={','.join(_escape(value, _RESERVED_IN_LISTS) for value in values)}"


def _escape(text: str, reserved: re.Pattern[str] = _RESERVED) -> str:
    return reserved.sub(lambda match: quote(match[0]), text)

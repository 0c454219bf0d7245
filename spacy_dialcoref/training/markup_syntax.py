"""The lines of the bracket notation, split into plain text and the marks on it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..errors import InputError

DEFAULT_RELATION = "undersp-rel"
RELATIONS = (
    *("poss", "poss-inv", "subset", "subset-inv", "element", "element-inv", "other"),
    DEFAULT_RELATION,
)

_NAME = r"[^\s=>^+:|{}\[\]\\]+"
_HEADER = re.compile(r"#\s*id\s*=(.*)")
_TURN = re.compile(r"([^:|{}\[\]]+):(?:\s+(.*))?")
_PIECE = re.compile(
    r"\\(?P<escaped>[\[\]|{}\\])|(?P<open>\[)|(?:\|(?P<label>[^\[\]]*))?(?P<close>\])"
    rf"|\s*\{{(?P<tag>{_NAME})\}}$|(?P<stray>[|{{}}])|(?P<plain>.)"
)
_LABEL = re.compile(rf"({_NAME})?((?:[=^]{_NAME}(?:\+{_NAME})*|>{_NAME}(?::{_NAME})?)*)")
_LINK = re.compile(r"([=>^])([^=>^]+)")


@dataclass(frozen=True)
class Mark:
    """One pair of brackets: character offsets into its line's plain text, and its label."""

    start: int
    end: int
    entity: str | None = None
    members: tuple[str, ...] = ()
    anchor: str | None = None
    relation: str = DEFAULT_RELATION
    tags: tuple[str, ...] = ()
    referring: bool = True


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    marks: tuple[Mark, ...]
    tag: str | None


@dataclass
class Block:
    """One dialogue, as a speaker and their lines for each turn."""

    id: str
    number: int
    turns: list[tuple[str, list[Line]]] = field(default_factory=list)


def split_blocks(text: str, source: str) -> Iterator[Block]:
    block = None
    for number, raw in enumerate(re.split(r"\r\n?|\n", text.removeprefix("\ufeff")), 1):
        raw = raw.rstrip()
        if header := _HEADER.fullmatch(raw):
            if block:
                yield block
            block = Block(header[1].strip(), number)
        elif raw and not raw.startswith("#"):
            try:
                _add_line(block, raw, number)
            except InputError as error:
                raise InputError(error.cause, source, number) from None
    if block:
        yield block


def _add_line(block: Block | None, raw: str, number: int) -> None:
    if block is None:
        raise InputError("text before the first '# id = ' line")
    if not raw[0].isspace():
        turn = _TURN.fullmatch(raw)
        if not turn:
            raise InputError("expected 'Name: text', or an indented sentence")
        block.turns.append((turn[1].strip(), []))
        raw = turn[2] or ""
    elif not block.turns:
        raise InputError("an indented sentence before the first turn")
    if raw:
        block.turns[-1][1].append(_parse_line(raw.strip(), number))


def _parse_line(raw: str, number: int) -> Line:
    text, tag = "", None
    opened: list[int] = []
    marks: dict[tuple[int, int], Mark] = {}
    for piece in _PIECE.finditer(raw):
        if piece["open"]:
            opened.append(len(text))
        elif piece["close"]:
            if not opened:
                raise InputError("unbalanced brackets: ']' closes nothing")
            start = opened.pop()
            words = text[start:]
            if not words or words != words.strip():
                raise InputError(f"the mention {words!r} is empty, or has a space at its edge")
            if (start, len(text)) in marks:
                raise InputError(f"the mention {words!r} is marked twice")
            marks[start, len(text)] = _parse_mark(start, len(text), piece["label"] or "")
        elif piece["tag"]:
            tag = piece["tag"]
        elif piece["stray"] == "|" and opened:
            raise InputError("unbalanced brackets: the label after '|' must end with ']'")
        elif piece["stray"]:
            raise InputError(f"unexpected '{piece[0]}': write '\\{piece[0]}' to keep it as text")
        else:
            text += piece["escaped"] or piece["plain"]
    if opened:
        raise InputError("unbalanced brackets: '[' is not closed on its line")
    if not text:
        raise InputError(f"the tag {tag!r} has no sentence on its line")
    ordered = sorted(marks.values(), key=lambda mark: (mark.start, -mark.end))
    return Line(number, text, tuple(ordered), tag)


def _parse_mark(start: int, end: int, label: str) -> Mark:
    if label == "-":
        return Mark(start, end, referring=False)
    match = _LABEL.fullmatch(label)
    pairs = _LINK.findall(label)
    links = dict(pairs)
    if not match or match[1] == "-" or len(links) < len(pairs):
        raise InputError(
            f"cannot read the label {label!r}: expected '-' alone, "
            "or an id and at most one each of '=a+b', '>anchor:relation' and '^tag'"
        )
    anchor, _, relation = links.get(">", "").partition(":")
    if relation and relation not in RELATIONS:
        raise InputError(f"unknown relation {relation!r}: expected one of {', '.join(RELATIONS)}")
    return Mark(
        start,
        end,
        entity=match[1],
        members=tuple(links["="].split("+")) if "=" in links else (),
        anchor=anchor or None,
        relation=relation or DEFAULT_RELATION,
        tags=tuple(links["^"].split("+")) if "^" in links else (),
    )

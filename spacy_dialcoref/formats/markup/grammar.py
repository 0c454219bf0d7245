"""The lines of the bracket notation, split into plain text and the marks on it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import NamedTuple

from ...errors import InputError

DEFAULT_RELATION = "undersp-rel"
RELATIONS = (
    *("poss", "poss-inv", "subset", "subset-inv", "element", "element-inv", "other", "other-inv"),
    DEFAULT_RELATION,
)
SENTENCE_START = "{+}"

_CODE = r"\\u[0-9A-F]{4}"
_ESCAPE = rf"\\[\[\]|{{}}\\]|{_CODE}"
_NAME = rf"(?>(?:[^\s=>^+:|{{}}\[\]\\]|{_CODE})+)"
_SETTING = re.compile(r"#\s*(id|layers|scheme)\s*=(.*)")
_TURN = re.compile(rf"((?>(?:{_ESCAPE}|[^:|{{}}\[\]])*)):(?:\s+(.*))?")
_PIECE = re.compile(
    rf"(?P<escape>{_ESCAPE})|(?P<open>\[)|(?:\|(?P<label>[^\[\]]*+))?(?P<close>\])"
    rf"|(?P<sentence>\{{\+\}})|(?<!\s)\s*+\{{(?P<tag>{_NAME})\}}$|(?P<stray>[|{{}}])|\w+|."
)
_LABEL = re.compile(
    rf"({_NAME})?(:-)?(:\?)?((?:[=^]{_NAME}(?:\+{_NAME})*|>{_NAME}(?::{_NAME}){{0,2}})*)"
)
_LINK = re.compile(r"([=>^])([^=>^]+)")


class Anchor(NamedTuple):
    """number: which of the entity's mentions, from 1, if not its latest."""

    entity: str
    relation: str | None
    number: int | None


@dataclass(frozen=True)
class Mark:
    """One pair of brackets: character offsets into its line's plain text, and its label.

    tag: if set, these words are no mention, but something that deixis points at.
    """

    start: int
    end: int
    entity: str | None = None
    members: tuple[str, ...] = ()
    anchors: tuple[Anchor, ...] = ()
    tags: tuple[str, ...] = ()
    referring: bool = True
    checked: bool = True
    tag: str | None = None


@dataclass(frozen=True)
class Line:
    """sentences: the offsets at which they start."""

    number: int
    text: str
    marks: tuple[Mark, ...]
    sentences: tuple[int, ...]


@dataclass
class Block:
    """One dialogue's lines with their numbers, and the settings in its header."""

    number: int
    settings: dict[str, str]
    lines: list[tuple[int, str]] = field(default_factory=list)

    def turns(self, source: str) -> list[tuple[str | None, list[Line]]]:
        turns: list[tuple[str | None, list[Line]]] = []
        for number, raw in self.lines:
            try:
                if not raw[0].isspace():
                    if not (turn := _TURN.fullmatch(raw)):
                        raise InputError("expected 'Name: text', or an indented sentence")
                    turns.append((unescape(turn[1].strip()) or None, []))
                    raw = turn[2] or ""
                elif not turns:
                    raise InputError("an indented sentence before the first turn")
                if raw:
                    turns[-1][1].append(_parse_line(raw.strip(), number))
            except InputError as error:
                raise InputError(error.cause, source, number) from None
        return turns


def opens_notation(lines: Sequence[str]) -> bool:
    comments = map(_SETTING.match, takewhile(lambda line: line.startswith("#"), lines))
    return any(found and found[1] == "id" for found in comments)


def split_blocks(lines: Iterable[str], source: str) -> Iterator[Block]:
    block = None
    for number, raw in enumerate(map(str.rstrip, lines), 1):
        if setting := _SETTING.fullmatch(raw):
            if setting[1] == "id":
                yield from [block] if block else ()
                block = Block(number, {})
            if block and not block.lines:
                block.settings[setting[1]] = unescape(setting[2].strip())
        elif raw and not raw.startswith("#"):
            if block is None:
                raise InputError("text before the first '# id = ' line", source, number)
            block.lines.append((number, raw))
    if block:
        yield block


def unescape(text: str) -> str:
    return re.sub(_ESCAPE, lambda m: chr(int(m[0][2:], 16)) if m[0][2:] else m[0][1], text)


def _parse_line(raw: str, number: int) -> Line:
    text, sentences = "", [0]
    opened: list[int] = []
    marks: dict[tuple[int, int, str | None], Mark] = {}
    for piece in _PIECE.finditer(raw):
        if piece["open"]:
            opened.append(len(text))
        elif piece["close"]:
            if not opened:
                raise InputError("unbalanced brackets: ']' closes nothing")
            mark = _parse_mark(opened.pop(), len(text), piece["label"] or "")
            words = text[mark.start :]
            if not words or words != words.strip():
                raise InputError(f"the mention {words!r} is empty, or has a space at its edge")
            if marks.setdefault((mark.start, mark.end, mark.tag), mark) is not mark:
                raise InputError(f"the mention {words!r} is marked twice")
        elif piece["sentence"]:
            sentences.append(len(text))
        elif tag := piece["tag"]:
            if not text.strip():
                raise InputError(f"the tag {tag!r} has no sentence on its line")
            start, end = len(text) - len(text.lstrip()), len(text.rstrip())
            marks[start, end, tag] = Mark(start, end, tag=tag)
        elif piece["stray"] == "|" and opened:
            raise InputError("unbalanced brackets: the label after '|' must end with ']'")
        elif piece["stray"]:
            raise InputError(f"unexpected '{piece[0]}': write '\\{piece[0]}' to keep it as text")
        else:
            text += unescape(piece[0]) if piece["escape"] else piece[0]
    if opened:
        raise InputError("unbalanced brackets: '[' is not closed on its line")
    ordered = sorted(marks.values(), key=lambda mark: (mark.start, -mark.end))
    return Line(number, text, tuple(ordered), tuple(sentences))


def _parse_mark(start: int, end: int, label: str) -> Mark:
    mark = Mark(start, end)
    if label == "-":
        return replace(mark, referring=False)
    if tag := re.fullmatch(rf"\{{({_NAME})\}}", label):
        return replace(mark, tag=tag[1])
    match = _LABEL.fullmatch(label)
    pairs = _LINK.findall(label)
    anchors = [value for sign, value in pairs if sign == ">"]
    lists = {sign: tuple(value.split("+")) for sign, value in pairs if sign != ">"}
    if not match or match[1] == "-" or len(lists) + len(anchors) < len(pairs):
        raise InputError(
            f"cannot read the label {label!r}: expected '-' alone, "
            "or an id, any '>anchor:relation', and at most one each of '=a+b' and '^tag'"
        )
    return replace(
        mark,
        entity=match[1],
        members=lists.get("=", ()),
        anchors=tuple(map(_parse_anchor, anchors)),
        tags=lists.get("^", ()),
        referring=not match[2],
        checked=not match[3],
    )


def _parse_anchor(written: str) -> Anchor:
    entity, *rest = written.split(":")
    number = int(rest.pop()) if rest and re.fullmatch("[1-9][0-9]{0,8}", rest[-1]) else None
    relation = ":".join(rest) or DEFAULT_RELATION
    if relation not in (*RELATIONS, "?"):
        raise InputError(f"unknown relation {relation!r}: expected one of {', '.join(RELATIONS)}")
    return Anchor(entity, None if relation == "?" else relation, number)

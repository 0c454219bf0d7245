"""Read CONLL-UA, a document at a time."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import PurePath

from ...dialogue import LAYERS, Dialogue, Sentence, Turn
from ...errors import InputError
from ..controls import unescape_controls
from ..source import Skip, refuse
from ..tokens import spaced_tokens
from .cells import BRIDGING, COLUMNS, DEIXIS, EMPTY, FORM, IDENTITY, NOM_SEM, REFERENCE
from .markables import BridgingColumn, EntityColumn, warn_at

_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\b)?\s*=?\s*(.*)", re.DOTALL)
_NO_SYNTAX = [EMPTY] * (IDENTITY - FORM - 1)


def read_conllua(lines: Iterable[str], source: str, skip: Skip = refuse) -> Iterator[Dialogue]:
    """Yield each document as soon as it ends. `source` names the input in messages."""
    document = _Document(source)
    count = 1
    warned = False
    number = 0
    for number, line in enumerate(map(unescape_controls, lines), 1):
        line = line.strip()
        if line[:1] == "#" and (match := _NEW_DOCUMENT.match(line)):
            # Tokens before the first header belong to the first document.
            if document.id is not None or document.is_bad:
                yield from _finish(document, source, number, skip)
                document = _Document(source)
                count += 1
            document.id = match[1] or f"{PurePath(source).stem}-{count}"
            continue
        if document.is_bad:
            continue
        try:
            if not line:
                document.end_sentence()
            elif line[0] != "#":
                row = _split_row(line)
                document.add_row(row, number)
                if not warned and (
                    row[FORM + 1 : IDENTITY] != _NO_SYNTAX or row[REFERENCE] != EMPTY
                ):
                    warn_at("the columns LEMMA to MISC and REFERENCE are not kept", source, number)
                    warned = True
            else:
                name, _, value = line[1:].partition("=")
                document.add_comment(name.strip(), value.strip())
        except InputError as error:
            refusal = InputError(error.cause, source, error.line or number)
            # With the columns in other places, no document can be read.
            if line[0] == "#":
                raise refusal from None
            document.is_bad = True
            skip(refusal)
    if document.id is not None or document.length:
        yield from _finish(document, source, number, skip)


def _finish(document: _Document, source: str, line: int, skip: Skip) -> list[Dialogue]:
    try:
        return [] if document.is_bad else [document.finish()]
    except InputError as error:
        skip(InputError(error.cause, source, error.line or line))
        return []


def _split_row(line: str) -> list[str]:
    row = line.split()
    # With tabs a token may hold a space. The corpora pad with spaces, and leave NOM_SEM blank.
    if NOM_SEM - 1 <= line.count("\t") < len(row) - 1:
        row = [cell.strip() or EMPTY for cell in line.split("\t")]
    if len(row) <= IDENTITY:
        raise InputError(f"a CONLL-UA row has {len(COLUMNS)} columns, but this has {len(row)}")
    return row + [EMPTY] * (len(COLUMNS) - len(row))


@dataclass
class _OpenTurn:
    id: str | None = None
    speaker: str | None = None
    words: list[str] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)

    def finish(self) -> Turn:
        text, tokens = " ".join(self.words), spaced_tokens(self.words)
        return Turn(self.speaker, text, id=self.id, tokens=tokens, sentences=tuple(self.sentences))


class _Document:
    def __init__(self, source: str) -> None:
        self.id: str | None = None
        self.length = 0
        self.is_bad = False
        self._source = source
        self._turns: list[_OpenTurn] = []
        self._heading: dict[str, str] = {}
        self._in_sentence = False
        self._identity = EntityColumn(COLUMNS[IDENTITY], source)
        self._deixis = EntityColumn(COLUMNS[DEIXIS], source)
        self._bridging = BridgingColumn(source)
        self._layers: frozenset[str] | None = None
        self._scheme: str | None = None

    def end_sentence(self) -> None:
        self._in_sentence = False

    def add_comment(self, name: str, value: str) -> None:
        if name in ("turn_id", "speaker", "setting", "sent_id"):
            if name == "turn_id" and self._heading.keys() & {"turn_id", "setting"}:
                self._start_turn()  # The turn before this one has no tokens.
            self._heading[name] = value
            self.end_sentence()
        elif name == "annotated_layers":
            self._layers = LAYERS.intersection(value.split())
        elif name == "annotation_scheme":
            self._scheme = value or None
        elif name == "global.columns":
            for index, column in enumerate(value.split()):
                if column in COLUMNS[IDENTITY:REFERENCE] and index != COLUMNS.index(column):
                    expected = COLUMNS.index(column) + 1
                    raise InputError(f"{column} must be column {expected}, not {index + 1}")

    def add_row(self, row: list[str], line: int) -> None:
        if not self._in_sentence:
            sentence_id = self._heading.get("sent_id") or None
            self._start_turn()
            self._turns[-1].sentences.append(Sentence(len(self._turns[-1].words), sentence_id))
            self._in_sentence = True
        self._turns[-1].words.append(row[FORM])
        if row[IDENTITY] != EMPTY:
            self._identity.add(row[IDENTITY], self.length, line)
        if row[BRIDGING] != EMPTY:
            self._bridging.add(row[BRIDGING], line)
        if row[DEIXIS] != EMPTY:
            self._deixis.add(row[DEIXIS], self.length, line)
        if "(" in row[NOM_SEM]:
            self._identity.describe(row[NOM_SEM])
        self.length += 1

    def finish(self) -> Dialogue:
        if "turn_id" in self._heading:
            self._start_turn()
        entities, mentions = self._identity.finish()
        chains, _ = self._deixis.finish()
        layers = self._layers
        if layers is None:
            layers = LAYERS if entities or chains else frozenset()
        return Dialogue(
            self.id or PurePath(self._source).stem,
            tuple(turn.finish() for turn in self._turns),
            entities,
            chains,
            self._bridging.finish(mentions),
            layers,
            self._scheme,
        )

    def _start_turn(self) -> None:
        """Start a turn, unless the comments above this sentence continue the last one."""
        heading, self._heading = self._heading, {}
        turn = _OpenTurn(heading.get("turn_id") or None, heading.get("speaker") or None)
        last = self._turns[-1] if self._turns else None
        if (
            last is None
            or "setting" in heading
            or ("turn_id" in heading and (turn.id is None or turn.id != last.id))
            or ("speaker" in heading and turn.speaker != last.speaker)
        ):
            self._turns.append(turn)

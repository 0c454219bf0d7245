"""CoNLL-U as documents, sentences and nodes, with nothing yet made of the MISC column."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import PurePath

from ...errors import InputError
from ..controls import unescape_controls
from ..source import Skip, quote, refuse

_NODE_ID = re.compile(r"[0-9]{1,9}([-.][0-9]{1,9})?")


@dataclass(frozen=True, slots=True)
class Node:
    """A word (id `3`), a multiword token (`3-4`) or an empty node (`3.1`)."""

    id: str
    form: str
    lemma: str
    upos: str
    xpos: str
    head: str
    relation: str
    misc: dict[str, str]
    line: int

    @property
    def is_word(self) -> bool:
        return self.id.isdigit()


@dataclass(slots=True)
class Block:
    """A sentence. A comment with no `=` has the empty string as its value."""

    line: int
    comments: dict[str, str] = field(default_factory=dict)
    nodes: list[Node] = field(default_factory=list)
    error: InputError | None = None

    @property
    def words(self) -> list[Node]:
        return [node for node in self.nodes if node.is_word]


@dataclass(frozen=True, slots=True)
class Document:
    """entity_fields: the `global.Entity` in force, which a file need declare only once."""

    id: str
    source: str
    entity_fields: tuple[str, ...]
    blocks: list[Block]


def read_documents(lines: Iterable[str], source: str, skip: Skip = refuse) -> Iterator[Document]:
    for document in _documents(lines, source):
        if error := next((block.error for block in document.blocks if block.error), None):
            skip(error)
        else:
            yield document


def _documents(lines: Iterable[str], source: str) -> Iterator[Document]:
    document, count = None, 0
    fields: tuple[str, ...] = ()
    for block in _blocks(lines, source):
        comments = block.comments
        if "global.Entity" in comments:
            fields = tuple(comments["global.Entity"].split("-"))
            if not {"eid", "GRP"} & set(fields):
                raise InputError("global.Entity names neither eid nor GRP", source, block.line)
        if document is None or "newdoc" in comments or "newdoc id" in comments:
            if document is not None:
                yield document
            count += 1
            name = PurePath(source).stem + (f"-{count}" if count > 1 else "")
            document = Document(comments.get("newdoc id") or name, source, fields, [])
        document.blocks.append(block)
    if document is not None:
        yield document


def _blocks(lines: Iterable[str], source: str) -> Iterator[Block]:
    block = None
    for number, line in enumerate(chain(lines, [""]), 1):
        line = unescape_controls(line.rstrip("\r\n"))
        is_comment = line.startswith("#")
        if block and (block.nodes or block.error) and (is_comment or not line.strip()):
            try:
                _check_numbering(block, source)
            except InputError as error:
                block.error = block.error or error
            yield block
            block = None
        if not line.strip():
            continue
        block = block or Block(number)
        if is_comment:
            name, _, value = line[1:].partition("=")
            block.comments[name.strip()] = value.strip()
        elif not block.error:
            try:
                block.nodes.append(_node(line, source, number))
            except InputError as error:
                block.error = error
    if block and "sent_id" in block.comments:
        block.error = InputError("the file ends in a sentence with no words", source, block.line)
        yield block


def _node(line: str, source: str, number: int) -> Node:
    cells = line.rstrip().split("\t")
    if len(cells) != 10:
        raise InputError(f"expected 10 columns with tabs between, got {len(cells)}", source, number)
    id_, form, lemma, upos, xpos, _, head, relation, _, misc = cells
    if not _NODE_ID.fullmatch(id_):
        raise InputError(f"{quote(id_)} is not a word's number", source, number)
    if not form.strip():
        raise InputError("the word is empty", source, number)
    pairs = (item.partition("=") for item in misc.split("|") if item != "_")
    values = {name: value for name, _, value in pairs}
    return Node(id_, form.strip(), lemma, upos, xpos, head, relation, values, number)


def read_number(text: str, what: str, source: str, line: int) -> float:
    """Python also reads "nan" and "inf", which JSON cannot hold."""
    with suppress(ValueError):
        if abs(number := float(text)) < 1e300:
            return number
    raise InputError(f"{what} is not a number: {quote(text)}", source, line)


def _check_numbering(block: Block, source: str) -> None:
    words = block.words
    if not words:
        raise InputError("the sentence has no words", source, block.line)
    for expected, word in enumerate(words, 1):
        if int(word.id) != expected:
            raise InputError(f"expected word {expected}, got word {word.id}", source, word.line)
    for node in block.nodes:
        first, _, last = node.id.partition("-")
        if last and not 1 <= int(first) <= int(last) <= len(words):
            raise InputError(f"the sentence has no words {node.id}", source, node.line)

"""The CoNLL-2012 format of OntoNotes: speakers and identity coreference, with no singletons."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby

from ..dialogue import Dialogue, Entity, Mention, Sentence, Turn, opening_order
from ..errors import InputError
from .source import Skip, refuse
from .tokens import spaced_tokens

_BEGIN = re.compile(r"#\s*begin document\s*\(?(.*?)\)?(?:;\s*part\s+(\d{1,9}))?;?")
_END = re.compile(r"#\s*end document")
_BRACKET = re.compile(r"(\(?)(\d+)(\)?)")
_WORD, _SPEAKER, _COLUMNS = 3, 9, 12
# The treebank's stand-ins for brackets and quotation marks, and its marks of speech's punctuation.
_ESCAPES = {
    **{"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"},
    **{"``": '"', "''": '"', "/.": ".", "/?": "?", "/-": "-"},
}


def read_conll2012(lines: Iterable[str], source: str, skip: Skip = refuse) -> Iterator[Dialogue]:
    """One dialogue for each part of a document, since no chain crosses parts."""
    part, is_skipping = None, False
    for number, line in enumerate(lines, 1):
        line = line.strip()
        if begin := _BEGIN.fullmatch(line):
            if part:
                skip(InputError("this document has no '#end document'", source, part.line))
            part = _Part(f"{begin[1]}_{int(begin[2])}" if begin[2] else begin[1], source, number)
            is_skipping = False
            continue
        try:
            if part is None:
                if line and not line.startswith("#") and not is_skipping:
                    raise InputError("expected '#begin document'", source, number)
            elif _END.match(line):
                yield part.finish()
                part = None
            elif not line:
                part.in_sentence = False
            elif not line.startswith("#"):
                part.add_row(line.split(), number)
        except InputError as error:
            part, is_skipping = None, True
            skip(error)
    if part:
        skip(InputError("this document has no '#end document'", source, part.line))


class _Part:
    def __init__(self, id_: str, source: str, line: int) -> None:
        self.line = line
        self.in_sentence = False
        self._id, self._source = id_, source
        self._sentences: list[tuple[str | None, list[str]]] = []
        self._length = 0
        self._mentions: dict[str, set[Mention]] = defaultdict(set)
        self._unclosed: dict[str, list[tuple[int, int]]] = defaultdict(list)

    def add_row(self, row: list[str], line: int) -> None:
        if len(row) < _COLUMNS:
            cause = f"a CoNLL-2012 row has at least {_COLUMNS} columns, but this has {len(row)}"
            raise InputError(cause, self._source, line)
        if row[_WORD] == "[WORD]":
            cause = "this is a skeleton file with no words: fill it in from OntoNotes first"
            raise InputError(cause, self._source, line)
        if not self.in_sentence:
            speaker = row[_SPEAKER].strip("-_").replace("_", " ")
            self._sentences.append((speaker or None, []))
            self.in_sentence = True
        self._sentences[-1][1].append(_ESCAPES.get(row[_WORD], row[_WORD]))
        if row[-1] not in ("-", "_"):
            for bracket in row[-1].split("|"):
                self._add_bracket(bracket, line)
        self._length += 1

    def _add_bracket(self, bracket: str, line: int) -> None:
        match = _BRACKET.fullmatch(bracket)
        if not match or not (match[1] or match[3]):
            raise InputError(f"{bracket!r} is not a coreference bracket", self._source, line)
        opens, id_, closes = match.groups()
        if opens:
            self._unclosed[id_].append((self._length, line))
        if closes:
            if not self._unclosed[id_]:
                cause = f"a mention of {id_} is closed but was not opened"
                raise InputError(cause, self._source, line)
            self._mentions[id_].add(Mention(self._unclosed[id_].pop()[0], self._length + 1))

    def finish(self) -> Dialogue:
        for id_, openings in self._unclosed.items():
            if openings:
                cause = f"a mention of {id_} is opened but never closed"
                raise InputError(cause, self._source, openings[0][1])
        entities = (
            Entity(id_, tuple(sorted(mentions, key=opening_order)))
            for id_, mentions in self._mentions.items()
        )
        return Dialogue(
            self._id,
            tuple(
                _turn(speaker, [words for _, words in sentences])
                for speaker, sentences in groupby(self._sentences, key=lambda pair: pair[0])
            ),
            tuple(sorted(entities, key=lambda entity: opening_order(entity.mentions[0]))),
            layers=frozenset({"mentions", "identity"}),
            scheme="ontonotes",
        )


def _turn(speaker: str | None, sentences: list[list[str]]) -> Turn:
    words = [word for sentence in sentences for word in sentence]
    starts = map(Sentence, accumulate(map(len, sentences[:-1]), initial=0))
    return Turn(speaker, " ".join(words), tokens=spaced_tokens(words), sentences=tuple(starts))

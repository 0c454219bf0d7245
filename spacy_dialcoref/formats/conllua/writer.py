"""Write CONLL-UA that the official scorer can read."""

import re
from collections.abc import Iterable, Iterator

from ...dialogue import LAYERS, Dialogue, Sentence
from ...errors import DialcorefError
from ..controls import escape_controls
from .cells import COLUMNS, EMPTY, FORM, IDENTITY
from .layout import Names, annotation_columns, warn_about

_NO_SYNTAX = [EMPTY] * (IDENTITY - FORM - 1)
_LINE_BREAKS = re.compile(r"[\n\r\v\f\x1c-\x1f\x85\u2028\u2029]+")


def write_conllua(dialogues: Iterable[Dialogue]) -> Iterator[str]:
    """Yield the text of each dialogue, the first with the file's header. They must be tokenised."""
    header = f"# global.columns = {' '.join(COLUMNS)}\n"
    for dialogue in dialogues:
        if not dialogue.is_tokenised:
            raise DialcorefError(f"Conversation {dialogue.id!r} needs tokens to be CONLL-UA")
        yield header + escape_controls("".join(f"{line}\n" for line in _lines(dialogue)))
        header = ""
    if header:
        yield header


def _lines(dialogue: Dialogue) -> Iterator[str]:
    yield _comment(dialogue, "newdoc id", dialogue.id)
    annotated = dialogue.entities or dialogue.deixis_chains or dialogue.bridges
    if dialogue.layers != (LAYERS if annotated else frozenset()):
        yield _comment(dialogue, "annotated_layers", " ".join(sorted(dialogue.layers)))
    if dialogue.scheme:
        yield _comment(dialogue, "annotation_scheme", dialogue.scheme)
    words = _words(dialogue)
    columns = annotation_columns(dialogue)
    name = "_".join(dialogue.id.rpartition("/")[2].split())
    turn_ids = Names(turn.id for turn in dialogue.turns)
    sentence_count = 0
    for index, turn in enumerate(dialogue.turns):
        if (
            index == 0
            and turn.speaker is None
            and turn.id is None
            and turn.tokens
            and dialogue.speakers
        ):
            yield "# setting"
        else:
            yield _comment(dialogue, "turn_id", turn_ids.take(turn.id, f"{name}-t"))
        if turn.speaker is not None:
            yield _comment(dialogue, "speaker", turn.speaker)
        if not turn.tokens:
            continue
        sentences = turn.sentences or (Sentence(0),)
        starts = [dialogue.turn_starts[index] + sentence.start for sentence in sentences]
        ends = [*starts[1:], dialogue.turn_starts[index + 1]]
        for sentence, start, end in zip(sentences, starts, ends, strict=True):
            sentence_count += 1
            yield _comment(dialogue, "sent_id", sentence.id or f"{name}-{sentence_count}")
            yield f"# text = {' '.join(words[start:end])}"
            for token in range(start, end):
                cells = (column.get(token, EMPTY) for column in columns)
                yield "\t".join((str(token + 1), words[token], *_NO_SYNTAX, *cells))
            yield ""


def _words(dialogue: Dialogue) -> tuple[str, ...]:
    # The official scorer splits a row at any white space.
    words = tuple("_".join(word.split()) or EMPTY for word in dialogue.words)
    if words != dialogue.words:
        warn_about(dialogue, "white space inside a token is written as '_'")
    return words


def _comment(dialogue: Dialogue, name: str, value: str) -> str:
    line = _LINE_BREAKS.sub(" ", value).strip()
    if line != value:
        warn_about(dialogue, f"the {name} {value!r} is written as {line!r}")
    return f"# {name} = {line}".rstrip()

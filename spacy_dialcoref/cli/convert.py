"""`dialcoref convert`."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from ..dialogue import Dialogue
from ..errors import DialcorefError
from ..files import replacing
from ..formats import FORMATS
from ..formats.tokens import plain_tokens
from .inputs import Inputs, spacy_tokens
from .options import Columns, Encoding, Files, Format, Names, Output, Speakers
from .output import Tally, is_standard, write_output


class Target(StrEnum):
    spacy = "spacy"
    conllua = "conllua"
    corefud = "corefud"
    json = "json"
    markup = "markup"


def convert(
    files: Files,
    to: Annotated[Target, Option("--to", help="The format to write.")],
    output: Output = None,
    format: Format = None,
    speakers: Speakers = None,
    names: Names = None,
    columns: Columns = None,
    encoding: Encoding = None,
) -> None:
    """Convert between formats, with no model. Annotations are kept."""
    tally = Tally()
    tokenise = plain_tokens if to is Target.json else spacy_tokens
    inputs = Inputs(files, format, speakers, names, columns, encoding, tokenise)
    dialogues = tally.counting(dialogue for _, dialogue in inputs.named(output, tally.skip))
    if to is Target.spacy:
        _write_docbin(dialogues, output)
    elif write := FORMATS[to.value].write:
        write_output(write(dialogues if to is Target.json else _tokenised(dialogues)), output)
    tally.finish("converted")


def _write_docbin(dialogues: Iterable[Dialogue], output: Path | None) -> None:
    if is_standard(output) and sys.stdout.isatty():
        raise DialcorefError("--to spacy writes a binary file; name it with -o")
    from ..annotations.docbin import docbin_bytes

    if output is None or is_standard(output):
        sys.stdout.buffer.write(docbin_bytes(dialogues))
        sys.stdout.buffer.flush()
    else:
        with replacing(output) as draft:
            draft.write_bytes(docbin_bytes(dialogues))


def _tokenised(dialogues: Iterable[Dialogue]) -> Iterator[Dialogue]:
    nlp = None
    for dialogue in dialogues:
        if dialogue.is_tokenised:
            yield dialogue
            continue
        # Imported only now: from one corpus format to another needs no spaCy.
        import spacy

        from ..annotations import dialogue_doc, to_dialogue

        nlp = nlp or spacy.blank("en")
        yield replace(dialogue, turns=to_dialogue(dialogue_doc(nlp, dialogue)).turns)

"""spaCy's DocBin files, which need spaCy and so are not among the formats."""

from __future__ import annotations

import sys
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from ..dialogue import Dialogue
from ..errors import DialcorefError, InputError
from ..files import replacing
from ..limits import Limits, check_dialogue


def read_docbin(path: Path) -> Iterator[Dialogue]:
    import spacy
    from spacy.tokens import DocBin

    from ..annotations import to_dialogue

    limits = Limits()
    is_piped = str(path) == "-"
    name = "<stdin>" if is_piped else str(path)
    with sys.stdin.buffer if is_piped else path.open("rb") as file:
        data = file.read(limits.file_bytes + 1)
    limits.check("file_bytes", len(data), "the file", name)
    try:
        # A DocBin is compressed, and can be small on disk and too large in memory.
        size = len(zlib.decompressobj().decompress(data, limits.file_bytes + 1))
        limits.check("file_bytes", size, "the unpacked file", name)
        for number, doc in enumerate(
            DocBin().from_bytes(data).get_docs(spacy.blank("en").vocab), 1
        ):
            has_id = "turns" in doc.spans and "id" in doc.spans["turns"].attrs
            dialogue = to_dialogue(doc)
            check_dialogue(dialogue, name, limits)
            yield dialogue if has_id else replace(dialogue, id=f"{path.stem}-{number}")
    except InputError:
        raise
    except DialcorefError as error:
        raise InputError(str(error), name) from error
    except (AssertionError, LookupError, TypeError, ValueError, zlib.error) as error:
        raise InputError("this is not a spaCy DocBin, or it is damaged", name) from error


def write_docbin(dialogues: Iterable[Dialogue], output: Path | None) -> None:
    is_piped = output is None or str(output) == "-"
    if is_piped and sys.stdout.isatty():
        raise DialcorefError("--to spacy writes a binary file; name it with -o")

    import spacy
    from spacy.tokens import DocBin

    from ..annotations import annotated_doc

    nlp = spacy.blank("en")
    docs = (annotated_doc(nlp, dialogue) for dialogue in dialogues)
    data = DocBin(docs=docs, store_user_data=True).to_bytes()
    if output is None or is_piped:
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:
        with replacing(output) as draft:
            draft.write_bytes(data)

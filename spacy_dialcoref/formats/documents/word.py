"""Word documents, as they read once their tracked changes are accepted."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

from ..source import Source
from . import HEADING

ZIP_SIGNATURE = b"PK\x03\x04"
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Text that was deleted or moved away, a second copy for old programs, and tab stops.
_UNSEEN = frozenset({"del", "moveFrom", "Fallback", "tabs", "rt"})


def word_text(chunks: Iterable[bytes], source: Source) -> str:
    """The document's paragraphs, a line each, and its tables' rows with tabs between cells."""
    source.limits.check("file_bytes", source.size, "the file", source.name)
    data = io.BytesIO()
    for chunk in chunks:
        data.write(chunk)
        source.limits.check("file_bytes", data.tell(), "the file", source.name)
    try:
        with zipfile.ZipFile(data) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise source.error(f"this is a binary file, and not a whole .docx file ({error})") from None
    if not any(name.startswith("word/") for name in sizes):
        advice = "save it as CSV" if "xl/workbook.xml" in sizes else "unpack it"
        raise source.error(f"this is a binary file, and not a Word document: {advice}")
    source.limits.check("file_bytes", sum(sizes.values()), "the unpacked file", source.name)
    import docx

    try:
        return "".join(_words(docx.Document(data).element.body))
    # zipfile, zlib, lxml and python-docx each have errors of their own for a damaged file.
    except Exception as error:
        raise source.error(f"this Word document is damaged ({error})") from error


def _words(parent: Any) -> Iterator[str]:
    """python-docx's own text leaves out whatever is in an insertion or a content control."""
    for element in parent:
        name = str(element.tag).rpartition("}")[2]
        if name == "t" or name in _CHARACTERS:
            yield _CHARACTERS.get(name) or element.text or ""
        elif name == "pStyle" and "".join(element.values()).startswith(("Heading", "Title")):
            yield HEADING
        elif name == "tr" and len(cells := element.findall("{*}tc")) > 1:
            yield "\t".join(" ".join("".join(_words(cell)).split()) for cell in cells) + "\n"
        elif name not in _UNSEEN:
            yield from _words(element)
            yield "\n" * (name == "p")

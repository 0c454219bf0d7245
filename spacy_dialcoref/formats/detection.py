"""Telling a file's format from its first lines."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from .markup import opens_notation
from .sheet import opens_sheet
from .source import Source
from .transcripts.layouts import UNREAD
from .transcripts.pattern import find_labels
from .transcripts.rows import DELIMITERS, find_header, guess_header, split_row
from .transcripts.subtitles import TIMING
from .transcripts.turn_finding import find_turns

_JSON = re.compile(r"""\s*(?:\{\s*(?:["'“}]|\w+:\s|$)|\[\s*(?:[{"]|\[\s*[\["{\dn]|\]\s*$|$))""")
_CORPUS_COMMENT = re.compile(r"#\s*(?:newdoc\b|(?:sent_id|turn_id|global\.\w+)\s*=)")
_TOKEN_ROW = re.compile(r"\d+(?:[-.]\d+)?\s+\S+(?:\s+\S+){0,7}\s+_\s")


def detect_format(head: Sequence[str], source: Source) -> str:
    """The name of the format. The file's suffix only settles what its content leaves open."""
    lines = [line[:10_000].strip(" \n") for line in head if line.strip()]
    if not lines:
        return "text"
    if opens_sheet(lines):
        return "sheet"
    start = "\n".join([*lines[:5], ""])
    for cause, signature in UNREAD.items():
        if re.match(signature, start):
            raise source.error(f"this is {cause}")
    if _JSON.match("\n".join(lines[:3])):
        return "json"
    if lines[0].startswith("WEBVTT"):
        return "vtt"
    if corpus := _corpus_format(lines):
        return corpus
    if opens_notation(lines):
        return "markup"
    if any(TIMING.fullmatch(line.strip()) for line in lines[:20]):
        return "srt"
    if _is_table(lines, source):
        return "csv"
    suffix = PurePath(source.name).suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson") and not any(find_labels(lines[:1])):
        return "json"
    # JSON Lines that was cut in the middle of its first line, or has a title.
    return "json" if all(_JSON.match(line) for line in lines[1:4] or [""]) else "text"


def _corpus_format(lines: list[str]) -> str | None:
    if lines[0].startswith("#begin document"):
        return "conll2012"
    row = next((line for line in lines if not line.startswith("#")), "")
    comments = lines[: lines.index(row)] if row else lines
    if not any(map(_CORPUS_COMMENT.match, comments)) and not (
        _TOKEN_ROW.match(row) and len(row.split()) >= 10
    ):
        return None
    if any("global.columns" in line and "IDENTITY" in line for line in comments):
        return "conllua"
    if row.count("\t") == 9 or any("global.Entity" in line for line in comments):
        return "corefud"
    return "conllua"


def _is_table(lines: list[str], source: Source) -> bool:
    header = find_header(lines, source)
    labels = find_labels(lines[:20], source.speakers)
    # "Mara: send me the speaker, time, text" is not a header.
    if header and header.roles > 1 and not any(":" in name for name in header.names):
        return True
    is_named_so = PurePath(source.name).suffix.lower() in (".csv", ".tsv")
    if labels.count(None) < len(labels) / 2:
        return False
    # Commas and bars part names from speech in a text too.
    is_tabbed = all("\t" in line for line in lines[:20]) and not source.speakers
    if is_tabbed and (guess := guess_header(lines, source)) and guess[0].delimiter == "\t":
        return True
    opening = [] if is_named_so else find_turns("\n".join(lines[:20]))[:1]
    if any(speaker for speaker, _, _ in opening):
        return False
    if source.columns or is_named_so:
        return True
    if header and header.line == 1 and len(header.names) > 1 and not labels[0]:
        return all(len(split_row(row, header.delimiter)) > 1 for row in lines[1:3])
    # Columns that we do not know are still columns, and must not be read as speech.
    return len(lines) > 2 and any(
        re.search(
            rf"\D{re.escape(delimiter)}\S|{re.escape(delimiter)}[^\s\d]", "\n".join(lines[:3])
        )
        and len({len(split_row(line, delimiter)) for line in lines[:10]}) == 1
        and not any(labels)
        for delimiter in DELIMITERS
    )

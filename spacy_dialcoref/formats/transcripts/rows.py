"""CSV and TSV: an utterance in each row."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, zip_longest
from statistics import mode
from typing import NamedTuple

from ...dialogue import Dialogue
from ...english.labels import FULL_NAME, PHRASE, likeness
from ..documents.markdown import markdown_text
from ..source import Source, quote
from .accounting import STRETCH
from .columns import Columns, find_columns, simplify
from .grouping import Grouper
from .joining import warn_of_title
from .pattern import SENTENCE_ENDS
from .records import Row
from .times import STAMP

DELIMITERS = "\t,;|"
_HEAD = 50
# Under the header of a table in Markdown.
_RULE = re.compile(r"[-|:\s]+")
_TIME = re.compile(rf"{STAMP}|\d+\.\d+")


class Header(NamedTuple):
    """roles: how many of the names are understood. The first row is on the line after `line`."""

    roles: int
    line: int
    delimiter: str
    names: list[str]


def find_header(head: Sequence[str], source: Source) -> Header | None:
    """The first line that names a text column and another that we know, or else just the first."""
    headers = []
    for number, line in enumerate(head[:_HEAD], 1):
        for delimiter in DELIMITERS:
            names = split_row(line, delimiter)
            columns = find_columns(names, source.columns)
            if "text" in columns:
                roles = len(columns.keys() - {"turns", "order"})
                headers.append(Header(roles, number, delimiter, names))
    return max(headers, key=lambda header: (min(header.roles, 2), -header.line), default=None)


def guess_header(head: Sequence[str], source: Source) -> tuple[Header, dict[str, str]] | None:
    """The columns, where one plainly holds a few recurring names and one other the sentences."""
    for delimiter in () if source.columns.keys() & {"speaker", "text"} else DELIMITERS:
        lines = ("" if _RULE.fullmatch(line) else line[:2000] for line in head[:_HEAD])
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        found = [(reader.line_num, [cell.strip() for cell in row]) for row in filter(any, reader)]
        width = mode([len(row) for _, row in found] or [0])
        rows = {number: row for number, row in found if len(row) == width}
        cells = list(zip(*rows.values(), strict=True))
        if len(texts := [n for n, column in enumerate(cells) if _holds_sentences(column)]) != 1:
            continue
        # Titles and a header come first. They have no sentence, and no value that comes again.
        line, names, above = 0, [str(number + 1) for number in range(width)], 0
        for number, row in rows.items():
            is_said = row[texts[0]].endswith(SENTENCE_ENDS) or row[texts[0]].count(" ") > 2
            pairs = zip(row, cells, strict=True)
            if is_said or any(v and (c.count(v) > 1 or v[0].isdigit()) for v, c in pairs):
                break
            line, names, above = number, row, above + 1
        columns = {name: column[above:] for name, column in zip(names, cells, strict=True)}
        roles, text = find_columns(names, source.columns), names[texts[0]]
        taken = {key for role in roles.keys() - {"speaker", "turns"} for key in roles[role]}
        speakers = roles.get("speaker") or [
            name
            for name, column in columns.items()
            if name not in taken and _holds_names(column)
            if not STRETCH.search(simplify(name)) or mode(map(likeness, column)) == FULL_NAME
        ]
        if len(speakers) == 1 and roles.get("text", [text])[0] == text:
            times = (name for name, column in columns.items() if all(map(_TIME.fullmatch, column)))
            chosen = {} if "start" in roles else dict(zip(("start", "end"), times, strict=False))
            chosen |= {"speaker": speakers[0], "text": text, **source.columns}
            return Header(len(chosen), line, delimiter, names), chosen
    return None


def _holds_sentences(column: Sequence[str]) -> bool:
    words = sum(len(re.findall(r"[^\W\d]\S*", cell)) for cell in set(column))
    return words >= 1.5 * len(column) and not _holds_names(column)


def _holds_names(column: Sequence[str]) -> bool:
    """They take turns, which the ids of conversations do not."""
    names, runs = set(column) - {""}, sum(1 for _ in groupby(column))
    are_names = all(likeness(name) >= PHRASE and name[0].isalpha() for name in names)
    return 1 < len(names) < runs and len(names) <= 0.75 * len(column) and are_names


def split_row(line: str, delimiter: str) -> list[str]:
    rows = csv.reader([line[:10_000].rstrip("\n")], delimiter=delimiter, skipinitialspace=True)
    return [cell.strip() for cell in next(rows, [])]


def read_table(lines: Iterable[str], source: Source) -> Iterator[Dialogue]:
    lines = iter(lines)
    head = list(islice(lines, _HEAD))
    if not "".join(head).strip():
        return
    if any(line.startswith("|") and _RULE.fullmatch(line) for line in head):
        head = markdown_text("".join(source.whole(chain(head, lines)))).splitlines(keepends=True)
    header = find_header(head, source)
    known = find_columns(header.names, source.columns) if header else {}
    guess = None if "speaker" in known else guess_header(head, source)
    if guess and (not header or guess[0].line == header.line or header.roles == 1 < header.line):
        header, source.columns = guess
    header = header or _numbered_header(head, source)
    title = (re.sub(r"^sep=.$", "", line) for line in head[: max(header.line - 1, 0)])
    warn_of_title({n: line.strip(DELIMITERS + '"\n') for n, line in enumerate(title, 1)}, source)
    names, grouper = header.names, Grouper(source, source.stem)
    columns = _checked_columns(header, source)
    at = {role: names.index(keys[0]) for role, keys in columns.items()}
    needed = max(at[role] for role in ("text", "speaker", "conversation") if role in at)
    # A program that ends each row with a delimiter may not do so for the header.
    widths = (len(split_row(line, header.delimiter)) for line in head[header.line : _HEAD])
    width = min((width for width in widths if width >= len(names)), default=0)
    gap = header.delimiter + " "
    is_tight = header.delimiter in ",;" and gap not in head[max(header.line - 1, 0)]
    for line, cells, written in _rows(chain(head[header.line :], lines), header, source):
        if not any(cells) or cells == names or (written[:1] == "|" and _RULE.fullmatch(written)):
            continue
        if cells[0] in names and sorted(cells) == sorted(names):
            raise source.error("the columns are in another order from here; split the file", line)
        after = cells[at["text"] + 1 :]
        is_cut = len(cells) <= needed or any(cells[len(names) :])
        if not is_cut and any(after):
            runs_on = is_tight and after[0] and cells[at["text"]] + gap + after[0] in written
            is_cut = len(cells) > max(width, len(names)) or bool(runs_on and '"' not in written)
        if written and not is_cut:
            fields = dict(zip_longest(names, cells[: len(names)], fillvalue=""))
            yield from grouper.add(Row(fields, columns, line, is_cell=True))
            continue
        cause = "a quotation mark in this row is not closed, or not doubled inside a cell"
        if written:
            advice = f"a cell that holds {header.delimiter!r} or a line break must be in quotes"
            count = f"this row has {len(cells)} cell(s), and the header {len(names)}"
            cause = f"{count if len(cells) != len(names) else 'the text seems cut'}; {advice}"
        grouper.spoil(source.error(cause, line), _conversation_of(cells, at, len(names)))
    yield from grouper.finish()


def _conversation_of(cells: list[str], at: dict[str, int], width: int) -> str | None:
    """The id in a bad row, counted from the side that the text does not disturb."""
    index = at.get("conversation")
    if index is None or len(cells) < 2:
        return None
    if index > at["text"]:
        return cells[index - width] or None if len(cells) >= width else None
    return cells[index] or None if index < len(cells) - 1 else None


def _numbered_header(head: list[str], source: Source) -> Header:
    """With no header, the user gives columns by number."""
    first = next(line for line in head if line.strip())
    delimiter = "\t" if "\t" in first else max(DELIMITERS, key=first.count)
    cells = split_row(first, delimiter)
    names = [str(number) for number in range(1, len(cells) + 1)]
    if source.columns.get("text") not in names:
        raise source.error(
            f"found no text column in {quote(', '.join(cells))}; name it with --column text=NAME, "
            "or if there is no header, number them: --column speaker=1 --column text=2",
            head.index(first) + 1,
        )
    return Header(len(source.columns), 0, delimiter, names)


def _checked_columns(header: Header, source: Source) -> Columns:
    line, columns = header.line or None, find_columns(header.names, source.columns)
    for role, name in source.columns.items():
        if role not in columns and name.lower() != "none":
            known = quote(", ".join(header.names))
            raise source.error(f"there is no column {quote(name)} in {known}", line)
    for first, *others in columns.values():
        if others and simplify(others[0]) == simplify(first):
            raise source.error(f"two columns are called {quote(first)}; rename one", line)
    return columns


def _rows(
    lines: Iterator[str], header: Header, source: Source
) -> Iterator[tuple[int, list[str], str]]:
    """Each row's first line number, cells and text. One with a stray quotation mark has no text."""
    taken: list[str] = []
    put_back: deque[str] = deque()
    number = header.line + 1

    def feed() -> Iterator[str]:
        size = 0
        while line := put_back.popleft() if put_back else next(lines, ""):
            size = len(line) + (size if taken else 0)
            taken.append(line)
            if size > 100_000:
                source.limits.check("turn_characters", size, "this row", source.name, number)
                # The csv module has a lower limit of its own.
                csv.field_size_limit(max(size, csv.field_size_limit()))
            yield line.rstrip() + "\n" if line.rstrip(" \n").endswith('"') else line

    delimiter = header.delimiter
    while True:
        try:
            rows = csv.reader(feed(), delimiter=delimiter, strict=True, skipinitialspace=True)
            for cells in rows:
                if len(taken) > 1 and all(_is_row(line, header) for line in taken):
                    raise csv.Error
                yield number, [cell.strip() for cell in cells], taken[0]
                number += len(taken)
                taken.clear()
            return
        except csv.Error:
            # Many programs write TSV with no quoting, so a quotation mark there is just text.
            cells = [cell.strip() for cell in taken[0].split(delimiter)]
            yield number, cells, taken[0] if delimiter == "\t" else ""
            put_back.extendleft(reversed(taken[1:]))
            number += 1
            taken.clear()


def _is_row(line: str, header: Header) -> bool:
    """Whether a line that a stray quotation mark may have swallowed is a row by itself."""
    cells, width = line.split(header.delimiter), len(header.names)
    if header.delimiter == "\t":
        return len(cells) == width > 1 and bool(cells[0])
    is_tight = all(cell[:1].strip() and not cell[0].isdigit() for cell in cells[1:width])
    return len(cells) >= width > 1 and (is_tight or (width > 2 and " " not in "".join(cells[:2])))

"""Every format, by name."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from ..dialogue import Dialogue
from .conll2012 import read_conll2012
from .conllua import read_conllua, write_conllua
from .corefud import read_corefud, write_corefud
from .ids import with_distinct_ids
from .markup import read_notation, write_markup
from .native import write_json
from .sheet import read_checked
from .source import Skip, Source
from .transcripts.json_input import read_json
from .transcripts.plain_text import read_text
from .transcripts.rows import read_table
from .transcripts.subtitles import read_subtitles

Reader = Callable[[Iterable[str], Source], Iterator[Dialogue]]
Writer = Callable[[Iterable[Dialogue]], Iterator[str]]


class Format(NamedTuple):
    """option: which of `speakers` and `columns` the reader has a use for."""

    read: Reader
    write: Writer | None = None
    option: str | None = None


def _corpus(read: Callable[[Iterable[str], str, Skip], Iterator[Dialogue]]) -> Reader:
    return lambda lines, source: map(source.with_names, read(lines, source.name, source.skip))


FORMATS = {
    "text": Format(read_text, option="speakers"),
    "vtt": Format(read_subtitles, option="speakers"),
    "srt": Format(read_subtitles, option="speakers"),
    "csv": Format(read_table, option="columns"),
    "tsv": Format(read_table, option="columns"),
    "json": Format(read_json, write_json, option="columns"),
    "jsonl": Format(read_json, option="columns"),
    "parquet": Format(read_json, option="columns"),
    "conllua": Format(_corpus(read_conllua), lambda many: write_conllua(with_distinct_ids(many))),
    "corefud": Format(_corpus(read_corefud), lambda many: write_corefud(with_distinct_ids(many))),
    "conll2012": Format(_corpus(read_conll2012)),
    "markup": Format(read_notation, lambda many: write_markup(with_distinct_ids(many))),
    "sheet": Format(read_checked),
}

"""Parquet, as JSON Lines in another coat: a row is what a line would be."""

import json
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from typing import IO, Any

from ..dialogue import Dialogue
from ..errors import DialcorefError
from .native.writer import to_json
from .source import Source

# With the first byte of a page's header, since "PAR1" alone is a speaker in some corpora.
PARQUET_SIGNATURE = b"PAR1\x15"
_ROWS = 256
_ADVICE = "Parquet needs pyarrow: pip install 'en-dialcoref[parquet]'"


def parquet_lines(file: IO[bytes], source: Source) -> Iterator[str]:
    if not find_spec("pyarrow"):
        raise source.error(_ADVICE)
    if not file.seekable():
        raise source.error("Parquet cannot be read from a pipe; give the file's name")
    from pyarrow import ArrowException, parquet

    try:
        table = parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        for part in table.iter_batches(_ROWS, use_threads=False):
            yield from map(row_line, part.to_pylist())
    except (ArrowException, OSError, OverflowError, ValueError):
        raise source.error("this Parquet file is damaged or cut short") from None


def row_line(row: dict[str, Any]) -> str:
    return json.dumps(row, default=_as_text) + "\n"


def _as_text(value: Any) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def write_parquet(dialogues: Iterable[Dialogue], path: Path) -> None:
    if not find_spec("pyarrow"):
        raise DialcorefError(_ADVICE)
    from pyarrow import Table, parquet

    rows, fields = map(to_json, dialogues), schema()
    with path.open("wb") as file, parquet.ParquetWriter(file, fields) as writer:
        while group := list(islice(rows, _ROWS)):
            writer.write_table(Table.from_pylist(group, fields))


def schema() -> Any:
    """Our JSON's keys, but for the parts of a span that only corpora have."""
    import pyarrow
    from pyarrow import list_, struct

    text, number, index = pyarrow.string(), pyarrow.float64(), pyarrow.int64()
    span = {"turn": index, "start": index, "end": index, "text": text}
    turn = {"speaker": text, "text": text, "start": number, "end": number, "id": text}
    turn["cues"] = list_(struct({"offset": index, "start": number, "end": number}))
    entity = {"id": text, "name": text, "participant": text}
    scored = span | {"score": number}
    mention = scored | {"candidates": list_(struct(scored))}
    entity |= {"mentions": list_(struct(mention)), "members": list_(text)}
    deixis = {"anaphor": struct(span), "antecedents": list_(struct(span)), "score": number}
    bridge = {"anaphor": struct(span), "anchor": struct(span), "relation": text, "score": number}
    return pyarrow.schema(
        {
            "id": text,
            "turns": list_(struct(turn)),
            "entities": list_(struct(entity)),
            "non_referring": list_(struct(scored | {"id": text})),
            "deixis": list_(struct(deixis)),
            "bridging": list_(struct(bridge)),
            "layers": list_(text),
            "scheme": text,
            "version": index,
        }
    )

"""JSON and JSON Lines: finding the conversations in a value, and the utterances in each."""

import re
from collections.abc import Iterable, Iterator
from operator import iadd
from typing import Any, TypeGuard

from ...dialogue import Dialogue
from ...english.labels import could_be_name
from ...errors import InputError
from ..native import from_json, is_native
from ..source import Source, quote
from .accounting import is_more_speech
from .columns import Columns, find_columns, simplify
from .grouping import Grouper
from .json_values import json_values
from .layouts import STREAM
from .messages import CHAT_ROLES, UNSPOKEN_ROLES, role_of
from .records import Row, label
from .vendors import recognise, vendor_records

_REPLIES = frozenset({"replies", "comments", "children", "messages"})
_NEXT_PAGE = ("has_more", "nextPageToken", "next_page_token", "@odata.nextLink")
_UNFINISHED = re.compile(r"queued|pending|processing|running|in_?progress|notstarted|error|failed")
_ERROR_KEY = re.compile(r"err(?:or)?s?(?:code|msg|message)?|(?:status)?code|category|details?")
_IN_METADATA = re.compile(r"(?i)speaker|(?:conversation|dialogue|call|chat|session|thread)_?id")
_FIELD = re.compile(r'"([^"]{1,40})"\s*:\s*(?:"([^"]*)"|(\d+)\s*[,}])')


def read_json(lines: Iterable[str], source: Source) -> Iterator[Dialogue]:
    grouper, values = Grouper(source, source.stem), json_values(lines, source)
    for number, (data, line, alone) in enumerate(_pages_joined(values), 1):
        if isinstance(data, tuple):
            fields = {key: text or digits for key, text, digits in _FIELD.findall(data[1])}
            keys = find_columns(fields, source.columns).get("conversation")
            grouper.spoil(data[0], label(fields[keys[0]]) if keys else None)
        else:
            name = source.stem if alone else f"{source.stem}-{number}"
            yield from _read_item(data, name, grouper, source, line)
    yield from grouper.finish()


def _pages_joined(values: Iterable[tuple[Any, int, bool]]) -> Iterator[tuple[Any, int, bool]]:
    """A page that names a next one goes on in the value after it, if that has the same list."""
    values = iter(values)
    for page, line, alone in values:
        while _has_next(page) and (after := next(values, None)):
            lists = [key for key, value in page.items() if value and isinstance(value, list)]
            more = after[0] if isinstance(after[0], dict) else {}
            if lists and all(isinstance(more.get(key), list) for key in lists):
                page = more | {key: iadd(page[key], more[key]) for key in lists}
            else:
                yield page, line, alone
                page, line, alone = after
        yield page, line, alone


def _has_next(page: Any) -> bool:
    return isinstance(page, dict) and any(map(page.get, _NEXT_PAGE))


def _read_item(
    item: Any, name: str, grouper: Grouper, source: Source, line: int, number: int = 0
) -> Iterator[Dialogue]:
    """An item is an utterance, a conversation or a list of either."""
    is_pair = isinstance(item, list) and len(item) == 2 and isinstance(item[1], str)
    is_pair = is_pair and not isinstance(item[0], list | dict)
    # Some chat programs pair a question with its answer.
    if is_pair and could_be_name(str(item[0]).strip() or "A"):
        item = {"speaker": item[0], "text": item[1]}
    if number and isinstance(item, dict) and len(item) == 1:
        # Each turn may be wrapped in an object that names its kind.
        item = next((inner for inner in item.values() if _is_turn(inner, source)), item)
    fields = item if isinstance(item, dict) else {}
    if str(fields.get("name")).startswith("conferenceRecords/"):
        # In Google Meet, the name is the entry's.
        fields = {key: value for key, value in fields.items() if key != "name"}
    for key in () if number and role_of(fields) else ("meta", "metadata"):
        if isinstance(meta := fields.get(key), dict):
            fields = {k: v for k, v in meta.items() if _IN_METADATA.fullmatch(k)} | fields
    row = Row(fields, find_columns(fields, source.columns), line, False, number)
    if not isinstance(item, list | dict) or (item and not fields and isinstance(item[0], str)):
        expected = 'an object like {"speaker": ..., "text": ...}'
        grouper.spoil(row.error(f"found {quote(item)} in place of {expected}", source), None)
        return
    # Sentences may be listed under their one speaker.
    is_listed = number and row.columns.keys() & {"turns", "text", "id"} == {"turns"}
    if is_listed and "speak" in row.key("speaker").lower() and _are_objects(row.get("turns")):
        speaker = {row.key("speaker"): row.get("speaker")}
        for sentence in row.get("turns"):
            yield from _read_item(speaker | sentence, name, grouper, source, line, number)
        return
    try:
        if (found := _conversations(fields or item, name, source, line)) is None:
            _refuse_failure(fields, row.columns, is_alone=name == source.stem)
    except InputError as error:
        # None of a stream is worth reading.
        if error.cause.endswith(STREAM):
            raise source.error(error.cause, line) from None
        if number and role_of(fields):
            grouper.spoil(row.error(error.cause, source), None)
        else:
            source.skip(row.error(error.cause, source))
        return
    if found is None:
        # The id of a tool's call is not that of a telephone call.
        if "call_id" not in fields or role_of(fields) not in UNSPOKEN_ROLES:
            yield from grouper.add(row)
        for replies in filter(_are_objects, map(fields.get, _REPLIES)):
            inherited = {key: fields[key] for key in row.columns.get("conversation", ())}
            for reply in replies if _holds_talk(replies, source) else ():
                yield from _read_item(inherited | reply, name, grouper, source, line, number)
        return
    yield from grouper.finish()
    for id_, items in found:
        if isinstance(items, Dialogue) or not items:
            yield items if isinstance(items, Dialogue) else Dialogue(id_, ())
            continue
        inner = Grouper(source, id_)
        for place, each in enumerate(items, 1):
            yield from _read_item(each, f"{id_}-{place}", inner, source, line, place)
        yield from inner.finish()


def _conversations(
    data: Any, name: str, source: Source, line: int
) -> list[tuple[str, list[Any] | Dialogue]] | None:
    """The id and the items of whatever `data` lists. None if it is an utterance."""
    layout = None if "text" in source.columns or "turns" in source.columns else recognise(data)
    if isinstance(data, list):
        data = [page for page, *_ in _pages_joined((page, line, False) for page in data)]
        return [(name, vendor_records(layout, data) if layout else data)]
    columns = find_columns(data, source.columns)
    if not layout and not any(isinstance(value, list | dict) for value in data.values()):
        if "turns" in columns and not columns.keys() & {"text", "speaker"}:
            raise InputError(f"{quote(columns['turns'][0])} is not a list of turns")
        return None
    if is_native(data):
        return [(name, source.with_names(from_json(data, name, source, line)))]
    if not layout and _is_utterance(data, columns):
        return None
    ids = [*columns.get("conversation", ()), *columns.get("id", ()), "uuid", "custom_id"]
    name = next((id_ for key in ids if (id_ := label(data.get(key)))), name)
    if more := [key for key in _NEXT_PAGE if data.get(key)]:
        source.warn(f"{quote(more[0])} says that this is one page of a longer list", line)
    if layout or (table := _by_columns(data, source)):
        return [(name, vendor_records(layout, data) if layout else table)]
    lists = [key for key in columns.get("turns", ()) if isinstance(data[key], list)]
    if key := next((key for key in lists if data[key]), None):
        for other in () if "turns" in source.columns else data.keys() - {key}:
            if data[other] and is_more_speech(other):
                cause = f"there is speech in {quote(other)} as well as in {quote(key)}"
                raise InputError(f"{cause}; to read only the list, give --column turns={key}")
        if all(isinstance(item, str) for item in data[key]):
            return [(name, [{"text": text} for text in data[key]])]
        pairs = [item for item in data[key] if isinstance(item, list) and len(item) == 2]
        if "history" in key and pairs == data[key] and str(pairs[0][0]).lower() not in CHAT_ROLES:
            sides = (zip(("user", "assistant"), pair, strict=True) for pair in pairs)
            return [(name, [{"role": r, "content": c} for side in sides for r, c in side])]
        return _conversations(data[key], name, source, line)
    inner = {key: value for key, value in data.items() if _holds_talk(value, source)}
    if not inner:
        if lists and not isinstance(Row(data, columns, line).get("text"), str):
            _refuse_failure(data, columns, is_alone=False)
            return [(name, [])]
        return None
    if len(inner) == 1:
        inner = {name: inner.popitem()[1]}
    elif all(key.isdigit() and isinstance(value, dict) for key, value in inner.items()):
        return [(name, list(inner.values()))]
    elif len(inner) < len(data) or any(map(is_more_speech, inner)):
        cause = f"there is speech in each of {quote(', '.join(inner))}"
        raise InputError(f"{cause}; choose with --column turns=NAME")
    nested = (_conversations(v, key, source, line) or [(key, [v])] for key, v in inner.items())
    return [found for each in nested for found in each]


def _is_utterance(data: dict[str, Any], columns: Columns) -> bool:
    """An utterance may have lists too, such as its words or the passages that it drew on."""
    speakers = {simplify(key) for key in columns.get("speaker", ())} - {"name", "user", "userid"}
    has_text = any(isinstance(data[key], str) for key in columns.get("text", ()))
    is_post = has_text and (speakers or data.keys() & _REPLIES - {"messages"})
    return bool(is_post) or (role_of(data) is not None and "messages" not in data)


def _are_objects(value: Any) -> TypeGuard[list[dict[str, Any]]]:
    return bool(value) and isinstance(value, list) and all(isinstance(v, dict) for v in value)


def _is_turn(value: Any, source: Source) -> bool:
    roles = find_columns(value, source.columns) if isinstance(value, dict) else {}
    return "speaker" in roles and "text" in roles


def _holds_talk(value: Any, source: Source) -> bool:
    """Whether there are utterances in this, however deep."""
    if not isinstance(value, dict):
        return _are_objects(value) and any(_holds_talk(item, source) for item in value[:100])
    firsts = (inner[0] for inner in value.values() if _are_objects(inner))
    has_texts = any("text" in find_columns(first, source.columns) for first in firsts)
    is_talk = has_texts or _is_turn(value, source) or recognise(value)
    return bool(is_talk) or any(_holds_talk(inner, source) for inner in value.values())


def _by_columns(data: dict[str, Any], source: Source) -> list[dict[str, Any]]:
    """The rows of a table that is saved as a list for each column, as pandas and Arrow do."""
    if isinstance(data.get("columns"), list) and isinstance(rows := data.get("data"), list):
        names = list(map(str, data["columns"]))
        return [dict(zip(names, r, strict=False)) if isinstance(r, list) else r for r in rows]
    lists = {
        key if "text" in source.columns else key.removesuffix("s"): values
        for key, value in data.items()
        if isinstance(value, list | dict)
        for values in [list(value.values()) if isinstance(value, dict) else value]
        if not any(isinstance(item, list | dict) for item in values)
    }
    columns = find_columns(lists, source.columns)
    if not columns.keys() >= {"text", "speaker"}:
        return []
    size = len(lists[columns["text"][0]])
    if size != len(lists[columns["speaker"][0]]):
        raise InputError("the lists of speakers and of texts differ in length")
    return [{k: v[index] for k, v in lists.items() if len(v) == size} for index in range(size)]


def _refuse_failure(data: dict[str, Any], columns: Columns, *, is_alone: bool) -> None:
    """A service's error or unfinished job has no speaker, and often a "message"."""
    if set(columns.get("speaker", ())) - {"name"} or role_of(data):
        return
    for fields in (data, *(value for value in data.values() if isinstance(value, dict))):
        for key, value in fields.items():
            if simplify(key).endswith("status") and _UNFINISHED.fullmatch(str(value).lower()):
                raise InputError(f"this is a job with the status {quote(value)}, not a transcript")
    texts = [simplify(key) for key in columns.get("text", ()) if data[key]]
    is_error = any(data[key] and _ERROR_KEY.fullmatch(simplify(key)) for key in data)
    if texts in ([], ["message"]) and (is_error or (is_alone and texts)):
        raise InputError(f"this is a service's error reply, not a transcript: {quote(data)}")

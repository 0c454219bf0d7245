"""Gathering a stream of rows into conversations, in flat memory."""

from collections import OrderedDict
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...dialogue import Dialogue
from ...errors import InputError
from ..ids import Ids
from ..source import Source, quote
from .accounting import check_final, check_rows, check_single, check_speakers
from .columns import simplify
from .joining import join_pieces
from .records import Row, label, read_pieces
from .turn_finding import find_turns

# A log sorted by time interleaves its conversations, so each stays open for this many rows.
LOOK_AHEAD = 10_000
# How databases and pandas write a gap.
_NO_ID = frozenset({"NULL", "null", "None", "nan", "NaN", "N/A", "#N/A", "\\N"})
_TURN = {"speaker": ["speaker"], "text": ["text"]}
_TRANSCRIPTS = ("transcript", "transcription", "dialogue", "dialog", "conversation")


@dataclass
class _Conversation:
    """first, last: the numbers of its first and latest rows. blanks: which rows had no id."""

    id: str
    first: int
    last: int = 0
    characters: int = 0
    is_refused: bool = False
    rows: list[Row] = field(default_factory=list)
    blanks: list[int] = field(default_factory=list)


class Grouper:
    """A conversation with a bad row is refused whole, and costs no other."""

    def __init__(self, source: Source, default_id: str) -> None:
        self._source, self._default_id = source, default_id
        self._current: str | None = None
        self._count = self._blanks = self._named = self._ids = 0
        self._spoils_next = False
        self._open: OrderedDict[str | None, _Conversation] = OrderedDict()
        self._closed: Ids | None = None

    def add(self, row: Row) -> Iterator[Dialogue]:
        """Take a row, and give the conversations that are now over."""
        fields, columns = row.fields, row.columns
        key = label(fields[columns["conversation"][0]]) if "conversation" in columns else None
        key = None if key in _NO_ID else key
        text = fields[columns["text"][0]] if "text" in columns else None
        text = text if isinstance(text, str) else ""
        if turns := self._whole_transcript(row, text):
            key = key or label(row.get("id")) or f"{self._default_id}-{self._count + 1}"
        conversation = self._enter(key or self._current, row.line)
        conversation.is_refused |= self._spoils_next
        self._spoils_next = False
        if not conversation.is_refused:
            self._named += bool(key)
            if self._current and not key:
                self._blanks += 1
                conversation.blanks.append(len(conversation.rows))
            conversation.rows += turns or [row]
            conversation.characters += len(text)
            self._check_limits(conversation, row.line)
        while self._count > LOOK_AHEAD and (oldest := next(iter(self._open.values()))):
            if oldest.last >= self._count - LOOK_AHEAD:
                break
            self._closed = self._closed or Ids()
            self._closed.use(self._open.popitem(last=False)[0] or "")
            yield from self._join(oldest)

    def spoil(self, error: InputError, key: str | None) -> None:
        """Skip a bad row's conversation. With no id, that is the one before it or the one after."""
        self._spoils_next = key is None
        self._enter(key or self._current, error.line).is_refused = True
        self._source.skip(error)

    def finish(self) -> Iterator[Dialogue]:
        """Give the conversations that are still open."""
        if self._closed:
            self._closed.close()
        remaining = sorted(self._open.values(), key=lambda conversation: conversation.first)
        self._open, self._closed, self._current = OrderedDict(), None, None
        self._spoils_next = False
        for conversation in remaining:
            yield from self._join(conversation)

    def _whole_transcript(self, row: Row, text: str) -> list[Row]:
        """Data sets often have a whole transcript in each row."""
        if "text" not in row.columns or ("speaker" in row.columns and "\n" not in text):
            return []
        is_named_so = simplify(row.columns["text"][0]) in _TRANSCRIPTS
        if not is_named_so and (
            ("\n" not in text and text.count(": ") < 2) or row.get("speaker") is not None
        ):
            return []
        has_labels = "\n" in text or ":" in text
        turns = find_turns(text, self._source.speakers) if has_labels else [(None, 0, len(text))]
        is_dialogue = len({speaker for speaker, _, _ in turns} - {None}) > 1
        is_timed = "start" in row.columns and row.key("start").lower() != "date"
        is_alone = not is_timed and not row.columns.keys() & {"speaker", "conversation"}
        if is_dialogue or (is_named_so and is_alone and "id" in row.columns):
            said = ({"speaker": speaker, "text": text[start:end]} for speaker, start, end in turns)
            return [Row(fields, _TURN, row.line, is_cell=True) for fields in said]
        return []

    def _enter(self, key: str | None, line: int | None) -> _Conversation:
        self._count += 1
        if key not in self._open:
            self._open[key] = _Conversation(self._new_id(key, line), self._count)
            self._ids += 1
        elif key != self._current:
            self._open.move_to_end(key)
        self._current, self._open[key].last = key, self._count
        return self._open[key]

    def _new_id(self, key: str | None, line: int | None) -> str:
        if key is None or not self._closed or self._closed.use(key) == 1:
            return key or self._default_id
        self._source.warn(
            f"conversation {quote(key)} goes on after more than {LOOK_AHEAD:,} other rows, so it "
            "is read in parts; sort the file by conversation to keep it whole",
            line,
        )
        return f"{key}@{self._count}"

    def _check_limits(self, conversation: _Conversation, line: int | None) -> None:
        limits, size, count = self._source.limits, conversation.characters, len(conversation.rows)
        if size > limits.conversation_characters or count > limits.conversation_turns:
            place = f"conversation {quote(conversation.id)}", self._source.name, line
            try:
                limits.check("conversation_characters", size, *place)
                limits.check("conversation_turns", count, *place)
            except InputError as error:
                conversation.is_refused, conversation.rows = True, []
                self._source.skip(error)

    def _join(self, conversation: _Conversation) -> Iterator[Dialogue]:
        source = self._source
        if conversation.is_refused or not (rows := self._identified(conversation)):
            return
        try:
            check_rows(rows, source)
            pieces = read_pieces(rows, source)
            check_speakers(rows, pieces, source)
            check_single(rows, source)
            check_final(rows[0].line, pieces, source)
        except InputError as error:
            source.skip(error)
        else:
            yield join_pieces(conversation.id, pieces, source)

    def _identified(self, conversation: _Conversation) -> list[Row]:
        """The rows that surely belong. A spreadsheet may give each id only where it changes."""
        rows, blanks = conversation.rows, conversation.blanks
        if not blanks or (self._named == self._ids <= self._blanks > 1 and rows[0].is_cell):
            return rows
        advice = "fill it in, or read all rows as one with --column conversation=none"
        cause = f"this has no conversation id; {advice}"
        self._source.skip(rows[blanks[0]].error(cause, self._source))
        return rows[: blanks[0]] if blanks[0] + len(blanks) == len(rows) else []

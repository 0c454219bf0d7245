"""What a reader knows about the file it reads, and the user's options for it."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import PurePath

from ..dialogue import Dialogue, rename_speakers
from ..errors import InputError, warn
from ..limits import Limits, check_dialogue
from .tokens import Tokenise, plain_tokens
from .transcripts.times import DATE, FRAMES, has_ambiguous_date, seconds

Skip = Callable[[InputError], None]
# A zero byte, or one that the encoding has no character for.
_DAMAGE = re.compile(r"[\0\udc80-\udcff]+\w{0,9}")
# Windows-1252 has a character for nearly any byte. These are another alphabet's, or UTF-8's.
_TAIL = f"[{bytes(range(0x80, 0xC0)).decode('cp1252', 'ignore')}]"
_GARBLED = re.compile(
    rf"{_DAMAGE.pattern}|[\x80-\x9f]|[À-ÿ]{{4}}|[Â-ÅÎ-Ñ]{_TAIL}|[â-æðï]{_TAIL}{{2}}"
)
_QUICKLY_JOINED = 50_000


@dataclass
class Source:
    """size: in bytes, where it is known before reading. named: the labels given a name so far."""

    name: str
    size: int = 0
    speakers: Collection[str] | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    names: Mapping[str, str] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    on_error: Callable[[InputError], None] | None = None
    tokenise: Tokenise = plain_tokens
    has_skipped: bool = False
    named: set[str] = field(default_factory=set)
    is_windows_1252: bool = False
    _damage: dict[str, list[int]] = field(default_factory=dict)
    _warned: set[str] = field(default_factory=set)

    @cached_property
    def stem(self) -> str:
        """The id of a conversation that has none of its own."""
        return PurePath(self.name).stem.strip("<>").encode(errors="replace").decode()

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError(cause, self.name, line)

    def skip(self, error: InputError) -> None:
        """Go on past a bad conversation if the caller asked for that; otherwise raise."""
        if self.on_error is None:
            raise error
        self.has_skipped = True
        self.on_error(error)

    def warn(self, message: str, line: int | None = None, *, once: str | None = None) -> None:
        """once: a name for a kind of warning, of which only the first in a file is given."""
        if once not in self._warned:
            warn(str(self.error(message, line)))
        if once:
            self._warned.add(once)

    def has_warned(self, kind: str) -> bool:
        return kind in self._warned

    def seconds(self, value: object, line: int | None = None) -> float | None:
        """Read a time, and warn of whatever part of it is lost."""
        if value is None or value == "":
            return None
        time = seconds(value)
        if time is None and not re.fullmatch(DATE, str(value)):
            self.warn(f"left out times that cannot be read, like {quote(value)}", line, once="time")
        elif has_ambiguous_date(value):
            cause = f"day and month are ambiguous in dates like {quote(value)}"
            self.warn(f"{cause}, so only the time of day is kept", line, once="date")
        elif isinstance(value, str) and len(value) == 11 and re.fullmatch(FRAMES, value):
            cause = f"left out the frames in times like {quote(value)}, as their rate is not given"
            self.warn(cause, line, once="frames")
        return time

    def name_of(self, label: str | None) -> str | None:
        if label is None or label not in self.names:
            return label
        self.named.add(label)
        return self.names[label]

    def with_names(self, dialogue: Dialogue) -> Dialogue:
        """Name the speakers of a conversation whose turns must stay as they are."""
        return rename_speakers(dialogue, self.name_of) if self.names else dialogue

    def _find_damage(self, text: str) -> re.Match[str] | None:
        return (_GARBLED if self.is_windows_1252 else _DAMAGE).search(text)

    def note_damage(self, text: str, line: int) -> None:
        if match := self._find_damage(text):
            self._damage.setdefault(match[0], []).append(line)

    def check_bytes(self, text: str) -> None:
        """Refuse a part of the file that has bytes which were no text."""
        if self._damage and (match := self._find_damage(text)):
            lines = self._damage.get(match[0])
            raise self.error(
                "these bytes are no text: the file is damaged, mixes encodings, or has one that "
                "must be named with --encoding",
                lines.pop(0) if lines else None,
            )

    def check(self, dialogue: Dialogue) -> None:
        check_dialogue(dialogue, self.name, self.limits)
        for turn in dialogue.turns if self._damage else ():
            self.check_bytes(f"{dialogue.id} {turn.speaker} {turn.text}")

    def check_pieces(self, count: int) -> None:
        """Refuse a conversation by its lines or cues, where joining them first would take long."""
        if count > _QUICKLY_JOINED:
            self.limits.check("conversation_turns", count, "the conversation", self.name)

    def whole(self, lines: Iterable[str]) -> list[str]:
        """All the lines, for a format that cannot be streamed."""
        self.limits.check("file_bytes", self.size, "the file", self.name)
        kept, size = [], 0
        for line in lines:
            kept.append(line)
            if (size := size + len(line)) > self.limits.file_bytes:
                self.limits.check("file_bytes", size, "the file", self.name)
        return kept


def refuse(error: InputError) -> None:
    """What a corpus reader does with a bad document, unless it is given another `skip`."""
    raise error from None


def quote(value: object) -> str:
    """A short piece of the input, to show in a message."""
    text = str(value).strip()
    return repr(text if len(text) <= 60 else text[:57] + "...")

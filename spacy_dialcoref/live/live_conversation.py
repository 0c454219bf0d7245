"""The public class."""

from dataclasses import replace
from typing import Any, NoReturn

import numpy
import torch
from spacy.language import Language

from ..annotations import dialogue_doc, to_dialogue
from ..annotations.token_map import layout_of, speakers_of
from ..collector import pause_collector
from ..dialogue import Dialogue, Mention, Turn
from ..errors import DialcorefError
from ..follow_ups.chooser import head_of
from ..follow_ups.completion import FollowUp
from ..follow_ups.standalone import finish
from ..follow_ups.window import turns_to_read
from ..limits import check_dialogue
from ..pipeline.loading import unwrapped
from .excerpt import Excerpt
from .history import Transcript
from .ledger import Ledger
from .memory import Memory, narrow, widen
from .passes import check_pipeline, encode, fingerprint, heads_of, read
from .recent import recent_talk
from .saved_state import dump_state, load_state
from .turn_report import report_turn

# The open turns have to fit into one window, with the new turn and some context.
_MOST_OPEN_WORDS = 200
_MOST_SPEAKERS = 50
# Before the open turns, the encoder reads this many turns or words, whichever is more. It takes
# most of a turn's time, so a full window would cost a short turn 25 times its own words.
_CONTEXT_TURNS, _CONTEXT_WORDS, _MOST_CONTEXT_WORDS = 5, 60, 400


class LiveConversation:
    """Resolves a conversation one turn at a time. Use one object from one thread at a time.

    revise: how many earlier turns a new one may still change, as far as they hold 200 words.
    """

    def __init__(self, nlp: Language, *, revise: int = 5, id: str = "dialogue") -> None:
        if revise < 0:
            raise DialcorefError(f"revise must be 0 or more turns, not {revise}")
        nlp = unwrapped(nlp)
        check_pipeline(nlp)
        self._nlp, self._revise, self._id = nlp, revise, id
        self._transcript, self._memory, self._ledger = Transcript(), Memory(), Ledger()
        self._speakers: dict[str, None] = {}
        self._open_start = 0
        self._heads: dict[Mention, str] = {}
        self._layers: frozenset[str] = frozenset()

    def add(self, speaker: str | None, text: str) -> dict[str, Any]:
        """Resolve one more turn. Returns its entities and links, as `--to json` writes them."""
        return self._add(dialogue_doc(self._nlp, [(speaker, text)]))

    def add_turn(self, turn: Turn) -> dict[str, Any]:
        """The same for a Turn, whose times, id, tokens and sentences are kept."""
        return self._add(dialogue_doc(self._nlp, [turn]))

    @property
    def dialogue(self) -> Dialogue:
        """Everything so far. It is built on each use, in time that grows with its length."""
        turns = tuple(self._transcript.turns)
        return self._ledger.annotate(Dialogue(self._id, turns, layers=self._layers))

    def follow_up(self, *, history: int | None = None, **settings: Any) -> FollowUp:
        """`follow_up` for the newest turn, from the links and vectors that are already there."""
        numbers = turns_to_read(self._transcript.by_number, history)
        if not numbers:
            return FollowUp("")
        talk = recent_talk(self._transcript, self._ledger, self._memory, numbers)
        return finish(talk, head_of(self._nlp), numbers[-1], **settings)

    def standalone(self, **settings: Any) -> str:
        """The text of `follow_up`."""
        return self.follow_up(**settings).text

    def to_bytes(self) -> bytes:
        """This conversation's state, with no model and nothing of any other, for `from_bytes`."""
        # The next turn would do this first. It lets go of a long last turn's vectors.
        self._settle()
        settings = {
            "revise": self._revise,
            "id": self._id,
            "speakers": list(self._speakers),
            "open_start": self._open_start,
            "heads": [[*own, self._heads[Mention(*own)]] for own in self._ledger.open.markables],
            "layers": sorted(self._layers),
        }
        parts = self._transcript, self._ledger, self._memory
        return dump_state(settings, *parts, fingerprint(self._nlp))

    @classmethod
    def from_bytes(cls, nlp: Language, data: bytes) -> "LiveConversation":
        """Go on from `to_bytes`, in any process. Another model makes the vectors anew."""
        live = cls(nlp)
        settings, live._transcript, live._ledger, live._memory, model = load_state(data)
        live._revise, live._id = settings["revise"], settings["id"]
        live._speakers = dict.fromkeys(settings["speakers"])
        live._open_start, live._layers = settings["open_start"], frozenset(settings["layers"])
        live._heads = {Mention(start, end): head for start, end, head in settings["heads"]}
        if model != fingerprint(live._nlp) and (end := live._transcript.starts[-1]):
            live._memory.renew(lambda start, stop: narrow(live._encode(start, stop, {})), end)
        return live

    def __reduce__(self) -> NoReturn:
        raise DialcorefError(
            "A pickle of a LiveConversation would hold the model, and words of other "
            "conversations. Use live.to_bytes() and LiveConversation.from_bytes(nlp, data)."
        )

    @pause_collector()
    def _add(self, doc: Any) -> dict[str, Any]:
        alone = layout_of(doc).dialogue
        check_dialogue(alone)
        if alone.words:
            self._settle()
        self._transcript.append(alone.turns[0])
        try:
            if alone.words:
                self._read()
        except BaseException:
            self._transcript.pop()
            raise
        if len(self._speakers) < _MOST_SPEAKERS:
            self._speakers.update(dict.fromkeys(alone.speakers))
        return report_turn(self._transcript, self._ledger.open)

    def _settle(self) -> None:
        """Close the turns that the next one may not revise."""
        starts = self._transcript.starts
        first = next(s for s in starts[-self._revise - 1 :] if starts[-1] - s <= _MOST_OPEN_WORDS)
        self._open_start = max(self._open_start, first)
        for mention in self._ledger.settle(self._open_start):
            refers = self._ledger.settled.markables[mention.start, mention.end].entity
            head = self._heads[mention] if refers else ""
            self._memory.recent.append((mention.start, mention.end, head))
        self._memory.advance(self._open_start, most_open=_MOST_OPEN_WORDS)

    @torch.inference_mode()
    def _read(self) -> None:
        """Resolve the open turns again, with the newest."""
        transcript, memory, start = self._transcript, self._memory, self._open_start
        excerpt = Excerpt(transcript, self._ledger, memory, start, self._speakers)
        doc = dialogue_doc(self._nlp, self._turns(excerpt.ranges))
        names = speakers_of(layout_of(doc)).names
        vectors = fresh = self._encode(start, transcript.starts[-1], names)
        kept = narrow(fresh)
        if start:
            vectors = numpy.concatenate([widen(excerpt.vectors), fresh])
            kept = numpy.concatenate([memory.vectors[: start - memory.start], kept])
        doc = read(self._nlp, doc, vectors, excerpt.first, excerpt.settled)
        found, place = to_dialogue(doc), excerpt.place
        new = [m for entity in found.entities for m in entity.mentions if m.start >= excerpt.first]
        self._heads = dict(zip(map(place, new), heads_of(doc, new), strict=True))
        self._layers, memory.vectors = found.layers, kept
        self._ledger.revise(
            start,
            [replace(e, mentions=tuple(map(place, e.mentions))) for e in found.entities],
            [
                replace(d, anaphor=place(d.anaphor), antecedents=tuple(map(place, d.antecedents)))
                for d in found.deixis
            ],
            [replace(b, anaphor=place(b.anaphor), anchor=place(b.anchor)) for b in found.bridges],
        )

    def _encode(self, start: int, end: int, names: dict[str, str]) -> numpy.ndarray:
        """The vectors of a range of words, read after the turns just before it."""
        starts, turn = self._transcript.starts, self._transcript.turn_of(start)
        left = max(min(starts[max(turn - _CONTEXT_TURNS, 0)], start - _CONTEXT_WORDS), 0)
        left = max(left, start - _MOST_CONTEXT_WORDS)
        return encode(self._nlp, self._turns([(left, end)]), start - left, names)

    def _turns(self, ranges: list[tuple[int, int]]) -> list[Turn]:
        # Empty turns keep the speakers in order, and so keep the letters that the encoder reads.
        turns = [Turn(speaker, "", tokens=()) for speaker in self._speakers if ranges[-1][0]]
        return turns + [turn for pair in ranges for turn in self._transcript.excerpt(*pair)]

"""Cutting a dialogue into windows by word pieces, so that no word is ever left without one."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from math import ceil

from ..english import Speakers
from .network import Window
from .word_pieces import PieceTokenizer, speaker_markers

# Room for the opening and closing pieces, the scheme's name and a repeated speaker's marker.
_RESERVED = 20


@dataclass(frozen=True)
class WindowPlanner:
    """size: the most pieces in a window. context: how many of those repeat the window before."""

    tokenizer: PieceTokenizer
    size: int
    context: int
    mark_speakers: bool

    def plan(
        self, speakers: Speakers, *, shuffle_speakers: bool = False, first: int = 0
    ) -> list[Window]:
        """first: the words before this one get no vectors, and fill up the first window."""
        dialogue, tokenizer = speakers.dialogue, self.tokenizer
        markers = {
            speaker: tokenizer.text(text) if text and self.mark_speakers else []
            for speaker, text in speaker_markers(speakers, shuffle=shuffle_speakers).items()
        }
        pieces: list[int] = []
        firsts: list[int] = []  # Each word's first piece.
        edges = [0]  # Where a window that starts at each word starts: before its turn's marker.
        for turn, start in zip(dialogue.turns, dialogue.turn_starts, strict=False):
            pieces += markers[turn.speaker] if turn.tokens else ()
            for word in tokenizer.words(dialogue.words[start : start + len(turn.tokens or ())]):
                firsts.append(len(pieces))
                pieces += word
                edges.append(len(pieces))
        # Naming another corpus's scheme lets the encoder follow it there, and only there.
        opening = [tokenizer.opening, *(tokenizer.text(dialogue.scheme) if dialogue.scheme else ())]
        windows = []
        for left, start, end in self._cut(edges, [u.start for u in dialogue.utterances], first):
            prefix = opening
            if firsts[left] == edges[left]:
                prefix = opening + markers[dialogue.turns[dialogue.turn_of(left)].speaker]
            shift = len(prefix) - edges[left]
            body = pieces[edges[left] : edges[end]]
            outputs = [piece + shift for piece in firsts[start:end]]
            windows.append(Window([*prefix, *body, tokenizer.closing], outputs))
        return windows

    def _cut(
        self, edges: list[int], sentences: list[int], first: int
    ) -> list[tuple[int, int, int]]:
        """(first word of the context, first word, end) of each window, at sentences if possible."""
        room, words = self.size - _RESERVED, len(edges) - 1
        cuts, start = [], first
        while start < words:
            context = self.context
            if start == first:
                context = max(context, room - (edges[-1] - edges[start]))
            left = min(start, bisect_left(edges, edges[start] - context))
            sentence = bisect_left(sentences, left)
            if sentence < len(sentences) and sentences[sentence] < start:
                left = sentences[sentence]
            own, remaining = room - (edges[start] - edges[left]), edges[-1] - edges[start]
            end = words
            if remaining > own:
                # Even shares, so that the last window is not a few words with nothing after them.
                count = 1 + ceil((remaining - own) / (room - self.context))
                spare = own + (count - 1) * (room - self.context) - remaining
                share = own - max(0, spare // count - room // 20)
                end = max(start + 1, bisect_right(edges, edges[start] + share) - 1)
                boundary = sentences[bisect_right(sentences, end) - 1]
                if boundary > (start + end) // 2:
                    end = boundary
            cuts.append((left, start, end))
            start = end
        return cuts

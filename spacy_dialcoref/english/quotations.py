"""Which words are quoted: inside marks of any kind, or after "he said,"."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ..dialogue import Dialogue, Turn

OPENING_MARKS = frozenset([*'"“„«‹「『`', "``"])
# Each further paragraph of a quotation opens with a mark, and only the last is closed.
_REOPENING = r"""\n[ \t]*["“„](?=[\w'‘(\[…])"""
# Atomic groups, as `(?:...)*+` matches wrongly before Python 3.11.5.
_PARAGRAPH = rf"""(?>(?:(?!{_REOPENING})[^"“”])*)"""
_QUOTATION = re.compile(
    rf"""```.*?(?:```|\Z) | (?m:^~~~.*?^~~~)  # A mark inside code opens nothing.
    | (?<!\w)["“„](?=\S){_PARAGRAPH}(?>(?:{_REOPENING}{_PARAGRAPH})+).?
    | (?<!\d)(?!(?<=\d\s)"\s)"[^"“”]*["“”]  # After a number, a straight mark means inches.
    | «[^»]*» | »[^«]*« | ‹[^›]*› | ›[^‹]*‹
    # These have no other use, so one that is never closed runs to the end.
    | [“„][^"“”]*.? | 「[^」]*.? | 『[^』]*.? | ``.*?(?:''|"|``|\Z)""",
    re.VERBOSE | re.DOTALL,
)
# Someone else's words with no marks run to the end of the sentence. "As Bo said, I agree" is none.
_REPORT = re.compile(
    r"""(?P<aside>\b(?:as|like|what)\s+(?:\w+\s+){0,2}?)?
    \b(?!(?:i|we|you|that|having|being|well|which)\b)\w+\s+
    (?:said|says|asked|asks|replied|wrote|shouted|(?:told|tells|asked)\s+(?:me|us)
      |(?:said|says)\s+to\s+(?:me|us)|(?<=he\s)was\s+like)
    \s*[,:]\s*(?P<words>\w[^.?!\n]*)""",
    re.VERBOSE | re.IGNORECASE,
)
_CLOSING_MARKS = "\"“”«»‹›」』'"
_SINGLE = frozenset("'‘’‚`")


def quoted_tokens(dialogue: Dialogue) -> frozenset[int]:
    """No quotation runs past the end of its turn."""
    inside: set[int] = set()
    for turn, first in zip(dialogue.turns, dialogue.turn_starts, strict=False):
        reports = (m.span("words") for m in _REPORT.finditer(turn.text) if not m["aside"])
        for start, end in (*_double_quotations(turn.text), *_single_quotations(turn), *reports):
            low, high = (first + bisect_left(turn.tokens or (), (at,)) for at in (start, end))
            inside.update(range(low, high))
    return frozenset(inside)


def _double_quotations(text: str) -> Iterator[tuple[int, int]]:
    for found in _QUOTATION.finditer(text):
        yield found.start() + 1, found.start() + len(found[0].rstrip(_CLOSING_MARKS))


def _single_quotations(turn: Turn) -> Iterator[tuple[int, int]]:
    """A single mark is also an apostrophe, so it must stand at the outer edge of a word."""
    text, opened = turn.text, None
    for start, end in turn.tokens or ():
        if text[start:end] not in _SINGLE:
            continue
        before, after = text[max(0, start - 1) : start].strip(), text[end : end + 1].strip()
        if not before and after:
            is_reopened = opened is not None and text[start - 1] == "\n"
            opened = opened if is_reopened else end
        elif before and opened is not None:
            yield opened, start
            opened = None

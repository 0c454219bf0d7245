"""The words that must be passed on as they are: code, addresses, quotations, reported speech.

`quotations` says whose "I" a word is, and the model is trained with it. This errs on the safe side.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import replace

from ..dialogue import Dialogue
from .quotations import quoted_tokens

_FLAGS = re.VERBOSE | re.DOTALL | re.MULTILINE | re.IGNORECASE
# What is never closed runs to the end, and what must be closed is looked for within a bound, so
# that no text is scanned again and again.
_CODE = re.compile(
    r"""
      ^[ \t>]*(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+).*?(?:^[ \t>]*(?P=fence)[`~]*[ \t\r]*$|\Z)
    | (?P<long>`{3,}+).*?(?:(?P=long)|\Z)
    | (?<!`)(?P<ticks>`{1,2}+)(?!(?<=\w`)(?:[smdt]|re|ve|ll)\b)
      (?:(?!''\s).){1,2000}?(?<!`)(?P=ticks)(?!`)
    | <(?P<tag>code|pre|kbd|q|blockquote|script|style)\b.*?(?:</(?P=tag)>|\Z)
    | (?<=\n)\r?\n(?>(?:(?:\ {4}|\t)[^\n]*\n?)+)  # Markdown's indented code
    | ^[ \t]*>[^\n]*  # A quoted message, or Python's prompt
    | ^[ \t]*\$\ [^\n]*
    | \]\([^()\s]++\) | </?[a-z][^<>\n]{0,200}> | \{\{?[^{}\n]{0,200}\}
    """,
    _FLAGS,
)
_QUOTED = re.compile(
    r"""
      (?<![\w"])"(?=[^\s.,;:?!)])(?>(?:\\.|[^"“”])*).?
    | (?<!\S)[”»](?=\w)[^”»«]*+.? | [‟《〈＂〝❝][^»”“》〉＂〞〟❞]*+.? | &quot;.*?(?:&quot;|\Z)
    | (?<!\w)['‘‚‛´](?=\S)(?!(?:em|cause|til|[smd]|re|ve|ll|\d\ds)\b)
      (?:[^'‘’´]|(?<=\w)['’](?=\w)|(?<=s)['’](?=\s)){1,2000}['‘’´](?!\w)
    """,
    _FLAGS,
)
# A URL, an address, a path or an identifier. "it.Then", with no space typed, is none.
_TECHNICAL = re.compile(
    r"\w[/\\@=]+\w|[^\W_]_+[^\W_]|://|\w\.[a-z]{2}|\w[(\[][\w)\]]|^[$@#/~.]*[$@#/~]\w|^--?[a-z]"
)
_SAYS = r"""(?:say|says|said|saying|asks?|asked|asking|replied|replies|answered|wrote|writes|reads
    |shouted|yelled|whispered|texted|goes|thinks|thought|thinking|wonders|quote
    |(?:was|were|is|be|['’](?:m|s|re))\s+(?:(?:just|all)\s+)?like)"""
_REPORTED = re.compile(
    rf"""(?P<aside>\b(?:as|like|what|that|having|being)\s+(?:\w+\s+){{0,2}}?(?=said|says?\b))?
    (?:\b{_SAYS}(?:\s+to\s+\w+)?|\b(?:told|tells?|asked|asks|texted)\s+(?:me|us|him|her|them|you))
    \s*[,:]\s*(?P<words>\w[^.?!\n]*)""",
    re.VERBOSE | re.IGNORECASE,
)
# "I quit, he said." The words come first.
_ATTRIBUTED = re.compile(
    r"(?:^|(?<=[.?!\n]))([^.?!\n]*),\s*(?:(?!as|like)\w+\s+){1,2}"
    r"(?:said|says|replied|asked|shouted)\s*(?=[.!\n]|\Z)"
)


def verbatim_tokens(dialogue: Dialogue) -> frozenset[int]:
    """Every token that touches such a passage. None runs past the end of its turn."""
    # A mark inside code opens no quotation.
    prose = [replace(turn, text=_CODE.sub(_masked, turn.text)) for turn in dialogue.turns]
    inside = set(quoted_tokens(Dialogue(dialogue.id, tuple(prose))))
    for turn, masked, first in zip(dialogue.turns, prose, dialogue.turn_starts, strict=False):
        tokens = turn.tokens or ()
        for start, end in _passages(turn.text, masked.text):
            low = bisect_right(tokens, start, key=lambda token: token[1])
            inside.update(range(first + low, first + bisect_left(tokens, (end,))))
    return frozenset(inside)


def _masked(code: re.Match[str]) -> str:
    return re.sub(r"\S", "x", code[0])


def _passages(text: str, prose: str) -> Iterator[tuple[int, int]]:
    yield from (found.span() for found in _CODE.finditer(text))
    yield from (found.span() for found in _QUOTED.finditer(prose))
    yield from (word.span() for word in re.finditer(r"\S+", text) if _TECHNICAL.search(word[0]))
    yield from (found.span("words") for found in _REPORTED.finditer(prose) if not found["aside"])
    yield from (found.span(1) for found in _ATTRIBUTED.finditer(prose))

"""What "the second one" and "the latter" pick from an earlier list."""

import re
from bisect import bisect_left
from collections.abc import Iterator

from ..dialogue import Mention
from ..english import lexicon
from .talk import Talk

_PLACES = {
    **{word: place for place, word in enumerate("first second third fourth fifth sixth".split())},
    **{word: place for place, word in enumerate("1st 2nd 3rd 4th 5th 6th".split())},
    **{"former": 0, "latter": -1, "last": -1, "final": -1},
}
_ITEMS = frozenset("one option item choice suggestion recommendation idea tip point step".split())
_NUMBER = re.compile(r"(?<!\S)(\d{1,2})[.)]\s+")
_BULLET = re.compile(r"^[-*•]\s+", re.MULTILINE)
_BOLD = re.compile(r"(?:the\s+)?(\*\*|__)(?P<name>.+?)[:.]?\1", re.IGNORECASE)
_HEADING = re.compile(r"(?P<name>.+?)(?:[:,;.!](?!\S)|\s+[-–—(]|$)", re.MULTILINE)
_LONGEST_NAME = 7
_FARTHEST_LIST = 8


def picked_items(talk: Talk, turn: int) -> Iterator[tuple[Mention, Mention | None]]:
    """Each expression that picks an item by its place, and its name if the list is that long."""
    for expression, place, noun in ordinal_expressions(talk, turn):
        for earlier in range(turn - 1, max(turn - 1 - _FARTHEST_LIST, -1), -1):
            items = list_items(talk, earlier)
            if not items and turn - earlier <= 2:
                items = _conjuncts(talk, earlier)
            if items:
                # "The first book" picks from a list of books; "the first symptom" does not.
                asked = talk.key(talk.span(max(earlier - 1, 0))) | _introduction(talk, items[0])
                if noun is None or noun in asked:
                    yield expression, items[place] if place < len(items) else None
                break


def picked_stems(talk: Talk, turn: int) -> frozenset[str]:
    items = (item for _, item in picked_items(talk, turn) if item)
    return talk.key(at for item in items for at in range(item.start, item.end))


def list_items(talk: Talk, turn: int) -> list[Mention]:
    """The names of the items of a turn's last numbered list, or else of its bullets."""
    text = talk.dialogue.turns[turn].text
    numbered: list[re.Match[str]] = []
    for found in _NUMBER.finditer(text):
        if found[1] == "1":
            numbered = [found]
        elif int(found[1]) == len(numbered) + 1:
            numbered.append(found)
    marks = numbered if len(numbered) > 1 else list(_BULLET.finditer(text))
    if len(marks) < 2:
        return []
    ends = [mark.start() for mark in marks[1:]] + [len(text)]
    names = [_name(talk, turn, mark.end(), end) for mark, end in zip(marks, ends, strict=True)]
    return [name for name in names if name] if all(names) else []


def ordinal_expressions(talk: Talk, turn: int) -> Iterator[tuple[Mention, int, str | None]]:
    """The words, the place that they name, and their noun if it says what is listed."""
    for at in talk.span(turn):
        word, following = talk.words[at], talk.beside(at, 1)
        if word in _ITEMS - {"one"} | {"number", "#"} and re.fullmatch("[1-9]", following):
            yield Mention(at, at + 2), int(following) - 1, None
        if word not in _PLACES or talk.beside(at, -1) != "the":
            continue
        if following in _ITEMS or (following and talk.stems[at + 1] and word[-2:] != "er"):
            # "The first one to land" and "the first step in baking" say for themselves which.
            if talk.beside(at, 2) not in {"to", "ever", "that", "of", "who"}:
                noun = None if following in _ITEMS else talk.stems[at + 1]
                yield Mention(at - 1, at + 2), _PLACES[word], noun
        elif word[-2:] == "er" or not following[:1].isalnum() or following in lexicon.AUXILIARIES:
            yield Mention(at - 1, at + 1), _PLACES[word], None


def _name(talk: Talk, turn: int, start: int, end: int) -> Mention | None:
    source, first = talk.dialogue.turns[turn], talk.span(turn).start
    found = _BOLD.match(source.text, start, end) or _HEADING.match(source.text, start, end)
    if found is None:
        return None
    low, high = (first + bisect_left(source.tokens or (), (at,)) for at in found.span("name"))
    # An item that is a whole sentence is named by its subject.
    subjects = [m for m in talk.mentions[turn] if m.start == low and m.end < high]
    if found.re is _HEADING and subjects and talk.words[subjects[-1].end] not in {"and", "or"}:
        high = subjects[-1].end
    return (
        Mention(low, high) if high - low <= _LONGEST_NAME and talk.key(range(low, high)) else None
    )


def _conjuncts(talk: Talk, turn: int) -> list[Mention]:
    """The phrases of a turn's last "A, B and C" or "A or B"."""
    ending: dict[int, Mention] = {}
    starting: dict[int, Mention] = {}
    for mention in talk.mentions[turn]:
        words = talk.words[mention.start : mention.end]
        if talk.key_of(mention) and {"and", "or", ","}.isdisjoint(words):
            ending[mention.end], starting[mention.start] = mention, mention
    for at in reversed(talk.span(turn)):
        left = at - (talk.beside(at, -1) == ",")
        if talk.words[at] in {"and", "or"} and left in ending and at + 1 in starting:
            items = [ending[left], starting[at + 1]]
            while talk.beside(items[0].start, -1) == "," and items[0].start - 1 in ending:
                items.insert(0, ending[items[0].start - 1])
            return items
    return []


def _introduction(talk: Talk, first: Mention) -> frozenset[str]:
    return talk.key(range(talk.span(talk.dialogue.turn_of(first.start)).start, first.start))

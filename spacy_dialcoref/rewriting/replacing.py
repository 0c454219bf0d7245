"""The replace style: names take the place of pronouns, and the sentence is made to agree."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from ..dialogue import Dialogue, Mention, opening_order
from ..english import lexicon
from ..english.naming import name_parts
from ..english.number import is_plural
from ..english.words import DASHES, DEMONSTRATIVES, FIRST_SINGULAR, SECOND
from . import phrases
from .edits import Edit, Kind, rounded
from .names import Name, Namer
from .sentence import REACH, Changes, Sentence, UnsureError, sentences
from .substitution import substitute
from .targets import Scope, Target, find_targets

_COPULAS = frozenset({"am", "'m", "is", "'s", "are", "'re", "was", "were"})
_PAUSES = lexicon.HESITATIONS | {",", "-", "--", "—", "–", "...", "…"}


class Replacement(NamedTuple):
    """One mention spelled out, with the words that change to agree."""

    mention: Mention
    name: Name
    edits: tuple[Edit, ...]

    @property
    def score(self) -> float:
        return self.edits[0].score


def replace_mentions(dialogue: Dialogue, scope: Scope, namer: Namer) -> Iterator[Replacement]:
    all_sentences = list(sentences(dialogue))
    starts = [sentence.first for sentence in all_sentences]
    curly = ["’" in turn.text and "'" not in turn.text for turn in dialogue.turns]
    ends = {(mention.end, entity.id): mention for mention, entity in namer.owners.items()}
    closed = set(scope.verbatim)
    for target in sorted(find_targets(dialogue, scope), key=lambda t: opening_order(t.mention)):
        mention, entity, _ = target
        sentence = all_sentences[bisect_right(starts, mention.start) - 1]
        name = namer.name(entity, mention)
        if name is None or _is_doubled(sentence, target, name, ends):
            continue
        try:
            changes = _changes(sentence, target, name)
        except UnsureError:
            continue
        # A pronoun's changes go in together or not at all, and no word changes twice.
        tokens = {sentence.first + position for position in changes}
        if closed.isdisjoint(tokens):
            closed |= tokens
            is_curly = curly[dialogue.turn_of(mention.start)]
            edits = _edits(dialogue, sentence, changes, target, rounded(name.score), is_curly)
            yield Replacement(mention, name, tuple(edits))


def _is_doubled(
    sentence: Sentence, target: Target, name: Name, ends: dict[tuple[int, str], Mention]
) -> bool:
    """Whether the name is there already: "Priya, you're next", "my van, it broke", "I I think"."""
    position = target.mention.start - sentence.first
    word = sentence[position]
    before, after = position - 1, position + 1
    while sentence[before] in _PAUSES and before > position - REACH:
        before -= 1
    while sentence[after] in _PAUSES and after < position + REACH:
        after += 1
    if target.is_pronoun and word in (sentence[at].rstrip(DASHES) for at in (before, after)):
        return word != "that"
    earlier = ends.get((sentence.first + before + 1, target.entity.id))
    if before >= 0 and earlier and sentence[before] not in lexicon.REPLACEABLE:
        return word not in lexicon.POSSESSIVES
    if word not in FIRST_SINGULAR | SECOND:
        return False
    near = range(max(position - REACH, 0), min(position + REACH, len(sentence)))
    parts = name_parts(name.core) | {name.core.lower()}
    return any(sentence[at] in parts for at in near)


def _changes(sentence: Sentence, target: Target, name: Name) -> Changes:
    start, end = (token - sentence.first for token in (target.mention.start, target.mention.end))
    if end > len(sentence) or _introduces(sentence, end, name):
        raise UnsureError
    if target.is_pronoun:
        return substitute(sentence, start, name)
    genitive = sentence[end - 1] in {"'s", "'"}
    words, written = sentence.words[start : end - genitive], sentence.written[start:end]
    # A description that says more than the name does would lose something.
    says_more = len(phrases.shorten(words, modifiers=False)) not in (0, len(words))
    same = "".join(words) == name.text.lower().replace(" ", "")
    if same or says_more or len(words) > 4 or is_plural(words, written) != name.plural:
        raise UnsureError
    return dict.fromkeys(range(start, end), "") | {
        start: name.possessive if genitive else name.text
    }


def _introduces(sentence: Sentence, verb: int, name: Name) -> bool:
    """Whether the name would be said of itself: "Mara is Mara"."""
    if sentence[verb] not in _COPULAS:
        return False
    named = name.core.lower().split()
    if sentence[verb - 1] in DEMONSTRATIVES and named[-1] in sentence.words[verb : verb + 6]:
        return True  # That is my father's van.
    if named[0] in lexicon.DETERMINERS:
        del named[0]
    start = verb + 1 + (sentence[verb + 1] in lexicon.DETERMINERS)
    said = list(sentence.words[start : start + len(named)])
    return said == named and sentence[start + len(named)] != "'s"


def _edits(
    dialogue: Dialogue,
    sentence: Sentence,
    changes: Changes,
    target: Target,
    score: float,
    is_curly: bool,
) -> Iterator[Edit]:
    """One edit for each run of changed words."""
    own = target.mention.start - sentence.first
    for first in sorted(position for position in changes if position - 1 not in changes):
        last = first
        while last + 1 in changes:
            last += 1
        positions = range(first, last + 1)
        run = Mention(sentence.first + first, sentence.first + last + 1)
        turn, start, end = dialogue.locate(run)
        text = dialogue.turns[turn].text
        new = " ".join(changes[position] for position in positions if changes[position])
        original = text[start:end]
        if is_curly:
            new = new.replace("'", "’")
        if sentence.is_shouted:
            new = new.upper()
        elif original[0].isupper() and (sentence[first] != "i" or sentence.is_initial(first)):
            new = _capitalise(new)
        if text[start - 1 : start].isalnum():
            new = f" {new}"  # What're you, get'em
        kind: Kind = "identity" if own in positions else "agreement"
        yield Edit(turn, start, end, original, new, target.entity.id, score, kind)


def _capitalise(text: str) -> str:
    """Give a first word a capital, unless it has its own, like "iPhone"."""
    return text[0].upper() + text[1:] if text.split()[0].islower() else text

"""The edit that puts a phrase into the newest turn, for each kind of gap but a pronoun."""

from ..dialogue import Mention
from ..english import lexicon
from ..english.words import DEMONSTRATIVES
from ..rewriting.edits import Edit, Kind
from . import morphology
from .choices import Choice
from .copying import Phrase, copy_topic
from .talk import Talk
from .topics import OPENERS, runs

_BEFORE_PLURAL = lexicon.NUMBERS | {"any", "some", "more", "all", "other", "are", "were", "do"}
_LONGEST_QUOTATION = 30
_BE = {"'s", "is", "are", "was", "were"}
_RANKS = {"first", "other", "very"}
_MOVING = frozenset("come drive fly get go move return sail travel".split())
_DETERMINERS = lexicon.DETERMINERS | {"which", "what"}


def replacement(
    talk: Talk, span: Mention, text: str, source: Mention, score: float, kind: Kind = "identity"
) -> Edit:
    """An empty span stands for the place after the word before it."""
    turn, start, end = talk.dialogue.locate(Mention(min(span.start, span.end - 1), span.end))
    if span.start == span.end:
        start, text = end, f" {text}"
    elif span.start in talk.sentence_starts and talk.written[span.start][0].isupper():
        text = text[0].upper() + text[1:] if text.split()[0].islower() else text
    entity = talk.entities.get(source)
    original = talk.dialogue.turns[turn].text[start:end]
    return Edit(turn, start, end, original, text, entity.id if entity else None, score, kind)


def quotation(talk: Talk, end: int, text: str, score: float) -> Edit | None:
    """`that ("The shop shuts at five")`, since no clause fits in a word's place."""
    words, after = text.rstrip(".").split(), Mention(end, end)
    if len(words) > _LONGEST_QUOTATION or "`" in text or end - 1 in talk.verbatim:
        return None
    return replacement(talk, after, f'("{" ".join(words)}")', after, score, "deixis")


def fill(talk: Talk, choice: Choice) -> Edit | None:
    """None where the result might not be English."""
    phrase, at = copy_topic(talk, choice.topic), choice.slot
    if at is None:
        # "Lung cancer" is not to become "lung cancer of throat cancer".
        asked = talk.key(talk.span(talk.dialogue.turn_of(choice.word)))
        is_new = choice.topic.key.isdisjoint(asked)
        found = (_unsaid if is_new else _fuller_name)(talk, choice, phrase)
    elif talk.words[at] == "there":
        found = _place(talk, at, choice.preposition, phrase)
    else:
        found = _kind(talk, at, phrase)
    if found is None:
        return None
    span, text = found
    if not talk.verbatim.isdisjoint(range(min(span.start, span.end - 1), span.end)):
        return None
    is_same_thing = span.start < span.end and talk.words[span.start] not in {"one", "ones"}
    kind: Kind = "identity" if is_same_thing else "bridging"
    return replacement(talk, span, text, choice.topic.source(talk), choice.score, kind)


def _place(talk: Talk, at: int, form: str, phrase: Phrase) -> tuple[Mention, str] | None:
    opens_question = talk.beside(at, -1) in _BE and not talk.beside(at, -2)
    if opens_question or talk.beside(at, 1) in _BE:
        return None  # "Is there ...?", "there are"
    if talk.beside(at, -1) in lexicon.PREPOSITIONS:
        return Mention(at, at + 1), phrase.whole
    preposition = form if form in {"to", "at", "on"} else "in"
    if not _MOVING.isdisjoint(morphology.lemmas(talk.beside(at, -1)).get("VERB", ())):
        preposition = "to"
    return Mention(at, at + 1), f"{preposition} {phrase.whole}"


def _kind(talk: Talk, at: int, phrase: Phrase) -> tuple[Mention, str] | None:
    """ "one" and "ones"."""
    previous, following = talk.beside(at, -1), talk.beside(at, 1)
    if following in {"of", "-"} or previous in {"no", "-"}:
        return None
    if previous and talk.stems[at - 1] and _is_modifier(talk, at - 1):
        phrase = phrase.unqualified()
    if talk.words[at] == "ones":
        return Mention(at, at + 1), phrase.in_number("plural").bare
    start = at
    while (word := talk.beside(start, -1)) and (talk.stems[start - 1] or word in _RANKS):
        start -= 1
    adjectives = all(_is_modifier(talk, word) for word in range(start, at))
    is_determined = talk.beside(start, -1) in _DETERMINERS | {"most", "least"} and adjectives
    phrase = phrase.in_number("singular")
    return Mention(at, at + 1), phrase.bare if is_determined else phrase.indefinite().whole


def _is_modifier(talk: Talk, at: int) -> bool:
    classes = morphology.lemmas(talk.words[at])
    return "VERB" not in classes or "ADJ" in classes or lexicon.is_participle(talk.words[at])


def _fuller_name(talk: Talk, choice: Choice, phrase: Phrase) -> tuple[Mention, str] | None:
    """ "the League" for "the Hanseatic League"."""
    turn, key = talk.dialogue.turn_of(choice.word), choice.topic.key
    for run in runs(talk, turn):
        shared = [at for at in range(run.start, run.end) if talk.stems[at] in key]
        if not shared or shared[0] != run.start or len(shared) != shared[-1] + 1 - run.start:
            continue
        end, previous = shared[-1] + 1, talk.beside(run.start, -1)
        if talk.stems[end - 1] == morphology.stem(phrase.head.lower()):
            is_plural = morphology.is_plural(talk.words[end - 1])
            phrase = phrase.in_number("plural" if is_plural else "singular")
        if previous in {"a", "an"}:
            return Mention(run.start - 1, end), phrase.indefinite().whole
        if previous in DEMONSTRATIVES or (
            previous == "the" and phrase.opener in OPENERS - {"a", "an"}
        ):
            opener = phrase.opener if phrase.opener not in {"a", "an"} else "the"
            return Mention(run.start - 1, end), phrase._replace(opener=opener).whole
        return Mention(run.start, end), phrase.bare if previous in _DETERMINERS else phrase.whole
    return None


def _unsaid(talk: Talk, choice: Choice, phrase: Phrase) -> tuple[Mention, str] | None:
    word, form = choice.word, choice.form
    turn = talk.dialogue.turn_of(word)
    if form == "instead":
        for mention in talk.mentions[turn]:
            # Only "the building" may go: a name or a modifier says something of its own.
            is_plain = mention == Mention(word - 1, word + 1) and not talk.is_name(word)
            if is_plain and talk.words[mention.start] in DEMONSTRATIVES | {"the"}:
                return mention, phrase.whole
        form = choice.preposition
    if not talk.words[word][-1].isalnum() and talk.words[word] not in ')%"”':
        return None
    # Never between the parts of a word, or of a name.
    while talk.beside(word, 1) and (
        _is_attached(talk, word + 1) or (talk.is_name(word) and talk.is_name(word + 1))
    ):
        word += 1
    after, is_compound = Mention(word + 1, word + 1), talk.beside(word, 1) and talk.stems[word + 1]
    if talk.words[word] in {"a", "an"}:
        return Mention(word, word + 1), phrase.in_number("singular").indefinite().whole
    if not _needs_no_preposition(talk, word, form):
        # "Why?" and "Yes please" have nothing for a phrase to attach to.
        has_footing = any(talk.stems[talk.span(turn).start : word + 1])
        return (after, f"{choice.preposition} {phrase.whole}") if has_footing else None
    if form == "bare" or talk.words[word] in lexicon.ARTICLES:
        phrase = phrase.unqualified() if morphology.is_gradable(talk.words[word]) else phrase
        earlier = talk.words[talk.span(turn).start : word + 1]
        modifies = is_compound and talk.words[word] not in {"which", "what"} | _BEFORE_PLURAL
        if talk.words[word] == "most" and not is_compound:
            return after, phrase.bare
        is_many = not modifies and not _BEFORE_PLURAL.isdisjoint([*earlier, talk.beside(word, 1)])
        return after, phrase.bare if is_many else phrase.in_number("singular").bare
    return after, phrase.whole


def _needs_no_preposition(talk: Talk, at: int, form: str) -> bool:
    """Whether a phrase can follow this word directly, as the head may want it to."""
    word = talk.words[at]
    if word in lexicon.PREPOSITIONS | lexicon.ARTICLES | {"than"}:
        return True
    classes = morphology.lemmas(word)
    ends_phrase = any(m.end == at + 1 for m in talk.mentions[talk.dialogue.turn_of(at)])
    if form == "whole":
        return "VERB" in classes and not ends_phrase and not lexicon.is_participle(word)
    is_modifier = word in _DETERMINERS | _BEFORE_PLURAL | {"most", "much"} or "ADJ" in classes
    return form == "bare" and (is_modifier or bool(talk.beside(at, 1) and talk.stems[at + 1]))


def _is_attached(talk: Talk, at: int) -> bool:
    """Whether a word is written as one with the word before it, as in "x-ray" and "Ann's"."""
    turn, start, _ = talk.dialogue.locate(Mention(at, at + 1))
    is_word = any(map(str.isalnum, talk.words[at])) or talk.words[at] in {"-", "/"}
    return is_word and not talk.dialogue.turns[turn].text[start - 1].isspace()

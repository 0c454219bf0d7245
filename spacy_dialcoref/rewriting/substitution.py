"""Put a name in a pronoun's place: its case, its contraction, and the phrases to keep out of."""

from ..english import lexicon
from ..english.lexicon import VERBS, is_content, is_form_of
from ..english.words import FIRST_PLURAL, POINTING_PLURAL, SECOND
from .agreement import is_tag, later_pronouns, make_singular
from .names import Name
from .sentence import Changes, Sentence, UnsureError

_FULL_FORMS = {"'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
_AGREEING = {"i", "you", "u", "ya", "we", "they", "these", "those"}
_PLURALS = FIRST_PLURAL | POINTING_PLURAL
_PARTS = lexicon.NUMBERS | lexicon.QUANTIFIERS | {"one", "some", "most", "rest"}
# _ is the pronoun's place, and . is punctuation or either end of the sentence.
_SET_PHRASES = """
    thank _ | bless _ | excuse _ | pardon _ | . see _ | mind _ . | here _ go . | there _ go .
    . you know . | i mean | how dare _ | . _ see . | _ 're welcome . | _ are welcome . | n't _ dare
    n't _ worry | oh _ . | _ god . | _ goodness | _ gosh | _ bad . | on _ own
    you guys | you two | you three | you people | you folks | you lot | us two | we two
"""
_PATTERNS = [
    phrase.split() for line in _SET_PHRASES.strip().splitlines() for phrase in line.split("|")
]


def substitute(sentence: Sentence, position: int, name: Name) -> Changes:
    """Everything that changes when this pronoun is spelled out. Raises UnsureError."""
    word = sentence[position]
    if word in lexicon.REFLEXIVES or is_tag(sentence, position) or _is_set(sentence, position):
        raise UnsureError
    if _is_possessive(sentence, position):
        return {position: name.possessive}
    if name.plural and word not in _PLURALS | SECOND:
        raise UnsureError
    partitive = sentence[position - 1] == "of" and sentence[position - 2] in _PARTS
    if partitive and word in _PLURALS | SECOND and not name.plural:
        raise UnsureError
    if sentence[position + 1] in {"all", "both", "each"} and not (
        word in {"we", "they"} and name.plural
    ):
        raise UnsureError
    if sentence[position + 1] == "both" and isinstance(name.referent, tuple) and name.referent[2:]:
        raise UnsureError
    changes = {position: name.text} | _expand(sentence, position + 1, name)
    if word in _AGREEING and not name.plural:
        changes |= make_singular(sentence, position)
    if word in lexicon.LOCAL_PRONOUNS:
        changes |= later_pronouns(sentence, position, name.pronoun, name.reflexive)
    return changes


def _is_set(sentence: Sentence, position: int) -> bool:
    word = sentence[position]
    if sentence[position - 1] in {"here", "there"} and sentence[position + 1] in {"is", "are"}:
        return sentence.is_boundary(position + 2)
    if word not in lexicon.LOCAL_PRONOUNS:
        return (sentence[position - 1], sentence[position + 1]) == ("on", "own")
    return any(
        all(
            part == "_" or (sentence.is_boundary(at) if part == "." else sentence[at] == part)
            for at, part in enumerate(pattern, position - pattern.index(anchor))
        )
        for pattern in _PATTERNS
        for anchor in {"_", word}.intersection(pattern)
    )


def _is_possessive(sentence: Sentence, position: int) -> bool:
    word, previous, following = (sentence[position + step] for step in (0, -1, 1))
    if word not in {"her", "its", "your", "ur"}:
        return word in lexicon.POSSESSIVES
    if sentence.heads_longer_mention(position) and following not in lexicon.COORDINATORS | {","}:
        return True
    if word == "her":
        if following in {"very", "first"}:
            raise UnsureError
        if not is_content(following) or position + 1 in sentence.mention_ends:
            return False
        if following in VERBS and is_form_of(previous, lexicon.CAUSATIVES):
            return False
        if is_form_of(previous, lexicon.DITRANSITIVES | lexicon.CAUSATIVES):
            raise UnsureError
        if following in {"back", "home", "last", "next", "alone"} or following.endswith("ly"):
            raise UnsureError
    # "its going" and "your late" are how many people spell "it's" and "you're".
    if not is_content(following) or following.endswith("ing") or lexicon.is_past(following):
        raise UnsureError
    governed = previous in lexicon.PREPOSITIONS or (
        lexicon.is_verb(previous) and not is_form_of(previous, lexicon.CLAUSE_VERBS)
    )
    if word == "its" and not governed and sentence[position + 2] not in lexicon.AUXILIARIES:
        raise UnsureError
    return True


def _expand(sentence: Sentence, clitic: int, name: Name) -> Changes:
    """Write a contraction out, since few of them can lean on a name."""
    word = sentence[clitic]
    if word in _FULL_FORMS:
        return {clitic: _FULL_FORMS[word]}
    verb = sentence.after(clitic)
    following = sentence[verb]
    participle = lexicon.is_participle(following)
    if word == "'d":
        if participle or following == "better":
            return {clitic: "had"}
        if following in {"come", "run", "become"} or following not in VERBS | {"be", "'ve"}:
            raise UnsureError
        return {clitic: "would"}
    if word == "'s":
        has_object = sentence[verb + 1] in lexicon.DETERMINERS | lexicon.OBJECTS
        if following in {"been", "got", "had"} or (
            participle and has_object and following not in {"called", "named", "considered"}
        ):
            return {clitic: "has"}
        if not participle and following not in lexicon.TENSELESS | {"come", "run", "become"}:
            return {clitic: "is"}
        # "It's broken" is either, and "the van's broken" keeps both readings.
        if name.text.endswith("s"):
            raise UnsureError
    return {}

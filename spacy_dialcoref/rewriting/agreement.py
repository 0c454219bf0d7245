"""Make a sentence agree when "I", "you", "we" or "they" becomes a name."""

from ..english import lexicon
from ..english.lexicon import AUXILIARIES, MODALS, THIRD_SINGULAR, VERBS, is_form_of, third_singular
from ..english.words import FIRST_PLURAL, FIRST_SINGULAR, SECOND
from .sentence import REACH, Changes, Sentence, UnsureError

_CLAUSE_OPENERS = lexicon.SUBJECTS | lexicon.SUBORDINATORS | {".", "?", "!", ";", ":"}
_BEFORE_MAIN_VERB = {"i", "you", "we", "they", "who", "to"} | MODALS
_BEFORE_OBJECT = lexicon.DETERMINERS | lexicon.OBJECTS | {"to"}


def make_singular(sentence: Sentence, pronoun: int) -> Changes:
    """The verbs to change if this pronoun becomes a third person singular; none for an object."""
    if _is_conjunct(sentence, pronoun):
        return {}
    auxiliary = pronoun - 1 - (sentence[pronoun - 1] == "n't")
    if _is_inverted(sentence, auxiliary, pronoun):
        word = sentence[auxiliary]
        return {auxiliary: THIRD_SINGULAR[word]} if word in THIRD_SINGULAR else {}
    verb = sentence.after(pronoun)
    if sentence[pronoun] not in lexicon.SUBJECTS and _is_object(sentence, pronoun, verb):
        return {}
    if (sentence[pronoun], sentence[verb]) == ("i", "were"):
        return {}  # A subjunctive is the same in every person.
    return _inflect(sentence, verb) | _coordinated_verbs(sentence, verb)


def is_tag(sentence: Sentence, pronoun: int) -> bool:
    """Whether this is the pronoun of a question tag: "..., doesn't it?"."""
    negative = sentence[pronoun - 1] == "n't"
    auxiliary = pronoun - 1 - negative
    return (
        sentence[auxiliary] in AUXILIARIES
        and sentence.is_boundary(pronoun + 1)
        and (negative or sentence[auxiliary - 1] == ",")
        # One word before it is no clause: "Well, is it?" is a question of its own.
        and auxiliary > 2
        and sentence[auxiliary - 1] not in lexicon.SUBORDINATORS | lexicon.COORDINATORS
    )


def later_pronouns(sentence: Sentence, pronoun: int, subject: str | None, own: str) -> Changes:
    """Change the reflexives and the tag that repeat a first or second person pronoun.

    subject, own: the third person pronoun ("she", None if not known) and reflexive to use.
    """
    person = next(
        words for words in (FIRST_SINGULAR, FIRST_PLURAL, SECOND) if sentence[pronoun] in words
    )
    changes = {}
    for position in range(pronoun + 1, min(pronoun + REACH, len(sentence))):
        word = sentence[position]
        if word not in person or word in lexicon.POSSESSIVES:
            continue
        if word in lexicon.REFLEXIVES:
            changes[position] = own
        elif is_tag(sentence, position):
            return changes | _tag(sentence, position, subject)
        else:
            break  # What follows goes with this pronoun.
    return changes


def _tag(sentence: Sentence, pronoun: int, subject: str | None) -> Changes:
    auxiliary = pronoun - 1 - (sentence[pronoun - 1] == "n't")
    if subject is None:
        # A tag can't take a name, and a name does not tell us a gender.
        return dict.fromkeys(range(auxiliary, pronoun + 1), "") | {auxiliary: "right"}
    if subject != "they" and sentence[auxiliary] in THIRD_SINGULAR:
        return {auxiliary: THIRD_SINGULAR[sentence[auxiliary]], pronoun: subject}
    return {pronoun: subject}


def _is_conjunct(sentence: Sentence, pronoun: int) -> bool:
    """Tell "Ines and I agree" from "I saw Ines and I agree"."""
    if sentence[pronoun + 1] in {"and", "&"}:
        return True
    if sentence[pronoun - 1] not in {"and", "&"}:
        return False
    if sentence[sentence.after(pronoun)] in lexicon.CLITICS | {"am", "was"}:
        return False
    for start in range(max(pronoun - 12, 0), pronoun - 1):
        ends = sentence.mention_ends.get(start, ())
        opens_clause = start == 0 or sentence[start - 1] in _CLAUSE_OPENERS - lexicon.SUBJECTS
        if pronoun + 1 in ends or (opens_clause and pronoun - 1 in ends):
            return True
    return sentence[pronoun] == "i" and sentence[sentence.after(pronoun)] in {"are", "were"}


def _is_inverted(sentence: Sentence, auxiliary: int, pronoun: int) -> bool:
    word, person = sentence[auxiliary], sentence[pronoun]
    if word not in AUXILIARIES or word in {"is", "'s", "has", "does"}:
        return False
    if word == "was" and person != "i":
        return False
    following = sentence[sentence.after(pronoun)]
    if following in lexicon.CLITICS or following in AUXILIARIES - {"do", "have", "had"}:
        return False  # "If you do I will."
    if sentence[sentence.before(auxiliary)] in _BEFORE_MAIN_VERB:
        # "We have you down" has an object; "yes we do you know" is anybody's guess.
        if following in VERBS or following.endswith("ing") or person in lexicon.SUBJECTS:
            raise UnsureError
        return False
    return True


def _is_object(sentence: Sentence, pronoun: int, verb: int) -> bool:
    previous, following = sentence[pronoun - 1], sentence[verb]
    governed = previous in lexicon.PREPOSITIONS or lexicon.is_verb(previous)
    if following in lexicon.CLITICS:
        return False
    if following in AUXILIARIES - {"do", "have"}:
        # In "the two of you are", the verb agrees with something else.
        return previous in lexicon.PREPOSITIONS
    if not lexicon.is_content(following) and following not in {"do", "have"}:
        if governed or previous in AUXILIARIES or sentence.is_boundary(pronoun + 1):
            return True
        raise UnsureError
    if not governed or is_form_of(previous, lexicon.CLAUSE_VERBS):
        return False
    takes_object = is_form_of(previous, lexicon.CAUSATIVES | lexicon.DITRANSITIVES)
    if following in VERBS and (not takes_object or sentence[verb + 1] == "n't"):
        raise UnsureError
    return True


def _inflect(sentence: Sentence, verb: int) -> Changes:
    word = sentence[verb]
    if word in {"need", "dare"} and sentence[verb + 1] in {"n't", "not"}:
        return {}
    if word == "last" and lexicon.is_verb(sentence[verb + 1]):
        raise UnsureError  # An adverb: "since we last spoke".
    if word in THIRD_SINGULAR or word in VERBS:
        return {verb: third_singular(word)}
    if word in AUXILIARIES or lexicon.is_past(word):
        return {}
    raise UnsureError


def _coordinated_verbs(sentence: Sentence, first: int) -> Changes:
    """Find the verbs that share the first one's subject: "I cook, clean and shop"."""
    changes: Changes = {}
    listed: Changes = {}
    last = first
    # After a modal, "do" or "to", a bare verb is an infinitive: "I will cook and clean".
    infinitive = sentence[first] in MODALS or (
        sentence[first] in {"do", "did"} and sentence[sentence.after(first)] in VERBS
    )
    for position in range(first + 1, min(first + REACH, len(sentence))):
        link = sentence[position]
        is_object = link == "that" and sentence[position + 1] in lexicon.COORDINATORS
        if link in _CLAUSE_OPENERS and not is_object:
            break
        infinitive |= link in {"to", "na", "ta"} and sentence[position + 1] in VERBS | {"be"}
        if link not in lexicon.COORDINATORS and link != ",":
            continue
        verb = sentence.after(position)
        word = sentence[verb]
        if word in lexicon.REPLACEABLE:
            break
        if link == ",":
            if word in VERBS and not infinitive and verb not in sentence.mention_ends:
                listed[verb], last = third_singular(word), verb
        elif _is_finite_auxiliary(sentence, verb, infinitive=infinitive):
            changes |= listed | {verb: third_singular(word)}
            infinitive = word == "do"
        elif word in MODALS:
            infinitive = True
        elif infinitive and link != "but":
            if word in lexicon.STATIVES:
                raise UnsureError
        elif _is_second_verb(sentence, first, verb, adjacent=position == last + 1):
            changes |= listed | {verb: third_singular(word)}
            last, infinitive = verb, False
    return changes


def _is_finite_auxiliary(sentence: Sentence, verb: int, *, infinitive: bool) -> bool:
    word, following = sentence[verb], sentence[sentence.after(verb)]
    if word == "have" and not infinitive and lexicon.is_participle(following):
        return True
    negated = word in {"do", "have"} and sentence[verb + 1] in {"n't", "not"}
    return negated or word in {"am", "are", "were"}


def _is_second_verb(sentence: Sentence, first: int, verb: int, *, adjacent: bool) -> bool:
    word = sentence[verb]
    if verb in sentence.mention_ends or sentence.written[verb : verb + 1] != (word,):
        return False
    looks_like_one = adjacent or sentence[verb + 1] in _BEFORE_OBJECT
    if word not in VERBS:
        inflected = lexicon.is_past(word) or word.endswith(("ing", "s"))
        present = sentence[first] in VERBS
        if present and looks_like_one and lexicon.is_content(word) and not inflected:
            raise UnsureError
        return False
    # In "I think the children cook and clean" the verbs are someone else's.
    if adjacent or (
        (looks_like_one or verb + 1 in sentence.mention_ends)
        and sentence[first] not in lexicon.CLAUSE_VERBS
    ):
        return True
    raise UnsureError

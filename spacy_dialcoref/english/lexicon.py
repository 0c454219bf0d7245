"""The word classes that stand in for a tagger. All in lower case, contractions with a plain '."""

from collections.abc import Sequence
from importlib.resources import files

from .words import DEMONSTRATIVES, FIRST_PLURAL, FIRST_SINGULAR, PERSONAL_PRONOUNS, SECOND


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_VERB_LINES = files(__package__).joinpath("verbs.txt").read_text("utf-8").splitlines()
VERBS = _words(" ".join(line for line in _VERB_LINES if not line.startswith("#")))

LOCAL_PRONOUNS = FIRST_SINGULAR | FIRST_PLURAL | SECOND
REPLACEABLE = PERSONAL_PRONOUNS | DEMONSTRATIVES
SUBJECTS = _words("i he she we they")
OBJECTS = _words("me you him her it us them 'em")
POSSESSIVE_DETERMINERS = _words("my your ur his her its our their")
POSSESSIVES = POSSESSIVE_DETERMINERS | _words("mine yours hers ours theirs")
REFLEXIVES = frozenset(word for word in PERSONAL_PRONOUNS if word.endswith(("self", "selves")))
ARTICLES = _words("a an the")
DETERMINERS = (
    ARTICLES | DEMONSTRATIVES | POSSESSIVE_DETERMINERS | _words("some any another every each no")
)
QUANTIFIERS = _words(
    "no any every each which what whose who how anyone anybody anything everyone everybody "
    "everything nobody nothing none someone somebody something all either neither"
)
NUMBERS = _words("two three four five six seven eight nine ten twelve twenty several many both few")
CLITICS = _words("'m 're 've 'll 'd 's")
MODALS = _words("can ca cannot could will wo would shall should may might must ought 'll 'd")
THIRD_SINGULAR = {
    **dict.fromkeys(["am", "'m", "are", "'re"], "is"),
    **dict.fromkeys(["have", "'ve"], "has"),
    "do": "does",
    "were": "was",
}
AUXILIARIES = MODALS | _words("is 's was has had does did ai") | frozenset(THIRD_SINGULAR)
COORDINATORS = _words("and but or &")
RELATIVES = _words("that which who whom whose where when")
SUBORDINATORS = RELATIVES | _words(
    "because cause cos if unless while whether although though so what how why once whenever "
    "whatever before after since until till as than"
)
PREPOSITIONS = _words(
    "about above across against along among around at behind below beside between by for from in "
    "inside into near of off on onto outside over through to toward towards under upon with "
    "within without"
)
POSTMODIFIERS = (PREPOSITIONS - {"of"}) | {"called", "named", "like"}
HESITATIONS = _words("uh um uhm er erm ah eh mm hmm")
GREETINGS = _words("bye cheers goodbye greetings hello hey hi hiya howdy")
# A sentence of these alone says nothing. The released weights were trained with exactly this list.
FILLERS = _words(
    "ah alright and but er hmm huh kay like mm no oh ok okay right so uh um well yeah yep yes"
)
ADVERBS = HESITATIONS | _words(
    "again almost already also always anyway either even ever first however indeed just kinda "
    "maybe never not n't now often perhaps quite rather seldom sometimes somehow soon sorta still "
    "sure then therefore too very much yet"
)
FUNCTION_WORDS = (
    (REPLACEABLE | DETERMINERS | AUXILIARIES | COORDINATORS | SUBORDINATORS | PREPOSITIONS)
    | ADVERBS
    | _words(
        "up down out away here there today tomorrow yesterday tonight later earlier please well "
        "all more enough once twice something anything nothing everything"
    )
)

PAST_TENSES = _words(
    "ate became began bent bit blew bought broke brought built came caught chose dealt drank "
    "dreamt drew drove dug fed fell felt fled flew forgave forgot fought found froze gave got grew "
    "heard held hid hung kept knew laid learnt led left lent lit lost made meant met misunderstood "
    "overheard paid ran rang rode rose said sang sank sat saw sent shook shot slept slid sold "
    "sought spent spoke stole stood struck stuck swam swept swore taught thought threw told took "
    "tore understood went withdrew woke won wore wrote agreed disagreed freed guaranteed"
)
PARTICIPLES = _words(
    "been begun bitten blown broken chosen done drawn driven drunk eaten fallen flown forgiven "
    "forgotten frozen given gone gotten grown had hidden known ridden seen shown spoken stolen "
    "sung sworn taken thrown torn woken worn written"
)
# "I put" is present or past, so there is no telling whether it takes an -s.
TENSELESS = _words("beat bet cast cost cut fit hit hurt let put quit read reset set shut split")
# Verbs by what follows them: "think (you go)", "let (you) go", "give (you) work".
CLAUSE_VERBS = _words(
    "agree assume believe bet doubt expect feel figure guess hear heard hope imagine know knew "
    "mean meant notice realise realize reckon remember say said see suggest suppose suspect think "
    "thought understand wish"
)
CAUSATIVES = _words("let make made help have had has")
DITRANSITIVES = _words(
    "ask bring brought buy bought cause charge cost find found get got give gave given grant hand "
    "lend lent offer owe pay paid promise save sell sold send sent show shown teach taught tell "
    "told"
)
STATIVES = _words("have hate hope know like love need prefer think want wish")
IRREGULAR_PLURALS = _words("people children men women folk police teeth feet mice geese cattle")
SINGULARS_IN_S = _words("news series species gas lens canvas atlas physics maths economics chaos")


def is_adverb(word: str) -> bool:
    return word in ADVERBS or (word.endswith("ly") and len(word) > 3 and word not in VERBS)


def is_past(word: str) -> bool:
    regular = word.endswith("ed") and not word.endswith("eed") and len(word) > 3
    return word in PAST_TENSES or (regular and word not in VERBS)


def is_participle(word: str) -> bool:
    return is_past(word) or word in PARTICIPLES


def is_content(word: str) -> bool:
    return word[:1].isalnum() and word not in FUNCTION_WORDS


def is_form_of(word: str, verbs: frozenset[str]) -> bool:
    """Whether a word is one of the verbs, bare or with a regular ending."""
    stems = {word}
    for ending in ("s", "es", "ed", "ing"):
        if word.endswith(ending):
            stem = word.removesuffix(ending)
            stems |= {stem, stem + "e", stem[:-1] + "y" if stem.endswith("i") else stem}
            if stem[-1:] == stem[-2:-1]:
                stems.add(stem[:-1])
    return not verbs.isdisjoint(stems)


def is_verb(word: str) -> bool:
    return is_participle(word) or is_form_of(word, _ALL_VERBS)


def find_after_noun(words: Sequence[str], positions: Sequence[int], wanted: frozenset[str]) -> int:
    """The index in `positions` of the first wanted word that follows a noun, else the length."""
    for index, position in enumerate(positions[1:], 1):
        if words[position] in wanted and "-" not in words[position - 1 : position + 2]:
            return index
    return len(positions)


def third_singular(verb: str) -> str:
    if verb in THIRD_SINGULAR:
        return THIRD_SINGULAR[verb]
    if verb.endswith(("s", "x", "z", "ch", "sh", "o")):
        return verb + "es"
    if verb.endswith("y") and verb[-2] not in "aeiou":
        return verb[:-1] + "ies"
    return verb + "s"


_ALL_VERBS = VERBS | TENSELESS

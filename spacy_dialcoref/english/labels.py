"""How much a few words look like a speaker's name, whatever stands around them."""

import re
import unicodedata
from functools import lru_cache

from .naming import ROLE_WORDS, TITLES

FULL_NAME, NAME, PHRASE, WORD, CLAUSE, NO_NAME = 4, 3, 1, 0, -2, -5
FIELDS = (
    "absent|agenda|attendance|attendees|authors?|contents|credits|date|description|duration|episode"
    "|guests|hosts|language|links|location|meeting|participants|present|presenters|recorded"
    "|recording|references|regrets|resources|scribes?|show.notes|speakers|subject|tags|time|title"
    "|topics?"
)

_NAME = re.compile(r"(?:[@+#]?\w|[\[(]\w[^\])]*[\])] \w|[^\x00-\x7f“”‘«»])[^?!;=<>{}\"“”*`\\\0:]*")
_ASIDE = re.compile(r"\s*(?:\([^()]*\)|\[[^\[\]]*\])$")
_JOINING = re.compile(r"al|and|bin|d[aeiou]|de[lnr]|dos|el|l[ae]|of|te[nr]|v[ao]n|[dl]['’].+")
_SOMEONE = ROLE_WORDS | frozenset(
    "all attendee audience both boy crowd doctor everyone girl guy ipad iphone lady man member "
    "patient someone student voice woman".split()
)
# "Ann Lee -- Acme -- Analyst"
_AFFILIATION = re.compile(r"(?: (?:--?|[–—|]) [A-Z][^-–—|(]*)+$")
# In capitals these may be initials.
_CLAUSE_WORD = re.compile(
    r"""(?<![\w.'’-])(?![A-Z]{2,3}\b)(?i:and|are|as|at|because|but|for|here|i|if|in|is|it|my|said
    |says|that|there|this|to|was|we|were|what|you|your)(?![\w.-])|^(?:An?|The|One|Our)\ [a-z]""",
    re.VERBOSE,
)
# These head a remark more often than they name anyone.
_WORDS = re.compile(
    """answer|chair|link|look|presenter|price|question|see|so|well|again|ah|alright|anyway|bye|cool
    |exactly|good|great|hello|hey|hi|hm+|mm-?hmm|nice|no|now|oh|ok|okay|right|sorry|sure|thanks
    |thank\\ you|then|u[hm]|wow|yeah|yep|yes|(?:absolute|basical|definite|honest|total)ly""",
    re.VERBOSE | re.IGNORECASE,
)
_NO_NAME = re.compile(
    rf"""(?:{FIELDS}|action(?:\ items?)?|actually|address|also|btw|conclusion|e\.g\.|chapter
    |edit|e-?mail|\w*(?:error|exception)|example|finally|first|fyi|https?|i\.e\.|important|item
    |mailto|n\.?b\.?|notes?|next\ steps?|option|output|p\.?s\.?|phone|(?:new\ )?plan|problem|part
    |re|reason|remember|reminder|result|second|solution|status|step|summary|third|tip|proposal
    |to-?do|total|transcript|update|url|warning|pros|cons|from|cc|sent|traceback|resolution|slides?
    |intro(?:duction)?|outro|correction|details|disclaimer|hint|input|source|translation|usage
    |decision|chorus|verse|scene|act
    |applause|crosstalk|inaudible|laugh\w*|music|noise|pause|silence|(?:chuckl|cough|sigh)\w*
    |(?:mon|tues|wednes|thurs|fri|satur|sun)day)(?:\ \w|\ [\d.]+)?""",
    re.VERBOSE | re.IGNORECASE,
)


def without_aside(name: str) -> str:
    """`Mara (laughing)` is Mara."""
    return _ASIDE.sub("", name) or name


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    return unicodedata.normalize("NFKC", without_aside(name)).casefold().rstrip(".")


def could_be_name(name: str) -> bool:
    """Whether this is short and plain enough to name a speaker, whatever its case."""
    core = without_aside(name)
    return (
        bool(_NAME.fullmatch(core))
        and len(core.split()) <= 6
        and core.count("(") + core.count("[") <= core.count(")") + core.count("]")
    )


def is_role(name: str) -> bool:
    first, *rest = name.lower().split() or [""]
    return first in ROLE_WORDS and len("".join(rest)) < 3


@lru_cache(maxsize=4096)
def likeness(name: str) -> int:
    """From FULL_NAME, as `Dr. Lee` or `speaker 2`, by PHRASE, as `sales rep`, down to NO_NAME."""
    core = _AFFILIATION.sub("", without_aside(name[:100]))
    if not could_be_name(core) or _NO_NAME.fullmatch(core):
        return NO_NAME
    first, *rest = words = core.split()
    is_titled = len(rest) == 1 and first.rstrip(".").lower() in TITLES
    if is_titled or is_role(core) or core.lower() in _SOMEONE:
        return FULL_NAME
    if _WORDS.fullmatch(core):
        return WORD
    if not rest or (len(rest) == 1 and (rest[0].isdigit() or len(rest[0]) == 1)):
        return CLAUSE if _CLAUSE_WORD.fullmatch(first) and core != "I" else NAME
    has_clause = any(word != "and" for word in _CLAUSE_WORD.findall(core))
    inner = [word for word in rest[:-1] if not _JOINING.fullmatch(word)]
    if not any(word[0].islower() for word in (first, *inner, rest[-1])):
        return PHRASE if has_clause or len(inner) > 2 else FULL_NAME
    # "Guy in the back" is someone, and "Everyone said" is not.
    if first.lower() in _SOMEONE and rest[0] in ("at", "in") and len(words) < 6:
        return NAME
    if has_clause or len(words) > 3:
        return CLAUSE
    return PHRASE if _SOMEONE.isdisjoint(core.lower().split()) else NAME

"""What people and things are called: names in speakers' labels, and a name for an entity."""

import re
from collections.abc import Sequence

from ..dialogue import Dialogue, Mention
from .disfluency import name_words
from .wordforms import join_words, words_of
from .words import PRONOUNS, is_pronoun

# Labels that tools and forms hand out. "The user" in a meeting is not the speaker called "user".
ROLE_WORDS = frozenset(
    "agent ai anonymous assistant bot caller channel chatbot client customer developer guest host "
    "human interviewee interviewer me model moderator operator participant person speaker spk spkr "
    "system them tool unidentified unknown user you".split()
)
# A label with one of these is a firm's or a team's: "Acme" is not the speaker "Acme Support".
_TEAMS = frozenset(
    "billing department desk engineering finance helpdesk legal marketing office reception room "
    "sales service services support team".split()
)
# And with one of these it is a job: "the project" is not the speaker "Project Manager".
_JOBS = frozenset(
    "analyst designer director engineer grad interface manager officer phd postdoc "
    "undergrad".split()
)
TITLES = frozenset("doctor dr miss mr mrs ms mx prof professor".split())
_NO_NAME = ROLE_WORDS | TITLES | PRONOUNS | frozenset("and for from ipad iphone the with".split())
# "Mara (Acme)", "Mara | Sales", "Mara - Berlin": what follows a name is not part of it.
_AFFILIATION = re.compile(r"[(\[|@]|\s(?:--|[-–—/])\s")
_LETTERS = re.compile(r"[^\W\d_]+")
LONGEST_NAME = 4
# A label of these words alone names nobody: "Unidentified Male", "Speaker Two", "Left Channel".
_PLACEHOLDERS = ROLE_WORDS | frozenset(
    "all answer audience both call conference crosstalk everyone female in ipad iphone left male "
    "member mic microphone multiple other others question right room speakers unnamed voice zoom "
    "one two three four five six seven eight nine ten".split()
)
_NO_GIVEN_NAME = _TEAMS | _JOBS | ROLE_WORDS | frozenset("co corp inc jr ltd sr".split())
# "Mara (Guest)", "Mara she/her", "Mara's iPhone".
_ADDITION = re.compile(
    r"\([^()]*\)|\[[^][]*\]|\b(s?he|they)/\w+(/\w+)?$|['’]s? (i?phone|ipad|laptop|macbook)\b.*",
    re.IGNORECASE,
)
_NAME = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f .'’-])+")


def name_from_label(label: str) -> str | None:
    """Turn "Okafor, Mara (Guest)" into "Mara Okafor", and "spk_0" or "user" into None."""
    if re.search(r"\w@\w", label):
        return None  # An address may be anyone's: "info@acme.com".
    name = _AFFILIATION.split(" ".join(_ADDITION.sub(" ", label).split()))[0]
    name, _, after = (part.strip() for part in name.partition(","))
    if _is_given_name(after, name):
        name = f"{after} {name}".strip()
    words = {word for word in _LETTERS.findall(name.lower()) if len(word) > 1}
    is_name = _NAME.fullmatch(name) and name.count(" ") <= LONGEST_NAME + 1
    return name if is_name and not (words and words <= _PLACEHOLDERS) else None


def _is_given_name(after: str, before: str) -> bool:
    """Whether a label's comma is that of "van Dijk, Anna", not "Anna, PhD" or "Anna Dijk, Acme"."""
    is_surname = all(word.islower() for word in before.split()[:-1])
    is_plain = after.istitle() or before.isupper() or after[-2:].islower()
    is_free = _NO_GIVEN_NAME.isdisjoint(_LETTERS.findall(f"{before} {after}".lower()))
    return is_surname and is_plain and is_free and "," not in after


def name_parts(label: str) -> set[str]:
    """The words of a speaker's label that someone could call them by, in lower case."""
    return next(filter(None, map(_parts, _AFFILIATION.split(label))), set())


def handle_of(label: str) -> set[str]:
    """A chat's nickname, such as "est31", is written whole. "spk_0" and "user12" are none."""
    words = _LETTERS.findall(label.lower())
    is_handle = len(label) > 3 and " " not in label and not label.isalpha()
    return {label.lower()} if is_handle and words and ROLE_WORDS.isdisjoint(words) else set()


def _parts(name: str) -> set[str]:
    words = _LETTERS.findall(name)
    if len(words) > LONGEST_NAME + 1 or any(w.lower() in _TEAMS | _JOBS for w in words):
        return set()
    # Two letters are a name in "Bo", and a code in "pm" or "UI".
    return {w.lower() for w in words if len(w) > 2 or (len(w) == 2 and w.istitle())} - _NO_NAME


def name_entity(
    dialogue: Dialogue, mentions: Sequence[Mention], participant: str | None
) -> str | None:
    """The speaker's label, else the first proper name, else the first noun phrase."""
    if participant is not None:
        return participant
    first = None
    for mention in mentions:
        # Only a phrase that ends in a capital can be better than the first.
        if first is None or dialogue.words[mention.end - 1][0].isupper():
            name = name_of(dialogue, mention)
            if name and _is_proper(name):
                return name
            first = first or name
    return first


def name_of(dialogue: Dialogue, mention: Mention) -> str | None:
    """A mention's text, less what is no part of a name. None if it can be no name."""
    if is_pronoun(dialogue.words[mention.start : mention.end]):
        return None
    words = name_words(dialogue, mention)
    if words and words == words_of(dialogue, mention):
        return dialogue.text_of(mention)
    return join_words(words) or None


def is_proper(dialogue: Dialogue, mention: Mention) -> bool:
    return _is_proper(name_of(dialogue, mention) or "")


def _is_proper(name: str) -> bool:
    words = name.split()
    if not 0 < len(words) <= LONGEST_NAME or name.endswith(("'s", "’s", "'", "’")):
        return False
    return words[0][0].isupper() and words[-1][0].isupper() and words[0].lower() not in PRONOUNS

"""Follow-up F: the words that we add to a question, against those that a person added."""

import re
from collections.abc import Callable, Iterable
from itertools import chain
from typing import NamedTuple

from spacy.lang.en.stop_words import STOP_WORDS

from ...dialogue import Dialogue
from .chats import Chat, dialogue_of, prefixes


class Tally(NamedTuple):
    """Counts of added words, summed over the questions."""

    shared: int
    ours: int
    theirs: int

    def __str__(self) -> str:
        pairs = (self.shared * 2, self.ours + self.theirs), *((self.shared, n) for n in self[1:])
        f, precision, recall = (100 * part / max(whole, 1) for part, whole in pairs)
        return f"F {f:.1f}, precision {precision:.1f}, recall {recall:.1f}"


def tally_added_words(chats: Iterable[Chat], rewriter: Callable[[Dialogue], str]) -> Tally:
    """The rewriter sees each chat up to the question. A chat's first turn is not scored."""
    shared = ours = theirs = 0
    for chat in chain.from_iterable(map(prefixes, chats)):
        asked, earlier = words(chat[-1].text), words(" ".join(line.text for line in chat[:-1]))
        wanted = (words(chat[-1].rewrite or "") - asked) & earlier
        added = words(rewriter(dialogue_of(chat))) - asked
        shared, ours, theirs = shared + len(added & wanted), ours + len(added), theirs + len(wanted)
    return Tally(shared, ours, theirs)


def words(text: str) -> set[str]:
    """In lower case, less stop words and a final "s"."""
    found = re.findall(r"[^\W_]+", text.lower())
    return {word.removesuffix("s") for word in found if word not in STOP_WORDS} - {""}

"""Which words of a conversation a sheet asks about, and the lines that it shows them in."""

from collections.abc import Iterator
from itertools import pairwise

from ...dialogue import Dialogue, Location, Mention
from ...english.words import DEMONSTRATIVES, SECOND, THIRD


def asked_pronouns(dialogue: Dialogue) -> Iterator[Mention]:
    """Third-person pronouns, the demonstratives that are mentions, and "you" in a crowd."""
    mentions = {mention for entity in dialogue.entities for mention in entity.mentions}
    always = THIRD | SECOND if len(dialogue.speakers) > 2 else THIRD
    for token, word in enumerate(map(str.lower, dialogue.words)):
        mention = Mention(token, token + 1)
        if word in always or (word in DEMONSTRATIVES and mention in mentions):
            turn, start, _ = dialogue.locate(mention)
            # A mark is read as that of all the letters before it.
            if not dialogue.turns[turn].text[start - 1 : start].isalpha():
                yield mention


def sentence_places(dialogue: Dialogue) -> Iterator[Location]:
    """Two sentences with no space between them share a line."""
    for number, turn in enumerate(dialogue.turns):
        if not turn.tokens:
            continue
        firsts = (turn.tokens[sentence.start][0] for sentence in turn.sentences[1:])
        starts = [turn.tokens[0][0], *(at for at in firsts if turn.text[at - 1].isspace())]
        for start, end in pairwise([*starts, len(turn.text)]):
            yield Location(number, start, start + len(turn.text[start:end].rstrip()))

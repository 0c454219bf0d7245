"""Which words of a conversation a sheet asks about, their lines, and the model's guesses."""

from collections.abc import Iterable, Iterator
from functools import partial
from heapq import nsmallest
from itertools import pairwise

from ...dialogue import Dialogue, Location, Mention, Resolved, dialogue_of
from ...english.words import DEMONSTRATIVES, SECOND, THIRD, is_pronoun
from .answers import NEW, NOTHING, Answer, Labelled
from .writer import HELP, write_sheet


def review_sheet(resolved: Iterable[Resolved], most: int | None = None) -> Iterator[str]:
    """A sheet of a pipeline's results. most: ask only about this many, the most doubtful."""
    sheets: Iterable[Labelled] = map(sheet_answers, map(dialogue_of, resolved))
    if most is not None:
        sheets = list(sheets)
        answers = (answer for sheet in sheets for answer in sheet.answers)
        asked = set(map(id, nsmallest(most, answers, key=lambda one: one.confidence or 0.0)))
        sheets = [
            sheet._replace(answers=tuple(one for one in sheet.answers if id(one) in asked))
            for sheet in sheets
        ]
    return write_sheet(sheets, HELP)


def sheet_answers(dialogue: Dialogue) -> Labelled:
    asked, place = set(asked_pronouns(dialogue)), dialogue.locate
    said = {link.anaphor: link for link in dialogue.deixis}
    entities = {entity.id: entity for entity in dialogue.entities}
    answers = {}
    for entity in dialogue.entities:
        phrase = earlier = None
        for mention in entity.mentions:
            words = dialogue.words[mention.start : mention.end]
            phrase = phrase if is_pronoun(words) else mention
            if mention not in asked:
                continue
            chance = 1.0 if mention.score is None else mention.score
            own = partial(Answer, place(mention), confidence=chance)
            if entity.participant and (words[0].lower() in SECOND or not phrase):
                answer = own(speaker=entity.participant)
            elif words[0].lower() in SECOND or not entity.referring:
                answer = own(verdict=NOTHING)
            elif phrase:
                answer = own(phrases=(place(phrase),))
            elif earlier:
                answer = own(same=place(earlier))
            elif link := said.get(mention):
                sentences = tuple(map(place, link.antecedents))
                answer = own(sentences=sentences, confidence=link.score or chance)
            elif entity.members:
                answer = own(phrases=tuple(place(entities[m].mentions[0]) for m in entity.members))
            else:
                answer = own(verdict=NEW)
            answers[mention], earlier = answer, mention
    missed = (Answer(place(m), verdict=NOTHING, confidence=0.5) for m in asked - answers.keys())
    ordered = sorted([*answers.values(), *missed], key=lambda answer: answer.pronoun)
    return Labelled(dialogue, tuple(sentence_places(dialogue)), tuple(ordered))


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

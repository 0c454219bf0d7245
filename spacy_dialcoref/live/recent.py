"""Some turns of a live conversation, as `follow_up` would have read them."""

import numpy

from ..dialogue import Bridge, Candidate, Deixis, Dialogue, Mention
from ..follow_ups.talk import Talk
from .history import Transcript
from .ledger import Findings, Ledger, Markable
from .memory import FEWEST_WORDS, Memory, widen


def recent_talk(transcript: Transcript, ledger: Ledger, memory: Memory, turns: list[int]) -> Talk:
    """turns: their numbers. Of a restored state, no other turn's records are parsed."""
    starts, window = transcript.starts, Ledger()
    words = [word for turn in turns for word in range(starts[turn], starts[turn + 1])]
    places = {word: place for place, word in enumerate(words)}
    window.settled, window.open = _within(ledger.settled, places), _within(ledger.open, places)
    dialogue = Dialogue("dialogue", tuple(transcript.by_number[turn] for turn in turns))
    # Only the vectors that are always kept, so that saving the state changes no result.
    rows = [word - starts[-1] for word in words if starts[-1] - word <= FEWEST_WORDS]
    forgotten = (len(words) - len(rows), 0), (0, 0)
    vectors = numpy.pad(widen(memory.vectors[rows]), forgotten, constant_values=numpy.nan)
    return Talk(window.annotate(dialogue), vectors)


def _within(found: Findings, places: dict[int, int]) -> Findings:
    """What lies among some words, under their new numbers."""

    def has(*mentions: Mention) -> bool:
        return all(m.start in places and m.end - 1 in places for m in mentions)

    def move(m: Mention) -> Mention:
        meanings = (
            Candidate(places[a], places[b - 1] + 1, p) for a, b, p in m.candidates if a in places
        )
        return Mention(places[m.start], places[m.end - 1] + 1, None, m.score, (), (), (*meanings,))

    own = {span: found.markables[span] for span in found.markables if span[0] in places}
    return Findings(
        {
            span: Markable(move(mention), id_)
            for span, (mention, id_) in own.items()
            if has(mention)
        },
        {id_: found.entities[id_] for _, id_ in own.values() if id_},
        [
            Deixis(move(link.anaphor), tuple(map(move, link.antecedents)), link.score)
            for link in found.deixis
            if has(link.anaphor, *link.antecedents)
        ],
        [
            Bridge(move(link.anaphor), move(link.anchor), link.relation, link.score)
            for link in found.bridges
            if has(link.anaphor, link.anchor)
        ],
    )

"""How often the links that a user sees are right, in each layer."""

from collections.abc import Callable, Iterator

from ..dialogue import Dialogue
from ..scoring.pronouns import Judged, Pairs, Tally, add_up, measures, overlap, tally


def score_links(pairs: Pairs) -> dict[str, dict[str, float]]:
    """For each layer that a key has, the precision and recall of the links themselves."""
    scores = {}
    for layer in JUDGES:
        if own := [count_links(*pair, layer) for pair in pairs if layer in pair[0].layers]:
            right, found, wanted = add_up(own)
            scores[layer] = {**measures(right, found, wanted), "links": found}
    return scores


def count_links(key: Dialogue, response: Dialogue, layer: str) -> Tally:
    return tally(JUDGES[layer](key, response), len(list(JUDGES[layer](key, key))))


def judge_links(pairs: Pairs, layer: str) -> list[Judged]:
    return [link for pair in pairs if layer in pair[0].layers for link in JUDGES[layer](*pair)]


def _judge_identity(key: Dialogue, response: Dialogue) -> Iterator[Judged]:
    """Right if the key puts the mention with an earlier one of its predicted entity."""
    gold = {m: entity.id for entity in key.entities if entity.referring for m in entity.mentions}
    for entity in response.entities:
        earlier = {gold.get(entity.mentions[0])}
        for mention in entity.mentions[1:]:
            yield Judged(mention.score, mention in gold and gold[mention] in earlier)
            earlier.add(gold.get(mention))


def _judge_deixis(key: Dialogue, response: Dialogue) -> Iterator[Judged]:
    """Right if an antecedent overlaps one that the key gives the same anaphor."""
    gold = {link.anaphor: link.antecedents for link in key.deixis}
    for link in response.deixis:
        wanted = gold.get(link.anaphor, ())
        yield Judged(link.score, any(overlap(a, b) > 0 for a in link.antecedents for b in wanted))


def _judge_bridging(key: Dialogue, response: Dialogue) -> Iterator[Judged]:
    """Right if the anchor is any mention of the key's anchor, as in the official score."""
    entity_of = {mention: entity.id for entity in key.entities for mention in entity.mentions}
    gold = {(link.anaphor, entity_of.get(link.anchor, link.anchor)) for link in key.bridges}
    for link in response.bridges:
        yield Judged(link.score, (link.anaphor, entity_of.get(link.anchor, link.anchor)) in gold)


JUDGES: dict[str, Callable[[Dialogue, Dialogue], Iterator[Judged]]] = {
    "identity": _judge_identity,
    "deixis": _judge_deixis,
    "bridging": _judge_bridging,
}

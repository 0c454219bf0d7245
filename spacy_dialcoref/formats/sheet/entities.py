"""From a sheet's answers to a Dialogue, in which only the answered pronouns are known."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from ...dialogue import (
    PRONOUN_LAYER,
    UNCHECKED,
    Deixis,
    Dialogue,
    Entity,
    Mention,
    chain_deixis,
    opening_order,
)
from ...english import Speakers
from ...english.words import FIRST_SINGULAR, SECOND
from ..tokens import Tokenise, tokenised
from .answers import GROUP, NO_PRONOUN, NOTHING, Labelled

_AUDIENCES = {GROUP: "group", NOTHING: "nobody"}


def labelled_dialogue(labelled: Labelled, tokenise: Tokenise) -> Dialogue:
    """An entity holds a pronoun, and whatever its answer names. Each "I" is its speaker."""
    # Slow to import, and every command loads this module.
    from scipy.cluster.hierarchy import DisjointSet

    places = (place for answer in labelled.answers for place in (answer.pronoun, *answer.phrases))
    dialogue = tokenised(labelled.dialogue, tokenise, places, labelled.sentences)
    mention = dialogue.mention_at
    sets, answered, members, deixis, empty = DisjointSet(), {}, {}, [], set()

    # Each speaker, by the root of their set.
    owners: dict[Hashable, str] = {}

    def join(*parts: Hashable) -> None:
        for part in parts:
            if part not in sets and isinstance(part, str):
                owners[part] = part
            sets.add(part)
            roots = sets[parts[0]], sets[part]
            named = {owners[root] for root in roots if root in owners}
            # One wrong answer must not make two speakers one.
            if len(named) < 2 and sets.merge(*roots) and named:
                owners[sets[part]] = named.pop()

    for own, speaker in _first_persons(dialogue):
        join(own, speaker)
    for answer in (one for one in labelled.answers if one.verdict != NO_PRONOUN):
        own, phrases = mention(answer.pronoun), list(map(mention, answer.phrases))
        if dialogue.words[own.start].lower() in SECOND and answer.verdict in _AUDIENCES:
            own = replace(own, attributes=(("you", _AUDIENCES[answer.verdict]),))
        elif answer.verdict == NOTHING:
            empty.add(own)
        answered[own] = own
        same = answer.same and mention(answer.same)
        join(own, *filter(None, [*(phrases if len(phrases) == 1 else ()), answer.speaker, same]))
        if len(phrases) > 1:
            members[own] = phrases
            for phrase in phrases:
                join(phrase)
        if answer.sentences:
            deixis.append(Deixis(own, tuple(map(mention, answer.sentences))))

    groups = []
    for subset in sets.subsets():
        own_mentions = sorted(
            (one for one in subset if isinstance(one, Mention)), key=opening_order
        )
        who = next((one for one in subset if isinstance(one, str)), None)
        groups += [(own_mentions, who)] * bool(own_mentions)
    groups.sort(key=lambda group: opening_order(group[0][0]))
    ids = {one: str(number) for number, (own, _) in enumerate(groups, 1) for one in own}
    entities = (
        Entity(
            ids[group[0]],
            tuple(answered.get(one) or replace(one, attributes=(UNCHECKED,)) for one in group),
            tuple(dict.fromkeys(ids[part] for part in members.get(group[0], ()))),
            participant=who,
            referring=len(group) > 1 or group[0] not in empty,
        )
        for group, who in groups
    )
    return replace(
        dialogue,
        entities=tuple(entities),
        deixis_chains=chain_deixis(deixis),
        layers=frozenset({PRONOUN_LAYER}),
    )


def _first_persons(dialogue: Dialogue) -> Iterator[tuple[Mention, str]]:
    speakers = Speakers(dialogue)
    for token, word in enumerate(speakers.lower):
        if word in FIRST_SINGULAR and (who := speakers.identify(Mention(token, token + 1))):
            yield Mention(token, token + 1), who

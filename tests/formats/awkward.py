"""Random annotated conversations, whose names and text look like the formats' own syntax."""

from itertools import pairwise

from spacy_dialcoref.dialogue import (
    KNOWN_LAYERS,
    UNCHECKED,
    Bridge,
    Deixis,
    Dialogue,
    Entity,
    Mention,
    Sentence,
    Turn,
    chain_deixis,
    is_checked,
    opening_order,
)
from spacy_dialcoref.formats.markup.grammar import RELATIONS

NAMES = [
    *("Mara", "Dr Wu", "Dr_Wu", "Lee, Ann", "a: b", "# id = 2", "[bot]", "Mara | Sales", "{s1}"),
    *("@home", "x = 1a", "C:\\new", "7", "^1+2>3", "李", "O’Neil", "\\u0041", "-", "(guess 5%)"),
]
WORDS = [
    *"I my it It they her you that the van van Van 7 1a é 😀".split(),
    *"+ = # #1 ... - ? : | \\ [ ] { }".split(),
    *("[a]", "{+}", "{s1}", "|-]", "\\u000A", "\x1b", "it's", "checked", "```", "(guess 9%)", "“"),
]
GAPS = [" "] * 12 + ["", "  ", "\n", "\t", "\r\n", "\u00a0", "\u2028", "\n\n"]


def conversation(chance, names=NAMES, gaps=GAPS):
    speakers, turns = chance.sample([*names, None], 4), []
    for _ in range(chance.randint(1, 6)):
        text, tokens = chance.choice(["", "", "", " ", "\n"]), []
        for word in chance.choices(WORDS, k=chance.randint(0, 14)):
            for part in word.split():
                tokens.append((len(text), len(text) + len(part)))
                text += part + chance.choice(gaps)
        text = text.rstrip() if chance.random() < 0.7 else text
        starts = [n for n in range(len(tokens)) if not n or chance.random() < 0.25]
        sentences = tuple(map(Sentence, starts))
        turns.append(Turn(chance.choice(speakers), text, tokens=tuple(tokens), sentences=sentences))
    return Dialogue(chance.choice(names), tuple(turns))


def _nested(chance, start, end):
    if end - start > 1:
        middle = chance.randrange(start + 1, end)
        yield from (*_nested(chance, start, middle), *_nested(chance, middle, end))
    if start < end and chance.random() < 0.4:
        yield Mention(start, end, attributes=(UNCHECKED,) * (chance.random() < 0.1))


def annotated(chance):
    bare = conversation(chance, [*NAMES, " two\nlines ", "Dr\u00a0Wu"])
    units = bare.utterances if chance.random() < 0.5 else None
    bounds = [(one.start, one.end) for one in units] if units else pairwise(bare.turn_starts)
    spans = sorted((m for pair in bounds for m in _nested(chance, *pair)), key=opening_order)
    groups = {}
    for mention in (m for m in spans if chance.random() < 0.9):
        groups.setdefault(chance.randrange(12), []).append(mention)
    entities, free = [], list(bare.speakers)
    for number, mentions in enumerate(groups.values()):
        members = chance.sample(range(number), min(number, chance.choice([0, 0, 2, 3])))
        referring = chance.random() < 0.8
        who = free.pop() if free and referring and chance.random() < 0.3 else None
        own = str(number), tuple(mentions), tuple(map(str, members))
        entities.append(Entity(*own, participant=who, referring=referring))
    mentions, said = [m for e in entities for m in e.mentions], [*(units or ()), *spans]
    deixis = [
        Deixis(m, tuple(chance.choices(said, k=chance.randint(1, 2))))
        for m in mentions
        if chance.random() < 0.2
    ]
    pairs = (chance.sample(entities, 2) for _ in range(len(entities) // 2))
    bridges = [
        Bridge(*(chance.choice(e.mentions) for e in pair), chance.choice([*RELATIONS, None]))
        for pair in pairs
    ]
    layers = frozenset(chance.sample(sorted(KNOWN_LAYERS), chance.randint(bool(entities), 6)))
    links = tuple(entities), chain_deixis(deixis), tuple(bridges)
    return Dialogue(bare.id, bare.turns, *links, layers, chance.choice([None, "gum"]))


def meaning(dialogue):
    """Everything but tokens and ids, by characters."""
    place = dialogue.locate
    firsts = {entity.id: place(entity.mentions[0]) for entity in dialogue.entities}
    return {
        "header": (dialogue.id, dialogue.layers, dialogue.scheme),
        "turns": [(turn.speaker, turn.text) for turn in dialogue.turns],
        "sentences": [place(one) for one in dialogue.utterances],
        "entities": {
            firsts[e.id]: (
                [(place(m), is_checked(m)) for m in e.mentions],
                [firsts[member] for member in e.members],
                e.participant,
                e.referring,
            )
            for e in dialogue.entities
        },
        "deixis": {place(d.anaphor): [*map(place, d.antecedents)] for d in dialogue.deixis},
        "bridges": {(place(b.anaphor), place(b.anchor), b.relation) for b in dialogue.bridges},
    }

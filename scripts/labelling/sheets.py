"""The sheet that a labeller reads, and the answers that come back."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import count, product
from string import ascii_lowercase, ascii_uppercase

from scipy.cluster.hierarchy import DisjointSet

from spacy_dialcoref.dialogue import (
    LAYERS,
    Bridge,
    Deixis,
    Dialogue,
    Entity,
    Mention,
    chain_deixis,
    opening_order,
)
from spacy_dialcoref.english.words import FIRST_SINGULAR

_SECOND = frozenset("you your yours yourself yourselves".split())
# A labeller must say something of each of these, so that silence never means "overlooked".
_OTHERS = frozenset(
    "he him his she her hers it its they them their theirs we us our ours this that these "
    "those".split()
)
_ID = r"\d+[a-z]+"
_ENTRY = re.compile(rf'({_ID})\s+(?:"(.+)"(?:#(\d))?|(\S+))((?:\s+\S+)*)')
_LABEL = re.compile(
    rf"=(?P<same>{_ID})|@(?P<speaker>[A-Z])|\{{(?P<members>{_ID}(?:,{_ID})+)\}}"
    rf"|>(?P<anchor>{_ID})(?::(?P<relation>(?:poss|subset|element|other)(?:-inv)?))?"
    r"|\^(?P<lines>\d+(?:,\d+)*)|(?P<flag>[-x.]|group|nobody)"
)


@dataclass
class _Markable:
    dialogue: int
    mention: Mention
    referring: bool
    labels: dict[str, str] = field(default_factory=dict)
    answered: bool = False


class Sheet:
    """Dialogues with proposed mentions and no links. A mention's id is its line and a letter."""

    def __init__(self, dialogues: Sequence[Dialogue]) -> None:
        self.dialogues = dialogues
        found = [(n, u) for n, dialogue in enumerate(dialogues) for u in dialogue.utterances]
        self.lines = dict(enumerate(found, 1))
        self.markables: dict[str, _Markable] = {}
        self.faults: list[str] = []
        for line, (number, utterance) in self.lines.items():
            own = {
                mention: entity.referring
                for entity in dialogues[number].entities
                for mention in entity.mentions
                if utterance.start <= mention.start < utterance.end
            }
            for letters, mention in zip(_letters(), sorted(own, key=opening_order), strict=False):
                bare = Mention(mention.start, mention.end)
                self.markables[f"{line}{letters}"] = _Markable(number, bare, own[mention])

    def render(self) -> Iterator[str]:
        opens: dict[tuple[int, int], str] = {}
        closes: dict[tuple[int, int], str] = {}
        for id_, markable in self.markables.items():
            start, end = ((markable.dialogue, markable.mention.start), markable.mention.end - 1)
            opens[start] = opens.get(start, "") + f"[{id_}{'' if markable.referring else '-'} "
            closes[markable.dialogue, end] = closes.get((markable.dialogue, end), "") + "]"
        for line, (number, utterance) in self.lines.items():
            dialogue = self.dialogues[number]
            letters = dict(zip(dialogue.speakers, ascii_uppercase, strict=False))
            if utterance.start == 0:
                speakers = ", ".join(f"{letter} = {who}" for who, letter in letters.items())
                yield f"\n# A new conversation. Speakers: {speakers}"
            words = (
                opens.get((number, i), "") + dialogue.words[i] + closes.get((number, i), "")
                for i in range(utterance.start, utterance.end)
            )
            yield f"{line} {letters[self._speaker(number, utterance)]}: {' '.join(words)}"

    def answer(self, text: str) -> list[Dialogue]:
        """The dialogues as labelled. What cannot be used is named in `faults`."""
        for entry in filter(None, map(str.strip, re.split(r"\n|;\s", text))):
            try:
                self._read(entry.rstrip(";"))
            except ValueError as error:
                self.faults.append(f"{entry}: {error}")
        self.markables = {k: m for k, m in self.markables.items() if "x" not in m.labels}
        return [self._build(number) for number in range(len(self.dialogues))]

    def _read(self, entry: str) -> None:
        if not (match := _ENTRY.fullmatch(entry)):
            raise ValueError("expected an id, a word or a quoted phrase, and labels")
        id_, phrase, occurrence, word, rest = match.groups()
        if phrase:
            self._place(id_, phrase, int(occurrence or 1))
        elif id_ not in self.markables:
            raise ValueError("no such mention; a new one needs its words in quotation marks")
        elif _squeeze(word) not in _squeeze(said := self._text(self.markables[id_])):
            raise ValueError(f"{id_} is {said!r}")
        markable = self.markables[id_]
        markable.answered = True
        for label in rest.split():
            if not (parts := _LABEL.fullmatch(label)):
                raise ValueError(f"cannot read {label!r}")
            named = {name: value for name, value in parts.groupdict().items() if value}
            markable.labels |= {label: label} if parts["flag"] else named
            markable.referring = label != "-"

    def _place(self, id_: str, phrase: str, occurrence: int) -> None:
        if (line := int(id_.rstrip(ascii_lowercase))) not in self.lines:
            raise ValueError("no such line")
        number, utterance = self.lines[line]
        words, places = self.dialogues[number].words, range(utterance.start, utterance.end + 1)
        found = [
            Mention(start, end)
            for start, end in product(places, places)
            if start < end and _squeeze("".join(words[start:end])) == _squeeze(phrase)
        ]
        if len(found) < occurrence:
            raise ValueError(f"line {line} does not have these words")
        self.markables.setdefault(id_, _Markable(number, found[0], True))
        self.markables[id_].mention = found[occurrence - 1]

    def _build(self, number: int) -> Dialogue:
        dialogue = self.dialogues[number]
        own = self._markables_of(number)
        key_of = self._entity_keys(own)
        groups: dict[str, list[_Markable]] = {}
        for id_, markable in own.items():
            groups.setdefault(key_of[id_], []).append(markable)
        ids = {key: str(index) for index, key in enumerate(groups, 1)}
        speakers = dict(zip(ascii_uppercase, dialogue.speakers, strict=False))
        entities, bridges, deixis = [], [], []
        for key, group in groups.items():
            named = (m.labels["members"].split(",") for m in group if "members" in m.labels)
            members = {ids[key_of[id_]] for id_ in next(named, ()) if id_ in own} - {ids[key]}
            entities.append(
                Entity(
                    ids[key],
                    tuple(map(_with_audience, group)),
                    tuple(sorted(members, key=int)) if len(members) > 1 else (),
                    participant=speakers.get(key),
                    referring=len(group) > 1 or group[0].referring,
                )
            )
        for id_, markable in own.items():
            mention, labels = markable.mention, markable.labels
            if anchor := own.get(labels.get("anchor", "")):
                if anchor.mention.start > mention.start or key_of[id_] == key_of[labels["anchor"]]:
                    self.faults.append(f"{id_}: an anchor is an earlier mention of another entity")
                    continue
                relation = labels.get("relation", "undersp-rel")
                bridges.append(Bridge(mention, anchor.mention, relation))
            if "lines" in labels:
                lines = [self.lines.get(int(line)) for line in labels["lines"].split(",")]
                said = [u for n, u in filter(None, lines) if n == number and u.start < mention.end]
                if len(said) < len(lines):
                    self.faults.append(f"{id_}: ^ takes this line or earlier ones")
                    continue
                deixis.append(Deixis(mention, tuple(said)))
        return replace(
            dialogue,
            entities=tuple(entities),
            bridges=tuple(bridges),
            deixis_chains=chain_deixis(deixis),
            layers=LAYERS,
        )

    def _markables_of(self, number: int) -> dict[str, _Markable]:
        """One dialogue's, checked, in opening order."""
        found = [pair for pair in self.markables.items() if pair[1].dialogue == number]
        own: dict[str, _Markable] = {}
        for id_, markable in sorted(found, key=lambda pair: opening_order(pair[1].mention)):
            new = markable.mention
            for other, old in ((k, m.mention) for k, m in own.items()):
                if new == old or old.start < new.start < old.end < new.end:
                    self.faults.append(f"{id_} repeats or crosses {other}: mend or drop one")
                    break
            else:
                own[id_] = markable
        for id_, markable in own.items():
            labels, word = markable.labels, self._text(markable).lower()
            named = [
                labels.get("same"),
                labels.get("anchor"),
                *labels.get("members", "").split(","),
            ]
            if missing := [name for name in named if name and name not in own]:
                self.faults.append(f"{id_}: {missing[0]} is no mention of this conversation")
            following = self.dialogues[number].words[markable.mention.end :][:1]
            if word == "you" and following == ("know",) and not markable.answered:
                labels["nobody"] = "nobody"
            elif word in _SECOND | _OTHERS and markable.referring and not markable.answered:
                self.faults.append(f"{id_} {word}: no answer")
            elif word in FIRST_SINGULAR and not markable.answered:
                who = self._speaker(number, markable.mention)
                labels["speaker"] = ascii_uppercase[self.dialogues[number].speakers.index(who)]
        return own

    def _entity_keys(self, own: dict[str, _Markable]) -> dict[str, str]:
        """For each id, its speaker's letter, or else one id that stands for its entity."""
        sets = DisjointSet([*own, *ascii_uppercase])
        for id_, markable in own.items():
            same = markable.labels.get("same")
            for target in filter(None, (same in own and same, markable.labels.get("speaker"))):
                low, high = sorted(max(sets.subset(key)) for key in (id_, target))
                if low.isupper() and low != high:
                    self.faults.append(f"{id_}: this joins the speakers {low} and {high}")
                else:
                    sets.merge(low, high)
        return {id_: max(sets.subset(id_)) for id_ in own}

    def _speaker(self, number: int, mention: Mention) -> str:
        dialogue = self.dialogues[number]
        return dialogue.turns[dialogue.turn_of(mention.start)].speaker or ""

    def _text(self, markable: _Markable) -> str:
        words = self.dialogues[markable.dialogue].words
        return " ".join(words[markable.mention.start : markable.mention.end])


def _with_audience(markable: _Markable) -> Mention:
    audience = [("you", kind) for kind in ("group", "nobody") if kind in markable.labels]
    return replace(markable.mention, attributes=tuple(audience[:1]))


def _letters() -> Iterator[str]:
    """Never "z", which starts the ids of the mentions that a labeller adds."""
    for length in count(1):
        yield from map("".join, product(ascii_lowercase[:-1], repeat=length))


def _squeeze(text: str) -> str:
    return "".join(text.lower().split())

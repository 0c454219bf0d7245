"""Writing the bracket notation."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ...dialogue import LAYERS, Dialogue, Entity, Location, Mention, is_checked, opening_order
from ...english.words import FIRST_SINGULAR
from ...errors import warn
from .grammar import DEFAULT_RELATION, RELATIONS, SENTENCE_START

_SIGNS = re.compile(r"[\[\]|{}\\]")
# What would end a line, drive a terminal, or be trimmed by an editor.
_UNSEEN = r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufeff]"
_EDGES = re.compile(r"^\s|\s$")


def write_markup(dialogues: Iterable[Dialogue]) -> Iterator[str]:
    """The dialogues must be tokenised, and have ids of their own."""
    for number, dialogue in enumerate(one for one in dialogues if one.turns):
        page = _Page(dialogue)
        yield "\n" * bool(number) + "".join(f"{line}\n" for line in page.lines())
        if page.lost:
            lost = ", ".join(f"{count} {what}" for what, count in page.lost.items())
            warn(f"{dialogue.id}: the bracket notation cannot hold {lost}")


class _Page:
    def __init__(self, dialogue: Dialogue) -> None:
        self.dialogue, self.lost = dialogue, Counter[str]()
        self.owners = {m: entity for entity in dialogue.entities for m in entity.mentions}
        anaphors = [link.anaphor for link in dialogue.deixis]
        said = {part for link in dialogue.deixis for part in link.antecedents}
        linked = [m for link in dialogue.bridges for m in (link.anaphor, link.anchor)]
        for mention in (*anaphors, *linked):
            self.owners.setdefault(mention, Entity(f"\0{mention.start}:{mention.end}", (mention,)))
        kept = self._nested({*self.owners, *said})
        self.tags = {span: f"s{n}" for n, span in enumerate(filter(said.__contains__, kept), 1)}
        self.mentions: dict[str, list[Mention]] = defaultdict(list)
        self.spans: dict[int, list[tuple[Location, Mention]]] = defaultdict(list)
        for span in kept:
            self.spans[dialogue.turn_of(span.start)].append((dialogue.locate(span), span))
            if span in self.owners:
                self.mentions[self.owners[span].id].append(span)
        self.names = self._names()
        self.links: dict[Mention, str] = defaultdict(str)
        self.needed: set[str] = set()
        self._link(set(kept))

    def _nested(self, spans: set[Mention]) -> list[Mention]:
        kept: list[Mention] = []
        ends: list[int] = []
        for span in sorted(spans, key=opening_order):
            while ends and ends[-1] <= span.start:
                ends.pop()
            turn_end = self.dialogue.turn_starts[self.dialogue.turn_of(span.start) + 1]
            if span.end > (ends[-1] if ends else turn_end):
                self.lost["span(s) that cross another, or the end of a turn"] += 1
                continue
            if span.earlier_parts:
                self.lost["discontinuous mention(s), but for the last part"] += 1
            kept.append(span)
            ends.append(span.end)
        return kept

    def _names(self) -> dict[str, str]:
        free, names = set(self.dialogue.speakers), {}
        alike = Counter(who.replace(" ", "_") for who in free)
        for number, (id_, mentions) in enumerate(self.mentions.items(), 1):
            who, names[id_] = self.owners[mentions[0]].participant, f"e{number}"
            if who in free:
                free.remove(who)
                short = who.replace(" ", "_")
                name = short if alike[short] == 1 else who
                names[id_] = "@" + _coded(rf"{_UNSEEN}|[\s=>^+:|{{}}\[\]\\]", name)
            elif who is not None:
                self.lost["participant(s) that are no speaker, or a speaker's second entity"] += 1
        return names

    def _link(self, kept: set[Mention]) -> None:
        for first, *_ in self.mentions.values():
            if members := [id_ for id_ in self.owners[first].members if id_ in self.names]:
                self.needed.update(members)
                self.links[first] += "=" + "+".join(map(self.names.__getitem__, members))
        for bridge in self.dialogue.bridges:
            anchor, own = self.owners[bridge.anchor].id, self.owners[bridge.anaphor].id
            if bridge.anchor not in kept or anchor == own:
                self.lost["bridging link(s) to such a span, or within one entity"] += 1
                continue
            self.needed.add(anchor)
            index, later = (
                bisect_left(self.mentions[anchor], opening_order(one), key=opening_order)
                for one in (bridge.anchor, bridge.anaphor)
            )
            relation = bridge.relation if bridge.relation in RELATIONS else "?"
            if bridge.relation not in (relation, None):
                self.lost["relation(s) of another scheme"] += 1
            self.links[bridge.anaphor] += (
                f">{self.names[anchor]}"
                + f":{relation}" * (relation != DEFAULT_RELATION)
                + f":{index + 1}" * (index + 1 != later)
            )
        for link in self.dialogue.deixis:
            if tags := [self.tags[part] for part in link.antecedents if part in self.tags]:
                self.links[link.anaphor] += "^" + "+".join(tags)

    def lines(self) -> Iterator[str]:
        dialogue = self.dialogue
        yield f"# id = {_trimmable(_escaped(dialogue.id or 'dialogue'))}"
        if dialogue.layers != LAYERS:
            yield " ".join(["# layers =", *sorted(dialogue.layers)])
        if dialogue.scheme:
            yield f"# scheme = {_trimmable(_escaped(dialogue.scheme))}"
        for number, turn in enumerate(dialogue.turns):
            first, *rest = self._sentences(number)
            label = _trimmable(_coded(":|^#", _escaped(turn.speaker or "")))
            yield f"{label}: {first}".rstrip()
            yield from (f"  {line}" for line in rest)

    def _sentences(self, number: int) -> Iterator[str]:
        """A line ends with its sentence, unless a span goes on or no white space follows."""
        turn, spans = self.dialogue.turns[number], self.spans[number]
        starts = {turn.tokens[one.start][0] for one in turn.sentences[1:] if turn.tokens}
        opening: dict[int, list[Mention]] = defaultdict(list)
        closing: dict[int, list[tuple[Location, Mention]]] = defaultdict(list)
        for place, span in spans:
            opening[place.start].append(span)
            closing[place.end].insert(0, (place, span))
        edges = sorted({0, len(turn.text), *starts, *opening, *closing})
        line, first, tag, depth = "", 0, "", 0
        for start, end in pairwise(edges):
            if start in starts and not depth and turn.text[start - 1].isspace():
                # The reader puts a space back, where a line does not end in white space.
                is_plain = line.endswith(" ") and not turn.text[start - 2].isspace()
                yield _trimmable(line[:-1] if is_plain else line) + tag
                line, first, tag = "", start, ""
            elif start in starts:
                line += SENTENCE_START
            depth += len(opening[start]) - len(closing[end])
            line += "[" * sum((s in self.owners) + (s in self.tags) for s in opening[start])
            line += _escaped(turn.text[start:end])
            for place, span in closing[end]:
                if span in self.owners:
                    line += self._closing(span, turn.speaker)
                if span in self.tags and place.start == first and self._ends_line(span, depth):
                    line, tag = line[1:], f" {{{self.tags[span]}}}"
                elif span in self.tags:
                    line += f"|{{{self.tags[span]}}}]"
        yield _trimmable(line) + tag

    def _ends_line(self, span: Mention, depth: int) -> bool:
        utterances, (turn, _, end) = self.dialogue.utterances, self.dialogue.locate(span)
        index = bisect_left(utterances, span)
        following = self.dialogue.turns[turn].text[end : end + 1]
        return not depth and utterances[index : index + 1] == (span,) and not following.strip()

    def _closing(self, mention: Mention, speaker: str | None) -> str:
        entity = self.owners[mention]
        name = self.names[entity.id]
        is_alone = len(self.mentions[entity.id]) == 1 and entity.id not in self.needed
        if entity.referring and self.dialogue.text_of(mention).lower() in FIRST_SINGULAR:
            is_implied = name[0] == "@" and entity.participant == speaker
        else:
            is_implied = is_alone and name[0] != "@"
        flags = ":-" * (not entity.referring) + ":?" * (not is_checked(mention))
        label = name * (not is_implied) + flags + self.links[mention]
        return "|-]" if label == ":-" else f"|{label}]" if label else "]"


def _coded(pattern: str | re.Pattern[str], text: str) -> str:
    return re.sub(pattern, lambda match: rf"\u{ord(match[0]):04X}", text)


def _escaped(text: str) -> str:
    return _coded(_UNSEEN, _SIGNS.sub(r"\\\g<0>", text))


def _trimmable(line: str) -> str:
    return _coded(_EDGES, line)

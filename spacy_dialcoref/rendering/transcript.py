"""The turns on the page, with their mentions marked and their links written under them."""

from itertools import chain, takewhile

from ..dialogue import Dialogue, Mention, Turn
from .colours import assign_colours
from .findings import Findings, Link
from .listing import unmentioned_speakers
from .segments import Segment, segment_turns
from .tags import Html, element, escape, start_tag
from .wording import quote, when

# The browser paints a block again only if something in it changes.
_BLOCK_TURNS = 20


class Transcript:
    def __init__(self, dialogue: Dialogue, names: dict[str, str]) -> None:
        self.dialogue = dialogue
        self.findings = Findings(dialogue, names, marks="“”")
        self.unmentioned = unmentioned_speakers(dialogue)
        self.speaker_colours, self.chain_colours = assign_colours(dialogue)
        self.numbers = {entity.id: number for number, entity in enumerate(dialogue.entities)}
        self.roles: dict[Mention, set[str]] = {mention: set() for mention in self.findings.owners}
        for link in chain.from_iterable(self.findings.links.values()):
            roles = [link.kind, "doubtful-link"] if link.is_doubtful else [link.kind]
            self.roles.setdefault(link.anaphor, set()).update(roles)
            for target in link.targets:
                self.roles.setdefault(target, set())

    def render(self) -> Html:
        turns = self.dialogue.turns
        rows = [
            self._turn(index, turn, segments)
            for index, (turn, segments) in enumerate(
                zip(turns, segment_turns(self.dialogue, self.roles), strict=True)
            )
        ]
        arcs = element("svg", class_="arcs", aria_hidden="true")
        blocks = [
            element("ol", *rows[start : start + _BLOCK_TURNS], start=start + 1)
            for start in range(0, len(rows), _BLOCK_TURNS)
        ]
        return element("div", *blocks, arcs, class_="transcript card")

    def _chip(self, link: Link) -> Html:
        return element(
            "button",
            element("b", quote(self.dialogue, link.anaphor)),
            element("i", f" {link.verb} "),
            element("span", link.meaning, class_="meaning"),
            "" if link.score is None else Html(" " + element("small", f"{link.score:.0%} sure")),
            type="button",
            class_=f"link {link.kind} doubtful" if link.is_doubtful else f"link {link.kind}",
            tabindex=-1,
            data_kind=link.kind,
            data_from=_key(link.anaphor),
            data_to=" ".join(map(_key, link.targets)),
            data_score=_rounded(link.score),
        )

    def _turn(self, index: int, turn: Turn, segments: list[Segment]) -> Html:
        speaker = turn.speaker or ""
        chips = list(map(self._chip, self.findings.links[index]))
        colour = "single" if turn.speaker is None else f"c{self.speaker_colours[turn.speaker]}"
        stands_for = self.unmentioned.get(turn.speaker)
        label = element(
            "bdi",
            speaker,
            class_=f"speaker {colour}",
            data_span=stands_for and f"turn{index + 1}",
            data_entity=stands_for,
        )
        return element(
            "li",
            element("span", _initials(speaker), class_=f"avatar {colour}", aria_hidden="true"),
            element("div", label, element("small", when(self.dialogue, index)), class_="who"),
            element("p", self._text(segments), class_="text", dir="auto"),
            element("div", *chips, class_="links") if chips else "",
            class_="turn",
        )

    def _text(self, segments: list[Segment]) -> Html:
        # A mention that crosses another is closed and opened again, under the same key.
        pieces: list[str] = []
        opened: tuple[Mention, ...] = ()
        for text, mentions in segments:
            pairs = zip(opened, mentions, strict=False)
            shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            pieces += ["</span>" * (len(opened) - shared), *map(self._open, mentions[shared:])]
            pieces.append(escape(text))
            opened = mentions
        return Html("".join(pieces) + "</span>" * len(opened))

    def _open(self, mention: Mention) -> Html:
        findings, roles = self.findings, sorted(self.roles[mention])
        if (entity := findings.owners.get(mention)) is None:
            if not roles:
                return start_tag("span", class_="span", data_span=_key(mention))
            classes = " ".join(["mention single", *roles])
            return start_tag("span", class_=classes, role="button", data_span=_key(mention))
        look, title, candidates = "single", None, []
        if not entity.referring:
            look, title = "non-referring", "Refers to nothing"
        elif entity.id in self.chain_colours:
            look, title = f"chain c{self.chain_colours[entity.id]}", findings.name(mention)
        if findings.is_unresolved(mention):
            look, title = f"{look} unresolved", "Unresolved"
            candidates = findings.candidates(mention)
        elif findings.is_doubtful(mention):
            look, title = f"{look} doubtful", f"Perhaps {findings.name(mention)}"
            candidates = findings.candidates(mention)
        return start_tag(
            "span",
            class_=" ".join(["mention", look, *roles, *["new"] * findings.is_new(mention)]),
            role="button",
            title=title,
            data_span=_key(mention),
            data_entity=self.numbers[entity.id] if entity.referring else None,
            data_score=_rounded(findings.score(mention)),
            data_candidates=" ".join(f"{_key(m)}:{_rounded(p)}" for m, p in candidates) or None,
        )


def _rounded(score: float | None) -> str | None:
    return None if score is None else f"{score:.2f}"


def _key(mention: Mention) -> str:
    return f"{mention.start}-{mention.end}"


def _initials(speaker: str) -> str:
    words = "".join(letter if letter.isalnum() else " " for letter in speaker).split()
    return "".join(word[0] for word in words[:2]).upper()

"""A conversation as text, with what is meant after each mention and links under each turn."""

import re
from collections import Counter
from collections.abc import Iterator

from ..dialogue import Dialogue, Mention
from ..english.words import PRONOUNS
from .colours import assign_colours, is_chain
from .findings import Findings, Link
from .segments import Segment, segment_turns
from .wording import LONGEST_NAME, clock, entity_names, one_line, quote, visible

# From the 256-colour table: mid tones, which can be read on white and on black.
_COLOURS = tuple(f"38;5;{code}" for code in (33, 166, 35, 170, 37, 136, 99, 167, 70, 31, 162, 130))
_BOLD, _FAINT, _UNDERLINED = "1", "2", "4"
_INDENT = "    "
_CONTRACTION = re.compile(r"['’](?:m|re|ve|ll|d|s)\b", re.IGNORECASE)
_MOST_FORMS = 6
# A candidate less likely than this would only be in the way.
_WORTH_A_LOOK = 0.1


def render_text(dialogue: Dialogue, *, colour: bool = False) -> str:
    """The turns, then the entities. `colour` adds ANSI colours and changes nothing else."""
    return "".join(f"{line}\n" for line in _View(dialogue, colour).lines())


def render_turn(speaker: str | None, text: str) -> str:
    """`Speaker: text`, safe to print."""
    return _indent(visible(text if speaker is None else f"{one_line(speaker)}: {text}"))


def _indent(turn: str) -> str:
    # A line break in the text must not pass for the start of another speaker's turn.
    return turn.replace("\n", f"\n{_INDENT}").rstrip()


class _View:
    def __init__(self, dialogue: Dialogue, colour: bool) -> None:
        self.dialogue = dialogue
        self.colour = colour
        self.names = entity_names(dialogue)
        self.speaker_colours, self.chain_colours = assign_colours(dialogue)
        self.chains = [entity for entity in dialogue.entities if is_chain(entity)]
        self.owners = {mention: chain for chain in self.chains for mention in chain.mentions}
        self.findings = Findings(dialogue, self.names, marks='""')
        # Each anaphor's number in its turn, which says which "that" a line under the turn is about.
        self.anaphors = {
            anaphor: number
            for links in self.findings.links.values()
            for number, anaphor in enumerate(dict.fromkeys(link.anaphor for link in links), 1)
        }

    def lines(self) -> Iterator[str]:
        yield self._paint(f"# {one_line(self.dialogue.id)}", _FAINT)
        unresolved = list(filter(self.findings.is_unresolved, self.findings.owners))
        turns = segment_turns(self.dialogue, {*self.owners, *unresolved, *self.anaphors})
        for index, (turn, segments) in enumerate(zip(self.dialogue.turns, turns, strict=True)):
            parts = [] if turn.start is None else [self._paint(clock(turn.start), _FAINT)]
            if turn.speaker is not None:
                colour = _COLOURS[self.speaker_colours[turn.speaker]]
                parts.append(self._paint(f"{one_line(turn.speaker)}:", f"{_BOLD};{colour}"))
            yield _indent(" ".join([*parts, self._text(segments)]))
            yield from map(self._link, self.findings.links[index])
        if unresolved:
            yield ""
            yield self._paint("[?] is unresolved, with any likely candidates.", _FAINT)
        if self.chains:
            yield ""
            yield self._paint("Entities", _BOLD)
            yield from self._entities()

    def _text(self, segments: list[Segment]) -> str:
        last = {mention: at for at, segment in enumerate(segments) for mention in segment.mentions}
        pieces, notes = [], ""
        for at, (text, mentions) in enumerate(segments):
            # A contraction stays in one piece: "it's [the van]".
            contraction = _CONTRACTION.match(text)
            cut = contraction.end() if contraction else 0
            style = self._style(mentions)
            pieces += [self._paint(text[:cut], style), notes, self._paint(text[cut:], style)]
            notes = "".join(self._note(m) for m in reversed(mentions) if last[m] == at)
        return "".join([*pieces, notes])

    def _style(self, mentions: tuple[Mention, ...]) -> str:
        chains = [self.owners[mention].id for mention in mentions if mention in self.owners]
        codes = [_COLOURS[self.chain_colours[chains[-1]]]] if chains else []
        is_anaphor = any(mention in self.anaphors for mention in mentions)
        return ";".join([*codes, _UNDERLINED] if is_anaphor else codes)

    def _note(self, mention: Mention) -> str:
        meaning = self._meaning(mention) if mention in self.findings.owners else None
        notes = filter(None, (meaning, self.anaphors.get(mention)))
        return self._paint("".join(f" [{note}]" for note in notes), _FAINT)

    def _meaning(self, mention: Mention) -> str | None:
        findings, name = self.findings, self.findings.name(mention)
        if findings.is_unresolved(mention):
            likely = ((m, p) for m, p in findings.candidates(mention) if p >= _WORTH_A_LOOK)
            guesses = " or ".join(f"{findings.name(other)} {p:.0%}" for other, p in likely)
            return f"? {guesses}".rstrip()
        own_words = one_line(self.dialogue.text_of(mention), LONGEST_NAME).lower()
        is_plain = name.lower() == own_words or name.lower() in PRONOUNS
        if mention not in self.owners or is_plain or findings.is_own_speaker(mention):
            return None
        is_doubtful = findings.is_doubtful(mention)
        return f"perhaps {name}, {findings.score(mention):.0%}" if is_doubtful else name

    def _link(self, link: Link) -> str:
        anaphor = f'[{self.anaphors[link.anaphor]}] "{quote(self.dialogue, link.anaphor)}"'
        confidence = "" if link.score is None else f" ({link.score:.0%})"
        return self._paint(f"{_INDENT}↳ {anaphor} {link.verb} {link.meaning}{confidence}", _FAINT)

    def _entities(self) -> Iterator[str]:
        for chain in self.chains:
            counts = Counter(quote(self.dialogue, mention) for mention in chain.mentions)
            forms = [form if n == 1 else f"{form} ×{n}" for form, n in counts.items()]
            if len(forms) > _MOST_FORMS:
                forms[_MOST_FORMS:] = [f"and {len(forms) - _MOST_FORMS} more"]
            name = self._paint(self.names[chain.id], _COLOURS[self.chain_colours[chain.id]])
            role = "" if chain.participant is None else " (speaker)"
            yield f"{_INDENT}{name}{role}: {visible(', '.join(forms))}"

    def _paint(self, text: str, style: str) -> str:
        safe = visible(text)
        return f"\x1b[{style}m{safe}\x1b[0m" if self.colour and style and safe else safe

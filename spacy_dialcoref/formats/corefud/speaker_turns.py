"""Turns, with their natural text, from a document's sentences."""

from collections.abc import Iterator

from ...dialogue import Sentence, Turn
from .conllu import Block, Document, Node, read_number
from .escapes import unescape_spaces


def read_turns(document: Document) -> tuple[Turn, ...]:
    """A turn is a speaker's consecutive sentences, unless `# newturn` parts them."""
    groups: list[list[Block]] = []
    for block in document.blocks:
        is_marked = "newturn" in block.comments or "newturn id" in block.comments
        if is_marked or not groups or _speaker(groups[-1][0]) != _speaker(block):
            groups.append([])
        groups[-1].append(block)
    return tuple(_turn(blocks, document.source) for blocks in groups)


def _speaker(block: Block) -> str | None:
    return block.comments.get("speaker") or None


def _turn(blocks: list[Block], source: str) -> Turn:
    first = blocks[0]
    text = unescape_spaces(first.nodes[0].misc.get("SpacesBefore", ""))
    tokens: list[tuple[int, int]] = []
    sentences = []
    gap: str | None = ""
    for block in blocks:
        sentences.append(Sentence(len(tokens), block.comments.get("sent_id") or None))
        for form, gap_after in _words(block):
            text += (" " if gap is None else gap) + form
            tokens.append((len(text) - len(form), len(text)))
            gap = gap_after
    return Turn(
        _speaker(first),
        text + (gap or ""),
        start=_time(first, "turn_start", source),
        end=_time(first, "turn_end", source),
        id=first.comments.get("newturn id") or None,
        tokens=tuple(tokens),
        sentences=tuple(sentences),
    )


def _words(block: Block) -> Iterator[tuple[str, str | None]]:
    """Each word and what follows it, which is None where the file does not say."""
    words = block.words
    forms = [word.form for word in words]
    gaps = [_gap(word) for word in words]
    for node in block.nodes:
        if "-" in node.id:
            first, last = map(int, node.id.split("-"))
            # A token that is not the sum of its words ("del": "de", "el") is spelled out.
            is_sum = "".join(forms[first - 1 : last]) == node.form
            gaps[first - 1 : last] = [*["" if is_sum else " "] * (last - first), _gap(node)]
    return zip(forms, gaps, strict=True)


def _gap(node: Node) -> str | None:
    if "SpacesAfter" in node.misc:
        return unescape_spaces(node.misc["SpacesAfter"])
    return "" if node.misc.get("SpaceAfter") == "No" else None


def _time(block: Block, name: str, source: str) -> float | None:
    text = block.comments.get(name)
    return None if text is None else read_number(text, f"{name}, in seconds,", source, block.line)

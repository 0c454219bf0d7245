"""What GUM's dependency trees say about a mention. Tokens count through the whole document."""

from collections import defaultdict
from dataclasses import replace

from ...dialogue import Mention
from ...errors import InputError
from ...formats.corefud.conllu import Document, Node

_SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer", "csubj", "expl")
_MODIFIERS = ("advmod", "amod", "aux", "case", "cc", "det", "discourse", "mark", "reparandum")
_OPENERS = {")": "(", "]": "[", '"': '"', "”": "“", "'": "'", "’": "‘"}


def is_name(mention: Mention | None) -> bool:
    """Whether GUM links the mention to Wikipedia, as it does "Pride and Prejudice"."""
    return mention is not None and "identity" in dict(mention.attributes)


class Syntax:
    def __init__(self, document: Document) -> None:
        self.words: list[Node] = []
        self.parents: list[int] = []  # -1 for a root
        self.sentence_of: list[int] = []
        self._children: dict[int, list[int]] = defaultdict(list)
        for number, block in enumerate(document.blocks):
            first, words = len(self.words), block.words
            for index, word in enumerate(words, first):
                if not word.head.isdecimal() or int(word.head) > len(words):
                    cause = f"GUM's syntax is needed, but the word's head is {word.head!r}"
                    raise InputError(cause, document.source, word.line)
                self.parents.append(first + int(word.head) - 1 if int(word.head) else -1)
                self._children[self.parents[-1]].append(index)
            self.words += words
            self.sentence_of += [number] * len(words)

    def lower(self, token: int) -> str:
        return self.words[token].form.lower()

    def children(self, token: int, *relations: str) -> list[int]:
        return [i for i in self._children[token] if self.words[i].relation in relations]

    def head(self, mention: Mention) -> int:
        """The first word that hangs from outside the mention, and is not a mere modifier."""
        inside = range(mention.start, mention.end)
        tops = [i for i in inside if self.parents[i] not in inside and not self.is_punctuation(i)]
        return [*(i for i in tops if self.words[i].relation not in _MODIFIERS), *tops, inside[0]][0]

    def is_punctuation(self, token: int) -> bool:
        return self.words[token].upos == "PUNCT"

    def is_clause(self, mention: Mention) -> bool:
        """A verb or a clause. A title, or a gerund used as a noun, is neither."""
        if is_name(mention):
            return False
        head = self.head(mention)
        word = self.words[head]
        if any(mention.start <= i < mention.end for i in self.children(head, "cop", *_SUBJECTS)):
            return True
        is_gerund = word.xpos == "VBG" and word.relation.startswith("csubj")
        return word.upos in ("VERB", "AUX") and not is_gerund

    def heads_clause(self, token: int) -> bool:
        return bool(self.children(token, "cop", *_SUBJECTS))

    def trim(self, mention: Mention) -> Mention:
        """Without punctuation at its edges, unless that pairs with a mark further inside."""
        start, end = mention.start, mention.end
        while end - start > 1:
            inner = [self.lower(i) for i in range(start + 1, end - 1)]
            if self.is_punctuation(end - 1) and _OPENERS.get(self.lower(end - 1)) not in inner:
                end -= 1
            elif self.is_punctuation(start) and self.lower(start) not in map(_OPENERS.get, inner):
                start += 1
            else:
                break
        return replace(mention, start=start, end=end)

    def close_bracket(self, start: int, end: int) -> int:
        """The end of a range, moved past the bracket or quotation mark that it left open."""
        if end < len(self.words) and self.sentence_of[end] == self.sentence_of[start]:
            inside = [self.lower(i) for i in range(start, end)]
            opener = _OPENERS.get(self.lower(end))
            if self.is_punctuation(end) and opener and inside.count(opener) % 2:
                return end + 1
        return end

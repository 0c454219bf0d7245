"""spaCy's English tokenizer, for speech and chat as they are written down."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import pairwise

import spacy
from spacy.language import Language, create_tokenizer
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc
from spacy.util import compile_infix_regex, compile_suffix_regex, registry

from ..errors import DialcorefError
from .turns import word_offsets

CONFIG = {"@tokenizers": "dialcoref.Tokenizer.v1"}
# spaCy's tokenizer takes quadratic time over a long run of punctuation, so that stays one token.
_LONG_RUN = re.compile(r"(?<!\S)\S{300,}")
# "we-" is "we", cut off. "stop it(now)" holds an "it".
_CUT_OFF = r"(?<=[^\W\d_])-"
BRACKET = r"(?<=[^\W\d_])[(\[{](?=\w\w)|(?<=\w\w)[)\]}](?=[^\W\d_])"


class DialogueTokenizer(Tokenizer):
    def __call__(self, text: str) -> Doc:
        return safely_tokenised(super().__call__, text)


def safely_tokenised(tokenizer: Callable[[str], Doc], text: str) -> Doc:
    """In time that grows in line with the text, whatever that holds."""
    check_whole(text)
    if not _LONG_RUN.search(text):
        return tokenizer(text)
    masked = tokenizer(_LONG_RUN.sub(lambda run: "x" * len(run[0]), text))
    words = [text[token.idx : token.idx + len(token)] for token in masked]
    return Doc(masked.vocab, words=words, spaces=[bool(t.whitespace_) for t in masked])


def check_whole(text: str, what: str | None = None) -> None:
    """Refuse a lone surrogate, which spaCy cannot store. what: names the text, or else its line."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        half, line = ord(text[error.start]), text.count("\n", 0, error.start) + 1
        raise DialcorefError(
            f"{what or f'Line {line}'} holds half of a character (U+{half:04X}), "
            "as when an emoji is cut in two."
        ) from None


@registry.tokenizers(CONFIG["@tokenizers"])
def create_dialogue_tokenizer() -> Callable[[Language], Tokenizer]:
    def create(nlp: Language) -> Tokenizer:
        stock = create_tokenizer()(nlp)
        suffixes, infixes = nlp.Defaults.suffixes or (), nlp.Defaults.infixes or ()
        return DialogueTokenizer(
            nlp.vocab,
            rules=stock.rules,
            prefix_search=stock.prefix_search,
            suffix_search=compile_suffix_regex([*suffixes, _CUT_OFF]).search,
            infix_finditer=compile_infix_regex([*infixes, BRACKET]).finditer,
            token_match=stock.token_match,
            url_match=stock.url_match,
        )

    return create


@cache
def english() -> Language:
    return spacy.blank("en", config={"nlp": {"tokenizer": CONFIG}})


def tokenise(text: str, edges: Sequence[int] = ()) -> list[tuple[int, int]]:
    """The offsets of a text's words, also split at these ascending offsets."""
    tokens: list[tuple[int, int]] = []
    for start, end in token_offsets(english().tokenizer, text):
        inside = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        tokens += pairwise([start, *inside, end])
    return tokens


def token_offsets(tokenizer: Callable[[str], Doc], text: str) -> Iterable[tuple[int, int]]:
    return zip(*word_offsets(safely_tokenised(tokenizer, text))[1:], strict=True)

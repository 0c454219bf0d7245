"""From a dialogue's words to word pieces, spelled as the encoder saw text in pretraining.

Corpora write "I m" and "do nt", and people write "I'm" and "don’t". Both become the same pieces
here, whatever their spacing, so a model trained on the one reads the other.
"""

import random
from collections.abc import Sequence
from typing import Any

from tokenizers import Tokenizer

from ..english import Speakers
from ..english.naming import name_parts
from ..english.spelling import JOINS_NEXT, JOINS_PREVIOUS, PLAIN_MARKS, WITH_APOSTROPHE

_MOST_PIECES = 8
_MOST_CACHED = 100_000
_NEGATIONS = frozenset({"nt", "n't", "n’t"})
# No "I": that is a word.
_LETTERS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
_SAMPLE = (
    " A: Okay, um, so shall we start? I sent you all the figures on Monday. B: Yeah, I've read"
    " them, but I don't see why the new case costs 12 euros more. A: That's the rubber, mostly."
    " Maria: Hmm. Could we drop it, or would they mind? C: Mm-hmm. Well, my brother's shop sold"
    " the old one, and he said people loved its buttons! B: Thanks. Have you ever given to a"
    " children's charity? A: No, not this year. The king keeps his gold in the tower, and she"
    " guards the door. Maria: Right, uh, let's talk about that when we meet in London."
    " D: Hi, thanks for calling. What seems to be the trouble? E: It's my knee, it has been sore"
    " for about three weeks now, and, um, the tablets aren't really helping. D: Sorry to hear that."
    " Does it hurt more at night? Any fever, or a rash? E: Not that I know of. My wife thinks I"
    " twisted it while we were moving her mother's piano. D: OK. Take two of these a day, and come"
    " back if it gets worse. B: so yeah i mean if you if you look at the the second slide there's"
    " like a a big drop in the error rate which is kind of weird because we didn't change anything"
    " C: yeah yeah right A: Uh-huh. Wasn't that when Tom swapped the microphones? He told us"
    " himself that they were, you know, picking up noise from the fan. C: Oh, I see. That would"
    " explain it. F: hello! how are you today? do you watch football? G: lol not much, I'm more"
    " into music and old movies. Did you know that the first one was only a few seconds long?"
    " F: Wow, that is interesting! I wonder who made it, and what their friends thought of them."
    " G: No idea :) H: Your order, number 4821, left our warehouse at 9:30, but the driver couldn't"
    " find your house. Would you like a refund of $25, or should we send another one? J: Just"
    " cancel the whole thing, please. This is the third time! I would rather donate the money to"
    " people who need food, schools and clean water. A: Good. So the designer will draw something"
    " simple, in yellow or blue, and each of us should write up our own part before the next"
    " meeting. Anything else? Everybody happy with those decisions? B: Yep. C: Sure, sounds fine."
)


class PieceTokenizer:
    """rules: a `tokenizers` file's text. The rest are ids."""

    def __init__(
        self,
        *,
        rules: str,
        opening: int,
        closing: int,
        padding: int,
        unknown: int,
        special: list[int],
    ) -> None:
        self._tokenizer = Tokenizer.from_str(rules)
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self.opening, self.closing, self.padding = opening, closing, padding
        self._unknown, self._special = unknown, frozenset(special)
        self._cache: dict[tuple[str, bool, bool], list[int]] = {}

    @classmethod
    def of(cls, tokenizer: Any) -> "PieceTokenizer":
        """From a tokenizer of `transformers`."""
        return cls(
            rules=tokenizer.backend_tokenizer.to_str(),
            opening=tokenizer.cls_token_id,
            closing=tokenizer.sep_token_id,
            padding=tokenizer.pad_token_id,
            unknown=tokenizer.unk_token_id,
            special=tokenizer.all_special_ids,
        )

    def settings(self) -> dict[str, Any]:
        """Plain data, which the constructor takes."""
        ids = {"opening": self.opening, "closing": self.closing, "padding": self.padding}
        others = {"unknown": self._unknown, "special": sorted(self._special)}
        return {"rules": self._tokenizer.to_str(), **ids, **others}

    def text(self, text: str) -> list[int]:
        """At least one piece. A user's "<s>" or "[SEP]" never becomes the encoder's own."""
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids[:_MOST_PIECES]
        return [self._unknown if id_ in self._special else id_ for id_ in ids] or [self._unknown]

    def sample(self, most: int) -> list[int]:
        """A window of ordinary talk, of at most that many pieces."""
        ids = self._tokenizer.encode(_SAMPLE, add_special_tokens=False).ids
        return [self.opening, *ids[: most - 2], self.closing]

    def words(self, words: Sequence[str]) -> list[list[int]]:
        """The pieces of each word of one turn."""
        if len(self._cache) > _MOST_CACHED:
            self._cache = {}
        cache, result, joined = self._cache, [], False
        for word, following in zip(words, [*words[1:], ""], strict=False):
            key = word, joined, following in _NEGATIONS
            pieces = cache.get(key)
            if pieces is None:
                pieces = cache[key] = self.text(_spell(*key))
            result.append(pieces)
            joined = word in JOINS_NEXT
        return result


def speaker_markers(speakers: Speakers, *, shuffle: bool) -> dict[str | None, str]:
    """What the encoder reads before each speaker's turns.

    That is the speaker's name if someone says it, so that the two can be matched, and otherwise a
    letter, so that the result cannot depend on whether labels read `0`, `spk_0` or `AGENT`.
    """
    letters = random.sample(_LETTERS, len(_LETTERS)) if shuffle else _LETTERS
    spoken = set(speakers.names.values())
    markers: dict[str | None, str] = {None: ""}
    for number, speaker in enumerate(speakers.dialogue.speakers):
        rounds, index = divmod(number, len(letters))
        name = letters[index] + (str(rounds) if rounds else "")
        if speaker in spoken:
            parts = name_parts(speaker)
            words = [w for w in speaker.replace(",", " ").split() if name_parts(w) & parts]
            name = " ".join(words) or speaker
        markers[speaker] = f" {name}:"
    return markers


def _spell(word: str, joined: bool, negated: bool) -> str:
    word = word[:100].translate(PLAIN_MARKS)
    word = WITH_APOSTROPHE.get(word, word)
    if word in WITH_APOSTROPHE.values():
        return word.removeprefix("n")  # The "n" of "n't" went with the word before.
    space = "" if joined or word in JOINS_PREVIOUS else " "
    return space + word + ("n" if negated else "")

"""Corpus readers for spaCy configs.

The stock reader would give the pipeline no speakers and no sentences, and might retokenise it.
"""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import annotated_doc, dialogue_doc, keys, store
from ..annotations.docbin import read_docbin
from ..annotations.tokenizer import tokenise
from ..dialogue import Dialogue
from ..english import with_participants
from ..errors import DialcorefError, InputError
from ..formats import read
from ..scoring.shared_task import PHASES
from .coverage import warn_of_split_words, warn_of_unreachable
from .editing import as_typed, chunk_bounds, excerpt, in_asr_style
from .namesakes import with_namesake
from .stammers import with_stammers
from .unlabelled import load_unlabelled

Reader = Callable[[Language], Iterable[Example]]


class Endless(Iterator[Example]):
    """A stream that ends after one epoch for a caller that lists it, as `spacy debug data` does.

    start: gives the examples of the epochs with these numbers.
    """

    def __init__(self, start: Callable[[Iterable[int]], Iterator[Example]]) -> None:
        self._start, self._examples = start, start(count())

    def __length_hint__(self) -> int:
        """`list` asks this first, and a loop never does."""
        self._examples = self._start([0])
        return 0

    def __next__(self) -> Example:
        return next(self._examples)


def create_corpus(path: Path | list[Path], given: str = "nothing", max_words: int = 0) -> Reader:
    """The dialogues in files or folders, in order. Those over `max_words` are cut at turns."""

    def read_examples(nlp: Language) -> Iterator[Example]:
        for dialogue in _load_checked(nlp, path, given):
            for chunk in chunks(dialogue, max_words):
                yield make_example(nlp, chunk, given)

    return read_examples


def create_mixture(
    sources: dict[str, dict[str, Any]],
    given: str = "nothing",
    max_words: int = 0,
    typed: float = 0.0,
    heard: float = 0.0,
    seed: int = 0,
    stammered: float = 0.0,
    namesakes: float = 0.0,
) -> Reader:
    """An endless, shuffled stream for `max_epochs = -1`. The same seed gives the same stream.

    sources: by name, a `path`, and optionally the `share` of it that each epoch draws (which may be
        over 1) and the number of `epochs` after which it is left out. A null path is none.
        With `annotated = false` it holds plain transcripts, for a distiller's teacher to label.
    typed, heard: how often a dialogue is rewritten as a person would type it, or as speech
        recognition would write it.
    stammered: how often, apart from that, it gets repeated words and hesitations.
    namesakes: how often a speaker is given the name of something else that is talked of.
    """
    for name, source in sources.items():
        _check_source(name, source)
    used = [s for s in sources.values() if s["path"] and s.get("share", 1) and s.get("epochs") != 0]
    # Every component starts the stream anew to initialize, and GUM takes seconds to load.
    loaded: list[tuple[dict[str, Any], list[Dialogue]]] = []

    def stream(nlp: Language, epochs: Iterable[int]) -> Iterator[Example]:
        chance = random.Random(seed)
        if not loaded:
            loaded.extend([(s, _load_source(nlp, s, given)) for s in used])
        # With a share of a half, a dialogue comes in every other epoch, from its own first one on.
        phases = {id(one): chance.random() for _, dialogues in loaded for one in dialogues}
        for epoch in epochs:
            drawn = [
                (dialogue, bounds)
                for source, dialogues in loaded
                if epoch < source.get("epochs", epoch + 1)
                for dialogue in dialogues
                for _ in range(_draws(source.get("share", 1), epoch, phases[id(dialogue)]))
                for bounds in chunk_bounds(dialogue, max_words, _shift(dialogue, chance))
            ]
            if not drawn and all(epoch >= s.get("epochs", epoch + 1) for s in used):
                raise DialcorefError(f"No source of the mixture is left in epoch {epoch + 1}.")
            chance.shuffle(drawn)
            for dialogue, bounds in drawn:
                chunk, draw = excerpt(dialogue, *bounds), chance.random()
                if chunk.layers and draw < heard + typed:
                    chunk = in_asr_style(chunk) if draw < heard else as_typed(chunk)
                if "identity" in chunk.layers and chance.random() < stammered:
                    chunk = with_stammers(chunk, chance)
                if "identity" in chunk.layers and chance.random() < namesakes:
                    chunk = with_namesake(chunk, chance)
                yield make_example(nlp, chunk, given)

    return lambda nlp: Endless(partial(stream, nlp))


def make_example(nlp: Language, dialogue: Dialogue, given: str = "nothing") -> Example:
    return Example(input_doc(nlp, dialogue, given), annotated_doc(nlp, dialogue))


def input_doc(nlp: Language, key: Dialogue, given: str = "nothing") -> Doc:
    """What a system gets in one phase of the shared task, and nothing gold beyond that."""
    if given not in PHASES:
        raise DialcorefError(f"Unknown value {given!r} for `given`. Choose from {tuple(PHASES)}.")
    doc = dialogue_doc(nlp, key)
    if given != "nothing":
        store.write_spans(doc, keys.MENTIONS, (m for e in key.entities for m in e.mentions))
    if given == "anaphors":
        store.write_spans(doc, keys.DEIXIS_ANAPHORS, (link.anaphor for link in key.deixis))
        store.write_spans(doc, keys.BRIDGING_ANAPHORS, (link.anaphor for link in key.bridges))
    return doc


def load_dialogues(nlp: Language, path: Path | str | list[Path]) -> list[Dialogue]:
    """Annotated dialogues from DocBins, folders of DocBins, or any format that has annotations."""
    if isinstance(path, list):
        return [dialogue for one in path for dialogue in load_dialogues(nlp, one)]
    path = Path(path)
    if not path.exists():
        raise InputError(
            "no such corpus; `spacy project run convert` makes the standard ones", path
        )
    if path.is_dir():
        dialogues = load_dialogues(nlp, sorted(path.rglob("*.spacy")))
    else:
        is_docbin = path.suffix == ".spacy"
        keys = read_docbin(path) if is_docbin else read(path, tokenise=tokenise)
        # Participants are marked before any cut: an excerpt may hold a "you" and not its "I".
        dialogues = list(map(with_participants, keys))
        if not is_docbin:
            warn_of_split_words(nlp, dialogues, path)
    if not any(dialogue.layers for dialogue in dialogues):
        raise InputError("holds no annotated dialogue", path)
    return dialogues


def chunks(dialogue: Dialogue, max_words: int) -> list[Dialogue]:
    bounds = list(chunk_bounds(dialogue, max_words))
    return [dialogue] if len(bounds) == 1 else [excerpt(dialogue, *pair) for pair in bounds]


def _draws(share: float, epoch: int, phase: float) -> int:
    return int(share * (epoch + 1) + phase) - int(share * epoch + phase)


def _shift(dialogue: Dialogue, chance: random.Random) -> float:
    """Unlabelled talk is the same in each epoch, so that its teacher need read it only once."""
    return chance.uniform(-0.3, 0.3) if dialogue.layers else 0.0


def _load_source(nlp: Language, source: dict[str, Any], given: str) -> list[Dialogue]:
    if source.get("annotated", True):
        return _load_checked(nlp, source["path"], given)
    return load_unlabelled(nlp, source["path"])


def _load_checked(nlp: Language, path: Path | str | list[Path], given: str) -> list[Dialogue]:
    dialogues = load_dialogues(nlp, path)
    if given == "nothing":
        source = ", ".join(map(str, path)) if isinstance(path, list) else path
        warn_of_unreachable(nlp, dialogues, source)
    return dialogues


def _check_source(name: str, source: dict[str, Any]) -> None:
    if "path" not in source or not source.keys() <= {"path", "share", "epochs", "annotated"}:
        raise DialcorefError(
            f"The source {name!r} takes a path, and may take share, epochs and annotated. "
            f"It has {', '.join(source) or 'nothing'}."
        )
    for setting in ("share", "epochs"):
        value = source.get(setting, 0)
        if not isinstance(value, int | float) or value < 0:
            raise DialcorefError(f"The {setting} of {name!r} must be 0 or more, not {value!r}.")

"""Train a pipeline's follow-up head, or measure its follow-ups on CAsT 2019 and held-out chats."""

import argparse
import shutil
import sys
from functools import partial
from pathlib import Path

from spacy.util import minibatch
from tqdm import tqdm

import spacy_dialcoref.registration  # noqa: F401
from spacy_dialcoref import DialcorefError, follow_up, standalone
from spacy_dialcoref.files import replacing_folder
from spacy_dialcoref.follow_ups.chooser import FollowUpHead
from spacy_dialcoref.follow_ups.question import FEATURES
from spacy_dialcoref.follow_ups.talk import read_talks
from spacy_dialcoref.pipeline.loading import load_pipeline
from spacy_dialcoref.training.rewrites import chats
from spacy_dialcoref.training.rewrites.added_words import tally_added_words
from spacy_dialcoref.training.rewrites.examples import Reading
from spacy_dialcoref.training.rewrites.fitting import fit_head
from spacy_dialcoref.training.rewrites.flagged_turns import report_flags

NAME = "follow_up_head"
# CANARD is nearly all "he" for an article's title, and GECOR all restaurants, so they count less.
CORPUS_WEIGHT = 0.3
# No single turn takes a phrase from its chat, so at full weight they teach the head to add none.
SINGLE_WEIGHT = 0.3
BATCH = 32
# A Reading, less its talk.
Labelled = tuple[chats.Chat, float, int, bool]


def training_chats(own: list[chats.Chat], invented: Path, assets: Path) -> list[Labelled]:
    """More of the corpora takes longer to encode, and teaches no more."""
    lines = [line for chat in chats.read_folder(invented / "single-turns") for line in chat]
    single = chats.after_openings(own, lines, seed=0)
    # Each turn is read without those after it, as it is in use.
    ending = [chats.as_read(prefix) for chat in own for prefix in chats.prefixes(chat)]
    changes = chats.changes_of_subject(own, count=400, seed=0)
    canard = [*chats.read_canard(assets / "canard/dev.json", answered=0.3, seed=0)][:220]
    gecor = chats.read_gecor(assets / "gecor/CamRest676_annotated.json", dialogues=50, seed=0)
    return [
        *((chat, 1.0, len(chat) - 1, True) for chat in ending),
        *((chat, SINGLE_WEIGHT, len(chat) - 1, True) for chat in single),
        # Few people word a question as a rewrite does, and the corpora do not label what is open.
        *((chat, 1.0, len(chat) - 1, False) for chat in changes),
        *((chat, CORPUS_WEIGHT, 0, False) for chat in [*canard, *gecor]),
    ]


def train(
    model: Path,
    output: Path,
    assets: Path,
    invented: Path,
    features: list[str],
    smoke: bool,
    gpu_id: int,
) -> None:
    own = chats.read_folder(invented)
    labelled = (
        [(chat, 1.0, 0, True) for chat in own[:8]]
        if smoke
        else training_chats(own, invented, assets)
    )
    nlp = load_pipeline(model, gpu_id)
    if NAME in nlp.component_names:
        nlp.remove_pipe(NAME)
    before = "doc_cleaner" if "doc_cleaner" in nlp.pipe_names else None
    head = nlp.add_pipe(NAME, before=before, config={"features": features})
    assert isinstance(head, FollowUpHead)
    readings = []
    for batch in minibatch(tqdm(labelled, desc="Resolving", unit=" chats", disable=None), BATCH):
        talks = read_talks(nlp, (chats.dialogue_of(chat) for chat, *_ in batch))
        for (chat, *rest), talk in zip(batch, talks, strict=True):
            talk.vectors = talk.vectors.astype("float16")
            readings.append(Reading(chat, talk, *rest))
    fit_head(head, readings, networks=1 if smoke else 4, epochs=8, seed=0)
    # Copied and not saved anew, so that the other components stay as they are, byte for byte.
    with replacing_folder(output) as draft:
        shutil.copytree(model, draft)
        head.to_disk(draft / NAME)
        nlp.to_disk(draft, exclude=[*nlp.component_names, "vocab", "tokenizer"])
    print(f"{output}: a follow-up head, from {len(readings)} chats")


def score(model: str, assets: Path, invented: Path, gpu_id: int) -> None:
    topics, nlp = list(chats.read_cast(assets / "cast2019")), load_pipeline(model, gpu_id)
    tally = tally_added_words(tqdm(topics, unit=" topics", disable=None), partial(standalone, nlp))
    print("CAsT 2019:", tally)
    held_out = tqdm(chats.read_folder(invented / "held-out"), unit=" chats", disable=None)
    print("Held-out chats:", report_flags(held_out, partial(follow_up, nlp)), sep="\n")


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    training = commands.add_parser("train", help="write a copy of a pipeline, with a new head")
    training.add_argument("model", type=Path, help="a pipeline's folder")
    training.add_argument("output", type=Path)
    training.add_argument("--features", nargs="+", default=list(FEATURES), metavar="NAME")
    training.add_argument("--smoke", action="store_true", help="use only a few invented chats")
    scoring = commands.add_parser("score", help="measure the added words, and what is flagged")
    scoring.add_argument("model", help="a pipeline's folder or name")
    for command, function in ((training, train), (scoring, score)):
        command.add_argument("--assets", type=Path, default=Path("assets"))
        command.add_argument("--invented", type=Path, default=Path("data/follow-ups"))
        command.add_argument("--gpu-id", type=int, default=-1)
        command.set_defaults(function=function)
    options = vars(parser.parse_args(arguments))
    try:
        options.pop("function")(**options)
    except (DialcorefError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()

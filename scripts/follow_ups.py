"""Train a pipeline's follow-up head, or measure its follow-ups on TREC CAsT 2019."""

import argparse
import shutil
import sys
from functools import partial
from pathlib import Path

from tqdm import tqdm

import spacy_dialcoref.registration  # noqa: F401
from spacy_dialcoref import DialcorefError, standalone
from spacy_dialcoref.files import replacing_folder
from spacy_dialcoref.follow_ups.talk import read_talk
from spacy_dialcoref.pipeline.loading import load_pipeline
from spacy_dialcoref.training.rewrites import chats
from spacy_dialcoref.training.rewrites.added_words import tally_added_words
from spacy_dialcoref.training.rewrites.fitting import Reading, fit_head

NAME = "follow_up_head"
# CANARD is nearly all "he" for an article's title, and GECOR all restaurants, so they count less.
CORPUS_WEIGHT = 0.3


def training_chats(invented: Path, assets: Path) -> list[tuple[chats.Chat, float]]:
    """With their weights. More of the corpora takes longer to encode, and teaches no more."""
    own = [chat for file in sorted(invented.glob("*.txt")) for chat in chats.read_invented(file)]
    own += [*chats.changes_of_subject(own, count=400, seed=0)]
    canard = [*chats.read_canard(assets / "canard/dev.json", answered=0.3, seed=0)][:220]
    gecor = chats.read_gecor(assets / "gecor/CamRest676_annotated.json", dialogues=50, seed=0)
    return [(chat, 1.0) for chat in own] + [(chat, CORPUS_WEIGHT) for chat in [*canard, *gecor]]


def train(
    model: Path, output: Path, assets: Path, invented: Path, smoke: bool, gpu_id: int
) -> None:
    if smoke:
        weighted = [(chat, 1.0) for chat in chats.read_invented(min(invented.glob("*.txt")))][:8]
    else:
        weighted = training_chats(invented, assets)
    nlp = load_pipeline(model, gpu_id)
    if NAME in nlp.component_names:
        nlp.remove_pipe(NAME)
    readings = [
        Reading(chat, read_talk(nlp, chats.dialogue_of(chat)), weight)
        for chat, weight in tqdm(weighted, desc="Resolving", unit=" chats", disable=None)
    ]
    head = fit_head(readings, networks=1 if smoke else 4, epochs=8, seed=0)
    nlp.add_pipe(NAME, before="doc_cleaner" if "doc_cleaner" in nlp.pipe_names else None)
    # Copied and not saved anew, so that the other components stay as they are, byte for byte.
    with replacing_folder(output) as draft:
        shutil.copytree(model, draft)
        head.to_disk(draft / NAME)
        nlp.to_disk(draft, exclude=[*nlp.component_names, "vocab", "tokenizer"])
    print(f"{output}: a follow-up head, from {len(readings)} chats")


def score(model: str, assets: Path, gpu_id: int) -> None:
    topics = list(chats.read_cast(assets / "cast2019"))
    rewriter = partial(standalone, load_pipeline(model, gpu_id))
    print("CAsT 2019:", tally_added_words(tqdm(topics, unit=" topics", disable=None), rewriter))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    training = commands.add_parser("train", help="write a copy of a pipeline, with a new head")
    training.add_argument("model", type=Path, help="a pipeline's folder")
    training.add_argument("output", type=Path)
    training.add_argument("--invented", type=Path, default=Path("data/follow-ups"))
    training.add_argument("--smoke", action="store_true", help="use only a few invented chats")
    scoring = commands.add_parser("score", help="print the F of the words that are added")
    scoring.add_argument("model", help="a pipeline's folder or name")
    for command, function in ((training, train), (scoring, score)):
        command.add_argument("--assets", type=Path, default=Path("assets"))
        command.add_argument("--gpu-id", type=int, default=-1)
        command.set_defaults(function=function)
    options = vars(parser.parse_args(arguments))
    try:
        options.pop("function")(**options)
    except (DialcorefError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()

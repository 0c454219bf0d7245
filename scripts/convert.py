"""Split the corpora, and write them as DocBins for training and as CONLL-UA keys for scoring."""

import argparse
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import DocBin

from spacy_dialcoref.annotations import annotated_doc
from spacy_dialcoref.annotations.tokenizer import tokenise
from spacy_dialcoref.corpora.bridge_labels import read_verdicts, with_verdicts
from spacy_dialcoref.corpora.full_labels import read_labels
from spacy_dialcoref.corpora.gum import read_gum
from spacy_dialcoref.corpora.measuring_sets import read_mmc, read_mudoco
from spacy_dialcoref.corpora.pronoun_labels import read_answers
from spacy_dialcoref.dialogue import Dialogue
from spacy_dialcoref.errors import DialcorefError, InputError
from spacy_dialcoref.files import write_file
from spacy_dialcoref.formats.conll2012 import read_conll2012
from spacy_dialcoref.formats.conllua import read_conllua, write_conllua
from spacy_dialcoref.formats.sheet.entities import labelled_dialogue
from spacy_dialcoref.training.markup import read_markup

# An output's path below the corpus folder, with no suffix, and its dialogues.
Parts = Iterator[tuple[str, Iterable[Dialogue]]]
Reader = Callable[[Iterable[str], str], Iterator[Dialogue]]

DOMAINS = {"light": "light", "persuasion": "Persuasion", "ami": "AMI"}
SCORED = ("validation/", "test/", "gum/dev", "measuring/", "labelled/validation/")
_SPOKEN_GENRES = ("conversation", "court", "interview", "speech", "vlog")
_ARRAU = re.compile(r"(?<![a-z])(gnome|pear|rst|trains[_ -]?9[13]|vpc)", re.IGNORECASE)
_SPLIT = re.compile(r"(?<![a-z])(train|dev|test)(?:elopment)?(?![a-z])", re.IGNORECASE)


def read_files(reader: Reader, paths: Iterable[Path]) -> Iterator[Dialogue]:
    for path in paths:
        try:
            with path.open(encoding="utf-8-sig") as lines:
                yield from reader(lines, str(path))
        except UnicodeDecodeError:
            raise InputError("not UTF-8 text", path) from None


def codi_crac(assets: Path, *, ami_train: bool) -> Parts:
    """Validation is every third dev dialogue of the chats, and the shortest dev meeting."""
    folder = assets / "codi-crac22"
    for domain, prefix in DOMAINS.items():
        suffix = "_v2.2022.CONLLUA" if domain == "ami" else ".2022.CONLLUA"
        dev = _required(folder / f"{prefix}_dev{suffix}")
        train = (
            _required(folder / f"{prefix}_train{suffix}") if domain != "ami" or ami_train else []
        )
        validation = [min(dev, key=lambda d: len(d.words))] if domain == "ami" else dev[2::3]
        yield f"train/{domain}", train + [d for d in dev if d not in validation]
        yield f"validation/{domain}", validation
        test = folder / f"{prefix}_test.2022.CONLLUA"
        if test.is_file() or domain == "persuasion":
            yield f"test/{domain}", _required(test)
        else:
            print(f"test/{domain}: left out, as there is no {test}")
    print(f"AMI's training file: {'used' if ami_train else 'not asked for'}")


def _required(path: Path) -> list[Dialogue]:
    if not path.is_file():
        raise InputError("no such file: run `spacy project run fetch` first", path)
    dialogues = list(read_files(read_conllua, [path]))
    if not dialogues:
        raise InputError("the file has no dialogues", path)
    return dialogues


def gum(assets: Path) -> Parts:
    yield "gum/train", _gum_documents(assets, "train")
    dev = list(_gum_documents(assets, "dev"))
    yield "gum/dev", dev
    yield "measuring/gum-spoken", [d for d in dev if d.id.split("_")[1] in _SPOKEN_GENRES]


def _gum_documents(assets: Path, split: str) -> Iterator[Dialogue]:
    for path in _fetched(assets / "gum" / split, "*.conllu"):
        layer = assets / "gumbridge" / split / f"{path.stem}.tsv"
        bridges = layer.read_text(encoding="utf-8").split("\n") if layer.is_file() else None
        yield from read_files(partial(read_gum, gumbridge=bridges), [path])


def measuring(assets: Path) -> Parts:
    yield "measuring/mudoco", read_files(read_mudoco, _fetched(assets / "mudoco", "*.jsonlines"))
    yield "measuring/mmc", read_files(read_mmc, _fetched(assets / "mmc", "*_conll"))


def labelled(folder: Path, assets: Path) -> Parts:
    for split in ("train", "validation"):
        for path in sorted((folder / split).glob("*.jsonl")):
            yield f"labelled/{split}/{path.stem}", read_labels(path, assets)


def pronouns(folder: Path, bridges: Path, assets: Path) -> Parts:
    """The excerpts that have verdicts on bridges too are also a corpus of their own."""
    for split in ("train", "validation"):
        for path in sorted((folder / split).glob("*.jsonl")):
            dialogues = [labelled_dialogue(one, tokenise) for one in read_answers(path, assets)]
            yield f"pronouns/{split}/{path.stem}", dialogues
            if (judged := bridges / split / path.name).is_file():
                verdicts = read_verdicts(judged, assets)
                both = (with_verdicts(d, verdicts[d.id]) for d in dialogues if d.id in verdicts)
                yield f"bridges/{split}/{path.stem}", both


def _fetched(folder: Path, pattern: str) -> list[Path]:
    if not (paths := sorted(folder.glob(pattern))):
        raise InputError(f"no {pattern} files: run `spacy project run fetch` first", folder)
    return paths


def invented(folder: Path) -> Parts:
    """The dialogues in the folder itself, and those again with the ones in its subfolders."""
    if not any(folder.glob("*.txt")):
        print(f"invented/train: left out, as {folder} has no *.txt files")
        return
    for name, find in (("invented/train", folder.glob), ("all-invented/train", folder.rglob)):
        yield name, chain.from_iterable(map(read_markup, sorted(find("*.txt"))))


def smoke(path: Path) -> Parts:
    """Invented dialogues in place of every public corpus, so that later steps need no change."""
    dialogues = list(read_markup(path))
    if len(dialogues) < 3:
        raise InputError("three dialogues are needed: to train, to validate and to test", path)
    *train, validation, test = dialogues
    for domain in DOMAINS:
        yield f"train/{domain}", train
        yield f"validation/{domain}", [validation]
    yield "test/persuasion", [test]
    for name in (
        "gum/train",
        "invented/train",
        "labelled/train/ami",
        "pronouns/train/ami",
        "bridges/train/ami",
    ):
        yield name, train
    for name in ("gum/dev", "labelled/validation/ami", "pronouns/validation/ami", "measuring/mmc"):
        yield name, [validation]


def licensed(name: str, folder: Path) -> Parts:
    """A file's split is the last word of its path that names one. Test files are kept apart."""
    is_ontonotes = name == "ontonotes"
    ending = "gold_conll" if is_ontonotes else ".conllua"
    groups: dict[str, list[Path]] = {}
    for path in sorted(folder.rglob("*")):
        relative = path.relative_to(folder)
        is_foreign = {"arabic", "chinese"} & set(relative.parts)
        if path.is_file() and path.name.lower().endswith(ending) and not is_foreign:
            groups.setdefault(_licensed_part(name, relative), []).append(path)
    if not groups:
        raise InputError(f"no *{ending} files here, for {name}", folder)
    for part, paths in groups.items():
        yield part, read_files(read_conll2012 if is_ontonotes else read_conllua, paths)


def _licensed_part(name: str, path: Path) -> str:
    split = ["train", *_SPLIT.findall(path.as_posix())][-1].lower()
    if split == "test":
        return f"test/{name}"
    if name != "arrau":
        return f"{name}/{split}"
    known = _ARRAU.search(path.as_posix())
    return "arrau/" + (re.sub(r"[_ -]", "", known[0].lower()) if known else "other")


def write_part(nlp: Language, corpus: Path, name: str, dialogues: Iterable[Dialogue]) -> None:
    docs, keys, words = DocBin(), [], 0
    for dialogue in dialogues:
        docs.add(annotated_doc(nlp, dialogue))
        words += len(dialogue.words)
        if name.startswith(SCORED):
            keys.append(dialogue)
    write_file(corpus / f"{name}.spacy", docs.to_bytes())
    if keys:
        write_file(corpus / f"{name}.conllua", "".join(write_conllua(keys)))
    print(f"{name}: {len(docs)} dialogue(s), {words:,} tokens", flush=True)


def parts(options: argparse.Namespace) -> Parts:
    if options.smoke:
        yield from smoke(options.smoke)
        return
    yield from codi_crac(options.assets, ami_train=bool(options.ami_train))
    yield from gum(options.assets)
    yield from measuring(options.assets)
    yield from labelled(options.labelled, options.assets)
    yield from pronouns(options.pronouns, options.bridges, options.assets)
    yield from invented(options.invented)
    for name in ("ontonotes", "arrau", "switchboard"):
        # On Windows, `spacy project run` leaves the quotation marks on an argument.
        if folder := (getattr(options, name) or "").strip('"'):
            yield from licensed(name, Path(folder).expanduser())
        else:
            kept = any((options.corpus / name).glob("*.spacy"))
            print(f"{name}: no folder named" + ("; earlier files are kept" if kept else ""))


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assets", type=Path, help="the folder that scripts.fetch filled")
    parser.add_argument("corpus", type=Path, help="where the files go")
    parser.add_argument("--invented", type=Path, default=Path("data/invented"), metavar="FOLDER")
    parser.add_argument("--labelled", type=Path, default=Path("data/labelled"), metavar="FOLDER")
    parser.add_argument("--bridges", type=Path, default=Path("data/bridges"), metavar="FOLDER")
    parser.add_argument("--pronouns", type=Path, default=Path("data/pronouns"), metavar="FOLDER")
    parser.add_argument(
        "--ami-train", type=int, choices=(0, 1), default=0, help="also use AMI's training file"
    )
    for name in ("OntoNotes", "ARRAU", "Switchboard"):
        parser.add_argument(f"--{name.lower()}", metavar="FOLDER", help=f"your copy of {name}")
    parser.add_argument("--smoke", type=Path, metavar="FILE", help="use only these dialogues")
    options = parser.parse_args(arguments)
    nlp = spacy.blank("en")
    try:
        for name, dialogues in parts(options):
            write_part(nlp, options.corpus, name, dialogues)
    except (DialcorefError, OSError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()

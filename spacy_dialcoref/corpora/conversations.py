"""The conversations in the pinned files, as a user's transcript would spell them.

The labels are offsets into these texts, so a change here means a new version of their format.
"""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from pathlib import Path

from ..dialogue import Dialogue, Turn
from ..errors import InputError

_NOISES = re.compile(r"\{\w+\}|@|</?[A-Z_]+/?>")
# QMSum sets punctuation and endings apart: "Mm - hmm , it 's ."
_LOOSE = re.compile(r" (?=[.,?!;](?: |$)|'(?:s|m|d|re|ve|ll|t)\b|n't\b)")
_LOOSE_HYPHEN = re.compile(r"(?<=\w) - (?=\w)")
_INTERVAL = re.compile(r'xmin = (\S+)\s+xmax = \S+\s+text = "((?:[^"]|"")*)"')
_CODI_CRAC_CHAT = re.compile(r"^# newdoc id = .*/(\S+)", re.MULTILINE)
# These AMI series are a test set.
_TEST_SERIES = ("IS1003", "IS1006")
_PODCAST_LABEL = re.compile(r"^\*\*([^*:\n]+)(?::\*\*|\*\*:)", re.MULTILINE)
_PODCAST_MARKUP = re.compile(r"\\\[[^][]*\]|\[(?=[^][]*\]\(http)|\]\(http\S*\)|\\(?=\W|_)")
_STAGE_DIRECTION = re.compile(r"\([^()]*\)|\[[^][]*\]")
_IRC_MESSAGE = re.compile(r"^\S+ \S+ \[[\d:]+\] <([^<>\s]+)>(.*)", re.MULTILINE)


def read_conversations(assets: Path, corpus: str) -> Iterator[Dialogue]:
    """corpus: one of `CORPORA`. A conversation's id starts with that, and a slash."""
    reader, folder, pattern = CORPORA[corpus]
    paths = sorted((assets / folder).glob(pattern))
    if not paths:
        raise InputError(f"no {pattern}: run `spacy project run fetch` first", assets / folder)
    for path in (path for path in paths if not path.name.startswith(_TEST_SERIES)):
        for name, turns in reader(path):
            cleaned = (Turn(who, " ".join(_NOISES.sub(" ", text).split())) for who, text in turns)
            spoken = (turn for turn in cleaned if any(map(str.isalnum, turn.text)))
            yield Dialogue(f"{corpus}/{name}", tuple(spoken))


Conversations = Iterator[tuple[str, Iterable[tuple[str, str]]]]


def _meeting(path: Path) -> Conversations:
    turns = []
    for turn in json.loads(path.read_bytes())["meeting_transcripts"]:
        text = " ".join(_NOISES.sub(" ", turn["content"]).split())
        turns.append((turn["speaker"], _LOOSE_HYPHEN.sub("-", _LOOSE.sub("", text))))
    yield path.stem, turns


def _consultation(path: Path) -> Conversations:
    """Each speaker has a file of their own."""
    name = path.stem.removesuffix("_doctor")
    intervals = [
        (float(start), speaker, text.replace('""', '"'))
        for speaker in ("Doctor", "Patient")
        for start, text in _INTERVAL.findall(
            path.with_stem(f"{name}_{speaker.lower()}").read_text(encoding="utf-8")
        )
    ]
    yield name, [(speaker, text) for _, speaker, text in sorted(intervals)]


def _persuasion(path: Path) -> Conversations:
    """The file holds CODI-CRAC's chats too, the test ones among them. Those are left out."""
    annotated = sorted((path.parents[1] / "codi-crac22").glob("Persuasion_*.CONLLUA"))
    if len(annotated) < 3:
        raise InputError("CODI-CRAC's three Persuasion files are needed, to leave them out", path)
    taken = {id_ for one in annotated for id_ in _CODI_CRAC_CHAT.findall(one.read_text("utf-8"))}
    chats: dict[str, list[tuple[str, str]]] = {}
    with path.open(encoding="utf-8", newline="") as rows:
        for row in csv.DictReader(rows):
            if row["B2"].partition("_")[0] not in taken:
                chats.setdefault(row["B2"], []).append((row["B4"], row["Unit"]))
    yield from chats.items()


def _topical(path: Path) -> Conversations:
    for name, chat in json.loads(path.read_bytes()).items():
        yield name, [(turn["agent"], turn["message"]) for turn in chat["content"]]


def _podcast(path: Path) -> Conversations:
    _, *parts = _PODCAST_LABEL.split(path.read_text(encoding="utf-8"))
    turns = zip(parts[::2], parts[1::2], strict=True)
    yield path.stem, [(who, _PODCAST_MARKUP.sub("", text)) for who, text in turns if who != "Break"]


def _role_play(path: Path) -> Conversations:
    turns = (
        (" and ".join(map(str.title, turn["NAMES"])), " ".join(turn["UTTERANCES"]))
        for turn in json.loads(path.read_bytes())["TURNS"]
    )
    yield path.stem, [(who, _STAGE_DIRECTION.sub("", text)) for who, text in turns]


def _irc(path: Path) -> Conversations:
    yield path.name.removesuffix(".ascii.txt"), _IRC_MESSAGE.findall(path.read_text("utf-8"))


def _rev(path: Path) -> Conversations:
    """A token a line, with the marks before and after it in columns of their own."""

    def written(row: dict[str, str]) -> str:
        return row.get("prepunctuation", "") + row["token"] + row["punctuation"]

    with path.open(encoding="utf-8", newline="") as lines:
        rows = csv.DictReader(lines, delimiter="|", quoting=csv.QUOTE_NONE)
        spoken = (row for row in rows if not row["token"].startswith("<"))
        turns = groupby(spoken, key=lambda row: row["speaker"])
        yield path.stem, [(f"Speaker {who}", " ".join(map(written, own))) for who, own in turns]


CORPORA: dict[str, tuple[Callable[[Path], Conversations], str, str]] = {
    "ami": (_meeting, "qmsum/Product", "*.json"),
    "icsi": (_meeting, "qmsum/Academic", "*.json"),
    "primock": (_consultation, "primock57", "*_doctor.TextGrid"),
    "persuasion": (_persuasion, "persuasionforgood", "full_dialog.csv"),
    "topical": (_topical, "topical-chat", "*.json"),
    "changelog": (_podcast, "changelog", "*/*.md"),
    "crd3": (_role_play, "crd3", "*.json"),
    "irc": (_irc, "irc", "*.ascii.txt"),
    "earnings21": (_rev, "earnings21", "*.nlp"),
    "rev16": (_rev, "rev16", "*.nlp"),
}

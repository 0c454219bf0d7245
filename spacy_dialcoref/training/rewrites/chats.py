"""Conversations whose user turns come with a rewrite, from each of the sources."""

import json
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ...dialogue import Dialogue, Turn
from ...follow_ups.window import turns_to_read

_OPENINGS = (
    "Tell me about {}.",
    "What do you know about {}?",
    "I'm reading about {}.",
    "Why is {} famous?",
    "Give me a short history of {}.",
)
# Asked only because of how the corpus was collected, and rewritten as "... besides (the answer)".
_ABOUT_THE_ARTICLE = re.compile(r"\b(article|interesting|else|other)\b", re.IGNORECASE)
_LONGEST_ANSWER = 24
_CHANGE = re.compile(r"\{(?:([^{}|]*)\|)?([^{}]*)\}")


class Line(NamedTuple):
    """rewrite: a user's turn with the earlier words that it lacks; None for the assistant's.

    is_open: whether it still needs the history then, as "yes" and "shorter, please" do.
    """

    text: str
    rewrite: str | None = None
    is_open: bool = False

    @property
    def needs_history(self) -> bool:
        return self.is_open or self.rewrite != self.text


Chat = list[Line]


def dialogue_of(chat: Chat) -> Dialogue:
    turns = (Turn("assistant" if line.rewrite is None else "user", line.text) for line in chat)
    return Dialogue("dialogue", tuple(turns))


def read_invented(file: Path) -> Iterator[Chat]:
    """A line is a user's turn, with `{said|meant}` and `{left out}`; `>` starts the assistant's.

    `~` starts a user's turn that no such change completes.
    """
    for block in file.read_text(encoding="utf-8").split("\n\n"):
        chat: Chat = []
        for line in block.splitlines():
            if line.startswith(">"):
                earlier = [chat.pop().text] if chat and chat[-1].rewrite is None else []
                chat.append(Line("\n".join([*earlier, line[2:]])))
            elif line and not line.startswith("#"):
                text = line.removeprefix("~ ")
                chat.append(Line(_CHANGE.sub(r"\1", text), _CHANGE.sub(r"\2", text), text != line))
        if chat:
            yield chat


def read_folder(folder: Path) -> list[Chat]:
    return [chat for file in sorted(folder.glob("*.txt")) for chat in read_invented(file)]


def as_read(chat: Chat) -> Chat:
    """The lines that `follow_up` reads for the last one."""
    return [chat[number] for number in turns_to_read(dialogue_of(chat).turns, None)]


def prefixes(chat: Chat) -> list[Chat]:
    """The chat up to each of its user's turns but the first."""
    return [chat[:end] for end, line in enumerate(chat, 1) if end > 1 and line.rewrite is not None]


def after_openings(chats: Sequence[Chat], lines: Iterable[Line], *, seed: int) -> Iterator[Chat]:
    """Each line as the next turn of some chat, after its first or second exchange."""
    chance = random.Random(seed)
    for line in lines:
        opened = chance.choice(chats)
        asked = [at for at, other in enumerate(opened) if other.rewrite is not None]
        yield [*opened[: chance.choice(asked[1:2] * 3 + asked[2:3] or [len(opened)])], line]


def changes_of_subject(chats: Sequence[Chat], *, count: int, seed: int) -> Iterator[Chat]:
    """One chat's opening, and then a complete question from another.

    Without these, nearly every second question is a follow-up, and the head learns to count.
    """
    complete = [
        line.rewrite for chat in chats for line in chat if line.rewrite and not line.is_open
    ]
    chosen = random.Random(seed).sample(complete, count)
    return after_openings(chats, (Line(text, text) for text in chosen), seed=seed + 1)


def read_canard(file: Path, *, answered: float, seed: int) -> Iterator[Chat]:
    """CANARD, made more like a search session.

    Its title becomes an opening question, and only a share of the dialogues keep their answers.
    It never changes topic and seldom asks a complete question, so dialogues are joined in pairs,
    and some questions are replaced by their rewrites.
    """
    chance = random.Random(seed)
    dialogues: dict[str, list[dict[str, Any]]] = {}
    for record in json.loads(file.read_text(encoding="utf-8")):
        dialogues.setdefault(record["QuAC_dialog_id"], []).append(record)
    chat: Chat = []
    for records in chance.sample(list(dialogues.values()), len(dialogues)):
        title, _, *history = records[-1]["History"]
        answers = history[1::2] if chance.random() < answered else []
        opening = chance.choice(_OPENINGS).format(re.sub(r" \(.*\)", "", title))
        is_second = bool(chat)
        chat.append(Line(opening, opening))
        for index, record in enumerate(records):
            question, rewrite = record["Question"].strip(), record["Rewrite"].strip()
            if _ABOUT_THE_ARTICLE.search(question):
                continue
            chat.append(Line(rewrite if chance.random() < 0.12 else question, rewrite))
            if index < len(answers) and answers[index] != "I don't know.":
                chat.append(Line(" ".join(answers[index].split()[:_LONGEST_ANSWER])))
        if is_second or chance.random() < 0.5:
            yield chat
            chat = []
    if chat:
        yield chat


def read_gecor(file: Path, *, dialogues: int, seed: int) -> Iterator[Chat]:
    """Some of GECOR's bookings. A turn is in one of its versions: complete, elided or pronoun."""
    chance = random.Random(seed)
    for record in chance.sample(json.loads(file.read_text(encoding="utf-8")), dialogues):
        chat: Chat = []
        for turn in record["dial"]:
            user = turn["usr"]
            versions = [user["transcript_with_ellipsis"], user["transcript_with_coreference"]]
            said = chance.choice([text for text in (user["transcript"], *versions) if text])
            chat += [Line(said, user["transcript_complete"] or said), Line(turn["sys"]["sent"])]
        yield chat[:-1]


def read_cast(folder: Path) -> Iterator[Chat]:
    """TREC CAsT 2019's evaluation topics, which have no answers."""
    resolved = folder / "evaluation_topics_annotated_resolved_v1.0.tsv"
    rewrites = dict(line.split("\t") for line in resolved.read_text(encoding="utf-8").splitlines())
    for topic in json.loads((folder / "evaluation_topics_v1.0.json").read_text(encoding="utf-8")):
        yield [
            Line(turn["raw_utterance"].strip(), rewrites[f"{topic['number']}_{turn['number']}"])
            for turn in topic["turn"]
        ]

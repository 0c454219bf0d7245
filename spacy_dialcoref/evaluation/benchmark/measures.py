"""The measurements. Each is run in a process of its own, on a pipeline that was just loaded."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice, pairwise
from statistics import median
from typing import Any

from spacy.language import Language

from ...annotations import dialogue_doc, to_dialogue
from ...dialogue import Dialogue
from ...encoder.layer import encoders_of
from ...errors import DialcorefError
from ...follow_ups.standalone import follow_up
from ...live import LiveConversation
from ...pipeline.transformer import DialogueTransformer
from .meters import Timed, now, peak_megabytes
from .texts import Texts, count_words

_EARLY_TURN, _AROUND = 50, 10
_CHAT_TURNS, _CALLS = 20, 9


def time_pipeline(nlp: Language, dialogues: Iterable[Dialogue]) -> dict[str, float]:
    """From plain turns to resolved Dialogues, through the same chain of streams as `nlp.pipe`."""
    stream: Any = (dialogue_doc(nlp, dialogue) for dialogue in dialogues)
    encoded = None
    for _, pipe in nlp.pipeline:
        if isinstance(pipe, DialogueTransformer):
            prepared = Timed(stream)
            stream = encoded = Timed(pipe.pipe(prepared, batch_size=nlp.batch_size))
        elif hasattr(pipe, "pipe"):
            stream = pipe.pipe(stream, batch_size=nlp.batch_size)
        else:
            stream = map(pipe, stream)
    if encoded is None:
        raise DialcorefError('The benchmark needs a pipeline with a "dialogue_transformer".')
    whole = Timed(map(to_dialogue, stream))
    for _ in whole:
        pass
    return {
        "seconds": whole.seconds,
        "encoder_seconds": encoded.seconds - prepared.seconds,
        "heads_share": 1 - encoded.seconds / whole.seconds,
    }


def measure_agreement(nlp: Language, dialogues: Sequence[Dialogue]) -> dict[str, int]:
    """How many links float32 finds, and how many of them the pipeline's own precision finds too."""
    found = _links(nlp, dialogues)
    for encoder in encoders_of(nlp):
        encoder.precision = "float32"
    exact = _links(nlp, dialogues)
    return {"links": len(exact), "same": len(exact & found), "others": len(found - exact)}


def _links(nlp: Language, dialogues: Sequence[Dialogue]) -> set[tuple]:
    """An identity link joins a mention to the one before it in its entity."""
    links: set[tuple] = set()
    docs = nlp.pipe(dialogue_doc(nlp, dialogue) for dialogue in dialogues)
    for number, dialogue in enumerate(map(to_dialogue, docs)):
        layers: dict[str, list[tuple]] = {
            "identity": [pair for e in dialogue.entities for pair in pairwise(e.mentions)],
            "deixis": [(link.anaphor, *link.antecedents) for link in dialogue.deixis],
            "bridging": [(link.anaphor, link.anchor) for link in dialogue.bridges],
        }
        for layer, own in layers.items():
            links.update((number, layer, *((m.start, m.end) for m in link)) for link in own)
    return links


def measure_scaling(nlp: Language, texts: Texts, words: int) -> dict[str, Any]:
    short, long = texts.meeting(words // 10), texts.meeting(words)
    time_pipeline(nlp, [short])
    before = time_pipeline(nlp, [short])["seconds"]
    timing = time_pipeline(nlp, [long])
    after = time_pipeline(nlp, [short])["seconds"]
    return {
        "words": [count_words([short]), count_words([long])],
        "seconds": [(before + after) / 2, timing["seconds"]],
        "heads_share": timing["heads_share"],
        "peak_megabytes": peak_megabytes(),
    }


def measure_chats(nlp: Language, texts: Texts, count: int) -> dict[str, Any]:
    counts, peaks, started = [count // 10, count // 2, count], [], now()
    docs = nlp.pipe(dialogue_doc(nlp, dialogue) for dialogue in texts.many_chats(count))
    for number, _ in enumerate(map(to_dialogue, docs), 1):
        if number in counts:
            peaks.append(peak_megabytes())
    return {"chats": counts, "peak_megabytes": peaks, "seconds": now() - started}


def measure_live(nlp: Language, texts: Texts, late_turn: int) -> dict[str, Any]:
    """The median of the turns around each of the two, which are given the same words."""
    turns = list(islice(texts.turns(), late_turn + _AROUND))
    early, late = (slice(turn - _AROUND, turn + _AROUND) for turn in (_EARLY_TURN, late_turn))
    turns[late] = turns[early]
    live = LiveConversation(nlp)
    seconds = [_seconds(live.add_turn, turn) for turn in turns]
    whole = time_pipeline(nlp, [Dialogue("meeting", tuple(turns))])["seconds"]
    state = live.to_bytes()
    return {
        "turns": [_EARLY_TURN, late_turn],
        "seconds": [median(seconds[early]), median(seconds[late])],
        "times_whole": sum(seconds) / whole,
        "restore_seconds": median(
            _seconds(LiveConversation.from_bytes, nlp, state) for _ in range(_CALLS)
        ),
        **_measure_follow_ups(nlp, texts),
    }


def _measure_follow_ups(nlp: Language, texts: Texts) -> dict[str, float]:
    """Each is the median over several chats, so that no call finds its own text in a cache."""
    runs = []
    for chat in islice(texts.with_assistant(_CHAT_TURNS), _CALLS):
        live = LiveConversation(nlp)
        for turn in chat:
            live.add(*turn)
        two_turns = "\n".join(f"{speaker}: {text}" for speaker, text in chat[-2:])
        runs.append(
            {
                "two_turns_seconds": _seconds(nlp, two_turns),
                "standalone_seconds": _seconds(live.standalone),
                "follow_up_seconds": _seconds(follow_up, nlp, chat),
            }
        )
    return {name: median(run[name] for run in runs) for name in runs[0]}


def _seconds(call: Callable[..., Any], *arguments: Any) -> float:
    started = now()
    call(*arguments)
    return now() - started

"""Google Speech-to-Text, whose results may repeat each other."""

from typing import Any

from .columns import simplify
from .exports import Record
from .times import seconds


def google_words(response: Record) -> list[Record]:
    """With speakers, the last result of a channel may say all of its words again."""
    channels: dict[Any, list[Record]] = {}
    for result in map(_simplified, response["results"]):
        best = (result.get("alternatives") or [{}])[0]
        said = [
            {
                "speaker": word.get("speakerlabel") or word.get("speakertag") or None,
                "text": word["word"],
                # A time of zero is left out.
                "start": _google_time(word, "start") or (_google_time(word, "end") and 0),
                "end": _google_time(word, "end"),
            }
            for word in map(_simplified, best.get("words") or ())
        ]
        if not said or not (best.keys() <= {"words"} or any(word["speaker"] for word in said)):
            start = said[0]["start"] if said else None
            end = said[-1]["end"] if said else _google_time(result, "resultend")
            said = [{"speaker": None, "text": best.get("transcript"), "start": start, "end": end}]
        new = [word | {"channel": result.get("channeltag")} for word in said]
        words = channels.setdefault(result.get("channeltag"), [])
        if words and new[0]["speaker"] is not None:
            now, then = new[0]["start"], words[0]["start"]
            is_same = all(word["speaker"] is None for word in words) or new[: len(words)] == words
            if is_same if None in (now, then) else now <= then:
                words.clear()
        words += new
    return [word for words in channels.values() for word in words]


def _simplified(record: Record) -> Record:
    """Google's libraries spell a key `speakerTag` or `speaker_tag`."""
    return {simplify(key): value for key, value in record.items()}


def _google_time(record: Record, name: str) -> float | None:
    time = record.get(f"{name}time", record.get(f"{name}offset"))
    if isinstance(time, dict):
        return int(time.get("seconds", 0)) + time.get("nanos", 0) / 1e9
    return seconds(time)

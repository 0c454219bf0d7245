"""A random conversation, in any layout, comes back with each word once and under its speaker."""

import csv
import html
import io
import json
import random
from itertools import groupby

import pytest

from spacy_dialcoref import InputError, read
from spacy_dialcoref.formats.transcripts import layouts, vendors

NAMES = [
    *("Mara", "Wells", "Price", "I", "R", "Participant 1", "spk_0", "0", "Zoë", "李明", "Dr. Lee"),
    *("Lee, Ann (Guest)", "ines's iPhone", "O'Neil", "van der Berg", "sales rep", "Will", "A&B"),
]
WORDS = [
    *("the", "van", "I", "Zürich", "10:30", "a < b", "R&D", '"no"', "it’s", "27", "😀", "Yes,"),
    *("https://example.com/?a=1", "note: this", "[sic]", "NOTE", "<b", "x;y", "Transcript", "-"),
]


def clock(second, point="."):
    return f"00:{second // 60:02}:{second % 60:02}{point}000"


def lines(template, head="", foot=""):
    """A text layout, from what it writes for each turn."""

    def write(turns):
        fields = (
            {"name": name, "nick": name.replace(" ", "_"), "text": text, "safe": html.escape(text)}
            | {"n": n + 1, "at": clock(n * 9), "to": clock(n * 9 + 8), "time": clock(n * 9)[:8]}
            for n, (name, text) in enumerate(turns)
        )
        return head + "".join(template.format(**each) for each in fields) + foot

    return write


def table(delimiter):
    def write(turns):
        file = io.StringIO()
        csv.writer(file, delimiter=delimiter).writerows([("Speaker", "Text"), *turns])
        return file.getvalue()

    return write


def nested(path, data):
    for key in reversed(path.split()):
        data = {key: data}
    return data


def by_turn(path, piece, **beside):
    """A JSON layout, from its record for a turn: name, text and a start in seconds."""

    def write(turns):
        data = nested(path, [piece(*turn, n * 9) for n, turn in enumerate(turns)])
        return json.dumps(data | beside if beside else data)

    return write


def by_word(path, piece, **beside):
    return lambda turns: by_turn(path, piece, **beside)(
        [(name, word) for name, text in turns for word in text.split()]
    )


def plain(name, text, at):
    return {"speaker": name, "text": text, "start": at, "end": at + 1}


def message(name, text, at):
    return {"role": "user", "name": name, "content": text, "created_at": at + 1}


def chatgpt(turns):
    nodes = {
        str(n + 1): {
            "parent": str(n),
            "message": {"author": {"role": s}, "content": {"parts": [t]}},
        }
        for n, (s, t) in enumerate(turns)
    }
    return json.dumps({"mapping": {"0": {}} | nodes, "current_node": str(len(turns))})


def watson(turns):
    words = list(enumerate((name, word) for name, text in turns for word in text.split()))
    results = [{"alternatives": [{"timestamps": [[w, n, n + 1] for n, (_, w) in words]}]}]
    labels = [{"from": n, "speaker": name} for n, (name, _) in words]
    return json.dumps({"results": results, "speaker_labels": labels})


NICKS = ("IRC", "WeeChat")
RULE = "=" * 62 + "\n"
# fmt: off
WRITERS = {
    "Name: text": lines("{name}: {text}\n"),
    "a timed log": lines("[2025-03-04 {time}] {name}: {text}\n"),
    "a call's log": lines("{name} ({time}): {text}\n"),
    "Google Meet": lines("{name}: {text}\n", "Sync - Transcript\n00:00:00\n",
        "Meeting ended after 00:09:00\n"),
    "WhatsApp on an iPhone": lines("[2025/3/4, {time}] {name}: {text}\n"),
    "WhatsApp on Android": lines("2025/3/4, {time} - {name}: {text}\n"),
    "DiscordChatExporter": lines("[04-Mar-25 {time}] {name}\n{text}\n\n",
        f"{RULE}Guild: A\n{RULE}"),
    "Zoom's chat": lines("{time} From {name} to Everyone:\n\t{text}\n"),
    "IRC": lines("{time} <{nick}> {text}\n"),
    "Zoom's captions": lines("[{name}] {time}\n{text}\n\n"),
    "Otter and Teams": lines("{name}  {time}\n{text}\n\n"),
    "Teams, copied": lines("{name} {n} minutes 5 seconds\n{text}\n"),
    "Slack, copied": lines("{name}\n  {time}\n{text}\n"),
    "Rev and Telegram, copied": lines("{name} ({time})\n{text}\n\n"),
    "Teams' chat and Fathom": lines("{time} - {name}\n{text}\n\n"),
    "Speakers in brackets": lines("[{name}] {text}\n"),
    "Zendesk Chat": lines("({time}) {name}: {text}\n", "(00:00:00) *** A joined the chat ***\n"),
    "WeeChat": lines("2025-03-04 {time}\t{nick}\t{text}\n"),
    "Name, time and text": lines("{name}   {time} {text}\n"),
    "Numbered lines": lines("{n}. {name}: {text}\n"),
    "Name - text": lines("{name} - {text}\n"),
    "A name on its own line": lines("{name}\n{text}\n\n"),
    "WebVTT with voices": lines("\n{at} --> {to}\n<v {name}>{safe}</v>\n", "WEBVTT\n"),
    "WebVTT from Zoom": lines("\n{n}\n{at} --> {to}\n{name}: {text}\n", "WEBVTT\n"),
    "WebVTT from Webex": lines('\n{n} "{name}" (1)\n{at} --> {to}\n{safe}\n', "WEBVTT\n"),
    "SubRip": lines("{n}\n{at} --> {to}\n{name}: {text}\n\n"),
    "SubViewer": lines("{at},{to}\n{name}: {text}\n\n"),
    "CSV": table(","), "CSV with semicolons": table(";"), "TSV": table("\t"),
    "JSON Lines": lambda turns: "".join(json.dumps(plain(*turn, 0)) + "\n" for turn in turns),
    "chat messages": by_turn("messages", message),
    "Whisper": by_turn("segments", plain),
    "Amazon Transcribe": by_word("results items",
        lambda s, t, at: {"speaker_label": s, "alternatives": [{"content": t}]}),
    "Amazon Call Analytics and Connect": by_turn("Transcript",
        lambda s, t, at: {"ParticipantRole": s, "Content": t, "BeginOffsetMillis": at}),
    "AssemblyAI": by_turn("utterances", plain, audio_url="a"),
    "Azure Speech": by_turn("recognizedPhrases",
        lambda s, t, at: {"speaker": s, "channel": 0, "nBest": [{"display": t}]}),
    "Deepgram": by_turn("results utterances", lambda s, t, at: {"speaker": s, "transcript": t}),
    "ElevenLabs": by_word("words", lambda s, t, at: {"speaker_id": s, "text": t, "type": "word"}),
    "Gladia": by_turn("transcription utterances", plain),
    "Speechmatics": by_word("results",
        lambda s, t, at: {"type": "word", "alternatives": [{"content": t, "speaker": s}]}),
    "IBM Watson": watson,
    "Google Speech-to-Text": by_turn("results", lambda s, t, at: {"alternatives": [{"words": [
        {"word": word, "speakerLabel": s, "startOffset": f"{at}s"} for word in t.split()]}]}),
    "Rev": by_turn("monologues", lambda s, t, at: {"speaker": s, "elements": [{"value": t}]}),
    "Soniox": by_word("tokens", lambda s, t, at: {"speaker": s, "text": f" {t}", "start_ms": at}),
    "whisper.cpp": by_turn("transcription",
        lambda s, t, at: {"speaker": s, "text": t, "offsets": {"from": at, "to": at}}),
    "WhisperX's words": by_word("", lambda s, t, at: {"speaker": s, "word": t}),
    "Insanely Fast Whisper": by_turn("speakers", plain, chunks=[{"text": "Again."}]),
    "Google Meet's entries": by_turn("",
        lambda s, t, at: {"name": "conferenceRecords/1", "participant": s, "text": t}),
    "Teams' chat in Graph": by_turn("", lambda s, t, at: {"messageType": "message", "from":
        {"user": {"displayName": s}}, "body": {"contentType": "html", "content": html.escape(t)}}),
    "Matrix": by_turn("", lambda s, t, at: {"type": "m.room.message", "sender": s,
        "content": {"msgtype": "m.text", "body": t}}),
    "Recall.ai": by_turn("", lambda s, t, at: {"participant": {"name": s}, "words": [{"text": t}]}),
    "Teams in Stream": by_turn("entries",
        lambda s, t, at: {"speakerDisplayName": s, "text": t, "startOffset": clock(at)}),
    "Slack": by_turn("", lambda s, t, at: {"type": "message", "ts": "1", "user": f"U{s}",
        "user_profile": {"real_name": s}, "text": html.escape(t, quote=False)}),
    "Telegram": by_turn("messages", lambda s, t, at: {"from": s, "from_id": s, "text": [t]}),
    "Discord": by_turn("messages", lambda s, t, at: {"author": {"name": s}, "content": t},
        guild={"id": 1}, channel={"id": 1}),
    "Google Chat": by_turn("", lambda s, t, at: {"creator": {"name": s}, "topic_id": t, "text": t}),
    "Messenger": by_turn("messages", lambda s, t, at: {"sender_name": s, "timestamp_ms": at + 1,
        "content": t.encode().decode("latin-1")}),
    "Claude": by_turn("chat_messages", lambda s, t, at: {"sender": s, "text": t}),
    "ChatGPT": chatgpt,
    "OpenAI's lists": by_turn("data", message, object="list"),
    "A model's request and reply": by_turn("output", message),
}
# fmt: on


def words_by_speaker(turns):
    runs = groupby(turns, key=lambda turn: turn[0])
    return [(name, [word for _, text in run for word in text.split()]) for name, run in runs]


@pytest.mark.parametrize("layout", WRITERS)
def test_every_word_once_and_under_its_speaker(layout):
    chance, refused, rounds = random.Random(layout), 0, 40
    for _ in range(rounds):
        cast = chance.sample(NAMES, chance.randint(2, 4))
        names = [*cast, *chance.choices(cast, k=chance.randint(2, 6))]
        texts = (" ".join(chance.choices(WORDS, k=chance.randint(0, 6))) for _ in names)
        turns = [(name, f"Well {text} yes.") for name, text in zip(names, texts, strict=True)]
        written = WRITERS[layout](turns)
        try:
            (dialogue,) = read(io.BytesIO(written.encode()))
        except InputError:
            refused += 1
            continue
        turns = [(name.replace(" ", "_") if layout in NICKS else name, t) for name, t in turns]
        found = [(turn.speaker, turn.text) for turn in dialogue.turns]
        assert words_by_speaker(found) == words_by_speaker(turns), written
    assert refused < rounds / 3


def random_pattern(chance):
    """A template for a turn, put together from parts that no reader lists."""
    time = chance.choice(["{time}", "{at}", "{at} - {to}", "2025-03-04 {time}", "{time} PM"])
    time = chance.choice(["%s", "[%s]", "(%s)", "<%s>", "{{%s}}"]) % time
    name = chance.choice(["%s"] * 4 + ["[%s]", "<%s>", "{{%s}}", "(%s)"]) % "{name}"
    emphasis, gap = chance.choice(["", "", "**", "*", "__"]), chance.choice([" ", " - ", " | "])
    name = chance.choice([name, f"{emphasis}{name}{emphasis}"])
    label = chance.choice([name, name, time + gap + name, name + gap + time, f"{time}\n{name}"])
    ends = [": ", ": ", " : ", ":\n", ":\t", "\n", "\n\n", "\t", "   ", " - ", " — ", "> ", " » "]
    end = chance.choice([*ends, " => ", "; ", ":: ", " ~ ", " | ", "： ", " "])
    end = chance.choice([end] * 9 + [f": {time} "]) if label == name else end
    lead = chance.choice([""] * 6 + ["- ", "* ", "> ", ">> ", "{n}. ", "  ", "### "])
    wrapped = chance.choice(["{text}", "{text}", "{text}\nAnd so on, I think."])
    return lead + label + end + wrapped + chance.choice(["\n", "\n\n"])


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("seed", range(4))
def test_a_random_pattern_comes_back_whole_or_is_refused(seed):
    chance, refused, rounds = random.Random(seed), 0, 150
    for _ in range(rounds):
        template, cast = random_pattern(chance), chance.sample(NAMES, chance.randint(2, 4))
        names = [*cast, *chance.choices(cast, k=chance.randint(2, 6)), *cast]
        texts = (" ".join(chance.choices(WORDS, k=chance.randint(0, 6))) for _ in names)
        turns = [(name, f"Well {text} yes.") for name, text in zip(names, texts, strict=True)]
        written = lines(template)(turns)
        try:
            (dialogue,) = read(io.StringIO(written))
        except InputError:
            refused += 1
            continue
        more = template.partition("{text}")[2]
        found = [(turn.speaker, turn.text) for turn in dialogue.turns]
        assert words_by_speaker(found) == words_by_speaker((n, t + more) for n, t in turns), written
    assert refused < rounds / 10


def test_every_layout_that_has_speakers_is_written_above():
    known = {layout.name for layout in layouts.LAYOUTS} - {layouts.STREAM}
    roles_only = "Cohere", "Pydantic AI", "Rasa"
    assert known - WRITERS.keys() == {"YouTube", *roles_only}
    for name in known & WRITERS.keys():
        data = json.loads(WRITERS[name]([("Mara", "Hi."), ("Ines", "Yo.")]))
        assert vendors.recognise(data["messages"] if name == "Messenger" else data).name == name

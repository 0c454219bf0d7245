"""Every vendor's JSON: how it is recognised, and where its speakers, words and times are.

What is in none of them goes to the general reader of records.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from . import exports


class JsonLayout(NamedTuple):
    """signature: a JMESPath test that starts with a key, of an object or of a list's first item.
    pieces: a JMESPath or a function that gives `speaker`, `text` and `start`, and maybe `end` or
        `duration`, `channel`, `person` (an id that tells namesakes apart) and `glued` (no space
        comes before it) or `is_html`. With `are_messages`, it gives chat messages instead.
    unit: of the times, in seconds. are_words: whether each piece is one word, or a channel with
        its `words`. voices: a JMESPath for pairs of a word's start and speaker, if listed apart.
    """

    name: str
    signature: str
    pieces: str | Callable[[Any], Any]
    unit: float = 1
    are_words: bool = False
    are_messages: bool = False
    is_list: bool = False
    voices: str = "`[]`"


_MS = 0.001
_PLAIN = "speaker: speaker, channel: channel, text: text, start: start, end: end"
STREAM = "a stream of partial results; save the finished transcript instead"

# fmt: off
LAYOUTS: tuple[JsonLayout, ...] = (
    *(JsonLayout(STREAM, signature, "") for signature in (
        "end_of_turn != null", "message_type == 'PartialTranscript'", "is_final == `false`",
        "isFinal == `false`", "is_partial", "isPartial", "IsPartial", "partial && !text",
        "channel.alternatives", "Transcript.Results", "TranscriptEvent", "choices[0].delta",
        "results[?isFinal == `false` || is_final == `false` || final == `false`]",
        "message == 'AddPartialTranscript' || message == 'AddTranscript'", "delta && type",
        "final == `false` && (text || transcript)", "tokens[?is_final == `false`]",
        "type == 'partial' || type == 'interim' || type == 'message_start'",
        "final_audio_proc_ms", "done == `false` && model",
        "candidates && (usageMetadata || usage_metadata)"
        " && !(candidates[0].finishReason || candidates[0].finish_reason)",
    )),
    JsonLayout("Amazon Transcribe", "results.audio_segments[0].speaker_label"
        " || results.audio_segments && !(results.items[0].speaker_label || results.speaker_labels)",
        "results.audio_segments[].{speaker: speaker_label, channel: channel_label,"
        " text: transcript, start: start_time, end: end_time}"),
    JsonLayout("Amazon Transcribe", "results.items[0].alternatives || results.channel_labels",
        "(results.channel_labels.channels || [results])[].{channel: channel_label, words: items[]"
        ".{speaker: speaker_label, channel: channel_label, text: alternatives[0].content,"
        " start: start_time, end: end_time, glued: type == 'punctuation'}}", are_words=True,
        voices="results.speaker_labels.segments[].items[].[start_time, speaker_label]"),
    JsonLayout("Amazon Transcribe", "results.transcripts[0].transcript != null",
        "results.transcripts[].{text: transcript}"),
    JsonLayout("Amazon Call Analytics and Connect", "Transcript[?Content]",
        "Transcript[?Content && Type != 'EVENT'].{speaker: DisplayName || ParticipantRole"
        " || ParticipantId, person: ParticipantId, text: Content,"
        " start: BeginOffsetMillis || AbsoluteTime, end: EndOffsetMillis}", _MS),
    JsonLayout("Amazon Call Analytics and Connect", "Segments[?Transcript.Content]",
        "Segments[].Transcript.{speaker: DisplayName || ParticipantRole, text: Content,"
        " start: BeginOffsetMillis, end: EndOffsetMillis}", _MS),
    JsonLayout("AssemblyAI", "utterances && (words || audio_url)",
        f"utterances[].{{{_PLAIN}}}", _MS),
    JsonLayout("AssemblyAI", "audio_duration && (sentences || paragraphs)",
        "(sentences || paragraphs)[].{speaker: speaker || words[0].speaker, channel: channel,"
        " text: text, start: start, end: end}", _MS),
    JsonLayout("AssemblyAI", "words[0].text && contains(keys(@), 'utterances')",
        f"words[].{{{_PLAIN}}}", _MS, are_words=True),
    JsonLayout("Azure Speech", "recognizedPhrases != null",
        "recognizedPhrases[?nBest].{speaker: speaker, channel: channel, text: nBest[0].display,"
        " start: offsetInTicks || offset, duration: durationInTicks || duration}", 1e-7),
    JsonLayout("Azure Speech", "RecognizedPhrases[0].NBest",
        "RecognizedPhrases[?NBest].{speaker: Speaker, channel: Channel, text: NBest[0].Display,"
        " start: Offset, duration: Duration}", 1e-7),
    JsonLayout("Azure Speech", "combinedPhrases && phrases",
        "phrases[].{speaker: speaker, channel: channel, text: text,"
        " start: offsetMilliseconds || offset, duration: durationMilliseconds || duration}", _MS),
    JsonLayout("Azure Speech", "RecognitionStatus == 'Success'",
        "[{speaker: SpeakerId, text: DisplayText || NBest[0].Display, start: to_number(Offset),"
        " duration: to_number(Duration)}]", 1e-7),
    JsonLayout("Deepgram", "results.utterances",
        "results.utterances[].{speaker: speaker, channel: channel, text: transcript || text,"
        " start: start, end: end}"),
    JsonLayout("Deepgram", "results.channels",
        "results.channels[].alternatives[0].{words: (words || [{word: transcript}])[].{speaker:"
        " speaker, text: punctuated_word || word, start: start, end: end}}", are_words=True),
    JsonLayout("ElevenLabs", "words[?type == 'word']",
        "words[?type != 'spacing'].{speaker: speaker_id, text: text, start: start, end: end}",
        are_words=True),
    JsonLayout("ElevenLabs", "transcripts[0].words",
        "transcripts[].words[] | [?type != 'spacing'].{speaker: speaker_id,"
        " channel: channel_index || speaker_id, text: text, start: start, end: end}",
        are_words=True),
    JsonLayout("Gladia", "transcription.utterances", f"transcription.utterances[].{{{_PLAIN}}}"),
    JsonLayout("Speechmatics", "results[0].alternatives[0].content",
        "results[?alternatives].{speaker: alternatives[0].speaker, channel: channel,"
        " text: alternatives[0].content, start: start_time, end: end_time,"
        " glued: type == 'punctuation' && attaches_to != 'next'}", are_words=True),
    JsonLayout("IBM Watson", "speaker_labels && results[0].alternatives[0].timestamps",
        "results[].alternatives[0].timestamps[].{text: [0], start: [1], end: [2]}",
        are_words=True, voices="speaker_labels[].[from, speaker]"),
    JsonLayout("Google Speech-to-Text", "results[?alternatives]",
        exports.google_words, are_words=True),
    JsonLayout("Rev", "monologues[0].elements",
        "monologues[].{speaker: speaker_info.display_name || speaker_name || speaker,"
        " text: join('', elements[].value), start: (elements[].ts)[0],"
        " end: (elements[].end_ts)[-1]}"),
    JsonLayout("Soniox", "tokens[0].start_ms != null",
        "tokens[?translation_status != 'translation' && text != '<end>' && text != '<fin>']"
        ".{speaker: speaker, text: text, start: start_ms, end: end_ms,"
        " glued: !starts_with(text, ' ')}", _MS, are_words=True),
    JsonLayout("whisper.cpp", "transcription[0].offsets",
        "transcription[].{speaker: speaker, text: text, start: offsets.from, end: offsets.to}",
        _MS),
    JsonLayout("WhisperX's words", "word != null",
        "[].{speaker: speaker, text: punctuated_word || word, start: start, end: end}",
        are_words=True, is_list=True),
    *(JsonLayout("WhisperX's words", f"{key}[0].word && !segments && {test}",
        f"{key}[].{{speaker: speaker, text: word, start: start, end: end}}", are_words=True)
        for key, test in (("word_segments", "@"), ("words", "words[?speaker] && start == null"))),
    JsonLayout("Insanely Fast Whisper", "speakers[0].text && chunks",
        "speakers[].{speaker: speaker, text: text, start: timestamp[0], end: timestamp[1]}"),
    JsonLayout("Teams' chat in Graph", "messageType && body.contentType",
        "[].[@, replies][][] | [?messageType == 'message' && !deletedDateTime].{speaker:"
        " (from.user || from.application) | displayName || id, person: from.user.id,"
        " text: body.content, is_html: body.contentType == 'html', start: createdDateTime}",
        is_list=True),
    JsonLayout("Matrix", "sender && starts_with(to_string(type), 'm.')",
        exports.matrix, _MS, is_list=True),
    JsonLayout("Rasa", "events[?event == 'user']",
        "events[?event == 'user' || event == 'bot'].{speaker: event, text: text,"
        " start: timestamp}"),
    JsonLayout("Recall.ai", "words[0].text && (participant || speaker) && !(text || transcript)",
        "[].{speaker: participant.name || participant.id || speaker, person: participant.id,"
        " text: join(' ', words[].text), start: words[0].start_timestamp.relative,"
        " end: words[-1].end_timestamp.relative}", is_list=True),
    JsonLayout("Teams in Stream", "entries[0].startOffset",
        "entries[].{speaker: speakerDisplayName || speakerId, person: speakerId, text: text,"
        " start: startOffset, end: endOffset}"),
    JsonLayout("YouTube", "events[?segs]",
        "events[?segs].{text: join('', segs[].utf8), start: tStartMs, duration: dDurationMs}", _MS),
    JsonLayout("Slack", "ts && type == 'message'", exports.slack, is_list=True),
    JsonLayout("Telegram", "messages[?from_id || actor_id || (type == 'message' && date && from)]",
        "messages[?type != 'service' && text].{speaker: from || from_id, person: from_id,"
        " text: join('', map(&(text || @), to_array(text))), start: date_unixtime || date}"),
    JsonLayout("Discord", "guild && channel",
        "messages[?!type || type == 'Default' || type == 'Reply'].{speaker: author.nickname"
        " || author.name, person: author.id, text: content, start: timestamp}"),
    JsonLayout("Google Chat", "creator.name && (topic_id || created_date)",
        "[].{speaker: creator.name, person: creator.email, text: text, start: created_date}",
        is_list=True),
    JsonLayout("Messenger", "sender_name && timestamp_ms", exports.messenger, _MS, is_list=True),
    JsonLayout("Claude", "chat_messages[0].sender", exports.claude, are_messages=True),
    JsonLayout("ChatGPT", "mapping && current_node", exports.chatgpt, are_messages=True),
    JsonLayout("OpenAI's lists", "object == 'list' && data[?role]",
        exports.openai_list, are_messages=True),
    *(JsonLayout("A model's request and reply", signature, exports.exchange, are_messages=True)
        for signature in ("choices[0].message", "candidates[0].content", "output[?role]",
            "request && response && type(request) == type(response) && type(request) != 'array'",
            "model && type(input) == 'string'", "steps[?type == 'model_output']",
            "contents[?parts && !role]", "stop_reason == 'max_tokens'", "done_reason == 'length'",
            "status == 'incomplete' && output")),
    JsonLayout("Cohere", "chat_history && type(message) == 'string'",
        "[chat_history, [{role: 'USER', message: message}]][]", are_messages=True),
    JsonLayout("Pydantic AI", "parts[0].part_kind",
        "[].parts[] | [?part_kind == 'user-prompt' || part_kind == 'text']"
        ".{role: part_kind == 'text' && 'assistant' || 'user', content: content}",
        are_messages=True, is_list=True),
)

# Formats that are not read, by a pattern for their first lines.
UNREAD = {
    "a Praat TextGrid; export it as a table": r'File type = "ooTextFile',
    "XML; save it as text, WebVTT or CSV":
        r"(?i:<\?xml|<!doctype|<(?:tt|sami|transcript|timedtext)[\s>].*?[<=])",
    "SubStation Alpha; save it as WebVTT or SubRip": r"\[Script Info\]",
    "encoded captions; save them as WebVTT or SubRip": r"Scenarist_SCC|\{\d+\}\{\d",
    "YAML; save it as JSON": r"(?:---\n)?(?:\w+:\n)?- (?:role|speaker): ",
    "a model's chat template; save its messages as JSON": r"(?:<s>)?(?:<\|\w+\|>|\[INST\])",
    "a CHAT file; export it as a table": r"@(?:UTF8|Begin)\b",
    "RTTM, which has no words": r"SPEAKER \S+ \d+ [\d.]+ [\d.]+ <NA>",
    "CTM or STM; export it as a table": r"(?:;;.*\n)*(?:\S+ \w (?:\S+ )?\d+\.\d+ \d+\.\d+ .*\n){2}",
    STREAM: r"(?:event: \S+\n)?data: \{",
}
# fmt: on

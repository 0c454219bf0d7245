"""The calls for chatbots: the newest turn, in words that need no history."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from spacy.language import Language

from ..annotations.conversion import Conversation, as_dialogue
from ..dialogue import Dialogue
from ..formats.transcripts.messages import USER_ROLES, role_of
from ..pipeline.loading import unwrapped
from ..rewriting import Style, rewrite
from .chooser import FollowUpHead, head_of
from .completion import LINK_THRESHOLD, Draft, FollowUp
from .talk import Talk, read_talks
from .window import turns_to_read


def follow_up(
    nlp: Language,
    conversation: Conversation,
    *,
    history: int | None = None,
    style: Style = "replace",
    threshold: float | None = None,
    descriptions: bool = False,
) -> FollowUp:
    """Fill in what the last turn takes from the earlier ones. "I", "we" and "you" stay.

    conversation: chat messages, (speaker, text) pairs or a Dialogue, oldest first.
    history: read just this many turns before the last. By default, `turns_to_read` chooses.
    threshold: the lowest score of an edit, in place of each kind's default.
    The other settings are those of `rewriting.rewrite`.
    """
    nlp, turns = unwrapped(nlp), _as_chat(conversation).turns
    if not (numbers := turns_to_read(turns, history)):
        return FollowUp("")
    [talk] = read_talks(nlp, [Dialogue("dialogue", tuple(turns[number] for number in numbers))])
    return finish(
        talk, head_of(nlp), numbers[-1], style=style, threshold=threshold, descriptions=descriptions
    )


def standalone(
    nlp: Language,
    conversation: Conversation,
    *,
    history: int | None = None,
    style: Style = "replace",
    threshold: float | None = None,
    descriptions: bool = False,
) -> str:
    """The text of `follow_up`."""
    return follow_up(
        nlp,
        conversation,
        history=history,
        style=style,
        threshold=threshold,
        descriptions=descriptions,
    ).text


def finish(
    talk: Talk,
    head: FollowUpHead | None,
    number: int,
    *,
    style: Style = "replace",
    threshold: float | None = None,
    descriptions: bool = False,
) -> FollowUp:
    """`follow_up`, once the pipeline has read the turns. number: the last one's, in its chat."""
    least = LINK_THRESHOLD if threshold is None else threshold
    linked = rewrite(
        talk.dialogue, style=style, participants=False, descriptions=descriptions, threshold=least
    )[-1]
    draft = Draft(talk, head if style == "replace" else None, threshold)
    if style == "brackets":
        # That style shows the pipeline's links of all three kinds, and nothing else.
        draft.add(linked.edits)
    else:
        draft.complete(linked.edits)
    result = draft.result()
    return replace(result, edits=tuple(replace(e, turn=number) for e in result.edits))


def _as_chat(conversation: Conversation) -> Dialogue:
    if isinstance(conversation, Mapping):
        conversation = conversation.get("messages", conversation)
    conversation = getattr(conversation, "messages", conversation)
    if not isinstance(conversation, Dialogue | str | Mapping):
        items: list[Any] = list(conversation)
        conversation = [] if items and _is_wordless(items[-1]) else items
    return as_dialogue(conversation)


def _is_wordless(item: Any) -> bool:
    """A user's bare image makes no turn, and the turn before it must not be taken for theirs."""
    return role_of(item) in USER_ROLES and not as_dialogue([item]).turns

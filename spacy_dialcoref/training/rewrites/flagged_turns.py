"""How often a turn that needs its history is completed or flagged, and another is left alone."""

from collections import Counter
from collections.abc import Callable, Iterable
from itertools import chain

from ...dialogue import Dialogue
from ...follow_ups.completion import FollowUp
from .added_words import words
from .chats import Chat, dialogue_of, prefixes


def report_flags(chats: Iterable[Chat], rewriter: Callable[[Dialogue], FollowUp]) -> str:
    """The rewriter sees each chat up to the turn. A chat's first turn is not scored."""
    counts: Counter[str] = Counter()
    for chat in chain.from_iterable(map(prefixes, chats)):
        line, result = chat[-1], rewriter(dialogue_of(chat))
        is_touched = bool(result.edits or result.unresolved)
        if not line.needs_history:
            counts.update(complete=1, alone=not is_touched)
            continue
        # Where the label adds no words, there is nothing to compare with.
        wanted = words(line.rewrite or "") - words(line.text)
        is_odd = bool(wanted and result.edits and wanted.isdisjoint(words(result.text)))
        counts.update(needy=1, caught=is_touched, flagged=bool(result.unresolved), odd=is_odd)

    def share(part: str, whole: str) -> str:
        return f"{100 * counts[part] / max(counts[whole], 1):.1f}%"

    return (
        f"Of {counts['needy']} turns that need their history, {share('caught', 'needy')} are "
        f"completed or flagged ({share('flagged', 'needy')} flagged; {share('odd', 'needy')} "
        f"completed with none of the label's words).\nOf {counts['complete']} complete turns, "
        f"{share('alone', 'complete')} are unchanged and unflagged."
    )

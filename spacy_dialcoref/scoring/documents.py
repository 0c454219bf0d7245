"""Pair each document of a key with that of a response."""

from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest

from ..dialogue import Dialogue
from ..errors import DialcorefError, warn

Pair = tuple[Dialogue, Dialogue]
_NAMES_SHOWN = 5


def align(
    keys: Iterable[Dialogue], responses: Iterable[Dialogue], *, allow_mismatch: bool = False
) -> list[Pair]:
    """Match documents by id, in the key's order. The response must have each, with its words.

    allow_mismatch: only warn, and do as the official scorer does. A document that the response
        lacks then costs no recall, and spans are compared by position whatever their words.
    """
    tell = _warn if allow_mismatch else _refuse
    key, response = _by_id(keys, "key", tell), _by_id(responses, "response", tell)
    tell([repr(id_) for id_ in key if id_ not in response], "Not in the response")
    _warn([repr(id_) for id_ in response if id_ not in key], "Not in the key, so not scored")
    pairs = [(key[id_], response[id_]) for id_ in key if id_ in response]
    tell([place for pair in pairs if (place := _difference(*pair))], "Other words than the key's")
    return pairs


def _by_id(
    dialogues: Iterable[Dialogue], side: str, tell: Callable[[Sequence[str], str], None]
) -> dict[str, Dialogue]:
    found: dict[str, Dialogue] = {}
    repeated, empty = [], []
    for dialogue in dialogues:
        if not dialogue.turn_starts[-1]:
            empty.append(repr(dialogue.id))
            continue
        if dialogue.id in found:
            repeated.append(repr(dialogue.id))
        found[dialogue.id] = dialogue
    _warn(empty, f"No tokens in the {side}, so not scored")
    tell(repeated, f"More than once in the {side}")
    return found


def _difference(key: Dialogue, response: Dialogue) -> str | None:
    for number, pair in enumerate(zip_longest(key.words, response.words, fillvalue=""), 1):
        # CONLL-UA has an underscore for the white space in a token.
        if len({"_".join(word.split()) for word in pair}) > 1:
            return f"{key.id!r} (token {number} is {pair[1]!r}, not {pair[0]!r})"
    return None


def _listed(names: Sequence[str], cause: str) -> str:
    more = f" and {len(names) - _NAMES_SHOWN} more" if len(names) > _NAMES_SHOWN else ""
    return f"{cause}: {', '.join(names[:_NAMES_SHOWN])}{more}"


def _warn(names: Sequence[str], cause: str) -> None:
    if names:
        warn(_listed(names, cause))


def _refuse(names: Sequence[str], cause: str) -> None:
    if names:
        advice = "--allow-mismatch gives the official scorer's value, which may be too high"
        raise DialcorefError(f"{_listed(names, cause)}; {advice}")

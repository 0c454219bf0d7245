"""Pair each document of a key with that of a response."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Sequence

from ..dialogue import Dialogue
from ..errors import DialcorefWarning

Pair = tuple[Dialogue, Dialogue]
_NAMES_SHOWN = 5


def align(keys: Iterable[Dialogue], responses: Iterable[Dialogue]) -> list[Pair]:
    """Match documents by id, in the key's order, and warn of all that cannot be matched.

    As in the official scorer, a document that the response lacks is left out and costs no recall.
    """
    key, response = _by_id(keys, "key"), _by_id(responses, "response")
    missing = [id_ for id_ in key if id_ not in response]
    _warn(missing, "Not in the response, so not scored, which costs no recall")
    _warn([id_ for id_ in response if id_ not in key], "Not in the key, so not scored")
    pairs = [(key[id_], response[id_]) for id_ in key if id_ in response]
    uneven = [one.id for one, other in pairs if one.turn_starts[-1] != other.turn_starts[-1]]
    _warn(uneven, "Key and response differ in their number of tokens, so spans may not line up")
    return pairs


def _by_id(dialogues: Iterable[Dialogue], side: str) -> dict[str, Dialogue]:
    found: dict[str, Dialogue] = {}
    repeated, empty = [], []
    for dialogue in dialogues:
        if not dialogue.turn_starts[-1]:
            empty.append(dialogue.id)
            continue
        if dialogue.id in found:
            repeated.append(dialogue.id)
        found[dialogue.id] = dialogue
    _warn(empty, f"No tokens in the {side}, so not scored")
    _warn(repeated, f"More than once in the {side}, so only the last is scored")
    return found


def _warn(ids: Sequence[str], cause: str) -> None:
    if ids:
        names = ", ".join(map(repr, ids[:_NAMES_SHOWN]))
        more = f" and {len(ids) - _NAMES_SHOWN} more" if len(ids) > _NAMES_SHOWN else ""
        warnings.warn(f"{cause}: {names}{more}", DialcorefWarning, stacklevel=3)

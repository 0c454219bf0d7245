"""When a mention of the response matches one of the key."""

from collections.abc import Iterator
from typing import NamedTuple

from ..dialogue import Mention
from ..errors import DialcorefError


class Span(NamedTuple):
    """The first and last token of a mention.

    apart: set for a key mention whose `Min` lies outside it, which then equals no response span.
    """

    first: int
    last: int
    apart: str | None = None


def exact_span(mention: Mention) -> Span:
    return Span(mention.start, mention.end - 1)


class Matcher:
    """Reads the mentions of one key document, and keeps their `Min` ranges if those are used.

    The official scorer looks most mentions up by the hash of their span, where `Min` can forbid
    a match but never allow one. Equality of spans is that rule; `matches` is the lenient one.
    """

    def __init__(self, *, use_min: bool) -> None:
        self._use_min = use_min
        self._minimal: dict[Span, Span] = {}

    def span(self, mention: Mention) -> Span:
        span = exact_span(mention)
        if self._use_min and (minimal := _minimal_span(mention)):
            if minimal.first < span.first or minimal.last > span.last:
                return span._replace(apart=mention.id or "")
            self._minimal[span] = minimal
        return span

    def matches(self, key: Span) -> Iterator[Span]:
        """Every span inside `key` that covers its `Min`."""
        minimal = self._minimal.get(key)
        if minimal is None:
            yield key
            return
        for first in range(key.first, min(minimal.first, key.last) + 1):
            for last in range(max(minimal.last, first), key.last + 1):
                yield Span(first, last)


def _minimal_span(mention: Mention) -> Span | None:
    value = dict(mention.attributes).get("Min")
    if value is None:
        return None
    numbers = value.split(",")
    try:
        return Span(int(numbers[0]) - 1, int(numbers[1 if len(numbers) == 2 else 0]) - 1)
    except ValueError:
        cause = (
            f"Min={value!r} of the key's markable {mention.id!r} must be a number, or two as a,b"
        )
        raise DialcorefError(cause) from None

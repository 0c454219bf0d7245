"""Conversations in, resolved ones out, in the same order."""

from collections.abc import Callable, Generator, Iterable

from ..dialogue import Dialogue
from ..errors import InputError
from .journal import Journal
from .resolver import Advance, Item, Runner, batched


def resolve_stream(
    inputs: Iterable[tuple[str, Dialogue]],
    run: Runner,
    *,
    on_error: Callable[[InputError], None],
    advance: Advance,
    journal: Journal | None = None,
) -> Generator[Dialogue, None, None]:
    """inputs: each conversation with the name of its file."""
    batches = batched(Item(source, dialogue.without_annotations()) for source, dialogue in inputs)
    if journal:
        # After batching, so that a run that continues has the batches of one that never stopped.
        batches = ([journal.mark(item) for item in batch] for batch in batches)
    for batch in run(batches, advance):
        if journal:
            journal.save(batch)
        for item in batch:
            if isinstance(item.value, InputError):
                on_error(item.value)
            elif item.value is not None:
                yield item.value
            elif journal:
                dialogue = journal.fetch(item.key)
                advance(len(dialogue.turns))
                yield dialogue

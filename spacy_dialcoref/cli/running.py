"""What `resolve` and `rewrite` share: skipping bad input, continuing a run, the exit status."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from ..bulk.journal import journalled
from ..bulk.stream import resolve_stream
from ..dialogue import Dialogue, is_partial
from ..formats.sheet import corrected
from .engine import Engine
from .inputs import Inputs
from .output import Tally, is_standard, report
from .progress import Progress


@contextmanager
def resolving(
    inputs: Inputs, engine: Engine, output: Path | None
) -> Iterator[tuple[Iterator[Dialogue], Path | None]]:
    """Give the resolved conversations, and the path to write them to in place of `output`."""
    tally, sheets = Tally(), dict[str, Dialogue]()

    def noting_sheets() -> Iterator[tuple[str, Dialogue]]:
        for name, dialogue in inputs.named(output, tally.skip):
            if is_partial(dialogue):
                sheets[dialogue.id] = dialogue
            yield name, dialogue

    with ExitStack() as stack:
        journal = None
        if output and not is_standard(output) and (output.is_file() or not output.exists()):
            journal = stack.enter_context(journalled(output, engine.describe()))
            if journal.earlier and journal.is_outdated:
                report("note", "starting over: the stopped run had another model or precision")
            elif journal.earlier:
                report("note", f"continuing: {journal.earlier:,} conversation(s) are already done")
        progress = stack.enter_context(Progress())
        counted = progress.counting(noting_sheets())
        stream = resolve_stream(
            counted, engine.run, on_error=tally.skip, advance=progress.advance, journal=journal
        )
        stack.enter_context(closing(stream))
        results = (corrected(d, sheets.pop(d.id)) if d.id in sheets else d for d in stream)
        yield progress.pausing(tally.counting(results)), journal.draft if journal else output
    tally.finish("resolved")

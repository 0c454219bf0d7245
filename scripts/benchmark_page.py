"""Time the page on a meeting of 2,000 turns, from an event to the frame that shows its result."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Annotated

import typer
from playwright.sync_api import Page

from spacy_dialcoref import Dialogue, dialogue_doc, read, to_dialogue
from spacy_dialcoref.evaluation.benchmark.texts import Texts
from spacy_dialcoref.formats.native import to_json
from spacy_dialcoref.pipeline.loading import load_pipeline
from spacy_dialcoref.rendering import render_html

from .screenshot import chromium

# A selector, which of its matches, and what to type there; None is a click.
Event = tuple[str, int, str | None]

TURNS = 2000
LIMIT_MILLISECONDS = 100
WINDOWS = {"desktop": (1280, 800), "phone": (390, 844)}
# A letter at a time, as typed: the first letters match most, and clearing brings the list back.
QUERIES = [word[:end] for word in ("the kettle", "declan", "e") for end in (*range(1, 7), 0)]
APPROACH = """async (target) => {
  if (target.matches(".mention")) target.scrollIntoView({ block: "center" });
  await new Promise((resolve) => setTimeout(resolve, 300));
  await new Promise(requestAnimationFrame);
}"""
# The message is handled once the frame's style, layout and paint are done.
TIMER = """async (target, query) => {
  const frame = () => new Promise((resolve) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resolve;
    port2.postMessage(null);
  }));
  const start = performance.now();
  if (query === null) {
    target.click();
  } else {
    target.value = query;
    target.dispatchEvent(new Event("input"));
  }
  await frame();
  const milliseconds = performance.now() - start;
  const answer = document.querySelector(query === null ? ".detail" : ".results");
  if (answer.hidden !== (query === "")) throw new Error(`No answer from ${target.className}`);
  return milliseconds;
}"""


def long_meeting(resolved: Path) -> Dialogue:
    if not resolved.exists():
        nlp = load_pipeline("en_dialcoref:small")
        meeting = Dialogue("meeting", tuple(islice(Texts.bundled().turns(), TURNS)))
        record = to_json(to_dialogue(nlp(dialogue_doc(nlp, meeting))))
        resolved.write_text(json.dumps(record), encoding="utf-8")
    return next(iter(read(resolved)))


def measure(page: Page, events: list[Event]) -> Iterator[tuple[float, float]]:
    """For each event, milliseconds by the clock and of the page's thread on the processor."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def busy() -> float:
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(1000 * item["value"] for item in metrics if item["name"] == "TaskDuration")

    for selector, index, query in events:
        target = page.locator(selector).nth(index).element_handle()
        target.evaluate(APPROACH)
        before = busy()
        yield target.evaluate(TIMER, query), busy() - before
    session.detach()


def main(
    resolved: Annotated[Path, typer.Argument(help="The meeting's JSON, made if it is missing.")],
) -> None:
    meeting = long_meeting(resolved)
    print(f"{len(meeting.turns):,} turns, {len(meeting.entities):,} entities")
    slowest = 0.0
    html = "".join(render_html([meeting]))
    with chromium() as browser:
        for window, (width, height) in WINDOWS.items():
            page = browser.new_page(viewport={"width": width, "height": height})
            page.set_content(html)
            mentions = page.locator(".mention").count()
            actions: dict[str, list[Event]] = {
                "search": [(".search", 0, query) for query in QUERIES],
                "select a word": [(".mention", mentions * n // 20, None) for n in range(20)],
                # The list starts with the longest chains.
                "select from the list": [(".entities .entity", n, None) for n in range(12)],
            }
            for name, events in actions.items():
                clock, busy = zip(*measure(page, events), strict=True)
                slowest = max(slowest, *clock)
                print(
                    f"{window}, {name}: median {median(clock):.0f} ms, most {max(clock):.0f}; "
                    f"on the processor, median {median(busy):.0f} ms, most {max(busy):.0f}"
                )
            page.close()
    if slowest >= LIMIT_MILLISECONDS:
        raise SystemExit(f"The slowest took {slowest:.0f} ms; the limit is {LIMIT_MILLISECONDS}.")


if __name__ == "__main__":
    typer.run(main)

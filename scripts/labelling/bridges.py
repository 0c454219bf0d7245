"""List the bridges that a model proposes, and add the verdicts on them to data/bridges/."""

import re
from pathlib import Path
from typing import Any

import srsly
import typer

from spacy_dialcoref.corpora.bridge_labels import RELATIONS, dump_verdicts
from spacy_dialcoref.dialogue import Bridge, Dialogue, Location, Mention

from .excerpt_files import add_labels, find_excerpts

app = typer.Typer(help=__doc__)
_CONTEXT = 14


@app.command()
def propose(
    sheet: Path,
    excerpts: list[str],
    model: str = "en_dialcoref:small",
    assets: Path = Path("assets"),
) -> None:
    """Write SHEET.txt and SHEET.json for excerpts such as ami/ES2002a:0-120."""
    from spacy_dialcoref import dialogue_doc, to_dialogue
    from spacy_dialcoref.pipeline.loading import load_pipeline

    nlp = load_pipeline(model, links="all")
    nlp.get_pipe("bridging_resolver").cfg["threshold"] = 0.1  # type: ignore[attr-defined]
    items, places = list[str](), []
    for excerpt in find_excerpts(excerpts, assets).values():
        found = to_dialogue(nlp(dialogue_doc(nlp, excerpt)))
        for bridge in found.bridges:
            items.append(f"{len(items) + 1} {show_bridge(found, bridge)}\n")
            places.append([excerpt.id, found.locate(bridge.anaphor), found.locate(bridge.anchor)])
    srsly.write_json(sheet.with_suffix(".json"), places)
    sheet.with_suffix(".txt").write_text("".join(items), encoding="utf-8")


@app.command()
def collect(sheet: Path, answers: Path, labels: Path, assets: Path = Path("assets")) -> None:
    """Add the verdicts to a folder that has a file for each corpus. Not every item needs one."""
    places: Any = srsly.read_json(sheet.with_suffix(".json"))
    verdicts = {verdict[0]: verdict for verdict in RELATIONS}
    given = dict(re.findall(rf"(\d+) ?([{''.join(verdicts)}])\b", answers.read_text("utf-8")))
    for id_, excerpt in find_excerpts([id_ for id_, *_ in places], assets).items():
        own = [
            (Location(*anaphor), Location(*anchor), verdicts[given[str(number)]])
            for number, (name, anaphor, anchor) in enumerate(places, 1)
            if name == id_ and str(number) in given
        ]
        file = labels / f"{id_.partition('/')[0]}.jsonl"
        add_labels(file, dump_verdicts(excerpt, own))


def show_bridge(dialogue: Dialogue, bridge: Bridge) -> str:
    [name] = (entity.name for entity in dialogue.entities if bridge.anchor in entity.mentions)
    known = f" (= {name})" if name and name != dialogue.text_of(bridge.anchor) else ""
    return (
        f"{in_context(dialogue, bridge.anchor)}{known}\n  > {in_context(dialogue, bridge.anaphor)}"
    )


def in_context(dialogue: Dialogue, mention: Mention) -> str:
    before = dialogue.words[max(0, mention.start - _CONTEXT) : mention.start]
    after = dialogue.words[mention.end : mention.end + _CONTEXT // 2]
    return " ".join([*before, f"[{dialogue.text_of(mention)}]", *after])


if __name__ == "__main__":
    app()

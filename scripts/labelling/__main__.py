"""Make a sheet to label, check its answers, and add them to data/labelled/."""

from dataclasses import replace
from pathlib import Path

import typer

from spacy_dialcoref import dialogue_doc, read, to_dialogue
from spacy_dialcoref.corpora.full_labels import dump_labels
from spacy_dialcoref.formats.native import write_json

from .excerpt_files import add_labels, find_excerpts
from .sheets import Sheet

app = typer.Typer(help=__doc__)


@app.command()
def propose(sheet: Path, excerpts: list[str], assets: Path = Path("assets")) -> None:
    """Write SHEET.txt and SHEET.json for excerpts such as ami/ES2002a:0-120, a range of turns."""
    import spacy

    resolvers = ["dialogue_coref", "deixis_resolver", "bridging_resolver"]
    nlp = spacy.load("en_dialcoref", config={"preset": "small"}, exclude=resolvers)
    bare = find_excerpts(excerpts, assets).values()
    dialogues = [to_dialogue(nlp(dialogue_doc(nlp, one))) for one in bare]
    sheet.with_suffix(".json").write_text("".join(write_json(dialogues)), encoding="utf-8")
    sheet.with_suffix(".txt").write_text("\n".join(Sheet(dialogues).render()), encoding="utf-8")


@app.command()
def collect(sheet: Path, answers: Path, labels: Path, leave_out: list[str] | None = None) -> None:
    """Add the answers to a file of labels, less the layers left out, or name their faults."""
    read_back = Sheet(list(read(sheet.with_suffix(".json"))))
    dialogues = read_back.answer(answers.read_text(encoding="utf-8"))
    if read_back.faults:
        raise SystemExit("\n".join(read_back.faults))
    lines = [dump_labels(replace(d, layers=d.layers - set(leave_out or ()))) for d in dialogues]
    add_labels(labels, "".join(lines))


if __name__ == "__main__":
    app()

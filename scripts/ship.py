"""Put a finished pipeline into the `en_dialcoref` package, in place of the one that is there."""

import argparse
import json
import shutil
from importlib.metadata import version
from pathlib import Path

from spacy.util import load_config

from en_dialcoref import FOLDERS
from spacy_dialcoref.files import replacing, replacing_folder

META = {
    "name": "dialcoref",
    "description": "Coreference, discourse deixis and bridging in dialogue",
    "license": "MIT",
    "spacy_version": ">=3.8.0,<3.9.0",
}
SOURCES = [
    {"name": "CODI-CRAC 2022", "author": "Yu et al., 2022", "license": "none stated"},
    {"name": "GUM 11.1", "author": "Zeldes, 2017", "license": "CC BY 4.0 (annotations)"},
    {"name": "GUMBridge", "author": "Levine and Zeldes, 2025", "license": "none stated"},
    {"name": "QMSum (AMI and ICSI), model-labelled", "license": "MIT (the repository)"},
    {"name": "PriMock57, model-labelled", "license": "CC BY 4.0"},
    {"name": "Persuasion for Good, model-labelled", "license": "Apache 2.0"},
    {"name": "Topical-Chat, model-labelled", "license": "CDLA-Sharing 1.0"},
    {"name": "The Changelog's transcripts, model-labelled", "license": "CC BY-SA 4.0"},
    {"name": "CRD3, model-labelled", "license": "CC BY-SA 4.0"},
    {"name": "IRC logs (Kummerfeld et al., 2019), model-labelled", "license": "CC BY 4.0"},
    {"name": "Earnings-21 and Rev16, model-labelled", "license": "CC BY-SA 4.0"},
    {"name": "CANARD", "author": "Elgohary et al., 2019", "license": "CC BY-SA 4.0"},
    {"name": "GECOR", "author": "Quan et al., 2019", "license": "CC BY 4.0"},
    {"name": "Invented, model-labelled dialogues", "license": "MIT"},
]
ENCODERS = {
    "FacebookAI/roberta-base": {"author": "Liu et al., 2019", "license": "MIT"},
    "FacebookAI/roberta-large": {"author": "Liu et al., 2019", "license": "MIT"},
    "sentence-transformers/all-MiniLM-L6-v2": {
        "author": "Wang et al., 2020",
        "license": "Apache 2.0",
    },
}


def ship(model: Path, package: Path, preset: str = "accurate") -> None:
    if not (model / "config.cfg").is_file():
        raise SystemExit(f"{model}: not a pipeline. `spacy project run all` makes one.")
    with replacing_folder(package / FOLDERS[preset]) as draft:
        shutil.copytree(model, draft)
        (draft / "meta.json").write_text(json.dumps(_meta(model), indent=2) + "\n")
    if preset == "accurate":
        # spaCy's `info` and `validate` look for it beside `__init__.py`.
        with replacing(package / "meta.json") as draft:
            shutil.copyfile(package / FOLDERS[preset] / "meta.json", draft)


def _meta(model: Path) -> dict:
    encoder = load_config(model / "config.cfg")["components"]["transformer"]["model"]["name"]
    sources = [*SOURCES, {"name": Path(encoder).name, **ENCODERS.get(encoder, {})}]
    trained = json.loads((model / "meta.json").read_bytes())
    # `spacy info` leaves out "performance".
    trained["scores"] = {name: round(f, 3) for name, f in trained.get("performance", {}).items()}
    # An embedded encoder keeps its licence.
    terms = {"license": "MIT AND Apache-2.0"} if "MiniLM" in encoder else {}
    return {**trained, **META, **terms, "sources": sources, "version": version("en-dialcoref")}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("package", type=Path)
    parser.add_argument("--preset", choices=FOLDERS, default="accurate")
    ship(**vars(parser.parse_args()))

"""Put a finished pipeline into the `en_dialcoref` package, in place of the one that is there."""

import argparse
import shutil
from pathlib import Path

from spacy_dialcoref.files import replacing

from .folders import replacing_folder


def ship(model: Path, package: Path) -> None:
    if not (model / "config.cfg").is_file():
        raise SystemExit(f"{model}: not a pipeline. `spacy project run all` makes one.")
    with replacing_folder(package / "pipeline") as draft:
        shutil.copytree(model, draft)
    # spaCy's `info` and `validate` look for it beside `__init__.py`.
    with replacing(package / "meta.json") as draft:
        shutil.copyfile(model / "meta.json", draft)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("package", type=Path)
    ship(**vars(parser.parse_args()))

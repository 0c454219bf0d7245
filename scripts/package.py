"""Build the en-dialcoref wheel around a finished pipeline, leaving the checkout as it is.

`spacy package` under this name would make a distribution that requires itself.
"""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from .ship import ship

ROOT = Path(__file__).resolve().parent.parent
_BUILD = "import sys; from setuptools import build_meta; build_meta.build_wheel(sys.argv[1])"


def build_wheel(model: Path, output: Path) -> None:
    with TemporaryDirectory() as scratch:
        source, built = Path(scratch, "source"), Path(scratch, "built")
        for package in ("spacy_dialcoref", "en_dialcoref"):
            shutil.copytree(
                ROOT / package, source / package, ignore=shutil.ignore_patterns("__pyc*")
            )
        for name in ("LICENSE", "LICENSE-MiniLM", "README.md", "pyproject.toml", "setup.cfg"):
            shutil.copy(ROOT / name, source)
        ship(model, source / "en_dialcoref")
        command = [sys.executable, "-c", _BUILD, str(built)]
        subprocess.run(command, cwd=source, check=True, stdout=subprocess.DEVNULL)
        (wheel,) = built.glob("*.whl")
        output.mkdir(parents=True, exist_ok=True)
        print(shutil.move(wheel, output / wheel.name))


if __name__ == "__main__":
    typer.run(build_wheel)

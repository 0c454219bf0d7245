"""A pipeline that logs what it does, and fails where a test wants it to."""

import json
import os
import shutil
import signal
from pathlib import Path

from spacy.language import Language
from spacy.util import load_config

from spacy_dialcoref import to_dialogue


class Trap:
    def __init__(self, folder):
        self.folder = Path(folder)
        self.log("loads", os.getpid())

    def log(self, name, value):
        with (self.folder / name).open("a") as file:
            print(value, file=file)

    def __call__(self, doc):
        id_ = to_dialogue(doc).id
        action = json.loads((self.folder / "plan").read_text()).get(id_)
        if action == "raise":
            raise RuntimeError("a trap")
        if action == "interrupt":
            raise KeyboardInterrupt
        if action == "kill" or (action == "kill once" and not (self.folder / "killed").exists()):
            self.log("killed", os.getpid())
            os.kill(os.getpid(), signal.SIGKILL)
        self.log("seen", id_)
        return doc


@Language.factory("trap")
def make_trap(nlp, name, folder):
    return Trap(folder)


def install(folder):
    """Any process with `folder` and the repository on its path finds the factory."""
    metadata = folder / "traps-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: traps\nVersion: 1\n")
    (metadata / "entry_points.txt").write_text(f"[spacy_factories]\ntrap = {__name__}:make_trap\n")


class Trapped:
    """A copy of a saved pipeline with a Trap in it."""

    def __init__(self, model, folder):
        self.folder, self.model = folder, folder / "model"
        shutil.copytree(model, self.model)
        config = load_config(self.model / "config.cfg")
        config["nlp"]["pipeline"].append("trap")
        config["components"]["trap"] = {"factory": "trap", "folder": str(folder)}
        config.to_disk(self.model / "config.cfg")
        self.plan({})

    def plan(self, actions):
        (self.folder / "plan").write_text(json.dumps(actions))
        for name in ("loads", "seen", "killed"):
            (self.folder / name).write_text("")
        (self.folder / "killed").unlink()

    def log(self, name):
        return (self.folder / name).read_text().split()

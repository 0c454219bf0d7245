"""The steps of project.yml fit together."""

import json
import shlex
import zipfile
from pathlib import Path

import pytest
import spacy
from weasel.cli import run as weasel
from weasel.util import parse_config_overrides

ROOT = Path(__file__).parents[2]
# spaCy takes a value that starts with -- for another option, hence the space.
BRIEF = " --training.max_steps 1 --training.eval_frequency 1 --training.batcher.size 100"


@pytest.fixture
def run_project(run_module, tmp_path, monkeypatch):
    """`spacy project run` in a copy of the project. A process for each step would take minutes."""
    for name in ("configs", "data", "scripts", "spacy_dialcoref", "project.yml"):
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.chdir(tmp_path)

    def run_project(step, *overrides):
        weasel.project_run(tmp_path, step, overrides=parse_config_overrides(list(overrides)))

    def run_line(line):
        match shlex.split(line):
            case ["python", "-m", "spacy", "project", "run", step, ".", *overrides]:
                run_project(step, *overrides)
            case ["python", "-m", module, *arguments]:
                run_module(module, *arguments)
            case _:
                pytest.fail(f"not a Python module: {line}")

    monkeypatch.setattr(weasel, "run_commands", lambda lines, **_: list(map(run_line, lines)))
    return run_project


@pytest.mark.filterwarnings("ignore:.*found in sys.modules")
def test_smoke_ends_in_a_wheel_of_the_tuned_pipeline(run_project, tmp_path):
    run_project("smoke", "--vars.brief", BRIEF)
    root = tmp_path / "training/smoke"
    trained, finished = (root / "training" / name for name in ("heads/model-last", "pipeline"))
    weights = (finished / "dialogue_coref/model").read_bytes()
    assert len(weights) < 0.6 * (trained / "dialogue_coref/model").stat().st_size
    nlp = spacy.load(finished)
    assert nlp.meta["performance"].keys() == {"identity_conll", "deixis_conll", "bridging_f"}
    assert "greenhouse" not in nlp.vocab.strings
    assert "mentions" in nlp("Mara: I rented a van.").spans

    scores = json.loads((root / "metrics/test.json").read_text())["test/persuasion"]
    assert {"predicted", "gold anaphors", "raw text"} <= scores.keys()
    assert "measuring/mmc" in json.loads((root / "metrics/validation.json").read_text())

    [file] = root.glob("dist/*.whl")
    with zipfile.ZipFile(file) as wheel:
        assert wheel.read("en_dialcoref/pipeline/dialogue_coref/model") == weights
        packed = set(wheel.namelist())
    source = [p for p in (ROOT / "spacy_dialcoref").rglob("*.*") if "__pycache__" not in p.parts]
    assert {path.relative_to(ROOT).as_posix() for path in source} - packed == set()


def test_tune_replaces_nothing_but_a_pipeline(run, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    status, _, errors = run("tune", "en_dialcoref", ROOT / "data/smoke.txt", "-o", tmp_path)
    assert status == 1 and "this is no pipeline" in errors
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]

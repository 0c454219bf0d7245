import json
import shutil
from pathlib import Path

import pytest
import spacy
from spacy.cli.debug_config import debug_config
from spacy.cli.debug_data import debug_data

from scripts.ship import ship
from tests.pipeline import tiny

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.mark.parametrize("config", sorted(CONFIGS.glob("*.cfg")), ids=lambda path: path.name)
def test_debug_config(config, saved, tmp_path, capsys):
    overrides = {}
    if "source = ${paths.start}" in config.read_text():
        start = spacy.load(saved)
        start.add_pipe("sentence_splitter")
        start.add_pipe("addressee_resolver")
        start.to_disk(tmp_path)
        overrides["paths.start"] = str(tmp_path)
    if config.name == "deixis.cfg":
        overrides["paths.tagger"] = "blank:en"
    debug_config(config, overrides=overrides)
    assert "Config is valid" in capsys.readouterr().out


def test_debug_data_reads_one_epoch_of_the_mixture(tiny_encoder, tmp_path, capsys):
    (tmp_path / "corpus.txt").write_text(tiny.MARKUP)
    paths = ("train", "dev", "gum", "invented")
    overrides = {f"paths.{name}": str(tmp_path / "corpus.txt") for name in paths}
    overrides["components.transformer.model.name"] = tiny_encoder
    overrides["components.transformer.model.frozen_layers"] = 0
    # spaCy builds the optimizer here without filling in its variables.
    overrides["training.optimizer.learn_rate.total_steps"] = 10
    with pytest.raises(SystemExit):  # spaCy wants 100 examples.
        debug_data(CONFIGS / "joint.cfg", config_overrides=overrides, silent=False)
    assert "2 evaluation docs" in capsys.readouterr().out


def test_info_shows_the_scores(saved, tmp_path):
    model = shutil.copytree(saved, tmp_path / "model")
    meta = json.loads((model / "meta.json").read_text())
    (model / "meta.json").write_text(json.dumps(meta | {"performance": {"identity_conll": 0.5}}))
    (tmp_path / "package").mkdir()
    ship(model, tmp_path / "package", "accurate")
    assert spacy.info(str(tmp_path / "package"))["scores"] == {"identity_conll": 0.5}

import gc
import multiprocessing
import sys
from pathlib import Path

import pytest

STILL_WRONG = Path(__file__).with_name("still_wrong.txt").read_text("utf-8").splitlines()


def pytest_collection_finish():
    # Otherwise each full collection walks all of torch and transformers, for half a second.
    gc.freeze()


def pytest_itemcollected(item):
    if "accurate" in item.fixturenames:
        item.add_marker("download")
    if item.name in STILL_WRONG:
        item.add_marker(pytest.mark.xfail(raises=AssertionError, reason="not learned yet"))


@pytest.fixture
def run(capsys):
    """Run a `dialcoref` command in this process, and give its status, output and errors."""
    from spacy_dialcoref.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as exit:
            main(list(map(str, arguments)))
        return exit.value.code or 0, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def forked():
    """Call a function in a copy of this process, which saves importing torch. Gives its status."""
    if sys.platform != "linux":
        pytest.skip("needs a safe fork")
    import torch

    def alone(function):
        # The threads of the parent's pool are not copied.
        torch.set_num_threads(1)
        function()

    def call(function):
        process = multiprocessing.get_context("fork").Process(target=alone, args=[function])
        process.start()
        process.join()
        return process.exitcode

    return call


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """The folder of a one-layer random encoder."""
    from scripts.tiny_encoder import write_tiny_encoder

    return str(write_tiny_encoder(tmp_path_factory.mktemp("encoder")))


@pytest.fixture(scope="session")
def trained(tiny_encoder):
    """All five heads on one encoder, which know `tiny.MARKUP` by heart. Not to be changed."""
    from tests.pipeline import tiny

    return tiny.fit(tiny.build(tiny_encoder), 60)


@pytest.fixture(scope="session")
def saved(trained, tmp_path_factory):
    """The folder of `trained`. Not to be changed."""
    folder = tmp_path_factory.mktemp("trained")
    trained.to_disk(folder)
    return folder


@pytest.fixture(scope="session")
def small():
    """The preset that needs no download. Tests must not change it."""
    import spacy

    return spacy.load("en_dialcoref", config={"preset": "small"})


@pytest.fixture(scope="session")
def accurate():
    """The default preset, which gives a test the `download` marker. Tests must not change it."""
    import spacy

    return spacy.load("en_dialcoref")


@pytest.fixture(scope="session")
def nlp(small):
    """A shipped pipeline. Tests of hard links override this with `accurate`."""
    return small

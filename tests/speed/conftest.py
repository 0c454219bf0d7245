import pytest
from huggingface_hub import constants


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty folder for derived runtimes."""
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    return tmp_path / "assets" / "dialcoref"


@pytest.fixture(scope="session")
def fitted(trained):
    return trained


@pytest.fixture(scope="session")
def folder(saved):
    return saved

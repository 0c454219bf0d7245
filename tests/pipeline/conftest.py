import pytest

from tests.pipeline import tiny


@pytest.fixture(scope="session")
def trained(tiny_encoder):
    """All five heads on one encoder, which know `tiny.MARKUP` by heart. Not to be changed."""
    return tiny.fit(tiny.build(tiny_encoder), 60)


@pytest.fixture(scope="session")
def saved(trained, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    trained.to_disk(folder)
    return folder

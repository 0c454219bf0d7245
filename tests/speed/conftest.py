import pytest

from tests.pipeline import tiny


@pytest.fixture(scope="session")
def fitted(tiny_encoder):
    """Five heads that know `tiny.MARKUP` by heart. Not to be changed."""
    return tiny.fit(tiny.build(tiny_encoder), 60)


@pytest.fixture(scope="session")
def folder(fitted, tmp_path_factory):
    path = tmp_path_factory.mktemp("fitted")
    fitted.to_disk(path)
    return path

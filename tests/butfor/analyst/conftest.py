import shutil

import pytest

from tests.butfor.analyst.year import identify, year


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """Not to be changed."""
    return identify(year(), tmp_path_factory.mktemp("year") / "run")


@pytest.fixture
def run(finished, tmp_path):
    return shutil.copytree(finished.folder, tmp_path / "run")

import shutil

import pytest


@pytest.fixture
def kcat():
    if not shutil.which("kcat"):
        pytest.skip("needs kcat")

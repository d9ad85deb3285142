import pytest

import butfor
from tests.support import document


@pytest.fixture
def ask(provider):
    """Runs one method on one pair, or on the documents given, and gives the result."""

    def run(inputs=None, model="openai/m", method="direct", **options):
        return butfor.identify(inputs or document(), model=model, method=method, **options)

    return run

"""Translation models with scores in bytes, and a file for each n-gram model.

Never make format-4.tar.xz again. It was trained on model-written text, and `expected/` in it holds
the outputs of the release that wrote each folder.
"""

from pathlib import Path

import pytest

ARCHIVE = "format-4.tar.xz"


@pytest.mark.parametrize("folder", ["phrase", "pieces", "tuple"])
def test_a_stored_model_gives_the_same_output(cli, folder):
    outcome = cli("translate", folder, "test.ar")
    assert outcome.out == Path("expected", folder).read_text("utf-8"), outcome.err

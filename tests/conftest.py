import io
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from segkit.cli import main


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora. Tests that ask for it are skipped where there is none."""
    if not os.environ.get("SEGKIT_DATA"):
        pytest.skip("SEGKIT_DATA is not set")
    return Path(os.environ["SEGKIT_DATA"])


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the real command in this process: `cli("segment", "tok", stdin="a b")`."""

    def run(*arguments, stdin=""):
        raw = stdin.encode() if isinstance(stdin, str) else stdin
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(io.BytesIO(raw))))
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run

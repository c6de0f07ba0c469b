import io
import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest

from segkit.cli import main


@pytest.fixture(scope="session")
def data():
    """The folder of real corpora. Tests that ask for it are skipped where there is none."""
    if not os.environ.get("SEGKIT_DATA"):
        pytest.skip("SEGKIT_DATA is not set")
    return Path(os.environ["SEGKIT_DATA"])


@pytest.fixture(scope="session")
def moses_reference(data):
    """Moses's own inputs and outputs, which lie beside the corpora."""
    if not (data.parent / "reference").is_dir():
        pytest.skip("there is no folder `reference` beside SEGKIT_DATA")
    return data.parent / "reference"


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


ODD_NUMBERS = [-(2**31), -2, -1, 0, 1, 3, 7, 1000, 2**31 - 1]
ODD_VALUES = [None, -1, 10**30, "x", [], {}, ["units"], [[1]], {"LM0": [1e300]}]


def damaged_array(array, random):
    match random.integers(6):
        case 0:
            return array[: random.integers(len(array))]
        case 1:
            return array.astype(random.choice(["f8", "u1", ">i4", "U2"]))
        case 2:
            return array[None] if random.random() < 0.5 else array.ravel()[0]
    odd = [np.nan, np.inf, -np.inf, 6e4] if array.dtype.kind == "f" else ODD_NUMBERS
    array.ravel()[random.integers(array.size)] = np.array(random.choice(odd)).astype(array.dtype)
    return array


def damaged_json(content, random):
    odd = ODD_VALUES[random.integers(len(ODD_VALUES))]
    if not isinstance(content, dict) or not content or random.random() < 0.1:
        return content[:1] if isinstance(content, list) and random.random() < 0.5 else odd
    key = random.choice(list(content))
    return content | {key: damaged_json(content[key], random) if random.random() < 0.5 else odd}


@pytest.fixture
def damage():
    """`damage(path, random)` changes one .npy or .json file in a random way."""

    def rewrite(path, random):
        if path.suffix == ".npy":
            np.save(path, damaged_array(np.load(path), random))
        else:
            path.write_text(json.dumps(damaged_json(json.loads(path.read_bytes()), random)))

    return rewrite


@pytest.fixture
def drop_checksums():
    """Turns a folder into format 1, so that damage meets the checks behind the checksums."""

    def drop(folder):
        for path in folder.rglob("segkit.json"):
            manifest = json.loads(path.read_bytes())
            del manifest["checksum"], manifest["checksums"]
            path.write_text(json.dumps(manifest | {"format": 1}))

    return drop

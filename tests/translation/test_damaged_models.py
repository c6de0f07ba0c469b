"""A damaged model folder is refused as it opens, or else translates: it never crashes."""

import json
import shutil

import numpy as np
import pytest

import segkit

SOURCE, TARGET = ["a b c", "a c", "b c a", "c a"], ["x y z", "x z", "y z x", "z x"]
ODD_NUMBERS = [-(2**31), -2, -1, 0, 1, 3, 7, 1000, 2**31 - 1]
ODD_VALUES = [None, -1, 10**30, "x", [], {}, ["units"], [[1]], {"LM0": [1e300]}]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original") / "model"
    segkit.train(SOURCE, TARGET, folder)
    return folder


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


def test_no_damage_leads_to_a_crash(original, tmp_path):
    random, refused = np.random.default_rng(0), 0
    folder = shutil.copytree(original, tmp_path / "model")
    files = sorted([*folder.glob("*.npy"), *folder.glob("*.json")])
    for path in [*files * 25, *[folder / "ngram-cells.npy"] * 200]:
        content = path.read_bytes()
        if path.suffix == ".npy":
            np.save(path, damaged_array(np.load(path), random))
        else:
            path.write_text(json.dumps(damaged_json(json.loads(content), random)))
        try:
            assert len(segkit.load_model(folder).n_best([*SOURCE, "d a"], 3)) == 5
        except segkit.SegkitError:
            refused += 1
        path.write_bytes(content)
    assert refused > 300

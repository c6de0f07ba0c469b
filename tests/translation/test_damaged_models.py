"""Even without checksums, a damaged model is refused or translates: it never crashes."""

import shutil

import numpy as np
import pytest

import segkit

SOURCE, TARGET = ["a b c", "a c", "b c a", "c a"], ["x y z", "x z", "y z x", "z x"]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("original") / "model"
    segkit.train(SOURCE, TARGET, folder)
    return folder


def test_no_damage_leads_to_a_crash(original, tmp_path, damage, drop_checksums):
    random, refused = np.random.default_rng(0), 0
    folder = shutil.copytree(original, tmp_path / "model")
    drop_checksums(folder)
    files = sorted([*folder.glob("*.npy"), *folder.glob("*.json")])
    for path in [*files * 25, *sorted(folder.glob("ngram-*.npy")) * 70]:
        content = path.read_bytes()
        damage(path, random)
        try:
            assert len(segkit.load_model(folder).n_best([*SOURCE, "d a"], 3)) == 5
        except segkit.SegkitError:
            refused += 1
        path.write_bytes(content)
    assert refused > 300

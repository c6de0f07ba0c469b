import sys
from types import ModuleType

import segkit

CELL = """
import segkit

class Cut(segkit.WordSegmenter):
    name = "notebook"
    reversible = False

    def segment_word(self, word):
        return [word[:LENGTH]]
"""


def test_an_edit_in_a_notebook_is_not_answered_from_the_store(study, monkeypatch):
    notebook = ModuleType("notebook")
    monkeypatch.setitem(sys.modules, "notebook", notebook)
    exec(CELL, vars(notebook))
    (study.folder / "study.toml").write_text(
        'source = "ar"\ntarget = "en"\n[data]\nroot = "data"\n'
        'train = "train"\ndev = "dev"\ntest = "test"\n[systems.cut]\nsegmenter = "notebook"\n'
    )
    for notebook.LENGTH in (2, 3):
        files = segkit.run(study.file, study.out, plugins=notebook.Cut, prepare_only=True)
        text = next(file for file in files["prepared"] if file.endswith("train.ar"))
        assert max(map(len, " ".join(segkit.read_lines(text)).split())) == notebook.LENGTH
    missing = segkit.run(study.file, study.out, plugins=notebook.Cut, dry_run=True)["missing"]
    assert len(missing) == len(set(missing))

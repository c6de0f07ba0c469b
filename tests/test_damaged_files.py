"""Every change to what segkit stores is refused or harmless.

Other tools' text formats and format 1 have no checksums. Damage to those must not lead to a crash.
"""

import gzip
import zipfile
from contextlib import suppress

import numpy as np
import pytest

import segkit
from segkit.combining.weights import CombinationWeights

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

SOURCE, TARGET = ["a b c", "a c", "b c a", "c a"], ["x y z", "x z", "y z x", "z x"]
TREEBANK = [
    line
    for form, lemma in {"dogs": "dog", "mice": "mouse", "cities": "city", "Eggs": "egg"}.items()
    for line in ("1\tsaw\tsee\tVERB\t_\t_", f"2\t{form}\t{lemma}\tNOUN\t_\t_", "")
]
ODD_FIELDS = [
    *["", "\n", "0", "-1", "-0", "1e308", "-1e308", "nan", "-inf", "9" * 5000, "²", "٣", "\0"],
    *["|||", "|", "x|1", "<s>", "</s>", "<unk>", "\\data\\", "=", "[weight]", "#", "0-9", "0-"],
]


def mangle(path, random):
    """Drop, repeat or move a line of text, or change one of its fields."""
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8") as file:
        lines = file.read().split("\n")
    line = lines.pop(place := random.integers(len(lines)))
    fields, odd = line.split() or [""], ODD_FIELDS[random.integers(len(ODD_FIELDS))]
    key, equals, _ = fields[at := random.integers(len(fields))].rpartition("=")
    fields[at] = key + equals + odd
    match random.integers(6):
        case 0:
            lines[place:place] = [line] * random.choice([0, 2])
        case 1:
            lines.insert(random.integers(len(lines)), line)
        case _:
            lines.insert(place, " ".join(fields))
    with opener(path, "wt", encoding="utf-8") as file:
        file.write("\n".join(lines))


def flip(path, random):
    content = bytearray(path.read_bytes())
    content[random.integers(len(content))] = random.integers(256)
    path.write_bytes(content)


def fuzz(files, spoil, use, rounds):
    """`use` works on the sound files, and some damage is refused."""
    random, worked, files = np.random.default_rng(0), 0, sorted(files) * rounds
    use()
    for path in files:
        content = path.read_bytes()
        spoil(path, random)
        with suppress(segkit.SegkitError):
            use()
            worked += 1
        path.write_bytes(content)
    assert worked < len(files)


def cut(path, random):
    content = path.read_bytes()
    path.write_bytes(content[: random.integers(len(content))])


def delete(path, _random):
    path.unlink()


def stored(folder):
    return [*folder.rglob("*.npy"), *folder.rglob("*.json")]


def score_and_order(model):
    assert segkit.lm_score(model, ["x q z"]).words >= 3
    assert sorted(segkit.lm_unscramble(model, ["x q z"], beam=5)[0].split()) == ["q", "x", "z"]


@pytest.mark.parametrize(("name", "spoil"), [("lm.arpa", mangle), ("lm.arpa", flip)])
def test_language_model_files(tmp_path, name, spoil):
    segkit.lm_train(TARGET, model := tmp_path / name, order=3)
    fuzz([model], spoil, lambda: score_and_order(model), 200)


def test_the_arrays_in_a_language_models_archive(tmp_path, damage):
    segkit.lm_train(TARGET, model := tmp_path / "lm", order=3)
    with zipfile.ZipFile(model) as archive:
        archive.extractall(tmp_path)

    def pack_and_use():
        with zipfile.ZipFile(model, "w") as archive:
            for path in stored(tmp_path):
                archive.write(path, path.name)
        score_and_order(model)

    fuzz(stored(tmp_path), damage, pack_and_use, 60)


def test_mosess_files(tmp_path):
    segkit.moses_export(segkit.train(SOURCE, TARGET), folder := tmp_path / "moses")

    def import_and_translate():
        segkit.moses_import(folder, tmp_path / "model")
        try:
            assert len(segkit.translate(tmp_path / "model", [*SOURCE, "d a"])) == 5
        except segkit.SegkitError as error:
            pytest.fail(f"What is imported must open: {error}")

    files = [*folder.glob("*.gz"), *[folder / "moses.ini"] * 4]
    fuzz(files, mangle, import_and_translate, 25)


def test_links(tmp_path):
    (links := tmp_path / "links").write_text("0-0 1-1 2-2\n0-0 1-1\n0-0 2-2\n1-1\n")
    fuzz([links], mangle, lambda: segkit.train(SOURCE, TARGET, alignment=links), 100)


def test_an_aligner_of_format_1(tmp_path, damage, drop_checksums):
    segkit.align(SOURCE, TARGET, save=tmp_path)
    drop_checksums(tmp_path)

    def align():
        assert len(segkit.align([*SOURCE, "d"], [*TARGET, "w"], model=tmp_path)) == 5

    fuzz(stored(tmp_path), damage, align, 25)


@pytest.mark.parametrize("name", ["bpe", "morfessor", "lemma", "pseudo-lemma"])
def test_a_fitted_segmenter_of_format_1(tmp_path, damage, drop_checksums, name):
    folder, text, options = tmp_path / "model", ["saw dogs", "saw Eggs and rats", ""], {}
    if "lemma" in name:
        (lexicon := tmp_path / "lexicon").write_text("rats\trat\n")
        options = {"gold": TREEBANK, "options": {"lexicon": lexicon}}
    segkit.fit(name, folder, lang="en", text=text, **options)
    drop_checksums(folder)

    def segment():
        assert len(segkit.segment(folder, [*text, "bats"])) == 4

    fuzz(stored(folder), damage, segment, 15)
    if name == "bpe":
        fuzz(folder.rglob("pieces.model"), flip, segment, 100)


def saved_model(path):
    segkit.train(SOURCE, TARGET, path, segmenter="bpe")
    return lambda: segkit.translate(path, [*SOURCE, "d a"], n_best=3)


def saved_segmenter(path):
    segkit.fit("lemma", path, lang="en", gold=TREEBANK)
    return lambda: segkit.segment(path, ["saw Eggs and bats"])


def saved_aligner(path):
    segkit.align(SOURCE, TARGET, save=path)
    return lambda: segkit.align(SOURCE, TARGET, model=path)


def saved_language_model(path):
    segkit.lm_train(TARGET, path, order=3)
    return lambda: segkit.lm_score(path, [*TARGET, "q"]).lines


def saved_weights(path):
    segkit.combine([TARGET, [*TARGET[:3], "z y"]], save_weights=path)
    return lambda: CombinationWeights.load(path)


def saved_study(path):
    [sheet] = segkit.judge_sheets([TARGET], path, reference=SOURCE, raters=1)
    sheet.write_text(sheet.read_text("utf-8").replace('"","",""', "4,3,"), "utf-8")
    return lambda: segkit.judge_results(path)


@pytest.mark.parametrize(
    "save",
    [saved_model, saved_segmenter, saved_aligner, saved_language_model, saved_weights, saved_study],
)
def test_every_change_is_refused_or_harmless(tmp_path, save):
    use, random = save(tmp_path / "saved"), np.random.default_rng(0)
    expected, refused = use(), 0
    files = [path for path in sorted(tmp_path.rglob("*")) if path.is_file()]
    # A model's weights and a study's sheets are there to be edited.
    files = [path for path in files if path.name != "weights.json" and path.parent.name != "sheets"]
    for path in files:
        content = path.read_bytes()
        for spoil in [delete, cut, *[flip] * (400 // len(files))]:
            spoil(path, random)
            try:
                assert use() == expected, path
            except segkit.SegkitError:
                refused += 1
            path.write_bytes(content)
    assert refused > 100

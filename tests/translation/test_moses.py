import gzip
import math
import re
import shutil

import numpy as np
import pytest

import segkit
from segkit_decoder.phrases.table import source_phrases
from segkit_decoder.sentences import ranges

INI = """[input-factors]
0
[mapping]
0 T 0
[distortion-limit]
4  # words
[feature]
UnknownWordPenalty
WordPenalty
PhraseDictionaryMemory name=TM num-features=2 path=phrases input-factor=0 output-factor=0
LexicalReordering name=LR num-features=6 type=wbe-msd-bidirectional-fe-allff path=orders
Distortion
[weight]
UnknownWordPenalty0= 1
WordPenalty0= -0.5
TM= 1 2
LR= 1 0 0 0 0 0
Distortion0= 1
"""
FILES = {
    "moses.ini": INI,
    "phrases": "a ||| x ||| 0.5 0.25 ||| 0-0 ||| |||\nb ||| y &apos;s ||| 1 1\na ||| z ||| 1 0\n",
    "orders": "q ||| x ||| 1 1 1 1 1 1\na ||| x ||| 0.5 0.25 0.25 1 1 1\n",
}
HARD = ["|", "|||", "[x]", "<s>", "</s>", "<unk>", "<b>", "&amp;", "&#124;", "C++", "#"]


def write_model(folder, old="", new=""):
    for name, text in FILES.items():
        (folder / name).write_text(text.replace(old, new))
    return folder / "moses.ini"


def test_an_imported_model_scores_as_its_files_say(cli, tmp_path):
    assert cli("moses", "import", write_model(tmp_path), "-o", tmp_path / "model").code == 0
    [[best]] = segkit.load_model(tmp_path / "model").n_best(["a b"], 1)
    assert best.text == "x y &apos;s"
    assert best.score == pytest.approx(1.5 + 2 * math.log(0.5) + 2 * math.log(0.25))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Distortion\n", "OpSequenceModel path=osm\n", "feature OpSequenceModel"),
        ("PhraseDictionaryMemory", "ProbingPT", "feature ProbingPT"),
        ("Distortion\n", "WordPenalty\n", "WordPenalty1 is a second"),
        ("wbe-msd", "hier-mslr", "type=hier-mslr"),
        ("input-factor=0", "input-factor=0,1", "input-factor=0,1"),
        ("[mapping]", "[search-algorithm]\n3\n[mapping]", r"\[search-algorithm\] 3"),
        ("[mapping]", "[xml-input]\ninclusive\n[mapping]", "xml-input"),
        ("TM= 1 2", "TM= 1", "TM= and 2 number"),
        ("Penalty0= 1", "Penalty0= 0", "other than 1"),
        ("path=orders", "path=gone", "path=gone, which is no file"),
        ("4  #", "far #", "whole number"),
        ("[feature]", "[ttable-file]", r"no \[feature\] section"),
        ("z ||| 1 0", "z ||| 1", "phrases, line 3: moses.ini calls for 2"),
        ("z ||| 1 0", "z ||| 1 -2", "line 3: a probability cannot be negative"),
        ("z ||| 1 0", "z ||| 1 x", "line 3: a number"),
        ("b ||| y", "b y", r"line 2: source \|\|\| target"),
    ],
)
def test_what_cannot_be_imported_is_named(tmp_path, old, new, message):
    with pytest.raises(segkit.SegkitError, match=message):
        segkit.moses_import(write_model(tmp_path, old, new), tmp_path / "model")
    assert not (tmp_path / "model").exists()


@pytest.mark.parametrize("preset", ["standard", "default"])
def test_export_and_import_keep_scores_and_hard_tokens(cli, tmp_path, preset):
    random = np.random.default_rng(0)
    lines = [" ".join(random.choice([*HARD, "a", "b"], 4)) for _ in range(120)]
    model = segkit.train(lines[20:], lines[20:], tmp_path / "model", tokenized=True, preset=preset)
    assert cli("moses", "export", tmp_path / "model", "-o", tmp_path / "moses").code == 0
    table = gzip.decompress((tmp_path / "moses/phrase-table.gz").read_bytes()).decode()
    assert {line.count("|||") for line in table.splitlines()} == {2}
    assert not set("<>[]") & set(table)
    imported = segkit.moses_import(shutil.move(tmp_path / "moses", tmp_path / "moved"))
    for [ours], [theirs] in zip(model.n_best(lines, 1), imported.n_best(lines, 1), strict=True):
        assert (theirs.text, theirs.score) == (ours.text, pytest.approx(ours.score, abs=1e-3))


def test_what_moses_cannot_do_is_not_exported(tmp_path):
    model = segkit.train(["a 1"], ["x 1"], tokenized=True, mask_digits=True)
    with pytest.raises(segkit.SegkitError, match="mask_digits"):
        segkit.moses_export(model, tmp_path / "moses")


@pytest.fixture(scope="module")
def reference(moses_reference):
    folder = moses_reference / "moses-model"
    return folder, segkit.moses_import(folder)


def features(line):
    values = {}
    for field in line.split(" ||| ")[2].split():
        if field.endswith("="):
            group = values[field] = []
        else:
            group.append(float(field))
    return np.concatenate([values[name] for name in sorted(values)])


def test_moses2s_derivations_get_its_feature_values(reference):
    folder, model = reference
    found = segkit.translate(model, segkit.read_lines(folder / "input.txt")[:100], n_best=1)
    compared = 0
    for ours, theirs in zip(found, segkit.read_lines(folder / "moses2-best.txt"), strict=False):
        # The four phrase scores, which sort just before the word penalty, identify a derivation.
        if features(ours)[-5:] == pytest.approx(features(theirs)[-5:], abs=1e-3):
            assert features(ours) == pytest.approx(features(theirs), abs=2e-3)
            assert float(ours.split()[-1]) == pytest.approx(float(theirs.split()[-1]), abs=2e-3)
            compared += 1
    assert compared > 60


def scores_by_pair(model, first_words):
    """The ten scores of the pairs whose source phrase begins with one of the words."""
    table = model.engine.table
    nodes = np.flatnonzero(np.diff(table.groups))
    sources = source_phrases(table, nodes)
    wanted = model.source.vocabulary.encode([first_words]).tokens
    nodes = nodes[np.isin(sources.tokens[sources.offsets[:-1]], wanted)]
    sizes = np.diff(table.groups)[nodes]
    rows = ranges(table.groups[nodes], sizes)
    left = model.source.vocabulary.decode(source_phrases(table, np.repeat(nodes, sizes)))
    right = model.target.vocabulary.decode(table.targets.select(rows))
    pairs = zip(map(" ".join, left), map(" ".join, right), strict=True)
    return dict(zip(pairs, np.hstack([table.features[rows], table.reordering[rows]]), strict=True))


def test_the_standard_preset_gives_mosess_table_scores(reference):
    folder, imported = reference
    corpus, links = (folder / "corpus.ar.gz", folder / "corpus.en.gz"), folder / "corpus.align.gz"
    trained = segkit.train(*corpus, alignment=links, tokenized=True, preset="standard")
    sample = imported.source.vocabulary.tokens[3::10]
    ours, theirs = scores_by_pair(trained, sample), scores_by_pair(imported, sample)
    shared = ours.keys() & theirs.keys()  # Each keeps its own 100 best of a frequent phrase.
    assert len(shared) > 0.95 * len(theirs) > 10_000
    differences = np.abs([ours[pair] - theirs[pair] for pair in shared])
    assert np.delete(differences, [1, 3], axis=1).max() < 1e-4
    # Moses rounds word probabilities to seven decimals, and breaks a few ties otherwise.
    assert (differences[:, [1, 3]] > 0.05).mean() < 2e-4


def test_srilms_order_is_kept_and_a_fixed_weight_is_refused(tmp_path):
    text = ["x y z", "y z x", "z y x y"]
    for order in (2, 3):
        segkit.lm_train(text, tmp_path / f"{order}.arpa", order=order, tokenized=True)
    arpa = (tmp_path / "3.arpa").read_text()
    bigrams = re.sub(r"ngram 3=.*\n|(?s:\\3-grams:.*)(?=\\end)", "", arpa)
    (tmp_path / "2.arpa").write_text(re.sub(r"(?m)^(\S+\t\S+ \S+)\t\S+$", r"\1", bigrams))
    (tmp_path / "table").write_text("a ||| x y z ||| 0.5\n")

    def score(feature):
        (tmp_path / "moses.ini").write_text(
            f"[feature]\nPhraseDictionaryMemory name=T path=table\n{feature} name=L\n"
            "[weight]\nT= 1\nL= 1\n"
        )
        return segkit.moses_import(tmp_path).n_best(["a"], 1)[0][0].score

    cut, whole = score("SRILM path=3.arpa order=2"), score("KENLM path=3.arpa order=2")
    assert cut == score("KENLM path=2.arpa") != whole == score("SRILM path=3.arpa order=3")
    with pytest.raises(segkit.SegkitError, match="tuneable=false"):
        score("KENLM path=3.arpa tuneable=false")

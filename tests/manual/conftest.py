"""The files that the manual's examples name, made from the demo's model-written sample."""

import gzip
import shutil
from itertools import product

import pytest

import segkit

SYSTEMS = {"a": "tok", "b": "fst", "c": "crf"}

# Each file, and the further names that examples give it. English stands in for Croatian.
COPIES = {
    "train.en": "news.en train.hr",
    "dev.en": "dev.en.1 talk.en",
    "test.ar": "new.ar text.ar",
    "test.en": "test.en.1 new.en text.hr",
    "test/a.txt": "a.txt old.txt tok.1 tok.2 tok.3",
    "test/b.txt": "b.txt crf.1",
    "test/c.txt": "c.txt new.txt crf.2 crf.3",
    "dev/a.txt": "old.talk",
    "dev/c.txt": "new.talk",
}
CHINESE = ["我 在 等 火车 。", "他 喜欢 北京 。", "我们 今天 去 北京 。", "火车 今天 很 快 。"]


def write(path, lines):
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def conllu(sentences):
    """The rows for sentences of (word, segments). A segment's lemma is its lower case."""
    for sentence in sentences:
        number = 1
        for word, segments in sentence:
            if len(segments) > 1:
                yield f"{number}-{number + len(segments) - 1}\t{word}" + "\t_" * 8
            for segment in segments:
                form = segkit.split_marks(segment)[1]
                yield f"{number}\t{form}\t{form.lower()}\tNOUN" + "\t_" * 6
                number += 1
        yield ""


def write_treebanks(folder):
    for split in ("train", "dev"):
        text = segkit.read_lines(folder / f"{split}.ar")[:200]
        words = [line.split() for line in segkit.segment("tok", text, lang="ar")]
        segments = segkit.segment("crf", text, lang="ar", options={"scheme": "ud"}, json=True)
        write(folder / f"ar_padt-ud-{split}.conllu", conllu(map(zip, words, segments)))
    for name, lines in (("zh", CHINESE), ("cs", segkit.segment("tok", folder / "dev.en"))):
        sentences = [[(word, [word]) for word in line.split()] for line in lines]
        write(folder / f"{name}.conllu", conllu(sentences))
    write(folder / "words.txt", ["北京 300 ns", "火车 200 n"])
    for name, stems in (("words", "walk talk park cook"), ("other-words", "jump bark")):
        pairs = product(stems.split(), ["s", "ed", "ing"])
        write(folder / f"{name}.tsv", [f"{stem}{end}\t{stem} @@{end}" for stem, end in pairs])
    write(folder / "forms.tsv", ["hotels\thotel"])


@pytest.fixture(scope="session")
def stock(tmp_path_factory):
    folder, demo = tmp_path_factory.mktemp("stock"), tmp_path_factory.mktemp("demo")
    segkit.demo(demo, settings={"tuning.runs": 0, "combinations": {}})
    for name in (".", "data", "my-corpus", "build/demo/data"):
        shutil.copytree(demo / "data", folder / name, dirs_exist_ok=True)
    for name in (".", "build/demo"):
        shutil.copy(demo / "experiment.toml", folder / name)
    shutil.copytree(demo / "models/crf", folder / "model")
    for name, system in SYSTEMS.items():
        for split, text in (("dev", "dev.ar"), ("test", "test.ar"), ("new", "test.ar")):
            lines = segkit.translate(demo / "models" / system, folder / text)
            write(folder / split / f"{name}.txt", lines)
    for original, names in COPIES.items():
        for name in names.split():
            shutil.copy(folder / original, folder / name)
    for name in ("train.ar", "train.en"):
        (folder / f"{name}.gz").write_bytes(gzip.compress((folder / name).read_bytes()))
    write_treebanks(folder)
    return folder


@pytest.fixture
def readers_folder(stock, tmp_path, monkeypatch):
    """A fresh copy of the stock, as the working folder. `auto` gets a short budget there."""
    monkeypatch.setattr("segkit.experiment.auto.budget._CORE_SECONDS_PER_MINUTE", 1)
    folder = shutil.copytree(stock, tmp_path / "reader")
    monkeypatch.chdir(folder)
    return folder

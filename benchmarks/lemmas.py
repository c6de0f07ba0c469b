"""`lemma` on the gold words of eight treebanks, beside UDPipe 1.

SEGKIT_DATA=... python benchmarks/lemmas.py [--split dev] [--udpipe FOLDER]

FOLDER holds a model for each treebank, such as tr-imst.udpipe, trained on the same file. Running
those needs the package ufal.udpipe.
"""

import argparse
import tempfile
from itertools import chain
from pathlib import Path

from measuring import DATA, timed

import segkit
from segkit.segmentation.gold import read_gold

TREEBANKS = ["tr-imst", "hu-szeged", "ko-gsd", "ru-taiga", "et-ewt", "ta-ttb", "cs-cltt", "he-htb"]


def gold_words(treebank, split):
    """The file's rows, with each syntactic word as a token of its own."""
    rows = segkit.read_lines(DATA / "morphology" / treebank / f"{split}.conllu.gz", raw=True)
    return [row.replace("SpaceAfter=No", "_") for row in rows if "-" not in row.split("\t")[0]]


def by_segkit(treebank, sentences):
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model")
        segkit.fit("lemma", model, lang=treebank[:2], gold=gold_words(treebank, "train"))
        lemmatizer = segkit.load_segmenter(model)
        lemmatizer.segment([["a"]])
        seconds, found = timed(lemmatizer.segment, sentences)
    return seconds, ["".join(tokens) for tokens in chain.from_iterable(found)]


def by_udpipe(file, sentences):
    from ufal import udpipe

    model, parsed = udpipe.Model.load(str(file)), [udpipe.Sentence() for _ in sentences]
    for sentence, words in zip(parsed, sentences, strict=True):
        for word in words:
            sentence.addWord(word)
    seconds, _ = timed(lambda: [model.tag(sentence, model.DEFAULT) for sentence in parsed])
    return seconds, [word.lemma for sentence in parsed for word in list(sentence.words)[1:]]


def measure(treebank, split, peers):
    gold = read_gold(gold_words(treebank, split))
    sentences = [[word.form for word in words] for words in gold]
    wanted = [word.parts[0].lemma for word in chain.from_iterable(gold)]
    results = {"segkit": by_segkit(treebank, sentences)}
    if peers:
        results["UDPipe"] = by_udpipe(peers / f"{treebank}.udpipe", sentences)
    for name, (seconds, lemmas) in results.items():
        right = sum(own in ("", found) for own, found in zip(wanted, lemmas, strict=True))
        print(f"{treebank} {name}: {right / len(wanted):.2%}, {len(wanted) / seconds:,.0f} words/s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", default="test")
    parser.add_argument("--udpipe", type=Path)
    parsed = parser.parse_args()
    for name in TREEBANKS:
        measure(name, parsed.split, parsed.udpipe)

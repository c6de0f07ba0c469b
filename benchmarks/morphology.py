"""`crf`, `svm`, `hmm` and `fst` on gold of many languages, with one set of options.

SEGKIT_DATA=... python benchmarks/morphology.py METHOD [--split dev] [SET...]
"""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean

from measuring import DATA, timed

import segkit

# Each set's language, its files, and the figure that others publish for it.
SETS = {
    "czech-words": ("cs", "sigmorphon2022/ces.word.{}.tsv.gz", "morph_f1"),
    "czech-sentences": ("cs", "sigmorphon2022/ces.sentence.{}.tsv.gz", "morph_f1"),
    "mongolian": ("mn", "sigmorphon2022/mon.word.{}.tsv.gz", "morph_f1"),
    "latin": ("la", "sigmorphon2022/lat.word.{}.tsv.gz", "morph_f1"),
    "hungarian": ("hu", "sigmorphon2022/hun.word.{}.tsv.gz", "morph_f1"),
    "english": ("en", "sigmorphon2022/eng.word.{}.tsv.gz", "morph_f1"),
    "mexicanero": ("azd", "mexseg/mexicanero.{}.tsv", "word_accuracy"),
    "nahuatl": ("nah", "mexseg/nahuatl.{}.tsv", "word_accuracy"),
    "wixarika": ("hch", "mexseg/wixarika.{}.tsv", "word_accuracy"),
    "yorem-nokki": ("mfy", "mexseg/yorem-nokki.{}.tsv", "word_accuracy"),
    "hebrew": ("he", "he-rftokenizer/{}.tsv.gz", "word_accuracy"),
    "hebrew-treebank": ("he", "he-htb/{}.conllu.gz", "ud_words"),
    "egyptian": ("ar", "ar-dialects-qcri/egy.tsv.gz", "word_accuracy"),
    "japanese": ("ja", "ja-gsd/{}.conllu.gz", "ud_words"),
}


def egyptian_folds(file, split):
    """The five official ones. Dev is the second half of the next fold."""
    rows = [line.split("\t") for line in segkit.read_lines(file, raw=True)[1:]]
    for fold in range(1, 6):
        parts = {"train": [], "dev": [], "test": []}
        for own_fold, half, _, _, word, morphs, _ in rows:
            is_dev = int(own_fold) == fold % 5 + 1 and half == "B"
            part = "test" if int(own_fold) == fold else "dev" if is_dev else "train"
            if word != "EOS":
                parts[part].append(f"{word}\t{morphs}")
        yield parts["train"], parts[split]


def measure(tagger, name, split):
    lang, files, figure = SETS[name]
    folds = [[DATA / "morphology" / files.format(part) for part in ("train", split)]]
    if name == "egyptian":
        folds = egyptian_folds(folds[0][0], split)
    scores = []
    for train, held_out in folds:
        with tempfile.TemporaryDirectory() as scratch:
            model = Path(scratch, "model")
            seconds, _ = timed(segkit.fit, tagger, model, lang=lang, gold=train)
            scores.append(getattr(segkit.accuracy(model, held_out), figure))
    print(f"{tagger} {name}: {figure} {fmean(scores):.2f}, fitted in {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tagger", choices=("crf", "svm", "hmm", "fst"))
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--split", default="test")
    parsed = parser.parse_intermixed_args()
    for chosen in parsed.sets:
        measure(parsed.tagger, chosen, parsed.split)

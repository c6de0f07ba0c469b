"""`crf` and `svm` on gold of many languages, with one set of options.

SEGKIT_DATA=... python benchmarks/morphology.py {crf,svm} [--split dev] [SET...]
"""

import argparse
import tempfile
from pathlib import Path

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
    "japanese": ("ja", "ja-gsd/{}.conllu.gz", "f1"),
}


def measure(tagger, name, split):
    lang, files, figure = SETS[name]
    train, held_out = (DATA / "morphology" / files.format(part) for part in ("train", split))
    with tempfile.TemporaryDirectory() as scratch:
        model = Path(scratch, "model")
        seconds, _ = timed(lambda: segkit.fit(tagger, model, lang=lang, gold=train))
        score = getattr(segkit.accuracy(model, held_out), figure)
    print(f"{tagger} {name}: {figure} {score:.2f}, fitted in {seconds:.0f} s", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tagger", choices=("crf", "svm"))
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--split", default="test")
    parsed = parser.parse_intermixed_args()
    for chosen in parsed.sets:
        measure(parsed.tagger, chosen, parsed.split)

"""The text layer, the segmenters that need no Arabic, and Croatian lemmas against simplemma.

SEGKIT_DATA=... python benchmarks/text_and_lemmas.py text
SEGKIT_DATA=... python benchmarks/text_and_lemmas.py commands [SEGMENTER...]
SEGKIT_DATA=... python benchmarks/text_and_lemmas.py lemmas [FITTED_FOLDER...]
"""

import argparse
import os
import subprocess
import tempfile
import time
from itertools import chain
from pathlib import Path

import segkit
from segkit.segmentation.gold import read_gold
from segkit.segmentation.pipeline import Preprocessor
from segkit.text.casing import Truecaser
from segkit.text.normalize import fold_case, normalize
from segkit.text.tokenize import detokenize

DATA = Path(os.environ["SEGKIT_DATA"])
BIBLE = DATA / "parallel/bible-hr-en/train.hr"
LEARNERS = ("bpe", "unigram", "morfessor")


def timed(function, *arguments, **options):
    start = time.perf_counter()
    result = function(*arguments, **options)
    return result, time.perf_counter() - start


def percent(flags):
    flags = list(flags)
    return f"{100 * sum(flags) / len(flags):.2f}%"


def tokenized(lines, lang):
    return Preprocessor("tok", lang).words(lines)


def text(_):
    tokenized([], None)
    for corpus, lang in [("bible-ar-en", "en"), ("tatoeba-ar-en", "ar"), ("bible-hr-en", "hr")]:
        train, test = (
            segkit.read_lines(DATA / f"parallel/{corpus}/{split}.{lang}")
            for split in ("train", "test")
        )
        sentences, seconds = timed(tokenized, train, lang)
        truecaser, words = Truecaser.fit(sentences), tokenized(test, lang)
        plain = (" ".join(map(normalize, line.split())) for line in test)
        back = (detokenize(sentence, lang) for sentence in words)
        cased = (truecaser.apply(list(map(fold_case, sentence))) for sentence in words)
        print(
            f"{corpus} {lang}: {sum(map(len, sentences)) / seconds:,.0f} tokens/s, "
            f"lines back {percent(map(str.__eq__, plain, back))}, "
            f"case right {percent(map(str.__eq__, chain(*words), chain(*cased)))}"
        )


def run_segment(segmenter, file):
    command = ["segkit", "segment", segmenter, file, "--lang", "hr"]
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)


def commands(names):
    lines = segkit.read_lines(BIBLE)
    tokens = sum(map(len, tokenized(lines, "hr")))
    with tempfile.TemporaryDirectory() as scratch:
        (one := Path(scratch, "one")).write_text(lines[0], "utf-8")
        for name in names or ("tok", "truncate", "stem", *LEARNERS, "simplemma", "lemma"):
            segmenter, fitting = name, 0
            if name in LEARNERS:
                segmenter = Path(scratch, name)
                _, fitting = timed(segkit.fit, name, segmenter, text=BIBLE)
            _, start_up = timed(run_segment, segmenter, one)
            _, seconds = timed(run_segment, segmenter, BIBLE)
            print(
                f"{name}: fit {fitting:.1f} s, one line {start_up:.2f} s, {tokens} tokens "
                f"{seconds:.2f} s",
                flush=True,
            )


def lemmas(folders):
    gold = read_gold(DATA / "morphology/hr-set/test.conllu")
    test = [[word.form for word in words] for words in gold]
    expected = [[word.parts[0].lemma] for word in chain(*gold)]
    lines = {
        "test": list(map(" ".join, test)),
        "bible": list(map(" ".join, tokenized(segkit.read_lines(BIBLE), "hr"))),
    }
    for name in ("lemma", *folders, "simplemma"):
        found = segkit.segment(name, lines["test"], lang="hr", tokenized=True, json=True)
        print(name, "exact lemmas:", percent(map(list.__eq__, chain(*found), expected)))
        for label, own in lines.items():
            print(f"    {label}: {speed(name, list(map(str.split, own))):,.0f} tokens/s")


def speed(name, sentences):
    """Of a loaded model that has seen none of the words; the best of three."""
    best = 0
    for _ in range(3):
        if name == "simplemma":
            from simplemma import Lemmatizer

            lemmatize = Lemmatizer().lemmatize
            _, seconds = timed(lambda f=lemmatize: [[f(w, "hbs") for w in s] for s in sentences])
        else:
            segmenter = Preprocessor(name, "hr")
            segmenter.segment([["."]])
            _, seconds = timed(segmenter.segment, sentences)
        best = max(best, sum(map(len, sentences)) / seconds)
    return best


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["text", "commands", "lemmas"])
    parser.add_argument("segmenters", nargs="*")
    arguments = parser.parse_args()
    globals()[arguments.part](arguments.segmenters)

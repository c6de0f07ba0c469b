"""Time, memory and disk of training, on real corpora and on ten times the largest.

SEGKIT_DATA=... python benchmarks/sizing.py [bible] [kftt] [kftt-10]

The last takes 20 minutes and 45 GB in the folder for temporary files.
"""

import argparse
import string
import tempfile
from pathlib import Path

import sacrebleu
from measuring import DATA, run

import segkit

BIBLE, KFTT = DATA / "parallel/bible-ar-en", DATA / "parallel/kftt-ja-en"
UNIGRAM = "--segmenter", "unigram", "--set", "size=16000"
COPIES = 10


def report(name, finished):
    print(f"{name}: {finished.seconds:.1f} s, {finished.gigabytes:.2f} GB of memory", flush=True)


def train(name, source, target, model, *options):
    report(name, run("segkit", "train", source, target, "-o", model, *options))
    print(f"  {sum(path.stat().st_size for path in model.rglob('*')) / 1e9:.2f} GB on disk")


def bible(scratch):
    for options in ((), ("--segmenter", "unigram")):
        train(f"Bible {options}", BIBLE / "train.ar", BIBLE / "train.en", scratch / "m", *options)


def kftt(scratch):
    model, files = scratch / "model", (KFTT / "train.ja.gz", KFTT / "train.en.gz")
    train("kftt", *files, model, *UNIGRAM, "--memory", "3G")
    report("  tuning", run("segkit", "tune", model, KFTT / "dev.ja.gz", KFTT / "dev.en.gz"))
    translated = run("segkit", "translate", model, KFTT / "test.ja.gz")
    report("  translating", translated)
    print(" ", sacrebleu.corpus_bleu(translated.lines, [segkit.read_lines(KFTT / "test.en.gz")]))


def renaming(alphabets, steps):
    """A table that replaces each letter by the one so many steps further on in its alphabet."""
    shifted = [letters[steps:] + letters[:steps] for letters in alphabets]
    return str.maketrans("".join(alphabets), "".join(shifted))


def kftt_10(scratch):
    """Each copy has its letters shifted, so that no word and no phrase is in two copies."""
    japanese = [("ぁ", "ゖ"), ("ァ", "ヺ"), ("一", "龥")]
    for lang in ("ja", "en"):
        text = "\n".join(segkit.read_lines(KFTT / f"train.{lang}.gz")) + "\n"
        used = sorted(set(text))
        alphabets = [string.ascii_lowercase, string.ascii_uppercase]
        if lang == "ja":
            alphabets += [
                "".join(c for c in used if first <= c <= last) for first, last in japanese
            ]
        with (scratch / f"train.{lang}").open("w", encoding="utf-8") as file:
            file.writelines(text.translate(renaming(alphabets, copy)) for copy in range(COPIES))
    files = scratch / "train.ja", scratch / "train.en"
    train("kftt, ten times", *files, scratch / "model", *UNIGRAM, "--memory", "12G")


if __name__ == "__main__":
    jobs = {"bible": bible, "kftt": kftt, "kftt-10": kftt_10}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("jobs", nargs="*", default=list(jobs))
    for name in parser.parse_args().jobs:
        with tempfile.TemporaryDirectory() as folder:
            jobs[name](Path(folder))

"""Estimating a 5-gram model against lmplz: the best time of three, and the perplexity.
Then the share of short sentences that a 3-gram model puts back in order.

SEGKIT_DATA=... python benchmarks/language_model.py --peers FOLDER

FOLDER/bin holds lmplz.
"""

import argparse
import tempfile
import timeit
from functools import partial
from pathlib import Path

from measuring import DATA, REFERENCE, run, timed

import segkit
from segkit.text.vocabulary import Vocabulary
from segkit_decoder.lm.estimate import estimate

CORPUS = REFERENCE / "bible-ar-en"


def measure(programs, scratch):
    text, ours, theirs = (scratch / name for name in ("text", "segkit.arpa", "lmplz.arpa"))
    lines = segkit.read_lines(CORPUS / "train.en.gz")
    text.write_text("\n".join(lines) + "\n", "utf-8")

    def encoded():
        return Vocabulary().encode([line.split() for line in lines], grow=True)

    lmplz = programs / "lmplz", "-o", "5", "-S", "1G", "-T", scratch
    jobs = {
        "lmplz": partial(run, *lmplz, "--text", text, "--arpa", theirs),
        "estimate, from token ids": partial(estimate, encoded(), 5),
        "lm_train, own format": partial(segkit.lm_train, text, scratch / "own", tokenized=True),
        "lm_train, ARPA": partial(segkit.lm_train, text, ours, tokenized=True),
    }
    for name, job in jobs.items():
        print(f"{name}: {min(timeit.repeat(job, number=1, repeat=3)):.2f} s", flush=True)
    for model in (ours, theirs):
        print(model.name, segkit.lm_score(model, CORPUS / "test.en.gz"))


def unscramble(scratch):
    for name in ("tatoeba-es-en", "tatoeba-ar-en"):
        train, test = (
            segkit.segment("tok", DATA / "parallel" / name / part, fold=True)
            for part in ("train.en", "test.en")
        )
        segkit.lm_train(train, scratch / name, order=3, tokenized=True)
        short = [line for line in test if len(line.split()) <= 10]
        seconds, found = timed(segkit.lm_unscramble, scratch / name, short)
        exact = sum(map(str.__eq__, found, short))
        own, true = (segkit.lm_score(scratch / name, lines).lines for lines in (found, short))
        missed = sum(theirs > ours + 1e-4 for ours, theirs in zip(own, true, strict=True))
        print(
            f"{name}: {exact} of {len(short)} ({exact / len(short):.1%}) in {seconds:.1f} s; "
            f"the true order scores better in {missed}"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, required=True)
    with tempfile.TemporaryDirectory() as scratch:
        measure(parser.parse_args().peers / "bin", Path(scratch))
        unscramble(Path(scratch))

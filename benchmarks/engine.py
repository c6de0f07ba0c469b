"""The translation engine against Moses, on two threads.

    SEGKIT_DATA=... python benchmarks/engine.py search --peers DIR
    SEGKIT_DATA=... python benchmarks/engine.py system CORPUS [--moses COMMAND]
    SEGKIT_DATA=... python benchmarks/engine.py {threads,models,compile}

DIR holds `bin/moses2`, and `moses-model-binary/moses.ini`, the reference model in binary form.
COMMAND is given the corpus folder and an empty folder, and trains, tunes and writes `test.out`.
"""

import argparse
import os
import shlex
import statistics
import tempfile
import time
from itertools import product
from pathlib import Path

import sacrebleu
from measuring import DATA, REFERENCE, run, timed

import segkit
from segkit.translation.weights import to_vector

MOSES_MODEL = REFERENCE / "moses-model"
TWO = ("--threads", "2")


def bleu(lines, corpus, tokenize="none", **options):
    references = [segkit.read_lines(path) for path in sorted(corpus.glob("test.en*"))]
    return sacrebleu.corpus_bleu(lines, references, tokenize=tokenize, force=True, **options).score


def search(scratch, arguments):
    text, n_best = MOSES_MODEL / "input.txt", scratch / "n-best"
    moses = [arguments.peers / "bin/moses2", "-f", arguments.peers / "moses-model-binary/moses.ini"]
    moses += ["-threads", 2, "-search-algorithm", 1]
    run(*moses)
    print(f"Moses2 starts in {run(*moses)[0]:.2f} s")
    for limit in (100, 400, 1000):
        seconds = run(*moses, "-cube-pruning-pop-limit", limit, stdin=text)[0]
        score = ""
        if arguments.scores:
            run(*moses, "-cube-pruning-pop-limit", limit, "-n-best-list", n_best, 1, stdin=text)
            rows = [line.split(" ||| ") for line in reversed(segkit.read_lines(n_best))]
            score = f", {statistics.fmean({row[0]: float(row[3]) for row in rows}.values()):.4f}"
        print(f"Moses2, pop limit {limit}: {seconds:.2f} s{score}")
    segkit.moses_import(MOSES_MODEL / "moses.ini", scratch / "model")
    model = segkit.load_model(scratch / "model")
    model.translate(["a"])
    for beam in (20, 50, 100):
        inside, found = timed(model.n_best, text, 1, beam=beam, threads=2)
        whole, _, lines = run("segkit", "translate", scratch / "model", text, "--beam", beam, *TWO)
        score = statistics.fmean(best.score for [best] in found)
        quality = f"{score:.4f}, BLEU {bleu(lines, REFERENCE / 'bible-ar-en'):.2f}"
        print(f"segkit, beam {beam}: {whole:.2f} s, {inside:.2f} s without start-up, {quality}")


def train(corpus, model, *options):
    files = [next(corpus.glob(f"train.{lang}*")) for lang in ("ar", "en")]
    return run("segkit", "train", *files, "-o", model, "--tokenized", *TWO, *options)


def system(scratch, arguments):
    corpus, scores = REFERENCE / arguments.corpus, []
    dev = [corpus / "dev.ar.gz", *sorted(corpus.glob("dev.en*"))]
    for seed in range(arguments.seeds):
        model = scratch / f"model{seed}"
        steps = [
            train(corpus, model, "--preset", arguments.preset),
            run("segkit", "tune", model, *dev, "--seed", seed, *TWO),
            run("segkit", "translate", model, corpus / "test.ar.gz", *TWO),
        ]
        seconds, memory, outputs = zip(*steps, strict=True)
        scores.append(bleu(outputs[-1], corpus))
        times = " + ".join(f"{part:.1f}" for part in seconds)
        print(
            f"seed {seed}: {times} = {sum(seconds):.1f} s, {max(memory):.2f} GB, {scores[-1]:.2f}"
        )
    (scratch / "line").write_text(segkit.read_lines(corpus / "test.ar.gz")[0])
    first = run("segkit", "translate", model, scratch / "line")[0]
    print(f"mean BLEU {statistics.fmean(scores):.2f}; a first line takes {first:.2f} s")
    if arguments.moses:
        seconds = run(*shlex.split(arguments.moses), corpus, scratch / "moses")[0]
        score = bleu(segkit.read_lines(scratch / "moses/test.out"), corpus)
        print(f"Moses: {seconds:.0f} s, {score:.2f}")


def threads(scratch, _):
    corpus = REFERENCE / "bible-ar-en"
    train(corpus, scratch / "model")
    model, lines = segkit.load_model(scratch / "model"), segkit.read_lines(corpus / "dev.ar.gz")
    model.translate(lines, beam=1)
    (one, alone), (two, shared) = (timed(model.translate, lines, threads=n) for n in (1, 2))
    print(f"{one:.2f} s and {two:.2f} s, {one / two:.2f} times; same output: {alone == shared}")


def models(_scratch, _):
    """Each kind of model on raw text: lower-cased BLEU, and the search's CPU time on test."""
    kinds = [{}, {"model": "tuple"}, {"model": "tuple", "distortion_limit": 0}]
    kinds += [{"model": "tuple", "preset": "standard"}, {"model": "word"}]
    for (lang, segmenter), settings in product([("ar", "crf"), ("es", "tok")], kinds):
        corpus = DATA / f"parallel/tatoeba-{lang}-en"
        files = corpus / f"train.{lang}", corpus / "train.en"
        model = segkit.train(*files, segmenter=segmenter, threads=1, **settings)
        segkit.tune(model, corpus / f"dev.{lang}", *sorted(corpus.glob("dev.en*")), threads=1)
        lines = segkit.read_lines(corpus / f"test.{lang}")
        job = model.job(model.source.segment(lines))
        batches, start = list(map(job.prepare, job.chunks)), time.process_time()
        for batch in batches:
            batch.search(to_vector(model.weights), model.search(None, 1))
        seconds = time.process_time() - start
        score = bleu(model.translate(lines, threads=1), corpus, lowercase=True, tokenize="13a")
        print(f"{corpus.name} {settings}: {score:.2f}, {seconds:.2f} s")


def compile_(scratch, _):
    cache = {**os.environ, "SEGKIT_CACHE": str(scratch / "cache")}
    demo = [run("segkit", "demo", scratch / name, env=cache)[0] for name in ("cold", "warm")]
    print("the demo: {:.0f} s cold, {:.0f} s warm".format(*demo))


if __name__ == "__main__":
    jobs = {job.__name__.strip("_"): job for job in (search, system, threads, models, compile_)}
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("corpus", nargs="?", default="tatoeba-ar-en")
    parser.add_argument("--peers", type=Path)
    parser.add_argument("--moses")
    parser.add_argument("--scores", action="store_true", help="also Moses2's model scores")
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--preset", default="default")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        jobs[given.job](Path(folder), given)

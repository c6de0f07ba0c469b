"""Combination of WMT systems, and the optimizers on a translation model.

SEGKIT_DATA=... python benchmarks/combination.py quality [--set NAME] [OPTIONS OF segkit combine]
SEGKIT_DATA=... python benchmarks/combination.py {untuned,speed,samples,optimizers}
"""

import argparse
import random
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import sacrebleu
from measuring import DATA, run, timed

import segkit


def systems(folder, part):
    return sorted((folder / part / "systems").glob("*.txt"))


def references(folder, part):
    return sorted((folder / part).glob("ref.*"))


def tuning_options(folder):
    options = [word for path in references(folder, "dev") for word in ("--dev-ref", path)]
    return ["--dev", folder / "dev/systems", *options]


def run_combine(folder, *options):
    return run("segkit", "combine", *systems(folder, "test"), *options)


def compare(folder, lines):
    """sacrebleu's scores on test, beside those of the system with the best BLEU on dev."""
    dev, test = (list(map(segkit.read_lines, references(folder, part))) for part in ("dev", "test"))
    bleu = sacrebleu.BLEU(references=dev, force=True)
    best = max(
        systems(folder, "dev"), key=lambda f: bleu.corpus_score(segkit.read_lines(f), None).score
    )
    single = segkit.read_lines(folder / "test/systems" / best.name)
    tokenize = "char" if folder.name.endswith("ja") else None
    for metric in (partial(sacrebleu.corpus_bleu, tokenize=tokenize), sacrebleu.corpus_chrf):
        ours, theirs = metric(lines, test), metric(single, test).score
        gain = f"{ours.score - theirs:+.2f} on {best.stem}'s {theirs:.2f}"
        print(f"{folder.name}: {ours.name} {ours.score:.2f}, {gain}", flush=True)


def speed():
    folder = DATA / "combination/wmt10-de-en"
    with tempfile.TemporaryDirectory() as scratch:
        weights = Path(scratch, "weights.json")
        tuning = [*tuning_options(folder), "--save-weights", weights]
        print(f"command, with tuning: {run_combine(folder, *tuning).seconds:.1f} s")
        print(f"command, saved weights: {run_combine(folder, '--weights', weights).seconds:.1f} s")


def samples():
    """256 samples of each of 12 sentences, spliced from real outputs. Needs fastchrf."""
    import fastchrf

    outputs = map(segkit.read_lines, systems(DATA / "combination/wmt10-de-en", "test"))
    generator = random.Random(0)

    def spliced(lines):
        (first, second), at = map(str.split, generator.choices(lines, k=2)), generator.random()
        return " ".join(first[: int(at * len(first))] + second[int(at * len(second)) :])

    lists = [[spliced(lines) for _ in range(256)] for lines in zip(*outputs, strict=True)][:12]
    select = partial(segkit.combine, samples=256, method="mbr", metric="chrf")
    select(lists[:1])
    seconds, chosen = timed(select, [[line for own in lists for line in own]])
    peer_seconds, tables = timed(fastchrf.pairwise_chrf, lists, lists)
    best = [
        max(zip(map(sum, table), own, strict=True))[1]
        for table, own in zip(tables, lists, strict=True)
    ]
    same = sum(map(str.__eq__, chosen, best))
    print(f"segkit {seconds:.1f} s, fastchrf {peer_seconds:.1f} s, {same} of 12 choices alike")


def optimizers():
    """Tune on each half of dev, and translate the other half."""
    folder = DATA / "parallel/tatoeba-ar-en"
    model = segkit.train(folder / "train.ar", folder / "train.en", segmenter="crf")
    source = segkit.read_lines(folder / "dev.ar")
    wanted = [segkit.read_lines(path) for path in sorted(folder.glob("dev.en*"))]
    halves = slice(len(source) // 2), slice(len(source) // 2, None)
    bleu = sacrebleu.BLEU(lowercase=True, references=wanted)
    print(f"untuned: {bleu.corpus_score(model.translate(source), None).score:.2f}")
    untuned = model.weights
    for method in ("expected", "mira", "mert", "simplex"):
        scores, start = [], time.process_time()
        for seed in range(3):
            lines = []
            for tuning, testing in (halves[::-1], halves):
                parts = [reference[tuning] for reference in wanted]
                model.weights = untuned
                segkit.tune(model, source[tuning], *parts, method=method, seed=seed)
                lines += model.translate(source[testing])
            scores.append(bleu.corpus_score(lines, None).score)
        spread = f"{statistics.mean(scores):.2f} ± {statistics.stdev(scores):.2f}"
        print(f"{method}: {spread}, {(time.process_time() - start) / 6:.1f} CPU seconds a run")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["quality", "untuned", "speed", "samples", "optimizers"])
    parser.add_argument("--set", default="*")
    arguments, options = parser.parse_known_args()
    if arguments.job in ("speed", "samples", "optimizers"):
        {"speed": speed, "samples": samples, "optimizers": optimizers}[arguments.job]()
        return
    for folder in sorted(DATA.glob(f"combination/{arguments.set}/")):
        tuning = tuning_options(folder) if arguments.job == "quality" else []
        compare(folder, run_combine(folder, *tuning, *options).lines)


if __name__ == "__main__":
    main()

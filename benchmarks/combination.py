"""Combination of WMT systems, and the optimizers on a translation model.

SEGKIT_DATA=... python benchmarks/combination.py quality [--set NAME] [OPTIONS OF segkit combine]
SEGKIT_DATA=... python benchmarks/combination.py {untuned,speed,optimizers}
"""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import sacrebleu
from measuring import DATA, run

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
    for metric in (sacrebleu.corpus_bleu, sacrebleu.corpus_chrf):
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
    parser.add_argument("job", choices=["quality", "untuned", "speed", "optimizers"])
    parser.add_argument("--set", default="*")
    arguments, options = parser.parse_known_args()
    if arguments.job in ("speed", "optimizers"):
        {"speed": speed, "optimizers": optimizers}[arguments.job]()
        return
    for folder in sorted(DATA.glob(f"combination/{arguments.set}/")):
        tuning = tuning_options(folder) if arguments.job == "quality" else []
        compare(folder, run_combine(folder, *tuning, *options).lines)


if __name__ == "__main__":
    main()

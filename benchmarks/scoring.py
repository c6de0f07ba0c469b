"""Scoring against sacrebleu, and the error rate of the significance tests.

SEGKIT_DATA=... python benchmarks/scoring.py {equal,speed,simulate}
"""

import argparse
import random
import tempfile
from pathlib import Path

import sacrebleu
from measuring import DATA, run, timed

import segkit
from segkit.evaluation.comparison import ALPHA, TEST_NAMES
from segkit.evaluation.scoring import compare, corpus_score

PEERS = {"bleu": sacrebleu.BLEU, "chrf": sacrebleu.CHRF, "ter": sacrebleu.TER}


def raw_lines(path):
    return path.read_bytes().decode().removesuffix("\n").split("\n")


def equal():
    """Every output of every set, with sacrebleu reading the files as they are."""
    for folder in sorted(DATA.glob("combination/*/*/")):
        files, references = sorted(folder.glob("*/*.txt")), sorted(folder.glob("ref.*"))
        ours = segkit.score(files, references, metrics=list(PEERS), test="sign", trials=1)
        for metric, make in PEERS.items():
            peer = make(references=list(map(raw_lines, references)))
            gap = max(
                abs(peer.corpus_score(raw_lines(file), None).score - ours.value(str(file), metric))
                for file in files
            )
            print(f"{folder.relative_to(DATA)}, {len(files)} outputs, {metric}: at most {gap:.1e}")


def speed():
    folder = DATA / "combination/wmt10-de-en/test"
    references = [segkit.read_lines(folder / "ref.A.txt")]
    first, second = (segkit.read_lines(folder / f"systems/{name}.txt") for name in ("kit", "rwth"))
    for metric, make in PEERS.items():
        corpus_score(first, references, "en", metric)
        ours = timed(corpus_score, second, references, "en", metric)[0]
        theirs = timed(make().corpus_score, second, references)[0]
        print(f"{metric}, one thread: {ours:.3f} s; sacrebleu {theirs:.3f} s, {theirs / ours:.0f}x")
    with tempfile.TemporaryDirectory() as scratch:
        reference, *files = _twelve_systems(Path(scratch))
        seconds = run("segkit", "score", *files, "--ref", reference, "--lang", "en").seconds
        print(f"12 systems of 2,000 lines: {seconds:.2f} s")


def _twelve_systems(scratch):
    """A reference and twelve outputs: WMT10's dev and test lines, and as many again as needed."""
    root = DATA / "combination/wmt10-de-en"
    names = [path.relative_to(root / "dev") for path in sorted(root.glob("dev/*/*.txt"))]
    for number, name in enumerate(["ref.A.txt", *names[-12:]]):
        lines = [line for part in ("dev", "test", "dev") for line in raw_lines(root / part / name)]
        path = scratch / f"{number}.txt"
        path.write_text("\n".join(lines[:2000]), "utf-8")
        yield path


def simulate(experiments=400, size=300):
    """Deal each sentence's six real translations out at random, so both systems are equal."""
    folder, rng = DATA / "multeval", random.Random(0)
    reference = raw_lines(folder / "refs.test2010.lc.tok.en.0")
    files = [
        [raw_lines(path) for path in sorted(folder.glob(f"*{name}*"))] for name in ("base", "sys1")
    ]
    metrics = ["bleu", "ter"]
    for runs in (1, 3):
        rejected = dict.fromkeys(((test, metric) for test in TEST_NAMES for metric in metrics), 0)
        for seed in range(experiments):
            rows = rng.sample(range(len(reference)), size)
            owners = [rng.randrange(2) for _ in rows]
            systems = {
                name: [
                    [files[owner ^ side][run][row] for row, owner in zip(rows, owners, strict=True)]
                    for run in range(runs)
                ]
                for side, name in enumerate("ab")
            }
            for test in TEST_NAMES:
                options = {"metrics": metrics, "test": test, "trials": 400, "seed": seed}
                result = compare(systems, [[reference[row] for row in rows]], None, **options)
                for metric, p in result.pairs[0].p.items():
                    rejected[test, metric] += p <= ALPHA
        for (test, metric), count in rejected.items():
            print(f"{runs} run(s), {test}, {metric}: {count / experiments:.1%} rejected")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (equal, speed, simulate)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()

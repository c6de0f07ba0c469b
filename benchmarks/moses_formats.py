"""Whether Moses2 decodes exported models as segkit does.

SEGKIT_DATA=... python benchmarks/moses_formats.py --peers FOLDER

FOLDER/bin holds moses2.
"""

import argparse
import tempfile
from pathlib import Path

from measuring import REFERENCE, run

import segkit
from segkit.translation.moses.ini import ESCAPES

CORPUS = REFERENCE / "tatoeba-ar-en"


def moses_best(moses, folder, lines):
    """Each line's best translation and its score."""
    command = [moses, "-f", folder / "moses.ini", "-n-best-list", folder / "lists", "1"]
    text = "\n".join(lines).translate(str.maketrans(ESCAPES)) + "\n"
    (folder / "input").write_text(text, "utf-8")
    run(*command, stdin=folder / "input")
    best = {}
    for line in segkit.read_lines(folder / "lists"):
        number, words, _, score = line.split("|||")
        best.setdefault(int(number), (words.strip(), float(score)))
    return [best[number] for number in range(len(lines))]


def measure(moses, folder, preset, unknown):
    corpus = CORPUS / "train.ar.gz", CORPUS / "train.en.gz"
    model = segkit.train(*corpus, tokenized=True, preset=preset)
    segkit.moses_export(model, folder)
    lines = segkit.read_lines(CORPUS / "dev.ar.gz")
    ours = model.n_best(lines, 1, unknown=unknown)
    words = scores = 0
    for [own], (text, score) in zip(ours, moses_best(moses, folder, lines), strict=True):
        words += own.text.translate(str.maketrans(ESCAPES)) == text
        scores += abs(own.score - score) < 2e-3
    print(f"{preset}, {len(lines)} lines: {words} with the same words, {scores} the same score")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", type=Path, required=True)
    moses = parser.parse_args().peers / "bin/moses2"
    with tempfile.TemporaryDirectory() as scratch:
        for preset, unknown in (("standard", "keep"), ("default", "drop")):
            measure(moses, Path(scratch, preset), preset, unknown)
